"""Runs Cython and Zig to make the kernel's binary modules, unless those that exist are up to date."""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kernel_build.sources import KERNEL, BuildError, source_files
from kernel_build.translate import Translation, translate

SHIPPED = ("native", "wasm")
CHECKED = ("checked",)

# The stable ABI makes one binary serve every Python from 3.11. Without fused multiply-add, all round alike.
_FLAGS = ["-fPIC", "-fvisibility=hidden", "-ffp-contract=off", "-fno-math-errno", "-g0", "-w", "-DNDEBUG"]
_FLAGS += ["-DPy_LIMITED_API=0x030b0000", "-DCYTHON_CLINE_IN_TRACEBACK=0"]
# Zig's default adds extended constant expressions, which Node 20 rejects.
_WASM = ["-target", "wasm32-wasi", "-mcpu=mvp+bulk_memory+sign_ext+mutable_globals+nontrapping_fptoint"]
# SIMD is for `min` and `max`, in prelude.pxi. What LLVM vectorises by itself runs slower.
_WASM += ["-msimd128", "-fno-slp-vectorize", "-fno-vectorize"]
# V8 calls out for a bulk copy, however small, and inlines little by itself.
_WASM += [
    "-mllvm",
    "-max-store-memcpy=40",
    "-mllvm",
    "-max-store-memset=40",
    "-mllvm",
    "-inline-threshold=700",
]
# Pass a struct's fields as arguments, and not a copy in memory. Do not add the multivalue feature, which
# would return them so too: LLVM then gives wrong answers.
_WASM += ["-Xclang", "-target-abi", "-Xclang", "experimental-mv"]
_WASM_SIZES = {"INT": 4, "LONG": 4, "LONG_LONG": 8, "SIZE_T": 4, "VOID_P": 4, "WCHAR_T": 4}
_WASM_HAS = ["SSIZE_T", "SYS_TYPES_H", "ERRNO_H", "WCHAR_H", "PTHREAD_H"]
_WASM_LINK = ["--experimental-pic", "-shared", "--unresolved-symbols=import-dynamic", "--strip-all"]


def module_path(target: str, kernel: Path = KERNEL) -> Path:
    """Where pycollide/_kernel/loader.py looks."""
    name = "_compiled.pyd" if os.name == "nt" and target != "wasm" else "_compiled.abi3.so"
    return kernel / "compiled" / target / name


