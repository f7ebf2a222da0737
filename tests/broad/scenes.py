"""Scenes of boxes, ordinary and hostile, and a judge that shares no code with the library."""

import numpy as np

import pycollide as pc

METHODS = ("auto", "grid", "quadtree", "bvh", "sweep", "brute")


def around(centres, sizes):
    halves = np.broadcast_to(sizes, centres.shape) / 2
    return np.hstack([centres - halves, centres + halves])


def even(rng, n, axes=2):
    side = 23 * n ** (1 / axes)
    return around(rng.uniform(0, side, (n, axes)), rng.uniform(15, 25, (n, axes)))


def mixed_sizes(rng, n, axes=2):
    return around(rng.uniform(0, 150 * n ** (1 / axes), (n, axes)), 500 ** rng.random((n, 1)))


def huge_among_tiny(rng, n, axes=2):
    boxes = even(rng, n, axes)
    for row, growth in zip(range(n), (1e3, 1e6, 1e9), strict=False):
        boxes[row] += np.repeat([-growth, growth], axes)
    return boxes


def far_clusters(rng, n, axes=2):
    return even(rng, n, axes) / 2 + np.tile(rng.uniform(-1e9, 1e9, (5, axes)), 2)[rng.integers(5, size=n)]


def line(direction):
    def along(rng, n, axes=2):
        return around(rng.uniform(0, 10 * n, (n, 1)) * direction[:axes], rng.uniform(5, 15, (n, axes)))

    return along


def cross(rng, n, axes=2):
    return np.vstack([line((1, 0, 0))(rng, n // 2, axes), line((0, 1, 0))(rng, n - n // 2, axes)])


def outlier(distance):
    def with_outlier(rng, n, axes=2):
        boxes = even(rng, n, axes)
        boxes[n // 2 :][:1] += distance
        return boxes

    return with_outlier


def fence_and_tower(rng, n, axes=2):
    """Tall posts side by side, and far from them a stack of flat boxes: no one row height suits both."""
    steps = np.arange(n) // 2 * 3.0
    is_post = np.arange(n) % 2 == 0
    centres, sizes = np.zeros((n, axes)), np.full((n, axes), 3.0)
    centres[:, 0] = np.where(is_post, steps, -100)
    centres[:, 1] = np.where(is_post, 0.75 * n, steps)
    sizes[is_post, 1] = 1.5 * n
    return around(centres, sizes)


def tiles(rng, n, axes=2):
    """Edges and corners that touch exactly, at a size that floats cannot hold."""
    cells = rng.integers(-3, 2 + n ** (1 / axes), (n, axes))
    return np.hstack([cells * 0.1, (cells + 1) * 0.1])


def points(rng, n, axes=2):
    return around(rng.integers(0, 2 + n ** (1 / axes), (n, axes)).astype(float), 0)


def sticks(rng, n, axes=2):
    sizes = np.eye(axes)[rng.integers(axes, size=n)] * 200
    return around(rng.uniform(0, 50 * n ** (1 / axes), (n, axes)).round(), sizes)


def every_scale(rng, n, axes=2):
    scales = 10 ** rng.uniform(-320, 59, (n, 1))
    return around(rng.uniform(-1, 1, (n, axes)) * scales, rng.random((n, axes)) * scales / 2)


def last_digits(rng, n, axes=2):
    lows = 1e9 + rng.integers(0, 2 + 2 * n ** (1 / axes), (n, axes)) * np.spacing(1e9)
    return np.hstack([lows, lows + rng.integers(0, 3, (n, axes)) * np.spacing(1e9)])


def one_spot(rng, n, axes=2):
    return around(np.full((n, axes), 7.0), 4)


def one_point(rng, n, axes=2):
    return np.zeros((n, 2 * axes))


# In these the pairs grow in step with the boxes.
SPREAD = {
    "even": even,
    "mixed sizes": mixed_sizes,
    "huge among tiny": huge_among_tiny,
    "far clusters": far_clusters,
    "row": line((1, 0, 0)),
    "column": line((0, 1, 0)),
    "diagonal": line((1, 1, 1)),
    "cross": cross,
    "outlier": outlier(1e9),
    "farthest outlier": outlier(-9e59),
    "fence and tower": fence_and_tower,
    "tiles": tiles,
    "points": points,
    "sticks": sticks,
    "last digits": last_digits,
}
SCENES = {**SPREAD, "every scale": every_scale, "one spot": one_spot, "one point": one_point}


def scene(name, n, axes=2, seed=0):
    return SCENES[name](np.random.default_rng(seed), n, axes)


# A world allows a tolerance that grows with the coordinates, which in the others is wider than some gaps.
WORLD_SCENES = [name for name in SCENES if name not in ("farthest outlier", "last digits", "every scale")]


def whole_scene(name, n):
    """In whole numbers, so that a world's tolerance changes no answer."""
    return (scene(name, n) * (100 if name == "tiles" else 1)).round()


def touch_table(a, b):
    axes = a.shape[1] // 2
    table = np.ones((len(a), len(b)), bool)
    for axis in range(axes):
        start = np.maximum.outer(a[:, axis], b[:, axis])
        table &= start <= np.minimum.outer(a[:, axes + axis], b[:, axes + axis])
    return table


def true_pairs(boxes):
    return np.argwhere(np.triu(touch_table(boxes, boxes), 1))


def rect_of(box):
    left, top, right, bottom = box
    return pc.Rect(left, top, right - left, bottom - top)


def add_boxes(world, boxes, **options):
    return world.add_many([rect_of(box) for box in boxes.tolist()], np.zeros((len(boxes), 2)), **options)
