import base64
import gzip
import itertools
import struct
import sys
import zlib
from math import pi

import numpy as np
import pytest
from pytest import approx

import pycollide as pc
from tests.formats.files import (
    FIXTURES,
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    covers,
    load_cleanly,
    load_with_warnings,
    named,
    objects,
    refusal,
    scene,
    tile_layer,
    tmx,
    write,
)

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LEVEL = FIXTURES / "level.tmx"
CELLS = [1, 0, FLIP_X | 2, 0, 3, 4]
# A patch near the top-left corner, which no flip maps onto itself.
PATCH = '<tile id="0"><objectgroup><object x="2" y="6" width="8" height="4"/></objectgroup></tile>'


@pytest.fixture
def one(tmp_path):
    """The only body of a map."""

    def load(*parts, tiles=None, **options):
        (body,) = load_cleanly(write(tmp_path, "a.tmx", tmx(*parts, **options)), tiles=tiles)
        return body

    return load


def solid_bounds(body):
    corners = np.array([part.bounds for part in body.placed.convex_parts()])
    return (*corners[:, :2].min(axis=0), *corners[:, 2:].max(axis=0))


def packed(cells, compress=bytes):
    return base64.b64encode(compress(struct.pack(f"<{len(cells)}I", *cells))).decode()


def test_layers_and_objects_become_static_bodies():
    world = load_cleanly(LEVEL)
    assert [(body.name, body.group, type(body.shape), body.kind) for body in world] == [
        ("Ground", "Ground", pc.TileMap, "static"),
        ("Coins", "Coins", pc.TileMap, "static"),
        ("start", "Markers", pc.Point, "static"),
        ("café door", "exit", pc.Rect, "static"),
        ("big coin", "coin", pc.Circle, "static"),
    ]
    assert named(world, "Ground").shape.area == approx(17 * 32**2)
    assert named(world, "start").position == (24, 96)
    assert named(world, "café door").placed.bounds == (320, 64, 344, 128)
    assert named(world, "café door").data == {"to": "level 2", "locked": True}
    assert named(world, "big coin").placed == pc.Circle(288, 32, 16)
    assert named(world, "big coin").data == {"value": 50}


def test_json_and_xml_give_the_same_world():
    assert scene(load_cleanly(FIXTURES / "level.tmj")) == scene(load_cleanly(LEVEL))


def test_a_cell_leads_to_its_tile_also_after_saving():
    world = pc.World.from_json(load_cleanly(LEVEL).to_json())
    ground, coins = named(world, "Ground"), named(world, "Coins")
    assert ground.data["tiles"][str(ground.tiles[3, 7])] == {
        "id": 2, "tileset": "ground", "local_id": 1, "class": "slope", "flips": ["x"], "properties": {},
    }  # fmt: skip
    assert coins.data["tiles"][str(coins.tiles[3, 2])]["properties"] == {"value": 5}


def test_a_tile_written_later_has_its_shape():
    ground = named(load_cleanly(LEVEL), "Ground")
    ground.tiles[0, 0] = 3
    assert covers(ground, 16, 16)
    assert not covers(ground, 2, 2)


@pytest.mark.parametrize("hero_shape", [pc.Rect(-8, -28, 16, 28), pc.Capsule((0, -20), (0, -8), 8)])
def test_a_character_walks_over_the_hill_and_collects_single_coins(hero_shape):
    world = load_cleanly(LEVEL, layers={"Coins": {"sensor": True}, "Things": None})
    coins = named(world, "Coins")
    hero = world.add(hero_shape, position=(16, 128), kind="kinematic")
    collected, heights = [], []
    for _ in range(200):
        assert world.move_and_slide(hero, (3, 1), snap=6).on_floor
        heights.append(hero.position[1])
        for row, column in coins.cells(hero.placed).tolist():
            collected.append((row, column))
            coins.tiles[row, column] = 0
    assert collected == [(3, 2), (2, 5), (2, 6), (3, 9)]
    assert coins.tiles[1, 3] == 3  # out of reach
    assert min(heights) == approx(96, abs=0.01)
    assert hero.position == approx((11 * 32 - 8, 128), abs=0.01)


