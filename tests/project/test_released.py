"""Programs written for each release, kept in released/ under its commit. They never change."""

import math
import re
import runpy
import shutil
from pathlib import Path

import pytest

import pycollide as pc
from pycollide.cli.main import main
from tests.support.browser import boot, pixel, run_python, wait_for
from tests.support.servers import plain_file_server

FIRST, SECOND = (Path(__file__).with_name("released") / commit for commit in ("16f658a", "f3b6ae8"))


def test_the_server_loop_prints_what_it_did(capsys):
    """Both releases had the same one."""
    runpy.run_path(str(FIRST / "server_loop.py"), run_name="__main__")
    assert capsys.readouterr().out.splitlines() == [
        "tick 0: bob hits pillar",
        "tick 18: ada takes the hill",
        "tick 29: bob hits ada",
        "replay matches: True",
    ]


def test_the_first_starter_builds_and_plays(page, tmp_path):
    game = shutil.copytree(FIRST / "game", tmp_path / "game")
    assert main(["build", str(game), "-o", str(tmp_path / "site")]) == 0
    with plain_file_server(tmp_path / "site") as url:
        boot(page, url)
        wait_for(page, "on_floor")
        assert run_python(page, "player.position") == pytest.approx([80, 11 * 32 - 20], abs=0.1)
        assert pixel(page, *run_python(page, "canvas.to_screen(player.position)")) == [0xE4, 0x57, 0x2E, 255]
        page.keyboard.press("ArrowUp")
        wait_for(page, "player.position[1] < 300")
        wait_for(page, "on_floor")
        page.keyboard.down("ArrowRight")
        wait_for(page, "score == 3")  # two coins on the flat, and one up the slope


@pytest.mark.parametrize("samples", sorted(SECOND.glob("manual/*.py")), ids=lambda path: path.stem)
def test_the_samples_of_the_manual_still_hold(samples, tmp_path, monkeypatch):
    """They assert what their page said. Of that, the changelog takes back only a scene's version."""
    monkeypatch.chdir(tmp_path)
    code = re.sub(r'(?<=\["version"\] == )[12]', "3", samples.read_text(encoding="utf-8"))
    exec(compile(code, samples, "exec"), {"__name__": "__main__"})


def test_the_pymunk_example_topples_its_shape(capsys):
    world = runpy.run_path(str(SECOND / "examples/pymunk_engine.py"), run_name="__main__")["world"]
    assert "a ray hits the gallows" in capsys.readouterr().out
    assert abs(world.find(name="gallows")[0].angle) > 0.3


def test_the_pygame_example_walks_round_its_rock(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    example = runpy.run_path(str(SECOND / "examples/pygame_desktop.py"))
    pygame, player = example["pygame"], example["player"]
    screen = pygame.Surface(example["SIZE"])
    for _ in range(90):
        example["draw"](screen, example["update"](pygame.Vector2(1, 0)))
    assert not pc.overlaps(pc.Circle(*player.position, 21.9), example["rock"].placed)
    assert math.dist(player.position, (100, 320)) > 150


class TestSecondReleaseInAPage:
    """One page runs the starter and then each other program, since a start takes seconds."""

    @pytest.fixture(scope="class")
    @classmethod
    def game(cls, new_module_page, tmp_path_factory):
        folder = tmp_path_factory.mktemp("released")
        assert (
            main(
                ["build", str(shutil.copytree(SECOND / "game", folder / "game")), "-o", str(folder / "site")]
            )
            == 0
        )
        with plain_file_server(folder / "site") as url:
            page = boot(new_module_page(), url)
            wait_for(page, "pose == 'idle'")
            run_python(page, "loop.stop()")
            yield page

    def test_the_starters_hero_climbs_the_stairs_and_takes_coins(self, game):
        game.keyboard.down("ArrowRight")
        wait_for(game, "controls.direction == (1, 0)")
        run_python(game, "[update(1 / 60) for _ in range(600) if hero.position[0] <= 200]; draw()")
        game.keyboard.up("ArrowRight")
        (x, y), score = run_python(game, "hero.position, score")
        assert x > 200 and y < 177 and score > 0

    @pytest.mark.parametrize(
        ("program", "outcome"),
        [
            ("examples/shooter/main.py", "score > 0 and bullets.enabled.sum() > 2000"),
            ("examples/matter/main.py", "world.find(name='other ell')[0].position[1] > 400"),
            ("manual/browser/browser_1.py", "len(world) == 4"),
            ("manual/browser/browser_2.py", "controls.direction == (0, 0)"),
            ("manual/browser/browser_3.py", "len(crowd) == 9"),
            ("manual/browser/browser_4.py", "worker.status != 'failed'"),
            ("manual/browser/levels_1.py", "len(world.find(group='coins')) == 8"),
            ("manual/browser/levels_2.py", "len(game) == len(level) > 8"),
        ],
    )
    def test_a_program_does_what_it_did(self, game, program, outcome):
        code = f"""
            from pyodide.code import eval_code_async
            await eval_code_async({(SECOND / program).read_text(encoding="utf-8")!r}, names := {{}})
            if "loop" in names:
                names["loop"].stop()
                exec("[update(1 / 60) for _ in range(150)]; draw()", names)
            bool(eval({outcome!r}, names))
        """
        assert run_python(game, code)
