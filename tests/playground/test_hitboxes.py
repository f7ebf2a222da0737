"""A sprite's named hitboxes, from drawing them to exporting them."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

import pycollide as pc
from tests.playground.driver import body, run_code
from tests.playground.made_files import sheet
from tests.playground.test_page import serious_findings

FIST = {"name": "fist", "keys": [{"frame": 1, "bounds": {"x": 20, "y": 4, "w": 30, "h": 8}}]}


@pytest.fixture
def hero(ui, drop):
    """Paused on its first frame, with a slice, and in view. Returns where one of its pixels is."""
    ui.load()
    drop(sheet(slices=[FIST]))
    ui.wait_for_body("hero")
    ui.field("Animation").select_option("all frames")
    ui.button("Frame 1").click()
    ui.press("f")
    ui.settle()
    left, top = ui.body("hero").position
    return lambda x, y: (left + x, top + y)


def choose(ui, hitbox):
    ui.page.locator("#hitbox-list button", has_text=hitbox).click()


def download(ui, format, count=1):
    ui.field("Format").select_option(format)
    downloads = []
    ui.page.on("download", note := lambda each: downloads.append(each))
    with ui.page.expect_download(lambda _: len(downloads) == count):
        ui.button("Download").click()
    ui.page.remove_listener("download", note)
    return {each.suggested_filename: each.path().read_bytes() for each in downloads}


def test_hitboxes_are_added_drawn_copied_renamed_and_deleted(ui, hero, axe_source):
    ui.button("Add a hitbox").click()
    ui.drag(hero(2.2, 3.8), hero(12.1, 20))
    ui.button("Copy to next").click()
    ui.drag(hero(6, 10), hero(9, 10))
    ui.drag(hero(15, 20), hero(18, 24))
    ui.type_in("Top", 6)
    ui.type_in("Hitbox name", "<b>kick</b>")
    ui.button("Add a hitbox").click()
    ui.button("Draw a circle").click()
    ui.drag(hero(10, 10), hero(20, 16))
    ui.button("Copy to all").click()
    ui.press(">")
    ui.button("Draw a polygon").click()
    for corner in [(0, 0), (30, 0), (0, 30), (0, 0)]:
        ui.click(hero(*corner))
    ui.press("<", "<")
    ui.button("Trace").click()
    assert serious_findings(ui.page, axe_source) == []
    choose(ui, "body")
    ui.button("Delete hitbox").click()
    ui.reopen()
    fist, kick = pc.Rect(20, 4, 30, 8), "<b>kick</b>"
    assert ui.hitboxes("hero") == [
        {kick: pc.Rect(2, 4, 10, 16), "hit": pc.Polygon([(0, 0), (8, 0), (8, 32), (0, 32)])},
        {"fist": fist, kick: pc.Rect(5, 6, 13, 18), "hit": pc.Circle(15, 15, 5)},
        {"fist": fist, "hit": pc.Polygon([(0, 0), (30, 0), (0, 30)])},
    ]


def test_each_hitbox_has_its_colour_and_the_frame_before_is_a_ghost(ui, hero):
    def is_pink(colour):
        return colour[0] > colour[1] + 60 and colour[2] > colour[1] + 30

    def has_ghost():
        return any(is_pink(ui.colour_at(hero(x / 3, 4))) for x in range(120, 130))

    choose(ui, "fist")
    assert has_ghost()  # of the last frame, which comes before the first
    ui.button("Frame 2").click()
    assert is_pink(ui.colour_at(hero(40, 4))) and not is_pink(ui.colour_at(hero(16, 20)))
    ui.button("Clear").click()
    assert not has_ghost()
    assert [frame.locator(".dot").count() for frame in ui.page.locator("#strip button").all()] == [1, 1, 2]


def test_the_chosen_hitbox_is_tested_against_the_scene_as_the_animation_plays(ui, drop):
    ui.load(body("wall", pc.Rect(0, 0, 40, 200), (328, 0), kind="static"))
    drop(sheet(slices=[FIST]), at=(300, 100))  # only the fist reaches the wall
    ui.wait_for_body("hero")
    choose(ui, "fist")
    for is_red in (True, False, True):
        script = """([point, wanted]) => {
            const [x, y] = playground.toScreen(...point), corner = canvas.getBoundingClientRect();
            const [red, , blue] = canvas.getContext("2d").getImageData(x - corner.x, y - corner.y, 1, 1).data;
            return red > blue + 30 == wanted;
        }"""
        ui.page.wait_for_function(script, arg=[(316, 92), is_red])
    ui.button("Frame 2").click()
    expect(ui.fact("Depth")).to_have_text(f"{ui.body('hero').position[0] + 50 - 328:g}")
    ui.press("<", "Escape")
    ui.click((287, 105))  # on its pixels, in a frame that has no fist
    expect(ui.page.locator("#sprite-name")).to_have_text("hero")


def test_the_slider_leaves_a_frame_that_was_edited(ui, hero):
    ui.field("Hitbox").fill("1")
    ui.type_in("Points", "0,0 8,0 0,32")
    ui.button("Frame 2").click()
    ui.field("Hitbox").fill("0")
    first, *rest = (frame["body"] for frame in ui.hitboxes("hero"))
    assert first == pc.Polygon([(0, 0), (8, 0), (0, 32)]) and {type(shape) for shape in rest} == {pc.Mask}


def test_both_copy_buttons_give_every_frame(ui, hero):
    ui.button("Copy shape as Python").click()
    assert run_code(ui.copied_text())["frames"] == ui.hitboxes("hero")
    ui.button("Copy as Python").click()
    assert list(run_code(ui.copied_text())["frames"].values()) == [ui.hitboxes("hero")]


def test_an_exported_sheet_dropped_back_in_is_the_same_work(ui, hero, drop, chromium):
    ui.field("Hitbox").fill("1")
    ui.type_in("Pivot X", 5)
    ui.type_in("Points", "0,0 8,0 0,32")
    before = json.loads(ui.stored())["pictures"]["images"], ui.hitboxes("hero")
    ui.button("Export").click()
    files = download(ui, "sheet", 2)
    ui.press("Escape")
    ui.load()
    drop(files)
    ui.wait_for_body("hero-sheet")
    assert (json.loads(ui.stored())["pictures"]["images"], ui.hitboxes("hero-sheet")) == before
    expect(ui.field("Animation").locator("option")).to_have_text(["walk", "jump", "all frames"])
    expect(ui.field("Hitbox")).to_have_value("1")


def test_the_scene_is_exported_in_each_format_and_the_format_is_remembered(ui, chromium, tmp_path):
    ui.press("Control+e")
    for format, ending in {"phaser": "json", "godot": "tscn", "convex": "json"}.items():
        (path,) = pc.export(ui.world(), tmp_path / f"Loaded scene-{format}.{ending}", format)
        assert download(ui, format) == {path.name: path.read_bytes()}
    (tmp_path / "tiles.zip").write_bytes(download(ui, "tiled")["Loaded scene-tiled.zip"])
    assert len(zipfile.ZipFile(tmp_path / "tiles.zip").namelist()) == 3
    assert ui.page.evaluate("localStorage['pycollide.export']") == "tiled"
    ui.press("Escape")
    ui.button("Capsule").click()
    ui.from_menu("Export hitboxes")
    expect(ui.field("What")).to_have_value("selection")
    expect(ui.field("Format")).to_have_value("tiled")
    ui.button("Download").click()
    expect(ui.page.locator("#export-notes")).to_contain_text("capsule: round corners")
