"""Random bodies and rooms for the laws of motion, in any unit of length."""

import math

import numpy as np

import pycollide as pc

WIDTH, HEIGHT, GRAVITY = 320, 240, 900
CELL = 16


def _ring(radii):
    turns = np.arange(len(radii)) * math.tau / len(radii)
    return np.c_[np.cos(turns), np.sin(turns)] * np.array(radii)[:, None]


def _blob(size):
    y, x = np.indices((2 * int(size),) * 2) + 0.5 - int(size)
    return pc.Mask(np.hypot(x, 1.3 * y) < int(size), origin=(int(size), int(size)))


# Each is about twice its size wide.
SOLIDS = {
    "disc": lambda s: pc.Circle(0, 0, s),
    "box": lambda s: pc.Rect(-s, -0.6 * s, 2 * s, 1.2 * s),
    "capsule": lambda s: pc.Capsule((-0.6 * s, 0), (0.6 * s, 0), 0.4 * s),
    "triangle": lambda s: pc.Polygon(_ring([s] * 3)),
    "diamond": lambda s: pc.Polygon(_ring([s, 0.7 * s] * 2)),
    "pillow": lambda s: pc.Polygon(_ring([0.6 * s] * 4), radius=0.4 * s),
    "ellipse": lambda s: pc.Ellipse(0, 0, s, 0.6 * s),
    "star": lambda s: pc.Polygon(_ring([s, 0.55 * s] * 5)),
    "arch": lambda s: pc.Polygon(
        s * np.array([(-1, 1), (-1, -1), (1, -1), (1, 1), (0.5, 1), (0.5, -0.4), (-0.5, -0.4), (-0.5, 1)])
    ),
    "washer": lambda s: pc.Polygon(_ring([s] * 6), [_ring([0.5 * s] * 4)]),
    "dumbbell": lambda s: pc.Compound(
        [
            pc.Circle(-0.6 * s, 0, 0.4 * s),
            pc.Circle(0.6 * s, 0, 0.4 * s),
            pc.Rect(-0.6 * s, -0.15 * s, 1.2 * s, 0.3 * s),
        ]
    ),
    "mask": _blob,
}
THIN = {
    "point": lambda s: pc.Point(0, 0),
    "segment": lambda s: pc.Segment((-s, 0), (s, 0)),
    "plate": lambda s: pc.Rect(-s, -0.25, 2 * s, 0.5),
    "bent wire": lambda s: pc.Chain([(-s, -0.3 * s), (0, 0), (s, -0.3 * s)]),
}


def pick(rng, options):
    return options[rng.integers(len(options))]


def any_shape(rng, kinds, low=8, high=18):
    name = pick(rng, list(kinds))
    return kinds[name](rng.uniform(low, high)), name


def _corners(margin):
    return [
        (-margin, -margin),
        (WIDTH + margin, -margin),
        (WIDTH + margin, HEIGHT + margin),
        (-margin, HEIGHT + margin),
    ]


def _border():
    return np.pad(np.zeros((HEIGHT // CELL, WIDTH // CELL), int), 1, constant_values=1)


# The same closed room, cut in different ways: lists of shapes in world coordinates.
ROOMS = {
    "slabs": lambda: [
        pc.Rect(-CELL, -CELL, WIDTH + 2 * CELL, CELL),
        pc.Rect(-CELL, HEIGHT, WIDTH + 2 * CELL, CELL),
        pc.Rect(-CELL, 0, CELL, HEIGHT),
        pc.Rect(WIDTH, 0, CELL, HEIGHT),
    ],
    "one polygon": lambda: [pc.Polygon(_corners(CELL), [_corners(0)])],
    "tile map": lambda: [pc.TileMap(_border(), CELL).transformed((-CELL, -CELL))],
    "blocks": lambda: [pc.Rect(x, y, CELL, CELL) for y, x in (np.argwhere(_border()) - 1) * CELL],
    "chain": lambda: [pc.Chain(_corners(0), closed=True)],
    "mask": lambda: [pc.Mask(_border().repeat(CELL, 0).repeat(CELL, 1), origin=(CELL, CELL))],
}


class Room:
    """A closed room whose lengths are given in pixels, and are `unit` long in its world."""

    def __init__(self, rng, *, cut=None, obstacles=0, gravity=GRAVITY, **options):
        self.rng, self.unit, self.dt = rng, pick(rng, [1, 1, 0.01]), 1 / pick(rng, [60, 60, 30, 120])
        self.world = pc.World(gravity=(0, gravity * self.unit), **options)
        self.friction, self.gravity = pick(rng, [0, 0.6]), gravity
        shapes = ROOMS[cut or pick(rng, list(ROOMS))]()
        for _ in range(obstacles):
            place = rng.uniform(0, WIDTH), pick(rng, [HEIGHT, rng.uniform(80, HEIGHT)])
            angle = pick(rng, [0, rng.uniform(0, math.tau)])
            shapes.append(any_shape(rng, SOLIDS | THIN, 8, 26)[0].transformed(place, angle=angle))
        self.walls = [
            self.add(shape, kind="static", friction=self.friction, group="wall") for shape in shapes
        ]

    def add(self, shape, place=(0, 0), velocity=(0, 0), **options):
        scaled = shape.transformed(scale=self.unit)
        return self.world.add(
            scaled, np.multiply(place, self.unit), velocity=np.multiply(velocity, self.unit), **options
        )

    def add_somewhere_free(self, shape, top=25, **options):
        """None if there is no room."""
        body = self.add(shape, **options)
        for _ in range(40):
            body.position = self.rng.uniform((25, top), (WIDTH - 25, HEIGHT - 25)) * self.unit
            if not self.world.query(body.placed, exclude=body):
                return body
        self.world.remove(body)
        return None

    def place_of(self, body):
        return np.divide(body.world_center, self.unit)

    def holds(self, body):
        x, y = self.place_of(body)
        return -0.01 < x < WIDTH + 0.01 and -0.01 < y < HEIGHT + 0.01

    def depth(self, body, shape=None):
        """How far a body is from being clear of the walls, or else of a shape.

        An arch that pinches a wall is a long slide from clear, but only a slight turn.
        """
        placed, (left, top, right, bottom) = body.placed, body.bounds
        others = [shape] if shape else [wall.placed for wall in self.world.query(placed, groups="wall")]

        def after(turn):
            turned = body.shape.transformed(body.position, angle=body.angle + turn) if turn else placed
            depth = max([hit.depth for other in others if (hit := pc.collide(turned, other))], default=0)
            return (depth + abs(turn) * math.hypot(right - left, bottom - top) / 2) / self.unit

        depth = after(0)
        return min(depth, after(-0.05), after(0.05)) if depth > 1 and body.rotates else depth
