"""Treat a robot's report that an action worked as a claim, until another robot confirms or refutes it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from crewplan.core.actions import Action
from crewplan.core.briefing import Note, Terms, Vocabulary
from crewplan.core.observations import Observation, Sighting
from crewplan.planner.belief import Belief, is_shut
from crewplan.planner.household.correct import Failures
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.skills.method import PUTTING
from crewplan.planner.household.skills.skills import Skills
from crewplan.planner.pacv.trust import Trust

_View = Mapping[str, Sighting]


@dataclass(frozen=True)
class _Claim:
    robot: str
    skill: str
    terms: Terms
    #: The object before the robot touched it.
    before: Sighting
    #: Whether another robot is sent to look. If not, one may still see it in passing.
    checked: bool

    def shown_in(self, sighting: Sighting) -> bool:
        terms = self.terms
        if terms.state:
            return terms.state in sighting.states and (not terms.places or sighting.place in terms.places)
        return sighting.held_by == self.robot if terms.held else sighting.place in terms.places

    def __str__(self) -> str:
        terms = self.terms
        return (
            f"{terms.thing} is {terms.state or ('in its hand' if terms.held else f'in/on {terms.places[0]}')}"
        )


def _view(report: Observation) -> _View:
    """What a robot saw, by name. A piece stands for its whole too."""
    pieces = {seen.cut_from: seen for seen in reversed(report.seen) if seen.cut_from}
    return pieces | {seen.name: seen for seen in report.seen}


class Claims:
    def __init__(
        self,
        belief: Belief,
        trust: Trust,
        failures: Failures,
        note: Callable[[Note], None],
        vocabulary: Vocabulary,
    ) -> None:
        self._vocabulary = vocabulary
        self._belief, self._trust, self._failures, self._note = belief, trust, failures, note
        self._open: dict[str, _Claim] = {}

    def hear(self, observations: Mapping[str, Observation], at_work: Collection[str]) -> None:
        """Take a step's reports into the belief, all but what a witness refutes."""
        reports = dict(observations)
        for report in reports.values():
            self._take_down(report, report.robot in at_work and len(self._belief.robots) > 1)
        views = {robot: _view(report) for robot, report in reports.items() if self._open}
        refuted = [claim for claim in list(self._open.values()) if self._judge(claim, observations, views)]
        for claim in refuted:
            self._belief.retract(claim.before, claim.terms.state, max(r.stamp for r in reports.values()))
            if own := reports.get(claim.robot):
                seen = tuple(sighting for sighting in own.seen if sighting.name != claim.terms.thing)
                reports[claim.robot] = replace(
                    own, seen=seen, holding=None if claim.terms.held else own.holding
                )
        self._belief.update(reports)
        self._belief.unconfirmed = {name for name in self._open if self._awaits_a_look(name)}

    def screen(self, jobs: Sequence[Job], skills: Skills) -> list[Job]:
        """Hold back jobs that would build on an unchecked claim or hide its object, and add the checks."""
        belief, unconfirmed = self._belief, self._belief.unconfirmed
        if not unconfirmed:
            return list(jobs)
        around = {support.name for name in unconfirmed for support in belief.supports(name)}

        def waits(job: Job) -> bool:
            touched = {job.thing, *(action.args[0] for action in skills.script(job))}
            return (job.thing in around and job.state != "open") or not touched.isdisjoint(unconfirmed)

        names = [name for name in self._open if name in unconfirmed]
        checks = [Job(f"check:{name}", "visit", self._seen_in(name), purpose="check") for name in names]
        return [job for job in jobs if not waits(job)] + checks

    def entrust(self, job: Job | None, script: Sequence[Action], able: frozenset[str]) -> frozenset[str]:
        """Choose which of the able robots may be given the work."""
        if job and job.purpose == "check":
            return frozenset(self._witnesses(self._open[job.label.partition(":")[2]], self._belief.robots))
        return self._trust.preferred(able, self._vocabulary.skill_for(script[-1].verb) or "")

    def _seen_in(self, name: str) -> str:
        """Return the object's name, or that of a piece if it has been cut."""
        return next((piece.name for piece in self._belief.pieces(name)), name)

    def _witnesses(self, claim: _Claim, robots: Collection[str]) -> list[str]:
        others = [robot for robot in robots if robot != claim.robot]
        return [robot for robot in others if robot not in self._trust.strikes] or others

    def _take_down(self, report: Observation, at_work: bool) -> None:
        robot, action, belief = report.robot, report.last_action, self._belief
        verb = self._vocabulary.verb(action.verb) if action else None
        if not (action and report.success and action.args and verb and verb.skill):
            return
        name = belief.robots[robot].holding if action.verb in PUTTING else action.args[0]
        said = next((sighting for sighting in report.seen if sighting.name == name), None)
        if said is None or said.name not in belief.things:
            return
        earlier = self._open.pop(said.name, None)
        # No witness can look into a hand, so what was said of a load is checked once it is set down.
        in_hand = earlier if earlier and belief.things[said.name].held_by == robot else None
        before = in_hand.before if in_hand else belief.things[said.name]
        state = verb.makes or (in_hand.terms.state if in_hand else None)
        places = (said.place,) if action.verb in PUTTING and said.place else ()
        terms = Terms(said.name, state, places, held=action.verb == "PickupObject")
        claim = _Claim(robot, verb.skill, terms, before, checked=False)
        if not claim.shown_in(said):
            return
        doubted = robot in self._trust.strikes or (at_work and not self._trust.trusts(robot, claim.skill))
        if doubted or (not terms.held and self._trust.spot_checks(robot)):
            claim = replace(claim, checked=True)
            self._note(Note("claimed", str(claim), robot=robot, terms=terms))
        self._open[said.name] = claim

    def _judge(self, claim: _Claim, reports: Mapping[str, Observation], views: Mapping[str, _View]) -> bool:
        """Close the claim if this step settles it. Returns whether it was refuted."""
        name, terms = claim.terms.thing, claim.terms
        if terms.held and (claim.robot not in reports or reports[claim.robot].holding != name):
            del self._open[name]
            return False
        for witness in self._witnesses(claim, reports):
            report = reports[witness]
            seen = views[witness].get(name)
            true = seen is not None and claim.shown_in(seen)
            if (true and terms.held) or (seen is None and not self._looked_in_vain(claim, report)):
                continue
            del self._open[name]
            if seen and not (true or terms.state) and seen.place != claim.before.place:
                return False  # It has been moved since, which tells nothing of the claim.
            self._trust.record(claim.robot, claim.skill, true)
            score = round(self._trust.score(claim.robot, claim.skill), 3)
            text = f"{witness} saw that {'' if true else 'it is false that '}{claim}"
            self._note(
                Note("confirmed" if true else "refuted", text, None, claim.robot, terms, (claim.skill, score))
            )
            return not true
        return False

    def _looked_in_vain(self, claim: _Claim, report: Observation) -> bool:
        name = claim.terms.thing
        if name not in self._belief.unconfirmed or report.last_action != Action("NavigateTo", (name,)):
            return False
        around = {support.name for support in self._belief.hosts(name)}
        return bool(report.success) and not any(is_shut(s) for s in report.seen if s.name in around)

    def _awaits_a_look(self, name: str) -> bool:
        """Whether a witness can be sent to the object: none can look into a hand or a shut container."""
        claim, belief = self._open[name], self._belief
        if not (claim.checked and name in belief.things and self._witnesses(claim, belief.robots)):
            return False
        it = self._seen_in(name)
        hidden = belief.carrier(it) or any(map(is_shut, belief.hosts(it)))
        return not (hidden or self._failures.dead_end_in([Action("NavigateTo", (it,))]))