def build(targets: tuple[str, ...] = SHIPPED, kernel: Path = KERNEL) -> list[Path]:
    """The paths of the modules for SHIPPED or CHECKED."""
    paths = [module_path(target, kernel) for target in targets]
    stamp = _stamp(kernel)
    if all(path.exists() and _read(path.with_name("stamp")) == stamp for path in paths):
        return paths
    purpose = "with bounds checks" if targets == CHECKED else "for this machine and for the browser"
    print(f"Compiling the kernel {purpose}. This takes about a minute.", file=sys.stderr, flush=True)
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
        c_file = _cythonized(translate(kernel, checked=targets == CHECKED), Path(name))
        built = list(pool.map(lambda target: _compiled(c_file, target), targets))
        for module, path in zip(built, paths, strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            # A running program may have the old module mapped, so it is replaced and not written over.
            Path(shutil.copy(module, path.with_name("draft"))).replace(path)
            path.with_name("stamp").write_text(stamp)
    print(f"Compiled in {time.monotonic() - started:.0f} s.", file=sys.stderr, flush=True)
    return paths


def _read(path: Path) -> str:
    return path.read_text() if path.exists() else ""


def _stamp(kernel: Path) -> str:
    tools = sorted(path for path in Path(__file__).parent.iterdir() if path.is_file())
    content = b"".join(path.read_bytes() for path in source_files(kernel) + tools)
    return f"{sysconfig.get_platform()} {hashlib.sha256(content).hexdigest()}"


def _run(*arguments: "str | Path") -> str:
    """What a tool printed if it failed, or else nothing."""
    done = subprocess.run(
        [sys.executable, "-m", *arguments], capture_output=True, text=True, errors="replace"
    )
    return (done.stdout + done.stderr or "it printed nothing") if done.returncode else ""


def _cythonized(translation: Translation, folder: Path) -> Path:
    source = folder / "_compiled.pyx"
    source.write_text(translation.text, encoding="utf-8")
    if output := _run("cython", "--module-name", "pycollide._kernel._compiled", source):
        origins = translation.origins
        faults = re.findall(r"(?m)^(?!warning|performance)\S*_compiled\.pyx:(\d+):\d+: (.*)", output)
        places = [f"{origins.get(int(line), 'generated code')}: {cause}" for line, cause in faults]
        raise BuildError("\n".join(dict.fromkeys(places)) or f"Cython failed:\n{output}")
    c_file = source.with_suffix(".c")
    code = _with_cheap_error_checks(c_file.read_text(encoding="utf-8"))
    c_file.write_text(_with_plain_extremes(code), encoding="utf-8")
    return c_file


def _with_cheap_error_checks(code: str) -> str:
    """A function that returns a struct cannot say that it raised, so Cython asks Python after each call.

    In the browser that is a call into another module. This asks only once a line of the kernel has failed.
    """
    code, marks = re.subn(r"\{ (__PYX_MARK_ERR_POS\(f_index, lineno\) goto)", r"{ _failed = 1; \1", code)
    code, checks = re.subn(
        r"(?m)^(.*__pyx_f_.*\); if \(unlikely\()PyErr_Occurred\(\)",
        r"\1_failed && (_failed = PyErr_Occurred() != NULL)",
        code,
    )
    if checks and not marks:
        raise BuildError("this version of Cython marks errors in a way that the build does not know")
    return f"static int _failed;\n{code}"


def _with_plain_extremes(code: str) -> str:
    """Cython writes `min` and `max` as an `if`. This puts the prelude's macros in its place."""
    choice = r"(\w+) = \((\w+) ([<>]) (\w+)\);\s+if \(\1\) \{\s+(\w+) = \2;\s+\} else \{\s+\5 = \4;\s+\}"
    macros = {"<": "_LESSER", ">": "_GREATER"}
    return re.sub(rf"\b{choice}", lambda found: found.expand(rf"\5 = {macros[found[3]]}(\2, \4);"), code)


def _compiled(c_file: Path, target: str) -> Path:
    headers = Path(sysconfig.get_paths()["include"])
    if not (headers / "Python.h").exists():
        raise BuildError(
            f"Python's C headers are not in {headers}. "
            "On Debian or Ubuntu, run `sudo apt-get install python3-dev`; on Fedora, install python3-devel."
        )
    module = c_file.with_name(f"{target}.module")
    if target == "wasm":
        part, include = c_file.with_suffix(".o"), _wasm_headers(headers, c_file.parent)
        output = _run("ziglang", "cc", "-c", "-O2", *_WASM, *_FLAGS, f"-I{include}", c_file, "-o", part)
        output = output or _run(
            "ziglang", "wasm-ld", *_WASM_LINK, "--export=PyInit__compiled", part, "-o", module
        )
    else:
        options = ["-O1" if target == "checked" else "-O2", *_FLAGS, f"-I{headers}", *native_options()]
        output = _run("ziglang", "cc", "-shared", "-s", c_file, *options, "-o", module)
    if output:
        raise BuildError(f"Zig could not compile the {target} module:\n{output}")
    return module


def native_options() -> list[str]:
    """For any processor of this kind.

    The Windows and macOS options follow their manuals, and are untested.
    """
    machine = platform.machine().lower()
    processor = {"amd64": "x86_64", "arm64": "aarch64"}.get(machine, machine)
    if sys.platform == "win32":
        # The stable ABI is python3.dll, whose import library is beside the interpreter.
        return ["-target", f"{processor}-windows-gnu", f"-L{Path(sys.base_prefix, 'libs')}", "-lpython3"]
    if sys.platform == "darwin":
        # Python's symbols are found in the interpreter that loads the module.
        return ["-target", f"{processor}-macos", "-undefined", "dynamic_lookup"]
    # Debian keeps the real pyconfig.h one folder up, under the machine's name.
    shared_headers = ["-idirafter", str(Path(sysconfig.get_paths()["include"]).parent)]
    library = "gnu.2.17" if platform.libc_ver()[0] == "glibc" else "musl"
    return ["-target", f"{processor}-linux-{library}", *shared_headers]


def _wasm_headers(headers: Path, folder: Path) -> Path:
    """This Python's headers, told the sizes of a 32-bit machine."""
    include = Path(shutil.copytree(headers, folder / "include", copy_function=shutil.copyfile))
    include.chmod(0o700)
    config = [f"#define SIZEOF_{name} {size}\n" for name, size in _WASM_SIZES.items()]
    config += [f"#define HAVE_{name} 1\n" for name in _WASM_HAS]
    (include / "pyconfig.h").write_text("".join(config))
    return include
