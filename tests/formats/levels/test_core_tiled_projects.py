"""Tiled's worlds, project files and oblique maps, and flipped tiles that are written later."""

import pickle

import pytest

import pycollide as pc
from tests.formats.files import (
    covers,
    load_cleanly,
    load_with_warnings,
    named,
    objects,
    refusal,
    tile_layer,
    tmx,
    write,
)

SLOPE = """<tile id="0" type="slope">
<objectgroup><object><polygon points="1,2 20,9 4,30"/></object></objectgroup></tile>"""
ROOM = (
    '<map width="2" height="1" tilewidth="32" tileheight="32"><tileset firstgid="{first}" source="../t.tsx"/>'
    + tile_layer("0,{first}", width=2)
    + objects('<object id="1" name="door" x="5" y="6"/>')
    + "</map>"
)


@pytest.fixture
def folder(tmp_path):
    write(
        tmp_path, "t.tsx", f'<tileset name="t" tilewidth="32" tileheight="32" tilecount="1">{SLOPE}</tileset>'
    )
    write(tmp_path, "maps/r-0-0.tmx", ROOM.format(first=1))
    write(tmp_path, "maps/r-2--1.tmx", ROOM.format(first=7))
    return tmp_path


@pytest.mark.parametrize(
    ("name", "world"),
    [
        (
            "a.world",
            {
                "maps": [
                    {"fileName": "maps/r-0-0.tmx", "x": 10},
                    {"fileName": "maps/r-2--1.tmx", "x": 138, "y": -32},
                ]
            },
        ),
        (
            "maps/a.world",
            {
                "type": "world",
                "patterns": [
                    {"regexp": r"r-(-?\d+)-(-?\d+)\.tmx", "multiplierX": 64, "multiplierY": 32, "offsetX": 10}
                ],
            },
        ),
    ],
)
def test_a_world_is_its_maps_at_their_places(folder, name, world):
    path = write(folder, name, world)
    loaded = load_cleanly(path, layers={"Objects": {"sensor": True}})
    assert [(body.source["level"], body.position, body.sensor) for body in loaded] == [
        ("r-0-0", (10, 0), False),
        ("r-0-0", (15, 6), True),
        ("r-2--1", (138, -32), False),
        ("r-2--1", (143, -26), True),
    ]
    assert loaded.source["bounds"] == [10, -32, 202, 32]
    assert loaded.source["levels"]["r-2--1"]["bounds"] == [138, -32, 202, 0]
    assert pc.inspect_file(path).levels == ("r-0-0", "r-2--1")
    alone = load_cleanly(folder / "maps/r-2--1.tmx")
    one = load_cleanly(path, level="r-2--1")
    assert [body.placed for body in one] == [body.placed for body in alone]
    assert len(load_cleanly(path, tiles={"slope": {}, 7: None}).find(group="slope")) == 2


@pytest.mark.parametrize(
    ("world", "cause"),
    [
        ({"maps": [{"fileName": "gone.tmx"}]}, "cannot find gone.tmx"),
        ({"maps": [{"fileName": "a.world"}]}, "a.world is not a Tiled map"),
        ({"maps": [{"fileName": "t.tsx"}]}, "t.tsx is not a map"),
        ({"patterns": [{"regexp": r"(\d)-(\d)"}]}, "no file beside it fits"),
        ({"patterns": [{"regexp": "(a+)+(b)"}]}, "too intricate"),
        ({"patterns": [{"regexp": "(a"}]}, "no regular expression"),
    ],
)
def test_a_broken_world_is_refused(folder, world, cause):
    assert cause in refusal(write(folder, "a.world", world))


def member(name, kind, value, class_name=""):
    return {"name": name, "type": kind, "value": value, "propertyType": class_name}


def project(folders=(".",), **classes):
    types = [{"name": name, "type": "class", "members": members} for name, members in classes.items()]
    return {"folders": list(folders), "propertyTypes": types}


CLASSES = {
    "Stats": [member("hp", "int", 1), member("speed", "float", 2)],
    "Bat": [member("stats", "class", {"hp": 3}, "Stats"), member("flies", "bool", True)],
}
FAST = """<property name="{}" type="class" propertytype="Stats">
<properties><property name="speed" type="float" value="9"/></properties></property>"""
BATS = tmx(
    objects(
        '<object name="plain" type="Bat"/><object name="tile" gid="1"/>'
        f'<object name="fast" type="Bat">'
        f"<properties>{FAST.format('stats')}{FAST.format('more')}</properties></object>"
    ),
    '<tile id="0" type="Bat">'
    '<properties><property name="flies" type="bool" value="false"/></properties></tile>',
)


