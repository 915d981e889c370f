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

TESTS = [f"tests/safety/test_{name}.py" for name in ("bounds", "extension_bounds", "proof")]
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
        ("in range(count)", "in range(1, count)", "in range(count - 1)"),
        ("<= fraction * planes[index, ALLOWANCE]", "<= fraction * planes[index, ALLOWANCE] + 1e-6"),
        ("squared <= most * most", "squared <= 1.01 * most * most"),
        ("<= max_speed * max_speed", "<= 1.1 * max_speed * max_speed"),
        ("scaled(velocity, -1 / period)", "scaled(velocity, -0.1 / period)", "scaled(velocity, -2 / period)"),
        ("2 * accel * turn_rate +", "accel * turn_rate +"),
        ("speed * turn_rate * turn_rate", "speed * turn_rate"),
        ("period / 12", "period / 12.1"),
        ("move) + drift", "move)"),
        ("allowance * to_unit", "allowance"),
        (" + left * period / 2", ""),
        ("(delay + 1 + periods)", "(1 + periods)", "(delay + periods)"),
        ("(3 * delay + 2)", "(3 * delay + 1)", "(2 * delay + 2)"),
        ("2 * lead + (", "lead + ("),
        (" * period) + error + MARGIN", " * period) + MARGIN"),
    ],
    "kernel/decide.py": [
        ("_GRACE = 1e-12", "_GRACE = 1e-6"),
        ("command.drift <= bounds.room", "0 <= bounds.room"),
        ("bounds.rows, fraction)", "bounds.rows, 1.001 * fraction)"),
        ("and _person_in_reach(body, command, bounds) < 0", ""),
        ("body.period) - 1e-9)", "body.period) - 0.6)"),
        ("distance / (speed + NOTHING)", "0.0"),
        ("range(len(bounds.people))", "range(1)"),
    ],
    "kernel/robot.py": [
        ("safe = not unusable and", "safe ="),
        ("ahead, command, bounds, 1.0)\n", "ahead, command, bounds, 1.001)\n"),
        ("bounds, 1.0):", "bounds, 1.2):", "bounds, math.inf):"),
        ("in_sight(command, bounds) and", ""),
        ("(OVERSPEED * body.max_speed) ** 2", "(1.1 * body.max_speed) ** 2"),
        ("sight, 0.0, body.longest_move", "0.99 * sight, 0.0, body.longest_move"),
        ("command.move)) + command.drift", "command.move))"),
        ("body.reach or gap_for", "0.6 * body.reach or gap_for"),
        ("segments, body.reach)", "segments, 0.98 * body.reach)"),
        ("Search(own, math.inf,", "Search(own, sight,"),
        ("everything, team, found, body.robot_error", "everything, team, found, 0.0"),
        ("search, team, found, body.robot_error", "search, team, found, body.edge_error"),
        ("edges, body.edge_error", "edges, 0.0"),
        ("plus(now.position, 1.0, ahead.position), ahead.velocity", "now.position, ahead.velocity"),
        ("if body.reach or body.max_turn_rate:", "if body.reach:"),
    ],
    "kernel/drive.py": [
        ("bend * (target - speed)", "0.0"),
        ("sine / angle,", "1.0,"),
        ("max(abs(speed), abs(target))", "abs(speed)"),
        ("speed + change)\n", "speed + 1.01 * change)\n"),
        ("wanted[0], -body.max_speed", "wanted[0], -1.01 * body.max_speed"),
        ("-body.max_turn_rate, body.max_turn_rate", "-body.max_turn_rate, 1.01 * body.max_turn_rate"),
        ("speed + change), 0.0, 0.0", "speed + change), 0.1, 0.0"),
        ("<= 1e-24", "<= 1e-10"),
        ("<= 1e-30", "<= 1e-16"),
    ],
    "kernel/delay.py": [
        ("range(int(body.delay))", "range(int(body.delay) - 1)"),
        ("read(queue, 0, 0)", "output"),
        ("range(len(past))", "range(len(past) - 1)"),
        ("dot(normal, strayed) < room", "dot(normal, strayed) < -1"),
        ("left = allowance - dot(normal, stop_strayed)", "left = allowance"),
        ("NOTHING), -1.0, 1.0)", "NOTHING), -1.0, 1.1)"),
    ],
    "kernel/surroundings.py": [
        ("TOLERANCE = 1e-9", "TOLERANCE = 1e-6"),
        ("body.radius + math.sqrt(dot(half, half))", "body.radius + 0.9 * math.sqrt(dot(half, half))"),
        ("3 if search.flat else 9", "2 if search.flat else 9", "3 if search.flat else 6"),
        ("for run in range(3):", "for run in range(2):"),
        ("gap + segments[other, EXTENT]", "gap + segments[other, RADIUS]"),
        ("own.radius + segments[other, RADIUS]", "2 * own.radius"),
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
    "sizing.py": [
        ("max(own.braking_time", "min(own.braking_time"),
        ("self.bodies.max(axis=0)", "self.bodies.mean(axis=0)"),
        ("self.sensing_radius = radius", "self.sensing_radius = 0.9 * radius"),
        ("self.delay + 1 if self.delay", "self.delay if self.delay"),
        ("radius, to_edge, 2 * most.radius + most.reach", "radius, to_edge"),
        ("travel + clear", "clear"),
        ("people.radius + 2 * own.position_error", "people.radius + own.position_error"),
        ("max(people.max_speed, own.max_speed)", "people.max_speed"),
        ("own.max_accel + speed * turn_rate", "own.max_accel / 2"),
        ("max(self.to_robot, 2 * most.radius + most.reach + segment + most.robot_error)", "self.to_robot"),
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
                compile(file.read_text(), name, "exec")  # A slip of syntax must not count as a kill.
                killed.append(outcome() == pytest.ExitCode.TESTS_FAILED)
                print("killed  " if killed[-1] else "SURVIVED", f"{name}: {old!r} -> {new!r}", flush=True)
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
