"""Any outline, with holes, as a few fat convex loops."""

from typing import Any

from pycollide._kernel.dialect import Buffer, exported, inf, load, resize
from pycollide._kernel.math.sorting import Ranked, find_root, make_sets, merge_sets, sort_ranked
from pycollide._kernel.math.tolerances import ROUNDING, TOLERANCE
from pycollide._kernel.math.vectors import (
    Vec,
    cross,
    distance_between,
    divided,
    dot,
    largest_part,
    length_of,
    minus,
    plus,
    same,
    scaled,
)
from pycollide._kernel.outlines.edge_cleaner import CLEAN, MISWOUND, Edge, cleaner_of
from pycollide._kernel.outlines.hull import (
    as_convex_loop,
    hull_of,
    orient_if_convex,
    reverse_points,
    tuples_of,
)
from pycollide._kernel.outlines.mesh import Mesh, next_side
from pycollide._kernel.outlines.triangulation import Triangulator

# A piece of a concave polygon has at most this many corners, so that testing one takes a fixed time.
_MOST_CORNERS = 12

# In an outline of more points than this, edges over that many times the mean length are cut up first.
# Otherwise a terrain's one long bottom edge would make every piece a long sliver.
_DETAILED = 128
_LONG_EDGE = 4.0


@exported
def convex_loops(packed: Buffer, packed_sizes: Buffer) -> Any:
    """Cut an outline, followed by its holes, into convex loops.

    Returns CLEAN and the loops, or else the code of the fault and the point where it is.
    """
    points, sizes, loops = list[Vec](), list[int](), list[Vec]()
    load(points, Vec, "2d", packed)
    load(sizes, int, "i", packed_sizes)
    if len(sizes) == 1:
        for index in range(len(points)):
            if not same(points[index], points[index - 1 if index > 0 else len(points) - 1]):
                loops.append(points[index])
        if orient_if_convex(loops):
            return CLEAN, [tuples_of(loops)]
        loops = hull_of(points)
        if len(loops) < 3:
            return CLEAN, [tuples_of(loops)]
    largest = 0.0
    for point in points:
        largest = max(largest, largest_part(point))
    _wind(points, sizes)
    points = _with_short_edges(points, sizes)
    cleaner = cleaner_of(points, sizes, largest * TOLERANCE / 4.0, inf, -1.0)
    outcome = cleaner.clean()
    if outcome != CLEAN:
        return outcome, (cleaner.trouble.x, cleaner.trouble.y)
    vertices, noise = cleaner.vertices, largest * ROUNDING
    if len(cleaner.edges) == 0:
        return CLEAN, []
    if _is_one_convex_loop(vertices, cleaner.edges, noise):
        loops.clear()
        for edge in cleaner.edges:
            loops.append(vertices[edge.start])
            loops.append(vertices[edge.end])
        return CLEAN, [tuples_of(hull_of(loops))]
    mesh = Mesh(vertices)
    miswound = Triangulator(mesh).run(cleaner.edges)
    if miswound >= 0:
        return MISWOUND, (vertices[miswound].x, vertices[miswound].y)
    mesh.link()
    mesh.flip_to_delaunay()
    return CLEAN, _merged(vertices, mesh, noise)


def twice_the_area(points: list[Vec], first: int, end: int) -> float:
    total = 0.0
    for index in range(first + 2, end):
        total += cross(minus(points[index - 1], points[first]), minus(points[index], points[first]))
    return total


def _wind(points: list[Vec], sizes: list[int]) -> None:
    """Orient the outline one way round, and the holes the other."""
    first = 0
    for ring in range(len(sizes)):
        sizes[ring] = max(0, min(sizes[ring], len(points) - first))
        area = twice_the_area(points, first, first + sizes[ring])
        if area < 0.0 if ring == 0 else area > 0.0:
            reverse_points(points, first, first + sizes[ring])
        first += sizes[ring]