def test_a_class_has_the_defaults_of_the_project_beneath_all_else(tmp_path):
    write(tmp_path, "game.tiled-project", project(**CLASSES))
    world = load_cleanly(write(tmp_path, "maps/a.tmx", BATS))
    assert named(world, "plain").data == {"stats": {"hp": 3, "speed": 2}, "flies": True}
    assert named(world, "tile").data == {"stats": {"hp": 3, "speed": 2}, "flies": False}
    assert named(world, "fast").data == {
        "stats": {"hp": 3, "speed": 9},
        "flies": True,
        "more": {"hp": 1, "speed": 9},
    }
    write(tmp_path, "game.tiled-project", project(["map"], **CLASSES))
    assert named(load_cleanly(tmp_path / "maps/a.tmx"), "plain").data == {}


@pytest.mark.parametrize(
    "content",
    [
        "{",
        project(Bat=[member("self", "class", {}, "Bat")]),
        project(**{f"c{n}": [member(name, "class", {}, f"c{n + 1}") for name in "ab"] for n in range(30)}),
    ],
    ids=["cut short", "a ring", "a snowball"],
)
def test_a_broken_project_is_a_warning(tmp_path, content):
    write(tmp_path, "game.tiled-project", content)
    world, (message,) = load_with_warnings(write(tmp_path, "a.tmx", BATS))
    assert "no default values, because of game.tiled-project" in message
    assert named(world, "plain").data == {}


def test_an_oblique_map_shears_its_grid_and_objects_and_not_its_tiles(tmp_path):
    content = tile_layer("0,0,1,2", 2, 2) + objects('<object x="32" y="64" width="32" height="32"/>')
    tile = '<tile id="0"><objectgroup><object width="32" height="8"/></objectgroup></tile>'
    options = 'orientation="oblique" skewx="8" skewy="-4" width="2" height="2"'
    world = load_cleanly(write(tmp_path, "a.tmx", tmx(content, tile, options=options)))
    full, shaped = ({*part.points} for part in world[0].placed.convex_parts())
    assert full == {(40, 28), (72, 24), (80, 56), (48, 60)}
    assert [
        value for point in sorted(shaped, key=lambda p: (round(p[0]), p[1])) for value in point
    ] == pytest.approx([16, 32, 16, 40, 48, 32, 48, 40])
    assert {*world[1].placed.points} == {(48, 60), (80, 56), (88, 88), (56, 92)}
    assert world.source["bounds"] == [0, -8, 80, 64]


@pytest.mark.parametrize(
    "options",
    [
        "",
        'orientation="isometric"',
        'orientation="oblique" skewx="5"',
        'orientation="hexagonal" hexsidelength="16"',
    ],
)
@pytest.mark.parametrize("fill", ["", 'tilerendersize="grid"'])
def test_a_flipped_tile_that_is_written_has_the_shape_that_it_would_be_loaded_with(tmp_path, options, fill):
    def loaded(value):
        text = tmx(tile_layer(value), f'<tileoffset x="3" y="-2"/>{SLOPE}', fill, (24, 40), options)
        return load_cleanly(write(tmp_path, "a.tmx", text))

    step = 2**28 if "hex" in options else 2**29
    saved = loaded(0).to_json()
    for world in (pc.World.from_json(saved), pickle.loads(pickle.dumps(loaded(0)))):
        for value in range(1, 2**32, step):
            world[0].tiles[0, 0] = value
            written, expected = world[0].placed, loaded(value)[0].placed
            assert (written.area, *written.centroid) == pytest.approx((expected.area, *expected.centroid))


def test_a_flipped_tile_that_was_given_no_shape_has_none(tmp_path):
    (body,) = load_cleanly(write(tmp_path, "a.tmx", tmx(tile_layer(0), SLOPE)), tiles={"slope": None})
    body.tiles[:] = [[0x8000_0001]]
    assert not covers(body, 16, 16)


@pytest.mark.parametrize("key", ["x", "y", "width"])
def test_a_null_coordinate_is_refused(tmp_path, key):
    layers = [{"type": "objectgroup", "objects": [{"x": 1, "y": 2, "width": 3, "height": 4, key: None}]}]
    message = refusal(write(tmp_path, "a.tmj", {"tilewidth": 8, "tileheight": 8, "layers": layers}))
    assert f"objects[0]: {key!r} must be a finite number such as 12.5, not null" in message
