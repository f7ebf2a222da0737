"""`python -m kernel_build [--checked]` compiles the kernel in a checkout, if it has changed."""

import argparse
import sys

from kernel_build.modules import CHECKED, SHIPPED, build
from kernel_build.sources import BuildError

parser = argparse.ArgumentParser(prog="kernel_build", description=__doc__)
parser.add_argument("--checked", action="store_true", help="the module with bounds checks, for tests")
try:
    build(CHECKED if parser.parse_args().checked else SHIPPED)
except BuildError as error:
    sys.exit(f"The kernel did not compile.\n{error}")
