"""What every part of the page works on: the editor, the canvas, the current tool and the forms."""

import asyncio
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

import js

import pycollide as pc
from pycollide.browser import Canvas, Worker, listen
from web import tools
from web.model.bodies import Vec
from web.model.document import Document
from web.model.editor import Editor
from web.scenes.scene import Scene
from web.ui import dom
from web.ui.camera import Camera
from web.ui.form import Form
from web.ui.notices import dismiss, notify
from web.view.painter import Painter
from web.view.theme import Theme

T = TypeVar("T")

STEP = 1 / 60


class Gesture(Protocol):
    """Something that is being dragged."""

    def hold(self) -> None: ...
    def cancel(self) -> bool: ...


class Workspace:
    def __init__(self, changed: Callable[[], None]) -> None:
        self.changed = changed  # something on show has changed; while paused, nothing else causes a frame
        self.editor = Editor()
        self.canvas = Canvas("#canvas", on_resize=changed)
        self.camera = Camera(self.canvas, self.editor, changed)
        scheme = js.matchMedia("(prefers-color-scheme: dark)")
        self.painter = Painter(self.canvas, self.editor, Theme(bool(scheme.matches)), changed)
        self.painter.art.on_trouble = lambda notes: notify("warning", *notes, topic="art")
        listen(scheme, "change", self._scheme_changed)
        self.use_worker = True
        self.on_worker_change: Callable[[], None] = lambda: None
        self.worker = Worker(None, on_change=self._worker_changed)
        self.caret: Vec | None = None  # where the keyboard points
        self.gestures: list[Gesture] = []  # besides the tool's
        self.parked: tools.Tool | None = None  # one that was left with its work unfinished
        self._tool = tools.create("select", self.editor)
        self._forms: list[Form] = []

    def form(self, id: str, *, edits: bool = False) -> Form:
        """With `edits`, each change in it is an undo step."""
        self._forms.append(Form(id, self.editor, self.changed, edits=edits))
        return self._forms[-1]

    def open(self, document: Document, scene: Scene) -> None:
        self.editor.open(document, scene)
        self._tool, self.parked, self.caret = tools.create("select", self.editor), None, None
        self.camera.settle()
        self.play(False)
        self._preparing = asyncio.ensure_future(scene.prepare())  # a saved copy of an example needs it too

    def finish_typing(self) -> None:
        for form in self._forms:
            form.finish_typing()

    def drop_typing(self) -> None:
        for form in self._forms:
            form.drop_typing()

    def cancel_gestures(self) -> bool:
        """Returns whether there was one."""
        return sum(gesture.cancel() for gesture in (*self.gestures, self.tool)) > 0

    def finish_editing(self) -> None:
        """Before the scene is replaced or rewound: keep what is half typed, and give up a drag."""
        self.finish_typing()
        self.cancel_gestures()

    def play(self, playing: bool) -> None:
        self.editor.playing = playing
        dismiss("frame")
        self.changed()

    def step(self) -> None:
        self.play(False)
        self.update(STEP)

    def update(self, dt: float) -> None:
        if self._preparing.done():
            self._preparing.result()  # if it failed, the frame says why
            self.attach_worker()
            self.editor.step(dt)
            for gesture in (self.tool, *self.gestures):
                gesture.hold()

    @property
    def tool(self) -> tools.Tool:
        if self._tool.successor:
            self.choose_tool(self._tool.successor, keeps_work=False)
        return self._tool

    def choose_tool(self, name: str, *, keeps_work: bool = True) -> None:
        """A half-drawn outline is kept until its tool is chosen again."""
        self._tool.cancel()
        if keeps_work and self._tool.is_unfinished:
            self.parked = self._tool
        if self.parked and self.parked.name == name:
            self._tool, self.parked = self.parked, None
        else:
            self._tool = tools.create(name, self.editor)
        self._tool.resume()
        self.caret = None
        dismiss("action")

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

    def attach_worker(self) -> pc.World:
        world = self.editor.world
        if self.worker.world is not (wanted := world if self.use_worker else None):
            self.worker.world = wanted
        return world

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

    def _scheme_changed(self, event: Any) -> None:
        self.painter.theme = Theme(bool(event.matches))
        self.changed()

    def _worker_changed(self) -> None:
        troubled = self.worker.status in ("slow", "failed")
        notify("warning", *[self.worker.message] * troubled, topic="worker")
        self.on_worker_change()
