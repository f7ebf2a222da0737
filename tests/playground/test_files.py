"""Files dropped, picked and saved, and the whole job from sprite to code."""

import io
import itertools
import shutil

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw
from playwright.sync_api import expect
from pytest import approx

import pycollide as pc
from tests.playground.driver import BALL, FIXTURES, Playground, body, is_red, run_code, scene
from tests.support.browser import boot
from tests.support.servers import write_files

LEVEL, TILESET, TEMPLATE = (FIXTURES / name for name in ("level.tmx", "tiles/ground.tsx", "tiles/coin.tx"))
GREEN = (0, 200, 60, 255)


def save_disc(path):
    image = Image.new("RGBA", (48, 48))
    ImageDraw.Draw(image).ellipse((4, 4, 43, 43), fill=GREEN)
    image.save(path, lossless=True)
    return path


def pairs(world):
    return sorted((c.a.name, c.b.name, round(c.depth, 9)) for c in world.detect())


def test_the_whole_job_from_a_sprite_and_a_level_to_code(ui, tmp_path):
    ui.from_menu("New scene")
    ui.drop(LEVEL, TILESET, TEMPLATE, at=None)
    ui.wait_for_body("Ground")
    ui.field("Role of Coins").select_option("Skip")
    ui.drop(save_disc(tmp_path / "hero.png"), at=(60, 40))
    ui.wait_for_body("hero")
    assert ui.body("hero").position == (36, 16)
    ui.wait_for_colour((66, 46), GREEN[:3])

    ui.drag((36, 16), (60, 60))  # the pivot, to the feet
    hero = ui.body("hero")
    assert (hero.position, hero.shape.origin, hero.bounds) == ((60, 60), (24, 44), (40, 20, 80, 60))
    ui.field("Hitbox").focus()
    ui.press(*["ArrowRight"] * 4)
    traced = ui.body("hero").shape
    assert isinstance(traced, pc.Polygon) and len(traced.points) < 30
    assert traced.area == approx(hero.shape.area, rel=0.08)

    ui.button("Make the selected body dynamic").click()
    ui.drag((60, 40), (60, 90))
    expect(ui.page.locator("#verdict-exact")).to_contain_text("Miss")
    ui.drag((60, 90), (60, 114))
    expect(ui.page.locator("#pair-names")).to_have_text("hero and Ground")
    assert float(ui.fact("Depth").inner_text()) == approx(ui.body("hero").bounds[3] - 128, abs=0.01)

    ui.button("Copy shape as Python").click()
    assert run_code(ui.copied_text())["shape"] == traced
    ui.button("Copy as Python").click()
    expect(ui.page.locator("#copied-note")).to_contain_text("Copied")
    code = ui.copied_text()
    assert ui.page.evaluate("navigator.clipboard.readText()") == code
    assert pairs(run_code(code)["world"]) == pairs(ui.world()) != []


@pytest.mark.parametrize(
    ("files", "name", "inside"),
    [
        (["ring.png"], "ring", None),
        (["drawing.svg"], "floor", None),
        (["bodies.json"], "ramp", None),
        (["level.tmj", "tiles/ground.tsx", "tiles/coin.tx"], "Ground", (48, 144)),
        (["level.tmx", "tiles/ground.tsx", "tiles/coin.tx"], "Ground", (48, 144)),
    ],
)
def test_each_kind_of_file_is_dropped_and_collides(ui, files, name, inside):
    ui.load()
    ui.drop(*(FIXTURES / file for file in files), at=(400, 200))
    ui.wait_for_body(name)
    world, loaded = ui.world(), pc.load(FIXTURES / files[0])
    for here, on_desktop in zip(world, loaded, strict=True):
        assert (here.name, here.kind, type(here.shape)) == (on_desktop.name, "static", type(on_desktop.shape))
        assert (here.shape.area, *here.shape.bounds) == approx(
            (on_desktop.shape.area, *on_desktop.shape.bounds)
        )
    boxes = [shapely.box(*body.bounds) for body in world]
    if not inside:
        assert shapely.box(*shapely.total_bounds(boxes)).centroid.coords[0] == approx((400, 200), abs=2)
    if files == ["bodies.json"]:
        assert not any(one.intersects(other) for one, other in itertools.combinations(boxes, 2))
    else:
        assert np.ptp(world.select().positions - loaded.select().positions, axis=0) == approx(0)
    ui.drag_from_palette("Circle", inside or ui.body(name).placed.centroid)
    expect(ui.page.locator("#contacts")).to_contain_text(f"{name} · circle")


@pytest.mark.parametrize("suffix", ["webp", "gif"])
def test_other_pictures_are_decoded_by_the_browser(ui, tmp_path, suffix):
    path = save_disc(tmp_path / f"disc.{suffix}")
    ui.drop(path, at=(300, 100))
    ui.wait_for_body("disc")
    assert ui.body("disc").shape == pc.Mask.from_image(save_disc(tmp_path / "disc.png"))


def test_two_imported_bodies_are_shown_touching_though_both_are_static(ui, tmp_path):
    ui.load(body("wall", pc.Rect(0, 0, 200, 200), (300, 200), kind="static"))
    ui.drop(save_disc(tmp_path / "hero.png"), at=(290, 300))
    ui.wait_for_body("hero")
    expect(ui.page.locator("#pair-note")).to_contain_text("both are static")
    assert is_red(ui.colour_at((460, 360)))


