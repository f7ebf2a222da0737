"""The arranged scene is the document, and Play runs a copy of it."""

import json

from playwright.sync_api import expect
from pytest import approx

import pycollide as pc
from tests.playground.driver import BALL, BOX, body
from web.model.palette import SHAPES

FLOOR = body("floor", pc.Rect(-300, 0, 600, 40), (350, 500), kind="static")


def let_fall(ui):
    ui.load(BALL, FLOOR, gravity=(0, 600))
    ui.button("Play").click()
    ui.page.wait_for_function("JSON.parse(playground.save()).bodies[0].position[1] > 330")


def test_an_edit_in_a_paused_run_is_one_step_and_reset_returns_to_the_layout_with_it(ui):
    let_fall(ui)
    ui.button("Pause").click()
    fallen = ui.body("ball").position
    ui.type_in("Title", "Drop")
    assert ui.body("ball").position == fallen
    ui.button("Reset").click()
    assert ui.body("ball").position == (150, 300)
    expect(ui.page.locator("#scene-title")).to_have_text("Drop")
    ui.button("Undo").click()
    expect(ui.page.locator("#scene-title")).to_have_text("Loaded scene (2)")
    expect(ui.button("Undo")).to_be_disabled()
    assert ui.body("ball").position == (150, 300)


def test_what_is_stored_after_edits_during_play_is_what_reset_shows(ui):
    let_fall(ui)
    ui.drag((600, 520), (600, 560))
    ui.drag_from_palette("Rect", (450, 100))
    ui.button("Pause").click()
    ui.button("Reset").click()
    shown = json.loads(ui.page.evaluate("playground.save()"))["bodies"]
    places = [(150, 300), approx((350, 540), abs=0.5), approx((450, 100), abs=0.5)]
    assert [body.position for body in ui.world()] == places
    ui.reopen()
    assert json.loads(ui.page.evaluate("playground.save()"))["bodies"] == shown


def test_the_present_moment_can_be_kept(ui):
    expect(ui.button("Keep this moment")).to_be_disabled()
    let_fall(ui)
    ui.button("Keep this moment").click()
    kept = ui.body("ball").position
    ui.play_for(3)
    ui.press("r")
    assert ui.body("ball").position == kept == pc.World.from_json(ui.stored())[0].position != (150, 300)


def test_coins_that_were_taken_are_back_after_an_edit_and_a_reload(ui):
    ui.open_example("platformer")
    ui.page.keyboard.down("ArrowRight")
    ui.page.wait_for_function("playground.stats().bodies <= 16")
    ui.page.keyboard.up("ArrowRight")
    ui.drag((300, 260), (330, 220))
    ui.reopen()
    expect(ui.fact("Coins")).to_have_text("0 of 10")
    assert ui.world().find(name="ledge")[1].position == approx((318, 216), abs=1)


def test_several_bodies_show_mixed_values_and_keep_them(ui):
    ui.load(BALL | {"velocity": (0, 5), "kind": "kinematic", "sensor": True}, BOX | {"velocity": (0, 9)})
    ui.press("Control+a")
    expect(ui.field("Velocity Y")).to_have_attribute("placeholder", "mixed")
    expect(ui.field("Velocity Y")).to_have_value("")
    expect(ui.field("Kind").locator(":checked")).to_have_text("mixed")
    expect(ui.field("Sensor")).to_have_js_property("indeterminate", True)
    ui.field("Velocity Y").focus()
    ui.type_in("Velocity X", 3)
    ui.field("Kind").select_option("kinematic")
    assert [(body.velocity, body.kind) for body in ui.world()] == [
        ((3, 5), "kinematic"),
        ((3, 9), "kinematic"),
    ]


def test_undo_and_redo_take_back_and_return_the_points_being_drawn(ui):
    ui.button("Ring").click()
    ui.button("Draw").click()
    for point in [(100, 50), (200, 50), (200, 150), (50, 200)]:
        ui.click(point)
    ui.press("Control+z")
    ui.button("Undo").click()
    ui.button("Redo").click()
    ui.press("Enter")
    assert ui.names() == ["ball", "box", "ring", "polygon"]
    assert ui.body("polygon").shape.area == approx(5000, rel=0.02)


def test_split_gives_back_names_and_settings_after_a_reload(ui):
    ui.load(BALL | {"mass": 3, "group": "hero"}, BOX | {"kind": "static", "angle": 0.5})
    ui.press("Control+a", "Control+g")
    ui.reopen()
    ui.press("]", "Control+Shift+g")
    ball, box = ui.world()
    assert (ball.name, ball.mass, ball.group, ball.kind) == ("ball", 3, "hero", "dynamic")
    assert (box.name, box.kind, box.angle, box.shape) == ("box", "static", 0.5, pc.Rect(-60, -60, 120, 120))


def test_a_hitbox_slider_that_ends_where_it_began_keeps_an_edited_outline(ui):
    ui.load(body("heart", SHAPES["mask"](), (300, 300)))
    ui.press("]")
    ui.field("Hitbox").fill("4")
    ui.type_in("Points", "0,0 50,0 0,50")
    slider = ui.field("Hitbox")
    slider.click()  # on its thumb, which is in the middle
    assert ui.body("heart").shape.area == 1250
    box = slider.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    ui.page.mouse.down()
    ui.page.mouse.move(x - box["width"] / 2, y, steps=2)
    ui.settle()
    assert isinstance(ui.body("heart").shape, pc.Mask)
    ui.page.mouse.move(x, y, steps=2)
    ui.page.mouse.up()
    assert ui.body("heart").shape.area == 1250
    ui.button("Undo").click()
    assert ui.body("heart").shape.area > 4000


def test_a_field_is_not_rewritten_while_it_is_typed_in(ui):
    ui.load(BALL | {"velocity": (20, 0)})
    ui.press("]", "p")
    ui.field("X").focus()
    ui.press("Control+a")
    shown = ui.field("X").input_value()
    ui.page.wait_for_function(
        "x => JSON.parse(playground.save()).bodies[0].position[0] > x + 10", arg=float(shown)
    )
    ui.page.keyboard.type("500", delay=250)
    ui.press("Enter")
    assert pc.World.from_json(ui.stored())[0].position == (500, 300)


def test_undo_takes_back_an_edit_that_changed_only_the_run(ui):
    ui.load(BALL, gravity=(0, 600))
    ui.press("]")
    ui.type_in("Mass", 5)
    ui.page.locator("#canvas").focus()
    ui.press(*"." * 20)
    falling = ui.body("ball")
    ui.type_in("Velocity Y", 0)
    assert ui.body("ball").velocity == (0, 0) != falling.velocity
    ui.button("Undo").click()
    ball = ui.body("ball")
    assert (ball.mass, ball.position, ball.velocity) == (5, falling.position, falling.velocity)


def test_reset_and_an_undo_that_ends_the_run_both_pause(ui):
    let_fall(ui)
    ui.type_in("Title", "Drop")
    for command in ("Reset", "Undo"):
        ui.page.evaluate("playground.play(true)")
        ui.page.wait_for_function("JSON.parse(playground.save()).bodies[0].position[1] > 301")
        ui.button(command).click()
        expect(ui.button("Play")).to_be_visible()
        assert ui.body("ball").position == (150, 300)


def test_a_mixed_list_of_groups_is_cleared_by_delete(ui):
    ui.load(BALL | {"collides_with": ["a"]}, BOX | {"collides_with": ["b"]})
    ui.press("Control+a")
    ui.field("Collides with").press("Delete")
    ui.press("Enter")
    assert [body.collides_with for body in ui.world()] == [None, None]
