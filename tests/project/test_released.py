"""Programs written for commit 16f658a, kept as they were in released/. They never change."""

import runpy
import shutil
from pathlib import Path

import pytest

from pycollide.cli.main import main
from tests.support.browser import boot, pixel, run_python, wait_for
from tests.support.servers import plain_file_server

RELEASED = Path(__file__).with_name("released")


def test_the_server_loop_prints_what_it_did(capsys):
    runpy.run_path(str(RELEASED / "server_loop.py"), run_name="__main__")
    assert capsys.readouterr().out.splitlines() == [
        "tick 0: bob hits pillar",
        "tick 18: ada takes the hill",
        "tick 29: bob hits ada",
        "replay matches: True",
    ]


def test_the_starter_game_builds_and_plays(page, tmp_path):
    game = shutil.copytree(RELEASED / "game", tmp_path / "game")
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
