"""A sketch on matplotlib axes."""

from typing import Any

import numpy as np

from pycollide.drawing.marks import DOT_RADIUS, FILL_OPACITY, LINE_WIDTH, TEXT_SIZE
from pycollide.drawing.sketching import Drawable, sketch_of

_POINTS_A_PIXEL = 0.75


def plot(thing: Drawable, ax: Any = None) -> Any:
    """Draw what `to_svg` takes on matplotlib axes, by default the current ones, and return them.

    The axes get equal scales and y running down, and their limits grow to show it.
    """
    try:
        from matplotlib.collections import LineCollection, PathCollection
        from matplotlib.path import Path
    except ImportError as error:
        raise ImportError("pycollide.plot needs matplotlib: pip install matplotlib") from error

    sketch, _ = sketch_of(thing).fitted()
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.gca()
    areas = PathCollection(
        [Path.make_compound_path(*(Path(ring, closed=True) for ring in area.rings)) for area in sketch.areas],
        facecolors=[f"{area.color}{round(255 * FILL_OPACITY):02x}" for area in sketch.areas],
        edgecolors=[area.color for area in sketch.areas],
        linewidths=LINE_WIDTH * _POINTS_A_PIXEL,
    )
    ax.add_collection(areas, autolim=False)
    if sketch.lines:
        paths, colors, widths = zip(*sketch.lines, strict=True)
        lines = LineCollection(paths, colors=colors, linewidths=[each * _POINTS_A_PIXEL for each in widths])
        ax.add_collection(lines, autolim=False)
    if sketch.dots:
        points, colors = zip(*sketch.dots, strict=True)
        ax.scatter(*np.transpose(points), s=(2 * DOT_RADIUS * _POINTS_A_PIXEL) ** 2, c=list(colors), zorder=3)
    for point, text, color, degrees in sketch.texts:
        style = {"color": color, "size": TEXT_SIZE * _POINTS_A_PIXEL, "ha": "center", "va": "center"}
        ax.text(*point, text, rotation=-degrees, parse_math=False, **style)
    if sketch.in_frame:
        ax.update_datalim(np.reshape(sketch.frame(), (2, 2)))
    ax.set_aspect("equal")
    ax.autoscale_view()
    if not ax.yaxis_inverted():
        ax.invert_yaxis()
    return ax
