"""A PyBullet world that is kept looking like a room, its things and its robots."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np

from crewplan.core.things import Scene, Thing, supports
from crewplan.envs.bullet import Bullet
from crewplan.envs.household.camera.layout import SEATS, Frame, Layout
from crewplan.envs.household.camera.models import model_of
from crewplan.envs.household.camera.robots import HAND, Figure, painted, robot_model, route_model
from crewplan.envs.household.camera.shapes import Colour, Piece, turned
from crewplan.envs.household.camera.walls import Cutaway, Walls
from crewplan.envs.household.sensing.vision import closed_around
from crewplan.geometry.sight import Floats

#: Bullet's axes are right-handed with z up; the world's are left-handed with y up.
TO_BULLET = [0, 2, 1]
#: The share of its depth by which an open drawer stands out.
_PULLED_OUT = 0.75


@dataclass(frozen=True)
class _Prop:
    """A model at a place. It is built again only when `look` changes."""

    look: Hashable
    build: Callable[[], Iterable[Piece]]
    position: tuple[float, ...] = (0.0, 0.0, 0.0)
    heading: float = 0.0


@dataclass
class _Built:
    prop: _Prop
    bodies: list[int]
    #: Of the box round the model, in its own axes.
    corners: Floats

    def bounds(self) -> Floats:
        return turned(self.corners, self.prop.heading) + self.prop.position


class Stage:
    """`radius` is that of a robot. Nothing here has mass or collides."""

    def __init__(self, bullet: Bullet, scene: Scene, radius: float, cutaway: Cutaway | None = None) -> None:
        self.bullet = bullet
        #: False while the room has light switches and all are off.
        self.lit = True
        self._radius = radius
        self._layout, self._walls = Layout(scene), Walls(scene, cutaway)
        self._left_out = {t.id for t in scene.things if t.kind == "Floor" or self._walls.went_with_wall(t)}
        self._built: dict[Hashable, _Built] = {}

    def show(self, things: Mapping[str, Thing], team: Sequence[Figure], without: str = "") -> list[Floats]:
        """Bring the world up to date, and return the corners of a box round each place that changed.

        `without` names a robot to leave out, as for its own camera. What it holds stays.
        """
        switches = [thing for thing in things.values() if thing.kind == "LightSwitch"]
        self.lit = not switches or any("on" in switch.states for switch in switches)
        props: dict[Hashable, _Prop] = {"walls": _Prop(None, self._walls.model)}
        props.update(self._things(things, {robot.name: robot for robot in team}))
        props.update(self._robots(team, {thing.held_by for thing in things.values()}, without))
        changed = []
        for key, built in list(self._built.items()):
            if key not in props or props[key].look != built.prop.look:
                changed.append(self._built.pop(key).bounds())
                for body in built.bodies:
                    self.bullet.removeBody(body)
        for key, prop in props.items():
            if key not in self._built:
                self._built[key] = self._build(prop)
                changed.append(self._move(self._built[key], prop))
            elif (prop.position, prop.heading) != ((old := self._built[key]).prop.position, old.prop.heading):
                changed += [old.bounds(), self._move(old, prop)]
        return changed

    def _robots(
        self, team: Sequence[Figure], holders: set[str | None], without: str
    ) -> Iterator[tuple[Hashable, _Prop]]:
        for robot, paint in painted(team):
            if len(robot.route) > 1:
                yield (robot.name, "route"), _Prop(robot.route, partial(route_model, paint, robot.route))
            if robot.name != without:
                look = robot.on_baseline, robot.name in holders
                build = partial(robot_model, paint, self._radius, *look)
                x, z = robot.position
                yield (robot.name, "body"), _Prop(look, build, (x, 0.0, z), robot.heading)

    def _things(
        self, things: Mapping[str, Thing], team: Mapping[str, Figure]
    ) -> Iterator[tuple[Hashable, _Prop]]:
        for thing in things.values():
            if thing.id in self._left_out or thing.cut_up or closed_around(thing, things):
                continue
            for part, frame in enumerate(self._layout.frames(thing)):
                base, turn = self._displaced(np.array(frame.base), [thing, *supports(thing, things)], team)
                build = partial(model_of, thing, frame)
                yield (thing.id, part), _Prop(thing.states, build, tuple(base.tolist()), frame.heading + turn)

    def _displaced(
        self, base: Floats, chain: list[Thing], team: Mapping[str, Figure]
    ) -> tuple[Floats, float]:
        """Where a thing is drawn and how it is turned, given the thing and all that it is in or on."""
        outermost = chain[-1]
        if outermost.held_by in team:
            robot, held = team[str(outermost.held_by)], self._layout.frames(outermost)[0]
            hand = replace(held, base=(robot.position[0], 0, robot.position[1]), heading=robot.heading)
            in_hand = HAND + turned(base - held.base, -held.heading)
            return hand.to_world(in_hand), robot.heading - held.heading
        for host in chain:
            if host.kind == "Drawer" and "open" in host.states:
                drawer: Frame = self._layout.frames(host)[0]
                base = base + turned(np.array((0, 0, drawer.size[2] * _PULLED_OUT)), drawer.heading)
        if len(chain) > 1 and outermost.kind in SEATS:
            base[1] += self._layout.frames(outermost)[0].seat - chain[-2].box.bottom
        return base, 0.0

    def _build(self, prop: _Prop) -> _Built:
        by_colour: defaultdict[Colour, list[Floats]] = defaultdict(list)
        for paint, triangles in prop.build():
            by_colour[paint].append(triangles)
        meshes = {paint: np.concatenate(parts) for paint, parts in by_colour.items()}
        points = np.concatenate([np.zeros((1, 3)), *(mesh.reshape(-1, 3) for mesh in meshes.values())])
        points = points[1:] if len(points) > 1 else points
        corners = np.array(list(product(*zip(points.min(axis=0), points.max(axis=0), strict=True))))
        return _Built(prop, [self._body(paint, mesh) for paint, mesh in meshes.items() if len(mesh)], corners)

    def _body(self, paint: Colour, mesh: Floats) -> int:
        # The mirror that changes the axes' hand also turns each triangle over.
        triangles = mesh[:, ::-1][..., TO_BULLET]
        normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-15
        shape = self.bullet.createVisualShape(
            self.bullet.GEOM_MESH,
            vertices=triangles.reshape(-1, 3).tolist(),
            indices=list(range(3 * len(triangles))),
            normals=normals.repeat(3, axis=0).tolist(),
            uvs=[(0, 0)] * (3 * len(triangles)),
            rgbaColor=[*(part / 255 for part in paint), 1],
            specularColor=[0, 0, 0],
        )
        return int(self.bullet.createMultiBody(baseVisualShapeIndex=shape))

    def _move(self, built: _Built, prop: _Prop) -> Floats:
        built.prop = prop
        turn = self.bullet.getQuaternionFromEuler((0, 0, -np.radians(prop.heading)))
        for body in built.bodies:
            self.bullet.resetBasePositionAndOrientation(body, [prop.position[i] for i in TO_BULLET], turn)
        return built.bounds()
