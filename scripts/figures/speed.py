"""Each feature through each interface, on a usual input and on one about ten times as large."""

import json
import shlex
import sys
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from scripts.figures.lab import CREWPLAN, Lab, Rows, cost_of, yardstick_ms
from scripts.figures.missions import large_mission
from tests.support import missions
from tests.support.logic import random_model
from tests.support.model_server import serving
from tests.support.scripted.model import answer_request
from tests.support.thor.launch import standing_in


@dataclass(frozen=True)
class Feature:
    name: str
    #: Templates. `{size}` is "usual" or "large", and `{out}` is a folder that is new to each call.
    command: str | None
    python: str | None
    #: The usual input and the large one: each has a `label`, and the templates' other fields.
    inputs: tuple[dict[str, object], ...]
    #: A module that not every machine has.
    needs: str = "crewplan"
    #: Later features read what its command made, as `{size}-KEEPS`.
    keeps: str | None = None


def _inputs(
    *fields: str, usual: tuple[object, ...], large: tuple[object, ...]
) -> tuple[dict[str, object], ...]:
    return tuple(dict(zip(("label", *fields), values, strict=True)) for values in (usual, large))


_ORDERS = _inputs(
    "order", "scene", "robots",
    usual=("a room, 2 robots", "put all the groceries in the fridge", "FloorPlan1", 2),
    large=("10 rooms, 20 robots", "put all the books on the beds and wash every mug", "House10-7919", 20),
)  # fmt: skip
_FIRES = _inputs(
    "order", "scene", "robots",
    usual=("2 robots", "put out every fire and rescue everyone", "Rescue1", 2),
    large=("20 robots", "put out every fire and rescue everyone", "RescueHard7919", 20),
)  # fmt: skip
_SEEDS = _inputs("seeds", usual=("138 episodes", 1), large=("1,380 episodes", 10))
_roaming = partial(_inputs, "suite", "robots", "slots")
_HOMES_TO_ROAM = _roaming(
    usual=("rooms, 2 robots", "map-thor", 2, 128), large=("houses, 20 robots", "houses", 20, 1280)
)
_FIRES_TO_ROAM = _roaming(usual=("2 robots", "sar", 2, 128), large=("20 robots", "sar-hard", 20, 1280))
_RUN = "run '{order}' --scene {scene} --robots {robots} --model none --out {out}"
_CALL = "crewplan.run('{order}', '{scene}', robots={robots}, model='none', out='{out}'"
_SUITE = "bench map-thor --seeds {seeds} --jobs 2 --model none --out "
_SUITE_CALL = "crewplan.bench('map-thor', seeds={seeds}, jobs=2, model='none', out="
_RANDOM_STEPS = """env = crewplan.parallel_env('{suite}', robots={robots}, max_objects={slots})
for number in range(200):
    if not number or not env.agents:
        seen, _ = env.reset(seed=7919 + number)
        [env.action_space(name).seed(number) for name in env.agents]
    actions = {{name: env.action_space(name).sample(seen[name]['action_mask']) for name in env.agents}}
    seen, *_ = env.step(actions)"""

