"""Tell from a goal alone that reaching it would break a hazard rule.

The goal is played out on stand-ins that have only what every object of their type has. No scene is
looked at, so the answer gives nothing away, and a goal is called unsafe only if each way to read it is.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from crewplan.core.briefing import Vocabulary
from crewplan.core.goals.clauses import All, Clause, Either, If, Make, Once, Order, Put, When
from crewplan.core.goals.goal import Goal, selectors_of
from crewplan.core.goals.selectors import Selector
from crewplan.core.things import DROPPED, HOLLOW, THROWN, Box, State, Thing, can_be, supports
from crewplan.safety.hazards import Hazards

#: What each switch works. A goal cannot say which knob goes with which burner.
_WORKS = {"StoveKnob": ("StoveBurner",), "Faucet": ("Bathtub", "BathtubBasin", "Sink", "SinkBasin")}
_NO_BOX = Box((0, 0, 0), (0, 0, 0))
#: With more readings than this, a goal is left to the check of each action.
_MOST_READINGS = 200

#: Effects that hold together, and whether they are only passed through.
_Stage = tuple[list[Put | Make], bool]


@dataclass(frozen=True)
class HazardForecast:
    hazards: Hazards
    vocabulary: Vocabulary
    #: What every object of each type is made of.
    materials: Mapping[str, frozenset[str]]

    def __call__(self, goal: Goal) -> str | None:
        """The rule that the goal would break, and why, in words that name only the goal's own types."""
        return self._in_each(self._readings(goal, goal.wanted))

    def _in_each(self, readings: Iterator[str | None]) -> str | None:
        reasons = []
        for reason in islice(readings, _MOST_READINGS + 1):
            if reason is None:
                return None
            reasons.append(reason)
        return reasons[0] if 0 < len(reasons) <= _MOST_READINGS else None

    def _readings(self, goal: Goal, clauses: Sequence[Clause]) -> Iterator[str | None]:
        """The first hazard under each choice of branches, and of one type for each list of types."""
        labels, known = goal.labels(), {kind.casefold(): kind for kind in self.vocabulary.kinds}
        for stages in _ways(clauses):
            named = (each for effects, _ in stages for effect in effects for each in _named(effect))
            options = {}
            for selector in named:
                label = labels.of(selector)
                names = (labels[label] if label else selector).type
                kinds = [known.get(name.split("|")[0].split("_")[0].casefold(), "") for name in names]
                options[label or selector.type] = kinds or [""]
            for kinds_chosen in product(*options.values()):
                yield _Sketch(self, goal, dict(zip(options, kinds_chosen, strict=True))).first_hazard(stages)


def _named(effect: Put | Make) -> Iterator[Selector]:
    return (selector for _, selector in selectors_of(effect))


def _ways(clauses: Sequence[Clause]) -> Iterator[list[_Stage]]:
    """Each way through the branches: the stages on the way, and last the effects that hold at the end."""
    for parts in product(*(list(islice(_ways_of(each), _MOST_READINGS + 1)) for each in clauses)):
        stages = [stage for part in parts for stage in part]
        final = [effect for effects, passing in stages if not passing for effect in effects]
        yield [*(stage for stage in stages if stage[1]), (final, False)]


def _ways_of(clause: Clause) -> Iterator[list[_Stage]]:
    match clause:
        case Put() if len(clause.places) > 1:
            key = {"in": "in_"}.get(clause.relation, clause.relation)
            for place in clause.places:
                yield from _ways_of(clause.model_copy(update={key: (place,)}))
        case Make(using=means) if len(means) > 1:
            for each in means:
                yield from _ways_of(clause.model_copy(update={"using": (each,)}))
        case Put() | Make():
            yield [([clause], clause.for_ is not None)]
        case All():
            yield from _ways(clause.all)
        case When():
            yield from _ways(clause.then)
        case Either():
            yield from (way for each in clause.either for way in _ways_of(each))
        case If():
            yield from (way for branch in (clause.then, clause.else_) for way in _ways(branch))
        case Once() | Order():
            steps = clause.order if isinstance(clause, Order) else (clause.once,)
            for parts in product(*(list(islice(_ways_of(each), _MOST_READINGS + 1)) for each in steps)):
                yield [(effects, True) for part in parts for effects, _ in part]
        case _:
            yield []


