"""Finds and loads the compiled kernel."""

import os
import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from types import ModuleType

BUILDS = ("compiled", "checked", "source")


def chosen_build() -> str:
    build = os.environ.get("PYCOLLIDE_KERNEL") or "compiled"
    if build not in BUILDS:
        raise ImportError(f"PYCOLLIDE_KERNEL must be one of {', '.join(BUILDS)}, not {build!r}")
    return build


def module_file(build: str) -> str:
    target = "wasm" if sys.platform == "emscripten" else "checked" if build == "checked" else "native"
    name = "_compiled.pyd" if os.name == "nt" else "_compiled.abi3.so"
    return os.path.join(os.path.dirname(__file__), "compiled", target, name)


def load_module(build: str) -> ModuleType:
    path = module_file(build)
    loader = ExtensionFileLoader("pycollide._kernel._compiled", path)
    try:
        module = loader.create_module(ModuleSpec(loader.name, loader, origin=path))
        loader.exec_module(module)
    except ImportError as error:
        problem = f"cannot be loaded here ({error})" if os.path.exists(path) else f"is missing: {path}"
        command = "python run.py compile" + " --checked" * (build == "checked")
        raise ImportError(
            f"pycollide's compiled kernel {problem}\nIn a checkout, run `{command}`. Elsewhere, install "
            "pycollide again with pip on this machine, or give a page the whole wheel."
        ) from None
    return module
