"""Z3 checks the lemmas of docs/proof.md over the reals, and finds a counterexample to each wrong variant.

Formulas come from the monitor's own code, run on symbols, wherever that code has no branches.
A linear statement about vectors holds if it holds along every direction, so those lemmas use one coordinate.
"""

import numpy as np
import pytest
from z3 import And, Implies, Not, Or, Reals, SolverFor, is_and, sat, unsat

from crewplan.safety.kernel import rules
from crewplan.safety.kernel.vectors import dot
from crewplan.safety.limits import misplacement

T, tau, V, A, D = Reals("T tau V A D")
TIMING = [T > 0, tau >= T]
LEAD = rules.lead_time(T, tau)


def step(p, v, a, time=T):
    return p + v * time + a * time * time / 2, v + a * time


def move(v, a):
    return rules.stop_point_move((a, 0, 0), (v, 0, 0), T, tau)[0]


def passes(move, planes, drift=0):
    return rules.passes(move, drift, np.array(planes, dtype=object), len(planes), 1)


def stop_point_moves_by_m(lead=LEAD):
    p, v, a = Reals("p v a")
    after, speed = step(p, v, a)
    return TIMING, after + lead * speed == p + lead * v + move(v, a)


def path_and_new_segment_stay_behind_a_plane(timing=TIMING):
    """If p, q and q + M are behind a plane, so is the robot all period, and so is its next segment."""
    p, v, a, t, plane = Reals("p v a t plane")
    now, (after, speed) = step(p, v, a, t)[0], step(p, v, a)
    given = [*timing, t >= 0, t <= T, p <= plane, p + LEAD * v <= plane, p + LEAD * v + move(v, a) <= plane]
    return given, And(now <= plane, after <= plane, after + LEAD * speed <= plane)


def shortest_vector_separates(is_shortest=True):
    """No step from w towards another difference z shortens it, so z reaches as far as w along w.

    With ww = w.w, wz = w.z and zz = z.z, the step that would refute it is given as a witness.
    """
    ww, wz, zz, part = Reals("ww wz zz part")
    curvature = ww - 2 * wz + zz
    witness = [part > 0, part <= 1, Implies(wz < ww, part * curvature <= ww - wz)]
    no_shorter = ww + 2 * part * (wz - ww) + part * part * curvature >= ww
    return [*witness, no_shorter if is_shortest else ww >= 0], wz >= ww


def gap_along_a_direction_is_a_distance(squared_length=1):
    n, w = Reals("nx ny nz"), Reals("wx wy wz")
    # Lagrange's identity, which Z3 proves below, carries the step that it would not find alone.
    along, length, across = Reals("along length across")
    crossed = [n[i] * w[j] - n[j] * w[i] for i, j in ((0, 1), (1, 2), (2, 0))]
    identity = dot(n, n) * dot(w, w) == dot(n, w) * dot(n, w) + dot(crossed, crossed)
    assert solve([Not(identity)]) == unsat
    return [
        D > 0,
        along >= D,
        across >= 0,
        squared_length * length == along * along + across,
    ], length >= D * D


def two_robots_stay_apart(share=rules.ROBOT_SHARE):
    """A whole step of a pair, along the shortest vector between their segments."""
    p, v, a, r, u, b, front, d, t = Reals("p v a r u b front d t")
    allowance = rules.allowance_for(d, 0, D, share)
    given = [*TIMING, D > 0, d >= D, t >= 0, t <= T]
    given += [passes((move(v, a), 0, 0), [(1, 0, 0, allowance)])]
    given += [passes((move(u, b), 0, 0), [(-1, 0, 0, allowance)])]
    given += [p <= front, p + LEAD * v <= front, r >= front + d, r + LEAD * u >= front + d]
    (p1, v1), (r1, u1) = step(p, v, a), step(r, u, b)
    mine, theirs = (p1, p1 + LEAD * v1), (r1, r1 + LEAD * u1)
    between = step(r, u, b, t)[0] - step(p, v, a, t)[0] >= D
    return given, And(between, *(z - y >= D for y in mine for z in theirs))


