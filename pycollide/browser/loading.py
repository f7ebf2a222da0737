"""Sprites and scripts, by URL."""

import asyncio
from typing import Any

import js
import numpy as np
from numpy.typing import NDArray
from pyodide.ffi import JsException

import pycollide as pc
from pycollide._errors import broken
from pycollide._numbers import XY, PointLike, point
from pycollide.browser.fetching import downloading

_scripts: dict[str, asyncio.Future[None]] = {}


class Sprite:
    """A picture and the mask of its opaque pixels. `load_sprite` makes one."""

    def __init__(self, image: Any, mask: pc.Mask) -> None:
        self._image, self._mask = image, mask

    @property
    def image(self) -> Any:
        """The picture, as an `<img>` element."""
        return self._image

    @property
    def mask(self) -> pc.Mask:
        return self._mask

    @property
    def size(self) -> tuple[int, int]:
        height, width = self._mask.pixels.shape
        return width, height

    @property
    def origin(self) -> XY:
        """The pivot, in pixels from the top-left corner. The picture and the mask share it."""
        return self._mask.origin

    @origin.setter
    def origin(self, value: PointLike) -> None:
        self._mask = pc.Mask(self._mask.pixels, origin=value)


async def load_sprite(url: str, *, origin: PointLike = (0, 0), threshold: int = 128) -> Sprite:
    """Any picture that the browser can show. A pixel is solid where its alpha is at least `threshold`."""
    origin = point(origin, "origin")
    image, rgba = await decoded_picture(url, f"{url:.80}")
    return Sprite(image, pc.Mask.from_image(rgba, threshold=threshold, origin=origin))


async def decoded_picture(url: str, name: str) -> tuple[Any, NDArray[np.uint8]]:
    """An `<img>` element, and its pixels as [row, column, channel]."""
    from pycollide.shapes.image import check_size

    image = js.Image.new()
    image.crossOrigin = "anonymous"
    image.src = url
    try:
        with downloading():
            await image.decode()
        width, height = image.naturalWidth, image.naturalHeight
        check_size(width, height, name)
        context = js.OffscreenCanvas.new(width, height).getContext("2d")
        context.drawImage(image, 0, 0, width, height)
        data = context.getImageData(0, 0, width, height).data.to_bytes()
    except JsException:
        raise broken(name, "it is missing, or is no picture that this browser can read") from None
    return image, np.frombuffer(data, np.uint8).reshape(height, width, 4)


async def load_script(url: str) -> None:
    """Run a classic JavaScript file, once. What it defines is then an attribute of `js`."""
    if url not in _scripts:
        loaded = _scripts[url] = asyncio.get_running_loop().create_future()
        tag = js.document.createElement("script")

        def finish(event: Any) -> None:
            tag.onload = tag.onerror = None
            if event.type == "load":
                loaded.set_result(None)
            else:
                del _scripts[url]
                loaded.set_exception(OSError(f"cannot load {url:.200}"))

        tag.onload = tag.onerror = finish
        tag.src = url
        js.document.head.append(tag)
    with downloading():
        await asyncio.shield(_scripts[url])
