"""Editing through real pointer and key events."""

import math

import pytest
from playwright.sync_api import expect
from pytest import approx

import pycollide as pc
from tests.playground.driver import BALL, BOX, body, is_blue, is_red
from web.model.palette import SHAPES


def test_a_drag_into_another_shape_turns_both_red_and_shows_the_way_out(ui):
    assert is_blue(ui.colour_at((480, 330)))
    ui.drag((160, 310), (380, 310))
    assert ui.body("ball").position == approx((370, 300), abs=0.2)  # it keeps the grab offset
    assert ui.stats()["contacts"] == 1
    assert is_red(ui.colour_at((480, 330))) and is_red(ui.colour_at((372, 325)))
    assert max(ui.colour_at((400, 300))[:3]) < 90  # the contact point, halfway between 390 and 410
    expect(ui.fact("Depth")).to_have_text("20")
    expect(ui.fact("Push-out")).to_have_text("(-20, 0)")
    expect(ui.page.locator("#contacts")).to_have_text("ball · boxdepth 20")
    ghost, paper = ui.colour_at((318, 310)), ui.colour_at((280, 310))
    assert ghost[1] - ghost[0] > paper[1] - paper[0] + 4


def test_the_three_verdicts_show_a_false_positive(ui):
    ui.drag((150, 300), (355, 205))  # 35 * sqrt(2) from the corner: the boxes overlap, the circles do not
    expect(ui.page.locator("#verdicts b")).to_have_text(["False hit", "Miss", "Miss"])
    assert float(ui.fact("Gap").inner_text()) == approx(35 * math.sqrt(2) - 40, abs=0.2)
    ui.drag((355, 205), (340, 300))
    expect(ui.page.locator("#verdicts b")).to_have_text(["Miss", "False hit", "Miss"])


def test_every_palette_shape_can_be_dragged_in_and_collides(ui):
    kinds = set()
    for name in SHAPES:
        ui.drag_from_palette(name.title(), (505, 300))
        kinds.add(type(ui.body(name).shape))
        assert ui.stats()["contacts"] == 1, name
        ui.press("Delete")
    assert kinds == {
        kind for kind in vars(pc).values() if isinstance(kind, type) and pc.Shape in kind.__mro__[1:]
    }


def test_a_palette_drag_that_ends_off_the_canvas_adds_nothing(ui):
    ui.button("Rect").hover()
    ui.page.mouse.down()
    ui.page.mouse.move(*ui.on_screen((100, 100)), steps=2)
    assert ui.stats()["bodies"] == 3
    ui.page.mouse.move(20, 20)
    ui.page.mouse.up()
    assert ui.names() == ["ball", "box"]


def test_handles_resize_and_turn(ui):
    ui.click((450, 300))
    pad = ui.length_of(7)
    ui.drag((510 + pad, 360 + pad), (550 + pad, 340 + pad))
    assert ui.body("box").bounds == approx((390, 240, 550, 340), abs=0.2)
    ui.page.keyboard.down("Shift")
    ui.drag((470, 240 - ui.length_of(29)), (600, 200), (600, 296))
    ui.page.keyboard.up("Shift")
    assert ui.body("box").angle == approx(math.pi / 2)


def test_undo_redo_and_escape(ui):
    before = ui.page.evaluate("playground.save()")
    ui.drag((150, 300), (200, 100))
    moved = ui.page.evaluate("playground.save()")
    ui.drag((200, 100), (300, 500), release=False)
    ui.press("Escape")
    ui.page.mouse.up()
    assert ui.page.evaluate("playground.save()") == moved != before
    for key, expected in [
        ("Control+z", before),
        ("Control+Shift+z", moved),
        ("Meta+z", before),
        ("Control+y", moved),
    ]:
        ui.press(key)
        assert ui.page.evaluate("playground.save()") == expected
    expect(ui.button("Redo")).to_be_disabled()


