"""Levels, and the files that they link to, by URL."""

import contextlib
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote, unquote

import js
from pyodide.ffi import JsException

import pycollide as pc
from pycollide.browser.fetching import fetch, write


async def load_level(
    url: str, *, layers: Mapping[str, Any] | None = None, tiles: Mapping[int, Any] | None = None
) -> pc.World:
    """`pycollide.load` for a URL. A map's tilesets and templates are fetched from beside it."""
    address = js.URL.new(url, js.document.baseURI)
    parts = [part for part in unquote(address.pathname).split("/") if part not in ("", ".", "..")]
    if not address.protocol.startswith("http") or not parts:
        parts = ["level"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, *parts)  # as deep as on the server, which leaves room for ../
        write(path, await fetch(address.href))
        asked: set[str] = set()
        while missing := set(pc.inspect_file(path).missing) - asked:  # tilesets may name templates in turn
            asked |= missing
            for name in missing:
                target = Path(os.path.normpath(path.parent / name))
                if target.is_relative_to(folder):
                    await _fetch_part(name, address, target)
        return pc.load(path, layers=layers, tiles=tiles)


async def _fetch_part(name: str, beside: Any, target: Path) -> None:
    """Look where the map says, then next to it. If neither has the file, `load` names it."""
    for place in dict.fromkeys((name, PurePosixPath(name).name)):
        with contextlib.suppress(OSError, JsException):
            write(target, await fetch(js.URL.new(f"./{quote(place)}", beside).href))
            return
