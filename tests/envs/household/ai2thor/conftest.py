import pytest

from tests.support.commands import command as command
from tests.support.thor.launch import ThorPuppet, puppets


@pytest.fixture
def make():
    with puppets(ThorPuppet) as maker:
        yield maker
