"""Every kind of body against every kind of wall: nothing escapes, and no seam slows anything."""

import zlib

import numpy as np
import pytest

from tests.motion.scenes import BODIES, DT, GRAVITY, ROOMS, SIDE, room, run, spots

# Each body in a room gets its own mix of these.
MANNERS = [
    {"rotates": rotates, "restitution": restitution, "friction": friction}
    for rotates in (False, True)
    for restitution, friction in ((0, 0), (0.9, 0), (0.3, 0.6))
]


def seeded(*names):
    return np.random.default_rng(zlib.crc32(repr(names).encode()))


def assert_inside(bodies, frame, room_pose=((1, 0), (0, 1))):
    beyond = np.abs(bodies.positions @ np.linalg.inv(room_pose) - SIDE / 2).max(axis=1) - SIDE / 2
    worst = bodies[int(beyond.argmax())]
    assert beyond.max() <= 1e-6, f"{worst!r} left on frame {frame}, with rotates={worst.rotates}"


def thrown(world, rng, shape, speed, spin, **options):
    places = spots(rng, len(MANNERS))
    columns = {key: [manner[key] for manner in MANNERS] for key in MANNERS[0]}
    return world.add_many(
        shape,
        places,
        angles=rng.uniform(0, 7, len(places)) * (spin > 0),
        velocities=rng.normal(size=places.shape) * speed,
        spins=rng.normal(size=len(places)) * spin,
        **columns,
        **options,
    )


@pytest.mark.parametrize("walls", ROOMS)
@pytest.mark.parametrize("body", BODIES)
def test_a_thrown_body_stays_in_the_room(body, walls):
    for gravity, speed, spin in ((0, 300, 0), (GRAVITY, 300, 8), (GRAVITY, 6000, 0), (0, 6000, 40)):
        world, rng = room(walls, gravity), seeded(body, walls, speed, spin)
        bodies = thrown(
            world, rng, BODIES[body], speed, spin, group="thrown", collides_with=["default", "wall"]
        )
        touches = 0
        for frame in range(45 if speed < 1000 else 10):
            touches += len(world.step(DT).between(bodies))
            assert_inside(bodies, (gravity, speed, spin, frame))
        assert touches


@pytest.mark.parametrize("walls", ROOMS)
@pytest.mark.parametrize("body", BODIES)
def test_a_crowd_that_presses_into_a_corner_stays_in_the_room(body, walls):
    rng = seeded(body, walls)
    world, corner = room(walls, rng.choice([0, GRAVITY])), rng.choice([-20, SIDE + 20], 2)
    count = 12
    crowd = world.add_many(
        BODIES[body], spots(rng, count), mass=rng.choice([1, 20], count), rotates=rng.random(count) < 0.5
    )
    for frame in range(45):
        way = corner - crowd.positions
        crowd.velocities += 0.3 * (500 * way / np.hypot(*way.T)[:, None] - crowd.velocities)
        contacts = world.step(DT)
        assert_inside(crowd, frame)
    assert len(contacts.between(crowd, ["default", "wall"]))


@pytest.mark.parametrize("walls", ROOMS)
@pytest.mark.parametrize(("px", "rate", "tilt"), [(1, 60, 0), (0.01, 30, 0), (0.01, 240, 0.4), (1, 30, 2)])
def test_a_fast_mixed_crowd_stays_in_a_room_of_any_size_and_tilt(walls, px, rate, tilt):
    world, rng = room(walls, GRAVITY * px), seeded(walls, px, rate)
    shapes = list(BODIES.values()) * 2
    crowd = world.add_many(
        shapes,
        spots(rng, len(shapes)),
        rotates=np.arange(len(shapes)) % 2 == 0,
        mass=rng.choice([1, 50], len(shapes)),
        restitution=0.4,
        friction=0.3,
    )
    pose = px * np.array([[np.cos(tilt), np.sin(tilt)], [-np.sin(tilt), np.cos(tilt)]])
    for body in world:
        body.shape, body.position, body.angle = body.shape.transformed(scale=px), body.position @ pose, tilt
    for frame in range(30):
        if frame % 10 == 0:
            crowd.velocities = rng.normal(size=(len(crowd), 2)) * 2500 * px
            crowd.spins = rng.normal(size=len(crowd)) * 15
        world.step(1 / rate)
        assert_inside(crowd, frame, pose)


@pytest.mark.parametrize("walls", ROOMS)
@pytest.mark.parametrize("body", BODIES)
def test_a_body_slides_over_every_seam_at_full_speed_and_stops_at_the_wall(body, walls):
    _, _, right, bottom = BODIES[body].bounds
    for speed in (130, 1500):
        world = room(walls, GRAVITY)
        slider = world.add(BODIES[body], (23.3, SIDE - bottom), velocity=(speed, 0))
        seconds = 130 / speed
        run(world, seconds)
        assert slider.velocity[0] == pytest.approx(speed, rel=1e-6)
        assert slider.position[0] == pytest.approx(23.3 + speed * round(seconds * 60) * DT, abs=0.01)
        run(world, seconds)
        assert slider.position == pytest.approx((SIDE - right, SIDE - bottom), abs=0.1)


@pytest.mark.parametrize("walls", ROOMS)
@pytest.mark.parametrize("body", ["box", "tapered", "concave", "round", "capsule"])
def test_no_seam_trips_a_body_that_can_turn(body, walls):
    world = room(walls, GRAVITY)
    slider = world.add(BODIES[body], (23.3, SIDE - BODIES[body].bounds[3]), velocity=(130, 0), rotates=True)
    run(world, 1)
    assert slider.velocity[0] == pytest.approx(130, rel=1e-4)
    assert slider.angle == pytest.approx(0, abs=0.01)
