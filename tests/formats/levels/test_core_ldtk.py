"""LDtk projects as bodies."""

import pytest

import pycollide as pc
from pycollide.formats import limits
from tests.formats.files import covers, load_cleanly, load_with_warnings, named, refusal, scene, write
from tests.formats.levels.ldtk import WALLS, layer, level, project, saved_apart, tile, two_levels


@pytest.fixture
def game(tmp_path):
    return write(tmp_path, "game.ldtk", two_levels())


def apart(folder):
    return next(iter([write(folder, name, content) for name, content in saved_apart(two_levels()).items()]))


def test_int_grids_and_entities_become_static_bodies_at_their_places(game):
    world = load_cleanly(game)
    assert [(body.name, body.group, body.kind, body.position, body.placed.bounds) for body in world] == [
        ("Walls", "Walls", "static", (0, 0), (0, 0, 32, 24)),
        ("Lever", "Lever", "static", (13, 10), (9, -2, 17, 10)),
        ("Walls", "Walls", "static", (32, 8), (32, 8, 64, 16)),
        ("Door", "Door", "static", (62, 0), (62, 0, 64, 16)),
    ]
    assert world[0].shape == pc.TileMap(WALLS, 8)
    assert world[1].shape == pc.Rect(-4, -12, 8, 12)
    assert world[0].data["tiles"][str(world[0].tiles[0, 2])] == {
        "id": 2,
        "name": "ladder",
        "color": "#0000ff",
    }


def test_fields_keep_their_types_and_a_reference_leads_to_its_body(game):
    world = pc.World.from_json(load_cleanly(game).to_json())
    lever, door = named(world, "Lever"), named(world, "Door")
    assert lever.data.pop("opens")["entityIid"] == door.source["id"]
    expected = {"hp": 3, "speed": 2.0, "waits": [1.0, None, 0.5], "loot": ["Key"]}
    assert repr(lever.data) == repr(expected | {"home": {"cx": 1, "cy": 2}, "note": None})
    assert door.source == {
        "id": "Door-30", "layer": "Things", "layer_id": "Things-layer", "layer_properties": {},
        "level": "Cave", "grid_size": 8,
    }  # fmt: skip


def test_the_worlds_source_describes_each_level(game):
    source = load_cleanly(game).source
    assert (source["properties"], source["bounds"], source["background"]) == ({}, [0, -8, 64, 24], "#40465b")
    assert source["levels"]["Start"] == {
        "id": "Start-level", "world": None, "place": [0, 0], "depth": 0, "bounds": [0, 0, 32, 24],
        "background": "#40465b", "neighbours": ["Cave"], "properties": {"music": "calm"},
    }  # fmt: skip
    assert load_cleanly(game, level="Start").source["properties"] == {"music": "calm"}


def test_one_level_is_loaded_at_the_origin(game):
    world = load_cleanly(game, level="Cave")
    assert [(body.name, body.position) for body in world] == [("Walls", (0, 16)), ("Door", (30, 8))]
    assert (world.source["bounds"], world.source["levels"]["Cave"]["place"]) == ([0, 0, 32, 24], [32, -8])


@pytest.mark.parametrize(
    ("layout", "places"),
    [("LinearHorizontal", [(0, 0), (40, 0), (88, 0)]), ("LinearVertical", [(0, 0), (0, 24), (0, 56)])],
)
def test_the_levels_of_a_linear_layout_lie_end_to_end(tmp_path, layout, places):
    levels = [level(f"L{n}", layer("Walls"), place=(-1, -1), size=(40 + 8 * n, 24 + 8 * n)) for n in range(3)]
    world = load_cleanly(write(tmp_path, "a.ldtk", project(*levels, worldLayout=layout)))
    assert [body.position for body in world] == places


def test_several_worlds(tmp_path):
    def world(name, *levels):
        listed = [level(each, layer("Walls"), place=(50 * n, 5)) for n, each in enumerate(levels, 1)]
        return {"identifier": name, "worldLayout": "GridVania", "levels": listed}

    worlds = [world("Day", "Home", "Field"), world("Night", "Home")]
    path = write(tmp_path, "a.ldtk", project(worlds=worlds, worldLayout=None))

    def loaded(key):
        return [(body.source["level"], body.position) for body in load_cleanly(path, level=key)]

    assert pc.inspect_file(path).levels == ("Day/Home", "Field", "Night/Home")
    assert loaded("Day") == [("Day/Home", (50, 5)), ("Field", (100, 5))]
    assert loaded("Night/Home") == [("Night/Home", (0, 0))]
    assert loaded("Field") == loaded("Day/Field") == [("Field", (0, 0))]
    with pytest.raises(ValueError, match="no level 'Home'; it has 'Day/Home', 'Field', 'Night/Home'"):
        loaded("Home")
    everything, (message,) = load_with_warnings(path)
    assert (len(everything), message) == (
        3,
        "a.ldtk: its 2 worlds lie on one another; choose one with level=",
    )


