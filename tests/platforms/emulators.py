"""Another platform's Python, from conda-forge, run under Wine or qemu."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from pycollide.cli.archives import cache_folder

PYTHON_VERSION = "3.13"

# Wine 8 crashes in both of these. Python does without them, as it does on an older Windows.
WINE_SITECUSTOMIZE = "import _winapi, sys\ndel _winapi.CopyFile2\nsys.modules['_wmi'] = None\n"


class ForeignPython(NamedTuple):
    command: list
    variables: dict
    pip_platforms: list  # of the wheels that it takes

    def run(self, *arguments, cwd, **variables):
        """What it prints. Wine needs pipes in place of a terminal."""
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "PYTHON"))
        }
        done = subprocess.run(
            [*self.command, *arguments],
            cwd=cwd,
            env=inherited | self.variables | variables,
            input="",
            capture_output=True,
            text=True,
            errors="replace",
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


def program(name):
    assert shutil.which(name), f"This test needs {name} on PATH."
    return name


def conda_python(platform):
    folder = cache_folder() / "test-pythons" / f"{platform}-{PYTHON_VERSION}"
    if not (folder / "complete").exists():
        shutil.rmtree(folder, ignore_errors=True)
        options = ["--yes", "--quiet", "--prefix", folder, "--platform", platform, "--channel", "conda-forge"]
        subprocess.run([program("micromamba"), "create", *options, f"python={PYTHON_VERSION}"], check=True)
        (folder / "complete").touch()
    return folder


def windows():
    folder = conda_python("win-64")
    (folder / "Lib" / "sitecustomize.py").write_text(WINE_SITECUSTOMIZE)
    variables = {
        "WINEPREFIX": str(folder.with_name("wine")),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d",  # Microsoft's C library, and no dialog on a crash
        "WINEPATH": str(folder / "Library" / "bin"),
    }
    ForeignPython([program("wine")], variables, []).run("winecfg", "-v", "win10", cwd=folder)
    return ForeignPython(["wine", folder / "python.exe"], variables, ["win_amd64"])


def arm():
    folder = conda_python("linux-aarch64")
    command = [program("qemu-aarch64"), "-L", "/usr/aarch64-linux-gnu", folder / "bin" / "python"]
    return ForeignPython(
        command, {}, ["manylinux_2_17_aarch64", "manylinux2014_aarch64", "manylinux_2_28_aarch64"]
    )


def install(python, wheel, folder: Path):
    """Have its own pip put the wheel, with what that needs and pytest, in `folder / "packages"`."""
    options = [f"--platform={name}" for name in python.pip_platforms]
    options += [f"--python-version={PYTHON_VERSION}", "--only-binary=:all:", f"--dest={folder / 'wheels'}"]
    # pip reads markers as if for this machine, so it is told of those that hold only for the other.
    wanted = [wheel, "pip", "pytest", "colorama", "backports.zstd"]
    subprocess.run([sys.executable, "-m", "pip", "download", "--quiet", *options, *wanted], check=True)
    [pip] = folder.glob("wheels/pip-*.whl")
    offline = ["--no-index", "--find-links=wheels", "--no-compile", "--target=packages"]
    python.run(f"wheels/{pip.name}/pip", "install", *offline, f"wheels/{wheel.name}", "pytest", cwd=folder)
