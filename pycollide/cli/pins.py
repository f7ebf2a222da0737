"""The exact third-party files that a page runs on, each with its SHA-256."""

import re
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Package:
    registry: Literal["npm", "pip"]
    name: str
    version: str
    files: dict[str, str]  # a path inside the npm package, or the wheel's file name -> SHA-256


def wheel(file_name: str, sha256: str) -> Package:
    name, version, *_ = file_name.split("-")
    return Package("pip", name, version, {file_name: sha256})


def wheel_name(name: str) -> str:
    """A project's name, in the one spelling that `Package.name` has."""
    return re.sub(r"[-_.]+", "_", name).lower()


# What Pyodide is to pip.
PYTHON_VERSION = "3.14"
WHEEL_PLATFORM = "pyemscripten_2026_0_wasm32"
MARKERS = {
    "implementation_name": "cpython",
    "implementation_version": "3.14.2",
    "os_name": "posix",
    "platform_machine": "wasm32",
    "platform_python_implementation": "CPython",
    "platform_release": "5.0.3",
    "platform_system": "Emscripten",
    "platform_version": "#1",
    "python_full_version": "3.14.2",
    "python_version": PYTHON_VERSION,
    "sys_platform": "emscripten",
}

PYODIDE = Package(
    "npm",
    "pyodide",
    "314.0.8",
    {
        "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
        "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
        "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
        "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
        "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
    },
)

# The core and its default plugins, without the editor and terminal that those load on demand.
PYSCRIPT = Package(
    "npm",
    "@pyscript/core",
    "0.7.31",
    {
        "LICENSE": "c68147368fdf136436187ce9bd0f938a85e4b4355315eb5c00a9a86fe48394a5",
        "dist/core.js": "e3c6992c6625630423d8e720ebba6cfe1d2ad7a9e4be7224a1e4a3c52edc8d07",
        "dist/core-C9KDLldu.js": "6ebd3fd9f13faa7859f54bed5304c532da8a194fffbe14baf1986af1a1f17dd6",
        "dist/toml-V4Savzlc.js": "b8ddc7914a2d7b2e502ca841a5b92fdb9fc9a565bbd762cd3e0f32c60629178e",
        "dist/pyodide_graph-CX6fRcVL.js": "46c1b3a9290317e4bb651c66f743e62d9e5dc56eb099c71a8264fdbb340bb2ca",
        "dist/error-D2315lOB.js": "872d9b91b2b1ba283fc6d0d98af1e49dedebfa1a026c15265d712e5f84a599ee",
        "dist/deprecations-manager-UpAPKqCb.js": (
            "853a48e814afe7ad7fd93d8dfa20abe3992d7a91994f85eb97b806cd7d712c52"
        ),
        "dist/donkey-4Hrqd7WZ.js": "bf4cb5d7e5dde003a79f7ece9f25dae17d9aaacab4e84bbb0a3cc9570a3dffa1",
        "dist/py-editor-C4XsZtn7.js": "4dc3047ff5fbf69690b04b4cf684eeaa982d869842a22314b8116fcb00a1ad89",
        "dist/py-game-DWiCrr7a.js": "02c550364adf2a2dc6a5234653c7819f9707c73a8d6e3330df28f0d477410d53",
        "dist/py-terminal-CwQ6kcjg.js": "111421dd0a1f185eb5b0371b8f8216fcbd2415d9a4b335c5f3368d187b6fd716",
    },
)

MATTER = Package(
    "npm",
    "matter-js",
    "0.20.0",
    {
        "LICENSE": "ed182087be5b26734aa6d4789743de3a97417950e8c1e3ff2e3d19c6462720d3",
        "build/matter.min.js": "72d30be0f579eb02ce1e0b6f9d359a4f392e6837e5a26ba8be5dbee7f88e24ae",
    },
)

NUMPY = wheel(
    "numpy-2.6.0rc1-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
)

# Pure-Python dependencies of the file readers.
LIBRARIES = (
    wheel(
        "pypng-0.20220715.0-py3-none-any.whl",
        "4a43e969b8f5aaafb2a415536c1a8ec7e341cd6a3f957fd5b5f32a4cfeed902c",
    ),
    wheel(
        "svg_path-7.1-py2.py3-none-any.whl",
        "2c4afb1457da48ff3b3ef802aacf50fd0f23f99e82b77c6f60abc0f1ddb9c312",
    ),
    wheel(
        "tinycss2-1.5.1-py3-none-any.whl", "3415ba0f5839c062696996998176c4a3751d18b7edaaeeb658c9ce21ec150661"
    ),
    wheel(
        "webencodings-0.6.1-py3-none-any.whl",
        "7fab6269c8bf237c657876b52058ccb182e861518d1c695c1a9aaa8c1c105d5b",
    ),
)

WHEELS = (NUMPY, *LIBRARIES)
