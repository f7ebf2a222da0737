"""Every kind of body and of wall, and the measures of mechanics."""

import itertools

import numpy as np

import pycollide as pc

DT, GRAVITY = 1 / 60, 900
TILE, SIDE = 16, 192  # a room's inside runs from 0 to SIDE
BALL, BOX = pc.Circle(0, 0, 8), pc.Rect(-8, -8, 16, 16)

_DISC = pc.Mask(np.hypot(*(np.indices((14, 14)) - 6.5)) <= 7, origin=(7, 7))

# Each holds its own (0, 0), so a body whose position is past a wall has crossed it.
BODIES = {
    "box": BOX,
    "tapered": pc.Polygon([(-8, 8), (8, 8), (7, -8), (-7, -8)]),
    "triangle": pc.Polygon([(-8, 6), (8, 6), (0, -9)]),
    "concave": pc.Polygon([(-8, -8), (-3, -8), (-3, -2), (3, -2), (3, -8), (8, -8), (8, 6), (-8, 6)]),
    "thin": pc.Rect(-10, -0.25, 20, 0.5),
    "segment": pc.Segment((-8, -3), (8, 3)),
    "round": BALL,
    "capsule": pc.Capsule((-6, 0), (6, 0), 3),
    "traced": _DISC.outline(),
    "mask": _DISC,
    "point": pc.Point(0, 0),
}


def square(low, high):
    return [(low, low), (high, low), (high, high), (low, high)]


def _frame(cells, thickness):
    return np.pad(np.zeros((cells, cells), int), thickness, constant_values=1)


def _blocks(world, **options):
    corners = (np.argwhere(_frame(SIDE // TILE, 1)) - 1) * TILE
    world.add_many(pc.Rect(0, 0, TILE, TILE), corners, **options)


def _one_way_rows(world):
    along = np.arange(-TILE, SIDE + 1, TILE)
    for across, inward in ((-TILE, 1), (SIDE, -1)):
        corners = np.c_[along, np.full(len(along), across)]
        world.add_many(pc.Rect(0, 0, TILE, TILE), corners, kind="static", one_way=(0, inward))
        world.add_many(pc.Rect(0, 0, TILE, TILE), corners[:, ::-1], kind="static", one_way=(inward, 0))


def _slabs(world, thickness, is_one_way):
    for across, inward in ((-thickness, 1), (SIDE, -1)):
        for slab, normal in (
            (pc.Rect(-TILE, across, SIDE + 2 * TILE, thickness), (0, inward)),
            (pc.Rect(across, -TILE, thickness, SIDE + 2 * TILE), (inward, 0)),
        ):
            world.add(slab, kind="static", one_way=normal if is_one_way else None)


ROOMS = {
    "add_walls": lambda world: world.add_walls((0, 0, SIDE, SIDE)),
    "thin rectangles": lambda world: _slabs(world, 1, False),
    "tiles": lambda world: world.add(
        pc.TileMap(_frame(SIDE // TILE, 1), TILE), (-TILE, -TILE), kind="static"
    ),
    "holed polygon": lambda world: world.add(
        pc.Polygon(square(-TILE, SIDE + TILE), [square(0, SIDE)]), kind="static"
    ),
    "chain": lambda world: world.add(pc.Chain(square(0, SIDE), closed=True), kind="static"),
    "mask": lambda world: world.add(pc.Mask(_frame(SIDE, 4), origin=(4, 4)), kind="static"),
    "one-way": lambda world: _slabs(world, 8, True),
    "static blocks": lambda world: _blocks(world, kind="static"),
    "kinematic blocks": lambda world: _blocks(world, kind="kinematic"),
    "one-way blocks": _one_way_rows,
}


def room(name, gravity=0):
    world = pc.World(gravity=(0, gravity))
    ROOMS[name](world)
    return world


def spots(rng, count):
    """Places in a room at which no two of BODIES touch."""
    return rng.permutation(list(itertools.product(np.arange(24.0, SIDE - 12, 24), repeat=2)))[:count]


def ground(gravity=GRAVITY, **options):
    """A world whose floor is the line y = 0."""
    world = pc.World(gravity=(0, gravity))
    world.add(pc.Rect(-5000, 0, 10_000, 100), **{"kind": "static", **options})
    return world


def run(world, seconds, rate=60):
    """Returns the last step's contacts."""
    for _ in range(round(seconds * rate)):
        contacts = world.step(1 / rate)
    return contacts


def state(world):
    """All that moves, as bytes, so that equal means bit for bit."""
    bodies = world.select()
    columns = bodies.ids, bodies.positions, bodies.angles, bodies.velocities, bodies.spins, bodies.enabled
    return b"".join(column.tobytes() for column in columns)


def cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
