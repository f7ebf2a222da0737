"""Path data that is well formed gives the segments that svg.path's own parser gives."""

import random

from svg.path import parse_path

from pycollide.formats.svg.paths import read_path

NUMBERS = {"m": 2, "l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2, "a": 2, "z": 0}


def random_command(rng, letter):
    words = [rng.choice([letter, letter.upper()])]
    for _ in range(rng.randint(1, 3)):
        if letter == "a":
            words += [rng.randint(0, 50), rng.randint(1, 50), rng.randint(-90, 90), *rng.choices("01", k=2)]
        words += [rng.uniform(-99, 99) for _ in range(NUMBERS[letter])]
    return " ".join(map(str, words))


def test_random_paths_give_the_same_segments():
    rng = random.Random(0)
    for _ in range(300):
        text = " ".join(random_command(rng, letter) for letter in ["m", *rng.choices(list(NUMBERS), k=8)])
        assert read_path(text) == list(parse_path(text)), text
