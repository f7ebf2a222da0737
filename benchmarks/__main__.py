"""Run pycollide side by side with other engines, and print the table."""

import argparse
import os
import platform
import re
import sys
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

from playwright.sync_api import Error as PageError

from benchmarks import in_cpython, report, start
from benchmarks.chromium import BOX2D, CHECK2D, RAPIER, Chromium
from benchmarks.engines import Disagreement
from benchmarks.rows import ROWS, Row
from benchmarks.run import Run
from pycollide.cli import pins
from pycollide.cli.errors import CommandError

DOCS = Path(__file__).parent.parent / "docs" / "performance.md"


def main() -> int:
    options = _options()
    settings = {"scale": options.scale, "quick": options.quick, "profile": bool(options.profile)}
    names = [options.profile] if options.profile else options.only or list(ROWS)
    results, failed, began = [], [], time.monotonic()
    with Chromium() as chromium:
        for number, row in enumerate((ROWS[name] for name in names), 1):
            print(
                f"[{number}/{len(names)}, {time.monotonic() - began:.0f} s] {row.name}: ", end="", flush=True
            )
            try:
                outcome = _measure(row, settings, chromium)
            except (Disagreement, PageError, RuntimeError) as error:
                print("FAILED", str(error).partition("\n    at ")[0], sep="\n")  # without JavaScript's stack
                failed.append(row.name)
                continue
            if options.profile:
                print(outcome["profile"])
                return 0
            results.append(report.Result(row, outcome["samples"], outcome["notes"]))
            print(
                " | ".join(filter(None, [*results[-1].cells()[1:], "; ".join(outcome["notes"])])), flush=True
            )

        print(f"\n{report.table(results)}")
        print(f"The run took {time.monotonic() - began:.0f} s.")
        if options.scale != 1:
            print(f"Scenes had {options.scale:g} times the bodies that their titles say.")
        if failed:
            print(f"Failed: {', '.join(failed)}." + " Nothing was written." * options.write)
            return 1
        if options.write:
            report.write_docs(DOCS, results, _setup(chromium.browser.version))
            print(f"Wrote {DOCS} and its chart.")
    return 0


def _measure(row: Row, settings: dict[str, Any], chromium: Chromium) -> dict[str, Any]:
    if row.place == "start":
        run = Run(**settings)
        return run.result(start.measure(chromium.browser, run, row.measurement, row.arguments))
    measure = chromium.measure if row.place == "browser" else in_cpython.measure
    return measure(row.measurement, row.arguments, settings)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="benchmarks", description=__doc__, epilog=f"Rows: {', '.join(ROWS)}"
    )
    can_profile = [name for name in ROWS if not name.startswith(("start", "memory", "churn"))]
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--only", nargs="+", choices=ROWS, metavar="ROW", help="run only these rows")
    which.add_argument("--profile", choices=can_profile, metavar="ROW", help="cProfile pycollide in one row")
    which.add_argument("--write", action="store_true", help="put the table and chart in docs/performance.md")
    parser.add_argument("--quick", action="store_true", help="a fifth of the frames")
    parser.add_argument("--scale", type=float, default=1.0, help="multiply the numbers of bodies by this")
    options = parser.parse_args()
    if not 0 < options.scale <= 10:
        parser.error("--scale must be above 0 and at most 10")
    if options.write and (options.quick or options.scale != 1):
        parser.error("--write needs a full run, without --quick or --scale")
    return options


def _setup(chromium_version: str) -> list[str]:
    return [
        f"Hardware: {_processor()}, {os.cpu_count()} cores, {platform.system()}",
        f"Browser: headless Chromium {chromium_version}, Pyodide {pins.PYODIDE.version}, "
        f"PyScript {pins.PYSCRIPT.version}, NumPy {pins.NUMPY.version}",
        f"Desktop: CPython {platform.python_version()}, NumPy {version('numpy')}",
        f"Peers: Rapier SIMD {RAPIER.version}, box2d3-wasm {BOX2D.version}, Matter.js {pins.MATTER.version}, "
        f"check2d {CHECK2D.version}, pymunk {version('pymunk')}, collision {version('collision')}",
    ]


def _processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = (
        re.search(r"^model name\s*: (.+)", cpuinfo.read_text(), re.MULTILINE) if cpuinfo.exists() else None
    )
    return named[1] if named else platform.processor() or platform.machine()


if __name__ == "__main__":
    try:
        sys.exit(main())
    except CommandError as error:
        sys.exit(str(error))
