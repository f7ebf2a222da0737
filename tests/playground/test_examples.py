"""Each example makes its point on the page. test_scripts.py runs their scripts for longer."""

import re

from playwright.sync_api import expect

import pycollide as pc
from tests.playground.driver import is_blue, is_red

SOME = re.compile(r"^[1-9]")


def number(locator):
    return float(locator.inner_text().split()[0].replace(",", ""))


def test_an_example_is_reached_by_its_address_and_back_returns(ui):
    ui.open_example("gallery")
    assert ui.page.url.endswith("?scene=gallery")
    ui.open_example("sat")
    ui.page.go_back()
    expect(ui.page.locator("#scene-title")).to_have_text("Shape gallery")
    ui.page.evaluate("history.pushState(null, '', '?scene=os'), dispatchEvent(new PopStateEvent('popstate'))")
    expect(ui.page.get_by_role("alert")).to_contain_text("no example called 'os'")


def test_gallery_the_probe_fits_the_hole_but_not_the_rim(ui):
    ui.open_example("gallery")
    x, y = ui.body("ring").position
    ui.drag(ui.body("probe").position, (x, y))
    assert ui.stats()["contacts"] == 0 and is_blue(ui.colour_at((x, y + 45)))
    ui.drag((x, y), (x + 10, y))
    assert ui.stats()["contacts"] == 1 and is_red(ui.colour_at((x, y + 45)))


def test_sat_some_axis_separates_until_the_shapes_meet(ui):
    def verdicts():
        ui.field("Separating axis").focus()
        ui.press("Home")
        seen = []
        for axis in range(1, 9):
            ui.press("ArrowRight")
            expect(ui.page.locator("#pair-form b")).to_have_text(f"{axis} of 8")
            seen.append(ui.page.locator("#axis-verdict").inner_text())
        return seen

    ui.open_example("sat")
    assert any("separates" in verdict for verdict in verdicts())
    ui.drag(ui.body("triangle").position, (340, 270))
    overlapping = verdicts()
    assert not any("separates" in verdict for verdict in overlapping)
    assert [f"by {ui.fact('Depth').inner_text()}." in v for v in overlapping if "way out" in v] == [True]


def test_sprites_boxes_overlap_where_no_pixel_does(ui):
    ui.open_example("sprites")
    expect(ui.fact("Rocket pixels on the moon")).to_have_text("2")
    ui.drag((438, 280), (426, 238))
    expect(ui.fact("Rocket pixels on the moon")).to_have_text("0")
    expect(ui.page.locator("#verdicts b")).to_have_text(["False hit", "False hit", "Miss"])


def test_bounce_keeps_its_energy_with_a_shape_dragged_in(ui):
    ui.open_example("bounce")
    expect(ui.fact("Wall bounces")).to_have_text(SOME)
    expect(ui.fact("Energy since your last edit")).to_have_text("100.0%")
    ui.drag_from_palette("Rect", (380, 300))
    for _ in range(20):  # when a ball first hits it depends on the frame in which it was dropped
        ui.play_for(60)
        if any(ui.body("rect").velocity):
            break
    assert any(ui.body("rect").velocity)
    expect(ui.fact("Energy since your last edit")).to_have_text("100.0%")


def test_ledge_is_missed_without_look_ahead(ui):
    ui.open_example("ledge")
    expect(ui.fact("Last drop")).to_have_text("Landed on the ledge")
    ui.field("Look-ahead").uncheck()
    expect(ui.fact("Last drop")).to_have_text("Missed the ledge")
    ui.field("Distance a step").fill("150")
    expect(ui.fact("Last drop")).to_have_text("Pushed through the ledge")


def test_bucket_a_throw_by_hand_is_judged_both_ways(ui):
    ui.open_example("bucket")
    ui.drag((110, 400), (110 - 52.5, 400 + 91))
    expect(ui.field("Angle")).to_have_value("60")
    expect(ui.fact("By ray and rim line")).to_have_text("In")
    expect(ui.fact("By bounding circle")).to_have_text("In")


def test_bucket_a_ball_that_bounces_off_the_rim_is_out(ui):
    ui.open_example("bucket")
    ui.field("Angle").fill("65")
    ui.field("Speed").fill("635")
    ui.button("Throw").click()
    expect(ui.fact("By bounding circle")).to_have_text("In")
    expect(ui.fact("By ray and rim line")).to_have_text("Out")


def test_sight_follows_the_eye(ui):
    ui.open_example("sight")
    expect(ui.fact("Guards seen")).to_have_text("3 of 5")
    ui.drag((350, 300), (200, 170))  # inside the pentagon
    expect(ui.fact("Guards seen")).to_have_text("0 of 5")


def test_tower_falls_to_the_first_throw(ui):
    ui.open_example("tower")
    expect(ui.fact("Hardest hit")).to_have_text(SOME)
    expect(ui.fact("Height")).to_have_text(re.compile(r"^[12]?\d\d$"))


def test_pinball_an_arrow_raises_its_own_flipper(ui):
    ui.open_example("pinball")
    raised_left, raised_right = (152, 529), (248, 529)
    ui.page.keyboard.down("ArrowLeft")
    ui.page.wait_for_function("frame => playground.stats().frame > frame + 10", arg=ui.stats()["frame"])
    ui.press("p")
    ui.page.keyboard.up("ArrowLeft")
    assert pc.overlaps(ui.body("left flipper").placed, pc.Point(*raised_left))
    assert not pc.overlaps(ui.body("right flipper").placed, pc.Point(*raised_right))


def test_sword_misses_apples_without_look_ahead(ui):
    ui.open_example("sword")
    expect(ui.fact("Last swing")).to_have_text("12 of 12 cut")
    ui.field("Look-ahead").uncheck()
    expect(ui.fact("Last swing")).to_have_text("2 of 12 cut")


