"""Turn one of ALFRED's trajectories into a household case: its set-up, goal and conditions."""

from collections.abc import Iterator
from typing import Any

import shapely
from pydantic import ValidationError
from shapely.ops import nearest_points

from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.benchmarks.outside.trajectories import Pose, Staging, Trajectory
from crewplan.core.builds import ROBOT_NAMES
from crewplan.core.errors import InputError, as_listed
from crewplan.core.setup import AddThing, Change, PlaceRobot, RemoveThing, SetState
from crewplan.core.things import PIECES_OF, Ability, Scene, Thing
from crewplan.envs.household.extension import read_extension
from crewplan.envs.household.kinds import KINDS
from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.setup import WALL_SLACK
from crewplan.episodes.conditions import Conditions

MAX_STEPS = 1000
MAX_FAILURES = 10

#: Types that AI2-THOR has renamed since 2.1.0.
_RENAMED = {"Glassbottle": "Bottle"}
_OLD_NAME = {new: old for old, new in _RENAMED.items()}
_TREATMENT = {
    "pick_clean_then_place_in_recep": "clean",
    "pick_cool_then_place_in_recep": "cold",
    "pick_heat_then_place_in_recep": "hot",
}

_Clauses = list[dict[str, Any]]


def alfred_case(trajectory: Trajectory, instruction: str, conditions: Conditions) -> HouseholdCase:
    """Raises `InputError` if crewplan's room lacks something that the trajectory needs."""
    scene = load_scene(trajectory.scene.floor_plan)
    setup = list(_setup(trajectory.scene, scene))
    *checklist, goal = _conditions(
        trajectory, scene, {each.add for each in setup if isinstance(each, AddThing)}
    )
    try:
        return HouseholdCase.model_validate(
            {
                "scene": scene.name,
                "instruction": instruction,
                "max_steps": MAX_STEPS,
                "max_failures": MAX_FAILURES,
                "setup": setup,
                "goal": goal,
                "checklist": checklist,
                "extension": read_extension(conditions.extend),
                "rules": conditions.rules,
            }
        )
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(
            f"the {fault['loc'][0]} of {trajectory.task_id} is damaged: {fault['msg']}"
        ) from None


def kind_of(name: str) -> str:
    """The type in one of their object names, such as `Apple_560cdd24`."""
    kind = name.partition("_")[0]
    return _RENAMED.get(kind, kind)


def pivot_of(object_id: str) -> tuple[float, float, float]:
    """The point in an AI2-THOR id, which is where the object's pivot began."""
    x, y, z = map(float, object_id.split("|")[1:4])
    return x, y, z


def _setup(staging: Staging, scene: Scene) -> Iterator[Change]:
    """The posed objects replace all that can be picked up, and are copies of the room's own models."""
    models: dict[str, Thing] = {}
    for thing in scene.things:
        if "pickup" in thing.abilities:
            models.setdefault(thing.kind, thing)
    yield from (RemoveThing(remove=kind) for kind in models)
    present = [thing for thing in scene.things if "pickup" not in thing.abilities]
    outline = shapely.Polygon(scene.outline)
    # A vessel is set down before what may lie in it.
    for pose in sorted(staging.object_poses, key=lambda pose: (not _is_vessel(pose), pose.position.y)):
        if outline.distance(shapely.Point(pose.position.x, pose.position.z)) > WALL_SLACK:
            continue
        kind, at = as_listed("type", kind_of(pose.name), KINDS), pose.position
        model = models.get(kind)
        above_pivot = model.box.centre[1] - pivot_of(model.id)[1] if model else 0.0
        centre = round(at.x, 3), round(at.y + above_pivot, 3), round(at.z, 3)
        present += [model] if model else []
        yield AddThing(add=kind, pose=centre, yaw=round(pose.rotation.y % 360, 1))
    if any(thing.kind == "Box" and "open" in thing.abilities for thing in present):
        yield SetState(set="Box", to="open")  # Their boxes have no flaps to shut.
    for toggle in staging.object_toggles:
        if any(thing.kind == toggle.kind and "toggle" in thing.abilities for thing in present):
            yield SetState(set=toggle.kind, to="on" if toggle.on else "off")
    for ability, state in (("dirty", "dirty"), ("fill", "empty")) if staging.dirty_and_empty else ():
        able = sorted({thing.kind for thing in present if ability in thing.abilities})
        yield from (SetState(set=kind, to=state) for kind in able)
    start = staging.init_action
    inside, _ = nearest_points(outline, shapely.Point(start.x, start.z))
    yield PlaceRobot(
        robot=ROBOT_NAMES[0], at=(round(inside.x, 3), round(inside.y, 3)), heading=start.rotation % 360
    )


def _is_vessel(pose: Pose) -> bool:
    return "receptacle" in KINDS.get(kind_of(pose.name), ())


def _conditions(trajectory: Trajectory, scene: Scene, posed: set[str]) -> list[_Clauses]:
    """ALFRED's conditions for the task's type, and last the whole goal."""
    targets, task_type = trajectory.pddl_params, trajectory.task_type
    fixtures = {thing.kind for thing in scene.things if "pickup" not in thing.abilities}

    def matching(target: str, *abilities: Ability) -> list[str]:
        """ALFRED looks for a type anywhere in an id, so `Knife` takes a ButterKnife too."""
        kinds = [kind for kind in fixtures | posed if target and target in _OLD_NAME.get(kind, kind)]
        if not (able := [kind for kind in kinds if KINDS[kind].issuperset(abilities)]):
            raise InputError(f"crewplan's {scene.name} has no {target or 'target'}, which the goal needs")
        return sorted(able, key=lambda kind: (kind != target, kind))

    things, cut = matching(targets.object_target, "pickup"), []
    if targets.object_sliced:
        things = [PIECES_OF[kind] for kind in matching(targets.object_target, "slice")]
        cut = [[{"exists": {"type": things}}]]
    if task_type == "look_at_obj_in_light":
        lamp = {"make": {"type": matching(targets.toggle_target, "toggle"), "as": "lamp"}, "state": "on"}
        held = {"hold": {"type": things}}
        return [*cut, [held], [lamp, {"visit": "lamp"}], [lamp, held | {"near": "lamp"}]]
    places = {"type": matching(targets.parent_target, "receptacle")}
    placed = {"put": {"type": things}, "in": places}
    if task_type == "pick_two_obj_and_place":
        both = [placed | {"count": 2, "together": True}]
        return [*cut, *cut, [placed], both, both]
    if task_type == "pick_and_place_with_movable_recep":
        vessels = matching(targets.mrecep_target, "pickup", "receptacle")
        whole: _Clauses = [
            placed | {"in": {"type": vessels, "as": "vessel"}},
            {"put": "vessel", "in": places},
        ]
        parts = [placed | {"in": {"type": vessels}}], [placed | {"put": {"type": vessels}}]
        return [*cut, *parts, whole, whole]
    if state := _TREATMENT.get(task_type):
        treated = {"type": things, "was": state}
        whole = [placed | {"put": treated}]
        return [*cut, [placed], [{"exists": treated}], whole, whole]
    return [*cut, [placed], [placed]]
