"""Turning a goal and the belief into the jobs that can be worked on now."""

from collections.abc import Iterator

from crewplan.core.briefing import Briefing
from crewplan.core.goals.goal import Goal, Path
from crewplan.core.things import OPPOSITE
from crewplan.planner.belief import Belief
from crewplan.planner.household.bans.bans import Bans
from crewplan.planner.household.correct import Failures
from crewplan.planner.household.crew import Crew
from crewplan.planner.household.grounding.choosing import Choices, Chooser
from crewplan.planner.household.grounding.grounding import Grounding
from crewplan.planner.household.grounding.inquiry import Inquiry
from crewplan.planner.household.grounding.matching import Matcher
from crewplan.planner.household.grounding.selection import Selection
from crewplan.planner.household.plan.compile import compile_goal
from crewplan.planner.household.plan.conditions import Decider
from crewplan.planner.household.plan.events import Watch
from crewplan.planner.household.plan.job_maker import DOOR_STATES, JobMaker
from crewplan.planner.household.plan.outlook import Outlook
from crewplan.planner.household.plan.subtasks import Subtask
from crewplan.planner.household.plan.timing import Progress, Timing
from crewplan.planner.household.search.search import Finder, Want
from crewplan.planner.household.skills.skills import Skills
from crewplan.planner.household.verify.verify import Checklist

#: How an action needs the door of its object, or leaves it.
_DOOR_STATE_FOR = {"PutObject": "open", "OpenObject": "open", "CloseObject": "closed"}


