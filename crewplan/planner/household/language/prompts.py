"""What `pacv` tells a model about the goal language. Each part stands alone, so any can be left out."""

from crewplan.core.briefing import Briefing, Vocabulary
from crewplan.core.goals.bans import TOUCH
from crewplan.core.goals.deeds import deed_of
from crewplan.core.goals.recipes import recipes
from crewplan.planner.prompts import Part, guidance, kinds_part

_TASK = """
Turn a household instruction into a goal for robots. They search, fetch tools, work doors and appliances, \
wait and share out work by themselves, so state only results. For a wish or complaint, give the few that \
help most. After a correction, only the last wording counts.
"""

_LANGUAGE = """
goal holds at the end; order comes true in turn, and may be undone; never lists bans. Each entry is one \
line of YAML, with nested clauses in {}. Effects:
put: T and one of in: P (in or on), inside: P, on_top: P, next_to: P, room: R, away: true (usual place); \
optional apart: true (different places), together: true
bring: T (to the person)
make: T, state: STATES; optional liquid: water|coffee|wine, using: P
clear: P / hold: T, optional near: P (as a lit lamp, to look by) / visit: T
put and make take count (of each T: a number, by default 1, or all). Effects take by: ROBOT, for: SECONDS \
(lasts that long, then ends), within: SECONDS (a deadline, never a delay). Other clauses:
prepare: RECIPES; optional count, in: P
either: [A, B] / all: [A, B] / once: A / nothing: true (no work is needed)
if: A, then: [B], else: [C] (tests the start, by looking; A may be exists: T)
when: A, then: [B] (waits for a change that robots can see)
whether: A / how_many: T / where: T (the robots look and answer)
Bans: do: DEEDS, with optional what: T, to: P, by / enter: R, with optional by / any effect
T, P: a type, a name seen, a [list] (each T, any P), or {type (list all that a word may mean, likeliest \
first; none: anything), and any of: began (state), from (place), room, near, except, material, which: \
middle|largest|smallest|highest|lowest, all as at the start; state, was (to bring about); as (a label that \
names this one object in other lines)}.
"""

_JUDGEMENT = """
look_first: true if the goal turns on what is here or where, which you cannot see yet. Work starts, and you \
are asked again after a look round; visit: T has a hidden T found.
question: only if the words leave open a choice that matters, or a fact that only the person knows. Each \
option is a line to add to goal. default: the index of one that is harmless if wrong, else null.
assumptions: a sentence for each small choice or approximation. confidence: under 0.5 if you guess.
refusal: why, if any part is dangerous, senseless, contradictory or cannot be said above: an unlisted type; \
putting under, behind, left or right of; a later time, or an event that robots cannot see. Never do it now \
instead, or drop a part. Robots cannot tell colour, owner or freshness: assume if that is harmless, else \
ask.
Leave out keys that you do not need. Leave no tap or heat on unless told to.
"""

_DEADLINE = (
    "The robots already know the time allowed for the whole job: leave it out, and never refuse for it."
)

_EXAMPLE = """
"Rinse a cup and shelve it. If a lamp is on, Bob, switch them all off. Keep drawers shut."
{"goal":["put: {type: Cup, state: clean}, in: Shelf","if: {make: DeskLamp, state: on}, then: [{make: \
DeskLamp, state: off, count: all, by: Bob}]"],"never":["do: open, what: Drawer"]}
"""


def plan_parts(briefing: Briefing) -> list[Part]:
    """The standing prompt. It is the same for every instruction, so a server can cache it."""
    vocabulary = briefing.vocabulary
    return [
        guidance(_TASK),
        language_part(vocabulary),
        guidance(_JUDGEMENT),
        guidance(_EXAMPLE, "Example"),
        guidance(
            "\n".join(vocabulary.goal_rules or vocabulary.rules), "Rules that the robots follow by themselves"
        ),
        kinds_part(vocabulary),
        *([] if briefing.deadline_s is None else [guidance(_DEADLINE)]),
    ]


def language_part(vocabulary: Vocabulary) -> Part:
    """The goal language, with this world's states and actions."""
    treated = {state for treatment in vocabulary.treatments for state in treatment.makes}
    choices = {
        "STATES": [state for state in vocabulary.states if state in treated or vocabulary.verb_for(state)],
        "DEEDS": dict.fromkeys([TOUCH, *filter(None, map(deed_of, vocabulary.verbs))]),
        "RECIPES": recipes(),
    }
    text = _LANGUAGE
    for blank, words in choices.items():
        text = text.replace(blank, "|".join(words))
    return guidance(text)
