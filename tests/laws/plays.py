"""Random scenes that are judged in every frame. Each takes a generator, and asserts the laws that it plays.

The judge is the one-pair geometry, which agrees with shapely, and mechanics.
"""

import math

import numpy as np

import pycollide as pc
from tests.laws.shapes import CELL, HEIGHT, ROOMS, SOLIDS, THIN, WIDTH, Room, any_shape, pick

SUNK = 2.5  # pixels, for bodies 16 to 36 wide
FIGURES = [pc.Rect(-6, -12, 12, 24), pc.Circle(0, 0, 8), pc.Capsule((0, -6), (0, 6), 6)]


def throw_in(room, count, kinds, speed, **options):
    rng, bodies = room.rng, []
    for _ in range(count):
        shape, name = any_shape(rng, kinds)
        manner = {
            "angle": pick(rng, [0, rng.uniform(0, math.tau)]),
            "velocity": rng.normal(size=2) * speed,
            "rotates": bool(rng.integers(3)),
            "friction": pick(rng, [0, 0.6]),
            "restitution": pick(rng, [0, 0, 0.5]),
            "mass": pick(rng, [1, 1, 10]),
        }
        bodies.append(room.add_somewhere_free(shape, name=name, **manner | options))
    return [body for body in bodies if body]


def assert_walls_hold(room, bodies, frame):
    for body in bodies:
        assert room.holds(body), f"a {body.name} escaped in frame {frame}"
        assert room.depth(body) < SUNK, (
            f"a {body.name} sank {room.depth(body):.1f} into a wall in frame {frame}"
        )


def thrown_bodies(rng):
    """Nothing jumps, walls hold, and contacts add no energy."""
    room = Room(rng, obstacles=rng.integers(6))
    bodies = throw_in(room, rng.integers(1, 9), SOLIDS | THIN, pick(rng, [50, 400, 2000]))

    def energy():
        heights = [HEIGHT - room.place_of(body)[1] for body in bodies]
        moving = [body.mass * math.hypot(*body.velocity) ** 2 + body.moment * body.spin**2 for body in bodies]
        return sum(moving) / room.unit**2 / 2 + room.gravity * np.dot([body.mass for body in bodies], heights)

    budget, places = energy(), [room.place_of(body) for body in bodies]
    for frame in range(100):
        room.world.step(room.dt)
        before, places = places, [room.place_of(body) for body in bodies]
        for body, start, end in zip(bodies, before, places, strict=True):
            most = math.sqrt(2 * budget / body.mass) * room.dt + 2 * SUNK
            assert math.dist(start, end) < most, f"a {body.name} jumped in frame {frame}"
        assert_walls_hold(room, bodies, frame)
        assert energy() < 1.05 * budget, f"energy was gained in frame {frame}"


def overlapping_bodies(rng):
    """What overlaps comes apart, by no way through a wall, and gains no speed from it."""
    room = Room(rng, gravity=0, max_push_speed=math.inf)
    middle, bodies = pick(rng, [(WIDTH / 2, HEIGHT / 2), (40, HEIGHT - 40)]), []
    for _ in range(rng.integers(2, 5)):
        shape, name = any_shape(rng, SOLIDS)
        place, angle = middle + rng.uniform(-10, 10, 2), rng.uniform(0, math.tau)
        bodies.append(
            room.add(shape, place, angle=angle, name=name, rotates=bool(rng.integers(2)), friction=0.5)
        )
    for frame in range(60):
        room.world.step(room.dt)
        assert_walls_hold(room, bodies, frame)
    for index, body in enumerate(bodies):
        assert math.hypot(*body.velocity) / room.unit < 1e-3, f"a {body.name} gained speed"
        for other in bodies[:index]:
            assert room.depth(body, other.placed) < 0.5, f"a {body.name} stayed in a {other.name}"


