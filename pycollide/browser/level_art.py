"""Draws a level's art. Python decides what is where, and js/level_painter.js keeps and draws the pixels."""

import asyncio
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pyodide.ffi import to_js

from pycollide._errors import FormatError
from pycollide._numbers import Box, Floats
from pycollide.browser import page
from pycollide.formats.reading import Reading
from pycollide.world import World

if TYPE_CHECKING:
    from pycollide.formats.levels.art import LevelArt
    from pycollide.formats.levels.building import LevelFile


async def decoded(data: bytes, name: str) -> Any:
    """A picture file's bytes as something to draw, or None if the browser cannot read them."""
    from pycollide.shapes.image import check_size

    image = await page.glue("level_painter.js").decode(to_js(data), name.lower().endswith(".svg"))
    if image is not None:
        check_size(image.width, image.height, name)
    return image


class ShownArt:
    """A level's art with its decoded pictures. Any number of worlds and canvases can share it."""

    def __init__(self, level: "LevelArt", images: dict[str, Any]) -> None:
        self.level, self._images = level, images
        self._gallery = page.glue("level_painter.js").gallery()
        self._pictures_sent = self._looks_sent = 0
        self._start: float | None = None

    @classmethod
    async def of(cls, file: "LevelFile", reading: Reading) -> "ShownArt":
        """With the file's pictures, and as yet no layers."""
        from pycollide.formats.levels.art import LevelArt

        images = {}

        async def decode(stated: str, name: str, data: bytes) -> None:
            try:
                if (image := await decoded(data, name)) is None:
                    reading.warn(name, "this browser cannot read the picture, so it is not drawn")
                else:
                    images[stated] = image
            except FormatError:
                reading.warn(name, "the picture is past the limit of an image's size, so it is not drawn")

        await asyncio.gather(*[decode(*picture) for picture in file.picture_data(reading)])
        return cls(LevelArt({path: (image.width, image.height) for path, image in images.items()}), images)

    def draw(self, element: Any, world: World, layers: Any, view: Box, zoom: float) -> None:
        passes = list(self.level.passes(world, layers, view))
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

    def draw(self, world: World, layers: Any, view: Box, zoom: float) -> None:
        if not isinstance(world, World):
            raise TypeError(f"draw_level takes a World, not {world!r:.60}")
        if not isinstance(world.art, ShownArt):
            raise ValueError(
                "this world has no art: load it with load_level(url, art=True), "
                "or give it the `art` of a world that was"
            )
        world.art.draw(self._element, world, layers, view, zoom)
