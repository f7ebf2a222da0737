"""The package works outside the checkout: from a wheel, from a git URL, and in somebody else's page."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import venv

import pytest
from packaging import tags
from PIL import Image

from pycollide.cli import pins
from pycollide.cli.archives import cache_folder, sha256, unpack
from pycollide.cli.download import fetch
from pycollide.cli.site import files_in
from tests.support.browser import boot, pixel
from tests.support.servers import ROOT, plain_file_server, serving, write_files
from tests.support.stock import stock_files

SCRIPTS = "Scripts" if os.name == "nt" else "bin"
PIP = [sys.executable, "-m", "pip"]
COMPILED = "pycollide/_kernel/compiled"


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def offline():
    """pip's options for using dependencies that are downloaded once, so later runs need no network."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    needs = settings["project"]["dependencies"] + settings["build-system"]["requires"]
    folder = cache_folder() / "test-wheels" / sha256(repr((needs, sys.version)).encode())[:16]
    if not (folder / "complete").exists():
        run(*PIP, "download", "--dest", folder, *needs, cwd=ROOT)
        (folder / "complete").touch()
    return ["--no-index", "--find-links", folder]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the files as they are now, committed or not."""
    files = {name: path.read_bytes() for name, path in files_in(ROOT).items()}
    folder = write_files(tmp_path_factory.mktemp("repository"), files)
    shutil.copy(ROOT / ".gitignore", folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.test", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Everything"]):
        run(*git, *step, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def sdist(repository, tmp_path_factory):
    """The folder that the source archive unpacks to."""
    folder = tmp_path_factory.mktemp("sdist")
    run(
        sys.executable, "-m", "hatchling", "build", "--target", "sdist", "--directory", folder, cwd=repository
    )
    with tarfile.open(*folder.glob("*.tar.gz")) as archive:
        assert [name for name in archive.getnames() if COMPILED in name] == []
        members = (member for member in archive if member.isfile())
        write_files(folder, {member.name: archive.extractfile(member).read() for member in members})
    return next(folder.glob("*/pyproject.toml")).parent


@pytest.fixture(scope="module")
def wheel(sdist, repository, tmp_path_factory):
    """Built from the sdist. The install from git compiles afresh, so this one may use what is compiled."""
    shutil.copytree(repository / COMPILED, sdist / COMPILED)
    folder = tmp_path_factory.mktemp("dist")
    run(*PIP, "wheel", "--no-deps", "--no-index", "--no-build-isolation", sdist, cwd=folder)
    [built] = folder.glob("*.whl")
    return built


def test_the_wheel_is_for_this_platform_and_holds_the_two_modules(wheel):
    assert wheel.name.split("-")[2:4] == ["cp311", "abi3"]
    assert wheel.stem.split("-")[4] in tags.platform_tags()
    compiled = [name.split("/")[3] for name in unpack(wheel.read_bytes()) if name.startswith(COMPILED)]
    assert sorted(compiled) == ["native", "wasm"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_clean_install_is_typed_and_opens_the_playground(
    source, wheel, repository, offline, tmp_path, page
):
    venv.create(tmp_path / "env")
    python, command = (tmp_path / "env" / SCRIPTS / name for name in ("python", "pycollide"))
    requirement = wheel if source == "wheel" else f"git+{repository.as_uri()}"
    run(*PIP, "--python", tmp_path / "env", "install", "--no-compile", *offline, requirement, cwd=tmp_path)

    run(command, "new", "game", cwd=tmp_path)
    Image.new("RGBA", (3, 2), "red").save(tmp_path / "dot.png")
    program = (
        "import pathlib, pycollide as pc; folder = pathlib.Path(pc.__file__).parent;"
        "print('site-packages' in folder.parts, (folder / 'py.typed').exists(),"
        "pc.collide(pc.Circle(0, 0, 2), pc.Circle(3, 0, 2)).depth,"
        "pc.Mask.from_image('dot.png').bounds[2])"
    )
    assert run(python, "-c", program, cwd=tmp_path).split() == ["True", "True", "1.0", "3.0"]
    run(command, "build", "game", "-o", "site", cwd=tmp_path)
    with plain_file_server(tmp_path / "site") as url:
        boot(page, url)

    with serving(command, cwd=tmp_path) as url:
        boot(page, url).wait_for_function("window.playground?.stats().contacts > 0")


OTHER_PAGE = """<!doctype html>
<link rel="icon" href="data:,">
<script type="module" src="dist/core.js"></script>
<canvas id="mine" width="200" height="100"></canvas>
<script type="py" config="settings.toml">
import js, numpy as np, pycollide as pc
from pycollide.browser import Canvas, Loop, Worker

