"""A level's art and sprites' pictures. They load in the background, and are drawn once they are there."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

import pycollide as pc
from pycollide.browser import Canvas, Sprite, load_level, load_sprite
from web.importing.bundle import format_warnings
from web.model.document import Document
from web.model.level import Level
from web.model.pictures import Picture

T = TypeVar("T")


class Art:
    def __init__(self, canvas: Canvas, redraw: Callable[[], None]) -> None:
        self.on_trouble: Callable[[list[str]], None] = lambda notes: None
        self._canvas, self._redraw = canvas, redraw
        self._sprites: dict[str, asyncio.Future[Sprite]] = {}
        self._wanted: tuple[object, asyncio.Future[Any]] | None = None  # what the art depends on, and the art
        self._shown: tuple[Document, Any] | None = None  # it stays until newer art has loaded

    def draw_level(self, document: Document) -> bool:
        """Returns whether there was any art."""
        level = document.level
        if level is None:
            if self._wanted:
                self.on_trouble([])
            self._wanted = self._shown = None
            return False
        key = level.bundle, [layer for layer, role in level.roles.items() if role == "skip"]
        if self._wanted is None or self._wanted[0] != key:
            self._wanted = key, self._start(self._load_level(level))
        if self._wanted[1].done():
            self._shown = document, self._wanted[1].result()
        document.world.art = self._shown[1] if self._shown and self._shown[0] is document else None
        if document.world.art is not None:
            self._canvas.draw_level(document.world)
        return document.world.art is not None

    async def _load_level(self, level: Level) -> Any:
        """A skipped layer has no body to follow, so the art must be told to draw it all the same."""
        self.on_trouble([])
        skipped = {layer for layer, role in level.roles.items() if role == "skip"}
        try:
            if not (pictures := level.bundle.info.pictures):
                return None
            names = level.bundle.info.layers
            skipped |= {layer.rpartition(" #")[0] for layer in skipped - names.keys()}
            layers: dict[str, Any] = {name: None if name in skipped else {} for name in names}
            with level.bundle.on_disk() as path, format_warnings() as notes:
                art = (await load_level(path, art=True, layers=layers, depth="all")).art
        except (ValueError, OSError) as error:
            self.on_trouble([f"The map's art cannot be drawn: {error}"])
            return None
        if unread := [note for note in notes if note.startswith(pictures)]:
            self.on_trouble(unread)
        return art

    def draw_pictures(self, document: Document, sprites: list[tuple[pc.Body, Picture]]) -> None:
        urls = {still.url for picture in document.pictures.values() for still in picture.reel.stills} - {""}
        self._sprites = {url: self._sprites.get(url) or self._start(load_sprite(url)) for url in urls}
        for body, picture in sprites:
            if (sprite := self._sprites[picture.url]).done() and not sprite.exception():
                corner = body.to_world(picture.box[:2])
                self._canvas.draw(sprite.result(), position=corner, angle=body.angle, scale=picture.scale)

    def _start(self, work: Coroutine[Any, Any, T]) -> asyncio.Future[T]:
        loading = asyncio.ensure_future(work)
        loading.add_done_callback(lambda _: self._redraw())
        return loading
