"""`python -m kernel_build` compiles the kernel in a checkout, if it has changed."""

import argparse
import os
import subprocess
import sys

from kernel_build.errors import BuildError
from kernel_build.modules import CHECKED, SHIPPED, build, name_for
from kernel_build.sources import KERNEL
from kernel_build.targets import WHEEL_TARGETS


def build_wheels(names: list[str]) -> None:
    if unknown := set(names) - WHEEL_TARGETS.keys():
        sys.exit(f"There is no target {min(unknown)!r}. Choose among {', '.join(WHEEL_TARGETS)}.")
    # All at once, so that Cython runs once and the compilers run side by side.
    build(tuple(dict.fromkeys([*(name_for(WHEEL_TARGETS[name]) for name in names), "wasm"])))
    for name in names:
        command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
        if code := subprocess.call(
            command, cwd=KERNEL.parents[1], env=os.environ | {"PYCOLLIDE_TARGET": name}
        ):
            sys.exit(code)


parser = argparse.ArgumentParser(prog="kernel_build", description=__doc__)
choice = parser.add_mutually_exclusive_group()
choice.add_argument("--checked", action="store_true", help="the module with bounds checks, for tests")
choice.add_argument(
    "--wheels", nargs="*", metavar="TARGET", help="wheels in dist/, by default for all targets"
)
options = parser.parse_args()
try:
    if options.wheels is None:
        build(CHECKED if options.checked else SHIPPED)
    else:
        build_wheels(options.wheels or list(WHEEL_TARGETS))
except BuildError as error:
    sys.exit(f"The kernel did not compile.\n{error}")
