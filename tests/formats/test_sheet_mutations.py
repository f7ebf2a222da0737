"""A damaged sheet either loads, and then all of it can be used, or raises FormatError."""

import random
import warnings

import pycollide as pc
from tests.formats.sheets import drawn_frames, hashed, packed, slice_key, write_sheet
from tests.formats.test_mutations import change_bytes, change_token, change_value

ROUNDS = 600


def test_a_damaged_sheet_loads_or_raises_format_error(tmp_path):
    picture, entries = packed(drawn_frames(3), trim=True, turn=True)
    entries[0]["pivot"] = {"x": 0.5, "y": 1}
    rest = {
        "size": {"w": 60, "h": 20},
        "frameTags": [{"name": "a", "from": 0, "to": 2, "direction": "pingpong", "repeat": "2"}],
        "slices": [{"name": "hit", "keys": [slice_key(1, 2, 3, 4, 5)]}],
        "root": {"animations": {"b": ["walk 1.png"]}},
    }
    forms = [write_sheet(tmp_path, picture, form(entries), **rest).read_bytes() for form in (list, hashed)]
    path, loaded = tmp_path / "hero.json", 0
    for seed in range(ROUNDS):
        chance = random.Random(seed)
        path.write_bytes(chance.choice([change_bytes, change_token, change_value])(forms[seed % 2], chance))
        try:
            with warnings.catch_warnings(action="ignore", category=pc.FormatWarning):
                sheet, world = pc.load_sheet(path), pc.load(path)
        except pc.FormatError as error:
            assert str(error).startswith("hero.json"), seed
        else:
            assert [frame.mask for frame in sheet] == [body.shape for body in world], seed
            assert all(box.area > 0 for frame in sheet for box in frame.slices.values()), seed
            assert all(each.at(7.3) in sheet for each in sheet.animations.values()), seed
            loaded += 1
    assert 0 < loaded < ROUNDS
