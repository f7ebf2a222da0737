"""What a Tiled map says beyond its shapes, and `tiles=` by class."""

import copy
import json
import pickle

import pytest

import pycollide as pc
from tests.formats.files import (
    FIXTURES,
    FLIP_X,
    copy_fixtures,
    covers,
    load_cleanly,
    load_with_warnings,
    named,
    objects,
    tile_layer,
    tmx,
    write,
)


def properties(**values):
    listed = (f'<property name="{name}" type="int" value="{value}"/>' for name, value in values.items())
    return f"<properties>{''.join(listed)}</properties>"


LEVER = '<properties><property name="opens" type="object" value="1"/></properties>'
MAP = tmx(
    f"""{properties(gravity=9)}
    {tile_layer(1, options='id="1"')}
    <group name="Cave">{properties(dark=1, damage=1)}
      <objectgroup id="2" name="Spikes">{properties(damage=3)}
        <object id="1" name="door"/><object id="2" name="lever">{LEVER}</object>
      </objectgroup>
      <imagelayer name="Mist">{properties(speed=2)}</imagelayer>
    </group>""",
    properties(season=4),
    options='width="3" height="2" backgroundcolor="#80FF0000"',
)
COPIES = {
    "as loaded": lambda world: world,
    "scene": lambda world: pc.World.from_json(world.to_json()),
    "pickle": lambda world: pickle.loads(pickle.dumps(world)),
    "copy": copy.copy,
    "deep copy": copy.deepcopy,
}


@pytest.fixture
def world(tmp_path):
    return load_cleanly(write(tmp_path, "a.tmx", MAP))


@pytest.mark.parametrize("how", COPIES)
def test_nothing_that_has_properties_loses_them(world, how):
    world = COPIES[how](world)
    shared = {"layer": "Cave/Spikes", "layer_id": 2, "layer_properties": {"dark": 1, "damage": 3}}
    assert named(world, "lever").source == {"id": 2, **shared}
    assert world.source == {
        "properties": {"gravity": 9},
        "bounds": [0, 0, 96, 64],
        "background": "#ff000080",
        "layers": {
            "Tiles": {},
            "Cave": {"dark": 1, "damage": 1},
            "Cave/Spikes": {"damage": 3},
            "Cave/Mist": {"speed": 2},
        },
        "tilesets": {"set": {"season": 4}},
    }


def test_a_reference_matches_its_object_and_not_a_layer_with_that_id(world):
    assert [body.name for body in world if body.source["id"] == named(world, "lever").data["opens"]] == [
        "door"
    ]


def test_a_source_cannot_be_changed_but_a_copy_of_it_can(world):
    door = named(world, "door")
    for change in (
        lambda: door.source.update(id=5),
        lambda: door.source["layer_properties"].pop("dark"),
        lambda: world.source["bounds"].append(1),
    ):
        with pytest.raises(TypeError, match="read-only"):
            change()
    for owner in (door, world):
        with pytest.raises(AttributeError):
            owner.source = {}
    copy.deepcopy(door.source)["layer_properties"]["dark"] = 0
    door.shape, door.data = pc.Circle(0, 0, 1), None
    assert json.loads(json.dumps(door.source))["layer_properties"]["dark"] == 1


def test_a_body_made_by_hand_has_the_source_that_it_is_given():
    world, given = pc.World(), {"id": [1, (2,)]}
    assert (world.source, world.add(pc.Point(0, 0)).source) == ({}, {})
    bodies = [
        world.add(pc.Point(0, 0), source=given),
        *world.add_many(pc.Point(0, 0), [(0, 0)], source=given),
    ]
    given["id"].clear()
    assert [body.source for body in bodies] == [{"id": [1, [2]]}] * 2
    given["id"].append(given)
    for bad in ("door", {1: 2}, {"id": object()}, {"id": float("nan")}, given):
        with pytest.raises((TypeError, ValueError), match=r"^source "):
            world.add(pc.Point(0, 0), source=bad)
    assert len(world) == 3


def test_objects_with_no_id_or_the_same_id_are_told_apart(tmp_path):
    world = load_cleanly(
        write(tmp_path, "a.tmx", tmx(objects('<object/><object/><object id="4"/><object id="4"/>')))
    )
    assert [(body.source["id"], body.source.get("repeat")) for body in world] == [
        (None, None),
        (None, 1),
        (4, None),
        (4, 1),
    ]


