"""What `pycollide serve` serves, and what it refuses."""

import http.client
import json
import socket
import sys
from urllib.parse import urlsplit

import pytest

from pycollide.cli.archives import unpack
from pycollide.cli.main import main
from tests.support.servers import ROOT, serving, write_files


def get(url, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    response.content = response.read()
    connection.close()
    return response


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    files = {"main.py": "import game.rules", "art/é ship.svg": "<svg/>", "game/rules.py": "y = 2"}
    private = [
        ".env",
        ".git/config",
        "env/pyvenv.cfg",
        "env/lib/big.py",
        "node_modules/a.js",
        "../secret.txt",
    ]
    folder = write_files(tmp_path_factory.mktemp("serve") / "app", files | dict.fromkeys(private, "private"))
    (folder / "link.txt").symlink_to(folder.parent / "secret.txt")
    return folder


@pytest.fixture(scope="module")
def url(app):
    with serving(sys.executable, "-m", "pycollide", "serve", app, cwd=ROOT) as address:
        yield address


def test_it_serves_the_app_on_loopback(url):
    assert urlsplit(url).hostname == "127.0.0.1"
    assert b"runtime/loader.js" in get(url, "/").content
    assert get(url, "/art/%C3%A9%20ship.svg?v=2").content == b"<svg/>"
    assert get(url, "/runtime/loader.js").headers["Content-Type"].startswith("text/javascript")
    assert unpack(get(url, "/runtime/app.zip").content).keys() == {"main.py", "game/rules.py"}


@pytest.mark.parametrize(
    "path",
    [
        *("/.env", "/.git/config", "/env/lib/big.py", "/node_modules/a.js", "/link.txt", "/art/", "/%00"),
        *("/../secret.txt", "/%2e%2e/secret.txt", "/art/../../secret.txt", "/..%5csecret.txt"),
    ],
)
def test_it_serves_nothing_else(url, path):
    assert get(url, path).status == 404


def test_it_answers_only_to_its_own_host_names(url):
    assert get(url, "/main.py", Host="example.test").status == 403
    assert get(url, "/main.py", Host="localhost:1234").status == 200


def test_a_reload_shows_edits_and_skips_what_is_unchanged(app, url):
    tag = {"If-None-Match": get(url, "/runtime/app.zip").headers["ETag"]}
    assert get(url, "/runtime/app.zip", **tag).status == 304
    write_files(app, {"game/rules.py": "y = 3"})
    assert unpack(get(url, "/runtime/app.zip", **tag).content)["game/rules.py"] == b"y = 3"


def test_the_playground_does_not_serve_the_rest_of_the_checkout(playground_url):
    assert get(playground_url, "/web/main.py").status == 200
    for path in ("/pyproject.toml", "/tests/conftest.py", "/.git/HEAD"):
        assert get(playground_url, path).status == 404


def test_a_file_is_served_with_what_it_refers_to_and_no_more(serve, tmp_path):
    level = (
        '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">'
        '<tileset firstgid="1" source="../art/tiles.tsx"/></map>'
    )
    tiles = '<tileset name="tiles" tilewidth="8" tileheight="8" tilecount="1" columns="1">'
    tiles += '<image source="tiles.png" width="8" height="8"/></tileset>'
    write_files(tmp_path, {"art/tiles.png": b"\x89PNG", "art/other.png": "private"})
    write_files(tmp_path, {"maps/one #1.tmx": level, "art/tiles.tsx": tiles, "maps/other.tmx": level})
    url = serve(tmp_path / "maps" / "one #1.tmx")
    assert url.endswith("/?open=opened/maps/one%20%231.tmx")
    assert get(url, "/opened/maps/one%20%231.tmx").content == level.encode()
    assert get(url, "/opened/art/tiles.tsx").content == tiles.encode()
    assert get(url, "/opened/Art/Tiles.TSX").content == tiles.encode()
    assert get(url, "/opened/maps/other.tmx").status == 404
    assert get(url, "/opened/art/tiles.png").content == b"\x89PNG"
    listed = ["opened/maps/one #1.tmx", "opened/art/tiles.tsx", "opened/art/tiles.png"]
    assert json.loads(get(url, "/opened/").content) == listed


def test_a_busy_port_says_what_to_do(app, capsys):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert main(["serve", str(app), "--port", str(port), "--no-open"]) == 1
    assert f"Port {port} is in use by another program. Choose another with --port" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "message"), [("nothing", "does not exist"), ("empty", "has no main.py"), ("bad.tmx", "bad.tmx")]
)
def test_what_cannot_be_served_is_named(tmp_path, capsys, name, message):
    write_files(tmp_path, {"empty/notes.txt": "", "bad.tmx": "<map"})
    assert main(["serve", str(tmp_path / name), "--no-open"]) == 1
    assert message in capsys.readouterr().err