class Agenda:
    """Works through one goal, which has its recipes written out."""

    def __init__(
        self,
        goal: Goal,
        briefing: Briefing,
        belief: Belief,
        selection: Selection,
        bans: Bans,
        finder: Finder,
        skills: Skills,
        failures: Failures,
        checklist: Checklist,
        crew: Crew,
    ) -> None:
        self._goal, self._vocabulary, self._exact = goal, briefing.vocabulary, briefing.goal is not None
        self._belief, self._selection, self._bans, self._finder = belief, selection, bans, finder
        self._skills, self._failures, self._checklist, self._crew = skills, failures, checklist, crew
        self._inquiry = Inquiry(belief, selection, finder, self._vocabulary, self._exact)
        self._watch = Watch(belief, selection, finder, briefing.max_steps)
        self._decider = Decider(belief, selection, self._inquiry, self._watch, briefing.note)
        self._timing, self._choices = Timing(belief), Choices()
        self._numbers: dict[Path, int] = {}
        #: A sentence for each link of an order that earlier work could not do without.
        self._out_of_turn: dict[str, None] = {}
        self._compile()

    def refresh(self) -> None:
        """Take in a new step."""
        self._selection.refresh()
        self._bans.refresh()
        self.grounding.refresh()
        self._watch.refresh()

    def review(self) -> Outlook:
        for cached in (self._selection, self._bans, self._skills):
            cached.refresh()
        if self._bans.need_look_round():
            return Outlook(wants=[Want(("anything",))])
        while (outlook := self._review()) is None:  # Each decision is made once, so this ends.
            self._compile()
        self._checklist.close_review()
        return outlook

    def _compile(self) -> None:
        belief, decided, selection = self._belief, self._decider.decided, self._selection
        self.program = compile_goal(self._goal, decided, selection, self._vocabulary)
        for subtask in self.program.subtasks:
            self._numbers.setdefault(subtask.key, len(self._numbers) + 1)
        matcher = Matcher(self.program, decided, selection, self._vocabulary, belief, self._bans, self._exact)
        every = (group for group in self.program.groups.values() if group.count == "all")
        unnamed = (group for group in every if selection.objects_named(group.selectors) is None)
        #: The types of which the goal takes every one.
        self.every = {kind for group in unnamed if matcher.work[group.id] for kind in matcher.kinds[group.id]}
        opened = (each for each in matcher.subtasks if each.state == "open" and each.lasts == "turn")
        self._finder.deferred = {kind for each in opened if each.after for kind in matcher.kinds[each.what]}
        chooser = Chooser(matcher, belief, self._failures, self._choices)
        self.grounding = Grounding(matcher, chooser, self._finder, self._inquiry, belief)

    def _review(self) -> Outlook | None:
        """Return how the work stands, or None if a decision has changed what the work is."""
        outlook = Outlook()
        self._crew.refresh()
        parts = self._finder, self._skills, self._failures, self._checklist, self._crew
        maker = JobMaker(outlook, self._belief, self.grounding, *parts)
        progress: dict[Path, Progress] = {}
        remarks: list[str] = []
        for subtask in self.program.subtasks:
            before = [progress[key] for key in subtask.after if key in progress]
            wants, problems, pauses = len(outlook.wants), len(outlook.problems), len(outlook.pauses)
            now = progress[subtask.key] = Progress(subtask)
            must_wait = any(each.is_open for each in before)
            if subtask.state not in ("closed", "off") and any(each.has_failed for each in before):
                number = self._numbers[subtask.key]
                outlook.problems.append(f"subtask {number} was left, as it follows one that cannot be done")
            elif subtask.is_work:
                followed = [job.label for each in before for job in each.jobs]
                now.jobs = maker.take_up(self._numbers[subtask.key], subtask, must_wait, followed)
                remarks += maker.left_out(subtask)
                if must_wait:
                    self._out_of_turn.update(dict.fromkeys(self._done_too_soon(subtask)))
            elif subtask.do == "wait":
                left = 0.0 if must_wait else self._timing.left_of(subtask)
                outlook.pauses += [left] if left > 0 else []
            elif self._decider.settle(subtask, outlook):
                return None
            now.wants, now.problems = outlook.wants[wants:], outlook.problems[problems:]
            now.pausing = len(outlook.pauses) > pauses
            now.waits = must_wait and not subtask.is_work
            remarks += filter(None, [self._timing.lateness(now)])
            if now.has_failed:
                if self._decider.fall_back(subtask, now.problems[0]):
                    return None
                lit = (each.subtask.what for each in before if each.subtask.state == "on")
                outlook.in_vain.update(name for group in lit for name in self.grounding.find(group).names)
        for sentence in self._out_of_turn:
            if self._exact:
                remarks.append(sentence)
            else:
                self._checklist.report(sentence, "assumed")
        outlook.problems += remarks  # These hold up no later subtask.
        outlook.ready += maker.doors_to_redo
        self._keep_moments_whole(list(progress.values()), outlook)
        self._hold_back_doors(outlook)
        self._timing.focus(list(progress.values()), outlook)
        return outlook

    def _done_too_soon(self, subtask: Subtask) -> Iterator[str]:
        """Say what has been opened or switched on as a means, though an order asks for that only later."""
        if subtask.lasts != "turn" or subtask.state not in ("open", "on"):
            return
        kinds, belief = self.grounding.matcher.kinds, self._belief
        alike = (
            each for each in self.program.subtasks if each.state == subtask.state and each.lasts != "end"
        )
        if sum(not set(kinds[each.what]).isdisjoint(kinds[subtask.what]) for each in alike) > 1:
            return  # It may have been asked for earlier too.
        for name in self.grounding.find(subtask.what).names:
            if subtask.state in belief.things[name].states - belief.first[name].states:
                yield f"{name} was {subtask.state} before its turn, for the work that came first"

    def _keep_moments_whole(self, progress: list[Progress], outlook: Outlook) -> None:
        """No part of what must be true at once is tidied away before the rest has come true."""
        unfinished = {each.subtask.moment for each in progress if each.is_open} - {None}
        for subtask in (each.subtask for each in progress):
            if subtask.moment in unfinished and subtask.is_work:
                outlook.expecting.update(self.grounding.find(subtask.what).names)

    def _hold_back_doors(self, outlook: Outlook) -> None:
        """A door is not opened or shut against a job that is using it, or each would undo the other."""
        doors = [job for job in outlook.ready if job.state in DOOR_STATES]
        others = [job for job in outlook.ready if job.state not in DOOR_STATES] if doors else []
        needed: set[tuple[str, str]] = set()
        for action in (action for job in others for action in self._skills.script(job)):
            name = action.args[0]
            needed.update((outer.name, "open") for outer in self._belief.hosts(name))
            if action.verb in _DOOR_STATE_FOR:
                needed.add((name, _DOOR_STATE_FOR[action.verb]))
            elif action.verb == "ToggleObjectOn" and self._belief.things[name].kind == "Microwave":
                needed.add((name, "closed"))
        for job in doors:
            if job.state and (job.thing, OPPOSITE[job.state]) in needed:
                outlook.ready.remove(job)
                outlook.waiting.append(job)