def error_never_widens_an_allowance(counted=misplacement):
    """Own position, the other's position and the other's velocity may all be off, for a robot or an edge."""
    ep, ev, own, seen, drift, along, d = Reals("ep ev own seen drift along d")
    given = [*TIMING, along >= 0, along <= LEAD, -ep <= own, own <= ep, -ep <= seen, seen <= ep]
    given += [-ev <= drift, drift <= ev]
    to_robot = rules.allowance_for(
        d + seen - own + along * drift, counted(ep, ev, LEAD), D, rules.ROBOT_SHARE
    )
    to_edge = rules.allowance_for(d - own, ep, D, rules.EDGE_SHARE)
    return given, And(2 * to_robot < d - D, to_edge < d - D)


def the_gentle_brake_is_always_admissible(strong_enough=tau * A >= V):
    speed, a = Reals("speed a")
    given = [*TIMING, A > 0, strong_enough, speed >= 0, speed <= V, a * tau == -speed]
    return given, And(move(speed, a) == 0, -a <= A, speed + a * T >= 0, speed + a * T <= V)


def a_harder_brake_stays_on_the_segment(most=1):
    """The brake that the code uses is a = -k * v, for a k from 1/tau to 1/T."""
    speed, k, t = Reals("speed k t")
    given = [*TIMING, speed >= 0, k * tau >= 1, k * T <= most, t >= 0, t <= T]
    after, slower = step(0, speed, -k * speed)
    points = (step(0, speed, -k * speed, t)[0], after + LEAD * slower)
    return given, And(slower >= 0, *(And(point >= 0, point <= LEAD * speed) for point in points))


def what_is_out_of_range_cannot_matter(shrunk=1):
    """Beyond each range the allowance is longer than any move, though velocities seem e / LEAD too fast."""
    r, e, speed, accel, own, other, centres, middles, edge = Reals(
        "r e speed accel own other centres middles edge"
    )
    segment, longest = Reals("segment longest")
    to_robot, to_edge, to_centre = rules.ranges(r, segment, longest, e)
    given = [*TIMING, r > 0, e >= 0, speed >= 0, speed <= rules.OVERSPEED * V, accel >= 0, accel <= A]
    given += [own >= 0, own <= segment, other >= 0, other <= segment + e, longest >= 0]
    given += [centres >= shrunk * to_centre, middles >= to_robot, edge >= to_edge]
    return given, And(
        move(speed, accel) <= rules.longest_move(V, A, T, tau),
        rules.allowance_for(centres - e - own - other, e, 2 * r, rules.ROBOT_SHARE) >= longest,
        rules.allowance_for(middles - (own + other) / 2, e, 2 * r, rules.ROBOT_SHARE) >= longest,
        rules.allowance_for(edge - own / 2, e, r, rules.EDGE_SHARE) >= longest,
    )


def the_true_direction_is_in_the_cone(cone_cosine=rules.cone_cosine):
    """The measured vector (d, 0) is within e of a true difference, which reaches true_d along n'."""
    d, e, true_d, cosine, sine, along, across = Reals("d e true_d cosine sine along across")
    # `along` and `across` are the error's parts along n' and at right angles to it.
    given = [e >= 0, d > 2 * e, true_d >= d - e, cosine * cosine + sine * sine == 1]
    given += [along * along + across * across <= e * e, d * cosine + along >= true_d]
    return given, cosine >= cone_cosine(d, e)


def the_pyramid_covers_the_cone(corners=4):
    """In a frame along n, a direction in the cone is cosine * (1, y, z) with |y|, |z| <= tangent."""
    (mx, my, mz), (y, z, tangent, cosine, s) = Reals("mx my mz"), Reals("y z tangent cosine s")
    given = [s >= 0, cosine > 0, cosine <= 1, *(And(-tangent <= part, part <= tangent) for part in (y, z))]
    edges = [
        rules.pyramid_edge((1, 0, 0), (0, 1, 0), (0, 0, 1), tangent, corner) for corner in range(corners)
    ]
    given += [passes((mx, my, mz), [(*edge, s) for edge in edges])]
    return given, cosine * (mx + y * my + z * mz) <= s


