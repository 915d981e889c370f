"""Find the goals that need an object which no robot could reach, such as a pillow behind a corner bed."""

from collections.abc import Sequence

from crewplan.benchmarks.household.progress import Things, find_all, goal_parts, subjects
from crewplan.core.errors import InputError
from crewplan.core.goals import Clause, Clear, Make, Put
from crewplan.core.things import Scene, Thing, supports
from crewplan.envs.household.driving import reaching_cells
from crewplan.envs.household.room import room_of
from crewplan.envs.household.sensing.vision import Vision


def check_reach(goal: Sequence[Clause], scene: Scene) -> None:
    """Raise `InputError` if a clause cannot be met with the objects that are in reach of the floor."""
    things, room = {thing.id: thing for thing in scene.things}, room_of(scene)

    def in_reach(thing: Thing) -> bool:
        """It can be worked through its switch, its pieces, or a vessel that it is carried in."""
        vessels = [host for host in supports(thing, things) if "pickup" in host.abilities]
        linked = [each for each in things.values() if thing.id in (each.controls, each.cut_from)]
        for way in (each for each in (thing, *vessels, *linked) if not each.cut_up):
            vision = Vision(room, {each.id: each for each in (way, *supports(way, things))})
            if reaching_cells(vision.distances_to(way.id, room.floor.cells)).any():
                return True
        return False

    for clause in goal:
        if all(part.holds for part in goal_parts([clause], things, things)):
            continue
        for name, candidates, needed in _needs(clause, things):
            spare = len(candidates) - needed
            for thing in candidates:
                if needed <= 0:
                    break
                if in_reach(thing):
                    needed -= 1
                elif (spare := spare - 1) < 0:
                    raise InputError(f"in {scene.name}, no robot can reach the {name} that the goal needs")


def _needs(clause: Clause, things: Things) -> list[tuple[str, list[Thing], int]]:
    """Return each name in the clause, the objects that could serve for it, and how many of them must."""
    if isinstance(clause, Clear):
        lying = [things[part.subject] for part in goal_parts([clause], things, things)]
        return [(thing.kind, [thing], 1) for thing in lying]
    needs = []
    if isinstance(clause, Put) and (places := find_all(clause.places, things)):
        needs.append((" or ".join(clause.places), places, 1))
    key = "make" if isinstance(clause, Make) else "put"
    for name in getattr(clause, key):
        parts = goal_parts([clause.model_copy(update={key: [name]})], things, things)
        met = {part.subject for part in parts if part.holds}
        left = [thing for thing in subjects(name, clause, things) if thing.id not in met]
        needs.append((name, left, min(len(parts) - len(met), len(left))))
    return needs