def test_levels_in_files_of_their_own(tmp_path, game):
    expected = scene(load_cleanly(game))
    path = apart(tmp_path)
    assert scene(load_cleanly(path)) == expected
    info = pc.inspect_file(path)
    files = ("game/Start.ldtkl", "game/Cave.ldtkl")
    assert info == pc.FileInfo("map", {"Walls": "tiles", "Things": "objects"}, files, ())
    assert (info.levels, info.pictures, info.missing_pictures) == (("Start", "Cave"), (), ("art/sheet.png",))
    assert pc.inspect_file(tmp_path / files[0]).kind == "level"
    assert "open the project" in refusal(tmp_path / files[0])


def test_only_the_files_of_the_chosen_levels_are_needed(tmp_path):
    path = apart(tmp_path)
    (tmp_path / "game/Start.ldtkl").unlink()
    (tmp_path / "game/Cave.ldtkl").rename(tmp_path / "CAVE.ldtkl")
    assert refusal(path).startswith("game.ldtk: cannot find game/Start.ldtkl.")
    assert pc.inspect_file(path).missing == ("game/Start.ldtkl",)
    assert pc.inspect_file(path, level="Cave").missing == ()
    world, (message,) = load_with_warnings(path, level="Cave")
    assert (len(world), "CAVE.ldtkl beside the map was used" in message) == (2, True)


def test_a_level_file_must_hold_its_level(tmp_path):
    path = apart(tmp_path)
    write(tmp_path, "game/Cave.ldtkl", level("Other"))
    assert refusal(path).startswith("game.ldtk, levels[1]: game/Cave.ldtkl holds another level")
    write(tmp_path, "game/Cave.ldtkl", level("Cave", layer("Walls", intGridCsv=[1])))
    assert refusal(path) == "game/Cave.ldtkl, layerInstances[0]: 4 x 3 needs 12 values, but there are 1"
    write(tmp_path, "game/Cave.ldtkl", two_levels())
    assert refusal(path) == "game.ldtk, levels[1]: game/Cave.ldtkl is not a level"


def test_layers_and_values_take_options(game):
    layers = {"Things": None, "Decor": None, "Walls": {"friction": 0.5}}
    tiles = {"ladder": {"sensor": True}, "dirt": pc.Rect(0, 4, 8, 4), 7: None}
    walls, ladder, cave = load_cleanly(game, layers=layers, tiles=tiles)
    assert (ladder.name, ladder.group, ladder.sensor, ladder.friction) == ("ladder", "ladder", True, 0.5)
    assert ladder.shape.grid.tolist() == [[0, 0, 2, 0], [0, 0, 2, 0], [0, 0, 0, 0]]
    assert walls.shape.grid.tolist() == [[0, 0, 0, 0], [1, 1, 0, 1], [1, 1, 1, 1]]
    assert [covers(walls, 4, y) for y in (10, 14)] == [False, True]
    assert (walls.sensor, cave.tiles[0, 3], cave.shape.area) == (False, 7, 32)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"level": "cave"}, ValueError, "no level 'cave'; it has 'Start', 'Cave'"),
        ({"level": ""}, ValueError, "no level ''"),
        ({"level": 0}, TypeError, "level must be a level's identifier"),
        ({"layers": {"Deco": {}}}, ValueError, "no tile or object layer 'Deco'; it has 'Shade', 'Walls'"),
        ({"tiles": {"Ladder": {}}}, ValueError, "no value or enum tag 'Ladder'; it has 'dirt', 'ladder'"),
        ({"tiles": {3: None}}, ValueError, "none of the project's IntGrid layers"),
    ],
)
def test_a_bad_option_is_the_callers_fault_not_the_files(game, options, error, message):
    with pytest.raises(error, match=message) as caught:
        pc.load(game, **options)
    assert not isinstance(caught.value, pc.FormatError)


def test_levels_that_lie_above_one_another_are_loaded_one_depth_at_a_time(tmp_path):
    floors = {"Cellar": -1, "House": 0, "Yard": 0, "Attic": 1}
    path = write(
        tmp_path,
        "a.ldtk",
        project(*(level(name, layer("Walls"), worldDepth=depth) for name, depth in floors.items())),
    )
    world, messages = load_with_warnings(path)
    assert [body.source["level"] for body in world] == ["House", "Yard"]
    assert messages == ["a.ldtk: of its depths -1, 0, 1, only 0 is loaded; choose with depth="]
    for options, names in [
        ({"depth": -1}, ["Cellar"]),
        ({"level": "Attic"}, ["Attic"]),
        ({"depth": "all"}, [*floors]),
    ]:
        assert [body.source["level"] for body in load_cleanly(path, **options)] == names
    with pytest.raises(ValueError, match=r"that of a level \(-1, 0, 1\), not 2"):
        pc.load(path, depth=2)


