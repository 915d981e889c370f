import socket

import pytest


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """A provider's client that passed over the test's address must fail, and not reach the provider."""
    look_up = socket.getaddrinfo

    def checked(host, *rest, **named):
        assert host == "127.0.0.1", host
        return look_up(host, *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", checked)


@pytest.fixture(autouse=True)
def no_key_and_short_waits(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setattr("crewplan.planner.llm.client.FIRST_WAIT_S", 0.01)
