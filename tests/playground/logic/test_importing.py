"""What a drop means, how a map is updated, its layers, and animated sprites."""

import base64
import io
import itertools
import json
import zlib
from pathlib import PurePosixPath

import numpy as np
import pytest
from PIL import Image

import pycollide as pc
from tests.playground.driver import run_code
from tests.playground.logic.bench import editor_for, fields_of, run, type_in
from tests.playground.made_files import png, sheet, tile_picture, tiled_map, tileset
from web.explain.python_code import world_code
from web.importing import level, loose
from web.importing.bundle import Bundle
from web.importing.tray import Question, Tray
from web.model import edits
from web.model.document import Document
from web.model.pictures import Picture, url_of
from web.model.reels import Still
from web.storage.scene_text import arranged_text, present_text, read_scene

GEM = png((4, 4))
DAMAGED = {"tiles.tsx": b"<tileset"}
UNSOUND = {"tiles.tsx": tileset()["art/tiles.tsx"].replace(b'x="0"', b'x="wide"')}


class Desk:
    def __init__(self):
        self.document, self.tray = Document(pc.World(), "Test"), Tray()

    def take(self, files, **options):
        return self.tray.take(files, self.document.level and self.document.level.bundle, **options)

    def drop(self, files, **options):
        """With a question's first answer, which is to update the map."""
        choice = self.take(files, **options)
        self.choice = choice = next(iter(choice.answers.values())) if isinstance(choice, Question) else choice
        if choice.whole:
            change, self.changed, _ = level.opening(self.document, choice.whole)
            self.document.edit(change)
            self.tray.forget_map()
        return choice.notes

    def set(self, label, value):
        field = next(f for f in level.layer_fields(self.document, self.document.level) if f.label == label)
        self.document.edit(lambda: field.write(value))

    def layer(self, name):
        return [body for body in self.document.world if body.source.get("layer") == name]


@pytest.fixture
def desk():
    desk = Desk()
    assert desk.drop(tiled_map() | tileset() | tile_picture()) == []
    return desk


@pytest.mark.parametrize("bad", [DAMAGED, UNSOUND], ids=["damaged", "unsound"])
@pytest.mark.parametrize("together", [False, True])
def test_a_map_opens_once_a_good_tileset_follows_a_bad_one(bad, together):
    desk = Desk()
    if not together:
        desk.drop(tiled_map())
        assert "one.tmx needs tiles.tsx" in desk.tray.waiting[0]
    with pytest.raises(pc.FormatError, match=r"tiles\.tsx"):
        desk.drop(tiled_map() | bad if together else bad)
    desk.drop({"TILES.tsx": tileset()["art/tiles.tsx"]})
    assert len(desk.document.world) == 3


def test_a_damaged_tileset_for_the_open_map_is_refused_once(desk):
    with pytest.raises(pc.FormatError, match=r"tiles\.tsx"):
        desk.drop(DAMAGED)
    for drop in (tile_picture(), tiled_map(door=300)):
        desk.drop(drop)
    assert desk.layer("Things")[0].position == (300, 0)


@pytest.mark.parametrize("content", [b"password=secret", b"<html>Not found</html>", b'{"keys": "secret"}'])
@pytest.mark.parametrize("is_open", [False, True])
def test_a_file_with_only_the_name_of_a_picture_is_refused_and_not_kept(desk, content, is_open):
    desk = desk if is_open else Desk()
    (note,) = desk.drop(tiled_map() | tileset() | {"art/tiles.png": content})
    assert note.startswith("Skipped tiles.png") and "an image" in note
    kept = read_scene(present_text(desk.document), "").level.bundle.files
    assert kept == tiled_map() | tileset() | (tile_picture() if is_open else {})


def test_a_second_map_takes_the_place_of_one_that_waits():
    desk = Desk()
    desk.drop(tiled_map("one"))
    desk.drop(tiled_map("two") | tileset())
    assert desk.layer("Things")[0].name == "door of two"


def test_an_update_changes_only_what_the_files_changed_and_keeps_roles(desk):
    desk.layer("Walls")[0].position = 5, 5
    desk.set("Role of Things", "sensor")
    desk.drop(tiled_map(door=300))
    (door,) = desk.layer("Things")
    assert (desk.changed, door.position, door.sensor, desk.layer("Walls")[0].position) == (
        1,
        (300, 0),
        True,
        (5, 5),
    )
    desk.drop(tileset(height=8))
    assert (desk.changed, len(desk.document.world), desk.layer("Walls")[0].shape.area) == (2, 3, 2 * 32 * 8)
    desk.document.undo()
    assert desk.layer("Walls")[0].shape.area == 2 * 32 * 32


def test_a_copy_of_a_maps_object_outlives_updates_its_original_and_a_skipped_layer(desk):
    desk.document.select(desk.layer("Things"))
    edits.duplicate(desk.document, (0, 50))
    for door in (300, 400):
        desk.drop(tiled_map(door=door))
        desk.document = read_scene(present_text(desk.document), "")
        assert [body.position for body in desk.layer("Things")] == [(200, 50), (door, 0)]
    desk.set("Role of Things", "skip")
    assert [body.position for body in desk.layer("Things")] == [(200, 50)]


