"""The user's work survives reloads, links, examples, and storage that is full or damaged."""

import json

import numpy as np
from playwright.sync_api import expect
from pytest import approx

import pycollide as pc
from tests.playground.driver import BALL, FIRST_RELEASE, SECOND_RELEASE, Playground, scene
from tests.playground.made_files import GREEN
from tests.support.browser import Watch, boot, wait_for_start
from web.storage.links import pack


def test_work_survives_a_link_an_edited_example_and_a_new_visit(ui, playground_url):
    ui.drag((150, 300), (200, 100))
    ui.type_in("Title", "Mine")
    mine = ui.page.evaluate("playground.save()")
    ui.page.evaluate("link => location.hash = link", f"#link={pack(scene(BALL))}")
    expect(ui.page.locator("#kept")).to_have_text("Shared link")
    ui.drag((150, 300), (300, 300))
    ui.open_example("gallery")
    ui.press("]", "Delete")
    assert ui.own_scenes() == ["Shape gallery", "Shared scene", "Mine"]
    boot(ui.page, playground_url)
    assert ui.page.evaluate("playground.save()") == mine
    ui.page.locator("#scene-menu").click()
    ui.page.get_by_role("link", name="Shared scene").click()
    expect(ui.page.locator("#scene-title")).to_have_text("Shared scene")
    assert ui.body("ball").position == approx((300, 300), abs=0.2)


def test_motion_settings_an_ignored_pair_and_a_half_typed_title_survive_a_new_visit(ui, playground_url):
    ui.drag((150, 300), (380, 300))
    ui.field("Turns from contacts").check()
    for label, value in {"Inertia": 900, "Damping": 0.5, "Spin damping": 2, "Surface speed": -30}.items():
        ui.type_in(label, value)
    ui.field("Restitution rule").select_option("The product")
    ui.page.locator("#canvas").focus()
    ui.press("Control+a")
    ui.field("Ignore each other").check()
    expect(ui.page.locator("#pair-note")).to_contain_text("it is ignored")
    ui.page.locator("#canvas").focus()
    ui.press("Escape")
    ui.field("Title").fill("Typed without Enter")
    boot(ui.page, playground_url)
    expect(ui.page.locator("#scene-title")).to_have_text("Typed without Enter")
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
    expect(ui.page.locator(".notice.warning")).to_contain_text("pictures could not be read")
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


def test_what_the_first_release_stored_and_linked_opens_whole(ui):
    ui.page.evaluate("stored => Object.assign(localStorage, stored)", FIRST_RELEASE["localStorage"])
    assert set(ui.own_scenes()) == {"Loaded scene", 'Sprites, "traced"', "Platformer", "Line of sight"}
    texts = {
        f"?mine={key.removeprefix('pycollide.scene.')}": value.partition("\n")[2]
        for key, value in FIRST_RELEASE["localStorage"].items()
        if key != "pycollide.home"
    }
    texts[f"?#link={FIRST_RELEASE['link']}"] = texts[
        f"?mine={FIRST_RELEASE['localStorage']['pycollide.home']}"
    ]
    for address, text in sorted(texts.items(), key=lambda item: item[1]):
        ui.go_to(address)
        expect(ui.page.locator("#kept")).to_have_text(
            "Shared link" if "link" in address else "Saved in this browser"
        )
        then, now = json.loads(text), json.loads(ui.page.evaluate("playground.save()"))
        assert (now["bodies"], now.get("pictures")) == (then["bodies"], then.get("pictures"))
        expect(ui.page.locator("#scene-title")).to_have_text(then["view"]["title"])
        expect(ui.page.locator(".notice")).to_have_count(0)


def test_what_the_second_release_stored_and_linked_opens_with_its_edited_outlines(ui):
    ui.page.evaluate("stored => Object.assign(localStorage, stored)", SECOND_RELEASE["localStorage"])
    for address in (
        f"?mine={SECOND_RELEASE['localStorage']['pycollide.home']}",
        f"?#link={SECOND_RELEASE['link']}",
    ):
        ui.go_to(address)
        expect(ui.page.locator("#scene-title")).to_have_text("Traced and edited")
        assert [frame["body"].area for frame in ui.hitboxes("hero")] == [2 * 8 * 32, 2 * 416, 2 * 24 * 32]
        assert ui.hitboxes("gem") == [{"body": pc.Polygon([(2, 2), (14, 2), (8, 14)])}]
        ui.wait_for_colour((120, 100), GREEN)
        expect(ui.page.locator(".notice")).to_have_count(0)


