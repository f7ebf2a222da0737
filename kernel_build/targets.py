"""The platforms that the kernel is compiled for, and what Zig and pip call each."""

import platform
import sys
import sysconfig
from typing import NamedTuple

from kernel_build.errors import BuildError

# The oldest systems that Python 3.11 and NumPy 2 have wheels for, or that Zig can link for.
_GLIBC = "2.17"
_MACOS = {"x86_64": "10.13", "aarch64": "11.0"}


class Target(NamedTuple):
    system: str  # "windows", "macos", "linux", "musl" or "pyodide"
    processor: str  # as Zig spells it

    def __str__(self) -> str:
        return f"{self.system}-{self.processor}"

    @property
    def triple(self) -> str:
        """Zig's `-target`. Without a version in it, a module demands the newest system that Zig knows."""
        systems = {
            "windows": "windows-gnu",
            "macos": f"macos.{_MACOS.get(self.processor)}",
            "linux": f"linux-gnu.{_GLIBC}",
            "musl": "linux-musl",
            "pyodide": "wasi",
        }
        return f"{self.processor}-{systems[self.system]}"

    @property
    def tag(self) -> str:
        """The platform in a wheel's name."""
        match self.system:
            case "windows":
                return {"x86_64": "win_amd64", "aarch64": "win_arm64", "x86": "win32"}[self.processor]
            case "macos":
                processor = self.processor.replace("aarch64", "arm64")
                return f"macosx_{_MACOS[self.processor].replace('.', '_')}_{processor}"
            case "linux":
                return f"manylinux_{_GLIBC.replace('.', '_')}_{self.processor}"
            case "musl":
                return f"musllinux_1_2_{self.processor}"
        return "pyemscripten_2026_0_wasm32"

    @property
    def module_name(self) -> str:
        return "_compiled.pyd" if self.system == "windows" else "_compiled.abi3.so"


PYODIDE = Target("pyodide", "wasm32")
WHEEL_TARGETS = {
    str(target): target
    for target in (
        Target("windows", "x86_64"),
        Target("macos", "aarch64"),
        Target("macos", "x86_64"),
        Target("linux", "x86_64"),
        Target("linux", "aarch64"),
        PYODIDE,
    )
}


def this_interpreter() -> Target:
    """Its processor may not be the computer's: an ARM computer also runs a Python that was made for x64."""
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        raise BuildError(
            "This is a free-threaded Python, which cannot load a module for the stable ABI. "
            f"Use the ordinary build: python3.{sys.version_info.minor}, without the t."
        )
    name = sysconfig.get_platform()
    if processor := {"win-amd64": "x86_64", "win-arm64": "aarch64", "win32": "x86"}.get(name):
        return Target("windows", processor)
    # Elsewhere this is the processor that the process sees, also where `name` says "universal2".
    processor = platform.machine().replace("arm64", "aarch64")
    if name.startswith("macosx"):
        return Target("macos", processor)
    if name.startswith("linux") and sys.maxsize > 2**32:
        return Target("linux" if platform.libc_ver()[0] == "glibc" else "musl", processor)
    raise BuildError(f"pycollide needs Windows, macOS or 64-bit Linux, and this Python is for {name}.")