def test_crowd_follows_the_pointer(ui):
    ui.open_example("crowd")
    ui.page.mouse.move(*ui.on_screen((-20, -20)))
    script = "JSON.parse(playground.save()).bodies.slice(2).every(body => body.position[1] < 350)"
    ui.page.wait_for_function(script, polling=500)
    expect(ui.fact("In the room")).to_have_text("200 of 200")


def test_terrain_is_redrawn_when_dug_filled_and_undone(ui):
    def is_ground(point):
        return ui.colour_at(point) != ui.colour_at((165, 45))

    ui.open_example("terrain")
    ui.button("Pause").click()
    underground, sky = (365, 425), (365, 45)
    assert is_ground(underground) and not is_ground(sky)
    ui.click(underground)
    assert not is_ground(underground)
    ui.field("The pointer").select_option("fill")
    ui.click(sky)
    assert is_ground(sky) and not pc.overlaps(ui.body("ground").placed, pc.Point(*underground))
    ui.press("Control+z", "Control+z")
    assert is_ground(underground) and not is_ground(sky)


def test_shooter_hits_enemies_and_spares_allies(ui):
    ui.open_example("shooter")
    ui.page.mouse.move(*ui.on_screen((380, 600)))
    bodies = ui.stats()["bodies"]
    expect(ui.fact("Enemies hit")).to_have_text(SOME)
    expect(ui.fact("Allies hit")).to_have_text("0")
    assert ui.stats()["bodies"] == bodies
    ui.field("Bullets also meet allies").check()
    expect(ui.fact("Allies hit")).to_have_text(SOME)


def test_platformer_runs_collects_and_jumps(ui):
    ui.open_example("platformer")
    ui.page.keyboard.down("ArrowRight")
    expect(ui.fact("Coins")).to_have_text(SOME)
    ui.page.keyboard.up("ArrowRight")
    expect(ui.fact("On the floor")).to_have_text("Yes")
    ui.press("Space")
    expect(ui.fact("On the floor")).to_have_text("No")


def test_culling_tests_and_draws_only_the_view(ui):
    ui.open_example("culling")
    ui.button("Pause").click()
    ui.settle()
    in_view = ui.stats()["contacts"]
    assert 0 < number(ui.fact("Bodies drawn")) < 200
    ui.field("Test only what is in view").uncheck()
    assert ui.stats()["contacts"] > 30 * in_view > 0


def test_matter_turns_the_bodies_and_our_queries_follow(ui):
    ui.open_example("matter")
    ui.page.wait_for_function("playground.stats().contacts >= 6", polling=200)
    ui.button("Pause").click()
    bodies = [body for body in ui.world() if body.kind == "dynamic"]
    assert sum(abs(body.angle - 0.4 * index) > 0.05 for index, body in enumerate(bodies)) >= 2
    assert max(ui.world().detect().depths) < 8  # the two agree on where the outlines are
    expect(ui.fact("Bodies in Matter.js")).to_have_text("18")
    assert number(ui.fact("Bodies hit by our rays")) > 5


def test_stress_switches_engine_as_it_runs_and_reaches_50000(ui):
    ui.open_example("stress")
    ui.page.wait_for_function("playground.stats().workerReplies > 0", polling=200, timeout=240_000)
    expect(ui.page.locator("#worker-status")).to_have_text("The worker is finding pairs.")
    ui.field("Worker").uncheck()
    expect(ui.page.locator("#worker-status")).to_have_text("The worker is off.")
    ui.button("Pause").click()
    ui.field("Worker").check()
    expect(ui.page.locator("#worker-status")).to_have_text("The worker is idle while the scene is paused.")
    contacts, pictures = ui.stats()["contacts"], set()
    ui.field("Broad phase cells").check()
    for method in ("grid", "quadtree", "bvh"):
        ui.field("Broad phase").select_option(method)
        ui.settle()
        assert (ui.stats()["broadPhase"], ui.stats()["contacts"]) == (method, contacts)
        pictures.add(ui.page.evaluate("canvas.toDataURL()"))
    assert len(pictures) == 3
    expect(ui.page.locator("#kept")).to_have_text("Example")  # no copy of it is saved
    ui.field("Broad phase cells").uncheck()
    ui.field("Broad phase").select_option("auto")
    ui.field("Bodies").fill("50000")
    ui.button("Step").click()
    assert ui.stats()["bodies"] == 50_000 and ui.stats()["contacts"] > 25_000
    ui.field("Broad phase").select_option("brute")
    expect(ui.page.get_by_role("alert")).to_contain_text("freeze the page")
    expect(ui.field("Broad phase")).to_have_value("auto")
    questions = []
    ui.page.once("dialog", lambda question: (questions.append(question.message), question.dismiss()))
    ui.button("Copy as Python").click()
    assert (
        "50,000 bodies will hold the page still" in questions[0]
        and not ui.page.locator("#copied").is_visible()
    )
    for phase in ("Narrow phase", "Drawing"):
        assert number(ui.fact(phase)) > 0


def test_stress_says_when_the_worker_dies_and_carries_on(ui, chromium):
    ui.open_example("stress")
    ui.page.wait_for_function("playground.stats().workerReplies > 0", polling=200, timeout=240_000)
    ui.page.workers[-1].evaluate("setTimeout(close)")
    expect(ui.page.locator(".notice.warning")).to_contain_text("finding pairs alone")
    ui.page.wait_for_function("frame => playground.stats().frame > frame + 3", arg=ui.stats()["frame"])
    assert ui.stats()["contacts"] > 2000
    ui.field("Worker").uncheck()
    expect(ui.page.locator(".notice.warning")).to_have_count(0)
    ui.button("Pause").click()
    ui.field("Worker").check()
