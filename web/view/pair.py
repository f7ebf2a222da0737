"""Drawings that explain a contact: the push-out, the gap, and the shadows on an axis."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

import pycollide as pc
from pycollide.browser import Canvas
from web.explain.pair import Pair
from web.explain.steps import Steps, bar_of
from web.model.bodies import Vec, brief, middle, plus
from web.model.outlines import rings_of
from web.view.labels import Labels
from web.view.theme import Theme

SHORTEST_ARROW = 20  # screen pixels; a shorter one would hide under its contact point


class Marks:
    """The marks of one frame that explain contacts."""

    def __init__(self, canvas: Canvas, theme: Theme, labels: Labels) -> None:
        self._canvas, self._theme, self._labels = canvas, theme, labels

    def contact(self, contact: pc.Collision) -> None:
        canvas, points, depth = self._canvas, contact.points, contact.depth
        if points and depth * canvas.zoom >= 0.1:
            start = plus(points[0], contact.mtv, -0.5)  # a contact point lies halfway between the surfaces
            end = plus(start, contact.normal, -max(depth, SHORTEST_ARROW / canvas.zoom))
            canvas.arrows(start, end, self._theme.arrow)
            self._label(brief(depth), start, end)
        canvas.dots(points, self._theme.contact, radius=3.5)

    def pair(self, pair: Pair) -> None:
        canvas, theme = self._canvas, self._theme
        if pair.contact and not pair.passes:
            position = plus(pair.a.position, pair.contact.mtv)
            canvas.draw(pair.a.shape, theme.ghost, position=position, angle=pair.a.angle)
            self.contact(pair.contact)
        elif pair.gap:
            ends = pair.gap.point_a, pair.gap.point_b
            canvas.lines(*ends, theme.gap)
            canvas.dots(ends, theme.gap, radius=2.5)
            self._label(f"gap {brief(pair.gap.distance)}", *ends)

    def _label(self, text: str, start: Vec, end: Vec) -> None:
        """Above a flat line, or to the right of a steep one."""
        flat = abs(end[0] - start[0]) > abs(end[1] - start[1])
        offset, away = ((0, -8), (0, -1)) if flat else ((8, 0), (1, 0))
        self._labels.add(text, middle((*start, *end)), self._theme.label, offset, away=away)

    def axis(self, steps: Steps, index: int) -> None:
        """The axis runs past the shapes on the side that is nearer to the middle of the view."""
        canvas, theme, axis, pixel = self._canvas, self._theme, steps.axes[index], 1 / self._canvas.zoom
        along = np.array(axis.direction)
        aside = np.array((-along[1], along[0]))
        parts = [_corners(part) for part in steps.parts]
        if (
            np.vstack([corners for corners, _ in parts]).mean(axis=0) @ aside
            > np.array(canvas.center) @ aside
        ):
            aside = -aside
        level = max(float((corners @ aside).max()) + radius for corners, radius in parts) + 44 * pixel

        def place(distance: float, lift: float = 0.0) -> Vec:
            x, y = along * distance + aside * (level + lift * pixel)
            return float(x), float(y)

        shadows, bar = (axis.projection_a, axis.projection_b), bar_of(axis)
        low, high = min(shadows)[0], max(shadow[1] for shadow in shadows)
        canvas.arrows(place(low - 40 * pixel), place(high + 40 * pixel), theme.axis)
        words = f"gap {brief(-axis.overlap)}" if axis.overlap < 0 else f"overlap {brief(axis.overlap)}"
        self._labels.add(words, place(sum(bar) / 2, 28), theme.label, away=(aside[0], aside[1]))
        for which, ((corners, radius), shadow, lift) in enumerate(zip(parts, shadows, (-6, 6), strict=True)):
            if steps.of_parts:
                canvas.draw(steps.parts[which], theme.parts[which])
            ends = [place(distance, lift) for distance in shadow]
            reach = corners @ along
            casters = [corners[reach.argmin()] - along * radius, corners[reach.argmax()] + along * radius]
            canvas.lines(casters, ends, theme.shadow_guides[which])
            canvas.lines(ends[0], ends[1], theme.shadows[which])
            self._labels.add("AB"[which], place(sum(shadow) / 2, lift * 3.2), theme.label)
            self._labels.add("AB"[which], steps.parts[which].centroid, theme.label, (0, -14))
        canvas.lines(place(bar[0]), place(bar[1]), theme.gap if axis.overlap < 0 else theme.shadow_overlap)


def _corners(part: pc.Shape) -> tuple[NDArray[np.float64], float]:
    """A convex part as its points, (n, 2), and its radius."""
    rings = rings_of(part)
    return np.array(rings[0] if rings else [part.centroid]), getattr(part, "radius", 0.0)


@lru_cache(maxsize=256)
def piece_edges(shape: pc.Shape, most: int) -> NDArray[np.float64]:
    """The edges of a shape's convex pieces, without their radius: (edges, start or end, 2)."""
    if isinstance(shape, pc.TileMap) and np.count_nonzero(shape.grid) > most:
        return np.zeros((0, 2, 2))
    rings = [ring for part in shape.convex_parts()[:most] for ring in rings_of(part)]
    edges = [(ring[i - 1], ring[i]) for ring in rings for i in range(len(ring))]
    return np.array(edges, float).reshape(-1, 2, 2)
