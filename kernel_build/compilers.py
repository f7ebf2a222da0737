"""Runs Cython, which writes C, and Zig, which makes a module of it for any target."""

import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from kernel_build.c_rewrites import rewritten
from kernel_build.errors import BuildError
from kernel_build.targets import Target
from kernel_build.translate import Translation

# The stable ABI makes one binary serve every Python from 3.11. Without fused multiply-add, all round alike.
_FLAGS = ["-fPIC", "-fvisibility=hidden", "-ffp-contract=off", "-fno-math-errno", "-g0", "-w", "-DNDEBUG"]
_FLAGS += ["-DPy_LIMITED_API=0x030b0000", "-DCYTHON_CLINE_IN_TRACEBACK=0"]
# Most loops are short, so what LLVM vectorises or unrolls by itself runs slower.
_FLAGS += ["-fno-slp-vectorize", "-fno-vectorize", "-fno-unroll-loops"]
_FLAGS += ["-fomit-frame-pointer", "-fno-stack-protector"]
# Zig's default adds extended constant expressions, which Node 20 rejects.
_WASM = ["-mcpu=mvp+bulk_memory+sign_ext+mutable_globals+nontrapping_fptoint"]
_WASM += ["-msimd128"]
# V8 calls out for a bulk copy, however small.
_WASM += ["-mllvm", "-max-store-memcpy=40", "-mllvm", "-max-store-memset=40"]
_OPTIMISED = ["-O2", "-mllvm", "-inline-threshold=2000"]
_WASM_LINK = ["--experimental-pic", "-shared", "--unresolved-symbols=import-dynamic", "--strip-all"]


def _run(*arguments: "str | Path") -> str:
    """What a tool printed if it failed, or else nothing."""
    done = subprocess.run(
        [sys.executable, "-m", *arguments], capture_output=True, text=True, errors="replace"
    )
    return (done.stdout + done.stderr or "it printed nothing") if done.returncode else ""


def cythonized(translation: Translation, folder: Path) -> Path:
    """The C file, with the headers that it needs in `include` beside it."""
    _copy_headers(folder / "include")
    source = folder / "_compiled.pyx"
    source.write_text(translation.text, encoding="utf-8")
    if output := _run("cython", "--module-name", "pycollide._kernel._compiled", source):
        origins = translation.origins
        faults = re.findall(r"(?m)^(?!warning|performance)\S*_compiled\.pyx:(\d+):\d+: (.*)", output)
        places = [f"{origins.get(int(line), 'generated code')}: {cause}" for line, cause in faults]
        raise BuildError("\n".join(dict.fromkeys(places)) or f"Cython failed:\n{output}")
    c_file = source.with_suffix(".c")
    c_file.write_text(rewritten(c_file.read_text(encoding="utf-8")), encoding="utf-8")
    return c_file


def _copy_headers(include: Path) -> None:
    headers = Path(sysconfig.get_paths()["include"])
    if not (headers / "Python.h").exists():
        raise BuildError(
            f"Python's C headers are not in {headers}. "
            "On Debian or Ubuntu, run `sudo apt-get install python3-dev`; on Fedora, install python3-devel."
        )
    shutil.copytree(headers, include, copy_function=shutil.copyfile).chmod(0o700)
    shutil.copyfile(Path(__file__).with_name("pyconfig.h"), include / "pyconfig.h")


def compiled(c_file: Path, target: Target, *, checked: bool) -> Path:
    """The module, for any processor of the target's kind."""

    def zig(*arguments: "str | Path") -> None:
        if output := _run("ziglang", *arguments):
            raise BuildError(f"Zig could not compile the module for {target}:\n{output}")

    (folder := c_file.with_name(str(target))).mkdir()
    part, module = folder / "kernel.o", folder / target.module_name
    options = [*(["-O1"] if checked else _OPTIMISED), *_FLAGS, *(_WASM if target.system == "pyodide" else [])]
    if target.processor == "x86_64":
        options.append("-msse4.1")  # for `floor` and `where_less`; every processor since 2011 has it
    zig(
        "cc", "-c", "-target", target.triple, *options, f"-I{c_file.with_name('include')}", c_file, "-o", part
    )
    link: list[str | Path] = ["cc", "-shared", "-s", "-O2", "-target", target.triple]
    if target.system == "pyodide":
        link = ["wasm-ld", *_WASM_LINK, "--export=PyInit__compiled"]
    elif target.system == "macos":
        link += ["-undefined", "dynamic_lookup"]  # Python's symbols are in the interpreter that loads it
    elif target.system == "windows":
        # The stable ABI is python3.dll. Its import library is made here, so no Windows Python is needed.
        listing, library = folder / "python3.def", folder / "python3.lib"
        prefix = b"__imp__" if target.processor == "x86" else b"__imp_"
        names = sorted(set(re.findall(prefix + rb"(_?Py\w+)", part.read_bytes())))
        listing.write_bytes(b"\n".join([b"LIBRARY python3.dll", b"EXPORTS", *names]))
        machine = {"x86_64": "i386:x86-64", "aarch64": "arm64", "x86": "i386"}[target.processor]
        zig("dlltool", "-m", machine, "-d", listing, "-l", library)
        link.append(library)
    zig(*link, part, "-o", module)
    return module
