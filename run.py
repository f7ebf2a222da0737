"""Run pycollide from a checkout. It first installs what it needs into .venv, and compiles the kernel.

python run.py                       open the playground
python run.py test [ARGS]           lint, types, and the tests in CPython and Chromium; or only pytest ARGS
python run.py test-firefox [ARGS]   the editing, file, game and loader tests in Firefox
python run.py test-webkit           a smoke test of the playground in WebKitGTK
python run.py test-laws [SEED N]    the laws of motion in many more random scenes
python run.py wheels [TARGET...]    wheels for every desktop and for Pyodide, in dist/
python run.py test-windows          the Windows wheel's tests, under Wine
python run.py test-arm              the ARM wheel's tests, under qemu
python run.py bench [ARGS]          the benchmarks
python run.py figures               draw the manual's figures from its samples
python run.py compile [--checked]   only compile the kernel, if it has changed
python run.py COMMAND [ARGS]        any `pycollide` command
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
FONTS = "fonts-dejavu-core"

PYTEST = ["pytest", "--maxfail=20"]
PLAYGROUND_LOGIC = "tests/playground/logic"
FIREFOX_TESTS = [
    f"tests/playground/test_{name}.py"
    for name in ("editing", "running", "keys", "files", "levels", "examples", "hitboxes", "joints")
]
# Later versions send a command that Firefox ESR does not know yet, so this one is installed beside them.
FIREFOX_DRIVER = "playwright==1.62.0"
KERNEL_TESTS = ["tests/geometry", "tests/motion", "tests/laws", "tests/world", "tests/broad"]
# The other tests of the kernel compile tiny ones of their own, which bounds checks would not change.
KERNEL_TESTS += ["tests/kernel/test_memory.py", "tests/kernel/test_random_calls.py"]

# By command: the wheel's target, the emulator, and Debian's packages for it.
EMULATED = {
    "test-windows": ("windows-x86_64", "wine", ["wine", "wine64"]),
    "test-arm": ("linux-aarch64", "qemu-aarch64", ["qemu-user", "libc6-arm64-cross"]),
}


class Step(NamedTuple):
    """A module to run, with its arguments, and the build of the kernel to run it on."""

    command: "list[str]"
    kernel: str = ""

    def __str__(self) -> str:
        return " ".join([f"PYCOLLIDE_KERNEL={self.kernel}", *self.command] if self.kernel else self.command)

    def run(self, **options: Any) -> "subprocess.CompletedProcess[str]":
        variables = {**os.environ, "PYCOLLIDE_KERNEL": self.kernel} if self.kernel else None
        return subprocess.run([PYTHON, "-m", *self.command], cwd=ROOT, env=variables, **options)


def run(*command: "str | Path", failure: str = "") -> None:
    if code := subprocess.call(command, cwd=ROOT):
        sys.exit(failure or code)


def pip_install(*arguments: str) -> None:
    offline = "Cannot install the dependencies. The first run needs a network: check it and try again."
    run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *arguments, failure=offline)


def prepare(extra: str = "") -> None:
    """Compile, and install the project unless this pyproject.toml already was: later runs need no network."""
    settings = (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    stamp = VENV / f"installed{extra}"
    is_installed = PYTHON.exists() and stamp.exists() and stamp.read_bytes() == settings
    if not is_installed:
        install_build_tools()
    compile_kernel()
    if not is_installed:
        print(f"Installing pycollide{extra} into {VENV}", flush=True)
        project = read_pyproject()["project"]
        # Apart from the project, so that one that comes as source is built with its own tools.
        pip_install(*project["dependencies"], *project["optional-dependencies"].get(extra.strip("[]"), []))
        pip_install("--no-build-isolation", "--no-deps", "--editable", ".")
        for done in {stamp, VENV / "installed"}:
            done.write_bytes(settings)
    if os.environ.get("PYCOLLIDE_KERNEL") == "checked":
        compile_kernel("--checked")


def read_pyproject() -> "dict[str, Any]":
    import tomllib  # here, so that an older Python gets as far as the message about its version

    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def install_build_tools() -> None:
    if not (PYTHON.exists() and any(PYTHON.parent.glob("pip*"))):
        no_venv = "Cannot create .venv. On Debian or Ubuntu, run `sudo apt-get install python3-venv` first."
        run(sys.executable, "-m", "venv", VENV, failure=no_venv)
    tools = read_pyproject()["build-system"]["requires"]
    print(f"Installing the tools that compile the kernel into {VENV}: {', '.join(tools)}", flush=True)
    pip_install(*tools, "editables")  # Hatchling needs it for an editable install
    if not Path(sysconfig.get_paths()["include"], "Python.h").exists():
        apt_install(f"python3.{sys.version_info.minor}-dev")  # if that fails, the build says what to do


def compile_kernel(*options: str) -> None:
    run(PYTHON, "-m", "kernel_build", *options)


def apt_install(*packages: str) -> bool:
    """Install system packages, where that needs no password."""
    if not (shutil.which("apt-get") and hasattr(os, "geteuid") and os.geteuid() == 0):
        return False
    print(f"Installing {', '.join(packages)} with apt", flush=True)
    quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    steps = (["update"], ["install", "--yes", "--no-install-recommends", *packages])
    return not any(subprocess.call(["apt-get", "-qq", *step], env=quiet) for step in steps)


def install_chromium() -> None:
    from tests.support.browser import chromium_path

    if not (chromium_path() or apt_install("chromium", FONTS)):
        failure = "The tests need Chromium. Install it, or set CHROMIUM to the path of Chrome or Chromium."
        run(PYTHON, "-m", "playwright", "install", "chromium", failure=failure)


def install_judges() -> None:
    """Tiled judges the drawing of levels, and both judge exports. If one stays missing, its tests say so."""
    packages = {"tmxrasterizer": "tiled", "godot3-server": "godot3-server"}
    if missing := [package for program, package in packages.items() if not shutil.which(program)]:
        apt_install(*missing)


def first_failure(job: "list[Step]") -> "Step | None":
    """Run steps until one fails. Each one's output is printed as it ends, since another runs beside it."""
    for step in job:
        started = time.monotonic()
        done = step.run(stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
        print(f"$ {step}\n{done.stdout}({time.monotonic() - started:.0f} s)\n\n", end="", flush=True)
        if done.returncode:
            return step
    return None


def test_suite() -> int:
    """Two jobs run at a time, the longest first."""
    apart = ["tests/playground", "tests/browser", "tests/project"]
    jobs = [
        [Step(["kernel_build", "--checked"]), Step([*PYTEST, *KERNEL_TESTS], kernel="checked")],
        [Step([*PYTEST, "tests/playground", f"--ignore={PLAYGROUND_LOGIC}"])],
        [Step([*PYTEST, "tests/browser"])],
        [Step([*PYTEST, "tests/project"])],
        [Step([*PYTEST, *(f"--ignore={folder}" for folder in apart)])],
        [Step([*PYTEST, PLAYGROUND_LOGIC])],
        [Step(["mypy"])],
        [Step(["ruff", "check"])],
        [Step(["ruff", "format", "--check"])],
    ]
    print(
        f"Running {len(jobs)} jobs, two at a time. Each reports as it ends, after some minutes.", flush=True
    )
    started = time.monotonic()
    with ThreadPoolExecutor(2) as pool:
        failed = list(filter(None, pool.map(first_failure, jobs)))
    print(f"Finished in {time.monotonic() - started:.0f} s.")
    for step in failed:
        print(f"Failed: {step}")
    return len(failed)


def test(arguments: "list[str]") -> int:
    prepare("[test]")
    install_chromium()
    install_judges()
    return Step([*PYTEST, *arguments]).run().returncode if arguments else test_suite()


def test_firefox(arguments: "list[str]") -> int:
    from tests.support.browser import firefox_path

    prepare("[test]")
    if not firefox_path():
        apt_install("firefox-esr", FONTS)
    driver = VENV / FIREFOX_DRIVER.replace("==", "-")
    if not driver.exists():
        pip_install("--target", str(driver), FIREFOX_DRIVER)
    variables = os.environ | {"PLAYGROUND_BROWSER": "firefox", "PYTHONPATH": str(driver)}
    code = subprocess.call([PYTHON, "-m", *PYTEST, *(arguments or FIREFOX_TESTS)], cwd=ROOT, env=variables)
    return code if arguments else Step([*PYTEST, "-m", "firefox", "tests/browser"]).run().returncode or code


def test_webkit() -> int:
    prepare("[test]")
    is_there = shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")
    if not (is_there or apt_install("webkit2gtk-driver", "xvfb", "xauth", FONTS)):
        sys.exit(
            "This test needs Linux, with WebKitWebDriver and xvfb-run: on Debian, webkit2gtk-driver and xvfb."
        )
    display = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x1000x24"]
    return subprocess.call(
        [*display, str(PYTHON), "-m", *PYTEST, "tests/playground/smoke_webkit.py"], cwd=ROOT
    )


def test_emulated(command: str) -> int:
    target, emulator, packages = EMULATED[command]
    if not shutil.which("micromamba"):
        sys.exit("This test needs micromamba on PATH, to fetch the other platform's Python.")
    if not (shutil.which(emulator) or apt_install(*packages)):
        sys.exit(f"This test needs Linux, with {emulator}: on Debian, {' and '.join(packages)}.")
    prepare("[test]")
    install_chromium()
    compile_kernel("--wheels", target)
    return Step([*PYTEST, "tests/platforms/emulated.py", "-k", target, "-rP"]).run().returncode


def main(arguments: "list[str]") -> int:
    if sys.hexversion < 0x030B0000:
        sys.exit(f"pycollide needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        return test(arguments[1:])
    if arguments[:1] == ["test-firefox"]:
        return test_firefox(arguments[1:])
    if arguments[:1] == ["test-laws"]:
        prepare("[test]")
        return Step(["tests.laws", *arguments[1:]]).run().returncode
    if arguments == ["test-webkit"]:
        return test_webkit()
    if len(arguments) == 1 and arguments[0] in EMULATED:
        return test_emulated(arguments[0])
    if arguments[:1] == ["bench"]:
        prepare("[bench]")
        install_chromium()
        return Step(["benchmarks", *arguments[1:]]).run().returncode
    prepare()
    if arguments[:1] == ["wheels"]:
        compile_kernel("--wheels", *arguments[1:])
        return 0
    if arguments == ["figures"]:
        return Step(["tests.project.manual"]).run().returncode
    if arguments[:1] == ["compile"]:
        compile_kernel(*arguments[1:])
        print("The kernel is up to date.")
        return 0
    return subprocess.call([PYTHON, "-m", "pycollide", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