def test_a_folder_is_dropped_or_picked(ui, tmp_path, chromium):
    folder = shutil.copytree(FIXTURES, tmp_path / "my game")
    ui.drop(folder)
    ui.wait_for_body("big coin")
    assert "ring" not in ui.names()
    ui.load()
    with ui.page.expect_file_chooser() as chooser:
        ui.from_menu("Open a folder")
    chooser.value.set_files(folder)
    ui.wait_for_body("big coin")


def test_missing_tilesets_are_named_and_can_follow(ui):
    ui.drop(LEVEL)
    expect(ui.page.get_by_role("alert")).to_contain_text("ground.tsx")
    assert ui.names() == ["ball", "box"]
    ui.drop(TILESET, TEMPLATE)
    ui.wait_for_body("big coin")
    expect(ui.page.get_by_role("alert")).to_have_count(0)


def test_layers_take_roles_and_groups_and_undo(ui):
    ui.drop(LEVEL, TILESET, TEMPLATE)
    ui.wait_for_body("Coins")
    ui.field("Role of Coins").select_option("Sensor")
    ui.type_in("Group of Coins", "loot")
    ui.field("Role of Ground").select_option("One-way")
    ui.field("Role of Things/Markers").select_option("Skip")
    assert ui.names() == ["ball", "box", "Ground", "Coins"]
    assert (ui.body("Coins").sensor, ui.body("Coins").group, ui.body("Ground").one_way) == (
        True,
        "loot",
        (0, -1),
    )
    ui.button("Undo").click()
    assert "big coin" in ui.names()
    expect(ui.field("Role of Things/Markers")).to_have_value("solid")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("<img src=x>.svg", b"<svg xmlns='http://www.w3.org/2000/svg'><path d='M0 0 L oops'/></svg>"),
        ("cut.png", (FIXTURES / "ring.png").read_bytes()[:60]),
        ("cut.tmx", LEVEL.read_bytes()[:300]),
        ("photo.jpg", b"\xff\xd8\xff\xe0 not really"),
        ("newer.json", scene(BALL, version=99).encode()),
        ("notes.txt", b"hello"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_named_and_leaves_the_scene_as_it_was(ui, tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    before = ui.page.evaluate("playground.save()")
    ui.drop(tmp_path / name, *([FIXTURES / "ring.png"] if name.endswith(".svg") else []))
    expect(ui.page.get_by_role("alert")).to_contain_text(f"Error: {name}")
    assert ui.page.evaluate("playground.save()") == before


def test_warnings_are_shown(ui, tmp_path):
    Image.new("RGB", (40, 40)).save(tmp_path / "solid.png")
    ui.drop(tmp_path / "solid.png")
    expect(ui.page.locator(".notice.warning")).to_contain_text("solid.png")
    assert ui.body("solid").shape.area == 1600


def test_a_saved_file_opens_again_with_its_picture(ui, tmp_path, chromium):
    ui.drop(save_disc(tmp_path / "hero.png"), at=(300, 100))
    ui.wait_for_body("hero")
    with ui.page.expect_download() as download:
        ui.press("Control+s")
    download.value.save_as(saved := tmp_path / "saved.json")
    assert [body.name for body in pc.load(saved)] == ["ball", "box", "hero"]
    ui.load()
    with ui.page.expect_file_chooser() as chooser:
        ui.button("Import").click()
    chooser.value.set_files(saved)
    ui.wait_for_body("hero")
    assert ui.page.evaluate("playground.save()") == saved.read_text()
    ui.wait_for_colour((305, 105), GREEN[:3])


def test_the_exported_png_is_the_canvas_without_handles(ui):
    plain = ui.colour_at((510 + ui.length_of(7), 330))
    ui.click((450, 300))
    assert ui.colour_at((510 + ui.length_of(7), 330)) != plain
    with ui.page.expect_download() as download:
        ui.from_menu("Export PNG")
    image = Image.open(io.BytesIO(download.value.path().read_bytes()))
    corner = ui.page.locator("#canvas").bounding_box()
    for point, colour in [((510 + ui.length_of(7), 330), plain), ((470, 330), ui.colour_at((470, 330)))]:
        x, y = ui.on_screen(point)
        assert list(image.getpixel((int(x - corner["x"]), int(y - corner["y"])))) == colour


def test_a_served_map_may_have_any_name_and_spell_its_tilesets_loosely(page, serve, tmp_path):
    level = (
        '<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">'
        '<tileset firstgid="1" source="../Art/Tiles.TSX"/><tileset firstgid="2" source="gone/beside.tsx"/>'
        '<layer name="Floor" width="2" height="1"><data encoding="csv">1,2</data></layer></map>'
    )
    tiles = '<tileset name="tiles" tilewidth="8" tileheight="8" tilecount="1" columns="1"/>'
    write_files(tmp_path, {"maps/#1 50%.tmx": level, "art/tiles.tsx": tiles, "maps/beside.tsx": tiles})
    ui = Playground(boot(page, serve(tmp_path / "maps" / "#1 50%.tmx")))
    assert ui.names() == ["Floor"]
    assert "beside the map was used" in page.locator("#notices").inner_text()
