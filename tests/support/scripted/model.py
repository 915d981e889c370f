"""A scripted model for every built-in planner. It answers from the prompt alone, and keeps no state.

It shows that each planner's loop works and what it costs. It says nothing about any language model.
"""

from crewplan.core.errors import RefusalError
from crewplan.core.goals.syntax import to_line
from crewplan.core.things import CONTAINERS
from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.planner.household.reader import read
from crewplan.planner.household.search.lexicon import usual_places
from tests.support.model_server import text_of
from tests.support.scripted.errands import Errand, Work, kinds_in, steps_for
from tests.support.scripted.moves import blind_actions, next_actions
from tests.support.scripted.situation import Situation, kind_of

PLANNERS = ["pacv", "pacv[skills=false]", "llamar", "act", "react", "cot", "smart-llm", "coela"]

#: How many of a type a plan made blind provides for, when told "all".
_FIXTURES_EXPECTED, _LOOSE_EXPECTED = 12, 2


def answer_request(request):
    return answer(*map(text_of, request["messages"]))


def answer_prompt(prompt):
    return answer(prompt.system, prompt.user)


def answer(system, user):
    """The last line of the system message shows the reply's keys, and so tells what is asked."""
    wanted = system.splitlines()[-1]
    for start, respond in _RESPONDERS.items():
        if wanted.startswith(start):
            return respond(Situation(user))
    return _allocation(Situation(user))


def reply_for(instruction):
    """The offline reader's goal, as a model writes it."""
    goal = read(instruction, VOCABULARY).goal
    return {key: list(map(to_line, parts)) for key, parts in goal if parts}


def _plan(situation):
    try:
        return {} if situation.has("Obstacles") else reply_for(situation.instruction)
    except RefusalError as error:
        return {"refusal": str(error), "refusal_kind": error.kind}


def _given_subtasks(situation):
    lines = situation.lines("Open subtasks")
    errands = [errand for line in lines if (errand := Errand.parse(line, situation))]
    actions = next_actions(situation, errands, explore=len(errands) < len(lines))
    return {"actions": list(actions.values())}


def _remaining(situation):
    work = Work(situation)
    return [*map(str, work.remaining), *(["explore the room"] if work.explore else [])]


def _team_step(*paragraph):
    def respond(situation):
        work = Work(situation)
        summary = dict.fromkeys(paragraph, "Still to do: " + "; ".join(_remaining(situation)[:4]))
        return summary | {"actions": next_actions(situation, work.remaining, work.explore)}

    return respond


def _open_subtasks(situation):
    return {"reason": "These do not hold yet.", "subtasks": _remaining(situation)}


def _progress(situation):
    remaining = _remaining(situation)
    completed = [subtask for subtask in situation.lines("Open subtasks") if subtask not in remaining]
    return {"reason": "The objects seen show them.", "completed": completed}


def _correction(situation):
    advice = "; ".join(f"{robot}: {action}" for robot, action in _team_step()(situation)["actions"].items())
    return {"cause": "The place was full, or a teammate came first.", "advice": advice}


def _decomposition(situation):
    errands = []
    for subtask in steps_for(situation.instruction):
        for name, kind in _expected(subtask.what, situation):
            kinds = usual_places(kind) if subtask.to is None else subtask.to.kinds
            places = (f"{kinds[0]}_1",) if subtask.do == "put" else ()
            errands.append(Errand(name, subtask.state, places))
    return {"subtasks": list(map(str, errands))}


def _expected(group, situation):
    kinds = kinds_in(group)
    if isinstance(group.count, int):
        return [(f"{kinds[0]}_{number + 1}", kinds[0]) for number in range(group.count)]
    if group.on is not None:
        sources = [thing.name for thing in situation.of_kinds(kinds_in(group.on))]
        return [(thing.name, thing.kind) for thing in situation.of_kinds(kinds) if thing.place in sources]
    loose = "pickup" in VOCABULARY.kinds[kinds[0]]
    count = (_LOOSE_EXPECTED if len(kinds) <= 2 else 1) if loose else _FIXTURES_EXPECTED // len(kinds)
    return [(f"{kind}_{number + 1}", kind) for number in range(max(count, 1)) for kind in kinds]


def _allocation(situation):
    subtasks, team = situation.lines("Subtasks"), situation.team
    return {robot: subtasks[index :: len(team)] for index, robot in enumerate(team)}


def _program(situation):
    stage = {robot: [] for robot in situation.team}
    opened = {}
    for line in situation.lines("Allocation"):
        robot, _, subtask = line.partition(": ")
        errand = Errand.parse(subtask, situation)
        stage[robot] += blind_actions(errand)
        opened |= {place: robot for place in errand.places if kind_of(place) in CONTAINERS - {"Box"}}
    closing = {robot: [] for robot in situation.team}
    for place, robot in opened.items():
        closing[robot] += blind_actions(Errand(place, "closed"))
    return {"stages": [stage, closing]}


def _message(situation):
    """Once the room is explored, each robot tells the others what it saw that bears on the task."""
    me = situation.robots[0].name
    if not situation.explored or any(line.startswith(f"{me}: ") for line in situation.lines("Dialogue")):
        return {"message": ""}
    groups = [
        each for step in steps_for(situation.instruction) for each in (step.what, step.to, step.what.on)
    ]
    kinds = {kind for group in groups if group and not group.anything for kind in kinds_in(group)}
    wanted = {errand.thing for errand in Work(situation).errands}
    told = []
    for thing in situation.things.values():
        if thing.kind in kinds or thing.name in wanted:
            described = f"{thing.name} ({' '.join(thing.states)})" if thing.states else thing.name
            x, z = situation.position(thing.name)
            told.append(f"{thing.place}: {described}" if thing.place else f"{described} @{x},{z}")
    return {"message": "; ".join(told) or "I saw nothing of use"}


def _own_step(situation):
    """Robots that cannot confer split the errands by a rule that all of them follow."""
    me, team = situation.robots[0], situation.team
    if situation.lines("Your draft message"):
        return {"reasoning": "The others need what I saw.", "action": "Send"}
    if len(team) > 1 and not situation.explored:
        return {"reasoning": "We look around first.", "action": "Explore"}
    work = Work(situation)
    mine = [e for e in work.errands if team[sum((e.seeking or e.thing).encode()) % len(team)] == me.name]
    # A door that is open again after this robot closed it is in another's use.
    closing = [errand for errand in work.closing if errand.thing not in situation.just_closed]
    action = next_actions(situation, mine or closing, work.explore)[me.name]
    return {"reasoning": "Mine: " + "; ".join(map(str, mine[:4])), "action": action}


_RESPONDERS = {
    '{"goal"': _plan,
    '{"actions": [': _given_subtasks,
    '{"actions"': _team_step(),
    '{"thought"': _team_step("thought"),
    '{"memory"': _team_step("memory"),
    '{"reasoning": string, "actions"': _team_step("reasoning"),
    '{"reason": string, "subtasks"': _open_subtasks,
    '{"reason": string, "completed"': _progress,
    '{"cause"': _correction,
    '{"subtasks"': _decomposition,
    '{"stages"': _program,
    '{"message"': _message,
    '{"reasoning": string, "action"': _own_step,
}
