"""The laws of motion, in every frame of a few random scenes. `python run.py test-laws` plays many more."""

import numpy as np
import pytest

from tests.laws import PLAYS


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("play", PLAYS, ids=lambda play: play.__name__)
def test_a_random_scene_keeps_the_laws(play, seed):
    play(np.random.default_rng(seed))
