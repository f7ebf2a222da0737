"""Maps with their art and layers, drops that follow one another, and sprite sheets."""

import random

import pytest
from playwright.sync_api import expect
from pytest import approx

from tests.playground.driver import Playground
from tests.playground.made_files import GREEN, ORANGE, ldtk_project, sheet, tile_picture, tiled_map, tileset
from tests.support.browser import boot
from tests.support.servers import write_files


def test_a_map_shows_its_art_which_follows_edits_and_survives_a_reload_with_the_layers(ui, drop):
    ui.load()
    drop(tiled_map() | tileset() | tile_picture())
    ui.wait_for_colour((16, 48), GREEN)
    ui.field("Role of Things").select_option("Sensor")
    ui.drag((16, 48), (16, 112))
    ui.field("Role of Cave/Walls").select_option("Skip")
    ui.reopen()
    expect(ui.field("Role of Things")).to_have_value("sensor")
    ui.wait_for_colour((16, 112), GREEN)
    ui.wait_for_colour((80, 16), GREEN)  # a skipped layer is still scenery
    assert ui.colour_at((16, 48))[0] > 200
    ui.field("Art").uncheck()
    assert ui.colour_at((16, 112))[0] > 150


def test_a_role_changes_one_layer_and_undoes_no_edit(ui, drop):
    drop(tiled_map() | tileset())
    ui.wait_for_body("door of one")
    ui.drag((210, 20), (210, 120))
    ui.field("Role of Walls").select_option("Sensor")
    assert [body.sensor for body in ui.world().find(name="Walls")] == [True, False]
    assert ui.body("door of one").position == approx((200, 100), abs=1)


def test_a_good_tileset_after_a_damaged_one_opens_the_map_and_its_picture_can_follow(ui, drop):
    drop(tiled_map())
    expect(ui.page.get_by_role("alert")).to_contain_text("tiles.tsx")
    drop({"art/tiles.tsx": b"<tileset"})
    expect(ui.page.get_by_role("alert")).to_contain_text("tiles.tsx, line 1")
    drop(tileset())
    ui.wait_for_body("door of one")
    expect(ui.page.locator(".notice.warning")).to_contain_text("drop its pictures too: tiles.png")
    drop(tile_picture())
    ui.wait_for_colour((16, 48), GREEN)
    assert len(ui.names()) == 5


def test_a_second_map_opens_in_place_of_a_waiting_one_and_apart_from_an_open_one(ui, drop):
    drop(tiled_map("one"))
    expect(ui.page.get_by_role("alert")).to_be_visible()
    drop(tiled_map("two") | tileset())
    ui.wait_for_body("door of two")
    drop(tiled_map("one"))
    ui.wait_for_body("door of one")
    assert ui.names() == ["Walls", "Walls", "door of one"] and ui.own_scenes() == ["one", "Loaded scene"]


def test_the_open_map_its_tileset_or_its_picture_dropped_again_updates_it(ui, drop):
    drop(tiled_map() | tileset() | tile_picture())
    ui.wait_for_body("door of one")
    drop(tiled_map(door=300))
    ui.button("Update the open map").click()
    expect(ui.page.locator(".notice.note")).to_contain_text("one.tmx is updated. Bodies changed: 1.")
    assert (len(ui.names()), ui.body("door of one").position) == (5, (300, 0))
    drop(tileset(height=8))
    ui.button("Replace it in the map").click()
    expect(ui.page.locator(".notice.note")).to_contain_text("Bodies changed: 2.")
    assert sorted(body.shape.area for body in ui.world().find(name="Walls")) == [256, 512]
    drop(tile_picture(ORANGE))
    ui.button("Replace it in the map").click()
    ui.wait_for_colour((16, 52), ORANGE)


def test_a_folder_whose_map_is_broken_leaves_the_scene_untouched(ui, tmp_path, chromium):
    ui.drop(write_files(tmp_path / "game", {"one.json": b'{"tilewidth": 32, "lay'} | tile_picture()))
    expect(ui.page.get_by_role("alert")).to_contain_text("one.json")
    assert ui.names() == ["ball", "box"]