def test_tile_layers_get_collision_by_enum_tag_or_by_name(tmp_path):
    placed = [(0, 0, 0), (0, 2, 0), (8, 1, 0), (16, 1, 1), (24, 2, 0)]  # x, the tile, its flips
    tiles = [tile(x, 8, (0, 0), flips, t=number) for x, number, flips in placed]
    whole = project(level("A", layer("Decor", offset=(100, 0), gridTiles=tiles)))
    tags = {"Solid": [0], "Slope": [1]}
    whole["defs"]["tilesets"][0]["enumTags"] = [
        {"enumValueId": tag, "tileIds": ids} for tag, ids in tags.items()
    ]
    path = write(tmp_path, "a.ldtk", whole)
    assert "by an enum tag in tiles=" in load_with_warnings(path)[1][0]

    choices = {"Solid": {"friction": 0.5}, "Slope": pc.Polygon([(0, 8), (8, 8), (8, 0)])}
    world = load_cleanly(path, tiles=choices)
    solid, slope = named(world, "Solid"), named(world, "Slope")
    assert (len(world), solid.group, solid.friction, solid.shape.area) == (2, "Solid", 0.5, 64)
    assert covers(solid, 104, 12)
    assert [covers(slope, x, 10) for x in (109, 115, 117, 123)] == [False, True, True, False]
    assert slope.data["tiles"][str(slope.tiles[1, 2])] == {"id": 1, "tags": ["Slope"], "flips": ["x"]}
    assert len(load_with_warnings(path, tiles=choices, layers={"Decor": None})[0]) == 0
    (decor,) = load_cleanly(path, layers={"Decor": {}}, tiles={"Slope": None})
    assert [covers(decor, x, 12) for x in (104, 112, 120, 128)] == [True, False, False, True]


WALLS_AT, LEVER_AT = "levels[0].layerInstances[2]", "levels[0].layerInstances[0].entityInstances[0]"


@pytest.mark.parametrize(
    ("place", "changes", "cause"),
    [
        (
            WALLS_AT,
            {"intGridCsv": [0] * 11 + ["x"]},
            "value 12 of 'intGridCsv' must be a whole number from 0",
        ),
        (WALLS_AT, {"intGridCsv": [-1] * 12}, "value 1 of 'intGridCsv'"),
        (WALLS_AT, {"intGridCsv": None}, "save the project with LDtk 0.8 or later"),
        (WALLS_AT, {"__gridSize": 0}, "'__gridSize' must be a whole number from 1"),
        (WALLS_AT, {"__type": "Voxels"}, "the layer type 'Voxels' is unknown"),
        (WALLS_AT, {"__cWid": 10**5, "__cHei": 10**5}, "past the limit of 16,777,216 cells in one layer"),
        (WALLS_AT, {"__cWid": 0, "__cHei": 10**9, "intGridCsv": []}, "cells in one layer"),
        (LEVER_AT, {"px": [1]}, "'px' must be a list of 2 finite numbers, not [1]"),
        (LEVER_AT, {"width": "wide"}, "'width' must be a finite number"),
        (f"{LEVER_AT}.fieldInstances[1]", {"__value": "1,5"}, "must be a finite number such as 12.5"),
        ("levels[1]", {"identifier": "Start"}, "two levels are called 'Start'"),
        ("levels[1]", {"layerInstances": None}, "neither 'layerInstances' nor 'externalRelPath'"),
        ("levels[1]", {"layerInstances": None, "externalRelPath": "https:///a"}, "is not fetched"),
    ],
)
def test_a_broken_project_is_refused_with_the_path_to_the_value(tmp_path, place, changes, cause):
    whole = part = two_levels()
    for step in place.split("."):
        key, index = step.removesuffix("]").split("[")
        part = part[key][int(index)]
    part.update(changes)
    message = refusal(write(tmp_path, "bad.ldtk", whole))
    assert message.startswith(f"bad.ldtk, {place}: ")
    assert cause in message


@pytest.mark.parametrize(
    "limit", ["BYTES", "EXPANDED_BYTES", "LINKED_FILES", "CELLS", "TILE_KINDS", "BODIES"]
)
def test_each_running_total_is_enforced(monkeypatch, tmp_path, limit):
    unit = getattr(limits, limit).unit
    monkeypatch.setattr(limits, limit, limits.Limit(1, unit))
    assert refusal(apart(tmp_path)).endswith(f"past the limit of 1 {unit}")
