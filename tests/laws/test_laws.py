"""The laws of motion, in every frame of a few random scenes. `python run.py test-laws` plays many more."""

import numpy as np
import pytest

from tests.laws import PLAYS


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("play", PLAYS, ids=lambda play: play.__name__)
def test_a_random_scene_keeps_the_laws(play, seed):
    play(np.random.default_rng(seed))


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        pytest.param("thrown_bodies", 1060, id="a segment slides on a turning body"),
        pytest.param("thrown_bodies", 1072, id="a point slides on a turning body"),
        pytest.param("impossible_joints", 1015, id="projection undoes a path in every step"),
        pytest.param("spent_budgets", 1059, id="a heavy shot squeezes light boards"),
        pytest.param("thrown_bodies", 2061, id="a turning segment slides on a wall"),
        pytest.param("thrown_bodies", 2163, id="a turning wire slides on a wall"),
        pytest.param("thrown_bodies", 2965, id="a washer lands on a point"),
        pytest.param("buried_body", 1497, id="a triangle is eased out from under a rock"),
        pytest.param("buried_body", 3912, id="a diamond has no straight way out"),
        pytest.param("impossible_joints", 2216, id="a spring pulls on a body that waits"),
        pytest.param("impossible_joints", 2379, id="a joined body becomes light under its load"),
        pytest.param("impossible_joints", 3252, id="a rod all but opposes the floor"),
        pytest.param("impossible_joints", 3325, id="a long gap is closed against a wall"),
        pytest.param("jointed_bodies", 3355, id="doubled sliders are caught against the floor"),
        pytest.param("cut_wall", 3225, id="a seam of the body meets a seam of the floor"),
        pytest.param("jointed_bodies", 6080, id="a point is driven into a star's corner"),
        pytest.param("jointed_bodies", 2334, id="a wheel is far from a light chassis"),
    ],
)
def test_a_rare_scene_keeps_the_laws(name, seed):
    [play] = [each for each in PLAYS if each.__name__ == name]
    play(np.random.default_rng(seed))
