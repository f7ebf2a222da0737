"""One frame: the grid, what is in view, and the overlays on it."""

import math
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

import pycollide as pc
from pycollide.browser import Canvas, Style
from web.explain.one_way import solid_edges
from web.explain.pair import overlapping_pixels
from web.model.bodies import Box, grown, label_of, middle
from web.model.editor import Editor
from web.tools import Tool
from web.view import hitboxes as hitbox_view
from web.view import pair as pair_view
from web.view.art import Art
from web.view.labels import Labels
from web.view.theme import Theme

CROWD = 1500  # bodies in view above which they are drawn plainly
MOST_ANNOTATED = 150  # bodies in view that get names, circles or pieces; each is a Python call
MOST_MARKED = 40  # contacts that get points and an arrow
MOST_PIECES = 4000


class Painter:
    def __init__(self, canvas: Canvas, editor: Editor, theme: Theme, redraw: Callable[[], None]) -> None:
        self.canvas, self.editor, self.theme = canvas, editor, theme
        self.drawn = 0
        self.art = Art(canvas, redraw)

    def paint(self, tool: Tool | None = None) -> None:
        """With a tool, also the selection and the tool's own marks."""
        canvas, editor = self.canvas, self.editor
        canvas.clear(self.theme.paper)
        self._grid()
        visible = editor.world.select(region=grown(canvas.view, 4 * editor.pixel))
        self.drawn = len(visible)
        over_art = "art" in editor.overlays and self.art.draw_level(editor.document)
        editor.scene.draw_under(canvas, self.theme)
        sprites = hitbox_view.sprites_in(editor.document, canvas.view)
        if "art" in editor.overlays:
            self.art.draw_pictures(editor.document, sprites)
        self._bodies(visible, over_art)
        hitbox_view.draw(canvas, self.theme, editor, sprites[:MOST_ANNOTATED], has_ghosts=bool(tool))
        self._solid_sides(visible)
        self._overlays(visible)
        self._joints(shows_selected=bool(tool))
        labels = Labels(canvas)
        if tool:
            if len(editor.document.selection) > 1:
                canvas.draw_bodies(
                    visible[np.isin(visible.ids, editor.document.selection)], self.theme.selected
                )
            tool.draw(canvas, self.theme)
            for text, point in tool.labels():
                labels.add(text, point, self.theme.label, (8, -14), away=(1, 0))
        self._explain(visible, pair_view.Marks(canvas, self.theme, labels))
        if "names" in editor.overlays:
            for body in self._few(visible):
                below = middle(body.bounds)[0], body.bounds[3]
                labels.add(label_of(body)[:40], below, self.theme.faint_label, (0, 18))
        labels.draw()
        editor.scene.draw_over(canvas, self.theme)

    def _grid(self) -> None:
        """Lines a round number apart; with Snap on, a multiple of its step."""
        unit = self.editor.snap_step if self.editor.snap else 10.0
        least = (12 if self.editor.snap else 28) * self.editor.pixel
        decade = unit * 10.0 ** math.floor(math.log10(least / unit))
        step = next(decade * factor for factor in (1, 2, 5, 10, 20) if decade * factor >= least)
        step = max(step, unit) if self.editor.snap else step
        view = np.reshape(self.canvas.view, (2, 2))  # (low or high, axis)
        for axis in (0, 1):
            low, high = view[:, axis] / step
            places = (math.ceil(low) + np.arange(int(high - low) + 1.0)) * step
            ends = np.repeat(view[:, None], len(places), axis=1)  # (start or end, lines, axis)
            ends[:, :, axis] = places
            self.canvas.lines(ends[0], ends[1], self.theme.grid)

    def _bodies(self, visible: pc.Bodies, over_art: bool) -> None:
        editor, theme = self.editor, self.theme
        shows_hits = editor.scene.shows_hits or not editor.playing
        touching = np.isin(visible.ids, editor.touching_ids) if shows_hits else np.zeros(len(visible), bool)
        if len(visible) > CROWD and not (editor.scene.tints or over_art):
            self.canvas.draw_bodies(visible, theme.crowd, touching)
            return
        styles = [theme.static, theme.moving, theme.sensor]
        choices = np.where(visible.sensors, 2, visible.kinds != "static")
        if editor.playing:
            touching &= choices != 0  # a wall would flash at every bounce
        plain = choices[touching]
        for group, colour in editor.scene.tints:
            choices[visible.groups == group] = len(styles)
            styles.append((theme.fills if group in editor.scene.plain_groups else theme.tints)[colour])
        choices[touching] = len(styles) + plain
        styles += [theme.hit_static, theme.hit, theme.hit_sensor]
        pictured = [id for id, picture in editor.document.pictures.items() if picture.url]
        pictured += self._having("source", visible) if over_art else []
        if pictured and "art" in editor.overlays:
            choices[np.isin(visible.ids, pictured)] += len(styles)
            styles += [theme.over_picture(style) for style in styles]
        self.canvas.draw_bodies(visible, styles, choices)
        if disabled := editor.disabled:
            self.canvas.draw_bodies(disabled[_in_view(disabled.bounds, editor.view)], theme.disabled)

    def _overlays(self, visible: pc.Bodies) -> None:
        canvas, editor, theme, shown = self.canvas, self.editor, self.theme, self.editor.overlays
        if "partition" in shown:
            cells = editor.cached("partition", editor.document.revision, editor.world.partition)
            canvas.boxes(cells[_in_view(cells, editor.view)], theme.cell)
        if "bounds" in shown:
            canvas.boxes(visible.bounds, theme.bounds)
        if "pixels" in shown:
            for pixels in editor.cached("pixels", editor.document.revision, self._overlapping_pixels):
                canvas.draw_bodies(pixels, theme.pixels if editor.pixel < 0.3 else theme.fills["violet"])
        if shown & {"circles", "pieces"}:
            for body in self._few(visible):
                self._annotate(body)

    def _joints(self, *, shows_selected: bool) -> None:
        canvas, theme, document = self.canvas, self.theme, self.editor.document
        if "joints" in self.editor.overlays and (joints := document.world.joints):
            wheels = {joint.a for joint in joints[:MOST_ANNOTATED] if joint.kind in ("pin", "wheel")}
            spokes = [  # they show that a disc turns
                body.to_world((disc.x + out, disc.y))
                for body in wheels
                if isinstance(disc := body.shape, pc.Circle)
                for out in (0, disc.radius)
            ]
            canvas.lines(spokes[::2], spokes[1::2], theme.spoke)
            canvas.draw_joints(joints, theme.joint)
        if shows_selected and (joint := document.joint):
            for body in filter(None, (joint.a, joint.b)):
                canvas.draw(body, theme.selected)
            canvas.draw_joints([joint], theme.selected_joint)

    def _few(self, visible: pc.Bodies) -> Iterable[pc.Body]:
        document = self.editor.document
        return (
            visible
            if len(visible) <= MOST_ANNOTATED
            else document.bodies(document.selection[:MOST_ANNOTATED])
        )

    def _annotate(self, body: pc.Body) -> None:
        canvas, theme, shown, shape = self.canvas, self.theme, self.editor.overlays, body.shape
        if "circles" in shown:
            canvas.draw(shape.bounding_circle, theme.bounds, position=body.position, angle=body.angle)
        if "pieces" in shown:
            self._edges(body, pair_view.piece_edges(shape, MOST_PIECES), theme.piece)

    def _edges(self, body: pc.Body, edges: NDArray[np.float64], style: Style) -> None:
        """`edges` are in the body's coordinates: (edges, start or end, 2)."""
        cos, sin = math.cos(body.angle), math.sin(body.angle)
        placed = edges @ np.array([[cos, sin], [-sin, cos]]) + body.position
        self.canvas.lines(placed[:, 0], placed[:, 1], style)

    def _having(self, setting: str, bodies: pc.Bodies) -> list[int]:
        """The ids of those that have a setting which no run changes. Each is asked once between edits."""
        document, ids = self.editor.document, bodies.ids.tolist()
        known: dict[int, bool] = self.editor.cached(setting, document.edition, dict)
        known.update({id: bool(getattr(document.world[id], setting)) for id in ids if id not in known})
        return [id for id in ids if known[id]]

    def _solid_sides(self, visible: pc.Bodies) -> None:
        for body in self.editor.document.bodies(
            self._having("one_way", visible) if len(visible) <= CROWD else []
        ):
            self._edges(body, solid_edges(body.shape, body.one_way), self.theme.solid_side)

    def _overlapping_pixels(self) -> list[pc.Bodies]:
        contacts = [(contact.a, contact.b) for contact in self.editor.contacts[:MOST_MARKED]]
        pairs = [
            (a, b) if isinstance(a.shape, pc.Mask) else (b, a) for a, b in contacts + self.editor.untested
        ]
        return [pixels for a, b in pairs if (pixels := overlapping_pixels(a, b))]

    def _explain(self, visible: pc.Bodies, marks: pair_view.Marks) -> None:
        editor, pair, shown = self.editor, self.editor.pair, "contacts" in self.editor.overlays
        steps = editor.steps if editor.axis else None
        index = min(editor.axis, len(steps)) - 1 if steps else -1
        on_axis = steps is not None and 0 <= index < len(steps.axes)
        # The whole shapes' way out is kept for the last step, beside which a part's axis would mislead.
        if pair and (not on_axis if steps and steps.of_parts else shown):
            marks.pair(pair)
        if steps and on_axis:
            marks.axis(steps, index)
        if shown:
            self._contacts(visible, marks)

    def _contacts(self, visible: pc.Bodies, marks: pair_view.Marks) -> None:
        editor, pair = self.editor, self.editor.pair
        if not editor.playing:
            contacts = editor.contacts
            shown = np.isin(contacts.ids, visible.ids).all(axis=1)
            if pair:
                shown &= (contacts.ids != sorted((pair.a.id, pair.b.id))).any(axis=1)
            if shown.sum() <= MOST_MARKED:
                for contact in contacts[np.flatnonzero(shown)]:
                    # A step's row is of the two as they met, and the arrow is for now.
                    a, b = sorted((contact.a, contact.b), key=lambda body: body.kind == "static")
                    if found := pc.collide(a.placed, b.placed):
                        marks.contact(found)


def _in_view(boxes: NDArray[np.float64], view: Box) -> NDArray[np.intp]:
    """The indices of the (n, 4) boxes that touch the view."""
    return np.flatnonzero(((boxes[:, :2] <= view[2:]) & (boxes[:, 2:] >= view[:2])).all(axis=1))