FEATURES = (
    Feature("`--help`", "--help", None, ({"label": ""},)),
    Feature("`run`", _RUN, _CALL + ")", _ORDERS, keeps="run"),
    Feature("`run`, memory", _RUN + " --memory {out}.db", _CALL + ", memory='{out}.db')", _ORDERS),
    Feature("`run`, physics", _RUN + " --physics", _CALL + ", physics=True)", _ORDERS, "pybullet"),
    Feature(
        "`run`, scripted model",
        _RUN.replace("none", "openai/scripted --api-base {url}"),
        _CALL.replace("'none'", "'openai/scripted', api_base='{url}'") + ")",
        _ORDERS,
    ),
    Feature("`run`, rescue", _RUN, _CALL + ")", _FIRES),
    Feature("`bench`", _SUITE + "{out}", _SUITE_CALL + "'{out}')", _SEEDS, keeps="suite"),
    Feature("`bench`, finished", _SUITE + "{size}-suite", _SUITE_CALL + "'{size}-suite')", _SEEDS),
    Feature(
        "`bench`, AI2-THOR stand-in",
        "bench map-thor --task shakers --seeds {seeds} --env ai2thor --model none --out {out}",
        "crewplan.bench('map-thor', tasks='shakers', seeds={seeds}, env='ai2thor', "
        "model='none', out='{out}')",
        _inputs("seeds", usual=("one task", 1), large=("with 10 seeds", 10)),
    ),
    Feature(
        "`compare`",
        "compare {size}-suite {size}-suite",
        "crewplan.compare('{size}-suite', '{size}-suite').tables()",
        _SEEDS,
    ),
    Feature(
        "`view`, report",
        "view {size}-suite --out {out}.html",
        "crewplan.write_page('{size}-suite', out='{out}.html')",
        _SEEDS,
    ),
    Feature(
        "`view`, replay",
        "view {size}-run --out {out}.html",
        "crewplan.write_page('{size}-run', out='{out}.html')",
        _ORDERS,
    ),
    Feature("`view`, 3D picture", "view {size}-run --out {out}.png", None, _ORDERS, "pybullet"),
    Feature("`view`, 3D video", "view {size}-run --out {out}.mp4", None, _ORDERS, "pybullet"),
    Feature("`verify`, episode", "verify {size}-run", None, _ORDERS),
    Feature(
        "`verify`, model",
        "verify {size}-model.yaml --formula 'AG(p -> AF q)'",
        None,
        _inputs(usual=("1,000 states",), large=("10,000 states",)),
    ),
    Feature("`scenes`", "scenes {scene} --json", None, _ORDERS),
    Feature(
        "`safety swap`",
        "safety swap --agents {agents} --out {out}.svg",
        "from crewplan.safety.studies.study import Study, run_study; run_study(Study('swap', {agents}))",
        _inputs("agents", usual=("20 robots", 20), large=("200 robots", 200)),
    ),
    Feature(
        "`fly`",
        "fly {mission} --model none --out {out}",
        "crewplan.fly('{mission}', out='{out}')",
        _inputs("mission", usual=("3 drones, 22 legs", missions.FARM), large=("20, 500", "mission.json")),
    ),
    Feature("PettingZoo, 200 random steps", None, _RANDOM_STEPS, _HOMES_TO_ROAM),
    Feature("PettingZoo, the same in rescue", None, _RANDOM_STEPS, _FIRES_TO_ROAM),
)
_TIMED = "import time, crewplan\n{}\nbegan = time.perf_counter()\n{}\nprint(time.perf_counter() - began)"
#: Anything shorter is the best of three.
_BRIEF_S = 3


def speed(lab: Lab) -> Rows:
    yield "Feature | Input | Command line, s | MB | Python, s | MB | Yardstick, ms"
    _write_inputs(lab.folder)
    with serving(answer_request) as server, standing_in(lab.folder / "player"):
        for number, feature in enumerate(lab.size(FEATURES, FEATURES[:2])):
            if not find_spec(feature.needs):
                yield f"{feature.name} | not run: it needs {feature.needs} | | | | |"
                continue
            usual = feature.inputs[0] | {"size": "usual", "url": server.url}
            for size, given in zip(lab.size(("usual", "large"), ("usual",)), feature.inputs, strict=False):
                fields = usual | given | {"size": size, "out": f"{size}-{number}"}
                cells = (
                    _command(feature, fields, lab),
                    _call(feature, usual, fields, lab.folder),
                    f"{yardstick_ms():.0f}",
                )
                yield f"{feature.name if size == 'usual' else ''} | {given['label']} | {' | '.join(cells)}"


def _command(feature: Feature, fields: dict[str, object], lab: Lab) -> str:
    if feature.command is None:
        return " | "
    costs = []
    while not costs or (len(costs) < lab.size(3, 1) and costs[-1].wall_s < _BRIEF_S):
        out = f"{fields['out']}-command-{len(costs)}"
        costs.append(
            cost_of([*CREWPLAN, *shlex.split(feature.command.format_map(fields | {"out": out}))], lab.folder)
        )
    if feature.keeps:
        (lab.folder / out).rename(lab.folder / f"{fields['size']}-{feature.keeps}")
    return "{0.wall_s:.2f} | {0.peak_mb:.0f}".format(min(costs, key=lambda cost: cost.wall_s))


def _call(feature: Feature, usual: dict[str, object], fields: dict[str, object], folder: Path) -> str:
    """The call alone is timed, after one on the usual input has loaded the libraries."""
    if feature.python is None:
        return " | "
    calls = (
        feature.python.format_map(given | {"out": f"{fields['out']}-{turn}"})
        for turn, given in enumerate((usual, fields))
    )
    cost = cost_of([sys.executable, "-c", _TIMED.format(*calls)], folder)
    return f"{float(cost.words_printed[-1]):.2f} | {cost.peak_mb:.0f}"


def _write_inputs(folder: Path) -> None:
    missions.save(large_mission(), folder)
    for size, count in (("usual", 1000), ("large", 10_000)):
        model = random_model(np.random.default_rng(7919), count)
        lines = ["initial: [s0]", "states:"]
        for state in range(count):
            labels = [atom for atom, holds in model.atoms.items() if holds[state]]
            targets = [f"s{target}" for target in model.graph.targets[model.graph.sources == state]]
            lines.append(f"  s{state}: {json.dumps({'labels': labels, 'next': targets})}")
        (folder / f"{size}-model.yaml").write_text("\n".join(lines))