@pytest.mark.parametrize(
    ("data", "cells"),
    [
        ('encoding="csv"', "\r\n" + " ,\n".join(map(str, CELLS)) + ",\n"),
        ('encoding="csv"', "1,0,-2147483646,0,3,268435460"),
        ("", "".join(f'<tile gid="{cell}"/>' if cell else "<tile/>" for cell in CELLS)),
        ('encoding="base64"', f"\n   {packed(CELLS)}\n  "),
        ('encoding="base64" compression="zlib"', packed(CELLS, zlib.compress)),
        ('encoding="base64" compression="gzip"', packed(CELLS, gzip.compress)),
        ('encoding="base64" compression="zstd"', packed(CELLS, zstd.compress)),
    ],
    ids=["csv", "signed and hexagonal bits", "elements", "base64", "zlib", "gzip", "zstd"],
)
def test_every_encoding(one, data, cells):
    assert one(tile_layer(cells, 3, 2, data)).shape.grid.tolist() == [CELLS[:3], CELLS[3:]]


def test_the_chunks_of_an_infinite_map_keep_their_places(one, tmp_path):
    chunks = [{"x": -4, "y": -2, "data": [1, 0]}, {"x": 2, "y": 1, "data": [0, 1]}]
    written = "".join(
        f'<chunk x="{c["x"]}" y="{c["y"]}" width="2" height="1">{packed(c["data"])}</chunk>' for c in chunks
    )
    body = one(tile_layer(written, data='encoding="base64"', options='offsetx="0.5"'), options='infinite="1"')
    assert solid_bounds(body) == (-127.5, -64, 128.5, 64)
    assert body.shape.area == 2 * 32**2

    layer = {"type": "tilelayer", "offsetx": 0.5, "chunks": [c | {"width": 2, "height": 1} for c in chunks]}
    level = {"tilewidth": 32, "tileheight": 32, "layers": [layer], "tilesets": [{"firstgid": 1}]}
    assert load_cleanly(write(tmp_path, "a.json", level))[0].placed == body.placed


def test_an_empty_layer_of_an_infinite_map_is_an_empty_body(one):
    assert one(tile_layer("\n", 30, 20), options='infinite="1"').shape.area == 0


@pytest.mark.parametrize("size", [(32, 32), (24, 48)])
@pytest.mark.parametrize(("diagonal", "x", "y"), list(itertools.product([False, True], repeat=3)))
def test_a_flipped_tile_matches_its_flipped_picture(one, size, diagonal, x, y):
    picture = np.zeros(size[::-1], bool)
    picture[6:10, 2:10] = True
    picture = (picture.T if diagonal else picture)[:: -1 if y else 1, :: -1 if x else 1]
    rows, columns = np.nonzero(picture)
    rows += 32 - len(picture)  # a tile stands on the bottom-left corner of its cell
    expected = (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)

    value = 1 | diagonal * FLIP_DIAGONAL | x * FLIP_X | y * FLIP_Y
    for content in (tile_layer(value), objects(f'<object gid="{value}" y="32"/>')):
        body = one(content, PATCH, size=size)
        assert solid_bounds(body) == approx(expected)
        assert covers(body, columns.mean(), rows.mean())


@pytest.mark.parametrize(
    ("tileset", "options", "bounds"),
    [
        ('<tileoffset x="5" y="-3"/>', "", (7, 19, 15, 23)),
        ("", 'tilerendersize="grid"', (1, 12, 5, 20)),
        ("", 'tilerendersize="grid" fillmode="preserve-aspect-fit"', (1, 15, 5, 17)),
    ],
)
def test_tileset_drawing_options_move_the_shapes(one, tileset, options, bounds):
    assert solid_bounds(one(tile_layer(1), tileset + PATCH, options, (64, 16))) == approx(bounds)


