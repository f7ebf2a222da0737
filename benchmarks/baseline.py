"""The last commit before the compiled kernel, taken from git's history and imported beside today's code."""

import importlib
import io
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from types import ModuleType

COMMIT = "16f658a"
_PACKAGE = "pycollide_baseline"


def sources() -> dict[str, str]:
    """Its modules by path, with the package renamed so that both versions can be imported at once."""
    command = ["git", "archive", "--format=zip", COMMIT, "pycollide"]
    try:
        archive = subprocess.run(command, cwd=Path(__file__).parent.parent, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        raise RuntimeError(f"this row needs git, and a clone whose history reaches {COMMIT}") from None
    with zipfile.ZipFile(io.BytesIO(archive.stdout)) as files:
        names = [name for name in files.namelist() if name.endswith((".py", ".js"))]
        return {_renamed(name): _renamed(files.read(name).decode()) for name in names}


def imported(modules: dict[str, str]) -> ModuleType:
    """For the page, whose temporary files go with it."""
    if _PACKAGE not in sys.modules:
        folder = Path(tempfile.mkdtemp())
        for name, text in modules.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        sys.path.append(str(folder))
    return importlib.import_module(_PACKAGE)


def _renamed(text: str) -> str:
    return re.sub(r"\bpycollide\b", _PACKAGE, text)
