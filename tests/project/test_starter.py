"""The game that `pycollide new` writes is played to its end, by keyboard and by touch alone."""

import pytest

from pycollide.cli.main import main
from tests.browser.fingers import Fingers, middle
from tests.browser.texts import watch_text
from tests.support.browser import boot, pixel, run_python, wait_for
from tests.support.servers import plain_file_server

# The game runs only inside `until`, and the input changes only outside it, so no speed matters.
TURNS = """
    import asyncio

    loop.stop()
    [crate] = world.find(group="crates")


    async def until(condition):
        def is_met():
            return eval(condition, globals() | dict(zip("xy", hero.position)))

        def first_update(dt):  # in a loop, whose end of an update forgets the presses
            once.stop()
            update(dt)
            done.set()

        done, once = asyncio.Event(), Loop(first_update, draw)
        await done.wait()
        for _ in range(1200):
            if is_met():
                return draw()
            update(1 / 60)
        raise AssertionError((condition, hero, pose))
"""

LEFT, RIGHT, UP, DOWN, STILL = (-1, 0), (1, 0), (0, -1), (0, 1), (0, 0)
WALK, JUMP, LANDED = False, True, "pose != 'jump'"
ROUTE = [
    (RIGHT, WALK, "x > 200 and y < 177"),  # up the stairs
    (RIGHT, WALK, "y > 300"),  # into the water
    (STILL, WALK, "x < 90 and pose == 'idle'"),
    (RIGHT, WALK, "x > 362"),
    (RIGHT, JUMP, LANDED),
    (RIGHT, WALK, "x > 440"),
    (RIGHT, JUMP, LANDED),  # over the crate
    (RIGHT, WALK, "x > 570"),
    (RIGHT, JUMP, f"{LANDED} and y > 223"),  # the cliff is too high without it
    (LEFT, WALK, "x < 505"),
    (LEFT, JUMP, f"{LANDED} and x < 450"),
    (RIGHT, WALK, "crate.bounds[2] > 575.9"),
    (RIGHT, JUMP, LANDED),
    (RIGHT, JUMP, f"{LANDED} and y < 177"),
    (RIGHT, WALK, "x > 695"),
    (UP, WALK, "pose == 'idle' and y < 81"),  # the ladder
    (DOWN, WALK, "pose == 'climb' and y > 100"),
    (UP, WALK, "pose == 'idle'"),
    *[(LEFT, WALK, "x < 688"), (LEFT, JUMP, LANDED), (LEFT, WALK, "x < 608"), (LEFT, JUMP, LANDED)],  # ledges
    *[(RIGHT, WALK, "x > 576"), (RIGHT, JUMP, LANDED), (RIGHT, WALK, "x > 656"), (RIGHT, JUMP, LANDED)],
    (RIGHT, WALK, "won and score == coins == 8"),
    (STILL, JUMP, "not won and x < 90 and crate.bounds[0] < 470 and len(world.find(group='coins')) == 8"),
]


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    """The starter, changed, built and served under a sub-path."""
    game, host = tmp_path_factory.mktemp("starter") / "my game", tmp_path_factory.mktemp("host")
    assert main(["new", str(game)]) == 0
    (game / "level.tmx").write_text((game / "level.tmx").read_text().replace("#bfe6fa", "#0000ff"))
    assert main(["build", str(game), "-o", str(host / "games" / "mine")]) == 0
    with plain_file_server(host) as root:
        yield f"{root}games/mine/"


def play(page, steer, jump):
    wait_for(page, "loop.frame > 1")
    run_python(page, TURNS)
    for direction, jumps, condition in ROUTE:
        steer(direction)
        if jumps:
            jump()
        wait_for(page, f"tuple(round(part) for part in controls.direction) == {direction}")
        run_python(page, f"await until({condition!r})")


def test_by_keyboard(page, url):
    boot(page, url)
    wait_for(page, "loop.frame > 1")
    head, grass = run_python(page, "[canvas.to_screen((start[0] + 0.5, start[1] + y)) for y in (-12.5, 2.5)]")
    assert [pixel(page, 2, 2), pixel(page, *head), pixel(page, *grass)] == [
        [0, 0, 255, 255],
        [238, 123, 48, 255],
        [108, 194, 74, 255],
    ]
    assert not page.get_by_label("stick").is_visible()
    keys = {LEFT: "ArrowLeft", RIGHT: "ArrowRight", UP: "ArrowUp", DOWN: "ArrowDown"}

    def steer(direction):
        for way, key in keys.items():
            (page.keyboard.down if way == direction else page.keyboard.up)(key)

    play(page, steer, lambda: page.keyboard.press("Space"))

    steer(RIGHT)
    wait_for(page, "controls.direction == (1, 0)")
    places = run_python(page, "update(1 / 60); [hero.pose_at(fraction)[0][0] for fraction in (0, 0.5, 1)]")
    assert [places[1] - places[0], places[2] - places[1]] == pytest.approx([100 / 120] * 2, abs=0.01)

    steer(UP)
    run_python(page, "hero.teleport((696, 100)); await until(\"pose == 'idle'\")")
    stay = "{(update(1 / 60), pose, round(hero.position[1], 1)) for _ in range(60)} == {(None, 'idle', 80)}"
    assert run_python(page, stay)  # at the top of the ladder, with Up still held
    for height in (80, 120):
        run_python(page, f"hero.teleport((696, {height})); update(1 / 60)")
        page.keyboard.press("Space")
        run_python(page, "await until('True'); [update(1 / 60) for _ in range(10)]")
        assert run_python(page, "hero.position[1]") < height - 30
        run_python(page, "await until(\"pose == 'idle'\")")


def test_by_touch_alone(new_page, url):
    page = boot(new_page(viewport={"width": 390, "height": 700}, has_touch=True, is_mobile=True), url)
    fingers = Fingers(page)
    (x, y), button = middle(page.get_by_label("stick")), middle(page.get_by_text("Jump"))

    def jump():
        fingers.put(1, *button)
        fingers.lift(1)
        wait_for(page, "controls.held('Space')")

    text_ends = watch_text(page)
    play(page, lambda way: fingers.put(0, x + 50 * way[0], y + 50 * way[1]), jump)
    assert 100 < max(text_ends().values()) < 320
    assert not [line for line in text_ends() if "Space" in line]

    run_python(page, "hero.teleport((536, 79))")
    fingers.put(0, x + 40, y + 35)  # a thumb that means "right"
    wait_for(page, "controls.direction[1] > 0.6")
    run_python(page, "await until('x > 570')")
    assert run_python(page, "hero.position[1]") < 81
