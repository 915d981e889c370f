"""The monitor beside ORCA (pyrvo) and a QP for each robot (daqp). It needs the group `bench`."""

import itertools
import math
import time
from collections.abc import Callable

import numpy as np

from crewplan.geometry.clearance import measure_clearance
from crewplan.safety import Limits, Monitor
from crewplan.safety.kernel.motors import saturate
from crewplan.safety.plant import IdealPlant
from crewplan.safety.simplex import Floats
from crewplan.safety.studies.barrier import pair_barriers
from crewplan.safety.studies.bases import Bases
from scripts.figures.lab import Lab, Rows

LIMITS = Limits()
STEPS = 40
SPACINGS = {"open": 1.5, "crowded": 0.8}
#: Overlaps shallower than this are not counted, since pyrvo works in single precision.
DEPTH = 0.001


#: The CPU seconds spent in the timed call, and the positions and velocities at each step.
Trial = tuple[float, list[Floats], list[Floats]]


def wanted_velocities(positions: Floats, goals: Floats) -> Floats:
    ahead = goals - positions
    return ahead / np.maximum(np.hypot(*ahead.T) / LIMITS.max_speed, LIMITS.braking_time)[:, None]


def drive(starts: Floats, goals: Floats, command: Callable[..., tuple[Floats, float]]) -> Trial:
    plant, spent = IdealPlant(starts, LIMITS.period), 0.0
    positions, velocities = [plant.positions], [plant.velocities]
    for _ in range(STEPS):
        requested = (wanted_velocities(plant.positions, goals) - plant.velocities) / LIMITS.period
        accelerations, seconds = command(plant.positions, plant.velocities, requested)
        plant.advance(accelerations)
        spent += seconds
        positions.append(plant.positions)
        velocities.append(plant.velocities)
    return spent, positions, velocities


def with_monitor(starts: Floats, goals: Floats) -> Trial:
    """All of `Monitor.filter`: input checks, neighbour search, decision and baseline."""
    monitor = Monitor(LIMITS)
    monitor.filter(starts, 0 * starts, 0 * starts)

    def command(positions: Floats, velocities: Floats, requested: Floats) -> tuple[Floats, float]:
        began = time.thread_time()
        return monitor.filter(positions, velocities, requested), time.thread_time() - began

    return drive(starts, goals, command)


def with_wheels(starts: Floats, goals: Floats, limits: Limits) -> Trial:
    """The same on wheels. Robots start facing their goals."""
    monitor, plant, spent = Monitor(limits), IdealPlant(starts, LIMITS.period), 0.0
    bases = Bases(plant, [limits] * len(starts), np.angle((goals - starts) @ (1, 1j)))
    bases.send(monitor.filter(starts, 0 * starts, 0 * starts, headings=bases.headings))
    for _ in range(STEPS):
        wanted = wanted_velocities(plant.positions, goals) @ (1, 1j) * np.exp(-1j * bases.headings)
        requested = np.column_stack([np.maximum(wanted.real, 0), 2 * np.angle(wanted)])
        began = time.thread_time()
        commands = monitor.filter(plant.positions, plant.velocities, requested, headings=bases.headings)
        spent += time.thread_time() - began
        bases.send(commands)
    return spent, bases.positions, bases.velocities


def with_pyrvo(starts: Floats, goals: Floats, limits: Limits = LIMITS) -> Trial:
    """`do_step` alone: moving data in and out is free. It senses as far as the monitor does."""
    import pyrvo

    sight, neighbours, horizon = Monitor(limits).sensing_radius, 10, 1.0
    world = pyrvo.RVOSimulator(
        LIMITS.period, sight, neighbours, horizon, horizon, LIMITS.radius, LIMITS.max_speed
    )
    agents = [world.add_agent(tuple(start)) for start in starts.tolist()]
    spent, positions = 0.0, [starts]
    for _ in range(STEPS):
        for agent, wanted in enumerate(wanted_velocities(positions[-1], goals).tolist()):
            world.set_agent_pref_velocity(agent, tuple(wanted))
        began = time.thread_time()
        world.do_step()
        spent += time.thread_time() - began
        positions.append(np.array([world.get_agent_position(agent).to_tuple() for agent in agents]))
    # ORCA moves in straight lines.
    return spent, positions, [*np.diff(positions, axis=0) / LIMITS.period, 0 * starts]


