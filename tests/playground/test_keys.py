"""Keys go where the user expects them to, and fields and the menu answer where the user looks."""

import math

import pytest
from playwright.sync_api import expect
from pytest import approx

import pycollide as pc
from tests.playground.driver import BOX, body
from tests.playground.made_files import GREEN, png


def test_a_game_keeps_its_keys_after_a_click_on_a_button_a_checkbox_or_a_dialog(ui):
    ui.open_example("platformer")
    ui.button("Reset").click()
    ui.button("Play").click()
    expect(ui.fact("On the floor")).to_have_text("Yes")
    ui.press("Space")
    ui.page.wait_for_function("JSON.parse(playground.save()).bodies.at(-1).position[1] < 380")
    ui.button("Reset").click()
    ui.button("Play").click()
    ui.page.locator("#scene-menu").click()
    ui.press("Escape")
    ui.page.get_by_text("Bounding boxes").click()
    ui.page.keyboard.down("ArrowRight")
    ui.page.wait_for_function("JSON.parse(playground.save()).bodies.at(-1).position[0] > 90")
    ui.page.keyboard.up("ArrowRight")
    ui.press("Space")
    expect(ui.field("Bounding boxes")).to_be_checked()


def test_a_slider_hands_the_arrows_back_to_a_game(ui):
    ui.open_example("shooter")
    ui.field("Bullets a frame").click()
    expect(ui.page.locator("#canvas")).to_be_focused()


def test_a_button_reached_by_keyboard_keeps_the_focus(ui):
    ui.press("Shift")
    ui.button("Zoom in").focus()
    ui.press("Space", "Space")
    expect(ui.button("Zoom in")).to_be_focused()


def test_the_first_space_presses_in_draw_and_ray_and_a_space_drag_only_pans(ui):
    ui.field("Snap").check()
    ui.press("5", "Space", "Shift+ArrowRight", "Space")
    expect(ui.page.locator("#hint")).to_contain_text("hits box after 40")
    ui.press("3")
    ui.page.keyboard.down("Space")
    ui.drag((100, 100), (100, 101))
    ui.page.keyboard.up("Space")
    expect(ui.button("Undo")).to_be_disabled()
    ui.press("Space", "Shift+ArrowLeft", "Space", "Shift+ArrowUp", "Space", "Enter")
    assert ui.body("polygon").bounds == (250, 200, 350, 300)


@pytest.mark.parametrize(("label", "shown"), [("X", "150"), ("Name", "ball"), ("Data (JSON)", "")])
def test_escape_in_a_field_gives_up_what_was_typed(ui, label, shown):
    ui.click((150, 300))
    ui.field(label).click()
    ui.page.keyboard.type("77")
    ui.press("Escape")
    ui.settle()
    expect(ui.field(label)).to_have_value(shown)
    expect(ui.button("Undo")).to_be_disabled()


def test_an_error_is_shown_under_its_field(ui):
    ui.click((150, 300))
    ui.type_in("Mass", -1)
    error = ui.page.get_by_role("alert")
    expect(error).to_be_in_viewport(ratio=0.9)
    assert 0 < error.bounding_box()["y"] - ui.field("Mass").bounding_box()["y"] < 45


def test_a_one_way_body_shows_its_solid_side_which_turns_with_it(ui):
    def dark_sides():
        sides = {"top": (450, 240), "right": (510, 300), "bottom": (450, 360), "left": (390, 300)}
        return [side for side, point in sides.items() if max(ui.colour_at(point)[:3]) < 70]

    for angle, sides in [(0, ["top"]), (math.pi / 2, ["right"])]:
        ui.load(BOX | {"one_way": (0, -1), "angle": angle})
        assert dark_sides() == sides
    ui.load(BOX)
    assert dark_sides() == []


def test_the_tiles_of_the_palette_hold_a_ball_up(ui):
    ui.load(body("ball", pc.Circle(0, 0, 10), (308, 280)), gravity=(0, 2000))
    ui.button("Tiles").click()
    place = ui.body("tiles").position
    ui.play_for(20)
    assert ui.body("tiles").position == place and ui.body("ball").position == approx((308, 304), abs=1)


def test_the_file_menu_opens_and_closes_without_the_popover_interface(ui):
    menu = ui.page.locator("#file-menu")
    assert ui.page.locator("[popover], [popovertarget]").count() == 0
    for close in (lambda: ui.press("Escape"), lambda: ui.click((300, 100)), ui.button("File").click):
        ui.button("File").click()
        expect(ui.button("File")).to_have_attribute("aria-expanded", "true")
        expect(menu).to_be_visible()
        close()
        expect(menu).to_be_hidden()
    ui.button("File").focus()
    ui.press("Enter", "Tab", "Enter")
    expect(ui.page.locator("#scene-title")).to_have_text("Untitled")
    expect(menu).to_be_hidden()


def test_letters_are_shortcuts_after_a_drop_down_is_used(ui):
    ui.press("]")
    ui.field("Kind").focus()
    ui.press("p")
    expect(ui.button("Pause")).to_be_visible()
    ui.play_for(2)
    ui.press("k")
    expect(ui.button("Keep this moment")).to_be_disabled()
    assert ui.body("ball").kind == "dynamic"


def test_a_half_drawn_outline_waits_for_a_pan_and_closes_on_the_snap_grid(ui):
    ui.field("Snap").check()
    ui.type_in("Step", 50)
    try:
        ui.button("Draw").click()
        for point in [(115, 115), (200, 100)]:
            ui.click(point)
        ui.button("Pan").click()
        ui.button("Draw").click()
        for point in [(200, 200), (115, 115)]:
            ui.click(point)
        assert ui.body("polygon").shape.area == 5000
    finally:
        ui.type_in("Step", 10)


def test_the_inspector_holds_still_as_the_pair_changes(ui):
    ui.load(BOX | {"kind": "static"}, body("far", pc.Circle(0, 0, 20), (-900, 300), kind="static"))
    ui.press("[")
    expect(ui.page.locator("#pair-empty")).to_be_visible()
    top = ui.field("X").bounding_box()["y"]
    ui.type_in("X", 400)
    expect(ui.page.locator("#pair-note")).to_contain_text("both are static")
    assert ui.field("X").bounding_box()["y"] == top


def test_a_message_goes_with_its_cause(ui, drop):
    drop({"notes.txt": b"hello"})
    expect(ui.page.locator(".notice")).to_contain_text("notes.txt")
    ui.press("]", "ArrowLeft")
    expect(ui.page.locator(".notice")).to_have_count(0)
    ui.type_in("Mass", -1)
    expect(ui.page.locator(".form .error")).to_be_visible()
    ui.button("Undo").click()
    expect(ui.page.locator(".form .error")).to_have_count(0)
    drop({"solid.png": png((4, 4), (GREEN, (0, 0, 4, 4)))})
    expect(ui.page.locator(".notice")).to_contain_text("no transparency")
    ui.button("Undo").click()
    expect(ui.page.locator(".notice")).to_have_count(0)


def test_with_solid_on_a_shape_from_the_palette_stays_out_of_the_floor(ui):
    ui.load(body("floor", pc.Rect(-2000, 0, 4000, 400), (0, 280), kind="static"))
    ui.field("Solid").check()
    ui.drag_from_palette("Circle", (300, 330))
    ui.button("Rect").click()
    assert (ui.body("circle").bounds[3], ui.body("rect").bounds[3]) == pytest.approx((280, 280), abs=0.1)
