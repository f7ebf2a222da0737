"""The frame loop, keys, the pointer and events."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import expect_errors, run_python, wait_for


@pytest.fixture
def page(blank):
    run_python(blank, "steps = []; loop = Loop(steps.append, lambda: None, rate=50)")
    yield blank
    run_python(blank, "loop.stop()")


def test_every_update_has_the_same_step(page):
    wait_for(page, "len(steps) > 5")
    assert set(run_python(page, "steps")) == {0.02}


@pytest.mark.parametrize("frames_a_second", [30, 60, 144])
def test_the_screens_rate_does_not_change_the_games_speed(page, frames_a_second):
    code = f"""
        loop.stop()
        loop = Loop(steps.append, lambda: None, rate=10)
        steps.clear()
        for frame in range(3 * {frames_a_second}):
            js.cancelAnimationFrame(loop._request)
            loop._tick(frame * 1000 / {frames_a_second})
        len(steps)
    """
    assert run_python(page, code) in (30, 31)


@pytest.mark.parametrize("frames_a_second", [50, 60, 75, 144])
def test_with_the_fraction_a_steady_body_moves_as_far_in_every_frame(page, frames_a_second):
    code = f"""
        loop.stop()
        world, seen = pc.World(), []
        body = world.add(pc.Circle(0, 0, 1), velocity=(100, 0))
        loop = Loop(world.step, lambda: seen.append(body.pose_at(loop.fraction)[0][0]), rate=6)
        for frame in range(100):
            js.cancelAnimationFrame(loop._request)
            loop._tick(frame * 4000 / {frames_a_second})
        np.diff(seen)
    """
    assert run_python(page, code) == pytest.approx([400 / frames_a_second] * 99)


def test_a_long_gap_between_frames_is_not_caught_up(page):
    """A hidden tab gets no animation frames. Neither does a page that is kept busy."""
    code = """
        import time
        await frames(2)
        before = len(steps)
        end = time.monotonic() + 1.5
        while time.monotonic() < end:
            pass
        await frames(2)
        len(steps) - before
    """
    assert 1 <= run_python(page, code) <= 12  # of the 75 that were missed


def test_slow_updates_slow_the_game_but_every_one_is_drawn(page):
    code = """
        import time
        loop.stop()
        steps.clear()

        def slow(dt):
            steps.append(dt)
            end = time.monotonic() + 3 * dt
            while time.monotonic() < end:
                pass

        loop = Loop(slow, lambda: None)
        await frames(6)
        len(steps), loop.frame
    """
    updates, frames = run_python(page, code)
    assert updates == frames > 0


def test_a_paused_loop_asks_for_no_frames_until_told(page):
    code = """
        loop.paused = True
        await frames(3)
        before = len(steps), loop.frame
        await frames(5)
        idle = len(steps) - before[0], loop.frame - before[1], loop._request
        loop.redraw(), loop.redraw()
        await frames(5)
        idle, (len(steps) - before[0], loop.frame - before[1])
    """
    assert run_python(page, code) == [[0, 0, None], [0, 1]]
    run_python(page, "steps.clear(); loop.paused = False")
    wait_for(page, "steps")


def test_an_exception_pauses_the_loop_and_shows_as_text(page):
    expect_errors(page, "ValueError")
    run_python(page, "loop.stop(); loop = Loop(lambda dt: int('<b>one</b>'), lambda: None)")
    expect(page.get_by_role("alert")).to_contain_text("'<b>one</b>'")
    assert run_python(page, "loop.paused")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_on_error_takes_the_exception_instead(page):
    run_python(page, "loop.stop(); seen = []; loop = Loop(print, lambda: 1 / 0, on_error=seen.append)")
    wait_for(page, "seen and isinstance(seen[0], ZeroDivisionError)")


def test_keys_are_held_until_released_and_pressed_once(page):
    run_python(page, "loop.paused = True; keys = Input(canvas)")
    page.keyboard.down("a")
    page.keyboard.down("a")  # auto-repeat
    state = "keys.pressed('A'), keys.pressed('a'), keys.held('KeyA'), keys.held('b')"
    assert run_python(page, state) == [True, False, True, False]
    page.keyboard.down("Shift")
    page.keyboard.up("A")
    page.keyboard.up("Shift")
    assert not run_python(page, "keys.held('a')")

    page.keyboard.down("ArrowLeft")
    page.evaluate("dispatchEvent(new Event('blur'))")
    assert run_python(page, "keys.pressed('ArrowLeft'), keys.held('ArrowLeft')") == [True, False]
    page.keyboard.up("ArrowLeft")


def test_a_tap_between_updates_is_seen_by_exactly_one(page):
    code = """
        loop.stop()
        keys, seen = Input(canvas), []
        loop = Loop(lambda dt: seen.append(keys.held("Space")), lambda: None)
        loop.paused = True
        seen.clear()
    """
    run_python(page, code)
    page.keyboard.press("Space")
    run_python(page, "loop.paused = False")
    wait_for(page, "len(seen) >= 3")
    assert run_python(page, "seen[:3]") == [True, False, False]


def test_typing_in_a_field_is_not_game_input(page):
    run_python(page, "loop.paused = True; keys = Input(canvas)")
    page.evaluate("document.body.appendChild(document.createElement('input')).focus()")
    page.keyboard.type("a b")
    assert page.locator("input").input_value() == "a b"
    assert not run_python(page, "keys.held('a', ' ')")
    page.evaluate("document.querySelector('input').remove()")


CONTROLS = """() => {
    document.body.insertAdjacentHTML("beforeend", `<p style="position:fixed;top:0">
        <button onclick="clicks++"><b>Mute</b></button><label><input type="checkbox">Music</label>
        <input type="range" aria-label="Volume"></p>`);
    window.clicks = 0;
}"""
STATES = "[clicks, ...[...document.querySelectorAll('p input')].map((each) => each.checked || each.value)]"
KEYS = ["Space", "Enter", "ArrowLeft", "a"]


@pytest.mark.parametrize("control", ["button b", "label", "[type=range]"])
def test_after_a_click_on_a_control_the_keys_are_the_games(page, control):
    run_python(page, "loop.paused = True; keys = Input(canvas)")
    page.evaluate(CONTROLS)
    page.click(control)
    before = page.evaluate(STATES)
    for key in KEYS:
        page.keyboard.press(key)
    assert run_python(page, f"[keys.pressed(key) for key in {KEYS}]") == [True] * 4
    assert page.evaluate(STATES) == before
    page.evaluate("document.querySelector('body > p').remove()")


def test_a_button_reached_with_tab_keeps_the_keys_that_work_it(page):
    run_python(page, "loop.paused = True; keys = Input(canvas)")
    page.evaluate(CONTROLS)
    page.click("button b")
    for key in ["Tab", "Shift+Tab", *KEYS]:
        page.keyboard.press(key)
    assert run_python(page, f"[keys.pressed(key) for key in {KEYS}]") == [False, False, True, True]
    assert page.evaluate("clicks") == 3
    page.evaluate("document.querySelector('body > p').remove()")


@pytest.mark.parametrize(
    ("keys", "direction"),
    [
        (["ArrowUp"], [0, -1]),
        (["d", "ArrowRight"], [1, 0]),
        (["a", "d"], [0, 0]),
        (["a", "s"], [-(0.5**0.5), 0.5**0.5]),
    ],
)
def test_arrows_and_wasd_give_a_direction(page, keys, direction):
    run_python(page, "loop.paused = True; keys = Input(canvas)")
    for key in keys:
        page.keyboard.press(key)
    assert run_python(page, "keys.direction") == pytest.approx(direction)


def set_gamepad(page, axes, down, mapping="standard"):
    """A headless browser has no gamepad to plug in, so the page is given one's readings."""
    script = """([axes, down, mapping]) => {
        const buttons = Array.from({ length: 17 }, (_, index) => ({ pressed: down.includes(index) }));
        navigator.getGamepads = () => [null, axes && { connected: true, mapping, axes, buttons }, null, null];
    }"""
    page.evaluate(script, [axes, down, mapping])


