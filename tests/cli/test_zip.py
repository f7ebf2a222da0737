"""`build --zip` writes what itch.io takes, and warns of what it would refuse."""

import zipfile

import pytest

from pycollide.cli.archives import unpack
from pycollide.cli.itch import limits_passed
from pycollide.cli.main import main
from pycollide.cli.site import files_in
from tests.support.servers import write_files


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_files(tmp_path, {"my.game/main.py": "x = 1", "my.game/art/é.css": "art"})


def test_the_zip_beside_a_folder_holds_the_same_site(here, capsys):
    assert main(["build", "my.game", "-o", "out/v1.2", "--zip"]) == 0
    folder = {name: path.read_bytes() for name, path in files_in(here / "out/v1.2").items()}
    assert unpack((here / "out/v1.2.zip").read_bytes()) == folder
    assert {"index.html", "art/é.css", "licenses/NOTICE.txt"} <= folder.keys()
    assert "Warning" not in capsys.readouterr().err


@pytest.mark.parametrize(("options", "name"), [([], "my.game.zip"), (["-o", "up.ZIP"], "up.ZIP")])
def test_a_zip_alone(here, options, name):
    assert main(["build", "my.game", "--zip", *options]) == 0
    assert {path.name for path in here.iterdir()} == {"my.game", name}
    with zipfile.ZipFile(name) as archive:
        assert archive.read("main.py") == b"x = 1"
        assert all(entry.external_attr >> 16 & 0o044 == 0o044 for entry in archive.infolist())


def test_a_zip_in_the_app_is_replaced_and_not_built_into_itself(here, monkeypatch):
    monkeypatch.chdir("my.game")
    for text in ("x = 1", "x = 2"):
        write_files(here, {"my.game/main.py": text})
        assert main(["build", ".", "--zip"]) == 0
    files = unpack((here / "my.game/my.game.zip").read_bytes())
    assert files["main.py"] == b"x = 2"
    assert "my.game.zip" not in files


@pytest.mark.parametrize("built_before", [False, True])
def test_a_zip_that_you_wrote_or_added_to_is_kept(here, capsys, built_before):
    if built_before:
        assert main(["build", "my.game", "--zip", "-o", "site.zip"]) == 0
    with zipfile.ZipFile("site.zip", "a") as archive:
        archive.writestr("mine.txt", "mine")
    before = (here / "site.zip").read_bytes()
    assert main(["build", "my.game", "--zip", "-o", "site"]) == 1
    assert "site.zip" in capsys.readouterr().err
    assert (here / "site.zip").read_bytes() == before
    assert not (here / "site").exists()


def test_too_many_files_are_a_warning(here, capsys):
    write_files(here, {f"my.game/art/{number}.css": "" for number in range(1000)})
    assert main(["build", "my.game", "--zip"]) == 0
    count = len(unpack((here / "my.game.zip").read_bytes()))
    assert f"at most 1,000 files, and this site has {count:,}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("sizes", "one_more", "message"),
    [
        (dict.fromkeys(map(str, range(1000)), 1), {"a": 1}, "1,000 files, and this site has 1,001"),
        (dict.fromkeys("abcd", 125_000_000), {"e": 1}, "500 MB unpacked, and this site is 501 MB"),
        ({"a": 200_000_000}, {"a": 200_000_001}, "over 200 MB, and a is 201 MB"),
        ({"a" * 240: 1}, {"a" * 241: 1}, "over 240 characters"),
    ],
)
def test_each_limit_is_passed_only_beyond_it(sizes, one_more, message):
    assert list(limits_passed(sizes)) == []
    [warning] = limits_passed(sizes | one_more)
    assert message in warning


def test_build_needs_somewhere_to_write(here, capsys):
    with pytest.raises(SystemExit):
        main(["build", "my.game"])
    assert "-o DIR, --zip or both" in capsys.readouterr().err
