"""Hatchling's build hook: a wheel carries the module for its platform, and the one for the browser."""

import os
import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class KernelHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, self.root)  # Hatchling loads this file by its path
        from kernel_build.errors import BuildError
        from kernel_build.modules import build, name_for, target_of
        from kernel_build.targets import WHEEL_TARGETS

        chosen = os.environ.get("PYCOLLIDE_TARGET")
        if chosen and chosen not in WHEEL_TARGETS:
            sys.exit(f"PYCOLLIDE_TARGET must be one of {', '.join(WHEEL_TARGETS)}, not {chosen!r}")
        try:
            target = target_of(chosen or "native")
            folders = {name_for(target): "native"} | {"wasm": "wasm"}  # Pyodide's wheel needs only the second
            modules = build(tuple(folders))
        except BuildError as error:
            sys.exit(f"The kernel did not compile.\n{error}")
        if version != "editable":
            for module, folder in zip(modules, folders.values(), strict=True):
                build_data["force_include"][str(module)] = (
                    f"pycollide/_kernel/compiled/{folder}/{module.name}"
                )
        build_data.update(pure_python=False, tag=f"cp311-abi3-{target.tag}")