def test_a_gamepad_holds_arrows_and_buttons(page):
    code = """
        loop.stop()
        keys, seen = Input(canvas, buttons=["Space", "KeyZ"]), []
        loop = Loop(lambda dt: seen.append(keys.pressed("z")), lambda: None)
    """
    run_python(page, code)
    names = ["ArrowLeft", "ArrowRight", "ArrowUp", " ", "KeyZ", "GamepadB", "GamepadStart"]
    for axes, down, direction, held in [
        ([0.1, -0.2, 1, 1], [], [0, 0], []),
        ([0.625, 0, 0, 0], [1, 9], [0.5, 0], ["ArrowRight", "KeyZ", "GamepadB", "GamepadStart"]),
        ([-0.8, -0.6, 0, 0], [1], [-0.8, -0.6], ["ArrowLeft", "ArrowUp", "KeyZ", "GamepadB"]),
        ([0, 0, 0, 0], [0, 12], [0, -1], ["ArrowUp", " "]),
        (None, [], [0, 0], []),
    ]:
        set_gamepad(page, axes, down)
        run_python(page, "count = len(seen)")
        wait_for(page, "len(seen) > count + 1")
        assert run_python(page, f"[name for name in {names} if keys.held(name)]") == held
        assert run_python(page, "keys.direction") == pytest.approx(direction)
    assert run_python(page, "sum(seen)") == 1
    page.evaluate("delete navigator.getGamepads")


def test_a_pad_of_unknown_layout_does_nothing_by_itself(page):
    run_python(page, "loop.paused = True; keys = Input(canvas)")
    for axes, down, state in [
        ([-1, -1], [12, 14], [[0, 0], False]),
        ([0, 0], [0, 14], [[0, 0], True]),
        ([1, 0], [], [[1, 0], False]),
    ]:
        set_gamepad(page, axes, down, mapping="")
        assert run_python(page, "keys.direction, keys.pressed('GamepadA')") == state
    page.evaluate("delete navigator.getGamepads")


