import numpy as np
import pytest

from crewplan.core.faults import Faults
from crewplan.core.observations import Message
from crewplan.envs.radio import Radio


def test_messages_are_lost_and_late_as_often_as_asked():
    radio = Radio(Faults(message_loss=0.3, message_delay=0.5), np.random.default_rng(0))
    delays = []
    for step in range(2000):
        heard = radio.exchange(step, [Message("Alice", "", step)], ["Alice", "Bob"])
        assert heard["Alice"] == ()
        delays += [step - message.data for message in heard["Bob"]]
    assert len(delays) / 2000 == pytest.approx(0.7, abs=0.04)
    assert delays.count(0) / len(delays) == pytest.approx(0.5, abs=0.04)
    assert set(delays) == {0, 1, 2, 3}