def with_daqp(starts: Floats, goals: Floats) -> Trial:
    """The usual barrier-function filter. Only `solve` is timed, not finding neighbours or setting up."""
    import daqp

    sight, identity = Monitor(LIMITS).sensing_radius, np.eye(2)
    angles = np.arange(8) * math.tau / 8
    octagon = np.column_stack(
        [np.cos(angles), np.sin(angles), [LIMITS.max_accel * math.cos(math.pi / 8)] * 8]
    )

    def command(positions: Floats, velocities: Floats, requested: Floats) -> tuple[Floats, float]:
        saturate(requested, velocities, LIMITS.max_speed, LIMITS.max_accel, LIMITS.period)
        pairs = pair_barriers(positions, velocities, (positions, velocities), LIMITS, sight)
        ends = np.cumsum(np.bincount(pairs.own, minlength=len(positions)))[:-1]
        tables = [np.vstack([octagon, own]) for own in np.split(pairs.halves()[np.argsort(pairs.own)], ends)]
        problems = [
            (-a, rows[:, :2].copy(), rows[:, 2].copy()) for a, rows in zip(requested, tables, strict=True)
        ]
        began = time.thread_time()
        answers = [daqp.solve(identity, cost, rows, bounds) for cost, rows, bounds in problems]
        spent = time.thread_time() - began
        solved = np.array([[flag > 0] for _, _, flag, _ in answers])
        commands = np.where(solved, [answer[0] for answer in answers], -velocities / LIMITS.period)
        saturate(commands, velocities, LIMITS.max_speed, LIMITS.max_accel, LIMITS.period)
        return commands, spent

    return drive(starts, goals, command)


def lattice_swap(robots: int, spacing: float) -> tuple[Floats, Floats]:
    rng = np.random.default_rng(0)
    lattice = np.column_stack(np.divmod(np.arange(robots), math.ceil(math.sqrt(robots)))) * spacing
    starts = lattice - lattice.mean(axis=0) + rng.uniform(-0.1, 0.1, lattice.shape)
    return starts, rng.permutation(starts)


def wheels_speed(lab: Lab) -> Rows:
    """`monitor_speed` with wheels and delay. pyrvo has neither, but senses as far."""
    yield "Floor | Robots | Delay | Monitor, µs | pyrvo, µs"
    teams = lab.size((100, 1000, 10_000), (10,))
    for (floor, spacing), robots, delay in itertools.product(SPACINGS.items(), teams, range(3)):
        scene, limits = lattice_swap(robots, spacing), Limits(drive="wheels", delay=delay)
        trials = range(min(15, 1 + 2000 // robots))
        rounds = [(with_wheels(*scene, limits)[0], with_pyrvo(*scene, limits)[0]) for _ in trials]
        ours, theirs = np.median(rounds, axis=0) / STEPS / robots * 1e6
        lab.expect(theirs >= 2 * ours, f"2x pyrvo with wheels and delay {delay}: {floor}, {robots:,}")
        yield f"{floor} | {robots:,} | {delay} | {ours:.2f} | {theirs:.2f} ({theirs / ours:.1f}x)"


def monitor_speed(lab: Lab) -> Rows:
    """Robots on a lattice drive to each other's places. Each time is the median of interleaved trials."""
    yield "Floor | Robots | Monitor, µs | pyrvo, µs | daqp, µs | Overlaps: monitor / pyrvo / daqp"
    teams = lab.size((10, 100, 1000, 10_000, 100_000), (10,))
    for (floor, spacing), robots in itertools.product(SPACINGS.items(), teams):
        starts, goals = lattice_swap(robots, spacing)
        methods = [with_monitor, with_pyrvo, with_daqp][: 3 if robots <= 10_000 else 2]
        rounds = [[method(starts, goals) for method in methods] for _ in range(min(15, 1 + 2000 // robots))]
        ours, *theirs = (
            np.median([[trial[0] for trial in row] for row in rounds], axis=0) / STEPS / robots * 1e6
        )
        overlaps = [
            measure_clearance(positions, velocities, LIMITS.period, LIMITS.radius - DEPTH / 2).collisions
            for _, positions, velocities in rounds[0]
        ]
        cells = [*(f"{cost:.2f} ({cost / ours:.1f}x)" for cost in theirs), "not run"][:2]
        fast = robots < 100 or all(cost >= times * ours for cost, times in zip(theirs, (4, 8), strict=False))
        lab.expect(fast and overlaps[0] == 0, f"4x pyrvo and 8x daqp with no overlap: {floor}, {robots:,}")
        yield f"{floor} | {robots:,} | {ours:.2f} | {' | '.join(cells)} | {' / '.join(map(str, overlaps))}"
