import os
from pathlib import Path
from uuid import uuid4

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of benchmark facts and outside data, which is not part of the repository."""
    folder = os.environ.get("CREWPLAN_TEST_DATA")
    if not folder:
        pytest.skip("CREWPLAN_TEST_DATA is not set")
    return Path(folder)


@pytest.fixture(autouse=True)
def no_default_model(monkeypatch):
    monkeypatch.delenv("CREWPLAN_MODEL", raising=False)


@pytest.fixture(autouse=True)
def own_key(monkeypatch, tmp_path_factory):
    """No test reads or writes the user's key."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.getbasetemp() / "state" / uuid4().hex))
