"""Whether two shapes meet, how they come apart, and how far apart they are."""

from pycollide._kernel import figures_collision, figures_distance, figures_overlap
from pycollide.narrow.results import Collision, Distance
from pycollide.shapes import Shape
from pycollide.shapes.base import ShapeLike, checked_shape


def overlaps(a: ShapeLike, b: ShapeLike, *, touching: bool = True) -> bool:
    """Whether the shapes share a point. With `touching=False`, whether their depth is above the tolerance."""
    if not (isinstance(a, Shape) and isinstance(b, Shape)):
        a, b = checked_pair(a, b)
    return figures_overlap(a._figure, b._figure, touching)


def collide(a: ShapeLike, b: ShapeLike) -> Collision | None:
    """The shortest move that separates the shapes as wholes, or None if they are apart."""
    if not (isinstance(a, Shape) and isinstance(b, Shape)):
        a, b = checked_pair(a, b)
    found = figures_collision(a._figure, b._figure)
    return None if found is None else tuple.__new__(Collision, found)


def distance(a: ShapeLike, b: ShapeLike) -> Distance:
    """The gap between the shapes and a closest point on each. It is 0 if they touch or overlap."""
    a, b = checked_pair(a, b)
    if (found := figures_distance(a._figure, b._figure)) is None:
        raise nothing_near(a)
    return tuple.__new__(Distance, found)


def checked_pair(a: object, b: object) -> tuple[Shape, Shape]:
    return checked_shape(a, "a"), checked_shape(b, "b")


def nothing_near(a: Shape) -> ValueError:
    """The error for a pair in which `a`, or else the other, is empty."""
    name = "b" if figures_overlap(a._figure, a._figure, True) else "a"
    return ValueError(f"{name} is empty, so it has no nearest point")
