"""Levels, and the files that they link to, by URL."""

import asyncio
import contextlib
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import js
from pyodide.ffi import JsException

from pycollide._errors import broken
from pycollide._numbers import flag
from pycollide.browser import page
from pycollide.browser.fetching import fetch, fetch_linked, unstated_links, write
from pycollide.browser.level_art import ShownArt, opened_picture
from pycollide.formats.loading import Depth, LayerChoices, OpenedFile, TileChoices
from pycollide.world import World

_ROOM_ABOVE = 16  # folders, for links that lead up from the site


async def load_level(
    url: str | os.PathLike[str],
    *,
    layers: LayerChoices = None,
    tiles: TileChoices = None,
    level: str | None = None,
    depth: Depth = None,
    art: bool = False,
) -> World:
    """`pycollide.load` for a URL, or for a `Path` in Pyodide's file system, which fetches nothing.

    The files that a map links to are fetched from beside it. With `art` its pictures are too, for
    `Canvas.draw_level`.
    """
    art = flag(art, "art")
    with tempfile.TemporaryDirectory() as folder:
        mirror = _Mirror(url, Path(folder)) if isinstance(url, str) else None
        opened = await mirror.opened(level, depth, art) if mirror else OpenedFile(Path(url), level, depth)
        if art and not opened.map:
            raise ValueError(f"art= is for Tiled maps and LDtk projects, and {opened.file.name} is not one")
        if opened.document.kind == "sprite" and not opened.document.content.startswith(b"\x89PNG"):
            opened.document = opened.document._replace(content=await _as_png(opened))
        address = mirror and mirror.address
        shown = await ShownArt.of(opened.map, opened.reading, address) if art and opened.map else None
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
        self.address: Any = js.URL.new(url, js.document.baseURI)
        parts = [part for part in unquote(self.address.pathname).split("/") if part not in ("", ".", "..")]
        if not self.address.protocol.startswith("http") or not parts:
            parts = ["level"]
        self._folder, self._file = folder, Path(folder, *"-" * _ROOM_ABOVE, *parts)

    async def opened(self, level: str | None, depth: Depth, with_pictures: bool) -> OpenedFile:
        write(self._file, await fetch(self.address.href))
        await self._fetch_all(asked := unstated_links(self.address))
        while True:
            opened = OpenedFile(self._file, level, depth)
            info = opened.info()
            if not (missing := set(info.missing) - asked):  # tilesets may name templates in turn
                break
            asked |= missing
            await self._fetch_all(missing)
        if with_pictures and opened.map:
            # Also those that a file of their name seems to stand in for: the server may have the right one.
            await self._fetch_all(opened.map.shown_pictures())
        return opened

    async def _fetch_all(self, names: Iterable[str]) -> None:
        turns = asyncio.Semaphore(32)  # a browser refuses thousands of requests at once

        async def fetch_one(name: str) -> None:
            with contextlib.suppress(OSError, ValueError):  # the reader names what is missing
                async with turns:
                    place, data = await fetch_linked(name, self.address)
                target = Path(os.path.normpath(self._file.parent / place))
                if target.is_relative_to(self._folder):
                    write(target, data)

        await asyncio.gather(*map(fetch_one, names))