def the_drift_bound_covers_the_velocitys_curvature(counted=1):
    """On wheels v'' is 2aw across the heading and -uw^2 along it. The code's bound is G T^3 / 12."""
    u, top, a, w, most = Reals("u top a w most")
    given = [
        T > 0,
        u >= 0,
        u <= top,
        a >= 0,
        w >= 0,
        most * T * T * T == 12 * rules.drift_bound(top, counted * a, w, T),
    ]
    return given, 4 * a * a * w * w + u * u * w * w * w * w <= most * most


def the_drift_is_greatest_at_the_end_of_a_period(part=1):
    """The velocity is within G t (T - t) / 2 of its chord. This is the integral of that, with G = u."""
    u, t = Reals("u t")
    given = [u >= 0, T > 0, t >= 0, t <= T]
    return given, u * (T * t * t / 4 - t * t * t / 6) <= part * rules.drift_bound(u, 0, 1, T)


def a_wheeled_robot_stays_behind_a_plane(needs_room=True):
    p, v, a, t, s, front, drift, strayed = Reals("p v a t s front drift strayed")
    given = [*TIMING, t >= 0, t <= T, p <= front, p + LEAD * v <= front, s >= 0, drift >= 0, strayed <= drift]
    given += [passes((move(v, a), 0, 0), [(1, 0, 0, s)], drift), drift <= s if needs_room else True]
    after, speed = step(p, v, a)
    return given, And(
        *(point + strayed <= front + s for point in (step(p, v, a, t)[0], after + LEAD * speed))
    )


def two_commands_share_a_divide_or_the_earlier_is_over(kept_beyond_k=1):
    """Commands are issued in periods i <= j, which are whole. The first acts from i + k to i + k + 1."""
    i, j, k, most = Reals("i j k most")
    kept = most + kept_beyond_k
    given = [i <= j, k >= 0, k <= most, Or(j - i <= kept - 1, j - i >= kept)]
    return given, Or(j - i < kept, i + k + 1 <= j)


def sweeps_that_respect_an_old_divide_are_apart(share=rules.ROBOT_SHARE):
    """Each point y is tested from some point z of the robot's own segment of that period."""
    y, z, their_y, their_z, d = Reals("y z their_y their_z d")
    s = rules.allowance_for(d, 0, D, share)
    given = [their_z - z >= d, passes((y - z, 0, 0), [(1, 0, 0, s)])]
    return [*given, passes((their_y - their_z, 0, 0), [(-1, 0, 0, s)])], their_y - y >= D


def robots_out_of_reach_cannot_meet(shrunk=1):
    """One command acts within K + 1 periods, and the other is issued up to K periods later."""
    most, first, second, e, seen, gap = Reals("most first second e seen gap")
    given = [*TIMING, V > 0, most >= 0, e >= 0, first <= most + 1, second <= 2 * most + 1, gap >= seen - e]
    given += [seen >= shrunk * rules.delayed_reach(V, LEAD, most, T, e)]
    return given, gap > (first * T + LEAD) * V + (second * T + LEAD) * V


def the_stopping_distance_is_the_sum_of_the_fallbacks_periods(shed=A * T):
    u, n = Reals("u n")
    first = step(0, u, -shed / T)[0]
    return [T > 0, A > 0], And(
        rules.stopping_distance(u, 1, A, T) == step(0, u, -u / T)[0],
        rules.stopping_distance(u, n, A, T) == first + rules.stopping_distance(u - shed, n - 1, A, T),
    )


