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
    ],
)
def test_a_rare_scene_keeps_the_laws(name, seed):
    [play] = [each for each in PLAYS if each.__name__ == name]
    play(np.random.default_rng(seed))
