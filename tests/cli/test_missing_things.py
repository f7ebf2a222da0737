"""`build` refuses a game that would not play as it was made, and names the cause."""

import contextlib
import json
import shutil

import pytest

from pycollide.cli import server
from pycollide.cli.main import main, site_for
from tests.cli.test_publishing import PICTURE
from tests.cli.test_serve import get
from tests.formats.levels import ldtk
from tests.formats.levels.rasterizer import layer, level, tileset
from tests.support.servers import write_files

WITH_ART = "await load_level('a.tmx', art=True)"
MAP = level(tileset("t.png", 16, 16), tileset("spare.png", 16, 16, first=9), layer([[1]]))
DECOR = ldtk.project(ldtk.level("A", ldtk.layer("Decor", gridTiles=[ldtk.tile(0, 0, (0, 0))])))


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda files: main(["build", str(write_files(tmp_path / "app", files)), "-o", "site"])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"main.py": WITH_ART, "a.tmx": MAP}, "a.tmx shows t.png, which is missing"),
        ({"main.py": WITH_ART, "a.tmx": MAP, "t.png": "version https://git-lfs"}, "a.tmx shows t.png"),
        ({"main.py": "await load_level(name, art=True)", "b.ldtk": json.dumps(DECOR)}, "art/sheet.png"),
        ({"main.py": WITH_ART, "a.tmx": level('<tileset firstgid="1" source="../t.tsx"/>')}, "../t.tsx"),
        ({"main.py": WITH_ART, "a.tmx": "<map"}, "a.tmx, line 1"),
        ({"main.py": "x = 1\nif x\n"}, "main.py, line 2: expected ':'"),
        ({"main.py": "import rules", "rules.py": "await x"}, "rules.py, line 1: 'await' outside"),
    ],
)
def test_what_would_not_play_is_not_built(build, tmp_path, capsys, files, cause):
    assert build(files) == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize(
    ("files", "warning"),
    [
        ({"main.py": WITH_ART, "a.tmx": MAP, "t.png": PICTURE}, None),
        ({"main.py": "await load_level('a.tmx')", "a.tmx": MAP, "tool.py": "if"}, None),
        ({"main.py": WITH_ART, "a.tmx": level(), "draft.tmx": MAP}, "draft.tmx shows t.png"),
        ({"main.py": WITH_ART}, "The game loads a.tmx, which is not in its folder"),
    ],
)
def test_what_the_game_does_without_does_not_stop_a_build(build, capsys, files, warning):
    assert build(files) == 0
    errors = capsys.readouterr().err
    assert warning in errors if warning else "Warning" not in errors


def test_syntax_that_only_the_pages_python_has_is_no_error(build, capsys):
    refused = build({"main.py": 'type Name = str\ngreeting = t"hello {Name}"'})
    assert not refused if shutil.which("node") else "install Node" in capsys.readouterr().err


def test_serve_serves_a_built_site_as_it_is(build, tmp_path, capsys):
    assert build({"main.py": ""}) == 0
    assert "pycollide serve site" in capsys.readouterr().out
    with contextlib.closing(server.start(site_for(tmp_path / "site")[0], reloads=True)) as running:
        for name in ("index.html", "runtime/site.json", "licenses/NOTICE.txt"):
            assert get(running.url, f"/{name}").content == (tmp_path / "site" / name).read_bytes()
        assert get(running.url, "/runtime/loader.js").headers["Content-Type"].startswith("text/javascript")
        assert get(running.url, "/../app/main.py").status == 404
