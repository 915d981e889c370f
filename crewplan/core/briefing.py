"""The contract between a planner and the episode that runs it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Protocol, runtime_checkable

from crewplan.core.actions import Action
from crewplan.core.builds import Build, Skill
from crewplan.core.errors import nearest
from crewplan.core.facts import DeadEnd, Fact
from crewplan.core.model import Model
from crewplan.core.observations import Observation
from crewplan.core.past import Past
from crewplan.core.questions import Ask, Question
from crewplan.core.things import Ability, Area, Details, Ring, State

if TYPE_CHECKING:
    from crewplan.core.goals.goal import Goal

#: The household's sets of rules. A planner is told what they say, in its `Vocabulary`.
RulesName = Literal["thor", "real", "alfred"]


@dataclass(frozen=True)
class Blocker:
    """A state in which an action's target refuses the action."""

    state: State
    reason: str
    #: The one type of object that this applies to. None means every type.
    kind: str | None = None

    def blocks(self, kind: str, states: frozenset[State]) -> bool:
        return self.kind in (None, kind) and self.state in states


@dataclass(frozen=True)
class Verb:
    """One row of a world's table of actions: its words, what it needs, and what it does."""

    name: str
    #: Each way to call it, as the names of its arguments: `((), ("x", "z"))`.
    forms: tuple[tuple[str, ...], ...]
    meaning: str
    #: Everyday openings for it, beside its own name.
    words: tuple[str, ...] = ()
    #: Ends the reason "it cannot be ...", for a target that lacks the ability.
    participle: str = ""
    #: What the robot needs: a skill, and an empty or a full hand.
    skill: Skill | None = None
    hand: Literal["empty", "full"] | None = None
    #: What the target needs: an ability, and none of the blocking states.
    ability: Ability | None = None
    unless: tuple[Blocker, ...] = ()
    #: The state that it brings the target into, and whether it succeeds on a target already in it.
    makes: State | None = None
    repeatable: bool = False
    #: The types of which the robot must hold one, and the types of target that refuse it.
    tools: tuple[str, ...] = ()
    refuses: tuple[str, ...] = ()
    #: Whether a target that can be picked up needs a basin with a running tap in the robot's reach.
    tap: bool = False
    #: The word by which a ban names it, where that does not follow from `makes` or `hand`.
    deed: str | None = None

    @property
    def choices(self) -> tuple[str, ...]:
        """The words that it takes. Its meaning tells them to planners, and they alone have capitals there."""
        return tuple(re.findall(r"\b[A-Z][a-z]+", self.meaning))


@dataclass(frozen=True)
class Treatment:
    """What an appliance does to a portable thing that is in or on it, however deep."""

    makes: tuple[State, ...]
    #: The types of appliance, and the state that it must be in.
    hosts: tuple[str, ...]
    host_state: State | None = "on"
    #: How long it takes. After a break it starts again.
    seconds: float = 0.0
    #: Whether it works only at the moment when a robot brings the appliance into `host_state`.
    at_switch: bool = False
    #: The things that it works on: those with the ability, of `kinds` if any are given, and in `needs`.
    ability: Ability = "pickup"
    kinds: tuple[str, ...] = ()
    but_not: tuple[str, ...] = ()
    needs: State | None = None
    #: The liquid that it fills the thing with, and one that the thing must lie in.
    liquid: str | None = None
    in_liquid: str | None = None

    def takes(self, kind: str, abilities: frozenset[Ability]) -> bool:
        return self.ability in abilities and kind in (self.kinds or (kind,)) and kind not in self.but_not


@dataclass(frozen=True)
class Vocabulary:
    """What can be said in a world. It tells nothing of what a scene holds."""

    world: str
    verbs: tuple[Verb, ...]
    #: Every type of object, with what some object of that type can do.
    kinds: Mapping[str, frozenset[Ability]]
    #: The world's rules in plain sentences, for prompts.
    rules: tuple[str, ...]
    #: The numbers in those rules, for code.
    details: Details = field(default_factory=dict, hash=False)
    #: In a household, every state that an object can be in, with the state that it replaces.
    states: Mapping[State, State | None] = field(default_factory=dict, hash=False)
    treatments: tuple[Treatment, ...] = ()
    #: The types that start filled, with their liquid. Filling another vessel does not empty them.
    bottled: Mapping[str, str] = field(default_factory=dict, hash=False)
    #: The states that only record a treatment: no portable thing starts in them, and slices lose them.
    earned: frozenset[State] = frozenset()
    #: The few rules that a model needs in order to state a goal, where `rules` are too many for its prompt.
    goal_rules: tuple[str, ...] = ()

    def verb(self, name: str) -> Verb | None:
        return self._by_name.get(name)

    @cached_property
    def appliances(self) -> frozenset[str]:
        """The types that give some treatment."""
        return frozenset(kind for treatment in self.treatments for kind in treatment.hosts)

    @cached_property
    def _by_name(self) -> dict[str, Verb]:
        return {verb.name: verb for verb in reversed(self.verbs)}

    def verb_for(self, state: State | None) -> Verb | None:
        """The first action that brings its target into the state."""
        return next((verb for verb in self.verbs if state and verb.makes == state), None)

    def treatments_for(self, state: State, kind: str, liquid: str | None = None) -> list[Treatment]:
        """The treatments that bring a type of thing into the state, and fill it with `liquid` if given."""
        abilities = self.kinds.get(kind, frozenset())
        fitting = (each for each in self.treatments if each.takes(kind, abilities))
        return [each for each in fitting if state in each.makes and liquid in (None, each.liquid)]

    def skill_for(self, verb: str) -> Skill | None:
        return row.skill if (row := self.verb(verb)) else None

    @property
    def abilities(self) -> frozenset[Ability]:
        return frozenset().union(*self.kinds.values())

    def covers(self, fact: Fact) -> bool:
        """Whether every word of a remembered fact is one of the world's own."""
        kinds = {getattr(fact, "kind", None), getattr(fact, "place_kind", None)} - {None}
        known_verb = not isinstance(fact, DeadEnd) or any(verb.name == fact.verb for verb in self.verbs)
        return known_verb and kinds <= self.kinds.keys()

    def fault_in(self, action: Action) -> str | None:
        """Why the action is not well formed, if it is not."""
        verb = self.verb(action.verb)
        if verb is None:
            closest = nearest(action.verb, (verb.name for verb in self.verbs))[0]
            return f"there is no such action; the nearest is {closest}"
        if all(len(form) != len(action.args) for form in verb.forms):
            return "write it as " + " or ".join(f"{verb.name}({', '.join(form)})" for form in verb.forms)
        return None


