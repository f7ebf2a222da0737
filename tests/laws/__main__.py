"""`python run.py test-laws [FIRST_SEED] [COUNT] [PLAY...]` plays many more scenes than the tests do."""

import sys

import numpy as np

from tests.laws import PLAYS

first, count = [int(word) for word in sys.argv[1:3]] + [100, 1000][len(sys.argv[1:3]) :]
plays = [play for play in PLAYS if play.__name__ in sys.argv[3:] or len(sys.argv) < 4]
broken = 0
for seed in range(first, first + count):
    for play in plays:
        try:
            play(np.random.default_rng(seed))
        except AssertionError as error:
            broken += 1
            print(f"seed {seed}, {play.__name__}: {error}", flush=True)
print(f"{count * len(plays) - broken} passed, {broken} failed")
sys.exit(bool(broken))
