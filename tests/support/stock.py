"""PyScript, Pyodide and NumPy as their makers publish them, for a page that pycollide did not build."""

import json

from pycollide.cli import pins
from pycollide.cli.download import fetch
from pycollide.cli.runtime.scripts import lock


def stock_files() -> dict[str, bytes]:
    """PyScript under dist/, and Pyodide under pyodide/ with NumPy as its only package."""
    pyodide = fetch(pins.PYODIDE) | fetch(pins.NUMPY) | {"pyodide-lock.json": json.dumps(lock()).encode()}
    return fetch(pins.PYSCRIPT) | {f"pyodide/{name}": data for name, data in pyodide.items()}