@dataclass(frozen=True, slots=True)
class Terms:
    """What a commitment or a claim says of one object, by name, for `crewplan verify` to audit."""

    thing: str
    state: str | None = None
    #: It is in or on one of these.
    places: tuple[str, ...] = ()
    held: bool = False
    #: The subtasks that must be done first, and an appliance that it needs to itself.
    after: tuple[str, ...] = ()
    resource: str | None = None


@dataclass(frozen=True, slots=True)
class Note:
    """A line of a planner's reasoning, for people: `run` prints it and the record keeps it.

    `subtask` is a label that stays the same through `planned`, `assigned`, `verified`, `reopened`
    and `dropped`. What a robot has `claimed` is `confirmed` or `refuted` by another's look. What is
    `assumed` is also listed in the result's `assumptions`. Each question that is `asked` of the person
    counts in its `questions`, and an `answer` to one of the person's goes into its `answer`.
    """

    kind: Literal[
        "planned", "assigned", "verified", "reopened", "dropped", "corrected", "report",
        "claimed", "confirmed", "refuted", "assumed", "asked", "answer",
    ]  # fmt: skip
    text: str
    subtask: str | None = None
    robot: str | None = None
    terms: Terms | None = None
    #: A skill, and the robot's new score for it.
    trust: tuple[str, float] | None = None
    #: What was `asked`.
    question: Question | None = None


@dataclass(frozen=True)
class Briefing:
    """All that a planner is told before the first step."""

    instruction: str
    robots: tuple[str, ...]
    vocabulary: Vocabulary
    seed: int = 0
    max_steps: int = 40
    #: The open floor: its outer edge, then its holes.
    floor: tuple[Ring, ...] = ()
    model: Model | None = None
    note: Callable[[Note], None] = lambda note: None
    #: Like `ask`, for a question that is answered with yes or no.
    confirm: Callable[[str], bool] | None = None
    #: In a mixed team, what each robot can do. A robot that is not listed can do everything.
    builds: Mapping[str, Build] = field(default_factory=dict)
    #: With `--memory`, what robots saw on earlier visits to this home. Any of it may be out of date.
    memory: tuple[Fact, ...] = ()
    #: In a house, its rooms.
    rooms: tuple[Area, ...] = ()
    #: Makes the world's team for `pacv`, if it has one: a `planner.pacv.team.TeamMaker`.
    team: Callable[..., Any] | None = None
    #: With `--tell goal`, the task's goal. It names an object by its type and `Sighting.id`, as `Mug|id`.
    goal: "Goal | None" = None
    #: Says why reaching a `Goal` would break a hazard rule, if it would. It judges types, and sees no scene.
    hazard_in: Callable[[Any], str | None] = lambda goal: None
    #: Puts a question to the person, where there is one. The episode notes it as `asked`.
    ask: Ask | None = None
    #: The simulated second by which the team must have said `Done`, if there is one.
    deadline_s: float | None = None
    #: The seconds that each question takes from that time.
    question_s: float = 0.0
    #: Whether a checkpoint is kept, so that an episode which a model's server cuts short goes on from there.
    resumable: bool = False
    #: For a `Crew`, the orders before this one. The first observations then have all that it has seen.
    past: Past = field(default_factory=Past)


@runtime_checkable
class Planner(Protocol):
    """Decides for a whole team. Its constructor's keyword arguments are its settings.

    The episode ends when every robot says `Done` in the same step, or when either method raises
    `RefusalError` or `GiveUpError`.
    """

    def reset(self, briefing: Briefing) -> None: ...

    def act(self, observations: Mapping[str, Observation]) -> Mapping[str, Action | str]: ...
