"""Move, add and remove the points of a shape, or switch the cells of a tile map."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

import pycollide as pc
from web.model import edits
from web.model.bodies import Vec, middle, rect_of
from web.model.document import Change
from web.model.outlines import Rings, closed_rings, rings_of, with_rings
from web.model.pointer import Pointer
from web.tools.tool import Tool, constrained

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.view.theme import Theme


class Points(Tool):
    name = "points"
    _active: tuple[int, int] | None = None  # ring, point
    _problem = ""
    # A shape drops points that lie on a straight edge, so the points being edited are kept apart from it.
    _rings: Rings
    _source: pc.Shape  # the shape that the rings were read from
    _built: pc.Shape | None = None  # the shape that they last made

    def _body(self) -> pc.Body | None:
        match self.editor.document.selected:
            case [body]:
                if body.shape is not self._built:
                    self._source = self._built = body.shape
                    self._rings, self._active, self._problem = rings_of(body.shape), None, ""
                return body
        return None

    def _apply(self, body: pc.Body, ring: int, points: list[Vec]) -> Change:
        rings = [*self._rings[:ring], points, *self._rings[ring + 1 :]]
        change = partial(edits.outline_setter(self.editor.document, body.id), with_rings(self._source, rings))
        self.editor.document.begin()
        change()
        self._rings, self._built, self._problem = rings, body.shape, ""
        return change

    def _edges(self) -> list[tuple[int, int, Vec, Vec]]:
        """For each edge: its ring, the index that a point put on it would have, and its ends."""
        return [
            (ring, index + 1, start, points[(index + 1) % len(points)])
            for ring, (points, closed) in enumerate(zip(self._rings, closed_rings(self._source), strict=True))
            for index, start in enumerate(points if closed else points[:-1])
        ]

    def _midpoints(self) -> list[tuple[int, int, Vec]]:
        if isinstance(self._source, pc.Capsule):
            return []
        long_edges = [edge for edge in self._edges() if math.dist(*edge[2:]) > 30 * self.editor.pixel]
        return [(ring, index, middle((*start, *end))) for ring, index, start, end in long_edges]

    def _corners(self) -> list[tuple[int, int, Vec]]:
        return [(ring, i, point) for ring, points in enumerate(self._rings) for i, point in enumerate(points)]

    def press(self, pointer: Pointer) -> None:
        self._problem, body = "", self._body()
        if body and (self._grab(body, pointer) or self._switch_cell(body, pointer)):
            return
        self._active = None
        if other := self.editor.body_at(pointer.point, pointer.reach):
            self.editor.document.select([other])

    def _grab(self, body: pc.Body, pointer: Pointer) -> bool:
        local = body.to_local(pointer.point)
        spots = [(*spot, 1) for spot in self._corners()] + [(*spot, 0) for spot in self._midpoints()]
        spots = [spot for spot in spots if math.dist(spot[2], local) <= pointer.reach]
        if not spots:
            return False
        ring, index, home, replaced = min(spots, key=lambda spot: math.dist(spot[2], local))
        before, after = self._rings[ring][:index], self._rings[ring][index + replaced :]
        self._active = (ring, index) if replaced else None

        def drag(pointer: Pointer) -> Change | None:
            x, y = body.to_local(self.editor.snapped(constrained(body.to_world(home), pointer)))
            try:
                change = self._apply(body, ring, [*before, (round(x, 9), round(y, 9)), *after])
            except ValueError:
                self._problem = "The outline would cross itself there."
                return None
            self._active = ring, index
            return change

        if (picture := self.editor.document.pictures.get(body.id)) and picture.reel.is_animated:
            self.editor.playing = False  # or the drag would reshape each frame that goes by
        self.drag = drag
        return True

    def _switch_cell(self, body: pc.Body, pointer: Pointer) -> bool:
        shape = body.shape
        if not isinstance(shape, pc.TileMap) or not (cell := shape.cell_at(body.to_local(pointer.point))):
            return False
        document, value = self.editor.document, 0 if body.tiles[cell] else _commonest(shape)
        document.edit(lambda: document.world[body.id].tiles.__setitem__(cell, value))
        return True

    def double_click(self, pointer: Pointer) -> None:
        body = self._body()
        if body is None or (self._active and self.erase()):
            return
        spot = pc.Point(*body.to_local(pointer.point))
        for ring, index, start, end in self._edges():
            gap = pc.distance(spot, pc.Segment(start, end))
            if gap.distance <= pointer.reach:
                points = self._rings[ring]
                self.editor.document.commit(
                    self._apply(body, ring, [*points[:index], gap.point_b, *points[index:]])
                )
                self._active = ring, index
                return

    def erase(self) -> bool:
        if (body := self._body()) and self._active:
            ring, index = self._active
            points = self._rings[ring][:index] + self._rings[ring][index + 1 :]
            self.editor.document.commit(self._apply(body, ring, points))
            self._active = None
        return True

    def hint(self) -> str:
        body = self._body()
        if body and isinstance(body.shape, pc.TileMap):
            return "Click a cell to fill or empty it. Esc when you are done."
        if not (body and self._rings):
            return "Click a polygon, rectangle, chain, segment, capsule or tile map to edit it."
        return self._problem or "Drag a point, or a midpoint to add one. Double-click removes. Esc when done."

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        body = self._body()
        if body is None:
            return
        if isinstance(body.shape, pc.TileMap):
            canvas.draw(rect_of(body.shape.bounds), theme.guide, position=body.position, angle=body.angle)
        for spots, style, radius in (
            (self._midpoints(), theme.midpoint, 3),
            (self._corners(), theme.handle, 4.5),
        ):
            if spots:
                canvas.dots([body.to_world(point) for _, _, point in spots], style, radius=radius)
        if self._active:
            ring, index = self._active
            canvas.dots(body.to_world(self._rings[ring][index]), theme.active_handle, radius=5.5)


def _commonest(tiles: pc.TileMap) -> int:
    """The value to fill a cell with, so that a level's new cell looks like the others."""
    values, counts = np.unique(tiles.grid[tiles.grid != 0], return_counts=True)
    return int(values[counts.argmax()]) if len(values) else 1
