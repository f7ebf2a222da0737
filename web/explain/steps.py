"""The separating-axis test of a pair, as steps that end in the same answer as `collide` or `distance`."""

import math

import pycollide as pc
from web.explain.pair import Pair
from web.model.bodies import Vec, brief, brief_point, label_of

SAME = 1e-9  # two directions or two overlaps that are this close count as one


class Steps:
    """One step for each axis. If those are only of two convex parts, one more is for the wholes."""

    def __init__(self, pair: Pair) -> None:
        self.pair = pair
        explanation = pc.explain(*pair.shapes)
        self.parts = explanation.part_a, explanation.part_b
        self.axes: list[pc.Axis] = []
        for axis in explanation.axes:
            if not any(_is_parallel(axis.direction, other.direction) for other in self.axes):
                self.axes.append(axis)
        self._cut = [body for body in (pair.a, pair.b) if not is_one_part(body.shape)]

    @property
    def of_parts(self) -> bool:
        return bool(self._cut)

    def __len__(self) -> int:
        return len(self.axes) + self.of_parts

    def preface(self, index: int) -> str:
        if not self.of_parts or index == len(self.axes):
            return ""
        cut = " and ".join(map(label_of, self._cut))
        which = "deepest in each other" if self.pair.contact else "nearest"
        return (
            f"This test needs convex shapes, so it takes {cut} part by part."
            f" These axes belong to the two outlined parts, which are the {which}."
        )

    def verdict(self, index: int) -> str:
        if index == len(self.axes):
            return self._of_wholes()
        axis, things = self.axes[index], "parts" if self.of_parts else "shapes"
        start = f"Along {brief_point(axis.direction)} the shadows"
        if self._separates(axis):
            return f"{start} are {brief(-axis.overlap)} apart. This axis separates the {things}."
        return f"{start} overlap by {brief(max(axis.overlap, 0))}. {self._meaning(index, things)}"

    def _separates(self, axis: pc.Axis) -> bool:
        return axis.overlap < 0 and not self.pair.contact

    def _meaning(self, index: int, things: str) -> str:
        deciding = self._deciding()
        if index == deciding and self.pair.contact:
            if self.of_parts:
                return "No axis has less, so it frees these two parts. The last step is for the whole shapes."
            return "No axis has less, so it is the way out."
        if index < deciding:
            return "That decides nothing: try the next."
        if self.pair.contact:
            return f"Axis {deciding + 1} has the least, {brief(max(self.axes[deciding].overlap, 0))}."
        return f"But one gap is enough, and axis {deciding + 1} has one, so the {things} are apart."

    def _deciding(self) -> int:
        """The first axis with a gap, else that of least overlap: of equals, the one `collide` took."""
        overlaps, contact = [axis.overlap for axis in self.axes], self.pair.contact
        if contact is None:
            return next((index for index, overlap in enumerate(overlaps) if overlap < 0), 0)
        least = min(overlaps)
        equals = [index for index, overlap in enumerate(overlaps) if overlap <= least + SAME * (1 + least)]
        return min(equals, key=lambda index: abs(_cross(self.axes[index].direction, contact.normal)))

    def _of_wholes(self) -> str:
        pair = self.pair
        if pair.gap:
            return f"The nearest parts are apart, so the whole shapes are too, by {brief(pair.gap.distance)}."
        assert pair.contact
        limit = "" if pair.contact.exact else "at most "
        return (
            f"To clear every part, {label_of(pair.a)} must move {limit}{brief(pair.contact.depth)},"
            f" by {brief_point(pair.contact.mtv)}. That is the way out."
        )


def is_one_part(shape: pc.Shape) -> bool:
    return not isinstance(shape, pc.Mask | pc.TileMap) and len(shape.convex_parts()) == 1


def bar_of(axis: pc.Axis) -> Vec:
    """The stretch that is as long as the overlap or gap: the shorter move of one shadow off the other."""
    (a_low, a_high), (b_low, b_high) = axis.projection_a, axis.projection_b
    return (b_low, a_high) if a_high - b_low <= b_high - a_low else (a_low, b_high)


def _cross(a: Vec, b: Vec) -> float:
    return a[0] * b[1] - a[1] * b[0]


def _is_parallel(a: Vec, b: Vec) -> bool:
    return math.isclose(_cross(a, b), 0, abs_tol=SAME)
