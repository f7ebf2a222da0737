"""What each `data-action` button and shortcut does, and files dropped on the page."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

import js

import pycollide as pc
from pycollide.browser import listen
from web.model import compounds, edits
from web.model.document import Document
from web.ui.dom import by_id
from web.ui.notices import agrees_to_wait, dismiss, notify

if TYPE_CHECKING:
    from web.app import App

ZOOM_STEP = 1.25
# These replace the world or its bodies, so a drag that is under way ends first.
INTERRUPTING = {"undo", "redo", "reset", "keep", "new", "delete", "duplicate", "combine", "split"}


class Actions:
    def __init__(self, app: App) -> None:
        self.app = app
        editor = app.editor
        self._plain: dict[str, Callable[[], object]] = {
            "undo": lambda: app.tool.undo(),
            "redo": lambda: app.tool.redo(),
            "play": lambda: app.play(not editor.playing),
            "step": app.step,
            "reset": lambda: editor.document.reset(),
            "keep": self._keep_moment,
            "zoom-in": lambda: app.camera.zoom_by(ZOOM_STEP),
            "zoom-out": lambda: app.camera.zoom_by(1 / ZOOM_STEP),
            "fit": lambda: setattr(editor, "wanted_view", editor.whole_view()),
            "select-all": lambda: setattr(editor.document, "selection", editor.world.select().ids.tolist()),
            "delete": lambda: self._edit(edits.delete),
            "combine": lambda: self._edit(compounds.combine, doing="Combining"),
            "split": lambda: self._edit(compounds.split),
            "duplicate": self._duplicate,
            "new": self._new,
            "scenes": app.library.show,
            "help": lambda: by_id("help").showModal(),
            "open": lambda: by_id("file-input").click(),
            "open-folder": lambda: by_id("folder-input").click(),
            "save": lambda: _sharing().save(app),
            "export": lambda: _sharing().export_png(app),
            "share": lambda: _refusals_shown(_sharing().share(app)),
            "copy-scene": lambda: _sharing().copy_scene(app),
            "copy-shape": lambda: _sharing().copy_shape(app),
        }
        self._with_value: dict[str, Callable[[str], object]] = {
            "tool": self._choose_tool,
            "pick": lambda ids: setattr(editor.document, "selection", [int(id) for id in ids.split()]),
            "download-own": app.library.download,
            "delete-own": app.library.delete,
        }
        listen(js.document, "click", self._click)
        for name in ("file-input", "folder-input"):
            listen(by_id(name), "change", self._picked)
        listen(js.window, "dragover", self._drag_over)
        listen(
            js.window,
            "dragleave",
            lambda event: event.relatedTarget or by_id("drop").toggleAttribute("hidden", True),
        )
        listen(js.window, "drop", self._drop)

    def run(self, name: str) -> object:
        if name in INTERRUPTING:
            self.app.finish_editing()
            dismiss("action", "frame")
        self.app.changed()
        return self._plain[name]()

    def _click(self, event: Any) -> object:
        if event.target.matches("dialog") and _is_outside(event, event.target.getBoundingClientRect()):
            event.target.close()
        button = event.target.closest("[data-action]")
        if not button:
            return None
        self.app.menu.close()
        name = button.dataset.action
        if name == "dismiss":
            button.parentElement.remove()
            return None
        self.app.changed()
        if name in self._with_value:
            return self._with_value[name](button.dataset.value)
        return self.app.attempt(self.run, name)

    def _choose_tool(self, name: str) -> None:
        self.app.choose_tool(name)
        self.app.focus_canvas()

    def _edit(self, change: Callable[[Document], None], doing: str = "") -> None:
        document = self.app.editor.document
        if (bodies := document.batch) and (not doing or agrees_to_wait(doing, len(bodies))):
            document.edit(lambda: change(document))
            self.app.focus_canvas()  # the button that was pressed may be about to go

    def _duplicate(self) -> None:
        editor = self.app.editor
        offset = editor.snapped((20 * editor.handy_scale,) * 2)
        self._edit(lambda document: edits.duplicate(document, offset), doing="Duplicating")

    def _keep_moment(self) -> None:
        if self.app.editor.document.running:
            self.app.play(False)
            self.app.editor.document.keep_moment()
            self.app.focus_canvas()

    def _new(self) -> None:
        if self.app.library.may_leave():
            by_id("scenes").close()
            self.app.library.open_new(Document(pc.World(), "Untitled"))

    async def _picked(self, event: Any) -> None:
        files = list(event.target.files)
        event.target.value = ""  # so that the same file can be picked again
        if files:
            await self.app.files.receive(files)

    def _drag_over(self, event: Any) -> None:
        if "Files" in event.dataTransfer.types:
            event.preventDefault()
            by_id("drop").hidden = False

    def _drop(self, event: Any) -> Awaitable[None] | None:
        by_id("drop").hidden = True
        # The browser empties the list when this returns, so every item is taken before anything is awaited.
        items = [_file_or_folder(item) for item in event.dataTransfer.items if item.kind == "file"]
        if not items:
            return None
        event.preventDefault()
        canvas = self.app.canvas
        outside = _is_outside(event, canvas.element.getBoundingClientRect())
        return self.app.files.receive(
            items, None if outside else canvas.to_world((event.clientX, event.clientY))
        )


def _sharing() -> Any:
    return import_module("web.ui.sharing")  # only when first used, which keeps it out of the page's start


def _file_or_folder(item: Any) -> Any:
    entry = item.webkitGetAsEntry()
    return entry if entry and entry.isDirectory else item.getAsFile()


def _is_outside(event: Any, box: Any) -> bool:
    return not (box.left <= event.clientX <= box.right and box.top <= event.clientY <= box.bottom)


async def _refusals_shown(work: Awaitable[None]) -> None:
    try:
        await work
    except ValueError as error:
        notify("error", str(error))
