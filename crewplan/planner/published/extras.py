"""The parts of a prompt that only some episodes have: a clock, a mixed team, rooms and a told goal."""

from collections import defaultdict
from collections.abc import Iterator

from crewplan.core.actions import HELP
from crewplan.core.briefing import Briefing, Vocabulary
from crewplan.core.builds import Build
from crewplan.core.goals.goal import Goal
from crewplan.core.goals.syntax import to_line
from crewplan.planner.belief import Belief
from crewplan.planner.prompts import Part, guidance, trusted

_FREE_CLOCK = """
Robots do not wait for each other: you are asked again whenever one finishes an action.
An arm's action takes 1 s, and robots drive at up to 1 m/s. Keep every robot at work.
A busy robot carries on, whatever you give it. To cut its drive or wait short, write Instead ACTION.
While others work, Idle lasts until one of them finishes. Wait(seconds) lasts that long.
An action can fail by chance, or be reported ok and have no effect, so go by Objects seen.
"""
_APPLIANCES = """
An appliance needs no robot beside it while it runs. What is shut in keeps its listed states until it is \
seen again. A StoveBurner takes only a Pan, Pot or Kettle. A running tap cleans what is in its basin.
At the end, switch off the taps and appliances that the team switched on, unless told otherwise.
"""
_DEADLINE = "The task fails unless every robot has finished and said Done by the deadline."
_HEAVY = "A thing's weight is listed, with its contents, if some robot cannot lift it."
_TOGETHER = f"""
Two robots lift up to the sum of their limits. Both go to the load with empty hands, and one takes hold with \
{HELP}(load). The other then picks it up, drives and puts it down as usual, while the helper stays Idle.
"""
_HAND_OVER = "To hand a thing over, put it down where the other robot can pick it up."


def standing_extras(briefing: Briefing, free_clock: bool) -> Iterator[Part]:
    vocabulary = briefing.vocabulary
    timing = [
        *[_FREE_CLOCK] * free_clock,
        *[_APPLIANCES] * any(each.seconds for each in vocabulary.treatments),
        *[_DEADLINE] * (briefing.deadline_s is not None),
    ]
    if timing:
        yield guidance("\n".join(map(str.strip, timing)), "Time")
    if limits := _limits(briefing):
        advice = [_HEAVY, *[_TOGETHER] * bool(vocabulary.verb(HELP)), *[_HAND_OVER] * (len(limits) > 1)]
        yield guidance("\n".join(map(str.strip, [*limits, *advice])), "What the robots can do")


def _limits(briefing: Briefing) -> list[str]:
    """A line for each build, or none where every robot can do everything."""
    alike = defaultdict(list)
    for robot in briefing.robots:
        alike[_in_words(briefing.builds.get(robot, Build()), briefing.vocabulary)].append(robot)
    if list(alike) == [""]:
        return []
    return [f"{', '.join(robots)}: {words or 'everything'}" for words, robots in alike.items()]


def _in_words(build: Build, vocabulary: Vocabulary) -> str:
    usual, lacking = Build(), [verb.name for verb in vocabulary.verbs if build.lacks(verb.skill)]
    words = [
        f"lifts at most {build.payload:g} kg" * (build.payload != usual.payload),
        f"drives at {build.speed:g} m/s" * (build.speed != usual.speed),
        f"cannot {' '.join(lacking)}" * bool(lacking),
    ]
    return "; ".join(filter(None, words))


def heavy_things(briefing: Briefing, belief: Belief) -> dict[str, float]:
    """The weight, with contents, of each thing that is over some robot's payload."""
    least = min((build.payload for build in briefing.builds.values()), default=Build().payload)
    if least >= Build().payload:
        return {}
    loads = {name: thing.mass for name, thing in belief.things.items() if "pickup" in thing.abilities}
    for name, thing in belief.things.items():
        for support in belief.supports(name):
            if support.name in loads:
                loads[support.name] += thing.mass
    return {name: load for name, load in loads.items() if load > least}


def goal_part(goal: Goal) -> Part:
    lines = [f"{key}: {to_line(each)}" for key in ("goal", "order", "never") for each in getattr(goal, key)]
    title = "Goal (order: comes true in turn; ask: only the person knows which of the places is right)"
    return trusted(title, lines)


def search_part(briefing: Briefing, belief: Belief) -> list[Part]:
    """Where there is still to look. The latest steps do not go back far enough to tell."""
    lines = []
    for room in briefing.rooms:
        xs, zs = zip(*room.outline, strict=True)
        lines.append(f"{room.kind}: x {min(xs):.1f} to {max(xs):.1f}, z {min(zs):.1f} to {max(zs):.1f}")
    if shut := belief.unopened():
        lines.append(f"Never opened: {' '.join(thing.name for thing in shut)}")
    return [trusted("Where to look", lines)] if lines else []
