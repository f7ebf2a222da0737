"""Puts together runtime/ for one app. site.json says what the page is to download, and is never cached."""

import functools
import json
from collections.abc import Callable

from pycollide.cli.archives import Files, pack, unpack
from pycollide.cli.runtime.bytecode import cached_name
from pycollide.cli.runtime.layers import pyscript_bytecode
from pycollide.cli.runtime.packs import Pack, make_pack
from pycollide.cli.runtime.plan import Plan
from pycollide.cli.runtime.scripts import interpreter_pack, lock, script_files
from pycollide.cli.runtime.settings import ARCHIVES, PageSettings

MANIFEST = "runtime/site.json"
_HOME = "/home/pyodide"
_TO_UNPACK_ARCHIVES = ("encodings.cp437", "gzip", "importlib.metadata", "tarfile")

_compressed = functools.lru_cache(maxsize=256)(Pack.compressed)


def runtime_files(
    library: Files, code: Files, code_bytecode: Files, settings: PageSettings, links: dict[str, object]
) -> dict[str, Callable[[], bytes]]:
    """Each path, and a function that makes its content, as a served page asks for few of them."""
    plan = _plan(tuple(library.items()))
    standard, *libraries = plan.start
    compiled = {cached_name(name): data for name, data in code_bytecode.items() if name in code}
    installed = {name: data for wheel in settings.wheels.values() for name, data in unpack(wheel).items()}
    places = settings.config.get("files", {}).values()
    has_archives = (
        settings.wheels or "packages" in settings.config or any("*" in str(each) for each in places)
    )
    stages = {
        "python": [interpreter_pack(), standard],
        "libraries": [*libraries, make_pack("app", _HOME, code | compiled | pyscript_bytecode())],
        "more": plan.named_by(installed | code, _TO_UNPACK_ARCHIVES if has_archives else ()),
    }
    manifest = {
        "packs": {
            stage: {each.path: len(_compressed(each)) for each in packs} for stage, packs in stages.items()
        },
        "wheels": [f"wheels/{name}" for name in sorted(settings.wheels)],
        "versions": {},
        "links": links,
        "lock": lock(),
        "config": settings.config,
    }

    ready = script_files() | {f"wheels/{name}": data for name, data in settings.wheels.items()}
    files: dict[str, Callable[[], bytes]] = {
        f"runtime/{name}": functools.partial(bytes, data) for name, data in ready.items()
    }
    for packs in (*stages.values(), plan.late):
        files |= {f"runtime/{each.path}": functools.partial(_compressed, each) for each in packs}
    # Only a page that brings its own Pyodide downloads these.
    for path, content in zip(ARCHIVES, (plan.library.files, code), strict=True):
        files[path] = functools.partial(pack, content)
    files[MANIFEST] = lambda: json.dumps(manifest, default=str).encode()
    return files


@functools.lru_cache(maxsize=1)
def _plan(library: tuple[tuple[str, bytes], ...]) -> Plan:
    return Plan(dict(library))
