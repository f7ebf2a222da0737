"""The licences and notices of everything in a site that is not the app's own."""

import re
from pathlib import Path

from pycollide.cli import pins
from pycollide.cli.archives import Files, unpack
from pycollide.cli.download import fetch

_KEPT = Path(__file__).parent.parent / "licenses"
_LICENSE_NAME = re.compile(r"[^/]+\.dist-info/(?:licenses/(.+)|((?:LICEN[CS]E|COPYING|NOTICE).*))")

_NOTICE = """\
This site runs on the following software. Each licence is in the folder of the same name.

pycollide: MIT License. For what its compiled kernel contains, see pycollide/KERNEL.txt
pyodide {pyodide}: Mozilla Public License 2.0. Source: https://github.com/pyodide/pyodide
python {python}, part of Pyodide: Python Software Foundation License. Source: https://www.python.org
the libraries compiled into Pyodide and Python: see pyodide/LIBRARIES.txt
pyscript {pyscript}: Apache License 2.0
the libraries bundled into PyScript: see pyscript/LIBRARIES.txt
matter-js {matter}: MIT License
{wheels}
NumPy's tests and type stubs are left out, and one module is added that puts off loading its LAPACK.
Files are renamed and repacked, and modules may be compiled to bytecode. No source is changed.
"""


def license_files(app_wheels: Files) -> Files:
    """Paths under licenses/ and their content."""
    wheels = {name: data for package in pins.WHEELS for name, data in fetch(package).items()} | app_wheels
    notice = _NOTICE.format(
        pyodide=pins.PYODIDE.version,
        python=pins.PYTHON_VERSION,
        pyscript=pins.PYSCRIPT.version,
        matter=pins.MATTER.version,
        wheels="".join(" ".join(name.split("-")[:2]) + "\n" for name in wheels),
    )
    files = {
        "NOTICE.txt": notice.encode(),
        "pycollide/KERNEL.txt": (_KEPT / "kernel.txt").read_bytes(),
        "pyodide/LICENSE.txt": (_KEPT / "pyodide.txt").read_bytes(),
        "pyodide/LIBRARIES.txt": (_KEPT / "pyodide-libraries.txt").read_bytes(),
        "python/LICENSE.txt": (_KEPT / "python.txt").read_bytes(),
        "pyscript/LICENSE.txt": fetch(pins.PYSCRIPT)["LICENSE"],
        "pyscript/LIBRARIES.txt": (_KEPT / "pyscript-libraries.txt").read_bytes(),
        "matter-js/LICENSE.txt": fetch(pins.MATTER)["LICENSE"],
    }
    for name, wheel in wheels.items():
        files |= {f"{name.split('-')[0]}/{path}": data for path, data in _licenses_in(wheel).items()}
    return files


def _licenses_in(wheel: bytes) -> Files:
    """Its licence files, or else its metadata, which names the licence."""
    files = {
        name: data for name, data in unpack(wheel).items() if not {"", ".."} & set(re.split(r"[/\\:]", name))
    }
    found = {match[1] or match[2]: files[match[0]] for match in map(_LICENSE_NAME.fullmatch, files) if match}
    metadata = (data for name, data in files.items() if name.endswith(".dist-info/METADATA"))
    return found or {"METADATA.txt": b"".join(metadata)}
