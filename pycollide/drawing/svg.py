"""A sketch as SVG text."""

from collections.abc import Sized

import numpy as np

from pycollide._numbers import Floats
from pycollide.drawing.marks import DOT_RADIUS, FILL_OPACITY, LINE_WIDTH, TEXT_SIZE
from pycollide.drawing.sketching import Drawable, sketch_of

_MOST_IN_NOTEBOOK = 3000  # bodies or contacts; a round body takes 1.3 kB
# Not html.escape, whose module would add its table of entities to every page's start.
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def to_svg(thing: Drawable) -> str:
    """A picture of a shape, a body, a world, a joint, a result or a list of them, fitted to it.

    A dict is drawn as its values, each with its key over it.
    """
    sketch, zoom = sketch_of(thing).fitted()
    left, top, right, bottom = sketch.frame()
    width, height = round((right - left) * zoom), round((bottom - top) * zoom)

    # Viewers keep 32 bits of a coordinate, so they are given pixels and not world units.
    def pixels(points: Floats) -> list[float]:
        return list(np.round((points - (left, top)) * zoom, 2).ravel().tolist())

    def path(points: Floats) -> str:
        return "M" + " ".join(f"{value:g}" for value in pixels(points))

    elements = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" fill-rule="evenodd" stroke-linejoin="round" stroke-linecap="round" '
        f'stroke-width="{LINE_WIDTH}" font-family="sans-serif" font-size="{TEXT_SIZE}" text-anchor="middle">'
    ]
    for rings, color in sketch.areas:
        data = "".join(path(ring[:-1]) + "Z" for ring in rings)
        elements.append(f'<path d="{data}" fill="{color}" fill-opacity="{FILL_OPACITY}" stroke="{color}"/>')
    for points, color, thickness in sketch.lines:
        elements.append(f'<path d="{path(points)}" fill="none" stroke="{color}" stroke-width="{thickness}"/>')
    for point, color in sketch.dots:
        x, y = pixels(point)
        elements.append(f'<circle cx="{x}" cy="{y}" r="{DOT_RADIUS}" fill="{color}"/>')
    for point, text, color, degrees in sketch.texts:
        x, y = pixels(point)
        placement = f"translate({x} {y}) rotate({degrees:.1f})"
        elements.append(
            f'<text transform="{placement}" dy="0.35em" fill="{color}">{text.translate(_ESCAPES)}</text>'
        )
    return "\n".join([*elements, "</svg>"])


def notebook_svg(thing: Drawable) -> str | None:
    """None has the notebook show text in place of a picture that would make its file huge."""
    return None if isinstance(thing, Sized) and len(thing) > _MOST_IN_NOTEBOOK else to_svg(thing)
