"""Why two bodies do or do not collide."""

import math

import numpy as np

import pycollide as pc
from web.model.bodies import Vec, brief, brief_point, grown, label_of, rect_of, turned
from web.model.document import Document

MOST_NEIGHBOURS = 60
MOST_PIXELS_TESTED = 40_000


class Pair:
    def __init__(self, document: Document, a: pc.Body, b: pc.Body) -> None:
        self.a, self.b = a, b
        self.shapes = a.placed, b.placed
        self.contact = pc.collide(*self.shapes)
        self.passes = bool(why_passed(document, a, b))  # then an overlap is no hit, and nothing is pushed out
        self.gap = None if self.contact else pc.distance(*self.shapes)
        self.boxes = rect_of(self.shapes[0].bounds), rect_of(self.shapes[1].bounds)
        self.circles = self.shapes[0].bounding_circle, self.shapes[1].bounding_circle

    def verdicts(self) -> dict[str, str]:
        if self.contact and self.passes:
            return dict.fromkeys(("box", "circle", "exact"), "Skipped")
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
        if self.passes:
            return [("Overlap" if self.contact.exact else "Overlap, at most", brief(self.contact.depth))]
        return [
            ("Depth" if self.contact.exact else "Depth, at most", brief(self.contact.depth)),
            ("Push-out", brief_point(self.contact.mtv)),
            ("Normal", brief_point(self.contact.normal)),
        ]


def why_untested(document: Document, a: pc.Body, b: pc.Body) -> str:
    """Why the world would skip this pair, or nothing if it would test it."""
    return why_passed(document, a, b) or ("both are static" if a.kind == b.kind == "static" else "")


def why_passed(document: Document, a: pc.Body, b: pc.Body) -> str:
    """Why the two would not touch whatever their kinds."""
    return why_unmet(document, a, b) if a.enabled and b.enabled else "one is disabled"


def why_unmet(document: Document, a: pc.Body, b: pc.Body) -> str:
    """Why the two pass through each other even when they move."""
    for one, other in ((a, b), (b, a)):
        if one.collides_with is not None and other.group not in one.collides_with:
            return f"{label_of(one)} does not collide with the group {other.group!r}"
    if any(b in (joint.a, joint.b) and not joint.collide for joint in a.joints):
        return "a joint holds the two"
    return "it is ignored" if document.ignores(a, b) else ""


def partners(world: pc.World, body: pc.Body) -> set[int]:
    """The ids of the bodies that a joint or `ignore` keeps it from touching."""
    pairs = [(joint.a, joint.b) for joint in body.joints if not joint.collide]
    pairs += [pair for pair in world.ignored if body in pair]
    return {other.id for pair in pairs for other in pair if other and other != body}


def is_empty(shape: pc.Shape) -> bool:
    """A mask with no pixel or a map with no tile, which is no distance from anything."""
    if isinstance(shape, pc.Compound):
        return all(map(is_empty, shape.shapes))
    return isinstance(shape, pc.Mask | pc.TileMap) and not (shape.area or shape.convex_parts())


def neighbour(world: pc.World, body: pc.Body, reach: float, besides: set[int]) -> pc.Body | None:
    """The deepest body that touches, else the nearest within reach. In a crowd, only a few are tried."""
    shape = body.placed
    touching = [other for other in world.query(shape, exclude=body) if other.id not in besides]
    if touching := touching[:MOST_NEIGHBOURS]:
        return max(touching, key=lambda other: hit.depth if (hit := pc.collide(shape, other.placed)) else -1)
    near, bounds = world.select(region=grown(body.bounds, reach)), np.array(body.bounds)
    box_gaps = np.hypot(
        *np.maximum(np.maximum(bounds[:2] - near.bounds[:, 2:], near.bounds[:, :2] - bounds[2:]), 0).T
    )
    best, least = None, reach
    for index in box_gaps.argsort(kind="stable")[:MOST_NEIGHBOURS].tolist():
        other = near[index]
        if (
            box_gaps[index] < least
            and other != body
            and other.id not in besides
            and not is_empty(other.shape)
        ):
            gap = pc.distance(shape, other.placed).distance
            best, least = (other, gap) if gap < least else (best, least)
    return best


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
    corner = body.to_world((e - a * x - c * y, f - b * x - d * y))
    return corner, turned((a, b), body.angle), turned((c, d), body.angle)
