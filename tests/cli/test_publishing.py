"""A site holds what its game uses, and nothing else of the folder."""

import contextlib
import json

import pytest

from pycollide.cli import server
from pycollide.cli.archives import unpack
from pycollide.cli.main import main
from pycollide.cli.site import STARTER, app_site, files_in
from tests.cli.test_serve import get
from tests.formats.levels.rasterizer import layer, level, noise, png, tileset
from tests.support.servers import write_files

PICTURE = png(noise(16, 16, 1))
PRIVATE = {
    **dict.fromkeys(["secrets.toml", "id_rsa", "deploy.pem", "prod.env", "notes.txt", "main.py~"], "hush"),
    **dict.fromkeys(["server.py", "tools/deploy.py", "level.tmx.bak", "art/hero.aseprite"], "hush = 1"),
    **dict.fromkeys(["art/hills.psd", "backups/index.html", "old.zip", "App.tsx", "game.db"], "hush"),
    "credentials.json": '{"object": {"hush": 1}}',
    "export.json": '{"format": "hush", "bodies": []}',
    "server.js": 'const hush = require("./export.json")',
}


def published(tmp_path, files):
    """What the site has of these files."""
    site = app_site(write_files(tmp_path, {"main.py": ""} | files))
    return site.sources().keys() - {"main.py", "index.html", "pyscript.toml"}


def test_nothing_private_is_anywhere_in_a_site_and_build_lists_it(tmp_path, capsys):
    assert main(["new", str(tmp_path / "game")]) == 0
    write_files(tmp_path / "game", PRIVATE | {f"drafts/{number}.md": "hush" for number in range(9)})
    assert main(["build", str(tmp_path / "game"), "-o", str(tmp_path / "site"), "--zip"]) == 0
    files = unpack((tmp_path / "site.zip").read_bytes())
    assert files.keys() == files_in(tmp_path / "site").keys()
    own = {name for name in files if not name.startswith(("runtime/", "licenses/"))}
    assert own == {*files_in(STARTER), "pyscript.toml"}
    assert unpack(files["runtime/app.zip"]).keys() == {"main.py"}
    assert [name for name in PRIVATE if f'"{name}"'.encode() in files["runtime/site.json"]] == []
    listed = {line.strip() for line in capsys.readouterr().out.splitlines()}
    assert {*PRIVATE, "drafts/ (9 files)"} <= listed


def test_what_is_for_pages_is_published_by_its_kind(tmp_path):
    names = "a/b.PNG c.ogg d.woff2 help.html e.css f.js g.wasm secret-key.png CNAME art/LICENSE.txt"
    files = dict.fromkeys(names.split(), "")
    files |= {name: (STARTER / name).read_bytes() for name in ("hero.json", "hero.png")}
    files |= {"maps/1.tmx": level('<tileset firstgid="1" source="../t.tsx"/>'), "t.tsx": tileset("", 8, 8)}
    assert published(tmp_path, files) == files.keys()


@pytest.mark.parametrize(
    "program",
    [
        "from game import rules",
        "\ufeffimport os, game.rules as r",
        "import os; import game.rules",
        "def f():\r\n    from game \\\r\n    import rules",
        "try: import gone\nexcept ImportError: import game.rules",
        "if __name__ == '__main__':\n    import game.rules",
        "import importlib\nimportlib.import_module(f'game.r{name}')",
    ],
)
def test_python_is_published_if_the_main_file_imports_it(tmp_path, program):
    unused = '\n# import server\n"""import server"""\nif TYPE_CHECKING:\n    import server'
    files = {"game/__init__.py": "", "game/rules.py": "from .sums import add", "game/sums.py": ""}
    others = {"main.py": program + unused, "server.py": "import game.admin", "game/admin.py": ""}
    assert published(tmp_path, files | others) == files.keys()


@pytest.mark.parametrize(
    "files",
    [
        {"main.py": "await pyfetch('./Data/Words%201.txt?fresh')"},
        {"main.py": "await pyfetch(f'data/words {number}.txt')"},
        {"main.py": "await pyfetch('data/words ' + str(number) + '.txt')"},
        {"main.py": "def get(name): return pyfetch(f'data/{name}')\nget('words 1.txt')"},
        {"main.py": """run_js("fetch('data/words 1.txt')")"""},
        {"main.py": "load_script('js/a.js')", "js/a.js": "fetch(`data/words ${n}.txt`)"},
        {"help/index.html": "<a href=../data/words%201.txt>"},
        {"pyscript.toml": '[files]\n"{D}" = "./data"\n"{D}/words 1.txt" = ""'},
        {"pyscript.toml": 'publish = ["data/w*.txt"]'},
        {"pyscript.toml": 'publish = ["**/words 1.txt"]'},
    ],
)
def test_a_data_file_is_published_if_the_app_names_it(tmp_path, files):
    data = dict.fromkeys(["data/words 1.txt", "data/notes.txt", "other/words 2.txt"], "")
    assert published(tmp_path, data | files) - files.keys() == {"data/words 1.txt"}


@pytest.mark.parametrize(
    "files",
    [
        {"main.py": "# see 'notes.txt'\n'''and 'notes.txt' again'''"},
        {"main.py": "if on_desktop: open('notes.txt')"},
        {"main.py": "await pyfetch(f'{name}.txt'), 'Read notes.txt first', 'credentials.json'"},
        {"index.html": '<!-- <a href="notes.txt"> -->', "unused.js": "fetch('notes.txt')"},
    ],
)
def test_a_passing_mention_publishes_nothing(tmp_path, files):
    assert published(tmp_path, {"notes.txt": "", "credentials.json": ""} | files) <= files.keys()


def test_serve_says_how_to_add_a_file_and_that_works(tmp_path, capsys):
    write_files(tmp_path, {"main.py": "", "data/words.txt": "one two"})
    with contextlib.closing(server.start(app_site(tmp_path))) as running:
        refused = get(running.url, "/data/words.txt")
        advice = 'publish = ["data/words.txt"]'
        assert refused.status == 404 and advice.encode() in refused.content
        assert advice in capsys.readouterr().err
        write_files(tmp_path, {"pyscript.toml": advice})
        assert get(running.url, "/data/words.txt").content == b"one two"
        assert "publish" not in json.loads(get(running.url, "/runtime/site.json").content)["config"]


@pytest.mark.parametrize("name", ["id_rsa", "key.png", "page.html", "key.svg"])
def test_a_map_cannot_pass_off_another_file_as_its_picture(tmp_path, serve, name):
    parts = tileset(f"../{name}", 16, 16), tileset("../real.png", 16, 16, first=2), layer([[1, 2]])
    files = {name: "<html><svg/>" if "html" in name else "hush", "real.png": PICTURE}
    write_files(tmp_path, files | {"app/a.tmx": level(*parts), "app/main.py": "draw_level"})
    url = serve(tmp_path / "app" / "a.tmx")
    assert json.loads(get(url, "/opened/").content) == ["opened/app/a.tmx", "opened/real.png"]
    taken = {path.name for path in app_site(tmp_path / "app").sources().values()}
    assert "real.png" in taken and name not in taken
