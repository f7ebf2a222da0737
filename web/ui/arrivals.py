"""Listens for files that are dropped or picked. What opens them is imported when the first one comes."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import js

from pycollide.browser import listen
from web.ui.dom import by_id, is_inside
from web.ui.library import Library
from web.ui.workspace import Workspace

if TYPE_CHECKING:
    from web.ui.files import Files


class Arrivals:
    def __init__(self, workspace: Workspace, library: Library) -> None:
        self._workspace, self._library = workspace, library
        library.open_served = lambda name: self.files.open_served(name)
        for name in ("file-input", "folder-input"):
            listen(by_id(name), "change", self._picked)
        listen(js.window, "filesdrop", self._dropped)

    @cached_property
    def files(self) -> Files:
        from web.ui.files import Files

        return Files(self._workspace, self._library)

    def start(self) -> None:
        """The first scene is open, so what was dropped while Python started can join it."""
        js.pycollideDrops.start()

    async def _picked(self, event: Any) -> None:
        files = list(event.target.files)
        event.target.value = ""  # so that the same file can be picked again
        if files:
            await self.files.receive(files)

    async def _dropped(self, event: Any) -> None:
        canvas, place = self._workspace.canvas, (event.detail.x, event.detail.y)
        point = canvas.to_world(place) if is_inside(place, canvas.element) else None
        await self.files.receive(list(event.detail.items), point)
