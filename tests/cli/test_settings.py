"""What an app's pyscript.toml asks for is put in the site, or refused with the reason."""

import json

import pytest

from pycollide.cli.main import main
from tests.support.servers import write_files
from tests.support.wheels import offer_only, use_copy_of_cache, write_wheel


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    use_copy_of_cache(tmp_path / "cache", monkeypatch)
    write_wheel(tmp_path / "index", "pure", {"pure.py": ""})
    write_wheel(tmp_path / "index", "native", {}, tag="cp314-cp314-manylinux2014_x86_64")
    write_wheel(tmp_path / "index", "dated", {}, needs=["numpy<2"])
    offer_only(tmp_path / "index", monkeypatch)

    def run(settings):
        write_files(tmp_path, {"app/main.py": "", "app/pyscript.toml": settings})
        return main(["build", "app", "-o", "site"])

    return run


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ('packages = ["numpy", "native"]', "Cannot bundle native, from pyscript.toml"),
        ('packages = ["dated"]', "numpy<2"),
        ('packages = ["--index-url=x"]', "neither a name on PyPI"),
        ('packages = ["./lost.whl"]', "./lost.whl, but the app has no such file"),
        ('packages = "pure"', "packages must be a list"),
        ('publish = "a.txt"', "publish must be a list"),
        ('[files]\npublish = ["a.txt"]', "move publish to the top"),
        ("files = 3", "files must be a table"),
        ("\npackages = ]", "line 2"),
    ],
)
def test_what_cannot_work_in_the_page_is_refused_and_nothing_is_written(
    build, capsys, tmp_path, settings, reason
):
    assert build(settings) == 1
    assert reason in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_a_package_is_fetched_once_with_its_licence_and_leaves_when_it_is_no_longer_named(build, tmp_path):
    settings = 'packages = ["NumPy", "svg.path", "pycollide", "sqlite3", "pure >= 1"]'
    assert build(settings) == 0
    (tmp_path / "index/pure-1.0-py3-none-any.whl").unlink()
    assert build(settings) == 0
    wheels = json.loads((tmp_path / "site/runtime/site.json").read_bytes())["wheels"]
    assert [(tmp_path / "site/runtime" / path).name for path in wheels] == ["pure-1.0-py3-none-any.whl"]
    assert (tmp_path / "site/licenses/pure/LICENSE").read_text() == "The licence of pure"
    assert "pure 1.0" in (tmp_path / "site/licenses/NOTICE.txt").read_text()

    assert build("") == 0
    assert not list((tmp_path / "site").rglob("*pure*"))


def test_dependencies_are_those_of_the_page_and_not_of_this_machine(build, tmp_path):
    needs = [
        "pure; sys_platform == 'emscripten' and python_version == '3.14'",
        "native; platform_system != 'Emscripten'",
    ]
    write_wheel(tmp_path / "index", "picky", {}, needs=needs)
    assert build('packages = ["picky"]') == 0
    assert sorted(path.name.split("-")[0] for path in tmp_path.glob("site/runtime/wheels/*")) == [
        "picky",
        "pure",
    ]
