"""Where the embedded simulator and AI2-THOR disagree about the same episodes."""

from collections.abc import Iterator
from dataclasses import dataclass

from crewplan.core.records import EpisodeRecord, Result
from crewplan.core.things import Scene, Thing
from crewplan.episodes.run_folder import Run
from crewplan.geometry.floor import Floor


@dataclass(frozen=True)
class Disagreement:
    episode: str
    about: str
    household: str
    ai2thor: str


def disagreements(embedded: Run, thor: Run) -> Iterator[Disagreement]:
    """Yield where two runs differ. A room's floor is compared once, at its first episode."""
    ours, theirs = ({result.episode: result for result in run} for run in (embedded, thor))
    not_run = [{each.episode: each.reason for each in run.info.not_run} for run in (embedded, thor)]
    rooms = set()
    for episode in dict.fromkeys([*ours, *theirs]):
        results = ours.get(episode), theirs.get(episode)
        endings = [_ending(each, why.get(episode)) for each, why in zip(results, not_run, strict=True)]
        if (
            results[0] is None
            or results[1] is None
            or any(each and each.status == "error" for each in results)
        ):
            yield Disagreement(episode, "ending", *endings)
            continue
        if (results[0].status, results[0].success) != (results[1].status, results[1].success):
            yield Disagreement(episode, "ending", *endings)
        one, other = embedded.record(results[0]), thor.record(results[1])
        rows = [*_starts(one.scene, other.scene), *_refusals(other)]
        if one.scene.name not in rooms:
            rooms.add(one.scene.name)
            rows += _floors(one.scene, other.scene)
        yield from (Disagreement(episode, *row) for row in dict.fromkeys(rows))


_Row = tuple[str, str, str]


def _ending(result: Result | None, not_run: str | None) -> str:
    if result is None:
        return f"not run: {not_run or 'the run stopped first'}"
    verdict = {True: ", success", False: ", no success", None: ""}[result.success]
    return f"{result.status}{verdict}" + (f": {result.reason}" if result.reason else "")


def _starts(*scenes: Scene) -> Iterator[_Row]:
    def told(thing: Thing | None) -> str:
        if thing is None:
            return "absent"
        return ", ".join([*sorted(thing.states), f"on {thing.place}" if thing.place else "fixed"])

    ours, theirs = ({thing.id: thing for thing in scene.things} for scene in scenes)
    for key in sorted(ours.keys() | theirs.keys()):
        if told(ours.get(key)) != told(theirs.get(key)):
            yield f"{key} at the start", told(ours.get(key)), told(theirs.get(key))


def _refusals(record: EpisodeRecord) -> Iterator[_Row]:
    """What AI2-THOR refused after the rules that both share had allowed it."""
    for step in record.steps:
        for outcome in step.report.outcomes.values():
            if outcome.reason and "AI2-THOR" in outcome.reason:
                yield outcome.action, "has no rule against it", outcome.reason
        for account in step.report.forced:
            yield "forcing", "needs none", account


def _floors(*scenes: Scene) -> Iterator[_Row]:
    ours, theirs = (set(map(tuple, Floor(scene.floor).cells.tolist())) for scene in scenes)
    if ours != theirs:
        yield "floor", f"{len(ours - theirs)} cells of its own", f"{len(theirs - ours)} cells of its own"
