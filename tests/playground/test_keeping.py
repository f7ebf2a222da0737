"""The user's work survives reloads, links, examples, and storage that is full or damaged."""

from playwright.sync_api import expect
from pytest import approx

import pycollide as pc
from tests.playground.driver import BALL, scene
from tests.support.browser import boot, wait_for_start
from web.model.links import pack


def own_scenes(ui):
    ui.page.locator("#scene-menu").click()
    titles = ui.page.locator("#own-scenes a b").all_inner_texts()
    ui.press("Escape")
    return titles


def test_work_survives_a_link_an_edited_example_and_a_new_visit(ui, playground_url):
    ui.drag((150, 300), (200, 100))
    ui.type_in("Title", "Mine")
    mine = ui.page.evaluate("playground.save()")
    ui.page.evaluate("link => location.hash = link", f"#link={pack(scene(BALL))}")
    expect(ui.page.locator("#kept")).to_have_text("Shared link")
    ui.drag((150, 300), (300, 300))
    ui.open_example("gallery")
    ui.press("]", "Delete")
    assert own_scenes(ui) == ["Shape gallery", "Shared scene", "Mine"]
    boot(ui.page, playground_url)
    assert ui.page.evaluate("playground.save()") == mine
    ui.page.locator("#scene-menu").click()
    ui.page.get_by_role("link", name="Shared scene").click()
    expect(ui.page.locator("#scene-title")).to_have_text("Shared scene")
    assert ui.body("ball").position == approx((300, 300), abs=0.2)


def test_motion_settings_and_an_ignored_pair_survive_a_new_visit(ui, playground_url):
    ui.drag((150, 300), (380, 300))
    ui.page.locator("#settings-panel").evaluate("panel => panel.open = true")
    ui.field("Turns from contacts").check()
    for label, value in {"Inertia": 900, "Damping": 0.5, "Spin damping": 2, "Surface speed": -30}.items():
        ui.type_in(label, value)
    ui.field("Restitution rule").select_option("The product")
    ui.page.locator("#canvas").focus()
    ui.press("Control+a")
    ui.field("Ignore each other").check()
    expect(ui.page.locator("#pair-note")).to_contain_text("it is ignored")
    boot(ui.page, playground_url)
    ball = ui.body("ball")
    assert (ball.rotates, ball.inertia, ball.damping, ball.spin_damping) == (True, 900, 0.5, 2)
    assert (ball.surface_speed, ui.world().restitution_rule, ui.stats()["contacts"]) == (-30, "multiply", 0)
    assert pc.overlaps(ball.placed, ui.body("box").placed)


def test_a_shared_link_opens_the_same_scene(ui):
    ui.drag((150, 300), (380, 300))
    ui.from_menu("Share link")
    link, shared = ui.copied_text(), ui.page.evaluate("playground.save()")
    ui.load()
    ui.page.evaluate("link => location.hash = new URL(link).hash", link)
    expect(ui.page.locator("#kept")).to_have_text("Shared link")
    assert ui.page.evaluate("playground.save()") == shared
    ui.page.evaluate("link => location.hash = new URL(link).hash", link[:-12])
    expect(ui.page.get_by_role("alert")).to_contain_text("the link is cut short")
    ui.page.evaluate("link => location.hash = link", "#link=" + pack("[" * 50_000 + "]" * 50_000))
    expect(ui.page.get_by_role("alert")).to_contain_text("nest")


def test_a_link_cannot_make_the_page_fetch_a_picture(ui, playground_url):
    requested = []
    ui.page.on("request", lambda request: requested.append(request.url))
    mask = {"type": "mask", "pixels": [[1]]}
    entry = {"id": 0, "image": 0, "corner": [0, 0], "scale": [1, 1], "tolerance": 0}
    pictures = {"images": [{"url": f"{playground_url}web/logo.svg?seen", "mask": mask}], "bodies": [entry]}
    ui.page.evaluate("link => location.hash = link", f"#link={pack(scene(BALL, pictures=pictures))}")
    expect(ui.page.locator(".notice.warning")).to_contain_text("pictures were left out")
    ui.settle()
    assert ui.names() == ["ball"] and not any("seen" in url for url in requested)


def test_full_storage_says_so_and_keeps_the_last_copy(ui):
    stored = "Object.entries(localStorage).filter(([key]) => key.startsWith('pycollide.scene'))"
    before = ui.page.evaluate(stored)
    ui.page.evaluate("""() => {
        for (let size = 1 << 22, count = 0; size; ) {
            try { localStorage.setItem(count++, "x".repeat(size)); } catch { size >>= 1; }
        }
    }""")
    ui.button("Ring").click()
    expect(ui.page.get_by_role("alert")).to_contain_text("storage is full")
    expect(ui.page.locator("#kept")).to_have_text("Not saved")
    assert ui.page.evaluate(stored) == before
    ui.page.once("dialog", lambda question: question.dismiss())
    ui.from_menu("New scene")
    assert ui.names() == ["ball", "box", "ring"]
    ui.page.evaluate(
        "for (const key of Object.keys(localStorage)) if (key >= 0) localStorage.removeItem(key)"
    )
    ui.press("]", "ArrowLeft")
    expect(ui.page.locator("#kept")).to_have_text("Saved in this browser")
    expect(ui.page.get_by_role("alert")).to_have_count(0)


def test_damaged_storage_leaves_a_working_page_and_the_damaged_copy(ui):
    key = ui.page.evaluate("Object.keys(localStorage).find(key => key.startsWith('pycollide.scene'))")
    damaged = ui.page.evaluate("key => localStorage[key] = localStorage[key].slice(0, -40)", key)
    ui.page.reload()
    wait_for_start(ui.page)
    expect(ui.page.get_by_role("alert")).to_contain_text("saved copy is damaged")
    ui.button("Ring").click()
    assert ui.stats()["bodies"] == 6
    assert ui.page.evaluate("key => localStorage[key]", key) == damaged
    ui.page.locator("#scene-menu").click()
    with ui.page.expect_download() as download:
        ui.button("Download Loaded scene").click()
    assert download.value.path().read_text() in damaged
    ui.page.once("dialog", lambda question: question.accept())
    ui.button("Delete Loaded scene").click()
    expect(ui.page.locator("#own-scenes a b")).to_have_text(["My scene"])
