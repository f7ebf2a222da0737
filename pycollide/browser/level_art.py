"""Draws a level's art. Python decides what is where, and js/level_painter.js keeps and draws the pixels."""

import asyncio
import contextlib
import time
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pyodide.ffi import JsException, to_js

from pycollide._errors import printable
from pycollide._numbers import Box, Floats
from pycollide.browser import page
from pycollide.browser.events import call
from pycollide.browser.fetching import fetch_linked
from pycollide.formats import limits
from pycollide.formats.reading import FormatWarning, Reading
from pycollide.world import World

if TYPE_CHECKING:
    from pycollide.formats.levels.art import LevelArt
    from pycollide.formats.levels.building import LevelFile


async def opened_picture(data: bytes, name: str, reading: Reading) -> Any:
    """A picture file's bytes as something to draw, or None if the browser cannot read them.

    Its pixels are decoded when it is first drawn, so a picture that is never in view costs little.
    """
    from pycollide.shapes.image import check_size

    try:
        image = await page.glue("level_painter.js").open(to_js(data), name.lower().endswith(".svg"))
    except JsException:
        return None
    check_size(image.width, image.height, name)
    reading.spend(limits.ART_PIXELS, image.width * image.height, name)
    return image


class ShownArt:
    """A level's art with its pictures. Any number of worlds and canvases can share it."""

    def __init__(self, level: "LevelArt", images: dict[str, Any], reading: Reading, address: Any) -> None:
        self.level, self._images, self._reading, self._address = level, images, reading, address
        self._gallery = page.glue("level_painter.js").gallery()
        self._pictures_sent = self._looks_sent = 0
        self._start: float | None = None

    @classmethod
    async def of(cls, file: "LevelFile", reading: Reading, address: Any) -> "ShownArt":
        """With the file's pictures, and as yet no layers. Given its URL, others are fetched on first use."""
        from pycollide.formats.levels.art import LevelArt

        listed, images = list(file.picture_data(reading)), {}
        waits = [opened_picture(data, name, reading) for _, name, data in listed]
        for (stated, name, _), image in zip(
            listed, await asyncio.gather(*waits, return_exceptions=True), strict=True
        ):
            if isinstance(image, BaseException):
                raise image
            if image is None:
                reading.warn(name, "this browser cannot read the picture, so it is not drawn")
            else:
                images[stated] = image
        level = LevelArt({path: (image.width, image.height) for path, image in images.items()})
        if address:
            level.spare_pictures = file.pictures().keys() - file.shown_pictures().keys() - images.keys()
        return cls(level, images, reading, address)

    def draw(self, element: Any, world: World, layers: Any, view: Box, zoom: float, fraction: float) -> None:
        passes = list(self.level.passes(world, layers, view, fraction))
        if self._start is None:
            self._start = time.monotonic()
        self._send_news()
        size = (view[2] - view[0]) * zoom, (view[3] - view[1]) * zoom
        self._gallery.look(element, *view[:2], zoom, *size, 1000 * (time.monotonic() - self._start))
        for layer, matrix, objects, name, version, tiles in passes:
            paint = layer.opacity, layer.tint, layer.blend
            if objects is not None:
                self._gallery.objects(*matrix, *paint, to_js(objects.ravel()))
            elif layer.tiles and tiles:
                kind = layer.tiles.is_scaled, layer.tiles.is_square
                supply = self._supplier(tiles)
                self._gallery.tiles(*matrix, *paint, name, version, *kind, supply, *(layer.clip or ()))
        while self.level.due_pictures:
            call(self._fetch_picture, self.level.due_pictures.pop())

    async def _fetch_picture(self, stated: str) -> None:
        image = None
        with contextlib.suppress(OSError):
            name, data = await fetch_linked(stated, self._address)
            image = await opened_picture(data, name, self._reading)
        if image is None:
            warnings.warn(printable(f"cannot load {stated}, so that art is not drawn"), FormatWarning, 1)
            return
        self._images[stated] = image
        self.level.add_picture(stated, (image.width, image.height))

    def _supplier(self, tiles: Callable[[Box, float], Floats]) -> Callable[..., Any]:
        def supply(left: float, top: float, right: float, bottom: float, grain: float) -> Any:
            stamps = tiles((float(left), float(top), float(right), float(bottom)), float(grain))
            self._send_news()
            return to_js(stamps.ravel())

        return supply

    def _send_news(self) -> None:
        """A tile gets its look when it is first seen."""
        looks = self.level.looks
        if self._looks_sent < len(looks):
            for path, color in list(looks.pictures)[self._pictures_sent :]:
                self._gallery.addPicture(self._images.get(path), color)
            self._gallery.addLooks(to_js(looks.packed(self._looks_sent)))
            self._pictures_sent, self._looks_sent = len(looks.pictures), len(looks)

    def __deepcopy__(self, memo: dict[int, Any]) -> "ShownArt":
        return self

    def __repr__(self) -> str:
        return f"<art of {len(self._images)} pictures>"


class LevelPainter:
    def __init__(self, element: Any) -> None:
        self._element = element

    def draw(self, world: World, layers: Any, view: Box, zoom: float, fraction: float) -> None:
        if not isinstance(world, World):
            raise TypeError(f"draw_level takes a World, not {world!r:.60}")
        if not isinstance(world.art, ShownArt):
            raise ValueError(
                "this world has no art: load it with load_level(url, art=True), "
                "or give it the `art` of a world that was"
            )
        world.art.draw(self._element, world, layers, view, zoom, fraction)
