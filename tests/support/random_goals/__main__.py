"""Play a batch of random tasks, and print each failure with its goal."""

import argparse
import json
import tempfile
from pathlib import Path

import crewplan
from tests.support.random_goals import KINDS, write_suite

parser = argparse.ArgumentParser(prog="python -m tests.support.random_goals", description=__doc__)
parser.add_argument("seeds", nargs=2, type=int, help="the first, and one past the last")
parser.add_argument("--rules", default="thor", choices=["thor", "real"])
parser.add_argument("--kind", action="append", choices=KINDS, help="write only these; may be repeated")
parser.add_argument("--planner", default="pacv")
parser.add_argument("--out", type=Path, help="a new folder for the suite and the records")
options = parser.parse_args()

with tempfile.TemporaryDirectory() as scratch:
    folder = options.out or Path(scratch)
    folder.mkdir(parents=True, exist_ok=True)
    suite = write_suite(folder / "suite.json", range(*options.seeds), options.rules, options.kind)
    tasks = {task["id"]: task for task in json.loads(suite.read_text())["tasks"]}
    told = {} if options.planner == "oracle" else {"tell": "goal"}
    out = options.out and folder / "run"
    results = list(crewplan.bench(suite, planners=options.planner, model="none", jobs=1, out=out, **told))
for result in results:
    if not result.success:
        print(f"{result.task} in {result.scene}: {result.status} after {result.steps} steps: {result.reason}")
        lists = ((key, tasks[result.task].get(key)) for key in ("setup", "goal", "order", "never"))
        print(*(f"  {key}: {json.dumps(value)}" for key, value in lists if value), sep="\n")
        print(*(f"  - {sentence}" for sentence in result.unmet), sep="\n")
print(f"solved {sum(bool(result.success) for result in results)} of {len(tasks)}")
