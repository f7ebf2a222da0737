import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import pycollide as pc
from pycollide.cli import check
from tests.formats.files import FIXTURES, svg, tile_layer, tmx, write
from tests.formats.levels.ldtk import two_levels


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        capture_output=True,
        text=True,
        cwd=Path(pc.__file__).parents[1],
        env=os.environ | environment,
    )


def test_the_command_lists_bodies_and_static_overlaps_as_json():
    result = python("-m", "pycollide", "check", FIXTURES / "bodies.json", "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, result.stderr, report["warnings"]) == (0, "", [])
    assert report["bodies"][1] == {
        "id": 1, "name": "pickup", "group": "default", "kind": "static", "sensor": True,
        "shape": "circle", "bounds": [115, 15, 145, 45],
    }  # fmt: skip
    assert report["overlaps"] == [
        {"a": 0, "b": 1, "depth": pytest.approx(5), "normal": pytest.approx([1, 0])}
    ]


def test_the_text_report_tells_touching_from_overlapping(tmp_path, capsys):
    shapes = "".join(f'<rect id="r{x}" x="{x}" width="10" height="10"/>' for x in (0, 10, 17, 50))
    assert check.run(write(tmp_path, "a.svg", svg(shapes + "<text/>")), False) == 0
    out, err = capsys.readouterr()
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert lines[0].endswith("a.svg: 4 bodies")
    assert "2 r17 default static rect 17, 0, 27, 10" in lines
    assert lines[-3:] == ["2 pairs overlap or touch", "0 r0 1 r10 touching", "1 r10 2 r17 depth 3"]
    assert err.startswith("warning: a.svg, line 2: text is skipped")


@pytest.mark.parametrize(("name", "cause"), [("bad.svg", "not valid XML"), ("gone.svg", "No such file")])
def test_an_unreadable_file_fails_with_one_line(tmp_path, capsys, name, cause):
    write(tmp_path, "bad.svg", "<svg")
    assert check.run(tmp_path / name, True) == 1
    out, err = capsys.readouterr()
    assert cause in json.loads(out)["error"]
    assert err.count("\n") == 1
    assert name in err


def test_names_cannot_steer_or_break_the_terminal(tmp_path):
    entry = {"fixtures": [{"circle": {"x": 0, "y": 0, "radius": 1}}]}
    path = write(tmp_path, "a.json", {"\x1b[2J壁\n": entry})
    result = python("-m", "pycollide", "check", path, PYTHONIOENCODING="ascii")
    assert result.returncode == 0
    assert r"\x1b[2J\u58c1\n" in result.stdout


def test_a_library_is_imported_only_when_its_format_is_opened():
    script = """
import sys, pycollide
for path in sys.argv[1:]:
    pycollide.load(path)
    print(*sorted({"png", "svg.path", "tinycss2", "PIL", "backports.zstd"} & sys.modules.keys()))
"""
    result = python("-c", script, *(FIXTURES / name for name in ("level.tmx", "ring.png", "drawing.svg")))
    assert result.stdout.splitlines() == ["", "png", "png svg.path tinycss2"]


def test_one_level_of_a_project_can_be_checked(tmp_path, capsys):
    assert check.run(write(tmp_path, "game.ldtk", two_levels()), True, "Cave") == 0
    report = json.loads(capsys.readouterr().out)
    assert [body["name"] for body in report["bodies"]] == ["Walls", "Door"]
    assert [(pair["a"], pair["b"], pair["depth"]) for pair in report["overlaps"]] == [(0, 1, 2)]
    assert check.run(tmp_path / "game.ldtk", False, "Moon") == 1
    assert "no level 'Moon'; it has 'Start', 'Cave'" in capsys.readouterr().err


def test_large_layers_are_told_apart_without_a_depth(tmp_path, capsys):
    def one_cell(column):
        return tile_layer(",".join(str(int(at == column)) for at in range(4900)), 70, 70)

    path = write(tmp_path, "a.tmx", tmx("".join(map(one_cell, (0, 0, 1, 9)))))
    assert check.run(path, True) == 0
    pairs = json.loads(capsys.readouterr().out)["overlaps"]
    assert [(pair["a"], pair["b"], pair["depth"]) for pair in pairs] == [(0, 1, None), (0, 2, 0), (1, 2, 0)]
    assert check.run(path, False) == 0
    assert [line.split()[-1] for line in capsys.readouterr().out.splitlines()[-3:-1]] == [
        "overlapping",
        "touching",
    ]
