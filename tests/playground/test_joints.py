"""The Joint tool and panel on the page. logic/test_joints.py has the rules of editing."""

import math

import pytest
from playwright.sync_api import expect

from tests.playground.driver import BALL, BOX, run_code


def kinds(ui):
    return [joint.kind for joint in ui.world().joints]


def choose(ui, kind):
    ui.button("Joint").click()
    ui.button(kind).click()
    expect(ui.button(kind)).to_have_attribute("aria-pressed", "true")


def test_a_rod_is_drawn_edited_kept_copied_deleted_and_brought_back(ui):
    between = (290, 300)
    paper = ui.colour_at(between)
    choose(ui, "Rod")
    ui.drag((150, 300), (450, 300))
    expect(ui.fact("Joins")).to_have_text("ball to box")
    ui.type_in("Breaks at", "-5")
    expect(ui.page.get_by_role("alert")).to_contain_text("Breaks at")
    ui.type_in("Breaks at", "500")
    ui.reopen()
    assert ui.world().joints[0].breaks_at == 500 and ui.colour_at(between) != paper
    ui.button("Copy as Python").click()
    code = ui.copied_text()
    assert "world.rod(" in code and run_code(code)["world"].joints[0].length == pytest.approx(300)
    ui.click(between)
    ui.button("Delete joint").click()
    assert kinds(ui) == [] and ui.colour_at(between) == paper
    ui.press("Control+z")
    expect(ui.field("Length")).to_have_value("300")


def test_a_share_link_holds_the_joints(ui):
    choose(ui, "Spring")
    ui.drag((150, 300), (150, 100))
    expect(ui.page.locator("#hint")).to_contain_text("no gravity")
    ui.button("Add gravity").click()
    expect(ui.field("Gravity Y")).to_have_value("900")
    ui.from_menu("Share link")
    ui.go_to(ui.copied_text())
    assert kinds(ui) == ["spring"]


def test_a_pinned_box_swings_and_is_pulled_round_its_pin(ui):
    ui.load(BALL | {"kind": "static"}, BOX, gravity=(0, 900))
    choose(ui, "Pin")
    ui.click((410, 260))
    ui.press("Escape")
    ui.play_for(20)
    box, arranged = ui.body("box"), ui.stored()
    assert box.angle > 0.2 and math.dist(box.position, (410, 260)) == pytest.approx(40 * 2**0.5, abs=0.5)
    ui.press("r", "p")
    ui.drag((420, 290), (600, 260), (410, 60), release=False)
    ui.page.wait_for_function("JSON.parse(playground.save()).bodies[1].position[1] < 240", polling=100)
    expect(ui.page.locator("#body-joint-count")).to_have_text("1 joint")
    ui.page.mouse.up()
    assert kinds(ui) == ["pin"] and ui.stored() == arranged


def test_joints_by_keys_alone(ui):
    ui.press("j")
    for _ in range(7):
        ui.settle()
        if ui.button("Rope").get_attribute("aria-pressed") != "true":
            ui.press("j")
    ui.press("Shift+ArrowRight", "Shift+ArrowRight", "Space", *["Shift+ArrowUp"] * 3, "Space", "Escape")
    assert kinds(ui) == ["rope"]
    ui.press("[")
    ui.button("rope to the ground").press("Enter")
    expect(ui.fact("Joins")).to_have_text("box to the ground")
    ui.press("Delete")
    assert kinds(ui) == [] and ui.names() == ["ball", "box"]


def test_a_paused_car_moves_and_is_duplicated_whole_and_then_drives(ui):
    ui.open_example("car")
    ui.press("r")
    wheel = ui.body("rear wheel").position
    ui.drag((130, 310), (130, 210))
    assert ui.body("rear wheel").position == pytest.approx((wheel[0], wheel[1] - 100), abs=2)
    ui.press("Escape")
    ui.drag((55, 150), (220, 290))
    ui.press("Control+d")
    assert kinds(ui).count("wheel") == 4
    ui.press("Control+z", "Control+z", "p")
    ui.page.keyboard.down("ArrowRight")
    script = "JSON.parse(playground.save()).bodies.find(body => body.name == 'chassis').position[0] > 400"
    ui.page.wait_for_function(script, polling=100)
    ui.page.keyboard.up("ArrowRight")


def test_the_bridge_breaks_under_the_heaviest_crate(ui):
    ui.open_example("bridge")
    expect(ui.fact("Pins broken")).to_have_text("0")
    ui.field("Crate's mass").fill("250")
    expect(ui.fact("Pins broken")).not_to_have_text("0")
    ui.press("r")
    assert len(kinds(ui)) == 15


def test_the_ragdoll_comes_to_rest(ui):
    ui.open_example("ragdoll")
    expect(ui.fact("Asleep")).to_have_text("No")
    expect(ui.fact("Asleep")).to_have_text("Yes")
