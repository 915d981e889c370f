"""Find the goals that need an object which no robot could reach, such as a pillow behind a corner bed."""

from collections.abc import Iterator

from crewplan.benchmarks.household.scoring.effects import is_able
from crewplan.benchmarks.household.scoring.feasibility import Feasibility
from crewplan.benchmarks.household.scoring.scorer import GoalScorer
from crewplan.core.errors import InputError
from crewplan.core.goals.clauses import Clear, Effect, Make, Put
from crewplan.core.goals.words import Words
from crewplan.core.things import Thing, supports
from crewplan.envs.household.driving import reaching_cells
from crewplan.envs.household.room import room_of
from crewplan.envs.household.sensing.vision import Vision


def check_reach(task: Feasibility) -> None:
    """Raise `InputError` if a clause cannot be met with the objects that are in reach of the floor."""
    scene, things = task.start.history.scene, task.start.history.first
    room = room_of(scene)

    def in_reach(thing: Thing) -> bool:
        """It can be worked through its switch, its pieces, or a vessel that it is carried in."""
        vessels = [host for host in supports(thing, things) if "pickup" in host.abilities]
        linked = [each for each in things.values() if thing.id in (each.controls, each.cut_from)]
        for way in (each for each in (thing, *vessels, *linked) if not each.cut_up):
            vision = Vision(room, {each.id: each for each in (way, *supports(way, things))})
            if reaching_cells(vision.distances_to(way.id, room.floor.cells)).any():
                return True
        return False

    for _, clause, _ in task.required():
        for name, candidates, needed in _needs(clause, task.start):
            spare = len(candidates) - needed
            for thing in candidates:
                if needed <= 0:
                    break
                if in_reach(thing):
                    needed -= 1
                elif (spare := spare - 1) < 0:
                    raise InputError(f"in {scene.name}, no robot can reach the {name} that the goal needs")


def _needs(clause: Effect, start: GoalScorer) -> Iterator[tuple[str, list[Thing], int]]:
    """Each name in the clause, the objects that could serve for it, and how many of them must."""
    things, words = start.history.first, Words(start.selection.labels)
    clause = clause.model_copy(update={"within": None, "for_": None})
    unmet = [part.finding for part in start.judge.parts(clause, {}, 0) if not part.holds and part.finding]
    if not isinstance(clause, Put | Make):
        needed = [things[finding.subject] for finding in unmet if finding.test]
        yield from ((thing.kind, [thing], 1) for thing in needed if isinstance(clause, Clear))
    elif unmet:
        if isinstance(clause, Put) and (places := start.selection.things(clause.places, 0, {})):
            yield words.any_of(clause.places), places, 1
        key = "make" if isinstance(clause, Make) else "put"
        for subject in clause.subjects:
            parts = start.judge.parts(clause.model_copy(update={key: (subject,)}), {}, 0)
            met = {part.finding.subject for part in parts if part.holds and part.finding}
            named = start.selection.things([subject], 0, {})
            left = [thing for thing in named if thing.id not in met and is_able(thing, clause, things)]
            yield words.thing(subject), left, min(len(parts) - len(met), len(left))
