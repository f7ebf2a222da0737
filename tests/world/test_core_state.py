"""`state`, `set_state` and `checksum`, as laws in random busy worlds."""

import random
import struct
import zlib

import pytest

import pycollide as pc
from tests.support import busy_world

DT = 1 / 60
KINDS = list(busy_world.shapes().values())


class Match:
    """A crowd, sleepers, characters, a lift and joints. Two with one seed have the same bodies."""

    def __init__(self, seed):
        self.world, self.lift, _, _ = busy_world.level()
        world, generator = self.world, random.Random(seed)
        busy_world.add_crowd(world, generator.sample(KINDS, 8), 14, generator.uniform)
        box = pc.Rect(-8, -8, 16, 16)
        self.stack = world.add_many(
            box, [(300, 572 - 16 * row) for row in range(3)], friction=0.5, group="box"
        )
        self.rider = world.add(box, (700, 540), friction=0.7, group="crowd")
        links = [world.add(box, (600 + 25 * each, 100), rotates=True) for each in range(3)]
        world.pin(links[0], None, (585, 100), limits=(-1, 1))
        world.rope(links[1], links[0], (625, 100), (600, 100))
        world.spring(links[2], links[1], (650, 100), (625, 100))
        self.walkers = [
            world.add(shape, (x, 520), kind="kinematic")
            for shape, x in [(pc.Capsule((0, -8), (0, 8), 7), 25), (pc.Rect(-7, -12, 14, 24), 680)]
        ]

    def move(self, generator):
        if generator.random() < 0.8:
            self.lift.move_to(
                (700, self.lift.position.y + generator.uniform(-2, 1)), generator.uniform(0, 0.02)
            )
        motions = [(generator.uniform(-3, 4), generator.choice([5, 5, 5, -6])) for _ in self.walkers]
        moves = [
            self.world.move_and_slide(walker, motion, snap=4, step_height=7, push="crowd", weight=1)
            for walker, motion in zip(self.walkers, motions, strict=True)
        ]
        return [(move.position, move.on_floor, [hit.body.id for hit in move.hits]) for move in moves]

    def play(self, seed, frames):
        """All that can be seen of each frame. It ends between the moves and their step."""
        generator, seen = random.Random(seed), []
        for _ in range(frames):
            met, bodies = self.world.step(DT), self.world.select()
            columns = bodies.positions, bodies.angles, bodies.velocities, bodies.spins, bodies.asleep
            rows = met.ids, met.normals, met.depths, met.impulses, met.speeds
            events = met.began.ids, met.ended.ids, met.ended.between("box").ids
            forces = [(joint.force, joint.torque) for joint in self.world.joints]
            seen.append(
                [busy_world.digest(*each) for each in (columns, rows, events, forces, self.move(generator))]
            )
        return seen


@pytest.mark.parametrize("seed", range(12))
def test_a_world_that_ran_elsewhere_goes_on_bit_for_bit(seed):
    server, client = Match(seed), Match(seed)
    server.play(seed, 1 + 9 * seed)
    client.play(-1 - seed, 17 * seed % 70)
    if seed % 3 == 1:
        server.world.step(DT)
    if seed % 2:
        for match in (server, client):
            match.world.remove([match.stack[1], match.rider])
    assert client.world.checksum() != server.world.checksum()
    data = server.world.state()
    client.world.set_state(data)
    assert (client.world.state(), client.world.checksum()) == (data, server.world.checksum())
    assert client.stack[0] is client.world[client.stack.ids[0]]
    assert client.walkers[0].position == server.walkers[0].position
    assert client.play(99, 25) == server.play(99, 25)


def test_sleepers_sleep_on_and_taking_a_state_changes_nothing():
    watched, left_alone, late = Match(3), Match(3), Match(3)
    for frame in range(60):
        watched.world.state(), watched.world.checksum()
        assert watched.play(frame, 1) == left_alone.play(frame, 1)
    assert watched.stack.asleep.all()
    late.world.set_state(watched.world.state())
    assert late.stack.asleep.all()
    assert late.play(0, 10) == watched.play(0, 10)


def test_a_pair_with_a_removed_body_ends_with_that_body():
    server, client = Match(0), Match(0)
    for match, frames in ((server, 5), (client, 9)):
        match.play(0, frames)
        match.world.remove(match.stack[2])
    top = client.stack[2]
    client.world.set_state(server.world.state())
    assert [contact.a for contact in client.world.step(DT).ended.between(top)] == [top]


@pytest.mark.parametrize("count", [1, 60])
def test_it_takes_100_bytes_a_moving_body_and_150_a_contact(count):
    world, generator = pc.World(gravity=(0, 900)), random.Random(1)
    world.add_walls((0, 0, 800, 400))
    world.add_many(pc.Circle(0, 0, 1), [(5 * each, -2000) for each in range(500)], kind="static")
    busy_world.add_crowd(world, KINDS, count, generator.uniform)
    for _ in range(40):
        contacts = len(world.step(DT))
        assert len(world.state()) <= 100 * count + 150 * contacts


def test_damaged_and_foreign_bytes_are_refused_and_change_nothing():
    match, twin, other = Match(1), Match(1), Match(1)
    match.play(0, 20), twin.play(0, 20), other.play(1, 30)
    data, generator = other.world.state(), random.Random(0)
    refused = [
        b"",
        data + b"\0",
        generator.randbytes(300),
        pc.World().state(),
        other.world.to_json().encode(),
    ]
    refused += [data[:length] for length in (*range(20), *range(20, len(data), 37))]
    for place in (*range(16), *range(16, len(data), 11), len(data) - 1):
        refused.append(data[:place] + bytes([data[place] ^ 1 << place % 8]) + data[place + 1 :])
    other.world.remove(other.world.joints[0])
    refused.append(other.world.state())
    for each in refused:
        with pytest.raises(ValueError, match="state"):
            match.world.set_state(each)
    with pytest.raises(TypeError, match="bytes"):
        match.world.set_state("text")
    assert match.play(2, 10) == twin.play(2, 10)


def test_nonsense_under_a_right_checksum_is_refused_whole_or_is_safe_to_step():
    match, generator, refusals = Match(2), random.Random(0), 0
    match.play(0, 30)
    match.world.remove(match.stack[2])
    data, saved = match.world.state(), match.world.snapshot()
    words = [struct.pack("<q", each) for each in (-1, 0, 3, 20, 2**40, 2**63 - 1)]
    words += [struct.pack("<d", each) for each in (float("nan"), float("inf"), -1e300, -5.0)]
    for _ in range(150):
        content = bytearray(zlib.decompress(data[12:]))
        place = generator.randrange(len(content) // 8) * 8
        content[place : place + 8] = generator.choice(words)
        deflated = zlib.compress(content)
        try:
            match.world.set_state(data[:8] + struct.pack("<I", zlib.crc32(deflated)) + deflated)
        except ValueError:
            refusals += 1
            assert match.world.state() == data
        else:
            match.play(0, 1)
            match.world.restore(saved)
    assert refusals > 30


def test_a_static_character_is_put_back_or_else_the_state_is_refused():
    world = pc.World()
    hero = world.add(pc.Circle(0, 0, 1), kind="static")
    before = world.state()
    world.move_and_slide(hero, (5, 0))
    after = world.state()
    world.move_and_slide(hero, (5, 0))
    with pytest.raises(ValueError, match="kinematic"):
        world.set_state(before)
    assert hero.position == (10, 0)
    world.set_state(after)
    assert hero.position == (5, 0)
