"""The separating-axis test, laid out for a person to follow."""

from pycollide._kernel import figures_axes
from pycollide.narrow.overlap import checked_pair, nothing_near
from pycollide.narrow.results import Axis, Explanation
from pycollide.outlines.convex import Convex
from pycollide.shapes.base import ShapeLike, shape_of

_SOURCES = ("a", "b", "corner")


def explain(a: ShapeLike, b: ShapeLike) -> Explanation:
    """Each axis that could separate the shapes, with both shadows on it. They meet if no axis shows a gap."""
    a, b = checked_pair(a, b)
    if (found := figures_axes(a._figure, b._figure)) is None:
        raise nothing_near(a)
    piece_a, piece_b, rows = found
    axes: dict[object, Axis] = {}  # one for each two parallel edges of a piece
    for source, direction, on_a, on_b, overlap in rows:
        x, y = round(direction[0], 14), round(direction[1], 14)
        axes.setdefault(
            (source, max((x, y), (-x, -y))), Axis(direction, on_a, on_b, overlap, _SOURCES[source])
        )
    return Explanation(tuple(axes.values()), shape_of(Convex(*piece_a)), shape_of(Convex(*piece_b)))
