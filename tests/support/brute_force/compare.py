"""Judge one random goal on one random episode, by both scorers."""

from random import Random
from typing import NamedTuple

from crewplan.benchmarks.household.scoring.history import History
from crewplan.benchmarks.household.scoring.parts import share_held
from crewplan.benchmarks.household.scoring.scorer import GoalScorer
from crewplan.core.briefing import Note
from crewplan.core.goals.checks import faults_in
from crewplan.core.goals.goal import Goal
from crewplan.envs.household.vocabulary import VOCABULARY
from tests.support.brute_force.episodes import PERIOD, ROBOTS, Episode, random_episode
from tests.support.brute_force.goals import GoalWriter
from tests.support.brute_force.scorer import QUESTIONS, Judge, mappings, succeeds

#: Every key of the language but for `bring` and `prepare`, which stand for other clauses, and the hint.
KEYS = {
    "goal", "order", "never", "type", "material", "began", "from", "room", "near", "which", "except", "state",
    "was", "as", "put", "in", "inside", "on_top", "next_to", "away", "make", "liquid", "using", "clear",
    "hold", "visit", "nothing", "count", "together", "apart", "by", "for", "within", "either", "all",
    "once", "if", "then", "else", "when", "exists", "whether", "how_many", "where", "do", "what",
    "to", "enter",
}  # fmt: skip


class Trial(NamedTuple):
    goal: dict
    episode: Episode
    #: The brute force's verdict.
    success: bool
    scorer: GoalScorer

    @property
    def agrees(self):
        return self.success == (self.scorer.progress() == 1)

    @property
    def keys(self):
        return {key for each in mappings(self.goal) for key in each}


def trial(seed):
    """Most random goals fail, so every other seed draws up to five, until one succeeds."""
    rng = Random(seed)
    episode = random_episode(rng)
    for _ in range(1 + 4 * (seed % 2)):
        goal = _well_formed(rng, episode)
        if success := succeeds(goal, episode):
            break
    scorer = GoalScorer(Goal.model_validate(goal), History(episode.scene, VOCABULARY, PERIOD))
    scorer.begin(episode.reports[0])
    scorer.hear([Note("answer", f"{word}, I think") for word in episode.answers])
    for report in episode.reports[1:]:
        if seed % 3 == 0:  # Being asked along the way must change nothing.
            assert scorer.progress() == share_held(scorer.parts())
        scorer.update(report)
    return Trial(goal, episode, success, scorer)


def _well_formed(rng, episode):
    ids = [thing.id for thing in episode.scene.things]
    while any(faults_in(Goal.model_validate(goal := GoalWriter(rng).goal()), VOCABULARY, ids, ROBOTS)):
        pass
    judge = Judge(episode, {each["as"]: each for each in mappings(goal) if "as" in each}, {})
    episode.answers = [
        rng.choice([*sorted(judge.right_answers(clause)) * 9, "yes", "no", "1", "Desk", "nowhere"])
        for clause in goal["goal"]
        if any(key in clause for key in QUESTIONS)
    ]
    return goal
