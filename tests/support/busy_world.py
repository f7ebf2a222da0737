"""One seeded story of shapes, crowds, machines and characters, to compare two builds of the kernel by.

It uses only arithmetic and `random.random`, which give the same bits everywhere. The rest is the library's.
"""

import hashlib
import random

import numpy as np

import pycollide as pc

DT = 1 / 60


def digest(*values):
    """Equal only for equal bits: `repr` of a float loses none."""
    plain = [value.tolist() if isinstance(value, np.ndarray) else value for value in values]
    return hashlib.sha256(repr(plain).encode()).hexdigest()[:16]


def shapes():
    disc = [[(row - 5) ** 2 + (column - 7) ** 2 < 30 for column in range(15)] for row in range(11)]
    star = [(0, -13), (3.1, -4.2), (12.4, -4), (5, 1.6), (7.6, 10.5), (0, 5.3), (-7.6, 10.5), (-5, 1.6)]
    square = [(-9, -9), (9, -9), (9, 9), (-9, 9)]
    return {
        "circle": pc.Circle(0.3, 0, 7.7),
        "rect": pc.Rect(-8.1, -5.3, 16.2, 10.7),
        "star": pc.Polygon(star),
        "capsule": pc.Capsule((-6.1, 0.2), (6, -0.7), 4.3),
        "ellipse": pc.Ellipse(0, 0, 11.3, 5.9),
        "rounded": pc.Polygon([(6.1, 0), (-4, 5.2), (-4, -5.3)], radius=2.1),
        "ring": pc.Polygon(square, holes=[[(-4, -4.4), (4.1, -4), (0, 5)]]),
        "compound": pc.Compound([pc.Circle(-6.3, 0, 5.1), pc.Rect(-3, -2.2, 14.3, 4.1)]),
        "mask": pc.Mask(disc, origin=(7.5, 5.5)),
        "traced": pc.Mask(disc, origin=(7.5, 5.5)).outline(),
        "turned": pc.Polygon(star).transformed((0.7, 0.1), angle=0.37, scale=(0.9, -0.7)),
        "squashed": pc.Capsule((-4, 0), (4, 1), 6).transformed(angle=2.1, scale=(1.1, 0.6)),
        "segment": pc.Segment((-9.1, 0.3), (9, -1.1)),
        "chain": pc.Chain([(-9, -3.3), (0.1, 4), (9, -3.1)]),
        "point": pc.Point(0.1, 0.2),
    }


def shape_answers(kinds):
    names = list(kinds)
    for name, other in zip(names, names[1:] + names[:1], strict=True):
        a, b = kinds[name], kinds[other].transformed((4.3, 2.9), angle=1.3)
        far = b.transformed((61.7, -3.1))
        yield f"{name}: measures", digest(a.bounds, a.area, a.centroid, a.bounding_circle.to_dict())
        yield f"{name}: parts", digest([part.to_dict() for part in a.convex_parts()])
        yield f"{name}: collide", digest(pc.collide(a, b), pc.distance(a, far))
        yield (
            f"{name}: casts",
            digest(pc.raycast(a, (-30, -7), (3.1, 0.7)), pc.sweep(a, (90, 1), far, turn=1)),
        )


def level():
    """The world, and its lift, paddle and hill."""
    world = pc.World(gravity=(0, 900))
    world.add_walls((0, 0, 800, 600))
    grid = [[0] * 20, [0, 0, 0, 2, 1, 1] + [0] * 14, [1] * 20]
    ramp = pc.Polygon([(0, 20), (20, 0), (20, 20)])
    world.add(pc.TileMap(grid, 20, shapes={2: ramp}), (0, 540), kind="static", friction=0.6)
    ground = [[row > 12 + (column - 100) ** 2 / 300 for column in range(200)] for row in range(60)]
    hill = world.add(pc.Mask(ground), (400, 540), kind="static", friction=0.4, smoothing=3)
    world.add(pc.Chain([(600, 420), (680, 470), (790, 440)]), kind="static", restitution=0.5)
    world.add(pc.Rect(0, 0, 130, 9), (30, 430), angle=0.05, kind="static", surface_speed=70, friction=0.9)
    world.add(pc.Segment((200, 500), (330, 500)), kind="static", one_way=(0, -1))
    world.add(pc.Circle(0, 0, 50), (150, 540), kind="static", sensor=True)
    lift = world.add(pc.Rect(-45, -5, 90, 10), (700, 560), kind="kinematic", friction=0.8)
    paddle = world.add(pc.Capsule((-60, 0), (60, 0), 5), (400, 430), kind="kinematic", spin=2.3)
    return world, lift, paddle, hill


