import pytest

import crewplan
from crewplan.viewer.findings import findings


@pytest.mark.parametrize(("clock", "unit"), [("steps", "steps"), ("free", "seconds")])
def test_the_length_of_episodes_is_compared_in_the_clocks_own_unit(tmp_path, clock, unit):
    chosen = {"tasks": "groceries", "scenes": "FloorPlan1", "robots": [1, 2]}
    run = crewplan.bench("map-thor", clock=clock, jobs=1, out=tmp_path, **chosen)
    [pair] = findings(crewplan.compare(run))["pairs"]
    assert f" {unit}" in pair["detail"]