@pytest.mark.parametrize(
    ("content", "kind", "bounds", "area"),
    [
        ('width="20" height="10">', pc.Rect, (5, 7, 25, 17), 200),
        ('width="20" height="10" rotation="90" visible="0">', pc.Rect, (-5, 7, 5, 27), 200),
        ('width="20" height="20"><ellipse/>', pc.Circle, (5, 7, 25, 27), pi * 100),
        ('width="20" height="10"><ellipse/>', pc.Ellipse, (5, 7, 25, 17), pi * 50),
        ('width="10" height="30"><capsule/>', pc.Capsule, (5, 7, 15, 37), 200 + pi * 25),
        ('width="30" height="10"><capsule/>', pc.Capsule, (5, 7, 35, 17), 200 + pi * 25),
        ('><polygon points="0,0 10,0 0,-10"/>', pc.Polygon, (5, -3, 15, 7), 50),
        ('><polyline points="0,0 10,0 0,-10"/>', pc.Chain, (5, -3, 15, 7), 0),
        (">", pc.Point, (5, 7, 5, 7), 0),
        ('gid="2">', pc.Rect, (5, -25, 37, 7), 1024),
        ('gid="1" width="64" height="16">', pc.Rect, (9, -6, 25, -4), 32),
        (f'gid="{FLIP_X | 1}" width="64" height="16" rotation="90">', pc.Rect, (16, 51, 18, 67), 32),
    ],
)
def test_each_kind_of_object(one, content, kind, bounds, area):
    body = one(objects(f'<object x="5" y="7" {content}</object>'), PATCH)
    assert isinstance(body.shape, kind)
    assert body.placed.bounds == approx(bounds, abs=0.02)
    assert body.shape.area == approx(area, rel=5e-3)


@pytest.mark.parametrize(
    ("alignment", "left", "top"),
    [("topleft", 0, 0), ("top", -20, 0), ("center", -20, -5), ("right", -40, -5), ("bottomright", -40, -10)],
)
def test_a_tile_object_follows_its_alignment(one, alignment, left, top):
    body = one(objects('<object gid="1" width="40" height="10"/>'), "", f'objectalignment="{alignment}"')
    assert body.placed.bounds == approx((left, top, left + 40, top + 10))


def test_a_tile_of_a_collection_has_the_size_of_its_own_picture(one):
    tiles = '<tile id="7"><image width="10" height="90"/></tile>'
    tiles += '<tile id="8" width="6" height="4"><image width="99" height="99"/></tile>'
    assert one(objects('<object gid="8"/>'), tiles, 'tilecount="2"').placed.bounds == (0, -90, 10, 0)
    assert one(objects('<object gid="9"/>'), tiles, 'tilecount="2"').placed.bounds == (0, -4, 6, 0)


def test_properties_keep_their_types(one):
    body = one(objects("""<object class="boss"><properties>
        <property name="n" type="int" value="-3"/><property name="f" type="float" value="2"/>
        <property name="b" type="bool" value="false"/><property name="s" value="007"/>
        <property name="long">one\ntwo</property><property name="to" type="object" value="12"/>
        <property name="c" type="class">
            <properties><property name="hp" type="int" value="9"/></properties>
        </property>
        <property name="l" type="list"><item type="int" value="1"/><item value="a"/></property>
    </properties></object>"""))  # fmt: skip
    expected = {"n": -3, "f": 2.0, "b": False, "s": "007", "long": "one\ntwo", "to": 12}
    assert repr(body.data) == repr(expected | {"c": {"hp": 9}, "l": [1, "a"]})
    assert body.group == "boss"


