from dataclasses import replace

import pytest

from crewplan.core.actions import DONE, IDLE, Action
from crewplan.core.briefing import Briefing
from crewplan.core.errors import RefusalError
from crewplan.core.observations import Message, Observation, Sighting
from crewplan.core.things import Box
from crewplan.planner.registry import load_planner
from crewplan.testing import ScriptedModel
from tests.support.rescue import RESCUE
from tests.support.scripted.situation import Situation

PUBLISHED = ["llamar", "act", "react", "cot", "smart-llm", "coela"]


def view(robot, *names, step=0, **changes):
    box = Box((0, 0, 0), (1, 1, 1))
    seen = tuple(Sighting(name, name, "Person", box, frozenset(), frozenset()) for name in names)
    return replace(Observation(robot, step, (0, 0), 0, None, seen, (), 0.5), **changes)


def start(spec, script, robots=("Alice",)):
    model, planner = ScriptedModel(script), load_planner(spec)()
    planner.reset(Briefing("rescue Timmy", robots, RESCUE, max_steps=99, model=model))
    return planner, model


def shown(call):
    return call.messages[1]["content"]


def says(wording, prose="hm"):
    """Fills any published planner's reply, for a team of one."""

    def script(prompt):
        if prompt.system.splitlines()[-1].startswith('{"Alice"'):
            return {"Alice": [prose]}
        texts = dict.fromkeys(("thought", "reasoning", "memory", "reason", "cause", "advice"), prose)
        lists = {
            key: [f"{len(prompt.user)} {n} {key} {prose}" for n in range(50)]
            for key in ("subtasks", "completed")
        }
        actions = {"action": wording, "actions": {"Alice": wording}, "stages": [{"Alice": [wording] * 99}]}
        return texts | lists | actions

    return script


@pytest.mark.parametrize("spec", PUBLISHED)
def test_it_works_in_any_world_and_sees_what_the_others_see(spec):
    def first_step(spec):
        planner, model = start(spec, says("carry PersonTimmy"))
        actions = planner.act({"Alice": view("Alice", "PersonTimmy", picture=b"png")})
        return actions, shown(model.calls[0])

    actions, (text, picture) = first_step(spec)
    _, (plain_text, plain_picture) = first_step("act")
    assert actions == {"Alice": Action("Carry", ("PersonTimmy",))}
    assert text["text"].startswith(plain_text["text"])
    assert picture == plain_picture


def test_pictures_can_be_left_out():
    planner, model = start("llamar[pictures=false]", says("Idle"))
    planner.act({"Alice": view("Alice", picture=b"png")})
    assert all(isinstance(shown(call), str) for call in model.calls)


@pytest.mark.parametrize("spec", PUBLISHED)
def test_it_refuses_to_start_with_no_model(spec):
    with pytest.raises(RefusalError, match="--model"):
        load_planner(spec)().reset(Briefing("rescue Timmy", ("Alice",), RESCUE))


@pytest.mark.parametrize("spec", ["llamar", "react", "coela"])
def test_prompts_stop_growing_however_much_the_model_writes(spec):
    planner, model = start(spec, says("Explore", prose="x" * 5000))
    longest = []
    for step in range(10, 50):
        model.calls.clear()
        news = {"last_action": Action("y" * 5000), "success": False, "messages": (Message("Bob", "z" * 500),)}
        planner.act({"Alice": view("Alice", step=step, **news)})
        longest.append(max(len(shown(call)) for call in model.calls))
    assert max(longest[20:]) <= max(longest[:20]) < 20_000


def test_unreadable_wording_is_not_swapped_and_the_model_is_told_why():
    planner, model = start("act", says("carry PersonTommy"))
    [action] = planner.act({"Alice": view("Alice", "PersonTimmy")}).values()
    assert RESCUE.fault_in(action)
    planner.act({"Alice": view("Alice", step=1, last_action=action, success=False)})
    assert "carry PersonTommy failed ('PersonTommy' has not been seen" in shown(model.calls[1])


