import io
from types import SimpleNamespace

import numpy as np
from PIL import Image

from crewplan.envs.household.ai2thor.film import Film, picture


def test_the_cloud_renderers_overhead_frame_has_a_fourth_channel(tmp_path):
    above = np.full((8, 8, 4), (255, 0, 0, 128), np.uint8)
    views = [SimpleNamespace(frame=np.zeros((8, 8, 3), np.uint8), third_party_camera_frames=[above])]
    shown = Image.open(io.BytesIO(picture(views, 0, overhead=True)))
    assert (shown.size, shown.getpixel((12, 4))) == ((16, 8), (255, 0, 0))
    film = Film(tmp_path / "film.gif")
    film.add(views)
    film.save()
    with Image.open(tmp_path / "film.gif") as saved:
        assert saved.size == (16, 8)
