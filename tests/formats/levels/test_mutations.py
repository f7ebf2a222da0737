"""A damaged level either raises FormatError, or loads and can then be saved, restored and drawn."""

import json
import random

import pytest

import pycollide as pc
from pycollide.formats import limits
from pycollide.formats.levels.art import LevelArt
from pycollide.formats.loading import OpenedFile
from tests.browser.levels.ldtk_projects import PROJECTS
from tests.browser.levels.tiled_maps import MAPS
from tests.formats.files import load_with_warnings, write
from tests.formats.levels import ldtk
from tests.formats.levels.ldtk import saved_apart, two_levels
from tests.formats.levels.test_core_tiled_projects import BATS, CLASSES, project
from tests.formats.test_mutations import change_value, try_damaged

ROUNDS = 80
FILES = {
    **{name: json.dumps(content) for name, content in saved_apart(two_levels(), "apart").items()},
    "game.ldtk": json.dumps(two_levels()),
    **{f"{name}.ldtk": json.dumps(PROJECTS[name]) for name in ("entities", "backgrounds", "near")},
    **{
        f"{name}.tmx": MAPS[name]
        for name in (
            "hexagonal x odd",
            "isometric objects",
            "collection",
            "groups",
            "animated",
            "parallax",
            "repeating",
        )
    },
}


def load_and_draw(path):
    """As a page does, up to where the numbers are handed to the canvas."""
    opened = OpenedFile(path, None)
    art = LevelArt(dict.fromkeys(opened.info().missing_pictures, (67, 71))) if opened.map else None
    world = opened.world(None, None, art)
    for body in world:
        if isinstance(body.shape, pc.TileMap) and body.shape.grid.size:
            body.tiles[0, 0] = 2
    for each in art.passes(world, None, (0, 0, 700, 400)) if art else ():
        for grain in (1, 100):
            stamps = each.tiles((0, 0, 512, 512), grain) if each.tiles else each.objects
            assert (stamps[:, 0] < len(art.looks)).all()
    return world


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FILES)
def test_a_damaged_level_is_drawn_or_raises_format_error(tmp_path, name):
    for each, text in FILES.items():
        write(tmp_path, each, text)
    opened = tmp_path / ("apart.ldtk" if "/" in name else name)
    try_damaged(tmp_path / name, ROUNDS, lambda: load_and_draw(opened), (opened.name, "apart/"))


@pytest.mark.parametrize(("limit", "name"), [("PICTURES", "collection"), ("OBJECT_FRAMES", "animated")])
def test_art_has_limits(monkeypatch, tmp_path, limit, name):
    unit = getattr(limits, limit).unit
    monkeypatch.setattr(limits, limit, limits.Limit(1, unit))
    with pytest.raises(pc.FormatError, match=f"past the limit of 1 {unit}"):
        load_and_draw(write(tmp_path, "a.tmx", MAPS[name]))


@pytest.mark.parametrize("name", ["a.world", "a.tiled-project", "tagged.ldtk"])
def test_a_damaged_world_project_or_tag_loads_or_raises_format_error(tmp_path, name):
    tagged = ldtk.project(ldtk.level("A", ldtk.layer("Decor", gridTiles=[ldtk.tile(8, 0, (0, 0), 1, t=1)])))
    tagged["defs"]["tilesets"][0]["enumTags"] = [{"enumValueId": "Solid", "tileIds": [1]}]
    patterns = [{"regexp": r"(\d)_(\d)", "multiplierX": 64}]
    world = {"maps": [{"fileName": "1_2.tmx", "x": 3, "y": 4}], "patterns": patterns}
    files = {"a.world": world, "a.tiled-project": project(**CLASSES), "1_2.tmx": BATS, "tagged.ldtk": tagged}
    for each, content in files.items():
        write(tmp_path, each, content)

    def load():
        if name != "tagged.ldtk":
            return load_with_warnings(tmp_path / "a.world")[0]
        try:
            return load_with_warnings(tmp_path / name, tiles={"Solid": {}}, layers={"Decor": {}})[0]
        except ValueError as error:
            if "; it has " not in str(error):
                raise
            return pc.World()  # the damage renamed the tag or the layer

    if name == "a.tiled-project":
        for seed in range(ROUNDS):
            write(tmp_path, name, change_value(json.dumps(files[name]).encode(), random.Random(seed)))
            assert len(load()) == 3
    else:
        try_damaged(tmp_path / name, ROUNDS, load, name)