def the_rest_point_suffices(person_is_faster=True):
    """Until the robot is at rest at `end`, it is within V (end - t) of its rest point."""
    walk, k, n, t, e, seen, gap = Reals("walk k n t e seen gap")
    end = (k + 1 + n) * T
    given = [T > 0, V > 0, walk >= (V if person_is_faster else 0), t >= 0, t <= end, gap >= seen - e]
    given += [seen >= rules.clear_of_person(D + e, walk, k, n, T)]
    return given, gap - V * (end - t) - walk * t >= D


def a_person_cannot_undo_that_within_a_period(faster=1):
    walk, k, n, gap, walked = Reals("walk k n gap walked")
    given = [T > 0, walk > 0, walked <= faster * walk * T, gap >= rules.clear_of_person(D, walk, k, n, T)]
    return given, gap - walked >= rules.clear_of_person(D, walk, k, n - 1, T)


def the_voltage_stays_in_the_band(droop_counted=1):
    """`kept` is exp(-t/lag) at any instant of the period, and `f` its value at the end."""
    now, u, z, most, f, kept, low, high = Reals("now u z most f kept low high")
    given = [f > 0, f < 1, kept >= f, kept <= 1, low <= now, now <= high, -most <= z, z <= most]
    margin = droop_counted * most
    given += [f * now + (1 - f) * (u - margin) >= low, f * now + (1 - f) * (u + margin) <= high]
    then = kept * now + (1 - kept) * (u + z)
    return given, Not(Or(then < low, then > high))


def some_setpoint_always_passes(droop_counted=1):
    now, u, most, f, low, high = Reals("now u most f low high")
    given = [f > 0, f < 1, low <= now, now <= high, most >= 0]
    given += [low + droop_counted * most <= u, u <= high - droop_counted * most]
    return given, And(f * now + (1 - f) * (u - most) >= low, f * now + (1 - f) * (u + most) <= high)


#: Each lemma, and a change that makes it false.
LEMMAS = {
    stop_point_moves_by_m: tau,
    path_and_new_segment_stay_behind_a_plane: [T > 0, tau > 0],
    shortest_vector_separates: False,
    gap_along_a_direction_is_a_distance: 2,
    two_robots_stay_apart: 0.501,
    error_never_widens_an_allowance: lambda position, velocity, lead: position + lead * velocity,
    the_gentle_brake_is_always_admissible: 2 * tau * A >= V,
    a_harder_brake_stays_on_the_segment: 2,
    what_is_out_of_range_cannot_matter: 0.99,
    the_true_direction_is_in_the_cone: lambda d, e: 1 - e / d,
    the_pyramid_covers_the_cone: 3,
    the_drift_bound_covers_the_velocitys_curvature: 0.9,
    the_drift_is_greatest_at_the_end_of_a_period: 0.99,
    a_wheeled_robot_stays_behind_a_plane: False,
    two_commands_share_a_divide_or_the_earlier_is_over: 0,
    sweeps_that_respect_an_old_divide_are_apart: 0.501,
    robots_out_of_reach_cannot_meet: 0.98,
    the_stopping_distance_is_the_sum_of_the_fallbacks_periods: A * T / 2,
    the_rest_point_suffices: False,
    a_person_cannot_undo_that_within_a_period: 1.01,
    the_voltage_stays_in_the_band: 0,
    some_setpoint_always_passes: 0,
}


def solve(statements):
    solver = SolverFor("QF_NRA")
    solver.set(timeout=20_000)
    solver.add(*statements)
    return solver.check()


@pytest.mark.parametrize("lemma", LEMMAS)
def test_the_lemma_holds_and_not_for_want_of_cases(lemma):
    given, claim = lemma()
    assert solve(given) == sat
    for part in claim.children() if is_and(claim) else [claim]:
        assert solve([*given, Not(part)]) == unsat


@pytest.mark.parametrize("lemma", LEMMAS)
def test_its_wrong_variant_is_refuted(lemma):
    given, claim = lemma(LEMMAS[lemma])
    assert solve([*given, Not(claim)]) == sat