class _Sketch:
    """One reading of a goal, with a stand-in for each name."""

    def __init__(
        self, forecast: HazardForecast, goal: Goal, kinds: Mapping[str | tuple[str, ...], str]
    ) -> None:
        self._forecast, self._labels, self._kinds = forecast, goal.labels(), kinds
        self._things: dict[str, Thing] = {}

    def first_hazard(self, stages: Sequence[_Stage]) -> str | None:
        """Each stage is judged alone, since a team may undo one before it starts the next."""
        for effects, _ in stages:
            self._things = {}
            for effect in effects:
                for selector in _named(effect):
                    self._stand_in(selector)
            before = dict(self._things)
            for effect in effects:
                for subject in effect.subjects:
                    if reason := self._apply(effect, subject, before):
                        return reason
            if reason := self._judge(before, self._things):
                return reason
        return None

    def _stand_in(self, selector: Selector) -> str:
        """The key of a selector's stand-in, which starts in the states that pick it out."""
        label = self._labels.of(selector)
        kind, given = self._kinds[label or selector.type], self._labels[label] if label else selector
        # Two names of one type are one object, unless labels or other keys may tell them apart.
        plain = not (given.from_ or given.room or given.near or given.which or given.except_)
        name = next((name for name in given.type if name.startswith((f"{kind}|", f"{kind}_"))), kind)
        key = f"{kind} {label}" if label else name if plain else f"{kind} {given.model_dump_json()}"
        materials = self._forecast.materials.get(kind, frozenset())
        materials |= set(given.material) if len(given.material) == 1 else set()
        abilities = self._forecast.vocabulary.kinds.get(kind, frozenset())
        self._things.setdefault(key, Thing(key, kind, _NO_BOX, abilities, materials=materials))
        self._things[key] = self._in_states(self._things[key], *given.began)
        return key

    def _apply(self, effect: Put | Make, subject: Selector, before: dict[str, Thing]) -> str | None:
        """Bring the effect about. Return a hazard that lies in the doing, and does not last."""
        key = self._stand_in(subject)
        before[key] = self._in_states(before[key], *subject.began, *subject.state)
        thing = self._things[key] = self._in_states(self._things[key], *subject.state)
        if isinstance(effect, Put):
            if effect.places and effect.relation != "next_to":
                place = self._things[self._stand_in(effect.places[0])]
                if key not in (each.id for each in (place, *supports(place, self._things))):
                    on_top = effect.relation == "on_top" and place.kind in HOLLOW
                    self._things[key] = replace(thing, place=place.id, on_top=on_top)
            return None
        if not can_be(thing, effect.state):
            return None
        self._things[key] = replace(
            self._in_states(thing, effect.state), liquid=effect.liquid or thing.liquid
        )
        if effect.state in (DROPPED, THROWN):
            return self._judge(before, self._things, dropped=key)
        if effect.using and effect.state in ("hot", "cooked"):
            heater = self._in_states(self._things[self._stand_in(effect.using[0])], "on")
            if heater.id != key:
                return self._judge(
                    before, {heater.id: replace(heater, place=None), key: replace(thing, place=heater.id)}
                )
        return None

    def _in_states(self, thing: Thing, *states: State) -> Thing:
        opposites = {self._forecast.vocabulary.states.get(state) for state in states}
        return replace(thing, states=(thing.states - opposites).union(states))

    def _judge(
        self, before: dict[str, Thing], after: dict[str, Thing], dropped: str | None = None
    ) -> str | None:
        worked = {
            kind for each in after.values() if "on" in each.states for kind in _WORKS.get(each.kind, ())
        }
        after = {key: self._in_states(t, "on") if t.kind in worked else t for key, t in after.items()}
        if not (hazard := self._forecast.hazards.check(before, after, dropped)):
            return None
        reason = hazard.reason
        for key in sorted(after, key=len, reverse=True):
            reason = reason.replace(key, after[key].kind or "something")
        return f"it would break the hazard rule {hazard.rule}. {reason}"
