import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crewplan.core.actions import Action
from crewplan.core.observations import Message
from crewplan.envs.rescue.generator import STEP_LIMIT, generate
from crewplan.envs.rescue.library import published_layout
from crewplan.envs.rescue.solvability import winning_steps
from tests.support.rescue import Game

BOTH_LIFT = ("Carry(Ana)", "Carry(Ana)")


def test_an_untouched_fire_follows_the_published_timetable():
    game, history = Game(published_layout("Rescue1")), {}
    for step in range(1, 19):
        game.step()
        flames = game.flames("GreatFire")
        history[step] = flames[22, 18], len(flames)
    expected = {7: (1, 1), 8: (2, 1), 9: (2, 1), 10: (2, 9), 13: (2, 9), 14: (3, 9), 17: (3, 9), 18: (3, 21)}
    assert {step: history[step] for step in expected} == expected


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("Fly(Pond)", "no such action"),
        ("NavigateTo(Pond", "no such action"),
        ("NavigateTo(Pnod)", "the nearest is Pond"),
        ("NavigateTo(BarnFire)", "has been seen"),
        ("NavigateTo(BarnFire_Region_1)", "has been seen"),
        ("Move(UpLeft)", "directions"),
        ("Move(Left)", "not free"),
        ("Carry(Pond)", "not a person"),
        ("Carry(Ana)", "same step"),
        ("StoreSupply(Clinic)", "too far"),
        ("DropOff(Clinic, Ana)", "does not hold"),
        ("Explore(nan, 2)", "two numbers"),
        ("Explore(99, 2)", "off the map"),
        ("Release", "holds nobody"),
    ],
)
def test_a_bad_action_fails_with_its_reason_and_does_nothing(action, reason):
    alice, _ = Game().step(action)
    assert (alice.success, alice.position) == (False, (0, 1))
    assert reason in alice.reason


def test_walking_takes_steps_goes_round_walls_and_finds_fires():
    game = Game(walls=[[6, 0, 1, 9]])
    assert "BarnFire" not in game.known
    steps = [game.step("Explore(10, 3)")[0] for _ in range(4)]
    assert [each.success for each in steps] == [None, None, None, True]
    assert steps[-1].position == (10, 3)
    assert (6, 9) in [cell for each in steps for cell in each.details["path"]]
    assert "BarnFire" in game.known


def test_a_reservoir_runs_dry_and_the_earlier_robot_is_served_first():
    game = Game()
    alice, bob = game.step("GetSupply(Pond)", "GetSupply(Pond)", times=2)
    assert (alice.holding, bob.holding) == ("4 Water", "3 Water")
    assert "no Water left" in bob.reason


def test_supplies_pass_through_the_deposit():
    game = Game(deposit={"name": "Clinic", "at": [1, 1]})
    game.step("GetSupply(Pond)")
    alice, bob = game.step("StoreSupply(Clinic)", "GetSupply(Clinic, Water)")
    assert (alice.holding, bob.holding) == (None, "3 Water")


def test_dousing_needs_flames_and_spends_nothing_without_them():
    game = Game()
    game.step("GetSupply(Pond)", "Explore(5, 3)")
    assert game.step("UseSupply(BarnFire, Water)")[0].holding == "3 Water"
    game.step("NavigateTo(BarnFire)", times=2)
    assert game.step("UseSupply(BarnFire, Water)")[0].holding == "2 Water"
    assert game.flames() == {}


def test_carriers_lift_move_and_let_go_together():
    game = Game()
    assert [each.holding for each in game.step(*BOTH_LIFT)] == ["Ana", "Ana"]
    assert [each.success for each in game.step("NavigateTo(Clinic)", "Move(Down)")] == [False, False]
    while not game.seen[0].success:
        alice, bob = game.step("NavigateTo(Clinic)", "NavigateTo(Clinic)")
        assert math.dist(alice.position, bob.position) == 1
    assert game.step("DropOff(Clinic, Ana)")[0].success is False
    assert [each.success for each in game.step(*["DropOff(Clinic, Ana)"] * 2)] == [True, True]
    assert game.things["Ana"].place == "Clinic"


@pytest.mark.parametrize("rules", ["hard", "published"])
def test_a_hold_can_be_released(rules):
    game = Game(rules=rules)
    game.step(*BOTH_LIFT)
    assert "cannot handle supplies" in game.step("GetSupply(Pond)")[0].reason
    game.step("Release")
    assert game.step("GetSupply(Pond)")[0].success


def test_a_message_reaches_the_others():
    alice, bob = Game().step("SendMessage(north, please)")
    assert (alice.messages, [each.text for each in bob.messages]) == ((), ["north, please"])


def test_one_seed_fixes_the_dashes():
    def ends(seed):
        game = Game(published_layout("Rescue4"), seed=seed)
        return [[each.position for each in game.step("Explore", "Explore")] for _ in range(6)]

    assert ends(3) == ends(3) != ends(4)


ACTIONS = st.sampled_from(
    [
        *(
            f"NavigateTo({name})"
            for name in ("Ana", "Pond", "Clinic", "BarnFire", "BarnFire_Region_1", "Bob")
        ),
        *(
            "Explore",
            "Explore(6, 0)",
            "Move(Right)",
            "Move(Down)",
            "Carry(Ana)",
            "Release",
            "GetSupply(Pond)",
        ),
        *("DropOff(Clinic, Ana)", "UseSupply(BarnFire, Water)", "UseSupply(BarnFire, Foam)"),
    ]
)


@given(
    rules=st.fixed_dictionaries(
        {"speed": st.sampled_from([None, 1, 6]), "carry": st.sampled_from(["apart", "together"])}
    ),
    steps=st.lists(st.tuples(ACTIONS, ACTIONS, ACTIONS) | ACTIONS.map(lambda text: (text,) * 3), max_size=25),
)
def test_robots_never_share_a_cell_or_stand_in_a_wall(rules, steps):
    game = Game(robots=3, rules=rules, walls=[[6, 0, 1, 9]])
    for actions in [BOTH_LIFT, *steps]:
        cells = [each.position for each in game.step(*actions)]
        assert len(set(cells)) == 3
        assert all(0 <= x < 24 and 0 <= y < 12 and not (x == 6 and y < 9) for x, y in cells)
        assert all(each.success or each.reason for each in game.report.outcomes.values())


@pytest.mark.parametrize("robots", [2, 5, 20])
def test_a_generated_scene_is_fixed_by_its_seed_and_can_be_won(robots):
    layout = generate(robots, seed=1)
    assert layout == generate(robots, seed=1) != generate(robots, seed=2)
    game = Game(layout, robots, seed=1)
    game.env = type(game.env)(layout, robots, 1, omniscient=True)
    game.env.start()
    assert not game.won
    for actions in winning_steps(layout, robots, 1, STEP_LIMIT):
        game.step(*actions)
    assert game.won


def test_the_radio_carries_data_and_limits_text_as_in_a_household():
    game = Game()
    seen, _ = game.env.step({"Alice": Action("Idle", say=[1]), "Bob": Action("SendMessage", ("hello",))})
    assert seen["Bob"].messages == (Message("Alice", "", [1]),)
    assert seen["Alice"].messages == (Message("Bob", "hello"),)
    alice, bob = game.step(f"SendMessage({'a' * 2001})")
    assert "at most 2000" in alice.reason and bob.messages == ()
