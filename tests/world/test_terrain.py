"""Carving and filling masks, and the cells of a contact, against shapely."""

import copy
import pickle

import numpy as np
import pytest
import shapely
from pytest import approx
from shapely import affinity

import pycollide as pc
from tests.geometry.judge import cores, geometry
from tests.world.scenes import any_shape, box, convex_shape

ROWS, COLUMNS = 70, 150


def placed_points(points, body):
    turned = affinity.rotate(shapely.MultiPoint(points), body.angle, (0, 0), use_radians=True)
    return shapely.get_parts(affinity.translate(turned, *body.position))


@pytest.mark.parametrize("transform", [(1, 0, 0, 1, 0, 0), (-1.5, 0.2, 0.3, 0.8, 4, -7)])
@pytest.mark.parametrize("seed", range(4))
def test_the_pixels_whose_centres_are_in_the_shape_change(seed, transform):
    rng = np.random.default_rng(seed)
    expected = np.kron(rng.random((ROWS // 5, COLUMNS // 5)) < 0.6, np.ones((5, 5))) > 0
    world = pc.World()
    mask = pc.Mask(expected, origin=(20, 9), transform=transform)
    ground = world.add(mask, rng.uniform(-99, 99, 2), angle=seed * 1.9, kind="static")
    y, x = np.mgrid[:ROWS, :COLUMNS].reshape(2, -1) + 0.5 - [[9], [20]]
    a, b, c, d, e, f = transform
    centres = placed_points(np.column_stack([a * x + c * y + e, b * x + d * y + f]), ground)
    for _ in range(8):
        shape = any_shape(rng).transformed(rng.choice(centres).coords[0], angle=rng.uniform(0, 7))
        inside = np.any([shapely.dwithin(core, centres, radius) for core, radius in cores(shape)], axis=0)
        inside, fills = inside.reshape(ROWS, COLUMNS), rng.random() < 0.4
        assert (ground.fill if fills else ground.carve)(shape) == (inside & (expected != fills)).sum()
        expected = np.where(inside, fills, expected)
        assert np.array_equal(ground.shape.pixels, expected)
    solid = [bool(world.query(pc.Point(*centre.coords[0]))) for centre in centres[::7]]
    assert solid == expected.ravel()[::7].tolist()


@pytest.fixture
def ground():
    """A world with a full mask of 200 by 100, and its body."""
    world = pc.World()
    return world, world.add(pc.Mask(np.ones((100, 200), bool)), kind="static")


def test_a_carve_changes_that_body_alone(ground):
    world, body = ground
    whole, placed = body.shape, body.placed
    twin = world.add(whole, (0, 200), kind="static")
    assert body.carve(pc.Rect(50, -10, 20, 400)) == 2000
    assert whole.pixels.all() and placed.pixels.all() and twin.shape.pixels.all()
    assert body.shape != whole and body.shape.area == 18_000
    assert world.raycast((60, -50), (0, 1)).body is twin


def test_a_carve_is_saved_copied_and_rolled_back(ground):
    world, body = ground
    before = world.snapshot()
    body.carve(pc.Circle(100, 0, 30))
    for other in (
        pc.World.from_json(world.to_json()),
        copy.deepcopy(world),
        pickle.loads(pickle.dumps(world)),
    ):
        assert [each.shape for each in other] == [body.shape]
        assert other.raycast((100.5, -10), (0, 1)).distance == 40
    after = world.snapshot()
    for moment, distance in ((before, 10), (after, 40), (before, 10)):
        world.restore(moment)
        assert world.raycast((100.5, -10), (0, 1)).distance == distance


def test_contacts_follow_a_carve_and_a_fill(ground):
    world, body = ground
    world.add(pc.Circle(0, 0, 5), (100, 50))
    crater = pc.Circle(100, 50, 10)
    assert len(world.detect().began) == 1
    removed = body.carve(crater)
    assert len(world.detect().ended) == 1 and body.carve(crater) == 0
    assert body.fill(crater) == removed and len(world.detect().began) == 1


def test_a_mask_can_be_emptied_and_filled_again_but_never_grows(ground):
    world, body = ground
    everything = pc.Circle(0, 0, 1e9)
    assert body.carve(everything) == 20_000 and world.query(everything) == []
    assert body.fill(pc.Rect(300, 0, 10, 10)) == 0
    assert body.fill(pc.Rect(190, 90, 50, 50)) == 100 and body.shape.pixels.shape == (100, 200)
    assert world.raycast((0, 95), (1, 0)).distance == 190


def test_what_rests_on_the_ground_falls_into_a_crater(ground):
    world, body = ground
    world.gravity = (0, 900)
    crate = box(world, 40, -10, 10, 10, "dynamic")
    hero = world.add(pc.Circle(0, -6, 6), (70, 0), kind="kinematic")
    for frame in range(90):
        if frame == 30:
            body.carve(pc.Rect(30, 0, 60, 25))
        world.step(1 / 60)
        world.move_and_slide(hero, (0, 2))
    assert crate.position == approx((40, 15), abs=0.2) and hero.position == approx((70, 25))


def test_only_a_living_mask_body_can_be_carved(ground):
    world, body = ground
    with pytest.raises(TypeError, match="Mask"):
        box(world, 0, 0, 9, 9).carve(pc.Circle(0, 0, 5))
    with pytest.raises(TypeError, match="shape"):
        body.fill((0, 0, 5))
    world.remove(body)
    with pytest.raises(ValueError, match="removed"):
        body.carve(pc.Circle(0, 0, 5))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("sensor", [False, True])
def test_a_contact_names_the_cells_that_touch(seed, sensor):
    rng = np.random.default_rng(seed)
    ramp = pc.Polygon([(0, 8), (12, 0), (12, 8)])
    grid = rng.integers(0, 3, (8, 8))
    pose = {"position": (5, -3), "angle": seed * 0.4}
    world = pc.World()
    places = rng.uniform(-20, 70, (25, 2))
    options = {"kind": "kinematic", "sensor": sensor, "group": "probe", "collides_with": ["default"]}
    world.add_many([convex_shape(rng) for _ in range(12)], places[:12], **options)
    level = world.add(pc.TileMap(grid, (12, 8), shapes={2: ramp}), kind="static", **pose)
    world.add_many([any_shape(rng) for _ in range(13)], places[12:], **options)
    cells = {}
    for row, column in np.argwhere(grid).tolist():
        tile = ramp if grid[row, column] == 2 else pc.Rect(0, 0, 12, 8)
        cells[row, column] = geometry(tile.transformed((12 * column, 8 * row)).transformed(**pose))
    contacts = world.detect()
    assert len(contacts)
    for contact in contacts:
        other = contact.a if contact.b is level else contact.b
        if not isinstance(other.shape, pc.TileMap):
            parts = cores(other.placed)
            touched = [cell for cell, tile in cells.items() if any(tile.distance(p) <= r for p, r in parts)]
            assert sorted(map(tuple, contact.cells.tolist())) == touched


def test_a_bounce_names_the_brick_even_after_it_is_gone():
    world = pc.World()
    bricks = world.add(pc.TileMap([[1] * 6] * 2, (20, 10)), kind="static")
    world.add(pc.Circle(0, 0, 3), (70, 60), velocity=(0, -6000), restitution=1)
    [contact] = world.step(1 / 60)
    assert contact.cells.tolist() == [[1, 3]]
    bricks.tiles[1, 3] = 0
    assert contact.cells.tolist() == [[1, 3]]


def test_a_contact_without_a_tile_map_has_no_cells(ground):
    world, _ = ground
    world.add(pc.Circle(0, 0, 5))
    [contact] = world.detect()
    assert contact.cells.shape == (0, 2)
