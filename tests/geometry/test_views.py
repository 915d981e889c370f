import numpy as np
import pytest

from crewplan.envs.household.room import room_of
from crewplan.envs.household.scenes.library import find_scene
from crewplan.geometry.sight import EYE_HEIGHT, blocker, sight_lines
from crewplan.geometry.views import HALF_VIEW, first_views


@pytest.mark.parametrize("scene", ["House5-1", "House9-2", "FloorPlan7", "FloorPlan203"])
def test_the_short_cuts_show_what_testing_every_line_would(scene):
    room, rng = room_of(find_scene(scene)), np.random.default_rng(0)
    cells, solids = room.floor.cells, (room.packed, room.owners)
    # Many points are in or just behind a wall, and some are below the floor.
    ground = rng.uniform(cells.min(axis=0) - 0.6, cells.max(axis=0) + 0.6, (1500, 2))
    points = np.column_stack((ground[:, 0], rng.uniform(-0.1, 2.0, len(ground)), ground[:, 1]))
    exempt = np.full((len(points), 2), -1)
    eyes = (cells[rng.integers(len(cells), size=8)] + rng.uniform(-0.02, 0.02, (8, 2))).repeat(2, axis=0)
    headings, pitches = rng.uniform(0, 360, len(eyes)), rng.choice([-15, 15, 45, np.nan], len(eyes))
    headings[-1] = np.nan

    clear = np.array(
        [[blocker(0, *eye, at, points, exempt, *solids) < 0 for at in range(1500)] for eye in eyes]
    )
    assert np.array_equal(sight_lines(eyes, points, exempt, *solids), clear)

    dx, dz = np.moveaxis(ground - eyes[:, None], 2, 0)
    aside = (np.degrees(np.arctan2(dx, dz)) - headings[:, None] + 180) % 360 - 180
    below = np.degrees(np.arctan2(EYE_HEIGHT - points[:, 1], np.hypot(dx, dz))) - pitches[:, None]
    shown = (
        (clear & ~(abs(aside) > HALF_VIEW) & ~(abs(below) > HALF_VIEW)).reshape(len(eyes), -1, 2).any(axis=2)
    )
    starts = np.arange(0, len(points), 2)
    first = first_views(
        np.column_stack((eyes, headings, pitches)), points, exempt, starts, starts + 2, *solids
    )
    assert np.array_equal(first, np.where(shown.any(axis=0), shown.argmax(axis=0), -1))
    assert 0 < np.count_nonzero(first >= 0) < len(first)