def test_a_json_property_takes_its_declared_type(tmp_path):
    values = {"int": 5.0, "float": 2, "bool": "true", "object": "7"}
    listed = [{"name": kind, "type": kind, "value": value} for kind, value in values.items()]
    layer = {"type": "objectgroup", "objects": [{"properties": listed}]}
    (body,) = load_cleanly(write(tmp_path, "a.tmj", {"tilewidth": 8, "tileheight": 8, "layers": [layer]}))
    assert repr(body.data) == repr({"int": 5, "float": 2.0, "bool": True, "object": 7})


def test_an_object_overrides_its_template_and_shares_nothing_with_it(tmp_path):
    stats = {"name": "stats", "type": "class", "value": {"hp": 3, "speed": 1}}
    base = {"name": "bat", "type": "enemy", "width": 8, "height": 8, "ellipse": True, "properties": [stats]}
    write(tmp_path, "bat.tj", {"type": "template", "object": base})
    own = {"name": "king", "width": 20, "height": 20, "properties": [stats | {"value": {"hp": 9}}]}
    listed = [{"template": "bat.tj"}, {"template": "bat.tj"}, {"template": "bat.tj"} | own]
    level = {"tilewidth": 8, "tileheight": 8, "layers": [{"type": "objectgroup", "objects": listed}]}
    first, second, king = load_cleanly(write(tmp_path, "a.tmj", level))
    first.data["stats"]["hp"] = 0
    assert (second.name, second.group, second.shape) == ("bat", "enemy", pc.Circle(4, 4, 4))
    assert second.data == {"stats": {"hp": 3, "speed": 1}}
    assert (king.name, king.shape) == ("king", pc.Circle(10, 10, 10))
    assert king.data == {"stats": {"hp": 9, "speed": 1}}


def test_json_from_before_tiled_1_2(tmp_path):
    tileset = {"firstgid": 1, "tilewidth": 8, "tileheight": 8, "tileproperties": {"0": {"hot": True}}}
    layer = {"type": "objectgroup", "objects": [{"gid": 1, "properties": {"n": 1}}]}
    level = {"tilewidth": 8, "tileheight": 8, "layers": [layer], "tilesets": [tileset]}
    assert load_cleanly(write(tmp_path, "a.json", level))[0].data == {"hot": True, "n": 1}


def test_layer_options_apply_by_name_path_or_group():
    def sensors(layers):
        return {body.name: body.sensor for body in load_cleanly(LEVEL, layers={"Ground": None} | layers)}

    markers = dict.fromkeys(["start", "café door", "big coin"], True)
    for key in ("Markers", "Things/Markers", "Things"):
        assert sensors({key: {"sensor": True}}) == {"Coins": False} | markers
    assert sensors({"Things": None, "Coins": {"sensor": True}}) == {"Coins": True}
    assert sensors({"Things": None, "Markers": {"sensor": True}, "Coins": None}) == markers
    coins = named(load_cleanly(LEVEL, layers={"Coins": {"kind": "kinematic", "group": "loot"}}), "Coins")
    assert (coins.kind, coins.group) == ("kinematic", "loot")


def test_tiles_replaces_or_removes_a_shape_wherever_the_tile_is_used():
    world = load_cleanly(LEVEL, tiles={2: pc.Rect(0, 0, 4, 32), 3: None})
    ground = named(world, "Ground")
    assert [covers(ground, x, 100) for x in (130, 158, 226, 254)] == [True, False, False, True]
    assert named(world, "Coins").shape.area == 0
    assert named(world, "Coins").tiles[3, 2] == 3
    assert world.find(name="big coin") == []


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        (
            {"layers": {"coins": None}},
            ValueError,
            "no tile or object layer 'coins'; it has 'Ground', 'Coins'",
        ),
        ({"layers": ["Coins"]}, TypeError, "layers must map"),
        ({"layers": {"Coins": True}}, TypeError, "must be options"),
        ({"layers": {"Coins": {"sensr": True}}}, TypeError, r"layers\['Coins'\].*sensr"),
        ({"layers": {"Coins": {"kind": "ghost"}}}, ValueError, r"layers\['Coins'\].*ghost"),
        ({"tiles": {3.0: None}}, TypeError, "a whole number"),
        ({"tiles": {"3": None}}, ValueError, "no tile of the class '3'; it has 'coin', 'slope'"),
        ({"tiles": {"coin": {"sensr": True}}}, TypeError, r"tiles\['coin'\].*sensr"),
        ({"level": "Cave"}, ValueError, "is for LDtk projects"),
        ({"tiles": {3: "circle"}}, TypeError, "a shape or None"),
        ({"tiles": {0: None}}, ValueError, "from 1 up"),
        ({"tiles": {5: None}}, ValueError, "none of the map's tilesets"),
    ],
)
def test_a_bad_option_is_the_callers_fault_not_the_files(options, error, message):
    with pytest.raises(error, match=message) as caught:
        pc.load(LEVEL, **options)
    assert not isinstance(caught.value, pc.FormatError)


