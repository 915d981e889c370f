import pytest

import crewplan
from tests.support.browser import contrasts, overlapping

WCAG_AA = 4.5
ROOMS = {
    "FloorPlan1": "put the bread, lettuce and tomato in the fridge",
    "FloorPlan201": "put the laptop, book and remote on the sofa",
    "FloorPlan301": "put the pen, pencil and CD in a drawer",
    "FloorPlan401": "put the soap bar in the sink and the cloth in the bathtub",
}


def too_faint(page):
    ratios = contrasts(page)
    assert len(ratios) > 60
    return [(text, round(ratio, 2)) for text, ratio in ratios if ratio < WCAG_AA]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_replays_text_meets_wcag_aa(visit, replay, scheme):
    page = visit(replay, "t=1.5", scheme=scheme)
    assert too_faint(page) == []
    page.keyboard.press("End")
    assert too_faint(page) == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_reports_text_meets_wcag_aa(visit, report, scheme):
    assert too_faint(visit(report, height=1600, scheme=scheme)) == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_full_team_differs_by_more_than_colour_and_stays_legible(visit, tmp_path, scheme):
    assert crewplan.run(ROOMS["FloorPlan201"], "FloorPlan201", robots=8, out=tmp_path).status == "done"
    page = visit(crewplan.write_page(tmp_path), "step=2", height=1100, scheme=scheme)
    assert len(set(page.locator(".robot").all_text_contents())) == 8
    assert too_faint(page) == []


def test_the_contrast_check_sees_faint_text(visit, replay):
    page = visit(replay)
    page.add_style_tag(content="h2 { color: #777 } .ruler text { fill: #aaa }")
    assert {("Robots", 4.48), ("1 m", 2.32)} <= set(too_faint(page))


@pytest.mark.parametrize("robots", [2, 5])
@pytest.mark.parametrize("scene", ROOMS)
def test_labels_never_overlap_and_every_robot_is_named(visit, tmp_path, scene, robots):
    episode = crewplan.run(ROOMS[scene], scene, robots=robots, out=tmp_path)
    assert episode.status == "done"
    path = crewplan.write_page(tmp_path)
    assert path.stat().st_size < 500_000
    page = visit(path)
    for share in (0, 0.2, 0.4, 0.6, 0.8, 1):
        page.get_by_role("slider").evaluate(
            "(slider, at) => { slider.value = at; slider.dispatchEvent(new Event('input')); }",
            episode.sim_time_s * share,
        )
        assert overlapping(page, ".label text, .robot text") == []
        assert page.locator(".label.tag").count() == robots
        assert page.locator(".label").count() > robots + 12


@pytest.mark.parametrize("which", ["replay", "report"])
def test_a_narrow_window_needs_no_sideways_scrolling(visit, request, which):
    page = visit(request.getfixturevalue(which), width=340, height=700)
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 340
    assert overlapping(page, ".card") == []
    assert page.locator(".frame > svg, figure > svg").first.bounding_box()["width"] > 250


def test_no_name_is_cut_on_a_phone(visit, replay):
    page = visit(replay, "step=4", width=390)
    cut = (
        "all => all.filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.textContent)"
    )
    assert page.locator(".now, .now > *").evaluate_all(cut) == []
    assert page.locator(".now", has_text="holds Apple_1").count() == 1
