"""Puts the page's parts together, and draws the frame."""

import asyncio
import time
import traceback

import js

from pycollide.browser import Loop
from web.ui import dom
from web.ui.actions import Actions
from web.ui.arrivals import Arrivals
from web.ui.focus import Focus
from web.ui.keyboard import Keyboard
from web.ui.library import Library
from web.ui.menu import Menu
from web.ui.notices import notify
from web.ui.panels import Panels
from web.ui.pointer import CanvasPointer, Palette
from web.ui.workspace import Workspace

PANEL_SECONDS = 0.2  # between refreshes of the panels while a scene runs; faster could not be read


class App:
    def __init__(self) -> None:
        self.first_frame = asyncio.Event()
        self._panels_due = 0.0
        self.loop = Loop(lambda dt: self.workspace.update(dt), self._draw, on_error=self._frame_failed)
        self.loop.paused = True
        workspace = self.workspace = Workspace(self.changed)
        self.editor = workspace.editor
        self.editor.on_playing = lambda playing: setattr(self.loop, "paused", not playing)
        self.library = Library(workspace)
        self.arrivals = Arrivals(workspace, self.library)
        self.panels = Panels(workspace, self.library)
        menu = Menu()
        keyboard = Keyboard(workspace, Actions(workspace, self.library, self.arrivals, menu).run, menu)
        CanvasPointer(workspace, keyboard.give_way)
        Palette(workspace)
        Focus(workspace)

    def changed(self) -> None:
        self._panels_due = 0.0
        self.loop.redraw()

    def _draw(self) -> None:
        workspace, editor = self.workspace, self.editor
        canvas, theme = workspace.canvas, workspace.painter.theme
        workspace.attach_worker()
        workspace.camera.settle()
        _ = editor.contacts  # worked out first, so that it does not count as drawing
        began = time.perf_counter()
        workspace.painter.paint(workspace.tool)
        if workspace.parked:
            workspace.parked.draw_unfinished(canvas, theme)
        if workspace.caret:
            canvas.dots(workspace.caret, theme.arrow, radius=7)
            canvas.dots(workspace.caret, theme.contact, radius=2)
        editor.draw_ms = (time.perf_counter() - began) * 1000
        self.panels.note_frame(self.loop.frame_ms if self.loop.frame else None)
        if began >= self._panels_due or not editor.playing:
            self._panels_due = began + PANEL_SECONDS
            self.panels.refresh()
            self._show_tool()
        self.first_frame.set()

    def _show_tool(self) -> None:
        tool = self.workspace.tool
        dom.set_text("hint", tool.hint())
        self.workspace.show_cursor()
        if dom.changed("palette", "tool", tool.name):
            for button in js.document.querySelectorAll("[data-action=tool]"):
                button.ariaPressed = str(button.dataset.value == tool.name).lower()

    def _frame_failed(self, error: Exception) -> None:
        self.editor.playing = False
        self.panels.show_bars()
        self.first_frame.set()
        cause = f"{type(error).__name__}: {error}"
        notify("error", f"The scene has stopped. {cause}", "Undo, reset it or open another.", topic="frame")
        if not isinstance(error, ValueError):  # a refusal by the library explains itself
            js.console.error("".join(traceback.format_exception(error)))
        # The bare bodies, so that the ones at fault can be seen and moved.
        canvas, theme = self.workspace.canvas, self.workspace.painter.theme
        canvas.clear(theme.paper)
        canvas.draw_world(self.editor.world, theme.moving)
