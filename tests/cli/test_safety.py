import json
from xml.etree import ElementTree

import pytest

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def safety(command):
    def run(words):
        result = command("safety", *words.split())
        return result.code, result.out, result.err

    return run


@pytest.mark.parametrize(
    ("case", "robots"), [("flocking", 15), ("rovers", 4), ("yard", 20), ("microgrid", 0)]
)
def test_a_study_gives_its_figures_and_a_picture(safety, case, robots):
    code, out, _ = safety(f"{case} --controller ram --seconds 5 --json")
    summary = json.loads(out)
    assert (code, summary["violations"]) == (0, 0)
    assert 0 < summary["baseline_share"] <= 1
    picture = ElementTree.parse(summary["picture"])
    assert len(picture.findall(f"{SVG}circle")) == robots
    assert any("Violations: 0" in text.text for text in picture.findall(f"{SVG}text"))


def test_a_study_with_wheels_delay_and_people_says_who_was_taken_over_when_and_why(safety):
    words = "swap --drive wheels --delay 2 --people 3 --controller ram --seconds 20 --json"
    guarded, bare = (json.loads(safety(f"{words} {flag}")[1]) for flag in ("", "--no-monitor"))
    assert guarded["violations"] == guarded["people_hit"] == 0 < bare["people_hit"] < bare["violations"]
    assert (
        sum(guarded["takeover_reasons"].values()) == guarded["takeovers"] == len(guarded["first_takeovers"])
    )
    assert guarded["first_takeovers"][0].keys() == {"time", "robot", "reason", "other"}


def test_a_users_controller_is_guarded_and_its_prints_stay_out_of_the_json(safety, tmp_path):
    (tmp_path / "a<b.py").write_text(
        "class Mine:\n def act(self, view):\n  print(1)\n  return -view.positions"
    )
    guarded, bare = (
        json.loads(safety(f"swap --controller a<b.py:Mine --seconds 5 --json {flag}")[1])
        for flag in ("", "--no-monitor")
    )
    assert guarded["violations"] == bare["baseline_share"] == 0 < bare["violations"]
    assert "a<b.py:Mine" in ElementTree.parse(bare["picture"]).find(f"{SVG}title").text


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("flock", "Nearest: flocking"),
        ("swap --controller rma", "Nearest: ram"),
        ("swap --agents 1", "from 2 to"),
        ("swap --agents 2000", "Use fewer --agents"),
        ("swap --seconds nan", "--seconds must be"),
        ("swap --position-error 0.1", "Lower position_error"),
        ("swap --out picture.png", "end in .svg"),
        ("swap --out mine.py/picture.svg", "cannot write"),
        ("swap --delay -1", "whole number of periods"),
        ("swap --people 101", "from 0 to 100"),
        ("swap --drive wheels --baseline barrier", "knows no wheels"),
        ("microgrid --delay 1", "has no robots"),
        ("yard --controller straight", "straight"),
        ("yard --baseline barrier", "knows no obstacles"),
        ("swap --controller mine.py:Raises", "line 2: ZeroDivisionError"),
        ("swap --controller mine.py:Quits", "SystemExit"),
        ("swap --controller mine.py:Short", "shape (8, 2), not (1,)"),
        ("swap --controller mine.py:Empty", "needs a method act"),
    ],
)
def test_bad_input_is_refused_with_its_cause(safety, tmp_path, words, message):
    (tmp_path / "mine.py").write_text(
        "class Raises:\n def act(self, view): 1 / 0\n"
        "class Quits:\n def act(self, view): raise SystemExit(0)\n"
        "class Short:\n def act(self, view): return [1]\nclass Empty: pass"
    )
    code, out, err = safety(words)
    assert (code, out) == (2, "")
    assert message in err
