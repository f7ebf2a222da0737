"""What each `data-action` button and shortcut does."""

from collections.abc import Awaitable, Callable
from functools import cached_property
from importlib import import_module
from typing import Any

import js

import pycollide as pc
from pycollide.browser import listen
from web.model import compounds, edits, hitboxes
from web.model.document import Document
from web.ui.arrivals import Arrivals
from web.ui.dom import by_id, is_inside
from web.ui.hitbox_panel import turn_to
from web.ui.library import Library
from web.ui.menu import Menu
from web.ui.notices import agrees_to_wait, dismiss, notify
from web.ui.workspace import Workspace

ZOOM_STEP = 1.25
HITBOX_TOOLS = "box", "disc", "outline"
# These replace the world or its bodies, so a drag that is under way ends first.
INTERRUPTING = {"undo", "redo", "reset", "keep", "new", "delete", "duplicate", "combine", "split"}


class Actions:
    def __init__(self, workspace: Workspace, library: Library, arrivals: Arrivals, menu: Menu) -> None:
        self.workspace, self._library, self._menu = workspace, library, menu
        editor = workspace.editor
        self._plain: dict[str, Callable[[], object]] = {
            "undo": lambda: self._travel(workspace.tool.undo),
            "redo": lambda: self._travel(workspace.tool.redo),
            "play": lambda: workspace.play(not editor.playing),
            "step": workspace.step,
            "reset": self._reset,
            "keep": self._keep_moment,
            "zoom-in": lambda: workspace.camera.zoom_by(ZOOM_STEP),
            "zoom-out": lambda: workspace.camera.zoom_by(1 / ZOOM_STEP),
            "fit": lambda: setattr(editor, "wanted_view", editor.whole_view()),
            "select-all": lambda: setattr(editor.document, "selection", editor.world.select().ids.tolist()),
            "delete": self._delete,
            "combine": lambda: self._edit(compounds.combine, doing="Combining"),
            "split": lambda: self._edit(compounds.split),
            "duplicate": self._duplicate,
            "new": self._new,
            "scenes": library.show,
            "help": lambda: by_id("help").showModal(),
            "open": lambda: by_id("file-input").click(),
            "open-folder": lambda: by_id("folder-input").click(),
            "save": lambda: _sharing().save(workspace, library.keeper),
            "export": lambda: self._export_dialog.open(),
            "export-now": lambda: self._export_dialog.download(),
            "export-png": lambda: _sharing().export_png(workspace),
            "previous-frame": lambda: turn_to(workspace, -1, relative=True),
            "next-frame": lambda: turn_to(workspace, 1, relative=True),
            "give-up-map": lambda: arrivals.files.give_up_map(),
            "share": lambda: _refusals_shown(_sharing().share(workspace)),
            "copy-scene": lambda: _sharing().copy_scene(workspace),
            "copy-shape": lambda: _sharing().copy_shape(workspace),
        }
        self._with_value: dict[str, Callable[[str], object]] = {
            "tool": self._choose_tool,
            "joint-kind": lambda kind: setattr(editor, "joint_kind", kind),
            "pick": lambda ids: setattr(editor.document, "selection", [int(id) for id in ids.split()]),
            "hitbox": self._change_hitbox,
            "rename-own": library.rename,
            "download-own": library.download,
            "delete-own": library.delete,
        }
        listen(js.document, "click", self._click)

    @cached_property
    def _export_dialog(self) -> Any:
        return import_module("web.ui.exporting").ExportDialog(self.workspace)

    def run(self, name: str) -> object:
        if name in INTERRUPTING:
            self.workspace.finish_editing()
            dismiss("action", "frame")
        self.workspace.changed()
        return self._plain[name]()

    def _click(self, event: Any) -> object:
        if event.target.matches("dialog") and not is_inside((event.clientX, event.clientY), event.target):
            event.target.close()
        button = event.target.closest("[data-action]")
        if not button:
            return None
        self._menu.close()
        name = button.dataset.action
        if name == "dismiss":
            button.parentElement.remove()
            return None
        self.workspace.changed()
        if name in self._with_value:
            return self.workspace.attempt(self._with_value[name], button.dataset.value)
        return self.workspace.attempt(self.run, name)

    def _choose_tool(self, name: str) -> None:
        self.workspace.choose_tool(name)
        if name in HITBOX_TOOLS:
            self.workspace.play(False)  # they draw in the frame on show
        self.workspace.focus_canvas()

    def _change_hitbox(self, command: str) -> None:
        workspace, document = self.workspace, self.workspace.editor.document
        workspace.finish_editing()
        if (id := hitboxes.selected_sprite(document)) is not None:
            workspace.play(False)
            document.edit(hitboxes.command(document, id, command))
            if command == "add" and workspace.tool.name not in HITBOX_TOOLS:
                workspace.choose_tool("box")

    def _travel(self, go: Callable[[], None]) -> None:
        """If that ends the run, the scene pauses, or it would start again at once."""
        document = self.workspace.editor.document
        was_running = document.running
        go()
        if was_running and not document.running:
            self.workspace.play(False)
        dismiss("file")  # what it says may have been undone

    def _reset(self) -> None:
        self.workspace.play(False)
        self.workspace.editor.document.reset()

    def _edit(self, change: Callable[[Document], None], doing: str = "") -> None:
        document = self.workspace.editor.document
        if (bodies := document.batch) and (not doing or agrees_to_wait(doing, len(bodies))):
            document.edit(lambda: change(document))
            self.workspace.focus_canvas()  # the button that was pressed may be about to go

    def _delete(self) -> None:
        document = self.workspace.editor.document
        if document.joint or document.batch:
            document.edit(lambda: edits.delete(document))
            self.workspace.focus_canvas()

    def _duplicate(self) -> None:
        editor = self.workspace.editor
        offset = editor.snapped((20 * editor.handy_scale,) * 2)
        self._edit(lambda document: edits.duplicate(document, offset), doing="Duplicating")

    def _keep_moment(self) -> None:
        if self.workspace.editor.document.running:
            self.workspace.play(False)
            self.workspace.editor.document.keep_moment()
            self.workspace.focus_canvas()

    def _new(self) -> None:
        if self._library.may_leave():
            by_id("scenes").close()
            self._library.open_new(Document(pc.World(), "Untitled"))


def _sharing() -> Any:
    return import_module("web.ui.sharing")  # only when first used, which keeps it out of the page's start


async def _refusals_shown(work: Awaitable[None]) -> None:
    try:
        await work
    except ValueError as error:
        notify("error", str(error))