def test_scenes_of_one_title_are_told_apart_and_renamed(ui):
    ui.load(BALL)
    expect(ui.page.locator("#scene-title")).to_have_text("Loaded scene (2)")
    ui.page.locator("#scene-menu").click()
    expect(ui.page.locator("#own-scenes [aria-current=true]")).to_contain_text("Loaded scene (2)Open now")
    for old, new in [("Loaded scene (2)", "Ball"), ("Loaded scene", "Both")]:
        ui.page.once("dialog", lambda question, new=new: question.accept(new))
        ui.button(f"Rename {old}").click()
    expect(ui.page.locator("#own-scenes a b")).to_have_text(["Ball", "Both"])
    expect(ui.page.locator("#scene-title")).to_have_text("Ball")
    ui.page.get_by_role("link", name="Both").click()
    expect(ui.field("Title")).to_have_value("Both")
    ui.press("]", "ArrowLeft")
    assert ui.own_scenes() == ["Both", "Ball"] and ui.names() == ["ball", "box"]


def test_a_saved_file_that_is_dropped_renamed_and_edited_is_a_second_scene(ui, tmp_path):
    ui.drag((150, 300), (200, 100))
    original = ui.stored()
    with ui.page.expect_download() as download:
        ui.press("Control+s")
    download.value.save_as(tmp_path / "saved.json")
    ui.drop(tmp_path / "saved.json")
    expect(ui.button("Undo")).to_be_disabled()
    ui.type_in("Title", "Second")
    ui.drag((450, 300), (450, 400))
    assert ui.own_scenes() == ["Second", "Loaded scene"]
    assert original in ui.page.evaluate("Object.values(localStorage).join()")


def test_two_tabs_are_told_of_each_other_and_neither_loses_its_scene(ui):
    tab = ui.page.context.new_page()
    try:
        watch, other = Watch(tab), Playground(boot(tab, ui.page.url))
        other.drag((150, 300), (200, 100))
        ui.page.bring_to_front()
        expect(ui.page.locator("#kept")).to_have_text("Changed in another tab")
        ui.drag((450, 300), (450, 400))
        expect(ui.page.locator(".notice")).to_contain_text("kept as a copy")
        assert ui.own_scenes() == ["Loaded scene (copy)", "Loaded scene"]
        ui.page.locator("#scene-menu").click()
        ui.page.once("dialog", lambda question: question.accept())
        ui.button("Delete Loaded scene").click()
        tab.bring_to_front()
        expect(tab.locator(".notice")).to_contain_text("deleted in another tab")
        other.reopen()
        expect(tab.locator("#scene-title")).to_have_text("Loaded scene (copy 2)")
        assert [body.position for body in other.world()] == [approx((200, 100), abs=0.5), (450, 300)]
        watch.check()
    finally:
        tab.close()


def test_a_scene_of_6000_bodies_has_undo_and_is_kept(ui):
    def ball_is_at():
        return ui.page.evaluate("JSON.parse(playground.save()).bodies[0].position")

    places = np.random.default_rng(0).uniform(1000, 9000, (6000, 2)).tolist()
    ui.load(BALL, *({"shape": BALL["shape"], "position": place} for place in places))
    ui.click((150, 300))
    ui.press("ArrowRight", "Shift+ArrowDown", "Control+z")
    ui.settle()
    assert len(ui.stored()) < 100  # the scene itself is in IndexedDB
    ui.reopen()
    assert (ui.stats()["bodies"], ball_is_at()) == (6001, [151, 300])
    ui.click((150, 300))
    ui.press("ArrowRight")
    ui.page.evaluate("dispatchEvent(new Event('pagehide'))")  # before the slow write has begun
    assert json.loads(ui.stored())["bodies"][0]["position"] == [152, 300]
