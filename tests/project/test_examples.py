"""Each example does what it is there to show."""

import math
import runpy

import numpy as np
import pytest

import pycollide as pc
from tests.browser.texts import watch_text
from tests.support.browser import boot, run_python, wait_for
from tests.support.servers import ROOT

EXAMPLES = ROOT / "examples"


def test_the_shooter_flies_thousands_of_bullets_from_a_fixed_pool(page, serve):
    page.set_viewport_size({"width": 390, "height": 700})
    boot(page, serve(EXAMPLES / "shooter"))
    text_ends = watch_text(page)
    wait_for(page, "loop.frame > 2")
    flying, score, bodies = run_python(
        page,
        """
        loop.paused = True
        for _ in range(150):
            update(1 / 60)
        draw()
        bullets.enabled.sum(), score, len(world)
        """,
    )
    assert 2000 < flying <= 5000
    assert score > 0
    assert 200 < max(text_ends().values()) < 390
    assert bodies == 5000 + 40 + 4


def test_matter_moves_the_bodies_and_our_queries_follow(page, serve):
    boot(page, serve(EXAMPLES / "matter"))
    result = run_python(
        page,
        """
        loop.paused = True
        for _ in range(400):
            update(1 / 60)
        draw()
        theirs = [[(v.x, v.y) for v in twin.vertices] for body, twin in twins if "ell" in body.name]
        [seesaw_body], [other] = world.find(name="seesaw"), world.find(name="other ell")
        dict(
            theirs=[[*np.min(points, 0), *np.max(points, 0)] for points in theirs],
            ours=[body.placed.bounds for body, _ in twins if "ell" in body.name],
            seesaw=[*seesaw_body.position, seesaw_body.angle],
            fell=other.position[1],
            found=other in world.query(pc.Circle(*other.position, 40)),
        )
        """,
    )
    np.testing.assert_allclose(result["ours"], result["theirs"], atol=1e-6)
    assert result["seesaw"][:2] == pytest.approx([400, 440], abs=2)
    assert abs(result["seesaw"][2]) > 0.05
    assert 400 < result["fell"] < 560
    assert result["found"]


def test_pymunk_topples_a_concave_shape_and_our_ray_agrees_with_its_own(capsys):
    example = runpy.run_path(EXAMPLES / "pymunk_engine.py", run_name="__main__")
    world, space, pymunk = example["world"], example["space"], example["pymunk"]
    assert "a ray hits the gallows" in capsys.readouterr().out
    assert abs(world.find(name="gallows")[0].angle) > 0.3
    assert world.find(name="pendulum")[0].position == pytest.approx((600, 100), abs=1)
    for x in range(205, 800, 20):
        theirs = space.segment_query_first((x, -100), (x, 500), 0, pymunk.ShapeFilter())
        assert world.raycast((x, -100), (0, 1)).point == pytest.approx(tuple(theirs.point), abs=1e-6)


def test_under_pygame_balls_bounce_off_a_sprites_pixels(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    example = runpy.run_path(EXAMPLES / "pygame_desktop.py")
    pygame, player, balls = example["pygame"], example["player"], example["balls"]
    screen, bounces = pygame.Surface(example["SIZE"]), 0
    for _ in range(90):
        contacts = example["update"](pygame.Vector2(1, 0))
        example["draw"](screen, contacts)
        bounces += len(contacts)
    assert bounces > 3
    assert ((balls.positions > 0) & (balls.positions < example["SIZE"])).all()
    assert not pc.overlaps(pc.Circle(*player.position, 21.9), example["rock"].placed)
    assert math.dist(player.position, (100, 320)) > 150

    events = iter([[], [], [pygame.event.Event(pygame.QUIT)]])
    monkeypatch.setattr(pygame.event, "get", lambda: next(events))
    example["main"]()
    assert next(events, "all read") == "all read"


def test_the_server_loop_checks_moves_and_shots_and_replays(capsys):
    example = runpy.run_path(EXAMPLES / "server_loop.py", run_name="__main__")
    assert capsys.readouterr().out.splitlines() == [
        "tick 0: bob hits pillar",
        "tick 18: ada takes the hill",  # 140 apart, less radii of 30 and 15, at 5 a tick
        "tick 29: bob hits ada",
        "replay matches: True",
    ]
    assert example["match"].find(name="bob")[0].position == pytest.approx((500, 50))


def test_clients_that_predict_and_roll_back_end_where_the_server_does(capsys):
    example = runpy.run_path(EXAMPLES / "rollback.py", run_name="__main__")
    assert capsys.readouterr().out.count("agrees with the server: True") == 2
    served = example["server"].world.select().positions
    assert (served != example["new_match"]().select().positions).any(axis=1).sum() > 5
    for client in example["clients"]:
        assert client.corrections > 0
        assert client.world.select().positions.tolist() == served.tolist()
        assert client.player in client.world
