"""`pycollide export`."""

import json
import shutil

import numpy as np
import pytest

import pycollide as pc
from pycollide.cli.main import main
from tests.formats.exports.samples import FRAMES, assert_same, hero, hull
from tests.formats.files import FIXTURES, write
from tests.formats.sheets import encoded


def command(line):
    return main(line.split())


@pytest.fixture
def art(tmp_path, monkeypatch):
    """A folder with a sheet, two sprites, and files that are neither."""
    monkeypatch.chdir(tmp_path)
    write(folder := tmp_path / "art", "gem.png", encoded(FRAMES[0]))
    write(folder, "more/strip.png", encoded(np.hstack(FRAMES[:3])))
    write(folder, "._gem.png", b"\0\5\26\7")
    write(folder, "notes.txt", "hello")
    hero(folder)
    return folder


def test_a_folder_is_traced_into_one_file_with_progress(art, capsys):
    for _ in range(2):  # the second run leaves the first one's files out
        command("export art --to sheet -o art/all.json --trace 0.5")
        assert [line.split()[0] for line in capsys.readouterr().err.splitlines()] == [
            "[1/3]",
            "[2/3]",
            "[3/3]",
        ]
    sheet = pc.load_sheet(art / "all.json")
    assert [frame.name for frame in sheet] == ["gem", *(f"walk {n}.png" for n in range(6)), "strip"]
    assert sheet["gem"].shapes == {"gem": pc.Mask.from_image(art / "gem.png").outline(tolerance=0.5)}
    assert (list(sheet[2].shapes), list(sheet.animations)) == (["hurt", "hit", "hero"], ["hero/jab"])


def test_a_folder_gives_an_exported_sheets_hitboxes_and_tells_of_a_blank_picture(art, capsys):
    write(art.parent, "drawn/blank.png", encoded(0 * FRAMES[0]))
    pc.export({"fist": pc.Circle(1, 2, 3)}, art.parent / "drawn/fist.json", "sheet")
    command("export drawn --to convex -o parts.json")
    assert "blank.png: no pixel is opaque" in capsys.readouterr().err
    assert json.loads((art.parent / "parts.json").read_text())["fist"] == [{"points": [[1, 2]], "radius": 3}]


def test_a_picture_is_cut_into_frames_and_a_conversion_is_told(art, capsys):
    command("export art/more/strip.png --to convex -o out/parts.json --frame 12x10")
    assert "warning: strip 0: a mask is written as rectangles" in capsys.readouterr().err
    parts = json.loads((art.parent / "out/parts.json").read_text())
    assert list(parts) == ["strip 0", "strip 1", "strip 2"]
    for frame, listed in zip(FRAMES, parts.values(), strict=False):
        assert_same([hull(*part.values()) for part in listed], pc.Mask(frame[:, :, 3]))


def test_a_folder_as_the_output_gets_a_file_for_each_input(art):
    shutil.copy(FIXTURES / "drawing.svg", art)
    command("export art/gem.png art/drawing.svg --to godot -o scenes/ --trace 1")
    assert sorted(path.name for path in (art.parent / "scenes").iterdir()) == ["drawing.tscn", "gem.tscn"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("art/gem.png --to convex -o art/gem.png", "one of the inputs"),
        ("art/hero.json --to phaser -o art/more/../hero.png", "one of the inputs"),
        ("art --to sheet -o art", "hero.json is one of the inputs"),
        ("art/gem.png cut.png --to convex -o out.json", "cut.png: the PNG is damaged"),
        ("art/gem.png --to convex -o out.json --frame 64x64", "so none fits"),
        ("empty --to convex -o out.json", "holds no picture"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(art, tmp_path, capsys, line, message):
    write(tmp_path, "cut.png", encoded(FRAMES[0])[:80])
    (tmp_path / "empty").mkdir()
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    assert command(f"export {line}") == 1 and message in capsys.readouterr().err
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


@pytest.mark.parametrize("option", ["--trace -1", "--trace nan", "--frame 32", "--frame 0x4", "--to unity"])
def test_a_bad_option_is_named(option, capsys):
    with pytest.raises(SystemExit):
        command(f"export a.png --to convex -o out.json {option}")
    assert f"argument {option.split()[0]}" in capsys.readouterr().err
