"""`pc.export`: a sheet comes back the same, conversions are told, and no input is overwritten."""

import copy
import json
import shutil

import numpy as np
import pytest

import pycollide as pc
from tests.formats.exports.samples import FRAMES, NAMES, SAMPLES, export, hero
from tests.formats.files import FIXTURES, write
from tests.formats.sheets import encoded

pytestmark = pytest.mark.filterwarnings("error")

FORMATS = ["sheet", "phaser", "tiled", "godot", "convex"]
BOX = {"box": pc.Rect(0, 0, 4, 4)}


def described(sheet):
    frames = [(f.name, f.size, f.origin, f.duration, f.mask, f.shapes, f.slices) for f in sheet]
    return frames, {
        name: ([frame.index for frame in each.frames], each.repeat) for name, each in sheet.animations.items()
    }


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_sheet_comes_back_the_same(tmp_path):
    sheet = hero(tmp_path)
    assert pc.export(sheet, tmp_path / "out.json", "sheet") == [tmp_path / "out.json", tmp_path / "out.png"]
    assert described(pc.load_sheet(tmp_path / "out.json")) == described(sheet)


def test_an_exported_sheet_plays_the_same_frames_once_a_tool_has_reordered_them(tmp_path):
    path, _ = pc.export(hero(tmp_path).with_shapes([BOX] * 6), tmp_path / "out.json", "sheet")
    fields = json.loads(path.read_text())
    path.write_text(json.dumps(fields | {"frames": dict(reversed(fields["frames"].items()))}))
    jab = pc.load_sheet(path).animation("jab")
    assert ([frame.name[5] for frame in jab.frames], jab.repeat) == (list("1232"), 3)


def test_two_sheets_are_packed_into_one_with_their_own_names_and_animations(tmp_path):
    sheet = hero(tmp_path)
    pc.export({"a": sheet, "b": sheet}, tmp_path / "out.json", "sheet")
    (frames, animations), own = described(pc.load_sheet(tmp_path / "out.json")), described(sheet)[0]
    assert frames == own + [(f"b/{name}", *rest) for name, *rest in own]
    assert animations == {"a/jab": ([1, 2, 3, 2], 3), "b/jab": ([7, 8, 9, 8], 3)}


def test_a_sheet_holds_every_shape_and_name_exactly(tmp_path):
    shapes = SAMPLES | dict.fromkeys([*NAMES, "\0\ud800"], BOX["box"])
    pc.export(shapes, tmp_path / "out.json", "sheet")
    sheet = pc.load_sheet(tmp_path / "out.json")
    assert {frame.name: frame.shapes[frame.name] for frame in sheet} == shapes
    assert np.array_equal(sheet["mask"].mask.pixels, SAMPLES["mask"].pixels)


@pytest.mark.parametrize(
    ("format", "converted"),
    [
        ("sheet", ""),
        ("convex", "mask"),
        ("phaser", "capsule rounded point segment chain mask loop"),
        ("tiled", "capsule ring rounded mask tiles pinched"),
        ("godot", "capsule ring rounded mask tiles pinched"),
    ],
)
def test_just_the_shapes_that_a_format_cannot_hold_are_reported(tmp_path, format, converted):
    told = [name for name, shape in SAMPLES.items() if export({name: shape}, tmp_path / "out", format)]
    assert told == converted.split()


def test_hitboxes_are_named_by_frame_and_by_their_own_name_if_there_are_several(tmp_path):
    def keys(sheet):
        export(sheet, tmp_path / "out.json", "convex")
        return list(json.loads((tmp_path / "out.json").read_text()))[:3]

    sheet = hero(tmp_path)
    assert keys(sheet) == ["walk 0.png/hurt", "walk 1.png/hurt", "walk 1.png/hit"]
    assert (
        keys(sheet.with_shapes([BOX] * 6)) == keys(sheet.with_shapes([{}] * 6)) == [f.name for f in sheet[:3]]
    )


