"""Named hitboxes through cutting, scaling, storage and export."""

import json

import numpy as np
import pytest
from PIL import Image

import pycollide as pc
from tests.formats.exports.samples import hero
from tests.playground.logic.bench import editor_for, run, type_in
from tests.playground.logic.test_document import drag
from tests.support.servers import write_files
from web.importing import loose
from web.importing.sheets import sprite_of
from web.model import compounds, edits, hitboxes
from web.model.document import Document
from web.model.pictures import Picture, still_of
from web.storage.exports import Export
from web.storage.scene_text import arranged_text, present_text, read_scene


def editor_with(picture):
    editor = editor_for(Document(pc.World(), "Test"))
    loose.add_laid_out(editor.document, [loose.pictured(picture, "hero")], None)
    return editor


def imported(sheet):
    images = [
        still_of(np.repeat(255 * frame.mask.pixels[:, :, None], 4, 2).astype(np.uint8)) for frame in sheet
    ]
    return editor_with(sprite_of(sheet, images))


def press(editor, *commands):
    for command in commands:
        editor.document.edit(hitboxes.command(editor.document, 0, command))


def exported(document, folder):
    export = Export(document, "sheet", whole_scene=False)
    assert list(export.prepare()) == ["hero"]
    files, notes = export.write()
    assert notes == []
    return pc.load_sheet(write_files(folder, files) / "hero-sheet.json")


def test_frames_of_any_size_and_pivot_keep_all_they_had_through_storage_and_export(tmp_path):
    Image.new("RGBA", (5, 7), (9, 9, 9, 0)).save(tmp_path / "dot.png")
    dot = pc.load_sheet(tmp_path / "dot.png", (5, 7), origin=(2.5, 7))
    pc.export({"a": hero(tmp_path), "b": dot}, tmp_path / "both.json", "sheet")
    sheet = pc.load_sheet(tmp_path / "both.json")
    editor = imported(sheet)
    edits.resize(editor.document, editor.world[0], (2, 4))
    document = read_scene(present_text(editor.document), "")
    document.selection = [0]
    again = exported(document, tmp_path / "out")
    for aspect in ("name", "size", "origin", "duration", "mask", "shapes"):
        assert [getattr(frame, aspect) for frame in again] == [getattr(frame, aspect) for frame in sheet], (
            aspect
        )
    assert {name: (each.direction, each.repeat) for name, each in again.animations.items()} == {
        "a/jab": ("pingpong", 3)
    }


def test_a_traced_hitbox_comes_back_as_one_that_the_slider_changes(tmp_path):
    editor = imported(hero(tmp_path))
    press(editor, "add", "trace-all")
    type_in(editor, "Hitbox", 0.25)
    picture = imported(exported(editor.document, tmp_path / "out")).document.pictures[0]
    assert [still.shapes["box 1"] for still in picture.reel.stills] == [None] * 6
    assert [picture.shapes(n) for n in range(6)] == [editor.document.pictures[0].shapes(n) for n in range(6)]


def test_a_box_drawn_in_a_run_on_a_turned_and_scaled_sprite_lands_on_its_frames_pixels(tmp_path):
    editor = imported(hero(tmp_path))
    body = editor.world[0]
    edits.resize(editor.document, body, (10, 10))
    body.position, body.angle = (0, 0), np.pi / 2
    press(editor, "add")
    run(editor, 15)  # into the second frame of the tag, which is the sheet's third
    drag(editor, (-11, 9), (-39, 31), tool="box")
    picture = read_scene(arranged_text(editor.document), "").pictures[0]
    assert [picture.shapes(n).get("box 1") for n in range(4)] == [None, None, pc.Rect(10, 10, 20, 30), None]


def test_cutting_gives_a_drawn_hitbox_to_the_frame_that_it_is_on():
    editor = editor_with(Picture.of(still_of(np.full((10, 30, 4), 255, np.uint8))))
    editor.pixel = 0.1
    press(editor, "add")
    drag(editor, (12, 2), (18, 8), tool="box")
    type_in(editor, "Cut into frames of", "10")
    frames = [editor.document.pictures[0].shapes(n) for n in range(3)]
    assert [frame.get("hit") for frame in frames] == [None, pc.Rect(2, 2, 6, 6), None]
    assert [frame["body"].area for frame in frames] == [100] * 3


def test_a_sprite_keeps_its_hitboxes_in_a_compound(tmp_path):
    document = imported(hero(tmp_path)).document
    picture = document.pictures[0]
    document.select([document.world[0], document.world.add(pc.Circle(0, 0, 3))])
    compounds.combine(document)
    document = read_scene(present_text(document), "")
    document.select(document.world)
    compounds.split(document)
    assert list(document.pictures.values()) == [picture]


def test_split_leaves_a_sprite_whose_hitbox_is_missing_or_in_islands(tmp_path):
    editor = imported(hero(tmp_path))
    for command in ("add", "trace"):
        press(editor, command)
        assert isinstance(editor.world[0].shape, pc.Compound)
        compounds.split(editor.document)
        assert len(editor.world) == len(editor.document.pictures) == 1


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda editor: type_in(editor, "Hitbox name", "hit"), "another hitbox is called"),
        (lambda editor: type_in(editor, "Hitbox name", " "), "enter a name"),
        (lambda editor: type_in(editor, "Left", 500), "meet or cross"),
        (lambda editor: press(editor, "add", "copy-next"), "Draw or trace it first"),
        (lambda editor: press(editor, "delete", "delete"), "keeps one hitbox"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(tmp_path, act, cause):
    with pytest.raises(ValueError, match=cause):
        act(imported(hero(tmp_path)))


@pytest.mark.parametrize(
    "change",
    [
        {"tested": "x"},
        {"hitboxes": []},
        {"hitboxes": [3]},
        {"endings": {"x": ["forward", 1]}},
        {"playing": ["x", 0]},
    ],
)
def test_damaged_hitboxes_are_a_warning_and_leave_the_bodies(tmp_path, change):
    scene = json.loads(present_text(imported(hero(tmp_path)).document))
    scene["pictures"]["bodies"][0] |= change
    document = read_scene(json.dumps(scene), "")
    assert len(document.world) == 1 and "pictures could not be read" in document.warnings[0]
