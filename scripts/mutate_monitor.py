"""Loosen each bound of the safety monitor in turn, and check that a test fails.

Run `python scripts/mutate_monitor.py [TEXT]` from the repository's root; TEXT picks mutants. It works on a
copy, with compiling switched off. It exits with 1 if a mutant survives.
"""

import multiprocessing
import os
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import pytest

TESTS = ["tests/safety/test_bounds.py", "tests/safety/test_proof.py"]
#: For each file of crewplan/safety: the text to replace, and then each replacement.
MUTANTS = {
    "kernel/rules.py": [
        ("MARGIN = 1e-6", "MARGIN = 0.0"),
        ("= 0.5, 1.0", "= 0.501, 1.0", "= 0.5, 1.001"),
        ("1 - 1e-14", "1 + 1e-6"),
        ("braking_time - period / 2", "braking_time - period"),
        ("plus(velocity, braking_time, accel)", "plus(velocity, braking_time - period / 2, accel)"),
        ("OVERSPEED * max_speed + braking_time * max_accel", "braking_time * max_accel", "max_speed"),
        ("- error - contact", "- error / 2 - contact", "- error - 0.999 * contact"),
        ("allowance / share + error", "allowance + error", "allowance / share"),
        ("2 * radius + segment + error", "radius + segment + error", "2 * radius + segment / 2 + error"),
        ("radius + (segment + error) / 2", "radius", "(segment + error) / 2"),
        ("to_robot + segment + error", "to_robot", "to_robot + segment", "to_robot + error"),
        ("1 - 2 * error / distance", "1 - error / distance", "1 - 1.99 * error / distance"),
        ("tangent if corner & 1 else -tangent", "0.0", "tangent"),
        ("tangent if corner & 2 else -tangent", "0.0", "tangent", "-tangent"),
        ("cosine * cosine) / cosine if", "cosine * cosine) if"),
        ("if error == 0:", "if error < 0.04:"),
        ("if flat else cross(normal, side)", "if flat else side"),
        ("range(2 if flat else 4)", "range(1 if flat else 4)", "range(2 if flat else 3)"),
        ("for index in range(count)", "for index in range(1, count)", "for index in range(count - 1)"),
        ("<= fraction * planes[index, ALLOWANCE]", "<= fraction * planes[index, ALLOWANCE] + 1e-6"),
        ("squared <= most * most", "squared <= 1.01 * most * most"),
        ("<= max_speed * max_speed", "<= 1.1 * max_speed * max_speed"),
        ("scaled(velocity, -1 / period)", "scaled(velocity, -0.1 / period)", "scaled(velocity, -2 / period)"),
    ],
    "kernel/decide.py": [
        ("safe = request.usable and", "safe ="),
        ("usable and passes(move, planes, count, 1.0)", "usable and passes(move, planes, count, 1.001)"),
        ("sight and passes(move, planes, count, 1.0)", "sight and passes(move, planes, count, 1.2)", "sight"),
        ("and in_sight and", "and"),
        ("(OVERSPEED * body.max_speed) ** 2", "(1.1 * body.max_speed) ** 2"),
        ("wanted, 0.0, longest", "0.99 * wanted, 0.0, longest", "wanted, 0.0, 0.8 * longest"),
    ],
    "kernel/surroundings.py": [
        ("TOLERANCE = 1e-9", "TOLERANCE = 1e-6"),
        ("body.radius + math.sqrt(dot(half, half))", "body.radius + 0.9 * math.sqrt(dot(half, half))"),
        ("range(3 if flat else 9)", "range(2 if flat else 9)", "range(3 if flat else 6)"),
        ("for run in range(3):", "for run in range(2):"),
        ("extent + segments[other, EXTENT]", "extent + segments[other, RADIUS]"),
        ("own.radius + segments[other, RADIUS]", "2 * own.radius"),
        ("contact, ROBOT_SHARE, search.robot_error", "contact, ROBOT_SHARE, search.edge_error"),
        ("own.radius, EDGE_SHARE, error", "own.radius, EDGE_SHARE, 0.0"),
        ("allowance >= search.sight", "allowance >= 0.99 * search.sight"),
        ("clamp(allowance, 0.0, math.inf)", "clamp(allowance, 1e-6, math.inf)"),
    ],
    "kernel/vectors.py": [("/ other_other, -1.0, 1.0)", "/ other_other, -0.99, 0.99)")],
    "kernel/cells.py": [("starts[first], starts[first + RUN]", "starts[first], starts[first + RUN - 1]")],
    "limits.py": [
        ("2 * position_error", "position_error"),
        ("lead_time * velocity_error", "lead_time * velocity_error / 2"),
        ("3 * error >= 2 * self.radius", "2.9 * error >= 2 * self.radius"),
        ("self.max_speed / self.max_accel", "self.max_speed / self.max_accel / 2"),
    ],
    "monitor.py": [
        ("max(own.braking_time", "min(own.braking_time"),
        ("self._bodies.max(axis=0)", "self._bodies.mean(axis=0)"),
        ("self.sensing_radius = to_centre", "self.sensing_radius = 0.9 * to_centre"),
    ],
    "obstacles.py": [("reach + piece / 2", "reach")],
}  # fmt: skip


def run_tests() -> None:
    sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    sys.exit(pytest.main(["-x", "-q", "-p", "no:cacheprovider", *TESTS]))


def outcome() -> int | None:
    """Run the tests in a child, which imports the copy afresh. Returns pytest's exit status."""
    child = multiprocessing.get_context("fork").Process(target=run_tests)
    child.start()
    child.join()
    return child.exitcode


def mutate(picked: str) -> int:
    if outcome() != pytest.ExitCode.OK:
        sys.exit("The tests fail with no mutant.")
    killed = []
    for name, changes in MUTANTS.items():
        file = Path("crewplan/safety", name)
        source = file.read_text()
        for old, *replacements in changes:
            if source.count(old) != 1:
                sys.exit(f"{name} must hold this once: {old}")
            for new in (each for each in replacements if picked in f"{name} {old} {each}"):
                file.write_text(source.replace(old, new))
                killed.append(outcome() == pytest.ExitCode.TESTS_FAILED)
                print("killed  " if killed[-1] else "SURVIVED", f"{name}: {old}  ->  {new}", flush=True)
        file.write_text(source)
    print(f"{sum(killed)} of {len(killed)} mutants fail a test.")
    return not all(killed)


if __name__ == "__main__":
    os.environ["NUMBA_DISABLE_JIT"], sys.dont_write_bytecode = "1", True
    for library in ("numba", "z3", "shapely", "scipy.optimize", "scipy.spatial", "hypothesis"):
        import_module(library)  # Once, for all the children.
    with tempfile.TemporaryDirectory() as folder:
        for part in ("crewplan", "tests/safety"):
            shutil.copytree(part, Path(folder, part), ignore=shutil.ignore_patterns("__pycache__"))
        os.chdir(folder)
        sys.path.insert(0, folder)
        sys.exit(mutate(" ".join(sys.argv[1:])))