def buried_body(rng):
    """Ground that is filled over a body lets it out at the top, round any rock in the way."""
    room = Room(rng)
    shape, name = any_shape(rng, SOLIDS | THIN)
    place = rng.uniform(25, WIDTH - 25), rng.uniform(HEIGHT - 70, HEIGHT - 22)
    body = room.add(shape, place, name=name, rotates=bool(rng.integers(2)), friction=0.6)
    tops = HEIGHT - 110 + 15 * np.sin(np.arange(WIDTH + 1) / 25 + rng.uniform(0, 6))
    outline = pc.Polygon(
        [*zip(range(0, WIDTH + 1, CELL), tops[::CELL], strict=True), (WIDTH, HEIGHT), (0, HEIGHT)]
    )
    hill = room.add(
        pick(rng, [outline, pc.Mask(np.arange(HEIGHT)[:, None] > tops[:-1])]), kind="static", friction=0.6
    )
    if rng.integers(2):
        room.add(
            pc.Circle(0, 0, 8), (place[0] + rng.uniform(-20, 20), place[1] - 32), kind="static", group="wall"
        )
    room.world.max_push_speed = pick(rng, [math.inf, 400 * room.unit])
    for frame in range(round(0.8 / room.dt)):
        room.world.step(room.dt)
        assert_walls_hold(room, [body], frame)
    assert room.depth(body, hill.placed) < SUNK, f"a {name} stayed buried"
    assert math.hypot(*body.velocity) / room.unit < math.sqrt(2 * room.gravity * 40), (
        f"a {name} gathered speed"
    )


def press(rng):
    """Where a kinematic body leaves no room, the static ones still hold."""
    room, speed = Room(rng), pick(rng, [60, 300, 1200])
    bodies = throw_in(room, rng.integers(1, 6), SOLIDS | THIN, 50, top=HEIGHT - 70)
    width = pick(rng, [WIDTH, WIDTH / 2])
    ram = room.add(
        pc.Rect(0, -60, width, 60), (0, HEIGHT - 95), (0, speed), kind="kinematic", friction=room.friction
    )
    for frame in range(math.ceil(92 / speed / room.dt)):
        room.world.step(room.dt)
        assert_walls_hold(room, bodies, frame)
    ram.teleport((0, 0))
    ram.velocity = 0, 0
    for frame in range(20):
        room.world.step(room.dt)
        assert_walls_hold(room, bodies, frame)


