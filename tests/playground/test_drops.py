"""A drop loses nothing, and replaces nothing unasked."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.playground.driver import Playground
from tests.playground.made_files import GREEN, ORANGE, png, sheet, tile_picture, tiled_map, tileset
from tests.support.browser import wait_for_start
from tests.support.servers import write_files

GEM = {"gem.png": png((8, 8), (ORANGE, (1, 1, 7, 7)))}
MAP = ["Walls", "Walls", "door of one"]


@pytest.fixture
def level(ui, drop):
    ui.load()
    drop(tiled_map() | tileset() | tile_picture())
    ui.wait_for_colour((16, 48), GREEN)


def test_a_picture_that_is_cut_short_is_refused_however_it_comes(ui, drop):
    drops = [sheet() | {"hero.png": sheet()["hero.png"][:-30]}]
    for format in ("gif", "jpeg", "webp"):
        Image.effect_noise((64, 64), 80).save(file := io.BytesIO(), format)
        drops.append({f"noise.{format}": file.getvalue()[:-200]})
    for files in drops:
        drop(files)
        expect(ui.page.get_by_role("alert")).to_contain_text(f"Error: {list(files)[-1]}: the")
    assert ui.names() == ["ball", "box"]
    drop(tiled_map() | tileset() | {name: data[:-30] for name, data in tile_picture().items()})
    expect(ui.page.locator(".notice.warning")).to_contain_text("Skipped tiles.png: the PNG is damaged")
    assert "tiles.png" not in ui.stored() and "tiles.tsx" in ui.stored()


def test_a_sprite_or_sheet_named_like_the_maps_picture_leaves_the_art_alone(ui, drop, level):
    drop(tile_picture(ORANGE), at=(150, 50))
    ui.button("Cancel").click()
    drop(tile_picture(ORANGE), at=(150, 50))
    ui.button("Add it as a sprite").click()
    ui.wait_for_body("tiles")
    drop({"hero.json": sheet(image="tiles.png")["hero.json"], "tiles.png": sheet()["hero.png"]}, at=(150, 10))
    ui.wait_for_body("hero")
    assert ui.names() == [*MAP, "tiles", "hero"]
    ui.press("f")
    ui.wait_for_colour((16, 48), GREEN)


def test_another_map_of_the_same_name_can_be_a_new_scene(ui, drop, level):
    before = ui.stored()
    drop({"one.tmx": tiled_map("two")["two.tmx"]})
    ui.button("Open it as a new scene").click()
    ui.wait_for_body("door of two")
    assert ui.own_scenes()[0] == "one" and before in ui.page.evaluate("Object.values(localStorage).join()")


def test_a_copy_of_a_maps_object_stays_through_an_update(ui, drop, level):
    ui.click((210, 20))
    ui.button("Duplicate").click()
    drop(tiled_map(door=100))
    ui.button("Update the open map").click()
    expect(ui.page.locator(".notice.note")).to_contain_text("is updated")
    assert [ui.body(name).position[0] for name in ("door of one", "door of one 2")] == [100, 220]


def test_a_level_a_sprite_and_a_sheet_arrive_together(ui, drop):
    drop(tiled_map() | tileset() | tile_picture() | GEM | sheet())
    ui.wait_for_body("hero")
    assert ui.names()[2:] == [*MAP, "gem", "hero"]
    expect(ui.page.locator(".notice.error")).to_have_count(0)


def test_a_map_then_its_pictures_then_its_tileset(ui, drop):
    ui.load()
    drop(tiled_map())
    drop(tile_picture() | GEM)
    expect(ui.page.get_by_role("alert")).to_contain_text("Waiting with it: gem.png, tiles.png")
    drop(tileset())
    ui.wait_for_body("gem")
    ui.wait_for_colour((16, 48), GREEN)
    assert ui.names() == [*MAP, "gem"]
    expect(ui.page.get_by_role("alert")).to_have_count(0)


def test_a_sprite_need_not_wait_for_a_map_that_never_comes_whole(ui, drop):
    drop(tiled_map() | GEM)
    ui.button("Add without the map").click()
    ui.wait_for_body("gem")
    expect(ui.page.get_by_role("alert")).to_have_count(0)


def test_a_file_dropped_while_python_starts_arrives(page, playground_url, tmp_path, chromium):
    held = []
    page.route("**/site.json", lambda route: held.append(route))
    page.goto(playground_url)
    ui = Playground(page)
    ui.drop(write_files(tmp_path, GEM) / "gem.png", at=None)
    assert page.evaluate("document.documentElement.dataset.pycollide") == "loading"
    page.unroute("**/site.json")  # which lets the request go on
    wait_for_start(page)
    ui.wait_for_body("gem")
