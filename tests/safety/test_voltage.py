import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crewplan.core.errors import InputError
from crewplan.safety.voltage import VoltageLimits, VoltageMonitor


@given(
    st.floats(0.9, 1.1),
    st.lists(st.floats() | st.floats(0, 2), min_size=1),
    st.floats(0.001, 1),
    st.booleans(),
)
def test_no_requests_and_no_droop_within_its_bound_take_a_voltage_out_of_the_band(
    voltage, requests, period, up
):
    limits = VoltageLimits(period=period)
    monitor, kept = VoltageMonitor(limits), math.exp(-period / limits.lag)
    for request in requests * 10:
        target = monitor.filter([voltage], [request])[0] + limits.max_droop * (1 if up else -1)
        voltage = kept * voltage + (1 - kept) * target
        assert 0.9 <= voltage <= 1.1


def test_only_the_inverter_at_fault_loses_control():
    monitor = VoltageMonitor(VoltageLimits())
    setpoints = monitor.filter([1.0, 1.09, 1.0], [1.2, 1.2, np.nan])
    assert setpoints[0] == 1.2 > setpoints[1]
    assert monitor.on_baseline.tolist() == [False, True, True]


def test_limits_and_starts_that_break_an_assumption_are_refused():
    with pytest.raises(InputError, match="no set-point is always safe"):
        VoltageLimits(max_droop=0.1)
    with pytest.raises(InputError, match="positive lag"):
        VoltageLimits(lag=0)
    with pytest.raises(InputError, match="unsafe start"):
        VoltageMonitor(VoltageLimits()).filter([1.2], [1.0])