def test_a_release_is_seen_once_when_the_last_source_lets_go(page):
    run_python(page, "loop.paused = True; keys = Input(canvas)")
    state = "keys.released('ArrowUp'), keys.released('ArrowUp')"
    set_gamepad(page, [0, 0], [12])
    assert run_python(page, state) == [False, False]
    page.keyboard.press("ArrowUp")
    assert run_python(page, state) == [False, False]
    page.evaluate("delete navigator.getGamepads")
    assert run_python(page, state) == [True, False]


def test_a_key_let_go_under_command_is_not_held(page):
    """macOS sends no release for it."""
    run_python(page, "loop.paused = True; keys = Input(canvas)")
    page.keyboard.down("Shift")
    page.keyboard.down("ArrowRight")
    page.keyboard.press("Meta")
    state = "keys.pressed('ArrowRight'), keys.held('ArrowRight'), keys.held('Shift')"
    assert run_python(page, state) == [True, False, True]
    page.keyboard.down("ArrowRight")  # a repeat: it was down after all
    assert run_python(page, state) == [False, True, True]
    page.keyboard.up("ArrowRight")
    page.keyboard.up("Shift")


@pytest.mark.parametrize("order", ["lrlr", "lrrl", "rllr", "rlrl"])
def test_each_mouse_button_is_seen_whatever_the_other_does(page, order):
    run_python(page, "loop.paused = True; keys = Input(canvas); keys.held('pointer2')")
    page.evaluate("addEventListener('contextmenu', (event) => (window.hasMenu = !event.defaultPrevented))")
    page.mouse.move(50, 50)
    down = set()
    for letter in order:
        down ^= {letter}
        (page.mouse.down if letter in down else page.mouse.up)(button={"l": "left", "r": "right"}[letter])
        code = (
            "[(keys.pressed(name), keys.released(name), keys.held(name)) for name in ('pointer', 'pointer2')]"
        )
        expected = [[each == letter in down, each == letter not in down, each in down] for each in "lr"]
        assert run_python(page, code) == expected
    assert page.evaluate("hasMenu") is False


def test_each_turn_of_the_wheel_is_seen_by_one_update(page):
    code = "loop.stop(); keys, seen = Input(canvas), []; loop = Loop(lambda dt: seen.append(keys.wheel), str)"
    run_python(page, code)
    page.mouse.move(50, 50)
    page.evaluate("window.turned = 0; addEventListener('wheel', (event) => (turned += event.deltaY))")
    for pixels in (400, -100):
        page.mouse.wheel(0, pixels)
    wait_for(page, "js.turned > 0 and sum(seen) == js.turned / 100 and seen[-9:] == [0] * 9")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("held('left')", "there is no key 'left'; did you mean 'ArrowLeft'"),
        ("pressed('a', 'spacebar')", "did you mean 'Space'"),
        ("released('ArowUp')", "did you mean 'ArrowUp'"),
        ("held('jump')", "there is no key 'jump'; names are like"),
        ("held(['a'])", "TypeError: give each key's name as text"),
    ],
)
def test_a_name_that_is_no_key_is_an_error(page, call, message):
    fine = "'é', ' ', 'F11', 'numpad5', 'Digit0', 'IntlRo', 'MediaPlayPause', 'GamepadLB', 'Dash'"
    assert not run_python(page, f"keys = Input(canvas, buttons=['dash']); keys.held({fine})")
    with pytest.raises(RuntimeError, match=message):
        run_python(page, f"keys.{call}")


def test_without_a_touch_screen_there_are_no_controls_on_it(page):
    run_python(page, "Input(canvas, stick=True, buttons=['Space'])")
    expect(page.get_by_label("stick").last).to_be_hidden()
    expect(page.get_by_label("Space").last).to_be_attached()
    expect(page.get_by_text("Click to play")).to_have_count(0)
    with pytest.raises(RuntimeError, match="TypeError: buttons must be names of keys"):
        run_python(page, "Input(canvas, buttons=[32])")


def test_the_pointer_is_in_world_units_and_follows_the_camera(page):
    run_python(page, "loop.paused = True; keys = Input(canvas); canvas.center, canvas.zoom = (0, 0), 2")
    page.mouse.move(300, 100)
    page.mouse.down()
    assert run_python(page, "keys.pointer, keys.pressed('pointer'), keys.held('pointer')") == [
        [50, -25],
        1,
        1,
    ]
    page.mouse.up()
    assert run_python(page, "canvas.center = (10, 0); keys.pointer, keys.held('pointer')") == [[60, -25], 0]


def test_a_listener_may_be_async_and_may_stop_itself(page):
    code = """
        clicks = []

        async def on_click(event):
            stop()
            await asyncio.sleep(0)
            clicks.append(event.clientX)
            raise KeyError("in a handler")

        stop = listen("canvas", "click", on_click)
    """
    expect_errors(page, "in a handler")
    run_python(page, code)
    page.mouse.click(30, 20)
    page.mouse.click(50, 20)
    page.get_by_role("button", name="Dismiss").click()
    assert run_python(page, "stop(); clicks") == [30]
