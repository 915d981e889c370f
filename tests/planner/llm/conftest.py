import pytest


@pytest.fixture(autouse=True)
def no_key_and_short_waits(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setattr("crewplan.planner.llm.client.FIRST_WAIT_S", 0.01)
