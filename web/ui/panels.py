"""Keeps the panels in step with the editor."""

import math
import time
from collections import deque

import pycollide as pc
from web.explain.contacts import MOST_LISTED, Row, contact_rows
from web.explain.pair import Pair, is_empty, why_untested
from web.importing.level import layer_fields
from web.model import compounds, inspector
from web.model.bodies import counted, kind_of, label_of
from web.model.fields import Field
from web.model.settings import setting_fields
from web.ui import dom
from web.ui.dom import make, set_attribute, set_text, show
from web.ui.hitbox_panel import HitboxPanel
from web.ui.joint_panel import JointPanel
from web.ui.library import Library
from web.ui.workspace import Workspace

WORKER_IDLE_SECONDS = 3  # without a reply
CHART_FRAMES = 120
CHART_HEIGHT = 40
BUDGET_MS = 1000 / 60
NO_NEIGHBOUR = "Nothing is near. Select a second body to compare the two."
NO_SHAPE = "There is no shape to test just now."


class Panels:
    def __init__(self, workspace: Workspace, library: Library) -> None:
        self.workspace, self.editor, self._library = workspace, workspace.editor, library
        self._frame_times: deque[float] = deque(maxlen=CHART_FRAMES)
        self._timed = self.editor.document  # the scene that those are of
        self._reply = 0, -math.inf  # how many the worker has sent, and when the last was seen
        self._hitboxes = HitboxPanel(workspace)
        self._joints = JointPanel(workspace)
        plain, edits = (
            ("drag", "overlay", "scene", "pair", "worker", "engine"),
            ("body", "settings", "world", "layers"),
        )
        self._forms = {name: workspace.form(f"{name}-form", edits=name in edits) for name in plain + edits}
        workspace.on_worker_change = self.show_worker

    def note_frame(self, ms: float | None) -> None:
        """For every frame, whether or not the panels are refreshed in it."""
        if self._timed is not self.editor.document:
            self._timed = self.editor.document
            self._frame_times.clear()
        if ms is not None:
            self._frame_times.append(ms)
        self._hitboxes.mark_frame()

    def refresh(self) -> None:
        editor = self.editor
        self._forms["drag"].show(inspector.drag_fields(editor))
        self._forms["overlay"].show(inspector.overlay_fields(editor))
        self.show_bars()
        self._scene()
        self._hitboxes.refresh()
        self._joints.refresh()
        self._pair(editor.pair)
        self._body(editor.document.batch)
        self._contacts()
        self._engine()

    def show_bars(self) -> None:
        editor, document = self.editor, self.editor.document
        undoable, redoable = self.workspace.tool.history()
        set_text("scene-title", self._library.keeper.name)
        set_text("kept", self._library.keeper.status)
        set_attribute("undo", "disabled", not undoable)
        set_attribute("redo", "disabled", not redoable)
        set_attribute("keep", "disabled", not document.running)
        set_attribute("play", "data-playing", str(editor.playing).lower())
        set_text("play-label", "Pause" if editor.playing else "Play")
        set_text("zoom", f"{100 / editor.pixel:,.0f}%" if editor.pixel < 50 else f"1:{editor.pixel:.3g}")
        show("pad", editor.scene.pad and editor.playing)
        if dom.changed("pad", "buttons", editor.scene.pad):
            dom.by_id("pad").replaceChildren(
                *(
                    make("button", face, data_key=key, aria_label=label, class_="apart" * starts_group)
                    for key, face, label, starts_group in editor.scene.pad
                )
            )

    def _scene(self) -> None:
        scene, level = self.editor.scene, self.editor.document.level
        show("scene-panel", scene.sentence)
        set_text("scene-sentence", scene.sentence)
        self._forms["scene"].show(scene.fields())
        dom.set_facts("readout", scene.readout(self.editor.world))
        show("layers-panel", level)
        if level:
            set_text("level-name", level.bundle.name)
            self._forms["layers"].show(layer_fields(self.editor.document, level))

    def _pair(self, pair: Pair | None) -> None:
        selection = self.editor.document.selection
        show("pair-panel", 1 <= len(selection) <= 2)
        set_attribute("pair-room", "data-stepping", bool(self.editor.axis))
        show("pair", pair)
        show("pair-empty", not pair)
        lacks_shape = not pair and any(
            is_empty(body.shape) for body in self.editor.document.bodies(selection[:2])
        )
        set_text("pair-empty", NO_SHAPE if lacks_shape else NO_NEIGHBOUR)
        set_text("pair-names", f"{label_of(pair.a)} and {label_of(pair.b)}" if pair else "")
        if pair is None:
            return
        for test, verdict in pair.verdicts().items():
            set_attribute(f"verdict-{test}", "data-verdict", verdict)
            set_text(f"verdict-{test}-text", verdict)
        dom.set_facts("pair-facts", pair.facts())
        reason = why_untested(self.editor.document, pair.a, pair.b)
        set_text("pair-note", reason and f"A world skips this pair, because {reason}.")
        steps = self.editor.steps
        assert steps is not None
        count, step = len(steps), min(self.editor.axis, len(steps))
        note = f"{step} of {count}" if step else f"{counted(len(steps.axes), 'axis', 'axes')} to step through"
        slider = Field(
            "Separating axis", "slider", step, self._set_axis, limits=(0, count, 1), note=note, wide=True
        )
        is_static = pair.a.kind == pair.b.kind == "static"
        wake = Field("Make the selected body dynamic", "button", write=self._make_dynamic, wide=True)
        self._forms["pair"].show([wake, slider] if is_static and not pair.passes else [slider])
        set_text("axis-preface", steps.preface(step - 1) if step else "")
        set_text("axis-verdict", steps.verdict(step - 1) if step else "")

    def _make_dynamic(self, _: object) -> None:
        document = self.editor.document
        document.edit(lambda: setattr(document.selected[0], "kind", "dynamic"))
        self.workspace.focus_canvas()

    def _set_axis(self, axis: float) -> None:
        self.editor.axis = int(axis)

    def _body(self, bodies: pc.Bodies) -> None:
        document, one = self.editor.document, len(bodies) == 1
        show("body-panel", not document.joint)
        show("body", bodies)
        show("body-empty", not bodies)
        show("combine", len(bodies) > 1)
        show("copy-shape", one)
        show("split", one and compounds.can_split(document, bodies[0]))
        set_text(
            "body-kind", kind_of(bodies[0].shape) if one else f"{len(bodies):,} selected" if bodies else ""
        )
        if dom.changed("announcer", "selection", document.selection[:3]):
            set_text("announcer", f"Selected {', '.join(map(label_of, bodies[:3]))}" if bodies else "")
        subject = list(document.selection)
        self._forms["body"].show(inspector.BodyFields(document, bodies[0].id).all() if one else [], subject)
        self._forms["settings"].show(setting_fields(self.editor) if bodies else [], subject)

    def _contacts(self) -> None:
        editor = self.editor
        contacts, rows = editor.contacts, contact_rows(editor)
        self._list_contacts(rows)
        set_attribute("contacts-panel", "data-running", editor.playing)
        set_text("body-total", counted(len(editor.world), "body", "bodies"))
        set_text("contact-total", counted(len(contacts), "contact"))
        set_text("contact-count", f"{len(contacts):,}")
        more = max(len(contacts) - MOST_LISTED, 0)
        set_text("contacts-note", f"and {more:,} more" if more else "" if rows else "Nothing touches.")

    def _list_contacts(self, listed: list[Row]) -> None:
        """Rows are reused, so that the one with the keyboard's focus keeps it."""
        if not dom.changed("contacts", "rows", listed):
            return
        rows = dom.by_id("contacts")
        for _ in range(rows.childElementCount - len(listed)):
            rows.lastElementChild.remove()
        for _ in range(len(listed) - rows.childElementCount):
            rows.append(make("li", make("button", make("span"), make("span"), data_action="pick")))
        for button, (ids, names, note) in zip(rows.querySelectorAll("button"), listed, strict=True):
            button.dataset.value, button.firstChild.textContent, button.lastChild.textContent = (
                ids,
                names,
                note,
            )

    def _engine(self) -> None:
        workspace, world = self.workspace, self.editor.world
        self._forms["engine"].show(
            [inspector.broad_phase_field(self.editor.document, self._library.untouched)]
        )
        self._forms["world"].show(inspector.world_fields(self.editor.document))
        self._forms["worker"].show(
            [Field("Worker", "check", workspace.use_worker, workspace.set_worker, wide=True)]
        )
        self.show_worker()
        stats, count = world.stats, len(world)
        stages = [
            ("Possible pairs", count * (count - 1) // 2),
            ("After the broad phase", stats.candidates),
            ("Tested exactly", stats.tested),
            ("Touching", stats.contacts),
            ("Bodies drawn", workspace.painter.drawn),
            ("Worker replies", stats.worker_replies),
        ]
        dom.set_facts("stages", [(stage, f"{number:,}") for stage, number in stages])
        self._chart()

    def show_worker(self) -> None:
        worker, now, replies = self.workspace.worker, time.monotonic(), self.editor.world.stats.worker_replies
        if replies != self._reply[0]:
            self._reply = replies, now if replies else -math.inf
        message = worker.message
        if worker.status == "running" and not self.editor.playing:
            message = "The worker is idle while the scene is paused."
        elif worker.status == "running" and now - self._reply[1] > WORKER_IDLE_SECONDS:
            message = "The worker is ready, but the page is finding pairs alone."
        set_text("worker-status", message)

    def _chart(self) -> None:
        times = self._frame_times
        if not times:
            return
        top, left = max(sorted(times)[len(times) * 19 // 20], BUDGET_MS) * 1.3, CHART_FRAMES - len(times)
        steps = (
            f"{left + index + side},{CHART_HEIGHT * max(1 - ms / top, 0):.1f}"
            for index, ms in enumerate(times)
            for side in (0, 1)
        )
        set_attribute(
            "chart-area", "points", f"{left},{CHART_HEIGHT} {' '.join(steps)} {CHART_FRAMES},{CHART_HEIGHT}"
        )
        for name in ("y1", "y2"):
            set_attribute("chart-budget", name, f"{CHART_HEIGHT * (1 - BUDGET_MS / top):.1f}")
        set_text("chart-caption", f"{times[-1]:.1f} ms a frame. The dashes mark 60 a second.")