def add_crowd(world, kinds, count, between):
    for number in range(count):
        world.add(
            kinds[number % len(kinds)],
            (30 + 31 * (number % 24) + between(-2, 2), 380 - 30 * (number // 24)),
            angle=between(-3, 3),
            velocity=(between(-90, 90), between(0, 600)),
            spin=between(-5, 5),
            rotates=number % 5 > 0,
            mass=between(0.5, 4),
            friction=between(0, 0.8),
            restitution=between(0, 0.4),
            damping=0.3 * (number % 3),
            spin_damping=0.7 * (number % 2),
            group="crowd",
        )


def add_machine(world, kinds):
    """A row of bodies with a joint of each kind."""
    parts = [world.add(kinds["capsule"], (300 + 25 * number, 470), rotates=True) for number in range(8)]
    world.pin(parts[0], None, (290, 470), (-0.9, 0.9), 2.1, 4e4)
    world.weld(parts[1], parts[0], breaks_at=3e5)
    world.slider(parts[2], parts[1], (3.1, 0.7), (-4, 6))
    world.wheel(parts[3], parts[2], motor_speed=7.7, max_torque=900)
    world.rod(parts[4], parts[3], (398, 471), (377, 469))
    world.rope(parts[5], parts[4], (425, 470), (403, 470), 30)
    world.spring(parts[6], parts[5], (450, 470), (428, 470))
    world.grab(parts[7], (478, 470), 5e3).target = 520, 440


def walk(world, walker, frame):
    pace = 3.1 if frame // 70 % 2 == 0 else -2.7
    motion = pace, -6.3 if frame % 50 > 40 else 5.9
    move = world.move_and_slide(walker, motion, snap=4, step_height=7, push="crowd", max_slope=0.9)
    hits = [(hit.body.id, hit.time, hit.point, hit.normal) for hit in move.hits]
    return move.position, move.on_floor, move.on_wall, hits, [body.id for body in move.crushed + move.sensors]


def record(crowd, frames):
    """(what, digest) for every answer in the story, in order."""
    kinds, generator = shapes(), random.Random(11)

    def between(low, high):
        return low + (high - low) * generator.random()

    answers = list(shape_answers(kinds))
    world, lift, paddle, hill = level()
    add_crowd(world, list(kinds.values()), crowd, between)
    add_machine(world, kinds)
    walkers = [
        world.add(shape, (x, 520), kind="kinematic")
        for shape, x in [(pc.Capsule((0, -8), (0, 8), 7), 25), (pc.Rect(-7, -12, 14, 24), 340)]
    ]
    touches = 0
    for frame in range(frames):
        lift.move_to((700, 560 - 1.3 * abs(frame % 80 - 40) + 30), 0.002 * (frame % 80))
        if frame % 40 == 1:
            world.add(
                kinds["circle"], (40, 30), velocity=(between(4e3, 9e3), between(1e3, 7e3)), rotates=True
            )
            hill.carve(pc.Circle(between(420, 580), 560, 9.3))
            paddle.spin = -paddle.spin
        moves = [walk(world, walker, frame) for walker in walkers]
        met = world.step(DT)
        touches += len(met)
        rays = world.raycast_many((400, 20), [(between(-1, 1), between(0, 1)) for _ in range(4)])
        motion = [(body.position, body.angle, body.velocity, body.spin) for body in world]
        contacts = met.ids, met.normals, met.depths, met.times, met.impulses, met.began.ids, met.ended.ids
        answers += [
            (f"frame {frame}: characters", digest(moves)),
            (f"frame {frame}: contacts", digest(*contacts, [contact.points for contact in met])),
            (f"frame {frame}: bodies", digest(motion, [joint.force for joint in world.joints])),
            (f"frame {frame}: rays", digest(*rays)),
        ]
    answers.append(("sight", digest(world.visible((400, 300), 150, direction=1.2, angle=1.1).points)))
    return {"touches": touches, "answers": [list(answer) for answer in answers]}


def differences(ours, theirs):
    return [a[0] for a, b in zip(ours["answers"], theirs["answers"], strict=True) if a != b]
