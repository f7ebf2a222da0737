"""Makes the kernel's binary modules, unless those that exist are up to date."""

import contextlib
import hashlib
import os
import shutil
import sys
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kernel_build.compilers import compiled, cythonized
from kernel_build.errors import BuildError
from kernel_build.sources import KERNEL, source_files
from kernel_build.targets import PYODIDE, WHEEL_TARGETS, Target, this_interpreter
from kernel_build.translate import translate

# A module is known by its folder: one of these, or for another platform's wheel a key of WHEEL_TARGETS.
SHIPPED = ("native", "wasm")
CHECKED = ("checked",)


def target_of(name: str) -> Target:
    return PYODIDE if name == "wasm" else WHEEL_TARGETS.get(name) or this_interpreter()


def name_for(target: Target) -> str:
    return "wasm" if target == PYODIDE else "native" if target == this_interpreter() else str(target)


def module_path(name: str, kernel: Path = KERNEL) -> Path:
    """Where pycollide/_kernel/loader.py looks."""
    return kernel / "compiled" / name / target_of(name).module_name


def build(names: tuple[str, ...] = SHIPPED, kernel: Path = KERNEL) -> list[Path]:
    """The paths of the modules. CHECKED is built by itself."""
    paths, digest = {name: module_path(name, kernel) for name in names}, _digest(kernel)
    stamps = {name: f"{target_of(name)} {digest}" for name in names}
    if stale := [name for name in names if _stamp_of(paths[name]) != stamps[name]]:
        checked, targets = names == CHECKED, [target_of(name) for name in stale]
        purpose = "with bounds checks" if checked else f"for {', '.join(map(str, targets))}"
        print(f"Compiling the kernel {purpose}. Each takes about a minute.", file=sys.stderr, flush=True)
        started = time.monotonic()
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
            c_file = cythonized(translate(kernel, checked=checked), Path(folder))
            built = list(pool.map(lambda target: compiled(c_file, target, checked=checked), targets))
            for module, name in zip(built, stale, strict=True):
                put_in_place(module, paths[name])
                paths[name].with_name("stamp").write_text(stamps[name])
        print(f"Compiled in {time.monotonic() - started:.0f} s.", file=sys.stderr, flush=True)
    return list(paths.values())


def put_in_place(module: Path, path: Path) -> None:
    """A running program may have the old module loaded, so that is never written over."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(shutil.copy(module, path.with_name("draft")))
        try:
            draft.replace(path)
        except PermissionError:
            # Windows lets a loaded module be renamed, but not replaced. A later build deletes it.
            path.rename(path.with_name(f"old-{uuid.uuid4().hex}"))
            draft.replace(path)
    except OSError as error:
        raise BuildError(
            f"{path} cannot be written ({error.strerror}). Close any program that uses it."
        ) from None
    for old in path.parent.glob("old-*"):
        with contextlib.suppress(PermissionError):
            old.unlink()


def _stamp_of(module: Path) -> str:
    stamp = module.with_name("stamp")
    return stamp.read_text() if module.exists() and stamp.exists() else ""


def _digest(kernel: Path) -> str:
    tools = sorted(path for path in Path(__file__).parent.iterdir() if path.is_file())
    return hashlib.sha256(b"".join(path.read_bytes() for path in source_files(kernel) + tools)).hexdigest()
