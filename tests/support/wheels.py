"""Small packages, a pip that sees only those, and a cache to put them in."""

import os
import zipfile

from pycollide.cli import pins
from pycollide.cli.archives import cache_folder
from pycollide.cli.download import fetch


def write_wheel(folder, name, modules, *, needs=(), tag="py3-none-any"):
    """Version 1.0 of a package, with a licence."""
    info = f"{name}-1.0.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n"
    files = modules | {
        f"{info}/METADATA": metadata + "".join(f"Requires-Dist: {need}\n" for need in needs),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
        f"{info}/licenses/LICENSE": f"The licence of {name}",
    }
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path := folder / f"{name}-1.0-{tag}.whl", "w") as archive:
        for member, content in files.items():
            archive.writestr(member, content)
    return path


def offer_only(folder, monkeypatch):
    """Make pip see the wheels in a folder, and no registry."""
    for name, value in {"CONFIG_FILE": os.devnull, "NO_INDEX": "1", "FIND_LINKS": folder.as_uri()}.items():
        monkeypatch.setenv(f"PIP_{name}", value)


def use_copy_of_cache(folder, monkeypatch, parts=("downloads", "bytecode", "packs")):
    """Give commands a cache of their own that starts as the user's, with every pinned download in it."""
    for package in (pins.PYODIDE, pins.PYSCRIPT, pins.MATTER, *pins.WHEELS):
        fetch(package)
    for part in parts:
        (folder / part).mkdir(parents=True)
        for entry in cache_folder().glob(f"{part}/*"):
            if not entry.name.startswith("requirements-"):
                (folder / part / entry.name).symlink_to(entry)
    monkeypatch.setenv("PYCOLLIDE_CACHE", str(folder))
