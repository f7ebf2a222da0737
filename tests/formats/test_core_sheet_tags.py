"""Aseprite counts a tag's frames within its own sprite, however the sheet was exported."""

import numpy as np
import pytest

import pycollide as pc
from tests.formats.sheets import slice_key, write_sheet

pytestmark = pytest.mark.filterwarnings("error")


def exported(folder, strips, tags, ending=".aseprite", **meta):
    """`strips` has the number of frames of each stem."""
    names = [f"{stem} {number}{ending}" for stem, count in strips.items() for number in range(count)]
    frames = {name: {"frame": {"x": x, "y": 0, "w": 1, "h": 1}} for x, name in enumerate(names)}
    listed = [{"name": name, "from": first, "to": last} for name, first, last in tags]
    picture = np.zeros((1, len(names), 4), np.uint8)
    return pc.load_sheet(write_sheet(folder, picture, frames, frameTags=listed, **meta))


def played(sheet):
    return {name: [frame.index for frame in each.frames] for name, each in sheet.animations.items()}


IDLE_RUN = [("idle", 0, 1), ("run", 2, 4)]
NESTED = [("all", 1, 4), ("idle", 1, 2), ("run", 3, 4)]
CASES = {
    "the last tag alone": ({"hero #run": 3}, IDLE_RUN, {"run": [0, 1, 2]}),
    "the first tag alone": ({"hero #idle": 2}, IDLE_RUN, {"idle": [0, 1]}),
    "an outer tag alone": ({"hero #all": 4}, NESTED, {"all": [0, 1, 2, 3], "idle": [0, 1], "run": [2, 3]}),
    "split tags": (
        {"hero #all": 4, "hero #idle": 2, "hero #run": 2},
        NESTED,
        {"all": [0, 1, 2, 3], "idle": [4, 5], "run": [6, 7]},
    ),
    "split tags without empty frames": (
        {"a #idle": 1, "a #run": 3},
        IDLE_RUN,
        {"idle": [0], "run": [1, 2, 3]},
    ),
    "frames named by their inner tag": (
        {"hero #all": 1, "hero #run": 2},
        [("all", 0, 2), ("run", 1, 2)],
        {"all": [0, 1, 2], "run": [1, 2]},
    ),
    "split layers": ({"a (ink)": 5, "a (paint)": 5}, IDLE_RUN, {"idle": [0, 1], "run": [2, 3, 4]}),
    "two sprites": (
        {"hero": 2, "slime": 2},
        [("run", 0, 1), ("ooze", 0, 1)],
        {"run": [0, 1], "ooze": [2, 3]},
    ),
    "two sprites with one name for a tag": (
        {"hero": 5, "slime": 3},
        [*IDLE_RUN, ("idle", 1, 2)],
        {"hero/idle": [0, 1], "run": [2, 3, 4], "slime/idle": [6, 7]},
    ),
    "two sprites with split tags": (
        {"hero #idle": 2, "slime #idle": 1},
        [("idle", 0, 1), ("idle", 3, 3)],
        {"hero/idle": [0, 1], "slime/idle": [2]},
    ),
    "a sprite with no tags first": ({"logo": 1, "hero": 5}, IDLE_RUN, {"idle": [1, 2], "run": [3, 4, 5]}),
    "tags counted through the sheet": ({"a": 2, "b": 3}, IDLE_RUN, {"idle": [0, 1], "run": [2, 3, 4]}),
}


@pytest.mark.parametrize("case", CASES)
def test_each_tag_plays_its_own_frames(tmp_path, case):
    strips, tags, expected = CASES[case]
    assert played(exported(tmp_path, strips, tags)) == expected


def test_frames_named_after_their_tags_in_a_format_of_ones_own(tmp_path):
    sheet = exported(
        tmp_path, {"hero_run": 2, "slime_ooze": 2}, [("hero_run", 0, 1), ("slime_ooze", 0, 1)], ""
    )
    assert played(sheet) == {"hero_run": [0, 1], "slime_ooze": [2, 3]}


def test_a_tag_that_could_be_either_sprites_is_reported(tmp_path):
    with pytest.warns(pc.FormatWarning, match="which sprite a tag belongs to, so this one is hero's"):
        assert played(exported(tmp_path, {"hero": 2, "slime": 2}, [("run", 0, 1)])) == {"run": [0, 1]}


def test_slices_count_within_the_sprite_too(tmp_path):
    slices = [{"name": "hit", "keys": [slice_key(3, 0, 0, 1, 1), slice_key(4, 0, 0, 0, 0)]}]
    sheet = exported(tmp_path, {"hero #run": 3}, IDLE_RUN, slices=slices)
    assert [list(frame.slices) for frame in sheet] == [[], ["hit"], []]
    with pytest.warns(pc.FormatWarning, match="which sprite a slice belongs to"):
        exported(tmp_path, {"hero": 5, "slime": 2}, [], slices=slices)