world = pc.World()
world.add(pc.Rect(20, 20, 40, 40))
random = np.random.default_rng(1)
places, speeds = random.uniform(500, 3000, (12000, 2)), random.uniform(-40, 40, (12000, 2))
world.add_many(pc.Circle(0, 0, 5), places, velocities=speeds, kind="kinematic")
canvas, worker = Canvas("#mine"), Worker(world)

def draw():
    canvas.clear()
    canvas.draw_world(world, "red")
    js.window.replies = world.stats.worker_replies

loop = Loop(world.step, draw)
</script>
"""


MICROPIP = pins.wheel(
    "micropip-0.11.1-py3-none-any.whl", "768de165adb8e66906039d8fec4127a57f522dfdf8e6fbff877a4616941ecfd3"
)


@pytest.fixture(scope="module")
def pyodide_wheel(wheel, sdist, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pyodide")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYCOLLIDE_TARGET", "pyodide-wasm32")
        run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=sdist)
    [built] = folder.glob("*.whl")
    return built


def with_micropip(files):
    """Pyodide's own installer, and the libraries that it would otherwise fetch from the network."""
    lock = json.loads(files["pyodide/pyodide-lock.json"])
    for package in (MICROPIP, *pins.LIBRARIES):
        [(file_name, digest)], name = package.files.items(), package.name.replace("_", "-")
        entry = {"name": name, "version": package.version, "file_name": file_name, "sha256": digest}
        lock["packages"][name] = lock["packages"]["numpy"] | entry | {"imports": []}
        files[f"pyodide/{file_name}"] = fetch(package)[file_name]
    return files | {"pyodide/pyodide-lock.json": json.dumps(lock)}


@pytest.mark.parametrize("way", ["packages", "files"])
def test_a_wheel_works_in_a_plain_pyscript_page(way, wheel, pyodide_wheel, tmp_path, new_page):
    """With the settings that the manual gives."""
    manual = (ROOT / "docs" / "browser.md").read_text(encoding="utf-8")
    documented = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)[way == "files"]
    [name] = tomllib.loads(documented)[way]
    settings = f'interpreter = "./pyodide/pyodide.mjs"\n{documented}'
    [first_script] = re.findall(r"```html\n(.*?)```", manual, re.DOTALL)
    html = OTHER_PAGE.replace("<script", first_script + "<script", 1)
    write_files(tmp_path, with_micropip(stock_files()) | {"index.html": html, "settings.toml": settings})
    shutil.copy(wheel, tmp_path / "pycollide.whl")
    shutil.copy(pyodide_wheel, tmp_path)
    assert (tmp_path / name).exists()
    with plain_file_server(tmp_path, wasm_type="application/wasm") as url:
        page = new_page(device_scale_factor=2)
        page.goto(url)
        page.wait_for_function("window.replies > 0 || document.querySelector('.py-error, [role]')")
        assert page.evaluate("window.replies"), page.inner_text("body")
        assert pixel(page, 40, 40) == [255, 0, 0, 255]
        # CSS gives this canvas no size, so its pixel count must not feed back into its layout.
        assert page.evaluate("[mine.clientWidth, mine.clientHeight, mine.width]") == [200, 100, 400]
