"""Levels, and the files that they link to, by URL."""

import asyncio
import contextlib
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote, unquote

import js
from pyodide.ffi import JsException

from pycollide._errors import broken
from pycollide._numbers import flag
from pycollide.browser import page
from pycollide.browser.fetching import fetch, write
from pycollide.browser.level_art import ShownArt, opened_picture
from pycollide.formats.loading import LayerChoices, OpenedFile, TileChoices
from pycollide.world import World


async def load_level(
    url: str | os.PathLike[str],
    *,
    layers: LayerChoices = None,
    tiles: TileChoices = None,
    level: str | None = None,
    art: bool = False,
) -> World:
    """`pycollide.load` for a URL, or for a `Path` in Pyodide's file system, which fetches nothing.

    The files that a map links to are fetched from beside it. With `art` its pictures are too, for
    `Canvas.draw_level`.
    """
    art = flag(art, "art")
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(url, str):
            opened = await _Mirror(url, Path(folder)).opened(level, art)
        else:
            opened = OpenedFile(Path(url), level)
        if art and not opened.map:
            raise ValueError(f"art= is for Tiled maps and LDtk projects, and {opened.file.name} is not one")
        if opened.document.kind == "sprite" and not opened.document.content.startswith(b"\x89PNG"):
            opened.document = opened.document._replace(content=await _as_png(opened))
        shown = await ShownArt.of(opened.map, opened.reading) if art and opened.map else None
        world = opened.world(layers, tiles, shown.level if shown else None)
    world.art = shown
    opened.report_warnings()
    return world


async def _as_png(opened: OpenedFile) -> bytes:
    """Only PNG can be read without Pillow, so the browser decodes the others."""
    name = opened.file.name
    if image := await opened_picture(opened.document.content, name, opened.reading):
        with contextlib.suppress(JsException):
            return bytes((await page.glue("level_painter.js").png(image)).to_bytes())
    raise broken(name, "it is no picture that this browser can read")


class _Mirror:
    """Owns a temporary folder, in which a level and its files lie as they do on their server."""

    def __init__(self, url: str, folder: Path) -> None:
        self._address: Any = js.URL.new(url, js.document.baseURI)
        parts = [part for part in unquote(self._address.pathname).split("/") if part not in ("", ".", "..")]
        if not self._address.protocol.startswith("http") or not parts:
            parts = ["level"]
        self._folder, self._file = folder, Path(folder, *parts)  # as deep as there, which leaves room for ../

    async def opened(self, level: str | None, with_pictures: bool) -> OpenedFile:
        write(self._file, await fetch(self._address.href))
        asked: set[str] = set()
        while True:
            opened = OpenedFile(self._file, level)
            info = opened.info()
            if not (missing := set(info.missing) - asked):  # tilesets may name templates in turn
                break
            asked |= missing
            await self._fetch_all(missing)
        if with_pictures and opened.map:
            # Also those that a file of their name seems to stand in for: the server may have the right one.
            await self._fetch_all(opened.map.pictures())
        return opened

    async def _fetch_all(self, names: Iterable[str]) -> None:
        turns = asyncio.Semaphore(32)  # a browser refuses thousands of requests at once

        async def fetch_one(name: str) -> None:
            """Look where the map says, then next to it. If neither has the file, the reader names it."""
            for place in dict.fromkeys((name, PurePosixPath(name).name)):
                target = Path(os.path.normpath(self._file.parent / place))
                if target.is_relative_to(self._folder):
                    with contextlib.suppress(OSError, ValueError, JsException):
                        async with turns:
                            write(target, await fetch(js.URL.new(f"./{quote(place)}", self._address).href))
                        return

        await asyncio.gather(*map(fetch_one, names))