def test_marquee_duplicate_combine_split_and_delete(ui):
    ui.drag((50, 150), (420, 420))
    ui.press("Control+d")
    assert ui.names() == ["ball", "box", "ball 2", "box 2"]
    ui.button("Combine").click()
    assert ui.body("compound").bounds == approx((130, 260, 530, 380))
    assert isinstance(ui.body("compound").shape, pc.Compound)
    ui.button("Split").click()
    assert ui.names() == ["ball", "box", "ball 2", "box 2"]
    ui.click((120, 290), button="left")
    ui.page.keyboard.down("Shift")
    ui.click((400, 250))
    ui.page.keyboard.up("Shift")
    ui.press("Delete")
    assert [body.position for body in ui.world()] == [approx((170, 320)), approx((470, 320))]


def test_a_polygon_is_drawn_and_its_points_are_edited(ui):
    ui.field("Snap").check()
    ui.button("Draw").click()
    for point in [(101, 52), (299, 48), (302, 201), (198, 103), (99, 198), (100, 50)]:
        ui.click(point)
    assert ui.body("polygon").placed.area == approx(200 * 150 - 200 * 100 / 2)
    ui.double_click((200, 70))
    ui.drag((200, 100), (200, 200))
    assert ui.body("polygon").placed.area == approx(200 * 150)
    ui.drag((200, 50), (200, 20))  # a midpoint becomes a new point
    assert ui.body("polygon").placed.area == approx(200 * 150 + 200 * 30 / 2)
    ui.drag((200, 20), (200, 250))
    expect(ui.page.locator("#hint")).to_contain_text("would cross itself")
    ui.press("Delete")
    assert ui.body("polygon").placed.area == approx(200 * 150)


def test_an_outline_that_crosses_itself_is_refused_and_can_be_mended(ui):
    ui.press("3")
    for point in [(100, 50), (200, 150), (200, 50), (100, 150)]:
        ui.click(point)
    ui.press("Enter")
    expect(ui.page.get_by_role("alert")).to_contain_text("cross")
    ui.press("Backspace", "Enter")
    assert ui.body("polygon").shape.area == approx(5000, rel=0.01)


def test_a_click_switches_a_cell_of_a_scaled_and_turned_tile_map(ui):
    tiles = pc.TileMap([[1, 1, 1], [1, 1, 0]], 20).transformed((10, 0), scale=3)
    ui.load(body("map", tiles, (400, 100), angle=math.pi / 2))
    ui.press("]", "Enter")
    ui.click((310, 260))
    ui.click((370, 200))
    assert ui.body("map").shape.grid.tolist() == [[1, 0, 1], [1, 1, 1]]


def test_solid_dragging_slides_along_other_shapes(ui):
    ui.field("Solid").check()
    ui.drag((150, 300), (440, 300), (440, 340))
    assert ui.body("ball").position == approx((350, 340), abs=0.2)


def test_the_inspector_writes_every_setting_exactly(ui):
    ui.click((150, 300))
    typed = {
        "Name": "<b>hero</b>", "X": 123.456789, "Y": -7, "Radius": 12.5, "Angle °": 90, "Group": "player",
        "Collides with": "wall, coin", "Velocity X": 3, "Velocity Y": 4, "Spin °/s": 180, "Mass": 2.5,
        "Restitution": 0.5, "Friction": 0.25, "Gravity scale": 0, "Data (JSON)": '{"lives": 3}',
    }  # fmt: skip
    for label, value in typed.items():
        ui.type_in(label, value)
    ui.field("Kind").select_option("Kinematic")
    ui.field("One-way").select_option("Solid from above")
    ui.field("Sensor").check()
    ui.field("Enabled").uncheck()
    hero = ui.body("<b>hero</b>")
    assert (hero.position, hero.shape, hero.angle) == ((123.456789, -7), pc.Circle(0, 0, 12.5), math.pi / 2)
    assert (hero.group, hero.collides_with, hero.data) == ("player", {"wall", "coin"}, {"lives": 3})
    assert (hero.velocity, hero.spin, hero.mass, hero.gravity_scale) == ((3, 4), math.pi, 2.5, 0)
    assert (hero.restitution, hero.friction, hero.one_way) == (0.5, 0.25, (0, -1))
    assert (hero.kind, hero.sensor, hero.enabled) == ("kinematic", True, False)
    expect(ui.page.locator("#pair-names")).to_have_text("<b>hero</b> and box")


