import json

import httpx
import pytest
from playwright.sync_api import expect

from crewplan.viewer.live import LARGEST_REQUEST, serving
from tests.support import model_server
from tests.support.talks import talking

_PLACES = "all => all.map((each) => [each.dataset.thing, each.getAttribute('cx'), each.getAttribute('cy')])"


@pytest.fixture
def live(tmp_path):
    with talking(tmp_path / "talk") as talk, serving(talk, 0, 0) as address:
        yield talk, address


@pytest.fixture
def open_page(browser):
    faults, page = [], browser.new_page(viewport={"width": 1280, "height": 720})
    page.on("pageerror", lambda error: faults.append(str(error)))

    def go(address):
        page.goto(address)
        page.wait_for_selector("main[data-ready]")
        return page

    yield go
    page.close()
    assert faults == []


def say(page, words):
    page.get_by_label("Your words").fill(words)
    page.keyboard.press("Enter")


def test_an_order_moves_things_and_a_reload_shows_the_same_world(live, open_page):
    page = open_page(live[1])
    before = page.eval_on_selector_all("circle[data-thing]", _PLACES)
    say(page, hostile := "<img src=x onerror=document.title=1>")
    expect(page.locator(".said-problem")).to_contain_text("Refused")
    say(page, "put the apple in the sink")
    expect(page.locator(".said-done")).to_be_visible()
    expect(page.get_by_role("status")).to_have_text("ready")
    after, said = (
        page.eval_on_selector_all("circle[data-thing]", _PLACES),
        page.get_by_role("log").inner_text(),
    )
    assert after != before and hostile in said and not page.locator("img").count()
    page = open_page(live[1])
    assert page.eval_on_selector_all("circle[data-thing]", _PLACES) == after
    assert page.get_by_role("log").inner_text() == said
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".said-info")).to_be_visible()
    expect(page.get_by_role("status")).to_have_text("ready")
    assert page.eval_on_selector_all("circle[data-thing]", _PLACES) == before


def test_clicks_steer_a_robot(live, open_page):
    talk, address = live
    page = open_page(address)
    say(page, "go to the bread")
    expect(page.locator(".said-done")).to_be_visible()
    page.get_by_label("Steer").select_option("Bob")
    expect(page.get_by_text("click on a thing")).to_be_visible()
    expect(page.get_by_role("status")).to_have_text("ready")
    page.locator("circle[data-thing^=Bread]").click()
    page.get_by_role("button", name="Pick up").click()
    expect(page.get_by_text("Bob: PickupObject(Bread_1)")).to_be_visible()
    talk.transcript.wait_for(lambda status: not status.working)
    assert [(each.kind, each.held_by) for each in talk.crew.env.scene.things if each.held_by] == [
        ("Bread", "Bob")
    ]


def test_a_question_is_answered_with_a_button(open_page, tmp_path):
    reply = {"question": {"text": "Where to?", "options": ["put: Apple, in: Sink", "put: Apple, in: Fridge"]}}
    with (
        model_server.serving(lambda request: reply) as model,
        talking(tmp_path, model=model.settings()) as talk,
        serving(talk, 0, 0) as address,
    ):
        page = open_page(address)
        say(page, "put the apple away")
        page.get_by_role("button", name="fridge").click()
        expect(page.locator(".said-done")).to_be_visible()


def test_the_server_answers_only_its_own_page(live):
    talk, address = live
    origin = address.rsplit("/", 2)[0]
    assert origin.startswith("http://127.0.0.1:")

    def post(url=f"{address}say", body=b'{"text": "stop"}', **headers):
        headers = {key: value for key, value in ({"Origin": origin} | headers).items() if value}
        return httpx.post(url, content=body, headers=headers, trust_env=False).status_code

    assert httpx.get(f"{origin}/", trust_env=False).status_code == 403
    assert post(f"{origin}/say") == post(f"{origin}/guess/say") == 403
    assert post(Origin=None) == post(Origin="http://other.example") == 403
    assert post(Host="other.example", Origin="http://other.example") == 403
    assert post(body=b" " * (LARGEST_REQUEST + 1)) == 413
    for body in (b"\xff", b"[]", b'{"text": {}}', json.dumps({"text": "a" * 2001})):
        assert post(body=body) == 400
    assert post(f"{address}take", b'{"robot": "Zed"}') == post(f"{address}steer", b"{}") == 400
    assert talk.lines == []
    assert post() == 200 and talk.lines
