"""`Shape.outlines`, judged by shapely's union of the convex parts."""

import numpy as np
import pytest
import shapely

import pycollide as pc

SLOPE = pc.Polygon([(0, 16), (16, 0), (16, 16)])
RANDOM = np.random.default_rng(3)
SOLIDS = {
    "circle": pc.Circle(3, 4, 5),
    "capsule": pc.Capsule((0, 0), (30, 10), 5),
    "spiked": pc.Polygon([(0, 0), (9, 0), (9, 5), (20, 5), (9, 5), (9, 9), (5, 3), (0, 9)]),
    "holed": pc.Polygon([(0, 0), (90, 0), (90, 90), (0, 90)], [[(20, 20), (70, 25), (40, 70)]]),
    "rounded": pc.Polygon(
        [(0, 0), (30, 0), (30, 40), (34, 40), (34, 0), (70, 0), (70, 60), (0, 60)], radius=3
    ),
    "overlapping": pc.Compound([pc.Circle(0, 0, 10), pc.Rect(5, -3, 30, 6), pc.Rect(50, 0, 4, 4)]),
    "bricks": pc.Compound(
        [
            pc.Rect(*brick).transformed(angle=0.37)
            for brick in [(0, 0, 30, 10), (7, 10, 11, 10), (30, 3, 5, 5)]
        ]
    ),
    "mask": pc.Mask(RANDOM.random((14, 17)) < 0.6, origin=(3, 2)),
    "tiles": pc.TileMap(RANDOM.integers(0, 3, (9, 11)), 16, shapes={2: SLOPE}),
    "hexagons": pc.TileMap(RANDOM.integers(0, 2, (6, 7)), (14, 12), stagger="odd-rows", side=6),
}


def union_of(shape):
    """Grown and shrunk by a hair, which closes the cracks that rounding leaves along seams."""
    parts = []
    for part in shape.convex_parts():
        points = [(part.x, part.y)] if isinstance(part, pc.Circle) else getattr(part, "points", None)
        core = shapely.MultiPoint(points or [part.a, part.b]).convex_hull
        parts.append(core.buffer(part.radius, quad_segs=64) if part.radius else core)
    return shapely.union_all([part.buffer(1e-7, join_style="mitre") for part in parts])


@pytest.mark.parametrize("pose", [{}, {"position": (1e4, -7), "angle": 0.7, "scale": (-1.5, 0.8)}])
@pytest.mark.parametrize("name", SOLIDS)
def test_outlines_are_the_edge_of_the_union_and_no_more(name, pose):
    shape = SOLIDS[name].transformed(**pose)
    outlines, edge = shape.outlines(), union_of(shape).boundary
    assert all(ring.shape[1:] == (2,) and (ring[0] == ring[-1]).all() for ring in outlines)
    drawn = shapely.MultiLineString(outlines)
    assert drawn.length == pytest.approx(edge.length, rel=1e-3)
    assert edge.buffer(0.02).contains(drawn)
    assert drawn.buffer(0.02).contains(edge)


def test_what_has_no_area_is_an_open_path_or_one_point():
    def listed(shape):
        return [outline.tolist() for outline in shape.outlines()]

    path = [[5, 0], [0, 0], [0, 5]]
    assert listed(pc.Chain(path)) == [path]
    assert listed(pc.Chain(path, closed=True)) == [[*path, path[0]]]
    assert listed(pc.Compound([pc.Point(1, 2), pc.Segment((3, 4), (5, 6))])) == [[[1, 2]], [[3, 4], [5, 6]]]
    assert listed(pc.Compound([])) == listed(pc.Mask([[0]])) == listed(pc.TileMap([[0]], 8)) == []


def test_a_block_of_tiles_has_four_corners_and_the_caller_owns_the_array():
    block = pc.TileMap([[1, 2], [2, 1]], 8, shapes={2: pc.Rect(0, 0, 8, 8)})
    block.outlines()[0][:] = 0
    [ring] = block.outlines()
    assert sorted(ring[:-1].tolist()) == [[0, 0], [0, 16], [16, 0], [16, 16]]
