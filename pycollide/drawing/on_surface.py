"""A sketch on a pygame surface."""

from typing import Any

import numpy as np

from pycollide._numbers import LARGEST, Floats, PointLike, number, point
from pycollide.drawing.marks import DOT_RADIUS, FILL_OPACITY, TEXT_SIZE
from pycollide.drawing.sketching import Drawable, sketch_of

_BEYOND = 8  # pixels outside the surface, where the edges that clipping makes cannot be seen


def draw_pygame(surface: Any, thing: Drawable, offset: PointLike = (0, 0), zoom: float = 1) -> None:
    """Draw what `to_svg` takes over what a surface shows. A world point lands on `point * zoom + offset`."""
    import pygame

    if not isinstance(surface, pygame.Surface):
        raise TypeError(f"surface must be a pygame.Surface, not {surface!r:.60}")
    shift, zoom = np.array(point(offset, "offset")), number(zoom, "zoom")
    if zoom <= 0:
        raise ValueError(f"zoom must be above 0, but is {zoom}")
    view = surface.get_clip().inflate(2 * _BEYOND, 2 * _BEYOND)
    low, high = np.array(view.topleft), np.array(view.bottomright)
    sketch = sketch_of(thing, np.clip(np.ravel(([low, high] - shift) / zoom), -LARGEST, LARGEST)).at_zoom(
        zoom
    )

    def in_view(path: Floats) -> Floats:
        return np.rint(_clipped(path * zoom + shift, low, high))

    for rings, color in sketch.areas:
        if len(outline := in_view(rings[0])) < 3:
            continue
        holes = [hole for hole in map(in_view, rings[1:]) if len(hole) > 2]
        # pygame.draw neither blends nor leaves holes, so the tint is made on a layer of its own.
        corner = outline.min(axis=0)
        layer = pygame.Surface((outline.max(axis=0) - corner + 1).astype(int).tolist(), pygame.SRCALPHA)
        pygame.draw.polygon(layer, f"{color}{round(255 * FILL_OPACITY):02x}", (outline - corner).tolist())
        for hole in holes:
            pygame.draw.polygon(layer, (0, 0, 0, 0), (hole - corner).tolist())
        surface.blit(layer, corner.tolist())
        for ring in (outline, *holes):
            pygame.draw.lines(surface, color, False, ring.tolist())
    for points, color, width in sketch.lines:
        if len(path := in_view(points)) > 1:
            pygame.draw.lines(surface, color, False, path.tolist(), max(int(width), 1))
    for center, color in sketch.dots:
        for place in in_view(center[None]).tolist():
            pygame.draw.circle(surface, color, place, DOT_RADIUS)
    for center, text, color, degrees in sketch.texts:
        pygame.font.init()
        image = pygame.font.Font(None, round(1.4 * TEXT_SIZE)).render(text, True, color)
        image = pygame.transform.rotozoom(image, -degrees, 1)
        for place in in_view(center[None]).tolist():
            surface.blit(image, image.get_rect(center=place))


def _clipped(path: Floats, low: Floats, high: Floats) -> Floats:
    """The path with what lies outside a box moved onto its sides, as Sutherland and Hodgman clip a polygon.

    pygame visits every row of a polygon, seen or not, and keeps 32 bits of a coordinate.
    """
    least, most = path.min(axis=0), path.max(axis=0)
    if (least >= low).all() and (most <= high).all():
        return path
    if (least > high).any() or (most < low).any():
        return path[:0]
    for axis in (0, 1):
        for limit, outward in ((low[axis], -1), (high[axis], 1)):
            beyond = (path[:, axis] - limit) * outward
            cut = np.flatnonzero((beyond[:-1] > 0) != (beyond[1:] > 0))
            share = beyond[cut] / (beyond[cut] - beyond[cut + 1])
            path = np.insert(path, cut + 1, path[cut] + (path[cut + 1] - path[cut]) * share[:, None], axis=0)
    clipped: Floats = np.clip(path, low, high)
    return clipped