def lift(rng):
    """A floor that rises, however thin, leaves nothing behind."""
    room, speed = Room(rng), pick(rng, [40, 200, 500])
    floor = pick(
        rng,
        [pc.Rect(0, 0, WIDTH, 4), pc.Segment((0, 0), (WIDTH, 0)), pc.TileMap([[1] * (WIDTH // CELL)], CELL)],
    )
    platform = room.add(
        floor, (0, HEIGHT - 1), kind="kinematic", one_way=pick(rng, [None, (0, -1)]), friction=0.6
    )
    bodies = throw_in(room, rng.integers(1, 6), SOLIDS | THIN, 50, top=HEIGHT - 70, restitution=0)
    for frame in range(min(90, round(90 / speed / room.dt))):
        platform.move_to((0, platform.position[1] - speed * room.dt * room.unit))
        room.world.step(room.dt)
        assert_walls_hold(room, bodies, frame)
        for body in bodies:
            assert room.place_of(body)[1] < platform.position[1] / room.unit + 0.01, (
                f"a {body.name} fell through in frame {frame}"
            )


def one_way_floor(rng):
    """What is above a one-way floor stays there, and what rises from below is not slowed by it."""
    room, level = Room(rng), 150
    cells = WIDTH // CELL
    cuts = [[pc.Rect(0, 0, WIDTH, 6)], [pc.Segment((0, 0), (WIDTH, 0))], [pc.TileMap([[1] * cells], CELL)]]
    for shape in pick(rng, [*cuts, [pc.Rect(CELL * column, 0, CELL, 6) for column in range(cells)]]):
        room.add(shape, (0, level), kind="static", one_way=(0, -1), friction=room.friction)
    shape, name = any_shape(rng, SOLIDS | THIN)
    riser = room.add(
        shape,
        (rng.uniform(30, WIDTH - 30), HEIGHT - 30),
        (0, -480),
        name=name,
        group="alone",
        collides_with=["default", "wall"],
    )
    bodies = throw_in(room, rng.integers(1, 7), SOLIDS | THIN, 300, group="loose")
    above = [body for body in bodies if body.bounds[3] < level * room.unit]
    for frame in range(round(1.2 / room.dt)):
        room.world.step(room.dt)
        if (frame + 1) * room.dt < 0.5:
            free = -480 + room.gravity * (frame + 1) * room.dt
            assert abs(riser.velocity[1] / room.unit - free) < 1e-6, (
                f"a rising {name} was stopped in frame {frame}"
            )
        for body in above:
            assert room.place_of(body)[1] < level + 0.01, f"a {body.name} fell through in frame {frame}"
    assert room.place_of(riser)[1] < level + 0.01, f"a {name} did not land"


def characters(rng):
    """Characters are never in a wall or in each other, and are on a floor just when held up."""
    room = Room(rng, obstacles=rng.integers(6))
    world, unit = room.world, room.unit
    shapes = [pick(rng, [*FIGURES, any_shape(rng, SOLIDS, 8, 11)[0]]) for _ in range(rng.integers(1, 4))]
    heroes = list(
        filter(None, [room.add_somewhere_free(shape, kind="kinematic", group="hero") for shape in shapes])
    )
    falls, paces = dict.fromkeys(heroes, 0.0), {}
    options = {"step_height": pick(rng, [0, 4]) * unit, "snap": pick(rng, [0, 4]) * unit}
    for frame in range(160):
        for hero in heroes:
            paces[hero] = pick(rng, [-11, -4, -1.5, 0, 1.5, 4, 11]) if frame % 30 == 0 else paces[hero]
            falls[hero], start = min(falls[hero] + 0.3, 12), hero.position
            move = world.move_and_slide(hero, (paces[hero] * unit, falls[hero] * unit), **options)
            where, moved = f"character {hero.id} in frame {frame}", math.dist(start, move.position) / unit
            assert room.holds(hero) and room.depth(hero) < 0.01, f"{where} is in a wall"
            assert moved < 1.5 * math.hypot(paces[hero], falls[hero]) + 16.01, f"{where} jumped"
            for other in heroes:
                assert other is hero or room.depth(hero, other.placed) < 0.01, f"{where} is in another"
            assert not move.crushed, f"{where} is crushed by nothing that moves"
            if move.on_floor:
                assert pc.distance(hero.placed, move.floor.placed).distance < 0.01 * unit, (
                    f"{where} stands in mid-air"
                )
                falls[hero] = -6.0 if rng.integers(25) == 0 else 0.0
            else:
                assert falls[hero] < 1 or paces[hero] or moved > 1e-6, f"{where} is held up by no floor"


def _slide(room, shape, options):
    """The path of a body that is sent along the floor into a corner."""
    body = room.add(shape, (40, HEIGHT - shape.bounds[3]), **options)
    for _ in range(round(1 / room.dt)):
        room.world.step(room.dt)
        yield room.place_of(body)


def cut_wall(rng):
    """A wall acts the same as one piece, as tiles or as several bodies."""
    shape, name = any_shape(rng, SOLIDS | THIN)
    shape, seed = shape.transformed(angle=pick(rng, [0, rng.uniform(0, math.tau)])), rng.integers(2**32)
    options = {"velocity": (pick(rng, [7, 90, 400, 3000]), 0), "friction": pick(rng, [0, 0.05])}
    paths = {
        cut: np.array(list(_slide(Room(np.random.default_rng(seed), cut=cut), shape, options)))
        for cut in ROOMS
    }
    for cut, path in paths.items():
        assert np.abs(path - paths["slabs"]).max() < 0.2, f"a {name} goes another way on {cut}"


def cut_body(rng):
    """So does a body, also where a wall's corner or end meets one of its seams."""
    whole = pc.Rect(-12, -8, 24, 16)
    cuts = [
        whole,
        pc.Compound([pc.Rect(-12, -8, 24, 8), pc.Rect(-12, 0, 24, 8)]),
        pc.Compound([pc.Rect(x, y, 8, 8) for x in (-12, -4, 4) for y in (-8, 0)]),
        pc.Compound([pc.Polygon([(-12, -8), (12, -8), (12, 8)]), pc.Polygon([(-12, -8), (12, 8), (-12, 8)])]),
        pc.TileMap([[1, 2, 1], [2, 1, 2]], 8, shapes={2: pc.Rect(0, 0, 8, 8)}).transformed((-12, -8)),
    ]
    stops = [
        pc.Segment((0, -8), (40, -8)),
        pc.Polygon([(0, -8), (30, -14), (30, -2)]),
        pc.Circle(10, 0, 10),
        pc.Rect(0, -3, 20, 3),
    ]
    stop, cut, seed = pick(rng, stops), pick(rng, list(ROOMS)), rng.integers(2**32)
    options = {"velocity": (pick(rng, [140, 400, 3000]), 0)}
    paths = []
    for shape in cuts:
        room = Room(np.random.default_rng(seed), cut=cut)
        room.add(stop, (160, HEIGHT), kind="static")
        paths.append(np.array(list(_slide(room, shape, options))))
        assert np.abs(paths[-1] - paths[0]).max() < 0.2, (
            f"cut {len(paths) - 1} goes another way on {cut} at {stop}"
        )


def spent_budgets(rng):
    """A shot that has more hits than a step allows is late, and passes through nothing."""
    unit, count = pick(rng, [1, 0.01]), rng.integers(5, 90)
    world, spacing = pc.World(), rng.uniform(5, 25) * unit
    shot = world.add(pc.Circle(0, 0, 4 * unit), (-50 * unit, 0), mass=pick(rng, [1, 30, 1e4]))
    shot.velocity, shot.restitution = (pick(rng, [3e3, 3e4, 3e5]) * unit, 0), pick(rng, [0, 0.5, 1])
    places = [(spacing * index, 0) for index in range(count)]
    boards = world.add_many(
        pc.Rect(-1.5, -30, 3, 60).transformed(scale=unit), places, restitution=shot.restitution
    )
    end = spacing * count + 100 * unit
    wall = world.add(
        pc.Rect(0, -100 * unit, 2 * unit, 200 * unit),
        (end, 0),
        **pick(rng, [{"kind": "static"}, {"mass": 1e12}]),
    )
    for frame in range(12):
        world.step(1 / 60)
        order = [shot.position[0], *boards.positions[:, 0], wall.position[0]]
        assert np.diff(order).min() > 0, f"a body passed through another in frame {frame}"


def sleeping_twin(rng):
    """Sleep changes nothing that a game would notice, and a saved world goes on bit for bit."""
    room = Room(rng, obstacles=rng.integers(4))
    bodies = throw_in(room, rng.integers(2, 9), SOLIDS, 100, friction=0.6, rolling_resistance=0.1)
    world = room.world
    for wall in room.walls:
        wall.friction = 0.6
    for _ in range(rng.integers(1, round(4 / room.dt))):
        world.step(room.dt)
    for body in bodies[: rng.integers(2)]:
        pick(rng, [world.remove, lambda each: each.apply_impulse((0, -200 * room.unit))])(body)
    twin, restless, saved = (
        pc.World.from_json(world.to_json()),
        pc.World.from_json(world.to_json()),
        world.snapshot(),
    )
    restless.sleep, sleepers = False, [body for body in bodies if body.asleep]

    def play(each):
        rows = [each.step(room.dt) for _ in range(30)]
        return [
            (met.ids.tolist(), met.impulses.tolist(), met.depths.tolist()) for met in rows
        ], each.to_json()

    first = play(world)
    assert play(twin) == first, "a world from its scene goes another way"
    world.restore(saved)
    assert play(world) == first, "a restored world goes another way"
    play(restless)
    for body in sleepers:
        if body.asleep:
            assert math.dist(body.position, restless[body.id].position) < 0.3 * room.unit, (
                f"a {body.name} would have moved"
            )


CONTACT_PLAYS = [
    *(thrown_bodies, overlapping_bodies, buried_body, press, lift, one_way_floor),
    *(characters, cut_wall, cut_body, spent_budgets, sleeping_twin),
]
