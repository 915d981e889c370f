import re
from datetime import date, timedelta

import pytest

from crewplan.core.errors import InputError
from crewplan.planner.llm.budget import Budget
from crewplan.planner.llm.provider import load_litellm
from crewplan.planner.llm.settings import ModelSettings

#: Move this on at each release. It is fixed, so that no commit starts to fail as time passes.
MODELS_CHOSEN = date(2027, 1, 4)


@pytest.mark.parametrize(
    ("text", "budget"),
    [
        *((text, Budget(dollars=5)) for text in ("$5", " $ 5.00", "5usd", "5 Dollars", "5$")),
        *((text, Budget(tokens=200_000)) for text in ("200k tokens", "200K", "0.2M", "200,000 tokens")),
        ("$.50", Budget(dollars=0.5)),
    ],
)
def test_budgets_are_read_as_people_write_them(text, budget):
    assert Budget.parse(text) == budget


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        *(({"budget": text}, "cannot read the budget") for text in ("5", 5, "", "$", "-3k", "$1,5", "k")),
        ({"name": " "}, "setting name"),
        ({"concurrency": 0}, "setting concurrency"),
        ({"timeout_s": float("nan")}, "setting timeout_s"),
        ({"replay": True}, "needs a cache"),
        ({"role_models": {"verifer": "m"}}, "Nearest: verifier"),
        ({"api_base": "localhost:8080"}, "must be a URL"),
        ({"api_base": "http://localhost:port"}, "must be a URL"),
        ({"api_base": "http://me:hunter2@localhost/v1"}, "no password"),
        ({"api_base": "http://localhost/v1?key=hunter2"}, "no password"),
        ({"api_key": "hunter2"}, "setting api_key"),
    ],
)
def test_bad_settings_are_refused_without_repeating_a_key(setting, said):
    with pytest.raises(InputError, match=said) as raised:
        ModelSettings(**{"name": "m", **setting})
    assert "hunter2" not in str(raised.value)


def test_the_label_names_every_model():
    assert ModelSettings(name="small", role_models={"verifier": "large"}).label == "small[verifier=large]"


def test_the_full_address_of_the_endpoint_is_taken_too():
    settings = ModelSettings(name="m", api_base="http://localhost:8080/v1/chat/completions/")
    assert settings.api_base == "http://localhost:8080/v1"


def test_the_models_that_the_manual_and_messages_name_are_priced_and_not_retiring(pytestconfig):
    root, table = pytestconfig.rootpath, load_litellm().model_cost
    files = [root / "README.md", *root.glob("docs/**/*.md"), *root.glob("crewplan/**/*.py")]
    text = "".join(path.read_text() for path in files)
    names = set(re.findall(r"\b(?:gpt|claude|gemini/gemini)-[\w.-]*\w", text))
    assert names
    assert names <= table.keys()
    too_soon = str(MODELS_CHOSEN + timedelta(days=60))
    assert [name for name in names if table[name].get("deprecation_date", "9999") <= too_soon] == []
