"""A half-edge mesh of triangles, on integer points, so that every orientation test is exact."""

from pycollide._kernel.dialect import floor, resize
from pycollide._kernel.math.sorting import Ranked, sort_ranked
from pycollide._kernel.math.vectors import Vec, cross, dot, largest_part, minus

# Differences of whole numbers below this are exact.
_WHOLE_RANGE = 2251799813685248.0
_FLIPS_AN_EDGE = 8


def _upper_half(value: float) -> float:
    """The leading 26 bits of a float, by Dekker's split."""
    spread = value * 134217729.0
    return spread - (spread - value)


def _product_error(a: float, b: float) -> float:
    """The rounding error of a * b, exactly."""
    a_high, b_high = _upper_half(a), _upper_half(b)
    a_low, b_low = a - a_high, b - b_high
    return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low


def next_side(side: int) -> int:
    return side - 2 if side % 3 == 2 else side + 1


class Mesh:
    """Owns the points and the triangles.

    Sides 3k to 3k + 2 are those of triangle k, which lies to their left.
    """

    points: list[Vec]
    tails: list[int]  # the vertex that each side leaves
    twins: list[int]  # the side that runs back along it, or -1

    def __init__(self, vertices: list[Vec]) -> None:
        self.points, self.tails, self.twins = list[Vec](), list[int](), list[int]()
        largest, scale = 1e-280, 1.0
        for vertex in vertices:
            largest = max(largest, largest_part(vertex))
        while largest * scale < _WHOLE_RANGE / 2.0:
            scale *= 2.0
        while largest * scale >= _WHOLE_RANGE:
            scale /= 2.0
        for vertex in vertices:
            self.points.append(Vec(floor(vertex.x * scale + 0.5), floor(vertex.y * scale + 0.5)))

    def turn(self, a: int, b: int, c: int) -> float:
        """The orientation test: a number with exactly the sign of the triangle's area."""
        first, second = minus(self.points[b], self.points[a]), minus(self.points[c], self.points[a])
        rough = cross(first, second)
        return (
            rough if rough != 0.0 else _product_error(first.x, second.y) - _product_error(first.y, second.x)
        )

    def add_triangle(self, a: int, b: int, c: int) -> None:
        self.tails.append(a)
        self.tails.append(b)
        self.tails.append(c)

    def head(self, side: int) -> int:
        return self.tails[next_side(side)]

    def link(self) -> None:
        """Find each side's twin."""
        order = list[Ranked]()
        resize(self.twins, len(self.tails), -1)
        for side in range(len(self.tails)):
            low, high = min(self.tails[side], self.head(side)), max(self.tails[side], self.head(side))
            order.append(Ranked(float(low) * float(len(self.points)) + float(high), side))
        sort_ranked(order)
        for place in range(1, len(order)):
            one, other = order[place - 1].item, order[place].item
            if (
                order[place].rank == order[place - 1].rank
                and self.twins[one] < 0
                and self.tails[one] == self.head(other)
            ):
                self._pair(one, other)

    def _pair(self, side: int, twin: int) -> None:
        self.twins[side] = twin
        if twin >= 0:
            self.twins[twin] = side

    def _gains_by_flip(self, a: int, b: int, c: int, d: int) -> bool:
        """Whether d is clearly inside the circle through a, b and c."""
        to_a, to_b, to_c = (
            minus(self.points[a], self.points[d]),
            minus(self.points[b], self.points[d]),
            minus(self.points[c], self.points[d]),
        )
        first, second = dot(to_a, to_a) * cross(to_b, to_c), dot(to_b, to_b) * cross(to_c, to_a)
        third = dot(to_c, to_c) * cross(to_a, to_b)
        is_inside = first + second + third > 1e-12 * (abs(first) + abs(second) + abs(third))
        return is_inside and self.turn(a, d, c) > 0.0 and self.turn(d, b, c) > 0.0

    def flip_to_delaunay(self) -> None:
        """Flip inner sides towards the constrained Delaunay triangulation."""
        doubtful, done = list[int](), 0
        for side in range(len(self.tails)):
            if self.twins[side] > side:
                doubtful.append(side)
        # A long smooth curve can ask for a quadratic number of flips. Thin triangles are still right.
        flips_left = _FLIPS_AN_EDGE * float(len(doubtful)) + 5000.0
        while done < len(doubtful) and flips_left > 0.0:
            side, twin = doubtful[done], self.twins[doubtful[done]]
            done += 1
            if twin < 0:
                continue
            to_c, to_d = next_side(side), next_side(twin)
            from_c, from_d = next_side(to_c), next_side(to_d)
            if self._gains_by_flip(
                self.tails[side], self.tails[twin], self.tails[from_c], self.tails[from_d]
            ):
                beyond_c, beyond_d = self.twins[from_c], self.twins[from_d]
                self.tails[side] = self.tails[from_d]
                self.tails[twin] = self.tails[from_c]
                self._pair(side, beyond_d)
                self._pair(twin, beyond_c)
                self._pair(from_c, from_d)
                for outer in range(4):
                    doubtful.append(
                        side if outer == 0 else twin if outer == 1 else to_c if outer == 2 else to_d
                    )
                flips_left -= 1.0