@pytest.mark.parametrize(
    ("content", "area", "warning"),
    [
        (objects('<object><text>Hi</text></object><object width="2" height="2"/>'), 4, "text object is"),
        (objects('<object><polygon points="0,0 10,10 10,0 0,10"/></object>'), 50, "crosses itself"),
        (tile_layer(9), 1024, "past the end of its tileset"),
    ],
)  # fmt: skip
def test_what_is_doubtful_is_reported(tmp_path, content, area, warning):
    (body,), (message,) = load_with_warnings(write(tmp_path, "a.tmx", tmx(content, "", 'tilecount="4"')))
    assert body.shape.area == approx(area)
    assert message.startswith("a.tmx, line 3: ")
    assert warning in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (tile_layer("1,2,3", 2, 2), "2 x 2 needs 4 tiles, but there are 3"),
        (tile_layer("1,x,3", 3), "tile 2 of the data must be a tile id, not 'x'"),
        (tile_layer("1,,3", 3), "tile 2 of the data"),
        (tile_layer("4294967296"), "not 4294967296"),
        (tile_layer("", 2, 2), "has no tile data"),
        (tile_layer(FLIP_X | 1, 0, 1), "'width' must be a whole number from 1"),
        (tile_layer("AQ!AAA==", data='encoding="base64"'), "not valid base64"),
        (tile_layer("AQAA", data='encoding="base64"'), "3 bytes"),
        (tile_layer("1", data='encoding="hex"'), "'hex' is not csv or base64"),
        (tile_layer(packed([1]), data='encoding="base64" compression="lzma"'), "'lzma' is not"),
        (tile_layer(packed([1]), data='encoding="base64" compression="zlib"'), "zlib data is damaged"),
        (tile_layer(packed([1]), data='encoding="base64" compression="zstd"'), "zstd data is damaged"),
        (tile_layer(packed([1], gzip.compress)[:-8], data='encoding="base64" compression="gzip"'), "short"),
        (objects('<object x="1,5"/>'), "'x' must be a finite number such as 12.5, not '1,5'"),
        (objects('<object y="nan"/>'), "not 'nan'"),
        (objects('<object><polygon points="0,0 5"/></object>'), "one is '5'"),
        (objects('<object><polyline points=""/></object>'), "no points"),
    ],
    ids=lambda value: value[:30] if "<" not in value else "",
)  # fmt: skip
def test_a_broken_map_is_refused_with_its_line(tmp_path, content, cause):
    message = refusal(write(tmp_path, "bad.tmx", tmx(content)))
    assert message.startswith("bad.tmx, line 3: ")
    assert cause in message


def test_a_broken_json_map_is_refused_with_the_path_to_the_value(tmp_path):
    layers = [{"type": "imagelayer"}, {"type": "objectgroup", "objects": [{}, {"gid": 7}]}]
    message = refusal(write(tmp_path, "bad.tmj", {"tilewidth": 8, "tileheight": 8, "layers": layers}))
    assert message == "bad.tmj, layers[1].objects[1]: the tile id 7 is in none of the map's tilesets"
