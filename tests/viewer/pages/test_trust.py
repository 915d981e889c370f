from playwright.sync_api import expect

from crewplan.viewer.pages import replay_html
from tests.support.episodes import notes, play, put


def test_the_replay_shows_commitments_and_trust_as_they_stood(visit, tmp_path):
    order = "put the apple, bread and tomato in the fridge", [put(["Apple", "Bread", "Tomato"], "Fridge")]
    task = {"team": [{"vouched": False}], "faults": {"false_claims": 1}}
    record = play(tmp_path, *order, task=task, robots=[3])
    (path := tmp_path / "replay.html").write_text(replay_html(record), encoding="utf-8")
    first = next(note for step in record.steps for note in step.notes if note.kind == "refuted")
    scores = f".lane[data-robot={first.robot}] .scores"
    expect(visit(path, "step=0").locator(scores)).to_have_text("")
    page = visit(path, f"step={len(record.steps)}")
    expect(page.locator(scores)).to_contain_text(f"{first.trust[0]} 0.")
    expect(page.locator(".pledges .score.refuted")).to_have_count(len(notes(record, "refuted")))
    expect(page.locator(".pledges .pledge.kept")).to_have_count(3)
    expect(page.locator(".timeline .key")).to_contain_text("refuted")
    # Three robots with their trust are the most that the lanes of a small team ask of the column.
    assert page.locator(".log ol").bounding_box()["height"] > 140
    expect(page.locator("[data-kind=ending]")).to_be_in_viewport(ratio=0.99)