@pytest.mark.parametrize(("spec", "recalled"), [("react", True), ("cot", False)])
def test_react_keeps_its_thoughts_and_cot_does_not(spec, recalled):
    planner, model = start(spec, says("Explore", prose="look north"))
    planner.act({"Alice": view("Alice")})
    planner.act({"Alice": view("Alice", step=1, last_action=Action("Explore"), success=True)})
    assert ("look north" in shown(model.calls[1])) == recalled


@pytest.mark.parametrize(
    ("spec", "success", "roles"),
    [
        ("llamar", False, "corrector verifier planner actor"),
        ("llamar", True, "verifier planner actor"),
        ("llamar[corrector=false]", False, "verifier planner actor"),
        ("llamar[verifier=false]", False, "corrector planner actor"),
        ("llamar[planner=false,corrector=false,verifier=false]", False, "actor"),
    ],
)
def test_llamar_asks_the_modules_that_are_switched_on(spec, success, roles):
    planner, model = start(spec, says("Explore"))
    planner.act({"Alice": view("Alice", step=1, last_action=IDLE, success=success)})
    assert [call.role for call in model.calls] == roles.split()


def test_llamars_actor_gets_what_the_other_modules_wrote():
    script = [
        {"reason": "", "subtasks": ["find Timmy", "carry Timmy"]},
        {"memory": "went north", "actions": {"Alice": "Explore"}},
        {"cause": "a wall", "advice": "go south"},
        {"reason": "", "completed": ["find Timmy"]},
        {"reason": "", "subtasks": ["carry Timmy"]},
        {"memory": "", "actions": {"Alice": "Done"}},
    ]
    planner, model = start("llamar", script)
    planner.act({"Alice": view("Alice")})
    planner.act({"Alice": view("Alice", step=1, last_action=IDLE, success=False)})
    told = Situation(shown(model.calls[-1]))
    assert [told.lines(title) for title in ("Open", "Completed", "Memory", "Corrector")] == [
        ["carry Timmy"],
        ["find Timmy"],
        ["went north"],
        ["a wall", "go south"],
    ]


def test_smart_llm_steps_through_its_program_and_never_asks_again():
    stages = [
        {"Alice": ["Carry(PersonTimmy)", "Carry(PersonNobody)"], "Bob": ["import os"]},
        {"Alice": ["Done"], "Bob": ["ClearInventory"]},
    ]
    script = [{"subtasks": ["carry"]}, {"Alice": ["carry"], "Bob": []}, {"stages": stages}]
    planner, _ = start("smart-llm", script, robots=("Alice", "Bob"))

    def step(*names, **changes):
        return list(planner.act({"Alice": view("Alice", *names, **changes), "Bob": view("Bob")}).values())

    assert step() == [Action("Explore"), Action("import os")]
    assert step("PersonTimmy", unexplored=0) == [Action("Carry", ("PersonTimmy",)), IDLE]
    assert step(unexplored=0) == [IDLE, Action("ClearInventory")]
    assert step() == [DONE, DONE]


def test_a_coela_robot_learns_of_a_teammates_find_only_by_message():
    def script(prompt):
        draft = "PersonTimmy is here" if "PersonTimmy @" in prompt.user else ""
        return {"message": draft, "reasoning": "", "action": "Send" if draft else "Idle"}

    def bobs_prompts():
        return "".join(shown(call) for call in model.calls if "\nBob @" in shown(call))

    planner, model = start("coela", script, robots=("Alice", "Bob"))
    actions = planner.act({"Alice": view("Alice", "PersonTimmy"), "Bob": view("Bob")})
    assert actions == {"Alice": Action("SendMessage", ("PersonTimmy is here",)), "Bob": IDLE}
    assert "PersonTimmy" not in bobs_prompts()
    planner.act({"Bob": view("Bob", step=1, messages=(Message("Alice", "PersonTimmy is here"),))})
    assert "Alice: PersonTimmy is here" in bobs_prompts()


def test_a_thing_that_gets_its_true_name_is_no_longer_listed_under_the_old():
    planner, model = start("act", says("idle"))
    first = view("Alice", "PersonTimmy")
    planner.act({"Alice": first})
    planner.act({"Alice": replace(first, step=1, seen=(replace(first.seen[0], name="PersonTommy"),))})
    assert ("PersonTimmy" in shown(model.calls[1]), "PersonTommy" in shown(model.calls[1])) == (False, True)
