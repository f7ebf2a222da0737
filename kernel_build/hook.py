"""Hatchling's build hook: a wheel carries the module for its platform, and the one for the browser."""

import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class KernelHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, self.root)  # Hatchling loads this file by its path
        from kernel_build.modules import build
        from kernel_build.sources import BuildError

        try:
            modules = build()
        except BuildError as error:
            sys.exit(f"The kernel did not compile.\n{error}")
        if version != "editable":
            for module in modules:
                build_data["force_include"][str(module)] = module.relative_to(Path(self.root)).as_posix()
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"cp311-abi3-{platform}")
