"""Joins the editor to the page: the frame, the current tool and the named actions."""

from __future__ import annotations

import asyncio
import time
import traceback
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import js

import pycollide as pc
from pycollide.browser import Canvas, Loop, Worker, listen
from web import tools
from web.model.document import Document
from web.model.editor import Editor
from web.scenes.scene import Scene
from web.ui import dom
from web.ui.actions import Actions
from web.ui.camera import Camera
from web.ui.focus import Focus
from web.ui.keyboard import Keyboard
from web.ui.library import Library
from web.ui.menu import Menu
from web.ui.notices import dismiss, notify
from web.ui.panels import Panels
from web.ui.pointer import CanvasPointer, Palette
from web.view.painter import Painter
from web.view.theme import Theme

if TYPE_CHECKING:
    from web.ui.files import Files

T = TypeVar("T")

STEP = 1 / 60
PANEL_SECONDS = 0.2  # between refreshes of the panels while a scene runs; faster could not be read


class App:
    def __init__(self) -> None:
        self.editor = Editor()
        self.first_frame = asyncio.Event()
        self.loop = Loop(self._update, self._draw, on_error=self._frame_failed)
        self.loop.paused = True
        self.editor.on_playing = lambda playing: setattr(self.loop, "paused", not playing)
        self.canvas = Canvas("#canvas", on_resize=self.changed)
        self.camera = Camera(self.canvas, self.editor, self.changed)
        scheme = js.matchMedia("(prefers-color-scheme: dark)")
        self.painter = Painter(self.canvas, self.editor, Theme(bool(scheme.matches)), self.changed)
        self.painter.art.on_trouble = lambda notes: notify("warning", *notes, topic="art")
        listen(scheme, "change", self._scheme_changed)
        self.use_worker = True
        self.worker = Worker(None, on_change=self._worker_changed)
        self._tool = tools.create("select", self.editor)
        self._panels_due = 0.0
        self.library = Library(self)
        self.panels = Panels(self)
        self.keyboard = Keyboard(self)
        self.palette = Palette(self)
        self.menu = Menu()
        self.act = Actions(self).run
        CanvasPointer(self)
        Focus(self)

    @cached_property
    def files(self) -> Files:
        from web.ui.files import Files

        return Files(self)

    def open(self, document: Document, scene: Scene) -> None:
        self.editor.open(document, scene)
        self._tool = tools.create("select", self.editor)
        self.keyboard.caret = None
        self.panels.start_over()
        self.camera.settle()
        self.play(False)
        self._preparing = asyncio.ensure_future(scene.prepare())  # a saved copy of an example needs it too

    def finish_editing(self) -> None:
        """Before the scene is replaced or rewound: keep what is half typed, and give up a drag."""
        self.panels.finish_typing()
        self.palette.cancel()
        self.tool.cancel()

    def play(self, playing: bool) -> None:
        self.editor.playing = playing
        dismiss("frame")
        self.changed()

    def step(self) -> None:
        self.play(False)
        self._update(STEP)

    def changed(self) -> None:
        """Something on show has changed. While paused, nothing else causes a frame."""
        self._panels_due = 0.0
        self.loop.redraw()

    @property
    def tool(self) -> tools.Tool:
        if self._tool.successor:
            self.choose_tool(self._tool.successor)
        return self._tool

    def choose_tool(self, name: str) -> None:
        self._tool.cancel()
        self._tool = tools.create(name, self.editor)
        self.keyboard.caret = None

    def show_cursor(self) -> None:
        dom.set_attribute("canvas", "style", f"cursor: {self.tool.cursor}")

    def focus_canvas(self) -> None:
        if not js.document.activeElement.matches(":focus-visible"):
            self.canvas.element.classList.add("pointed")
        self.canvas.element.focus(preventScroll=True)

    def set_worker(self, on: bool) -> None:
        if not on and self.worker.status in ("slow", "failed"):
            self.worker.close()  # so that switching it on again tries afresh
        self.use_worker = on

    def attempt(self, function: Callable[..., T], *arguments: Any) -> T | None:
        """Run what the user asked for. If the library refuses it, show why."""
        try:
            return function(*arguments)
        except ValueError as error:
            notify("error", str(error))
            return None

    def guarded(self, handler: Callable[[Any], object]) -> Callable[[Any], object]:
        """An event handler whose refusals are shown, and after which the page is drawn again."""

        def guard(event: Any) -> object:
            self.changed()
            return self.attempt(handler, event)

        return guard

    def _attach_worker(self) -> pc.World:
        world = self.editor.world
        if self.worker.world is not (wanted := world if self.use_worker else None):
            self.worker.world = wanted
        return world

    def _update(self, dt: float) -> None:
        if self._preparing.done():
            self._preparing.result()  # if it failed, the frame says why
            self._attach_worker()
            self.editor.step(dt)
            self.tool.hold()
            self.palette.hold()

    def _draw(self) -> None:
        editor, tool, theme = self.editor, self.tool, self.painter.theme
        self._attach_worker()
        self.camera.settle()
        _ = editor.contacts  # worked out first, so that it does not count as drawing
        began = time.perf_counter()
        self.painter.paint(tool)
        if self.keyboard.caret:
            self.canvas.dots(self.keyboard.caret, theme.arrow, radius=7)
            self.canvas.dots(self.keyboard.caret, theme.contact, radius=2)
        editor.draw_ms = (time.perf_counter() - began) * 1000
        if self.loop.frame:
            self.panels.frame_times.append(self.loop.frame_ms)
        if began >= self._panels_due or not editor.playing:
            self._panels_due = began + PANEL_SECONDS
            self.panels.refresh()
            self._show_tool()
        self.first_frame.set()

    def _show_tool(self) -> None:
        dom.set_text("hint", self.tool.hint())
        self.show_cursor()
        if dom.changed("palette", "tool", self.tool.name):
            for button in js.document.querySelectorAll("[data-action=tool]"):
                button.ariaPressed = str(button.dataset.value == self.tool.name).lower()

    def _frame_failed(self, error: Exception) -> None:
        self.editor.playing = False
        self.panels.show_bars()
        self.first_frame.set()
        cause = f"{type(error).__name__}: {error}"
        notify("error", f"The scene has stopped. {cause}", "Undo, reset it or open another.", topic="frame")
        if not isinstance(error, ValueError):  # a refusal by the library explains itself
            js.console.error("".join(traceback.format_exception(error)))
        # The bare bodies, so that the ones at fault can be seen and moved.
        self.canvas.clear(self.painter.theme.paper)
        self.canvas.draw_world(self.editor.world, self.painter.theme.moving)

    def _scheme_changed(self, event: Any) -> None:
        self.painter.theme = Theme(bool(event.matches))
        self.changed()

    def _worker_changed(self) -> None:
        troubled = self.worker.status in ("slow", "failed")
        notify("warning", *[self.worker.message] * troubled, topic="worker")
        self.panels.show_worker()