def test_lists_and_classes_inside_one_another_are_the_same_from_json_and_xml(tmp_path):
    waits = """<property name="waits" type="list">
        <item type="int" value="3"/><item type="float" value="5"/></property>"""
    xml = f"""<object><properties><property name="a" type="class"><properties>
        <property name="b" type="class"><properties>{waits}</properties></property>
        <property name="c" type="list"><item type="class"><properties>{waits}</properties></item>
            <item type="list"><item value="x"/></item></property>
        <property name="d" type="list"/>
    </properties></property></properties></object>"""
    inner = {"waits": [{"type": "int", "value": 3}, {"type": "float", "value": 5}]}
    items = [{"type": "class", "value": inner}, {"type": "list", "value": [{"type": "string", "value": "x"}]}]
    listed = [{"name": "a", "type": "class", "value": {"b": inner, "c": items, "d": []}}]
    layer = {"type": "objectgroup", "objects": [{"properties": listed}]}
    expected = {"a": {"b": {"waits": [3, 5.0]}, "c": [{"waits": [3, 5.0]}, ["x"]], "d": []}}
    for content in (tmx(objects(xml)), {"tilewidth": 8, "tileheight": 8, "layers": [layer]}):
        assert repr(load_cleanly(write(tmp_path, "a", content))[0].data) == repr(expected)


def test_a_colour_that_is_none_is_a_warning(tmp_path):
    world, (message,) = load_with_warnings(
        write(tmp_path, "a.tmx", tmx(tile_layer(1), options='backgroundcolor="sky"'))
    )
    assert (world.source["background"], "'backgroundcolor' is not a colour" in message) == (None, True)


def test_options_for_a_class_move_its_cells_to_a_body_of_their_own():
    layers = {"Ground": {"friction": 0.5, "group": "solid"}, "Coins": None}
    tiles = {"slope": {"one_way": (0, -1)}, "coin": {"sensor": True}}
    world = load_cleanly(FIXTURES / "level.tmx", layers=layers, tiles=tiles)
    ground, slopes = named(world, "Ground"), named(world, "slope")
    assert (slopes.group, slopes.friction, slopes.one_way, ground.one_way) == ("slope", 0.5, (0, -1), None)
    assert ground.tiles[3].tolist() == [0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1]
    assert slopes.tiles[3].tolist() == [0, 0, 0, 0, 2, 0, 0, FLIP_X | 2, 0, 0, 0, 0]
    assert (slopes.shape.area, slopes.source["layer"], slopes.source["tiles"]) == (32**2, "Ground", "slope")
    assert slopes.data == ground.data
    assert slopes.data is not ground.data
    assert [body.name for body in world if body.sensor] == ["big coin"]


def test_an_id_goes_before_a_class_and_a_shape_can_go_with_options():
    world = load_cleanly(
        FIXTURES / "level.tmx", tiles={"slope": pc.Rect(0, 0, 4, 32), 2: {}, "coin": None, 3: pc.Point(1, 1)}
    )
    assert [covers(named(world, "2"), x, 100) for x in (130, 158, 226, 254)] == [True, False, False, True]
    assert isinstance(named(world, "big coin").shape, pc.Point)


def test_inspect_file_lists_the_pictures_apart_from_the_files_that_a_map_needs(tmp_path):
    path = copy_fixtures(tmp_path) / "level.tmx"
    info = pc.inspect_file(path)
    assert (info.missing, info.pictures, info.missing_pictures) == ((), (), ("tiles/ground.png",))
    write(tmp_path, "Ground.png", (FIXTURES / "ring.png").read_bytes())
    assert pc.inspect_file(path).pictures == ("Ground.png",)
    sources = ["https:///a.png", "C:\\art\\b.png", "x/ring.png", "y/ring.png"]
    layers = "".join(f'<imagelayer><image source="{source}"/></imagelayer>' for source in sources)
    assert pc.inspect_file(write(tmp_path, "b.tmx", tmx(layers))).missing_pictures == (
        "a.png",
        "b.png",
        *sources[2:],
    )


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (properties(lives="many") + objects('<object width="2" height="2"/>'), ""),
        (objects(properties(lives="many") + '<object width="2" height="2"/>'), ""),
        (objects('<object id="many" width="2" height="2"/>'), ""),
        (tile_layer("1", options='id="many"'), ""),
        (tile_layer("1"), 'width="many"'),
    ],
)
def test_a_broken_value_that_no_shape_needs_is_a_warning(tmp_path, content, options):
    world, (warning,) = load_with_warnings(write(tmp_path, "a.tmx", tmx(content, options=options)))
    assert len(world) == 1
    assert warning.startswith("a.tmx, line ") and "'many'" in warning