def test_two_layers_of_one_name_have_a_role_each():
    desk, text = Desk(), tiled_map()["one.tmx"].replace(b'<group id="2" name="Cave">', b"")
    desk.drop({"one.tmx": text.replace(b"</group>", b"")} | tileset())
    desk.set("Role of Walls #3", "sensor")
    assert [body.sensor for body in desk.layer("Walls")] == [False, True]
    desk.set("Role of Walls #1", "skip")
    assert [body.sensor for body in desk.layer("Walls")] == [True]


@pytest.mark.parametrize(
    "order", list(itertools.permutations(["map", "tileset", "art", "sprite"])), ids="-".join
)
def test_whatever_the_order_every_file_arrives_once(order):
    files = {"map": tiled_map(), "tileset": tileset(), "art": tile_picture(), "sprite": {"gem.png": GEM}}
    desk, sprites = Desk(), []
    for name in order:
        desk.drop(files[name])
        sprites += [bundle.name for bundle in desk.choice.loose]
    art = [PurePosixPath(path).name for path in desk.document.level.bundle.info.pictures]
    assert sorted(sprites + art) == ["gem.png", "tiles.png"] and not desk.tray.waiting
    assert art or order.index("art") < order.index("map")


def test_a_sheet_or_drawing_arrives_while_a_map_waits_and_a_held_sprite_can_be_released():
    desk = Desk()
    desk.drop(tiled_map())
    desk.drop(sheet() | {"gem.png": GEM})
    assert [bundle.name for bundle in desk.choice.loose] == ["hero.json"] and "gem.png" in desk.tray.waiting[
        1
    ]
    assert [bundle.name for bundle in desk.tray.give_up().loose] == ["gem.png"] and not desk.tray.waiting


@pytest.mark.parametrize(
    "world",
    [
        {"maps": [{"fileName": f"m{n}_0.tmx", "x": 500 * n, "y": 0} for n in (0, 1)]},
        {"patterns": [{"regexp": r"m(\d+)_(\d+)\.tmx", "multiplierX": 500, "multiplierY": 1}]},
    ],
)
def test_a_tiled_world_opens_with_its_maps_and_one_of_them_updates_it(world):
    desk = Desk()
    files = tiled_map("m0_0") | tiled_map("m1_0") | tileset() | {"z.world": json.dumps(world).encode()}
    assert desk.drop(files) == []
    desk.drop(tiled_map("m1_0", door=300))
    assert [body.position[0] for body in desk.layer("Things")] == [200, 800]


def test_a_sheet_takes_the_picture_of_its_own_name_if_the_one_that_it_names_is_gone():
    (bundle,) = Tray().take(sheet(image="spritesheet.png"), None).loose
    assert bundle.info.files == ("hero.png",)


@pytest.mark.parametrize("format", ["png", "gif", "jpeg", "webp", "bmp", "avif"])
def test_a_picture_is_refused_just_if_it_is_cut_short(format):
    noise = np.random.default_rng(0).integers(0, 255, (24, 24, 3), np.uint8)
    Image.fromarray(noise).save(file := io.BytesIO(), format)
    data, name = file.getvalue(), f"a.{format}"
    assert Tray().take({name: data + bytes(4)}, None).loose
    for length in range(16, len(data) - 20, len(data) // 15):
        with pytest.raises(pc.FormatError, match=name):
            Tray().take({name: data[:length]}, None)


def test_a_role_or_group_changes_its_own_layer_alone_in_a_run_and_after_a_reload(desk):
    desk.layer("Things")[0].position = 7, 7
    desk.layer("Walls")[0].tiles[0, 0] = 1
    desk.document = read_scene(present_text(desk.document), "")
    desk.document.run()
    desk.set("Role of Walls", "sensor")
    desk.set("Group of Walls", "water")
    desk.document.reset()
    (walls,), (cave,) = desk.layer("Walls"), desk.layer("Cave/Walls")
    assert (walls.sensor, walls.group, walls.tiles[0, 0], cave.sensor, cave.group) == (
        True,
        "water",
        1,
        False,
        "Walls",
    )
    desk.set("Role of Walls", "skip")
    assert (desk.layer("Walls"), desk.layer("Cave/Walls")) == ([], [cave])
    desk.set("Role of Walls", "one-way")
    (walls,) = desk.layer("Walls")
    assert (walls.one_way, walls.sensor, walls.group) == ((0, -1), False, "water")
    assert desk.layer("Things")[0].position == (7, 7)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.tmx", b"<map"), ("a.json", b'{"compressionlevel": -1, "hei'), ("a.ldtk", b""), ("a.xml", b"<map w")],
)
def test_a_folder_whose_map_is_broken_adds_no_pictures(name, text):
    with pytest.raises(pc.FormatError, match=name):
        Tray().take({f"game/{name}": text} | tile_picture(), None, from_folder=True)


