"""The JavaScript and WebAssembly of a site: Pyodide, PyScript, Matter.js and the loader."""

import functools
import json
from pathlib import Path

from pycollide.cli import pins
from pycollide.cli.archives import Files, fingerprint
from pycollide.cli.download import fetch
from pycollide.cli.runtime.packs import Pack, make_pack

_OWN = Path(__file__).parent.parent / "js"


@functools.cache
def interpreter_pack() -> Pack:
    pyodide = fetch(pins.PYODIDE)
    return make_pack("pyodide", "", {name: pyodide[name] for name in ("pyodide.asm.mjs", "pyodide.asm.wasm")})


@functools.cache
def script_files() -> Files:
    """Paths under runtime/ and their content. Modules end in .js, as many hosts have no type for .mjs."""
    pyodide = fetch(pins.PYODIDE)
    modules = {path.name: path.read_bytes() for path in _OWN.glob("*.js")}
    loader = modules.pop("loader.js")
    modules |= {"pyodide.js": pyodide["pyodide.mjs"], "pyodide.asm.js": pyodide["pyodide.asm.mjs"]}
    folder = f"js-{fingerprint(modules)[:12]}"

    files = {f"{folder}/{name}": data for name, data in modules.items()}
    for name, data in fetch(pins.PYSCRIPT).items():
        if name.startswith("dist/"):
            files[name.replace("dist/", "pyscript/")] = data
    seldom = ("/pyodide.asm.js", "/toml-", "/pyodide_graph-", "/serving.js")
    built = {
        "folder": folder,
        "pyscript": pins.PYSCRIPT.version,
        "modules": sorted(name for name in files if not any(part in name for part in seldom)),
    }
    files["loader.js"] = loader.replace(b"{/* built */}", json.dumps(built).encode())
    # The address that pyscript.toml gives, for a script that reads those settings without the loader.
    files["pyodide/pyodide.mjs"] = f'export * from "../{folder}/python.js";\n'.encode()
    files["matter.min.js"] = fetch(pins.MATTER)["build/matter.min.js"]
    return files


@functools.cache
def lock() -> dict[str, object]:
    """Pyodide's lock file, with NumPy as its only package."""
    stock = json.loads(fetch(pins.PYODIDE)["pyodide-lock.json"])
    [(name, digest)] = pins.NUMPY.files.items()
    entry = {"file_name": name, "version": pins.NUMPY.version, "sha256": digest}
    return {"info": stock["info"], "packages": {"numpy": stock["packages"]["numpy"] | entry}}