def test_bodies_of_one_name_or_none_are_all_written_where_they_are(tmp_path):
    world = pc.World()
    for x, name in enumerate(["coin", "coin", None, "coin 2"]):
        world.add(pc.Circle(0, 0, 1), (x, 5), name=name)
    assert "coin: the name is taken" in export(world, tmp_path / "out.json", "convex")[0]
    parts = json.loads((tmp_path / "out.json").read_text())
    assert {name: part["points"] for name, (part,) in parts.items()} == {
        "coin": [[0, 5]],
        "coin 2": [[1, 5]],
        "body 2": [[2, 5]],
        "coin 2 2": [[3, 5]],
    }


@pytest.mark.parametrize("format", FORMATS)
def test_no_input_is_overwritten(tmp_path, format):
    sheet, bodies = hero(tmp_path), shutil.copy(FIXTURES / "bodies.json", tmp_path)
    pc.export(sheet, tmp_path / "again.json", "sheet")
    (tmp_path / "link.json").symlink_to(tmp_path / "again.json")
    again, before = pc.load_sheet(tmp_path / "again.json"), files_in(tmp_path)
    for thing, name in [
        (sheet, "hero.json"),
        (sheet, "hero.png"),
        (again, "link.json"),
        (pc.load(bodies), bodies),
        (pc.load(tmp_path / "again.json"), "again.json"),
        ({"copy": copy.deepcopy(pc.load(tmp_path / "link.json"))}, "again.json"),
        (pc.load(tmp_path / "again.json"), "again.png"),
    ]:
        with pytest.raises(ValueError, match="export to another name"):
            pc.export(thing, tmp_path / name, format)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_replaces_its_own_earlier_files_and_no_other_picture(tmp_path, format):
    art = write(tmp_path, "out.png", encoded(FRAMES[0]))
    first = pc.export({"bodies": pc.Rect(0, 0, 9, 9)}, tmp_path / "out.any", format)
    before = files_in(tmp_path)
    assert pc.export(BOX, tmp_path / "out.any", format) == first
    assert [path for path, data in files_in(tmp_path).items() if data == before[path]] == [art]


def test_the_picture_of_an_export_is_kept_for_a_world_that_was_loaded_from_it(tmp_path, monkeypatch):
    _, picture = pc.export(hero(tmp_path), tmp_path / "out.json", "sheet")
    monkeypatch.chdir(tmp_path)
    world, before = pc.load("out.png"), picture.read_bytes()
    monkeypatch.chdir(tmp_path.parent)
    world[0].shape = BOX["box"]
    assert pc.export(world, tmp_path / "out.json", "sheet")[1].name == "out-2.png"
    assert picture.read_bytes() == before


def test_a_picture_that_is_beside_the_export_is_used_as_it_is(tmp_path):
    art = write(tmp_path, "hero.png", data := encoded(np.hstack(FRAMES)))
    assert pc.export(pc.load_sheet(art, (12, 10)), tmp_path / "hero.json", "sheet")[1:] == [art]
    pc.export(BOX, tmp_path / "hero.json", "sheet")
    assert art.read_bytes() == data


@pytest.mark.parametrize(
    ("thing", "name", "format", "error", "message"),
    [
        (BOX, "a", "unity", ValueError, "one of sheet, phaser, tiled, godot, convex, not 'unity'"),
        (BOX["box"], "a", "convex", TypeError, "a Sheet, a World or {name: Shape}"),
        ({1: BOX["box"]}, "a", "convex", TypeError, "each name must be text"),
        ({}, "a", "convex", ValueError, "nothing to export"),
        (BOX, "gone/a", "sheet", FileNotFoundError, "gone/a"),
        (BOX, "", "sheet", OSError, "directory"),
        (SAMPLES, "a", "tiled", pc.FormatWarning, "round corners"),
    ],
)
def test_a_call_that_raises_writes_nothing(tmp_path, thing, name, format, error, message):
    (folder := tmp_path / "out").mkdir()
    with pytest.raises(error, match=message):
        pc.export(thing, folder / name, format)
    assert list(tmp_path.rglob("*")) == [folder]