def test_broken_files_beside_a_good_one_are_named_but_not_a_folders_other_files():
    broken = {"cut.svg": b"<svg", "notes.txt": b"hello"}
    assert [note.split()[1] for note in Desk().drop(tiled_map() | tileset() | broken)] == [
        "cut.svg,",
        "notes.txt:",
    ]
    broken = {f"game/{name}": data for name, data in broken.items()}
    assert len(Desk().drop(tiled_map() | tileset() | broken, from_folder=True)) == 1
    assert "cut.svg" in Tray().take(tile_picture() | broken, None, from_folder=True).notes[0]


def test_two_tilesets_of_one_name_each_go_to_their_own_link():
    other = b'<tileset firstgid="9" source="more/tiles.tsx"/><layer'
    drop = {"g/one.tmx": tiled_map()["one.tmx"].replace(b"<layer", other, 1)}
    drop |= {"g/more/tiles.tsx": tileset(4)["art/tiles.tsx"], "g/art/tiles.tsx": tileset(8)["art/tiles.tsx"]}
    bundle = Tray().take(drop, None, from_folder=True).whole
    assert (bundle.files["more/tiles.tsx"], bundle.files["art/tiles.tsx"]) == (
        drop["g/more/tiles.tsx"],
        drop["g/art/tiles.tsx"],
    )


def test_a_stored_map_cannot_write_outside_its_folder(tmp_path):
    outside = [str(tmp_path / "absolute"), "../" * 40 + str(tmp_path / "relative")]
    with Bundle("one.tmx", tiled_map() | dict.fromkeys(outside, b"x")).on_disk() as path:
        assert {each.name for each in path.parent.iterdir()} == {"one.tmx", "absolute", "relative"}
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "change",
    [
        {"name": "other"},
        {"files": 3},
        {"roles": {"Walls": "x"}},
        {"groups": {"a": 1}},
        {"files": {"one.tmx": "AAAA"}},
    ],
)
def test_a_damaged_stored_map_is_a_warning_and_leaves_its_bodies(desk, change):
    scene = json.loads(present_text(desk.document))
    assert (
        zlib.decompress(base64.b64decode(scene["view"]["level"]["files"]["one.tmx"]))
        == tiled_map()["one.tmx"]
    )
    scene["view"]["level"] |= change
    document = read_scene(json.dumps(scene), "")
    assert (len(document.world), document.level) == (
        3,
        None,
    ) and "level could not be read" in document.warnings[0]


@pytest.mark.parametrize(
    "layout",
    [
        'orientation="isometric"',
        'orientation="staggered" staggeraxis="y" staggerindex="odd"',
        'orientation="hexagonal" staggeraxis="x" staggerindex="even" hexsidelength="16"',
    ],
)
def test_python_code_rebuilds_a_map_of_any_orientation(layout):
    desk = Desk()
    desk.drop(tiled_map(layout=layout) | tileset())
    world = desk.document.world
    assert [body.shape for body in run_code(world_code(world))["world"]] == [body.shape for body in world]


def test_a_sheet_waits_for_its_picture_which_is_then_no_sprite_of_its_own():
    tray, files = Tray(), sheet()
    assert (
        "hero.json needs its picture, hero.png" in tray.take({"hero.json": files["hero.json"]}, None).lacks[0]
    )
    for drop in ({"hero.png": files["hero.png"]}, files):
        choice = tray.take(drop, None)
        assert ([bundle.files for bundle in choice.loose], choice.notes) == ([files], [])


@pytest.fixture
def walker():
    """The sheet's picture, cut into its three frames."""
    (body,), _ = Bundle.alone("hero.png", data := sheet()["hero.png"]).read()
    editor = editor_for(Document(pc.World(), "Test"))
    loose.add_laid_out(
        editor.document, [loose.pictured(Picture.of(Still(url_of(data), body.shape)), "hero")], None
    )
    type_in(editor, "Cut into frames of", "32 x 32")
    return editor


def widths(editor):
    """Of the hitbox, through one round of the animation."""
    return [(editor.world[0].shape.area / 32, run(editor, 6))[0] for _ in range(3)]


def test_each_frame_has_its_hitbox_as_a_mask_or_traced_and_reset_rewinds(walker):
    assert widths(walker) == [8, 16, 24]
    run(walker, 6)
    type_in(walker, "Hitbox", 1.0)
    type_in(walker, "Pivot X", 4.0)
    assert widths(walker) == [16, 24, 8] and isinstance(walker.world[0].shape, pc.Polygon)
    walker.document.reset()
    assert (fields_of(walker)["Frame"].value, walker.world[0].bounds) == (1, (0, 0, 8, 32))


def test_a_frames_outline_edited_in_a_run_stays_with_that_frame_through_a_reload(walker):
    type_in(walker, "Hitbox", 1.0)
    run(walker, 6)
    type_in(walker, "Points", "0,0 2,0 2,32 0,32")
    assert widths(editor_for(read_scene(arranged_text(walker.document), ""))) == [8, 2, 24]


@pytest.mark.parametrize("text", ["", "0", "200 x 32", "1 2 3", "1 x 1"])
def test_a_frame_size_that_cannot_be_is_refused(walker, text):
    walker.document.undo()
    with pytest.raises(ValueError, match="frame"):
        type_in(walker, "Cut into frames of", text)
