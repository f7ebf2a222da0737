"""What holds for every format: encodings, names, scene files, and files that are not what they seem."""

import codecs

import pytest

import pycollide as pc
from tests.formats.files import (
    FIXTURES,
    TEXT_FIXTURES,
    copy_fixtures,
    load_cleanly,
    refusal,
    scene,
    svg,
    write,
)

RESAVES = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.replace("UTF-8", "UTF-16").encode("utf-16-be"),
    "blank lines around": lambda text: f"\n\n{text}\n".encode(),
}  # fmt: skip


@pytest.mark.parametrize("resave", RESAVES)
def test_text_files_load_however_they_were_saved(tmp_path, resave):
    names = [*TEXT_FIXTURES, "scene.json"]
    pc.save(load_cleanly(FIXTURES / "level.tmx"), copy_fixtures(tmp_path) / "scene.json")
    expected = [scene(load_cleanly(tmp_path / name)) for name in names]
    for name in [*names, "tiles/ground.tsx", "tiles/coin.tx"]:
        write(tmp_path, name, RESAVES[resave]((tmp_path / name).read_text("utf-8")))
    assert [scene(load_cleanly(tmp_path / name)) for name in names] == expected


def declared(encoding, name):
    return f'<?xml version="1.0" encoding="{encoding}"?>' + svg(f'<circle id="{name}" r="1"/>')


def test_a_declared_encoding_is_used(tmp_path):
    path = write(tmp_path, "a.svg", declared("windows-1251", "стена").encode("cp1251"))
    assert load_cleanly(path)[0].name == "стена"


@pytest.mark.parametrize(
    "content",
    [
        declared("UTF-8", "café").encode("cp1252"),
        declared("UTF-8", "a").encode("utf-16"),
        declared("UTF-16", "a").encode(),
        declared("Shift_JIS", "壁").encode("shift_jis"),
        declared("hex", "a").encode(),
        '{"café": {"fixtures": []}}'.encode("cp1252"),
        "{}".encode("utf-16")[:-1],
    ],
    ids=range(7),
)
def test_text_in_another_encoding_is_refused_with_the_cure(tmp_path, content):
    message = refusal(write(tmp_path, "a.txt", content))
    assert message.startswith("a.txt, line ") and "as UTF-8" in message


@pytest.mark.parametrize("name", ["レベル 1.SVG", "drawing.svg.txt", "drawing"])
def test_the_content_decides_the_format(tmp_path, name):
    assert len(load_cleanly(str(write(tmp_path, name, (FIXTURES / "drawing.svg").read_bytes())))) == 6


@pytest.mark.parametrize("name", [*TEXT_FIXTURES, "ring.png"])
def test_everything_that_is_loaded_survives_saving(tmp_path, name):
    world = load_cleanly(FIXTURES / name)
    pc.save(world, tmp_path / "scene.json")
    again = load_cleanly(tmp_path / "scene.json")
    fields = (
        "name",
        "shape",
        "position",
        "angle",
        "group",
        "kind",
        "sensor",
        "restitution",
        "friction",
        "data",
    )
    for field in fields:
        assert [getattr(body, field) for body in again] == [getattr(body, field) for body in world]
    assert pc.inspect_file(tmp_path / "scene.json").kind == "scene"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "a.json: the file is empty"),
        (b"PK\x03\x04\xff", r"starts with 'PK\x03\x04ÿ'; expected an image, an SVG"),
        ("version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("<html/>", "the root element is <html>"),
        ("<svg><g>", "the file ends inside <g>"),
        ("[1]", "the JSON is a list"),
        ('{"name": "app"}', "the keys ['name']"),
        ('{"a": 1,\n "b": }', "a.json, line 2, column 7: this is not valid JSON"),
        ('{"a": 1, "a": 2}', "'a' appears twice"),
        ('{"a": ' + "9" * 5000 + "}", "column 7: this is not valid JSON: 99999999999999999999 is not"),
        ('{"a": {"fixtures": [{"circle": {"x": 0, "y": 0, "radius": 1}}], "m": 1e999}}', "finite"),
        ('{"format": "NaN",\n"gravity": [0, NaN]}', "line 2, column 16: this is not valid JSON: NaN is not"),
        ('{"a": [1, 2,\n]}', "comma"),
        ('{"format": "pycollide", "version": 99, "bodies": []}', "99"),
        ('{"format": "pycollide", "version": 1, "bodies": [], "wind": 3}', "wind"),
    ],
    ids=lambda value: ascii(value)[:24],
)  # fmt: skip
def test_a_file_that_cannot_be_read_is_named_with_the_cause(tmp_path, content, cause):
    message = refusal(write(tmp_path, "a.json", content))
    assert message.startswith("a.json")
    assert cause in message


def test_a_path_that_is_not_a_file_raises_the_usual_errors(tmp_path):
    with pytest.raises(FileNotFoundError):
        pc.load(tmp_path / "nothing.tmx")
    with pytest.raises(IsADirectoryError):
        pc.load(tmp_path)


def test_map_options_are_refused_for_other_files():
    with pytest.raises(ValueError, match="for Tiled maps"):
        pc.load(FIXTURES / "drawing.svg", layers={"floor": None})


def test_a_file_without_shapes_loads_with_a_warning_at_the_callers_line(tmp_path):
    with pytest.warns(pc.FormatWarning, match="no shape to load") as caught:
        assert len(pc.load(write(tmp_path, "a.svg", svg("")))) == 0
    assert caught[0].filename == __file__