@pytest.mark.parametrize(("value", "message"), [("-5", "must not be negative"), ("", "enter a number")])
def test_a_bad_number_is_refused_with_its_cause(ui, value, message):
    ui.click((150, 300))
    ui.type_in("Radius", value)
    expect(ui.page.get_by_role("alert")).to_contain_text(message)
    expect(ui.field("Radius")).to_have_value("40")
    expect(ui.button("Undo")).to_be_disabled()


def test_a_half_typed_number_goes_to_the_body_it_was_typed_for(ui):
    ui.click((150, 300))
    ui.half_type("Y", 111)
    ui.click((450, 300))
    assert [body.position for body in ui.world()] == [(150, 111), (450, 300)]


def test_zoom_keeps_the_point_under_the_pointer_and_space_pans(ui):
    place, unit = ui.on_screen((450, 300)), ui.length_of(1)
    ui.page.mouse.move(*place)
    ui.page.mouse.wheel(0, -120)
    ui.settle()
    assert ui.length_of(1) < unit * 0.9
    assert ui.on_screen((450, 300)) == approx(place, abs=0.5)
    ui.page.keyboard.down("Space")
    ui.page.mouse.down()
    ui.page.mouse.move(place[0] - 80, place[1] + 30)
    ui.page.mouse.up()
    ui.page.keyboard.up("Space")
    assert ui.on_screen((450, 300)) == approx((place[0] - 80, place[1] + 30), abs=0.5)
    assert ui.body("box").position == (450, 300)


def test_ray_and_sweep_tools_report_the_first_hit(ui):
    ui.field("Snap").check()
    ui.button("Ray").click()
    ui.drag((250, 280), (650, 280))
    expect(ui.page.locator("#hint")).to_have_text(
        "The ray hits box after 140, at (390, 280), with normal (-1, 0)."
    )
    ui.button("Sweep").click()
    ui.drag((150, 300), (650, 300))
    expect(ui.page.locator("#hint")).to_have_text(
        "The sweep hits box after 200, at time 0.4, with normal (-1, 0)."
    )
    assert ui.body("ball").position == (150, 300)


def test_the_keyboard_alone_adds_moves_turns_draws_and_casts(ui):
    ui.button("Rect").focus()
    ui.press("Enter", "Shift+ArrowUp", "ArrowRight", "e")
    assert (ui.body("rect").position, ui.body("rect").angle) == (approx((351, 290)), approx(math.radians(15)))
    ui.press("]", "}", "Delete")
    assert ui.names() == ["rect"]
    ui.field("Snap").focus()
    ui.press("Space", "3")
    ui.page.locator("#canvas").focus()
    ui.press("Shift+ArrowLeft", "Space", "Shift+ArrowLeft", "Space", "Shift+ArrowUp", "Space", "Enter")
    assert ui.body("polygon").bounds == (150, 200, 250, 300)
    ui.press("5", "Shift+ArrowLeft", "Space", "Shift+ArrowRight", "Space")
    expect(ui.page.locator("#hint")).to_contain_text("hits polygon after 50")


@pytest.mark.parametrize(
    "overlay", ["Names", "Bounding boxes", "Bounding circles", "Convex pieces", "Overlapping pixels"]
)
def test_each_overlay_draws(ui, overlay):
    ui.load(BOX, body("heart", SHAPES["mask"](), (380, 300), angle=0.3))
    before = ui.page.evaluate("canvas.toDataURL()")
    ui.field(overlay).check()
    ui.settle()
    assert ui.page.evaluate("canvas.toDataURL()") != before
    ui.field(overlay).uncheck()
    ui.settle()
    assert ui.page.evaluate("canvas.toDataURL()") == before


def test_play_pause_step_and_reset(ui):
    ui.load(BALL | {"velocity": (60, 0)}, BOX)
    ui.button("Step").click()
    assert ui.body("ball").position == approx((151, 300))
    ui.button("Play").click()
    ui.page.wait_for_function("JSON.parse(playground.save()).bodies[0].position[0] > 155")
    ui.button("Pause").click()
    paused = ui.body("ball").position
    ui.settle()
    assert ui.body("ball").position == paused
    ui.button("Reset").click()
    assert ui.body("ball").position == (150, 300)
