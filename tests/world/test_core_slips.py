"""Slips get an answer."""

import warnings

import pytest

import pycollide as pc

DISC = pc.Circle(0, 0, 1)
USES = {
    "query": lambda world, name: world.query(DISC, groups=name),
    "a list": lambda world, name: world.raycast((0, 0), (1, 0), groups=["default", name]),
    "with exclude": lambda world, name: world.nearest((0, 0), groups=name, exclude=world[0]),
    "select": lambda world, name: world.select(group=name),
    "between": lambda world, name: world.detect().between(name),
    "between a list": lambda world, name: world.detect().between(None, [name]),
    "push": lambda world, name: world.move_and_slide(world[0], (1, 0), push=name),
    "set_pair": lambda world, name: world.set_pair(name, "default", friction=1),
    "add": lambda world, name: world.add(DISC, collides_with=name),
    "add_many": lambda world, name: world.add_many(DISC, [(0, 0)], collides_with=name),
    "a write": lambda world, name: setattr(world[0], "collides_with", name),
}


def world_with(*groups):
    world = pc.World()
    world.add(DISC, kind="kinematic")
    world.add_many(DISC, [(9, 9)] * len(groups), group=list(groups))
    return world


@pytest.mark.parametrize("use", USES.values(), ids=USES)
@pytest.mark.parametrize("slip", ["enemies", "Enemy", "enmey"])
def test_a_near_miss_of_a_group_warns_once_in_each_world(use, slip):
    for _ in range(2):
        world = world_with("enemy")
        with pytest.warns(UserWarning, match=f"'{slip}'; did you mean 'enemy'") as caught:
            use(world, slip), use(world, slip), world.add(DISC, group="coin"), use(world, slip)
        assert [each.filename for each in caught] == [__file__]


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_other_groups_and_those_that_it_has_had_do_not_warn(use):
    world = world_with("wall", "team1", "side_a", "coin", "coins")
    world.remove(world.select(group="coins"))
    with warnings.catch_warnings(record=True, action="always") as caught:
        for name in ("ball", "team2", "side_b", "coins", "ghost"):
            use(world, name)
    assert caught == []


@pytest.mark.parametrize("use", [USES["query"], USES["add"]])
def test_a_slip_is_found_when_its_group_comes_later(use):
    world = world_with("wall")
    use(world, "coins")
    with pytest.warns(UserWarning, match="did you mean 'coin'"):
        world[1].group = "coin"
        use(world, "coins")


def test_names_and_data_are_one_value_for_each_body():
    world = pc.World()
    bodies = world.add_many(DISC, [(0, 0), (5, 0), (9, 0)], name="disc")
    assert (bodies.names, bodies.data) == (["disc"] * 3, [None] * 3)
    world.remove(bodies[2])
    bodies.names, bodies.data = ["a", None, "c"], [(1, 2), (3, 4), (5, 6)]
    assert [(body.name, body.data) for body in bodies] == [("a", (1, 2)), (None, (3, 4)), ("disc", None)]
    for wrong in (["x", "y"], ["x", 2, "z"], 7):
        with pytest.raises((TypeError, ValueError), match="names"):
            bodies.names = wrong
    with pytest.raises(ValueError, match="copy"):
        bodies.data[0] = 1
    assert (bodies.names, bodies.data) == (["a", None, "disc"], [(1, 2), (3, 4), None])


@pytest.mark.parametrize("method", ["add", "raycast", "pin", "set_pair", "step"])
def test_a_wrong_argument_names_the_world(method):
    with pytest.raises(TypeError, match=rf"^World\.{method}\(\)"):
        getattr(pc.World(), method)(colour="red")