def _with_short_edges(points: list[Vec], sizes: list[int]) -> list[Vec]:
    if len(points) <= _DETAILED:
        return points
    longest, first, cut = 0.0, 0, list[Vec]()
    for size in sizes:
        for index in range(size):
            longest += distance_between(points[first + index], points[first + (index + 1) % size])
        first += size
    longest, first = max(_LONG_EDGE * longest / float(len(points)), 1e-300), 0
    for ring in range(len(sizes)):
        size, start = sizes[ring], len(cut)
        for index in range(size):
            a, b = points[first + index], points[first + (index + 1) % size]
            # The stops are the same in either direction, so that retraced edges still cancel.
            parts, forward = (
                int(distance_between(a, b) / longest) + 1,
                a.x < b.x or (a.x == b.x and a.y < b.y),
            )
            low, high = a if forward else b, b if forward else a
            cut.append(a)
            for stop in range(1, parts):
                cut.append(
                    plus(
                        low,
                        divided(
                            scaled(minus(high, low), float(stop if forward else parts - stop)), float(parts)
                        ),
                    )
                )
        first += size
        sizes[ring] = len(cut) - start
    return cut


def _bend(a: Vec, b: Vec, c: Vec, noise: float) -> int:
    """1 for a convex corner at b, 0 for one that is straight within the noise, -1 for a reflex one."""
    arriving, leaving = minus(b, a), minus(c, b)
    turn = cross(arriving, leaving)
    if dot(arriving, leaving) > 0.0 and abs(turn) <= noise * length_of(plus(arriving, leaving)):
        return 0
    return 1 if turn > 0.0 else -1


def _is_one_convex_loop(vertices: list[Vec], edges: list[Edge], noise: float) -> bool:
    following = list[int]()
    resize(following, len(vertices), -1)
    for edge in edges:
        tail, head = edge.start if edge.weight > 0 else edge.end, edge.end if edge.weight > 0 else edge.start
        if edge.weight * edge.weight != 1 or following[tail] >= 0:
            return False
        following[tail] = head
    a = edges[0].start
    for steps in range(1, len(edges) + 1):
        b = following[a]
        if b < 0 or following[b] < 0 or _bend(vertices[a], vertices[b], vertices[following[b]], noise) < 0:
            return False
        if b == edges[0].start:
            return steps == len(edges)
        a = b
    return False


def _merged(vertices: list[Vec], mesh: Mesh, noise: float) -> Any:
    """Remove inner sides, longest first, wherever the two loops stay convex (Hertel and Mehlhorn)."""
    tails, later, earlier, inner = mesh.tails, list[int](), list[int](), list[Ranked]()
    for side in range(len(tails)):
        later.append(next_side(side))
        earlier.append(next_side(next_side(side)))
        if mesh.twins[side] > side:
            inner.append(Ranked(-distance_between(vertices[tails[side]], vertices[mesh.head(side)]), side))
    sort_ranked(inner)
    leaders, corners = list[int](), list[int]()
    make_sets(leaders, len(tails) // 3)
    resize(corners, len(leaders), 3)
    for entry in inner:
        side, twin = entry.item, mesh.twins[entry.item]
        left, right = find_root(leaders, side // 3), find_root(leaders, twin // 3)
        at_tail = _bend(
            vertices[tails[earlier[side]]], vertices[tails[side]], vertices[mesh.head(later[twin])], noise
        )
        at_head = _bend(
            vertices[tails[earlier[twin]]], vertices[tails[twin]], vertices[mesh.head(later[side])], noise
        )
        total = corners[left] + corners[right] - 4 + at_tail + at_head
        if min(at_tail, at_head) >= 0 and total <= _MOST_CORNERS and left != right:
            merge_sets(leaders, left, right)
            corners[min(left, right)] = total
            for _ in range(2):
                later[earlier[side]] = later[twin]
                earlier[later[twin]] = earlier[side]
                side, twin = twin, side
            later[side] = -1
            later[twin] = -1
    loops: Any = []
    loop = list[Vec]()
    for start in range(len(tails)):
        loop.clear()
        side = start
        while later[side] >= 0:
            loop.append(vertices[tails[side]])
            following = later[side]
            later[side] = -1
            side = following
        if len(loop) > 0:
            loops.append(tuples_of(as_convex_loop(loop)))
    return loops
