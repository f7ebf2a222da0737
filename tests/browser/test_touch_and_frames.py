"""Fingers, the on-screen controls, and a game inside another site's page."""

import pytest
from playwright.sync_api import expect

from tests.browser.fingers import Fingers, middle
from tests.support.browser import boot, run_python, wait_for, wait_for_start
from tests.support.servers import plain_file_server, write_files

MAIN = """
from pycollide.browser import *

canvas = Canvas()
canvas.center, canvas.zoom = (0, 0), 2
keys = Input(canvas, stick=True, buttons={"Space": "<b>Jump", "x": "Fire"})
jumps = []
loop = Loop(lambda dt: keys.pressed(" ") and jumps.append(dt), lambda: None)
NAMES = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Space", "KeyX", "pointer"]
held = lambda: [name for name in NAMES if keys.held(name)]
"""


@pytest.fixture(scope="module")
def url(serve, tmp_path_factory):
    return serve(write_files(tmp_path_factory.mktemp("touch"), {"main.py": MAIN}))


@pytest.fixture(scope="module")
def phone(new_session_page, url):
    page = new_session_page(viewport={"width": 390, "height": 700}, has_touch=True, is_mobile=True)
    yield boot(page, url)
    page.close()


def test_every_finger_has_a_world_point(phone):
    fingers = Fingers(phone)
    fingers.put(0, 95, 150)
    fingers.put(1, 295, 350)
    fingers.put(1, 235, 390)
    wait_for(phone, "keys.touches == [(-50, -100), (20, 20)] and keys.pointer == (-50, -100)")
    fingers.lift(0)
    wait_for(phone, "keys.touches == [(20, 20)] == [keys.pointer] and held() == ['pointer']")
    fingers.cancel()
    wait_for(phone, "keys.touches == [] == held()")


def test_the_stick_and_the_buttons_hold_keys_at_the_same_time(phone):
    fingers = Fingers(phone)
    x, y = middle(phone.get_by_label("stick"))
    fingers.put(0, x + 25, y)
    wait_for(phone, "held() == ['ArrowRight']")
    assert run_python(phone, "keys.direction") == pytest.approx([0.5, 0])
    fingers.put(1, *middle(phone.get_by_text("<b>Jump")))
    fingers.put(2, *middle(phone.get_by_text("Fire")))
    fingers.put(0, x - 60, y - 80)  # off the stick, which keeps the finger
    wait_for(phone, "held() == ['ArrowLeft', 'ArrowUp', 'Space', 'KeyX'] and jumps")
    assert run_python(phone, "keys.direction") == pytest.approx([-0.6, -0.8])
    assert run_python(phone, "keys.touches") == []
    fingers.put(3, x, y + 40)  # a second finger on the stick
    fingers.lift(3)
    fingers.lift(1)
    wait_for(phone, "held() == ['ArrowLeft', 'ArrowUp', 'KeyX']")
    fingers.cancel()
    wait_for(phone, "held() == [] and keys.direction == (0, 0)")
    assert run_python(phone, "len(jumps)") == 1


def test_the_controls_stay_on_the_canvas(phone):
    phone.set_viewport_size({"width": 700, "height": 390})
    phone.evaluate("document.querySelector('canvas').style.cssText += 'width:500px;height:300px'")
    phone.wait_for_function(
        """() => {
            const { right, bottom } = document.querySelector("[role=button]").getBoundingClientRect();
            return 460 < right && right < 500 && 250 < bottom && bottom < 300;
        }"""
    )
    phone.evaluate("document.querySelector('canvas').style.cssText += 'width:100%;height:100%'")
    phone.set_viewport_size({"width": 390, "height": 700})
    wait_for(phone, "canvas.size == (390, 700)")


def test_in_another_sites_frame_it_takes_the_keys_or_asks_for_a_click(page, url, tmp_path):
    host = f'<link rel="icon" href="data:,"><input><br><iframe src="{url}" width="500" height="400"></iframe>'
    with plain_file_server(write_files(tmp_path, {"index.html": host})) as host_url:
        page.goto(host_url)
    game = page.frames[1]
    wait_for_start(game)
    hint = game.get_by_text("Click to play")
    page.keyboard.press("Space")
    wait_for(game, "len(jumps) == 1")
    expect(hint).to_be_hidden()

    page.click("input")
    expect(hint).to_be_visible()
    page.mouse.click(*middle(hint))
    expect(hint).to_be_hidden()
    page.keyboard.press("Space")
    wait_for(game, "len(jumps) == 2")
