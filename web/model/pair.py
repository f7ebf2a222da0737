"""Why two bodies do or do not collide."""

import math
from functools import cached_property

import numpy as np

import pycollide as pc
from web.model.bodies import Box, Vec, brief, brief_point, grown, rect_of, to_world, turned

MOST_NEIGHBOURS = 60
MOST_PIXELS_TESTED = 40_000


class Pair:
    def __init__(self, a: pc.Body, b: pc.Body) -> None:
        self.a, self.b = a, b
        self.shapes = a.placed, b.placed
        self.contact = pc.collide(*self.shapes)
        self.gap = None if self.contact else pc.distance(*self.shapes)
        self.boxes = rect_of(self.shapes[0].bounds), rect_of(self.shapes[1].bounds)
        self.circles = self.shapes[0].bounding_circle, self.shapes[1].bounding_circle

    @cached_property
    def explanation(self) -> pc.Explanation:
        return pc.explain(*self.shapes)

    def verdicts(self) -> dict[str, str]:
        hit = "Hit" if self.contact else "False hit"
        return {
            "box": hit if pc.overlaps(*self.boxes) else "Miss",
            "circle": hit if pc.overlaps(*self.circles) else "Miss",
            "exact": "Hit" if self.contact else "Miss",
        }

    def facts(self) -> list[tuple[str, str]]:
        if self.gap:
            return [
                ("Gap", brief(self.gap.distance)),
                ("From", brief_point(self.gap.point_a)),
                ("To", brief_point(self.gap.point_b)),
            ]
        assert self.contact
        return [
            ("Depth" if self.contact.exact else "Depth, at most", brief(self.contact.depth)),
            ("Push-out", brief_point(self.contact.mtv)),
            ("Normal", brief_point(self.contact.normal)),
        ]

    def axis_verdict(self, index: int) -> str:
        axes = self.explanation.axes
        axis = axes[index]
        start = f"Along {brief_point(axis.direction)} the shadows"
        if axis.overlap < 0:
            return f"{start} are {brief(-axis.overlap)} apart. This axis separates the shapes."
        least = axis.overlap == min(other.overlap for other in axes)
        ending = "No axis has less, so it is the way out." if least else "That decides nothing: try the next."
        return f"{start} overlap by {brief(axis.overlap)}. {ending}"


def is_empty(shape: pc.Shape) -> bool:
    """A mask with no pixel or a map with no tile, which is no distance from anything."""
    if isinstance(shape, pc.Compound):
        return all(map(is_empty, shape.shapes))
    return isinstance(shape, pc.Mask | pc.TileMap) and not (shape.area or shape.convex_parts())


def neighbour(world: pc.World, body: pc.Body, reach: float) -> pc.Body | None:
    """The nearest other body within reach. In a crowd the search narrows until there are few to measure."""
    bounds, near = body.bounds, world.select(region=grown(body.bounds, reach))
    for share in (8, 64):
        if len(near) > MOST_NEIGHBOURS:
            near = world.select(region=grown(bounds, reach / share))
    others = [other for other in near[:MOST_NEIGHBOURS] if other.id != body.id and not is_empty(other.shape)]
    best, least = None, reach
    for other in sorted(others, key=lambda other: _box_gap(bounds, other.bounds)):
        if (
            _box_gap(bounds, other.bounds) < least
            and (gap := pc.distance(body.placed, other.placed).distance) < least
        ):
            best, least = other, gap
    return best


def _box_gap(a: Box, b: Box) -> float:
    return math.hypot(max(a[0] - b[2], b[0] - a[2], 0), max(a[1] - b[3], b[1] - a[3], 0))


def overlapping_pixels(body: pc.Body, other: pc.Body) -> pc.Bodies | None:
    """The pixels of a mask body that overlap another body, each as a small square in a world of its own."""
    mask = body.shape
    if not isinstance(mask, pc.Mask):
        return None
    corner, across, down = _pixel_frame(body, mask)
    rows, columns = np.nonzero(mask.pixels)
    corners = corner + np.outer(columns, across) + np.outer(rows, down)  # (pixels, 2)
    xmin, ymin, xmax, ymax = grown(other.bounds, math.hypot(*across) + math.hypot(*down))
    corners = corners[((corners >= (xmin, ymin)) & (corners <= (xmax, ymax))).all(axis=1)]
    if not 0 < len(corners) <= MOST_PIXELS_TESTED:
        return None
    # A little smaller than a pixel, so that one which only touches the other body does not count.
    square = np.array([(0.01, 0.01), (0.99, 0.01), (0.99, 0.99), (0.01, 0.99)]) @ np.array([across, down])
    world = pc.World()
    pixels = world.add_many(pc.Polygon(square), corners, group="pixel", collides_with=["other"])
    world.add(other.shape, other.position, angle=other.angle, group="other")
    return pixels[world.detect().ids[:, 0]]  # their ids count from 0


def _pixel_frame(body: pc.Body, mask: pc.Mask) -> tuple[Vec, Vec, Vec]:
    """Where the top left of a mask is in the world, and the steps to the next column and the next row."""
    (x, y), (a, b, c, d, e, f) = mask.origin, mask.transform
    corner = to_world(body, (e - a * x - c * y, f - b * x - d * y))
    return corner, turned((a, b), body.angle), turned((c, d), body.angle)