def test_a_broken_file_that_comes_with_a_good_map_is_named(ui, drop):
    drop(tiled_map() | tileset() | {"cut.svg": b"<svg"})
    expect(ui.page.locator(".notice.warning")).to_contain_text("Skipped cut.svg")
    assert "door of one" in ui.names()


@pytest.mark.parametrize(
    "layout",
    [
        'orientation="isometric"',
        'orientation="hexagonal" staggeraxis="y" staggerindex="odd" hexsidelength="16"',
    ],
    ids=["isometric", "hexagonal"],
)
def test_a_click_switches_a_cell_of_a_map_that_is_not_orthogonal(ui, drop, layout):
    ui.load()
    drop(tiled_map(layout=layout) | tileset() | tile_picture())
    ui.wait_for_body("door of one")
    ui.press("]", "Enter")
    cell = ui.world()[0].placed.cell_center(0, 0)
    ui.click(cell)
    assert ui.world()[0].shape.grid.tolist() == [[1, 0, 0], [1, 1, 0]]
    ui.press("Escape", "Escape")
    ui.wait_for_colour((cell[0] - 5, cell[1] - 5), GREEN)


def test_an_ldtk_project_opens_with_its_art_and_layers(ui, drop):
    ui.load()
    drop(ldtk_project() | tile_picture())
    ui.wait_for_colour((16, 48), GREEN)
    ui.field("Role of Actors").select_option("Sensor")
    assert {body.name: body.sensor for body in ui.world()} == {"Floor": False, "Hero": True}


def test_a_sheet_plays_with_a_hitbox_for_each_frame_and_survives_a_reload(ui, drop):
    drop(sheet(), at=(300, 100))
    ui.wait_for_body("hero")
    expect(ui.button("Pause")).to_be_visible()
    for width in ("8", "16", "8"):
        ui.page.wait_for_function(
            "width => document.querySelector('[aria-label=Width]')?.value == width", arg=width, polling=20
        )
    ui.field("Animation").select_option("jump")
    ui.reopen()
    assert ui.names() == ["ball", "box", "hero"] and ui.body("hero").shape.bounds == (0, 0, 24, 32)
    ui.wait_for_colour((300, 100), ORANGE)


def test_a_picture_is_cut_into_frames_by_their_size(ui, drop):
    drop({"hero.png": sheet()["hero.png"]}, at=(300, 100))
    ui.wait_for_body("hero")
    ui.type_in("Cut into frames of", "32 x 32")
    ui.field("Frame").fill("3")
    hero = ui.body("hero")
    assert hero.shape.bounds == (0, 0, 24, 32)
    ui.wait_for_colour(hero.placed.centroid, ORANGE)


def test_a_link_carries_the_art_unless_that_is_too_large(ui, drop):
    noise = random.Random(0).randbytes(400_000)  # a decoder ignores what follows a picture's end
    for extra, has_art in [(b"", True), (noise, False)]:
        ui.load()
        drop(tiled_map() | tileset() | {name: data + extra for name, data in tile_picture().items()})
        ui.wait_for_body("door of one")
        ui.from_menu("Share link")
        expect(ui.page.locator("#copied-note")).to_contain_text(
            "whole scene" if has_art else "without the art"
        )
        ui.go_to(ui.copied_text())
        assert len(ui.names()) == 3 and ui.page.locator("#layers-panel").is_visible() == has_art
        if has_art:
            ui.wait_for_colour((16, 48), GREEN)


def test_the_map_given_to_serve_shows_its_art(page, serve, tmp_path):
    write_files(tmp_path, tiled_map() | tileset() | tile_picture())
    ui = Playground(boot(page, serve(tmp_path / "one.tmx")))
    ui.wait_for_colour((16, 48), GREEN)
    ui.field("Role of Things").select_option("Skip")
    assert ui.names() == ["Walls", "Walls"]
