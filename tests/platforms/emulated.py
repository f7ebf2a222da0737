"""The wheels for Windows and for ARM, installed and used. `run.py test-windows` and `test-arm` run this."""

import json
import shutil
import tomllib
from functools import partial

import pytest

from kernel_build.targets import WHEEL_TARGETS
from tests.platforms import emulators
from tests.support import busy_world
from tests.support.browser import boot
from tests.support.servers import ROOT, plain_file_server
from tests.support.wheels import use_copy_of_cache

EMULATORS = {"windows-x86_64": emulators.windows, "linux-aarch64": emulators.arm}
CORE_MODULES = sorted(path.relative_to(ROOT).as_posix() for path in (ROOT / "tests").rglob("test_core_*.py"))


@pytest.fixture(scope="module", params=EMULATORS)
def target(request):
    return request.param


@pytest.fixture(scope="module")
def folder(target, tmp_path_factory):
    """It has the tests and not the package, so only what is installed can be imported."""
    folder = tmp_path_factory.mktemp("emulated")
    for name in ("tests", "kernel_build"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", folder)
    return folder


@pytest.fixture(scope="module")
def python(target, folder):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    wheel = ROOT / "dist" / f"pycollide-{version}-cp311-abi3-{WHEEL_TARGETS[target].tag}.whl"
    foreign = EMULATORS[target]()
    emulators.install(foreign, wheel, folder)
    return partial(foreign.run, cwd=folder, PYTHONPATH="packages")


def test_it_is_that_platform_and_runs_the_installed_module(python, target):
    program = (
        "from kernel_build.targets import this_interpreter; from pycollide._kernel import BUILD, loader;"
        "print(this_interpreter(), BUILD, 'packages' in loader.__file__)"
    )
    assert python("-c", program).split() == [target, "compiled", "True"]


def test_a_busy_world_gives_the_same_bits_as_here(python):
    program = (
        "import json, tests.support.busy_world as it; print(json.dumps(it.record(crowd=240, frames=400)))"
    )
    here = busy_world.record(crowd=240, frames=400)
    assert busy_world.differences(here, json.loads(python("-c", program)))[:10] == []


def test_the_core_tests(python):
    summary = python("-m", "pytest", "-q", "--tb=short", *CORE_MODULES).splitlines()[-1]
    print(summary)
    assert "passed" in summary
    assert "skipped" not in summary


def test_a_new_game_is_built_there_and_plays(python, folder, monkeypatch, page):
    use_copy_of_cache(folder / "cache", monkeypatch, parts=("downloads",))
    python("-m", "pycollide", "new", "game")
    python("-m", "pycollide", "build", "game", "-o", "site")
    with plain_file_server(folder / "site") as url:
        boot(page, url)


def test_a_module_that_is_loaded_can_be_compiled_again(python, folder, target):
    program = """
import pathlib, pycollide as pc
from kernel_build.modules import put_in_place
path = pathlib.Path(pc._kernel.loader.module_file("compiled"))
fresh = pathlib.Path("fresh")
fresh.write_bytes(path.read_bytes() + bytes(8))
put_in_place(fresh, path)
print(path.read_bytes() == fresh.read_bytes(), pc.overlaps(pc.Point(0, 0), pc.Circle(0, 0, 1)))
"""
    for _ in range(2):
        assert python("-c", program).split() == ["True", "True"]
    left_over = list(folder.glob("packages/pycollide/_kernel/compiled/native/old-*"))
    assert len(left_over) == target.startswith("windows")  # the one that was loaded during the last build
