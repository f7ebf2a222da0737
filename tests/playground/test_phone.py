"""A dense, dark, phone-sized screen, worked by touch."""

import math

import pytest
import shapely
from playwright.sync_api import expect
from pytest import approx

from tests.playground.driver import BALL, BOX, Playground, is_red
from tests.playground.test_page import serious_findings
from tests.support.browser import boot


@pytest.fixture(scope="module")
def phone(new_module_page, playground_url):
    options = {"has_touch": True, "is_mobile": True, "device_scale_factor": 2, "color_scheme": "dark"}
    ui = Playground(boot(new_module_page(viewport={"width": 390, "height": 800}, **options), playground_url))
    ui.first_stats = ui.stats()
    return ui


def touch(ui, *moments, end="touchEnd"):
    """Each moment lists where the fingers are on the screen."""
    session = ui.page.context.new_cdp_session(ui.page)
    for index, fingers in enumerate(moments):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(fingers)]
        session.send(
            "Input.dispatchTouchEvent",
            {"type": "touchMove" if index else "touchStart", "touchPoints": points},
        )
        ui.settle()
    session.send("Input.dispatchTouchEvent", {"type": end, "touchPoints": []})
    ui.settle()


def swipe(ui, *points, **options):
    touch(ui, *([ui.on_screen(point)] for point in points), **options)


def test_it_opens_on_a_few_shapes_two_of_them_overlapping(phone):
    assert phone.first_stats["frame"] >= 1
    assert (phone.first_stats["bodies"], phone.first_stats["contacts"]) == (5, 1)


def test_the_page_fits_is_sharp_and_passes_axe(phone, axe_source):
    assert phone.page.evaluate(
        "[canvas.width / canvas.clientWidth, document.documentElement.scrollWidth]"
    ) == [2, 390]
    assert serious_findings(phone.page, axe_source) == []


def test_a_finger_drags_and_turns_without_scrolling_the_page(phone):
    phone.load(BALL, BOX)
    swipe(phone, (150, 300), (250, 200), (380, 280))
    assert phone.body("ball").position == approx((380, 280), abs=2)
    assert is_red(phone.colour_at((480, 330))) and phone.page.evaluate("scrollY") == 0
    swipe(phone, (480, 330))
    swipe(phone, (450, 240 - phone.length_of(29)), (550, 200), (600, 300))
    assert phone.body("box").angle == approx(math.pi / 2, abs=0.03)


def test_a_cancelled_touch_puts_the_body_back(phone):
    phone.load(BALL, BOX)
    swipe(phone, (150, 300), (250, 200), (260, 100), end="touchCancel")
    assert phone.body("ball").position == (150, 300)


def test_two_fingers_zoom_and_move_nothing(phone):
    phone.load(BALL, BOX)
    (x, y), unit = phone.on_screen((450, 300)), phone.length_of(1)
    touch(phone, *([(x - spread, y), (x + spread, y)] for spread in (20, 30, 40)))
    assert phone.length_of(1) == approx(unit / 2, rel=0.02)
    assert phone.body("box").position == (450, 300)


def test_a_finger_drags_a_shape_from_the_palette(phone):
    phone.load(BOX)
    tile = phone.button("Circle").bounding_box()
    x, y = tile["x"] + 20, tile["y"] + 20
    touch(phone, [(x, y)], [(x, y + 60)], [phone.on_screen((200, 300))])
    assert phone.body("circle").position == approx((200, 300), abs=2)


def test_the_platformer_has_buttons(phone):
    phone.open_example("platformer")
    expect(phone.fact("On the floor")).to_have_text("Yes")
    start, button = phone.body("player").position, phone.button("Go right").bounding_box()
    touch(phone, *[[(button["x"] + 20, button["y"] + 20)]] * 3)
    assert phone.body("player").position[0] > start[0]


def test_pinball_has_its_own_names_for_the_buttons(phone):
    phone.open_example("pinball")
    for name in ("Left flipper", "Right flipper", "Both flippers"):
        expect(phone.button(name)).to_have_text(name.split()[0])
    assert (
        phone.button("Left flipper").bounding_box()["x"]
        < 30
        < 300
        < phone.button("Right flipper").bounding_box()["x"]
    )
    phone.page.evaluate("playground.play(false)")


def test_a_drag_along_the_palette_scrolls_it_and_adds_a_shape_if_it_goes_on_to_the_canvas(phone):
    phone.load(BOX)
    tile = phone.button("Circle").bounding_box()
    x, y = tile["x"] + 20, tile["y"] + 20
    touch(phone, [(x, y)], [(x - 40, y + 2)], [(x - 100, y + 5)])
    assert phone.names() == ["box"] and phone.button("Circle").bounding_box()["x"] == approx(tile["x"] - 100)
    touch(phone, [(x - 100, y)], [(x - 140, y + 5)], [(x - 180, y + 15)], [phone.on_screen((200, 300))])
    assert phone.body("circle").position == approx((200, 300), abs=2)


@pytest.mark.parametrize("size", [(320, 568), (390, 800), (568, 320), (740, 360), (900, 400)], ids=str)
def test_on_a_small_screen_the_canvas_has_room_and_nothing_is_hidden_or_covered(phone, size):
    phone.page.set_viewport_size({"width": size[0], "height": size[1]})
    try:
        phone.load(*(BALL | {"position": (x, 0)} for x in range(60)))
        expect(phone.page.locator("#export-top")).to_be_hidden()  # here it is in the File menu alone
        shown = "#top > button:not(#export-top), #kept, #transport > button, #counts"
        boxes = phone.page.locator(shown).evaluate_all("all => all.map(one => one.getBoundingClientRect())")
        boxes = [shapely.box(box["left"], box["top"], box["right"], box["bottom"]) for box in boxes]
        assert all(box.area > 300 and shapely.box(0, 0, *size).covers(box) for box in boxes)
        assert shapely.union_all(boxes).area == approx(sum(box.area for box in boxes), abs=1)
        spills = "all => all.filter(one => one.scrollWidth > one.clientWidth).map(one => one.id)"
        assert phone.page.locator("html, #kept, #counts").evaluate_all(spills) == []
        expect(phone.page.locator("#kept")).to_have_text("Saved in this browser")
        canvas = phone.page.locator("#canvas").bounding_box()
        assert min(canvas["width"], canvas["height"]) > 260
    finally:
        phone.page.set_viewport_size({"width": 390, "height": 800})
