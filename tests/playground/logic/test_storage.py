"""The shelf, links and the text of a scene, and what each release stored in them."""

import asyncio
import base64
import json
import zlib

import numpy as np
import pytest

import pycollide as pc
from tests.playground.driver import FIRST_RELEASE, SECOND_RELEASE, SECOND_RELEASE_HEAVY, scene
from tests.playground.logic.bench import (
    Store,
    Vault,
    document_with,
    editor_for,
    opened,
    run,
    shelves,
    type_in,
)
from web.importing import level
from web.importing.bundle import Bundle
from web.model import compounds
from web.model.bodies import settings_of
from web.model.palette import SHAPES
from web.storage import links
from web.storage.keeper import SAVED, SAVING, UNSAVED, Keeper
from web.storage.scene_text import arranged_pieces, arranged_text, present_text, read_scene
from web.storage.shelf import PREFIX, Shelf


def tab_on(shelf, id):
    entry = shelf.take(id)
    editor = editor_for(read_scene(entry.content, entry.name))
    keeper = Keeper(shelf, editor.document, SAVED)
    keeper.adopt(entry)
    editor.document.selection = [0]
    return editor, keeper


def places(shelf):
    return {entry.name: pc.World.from_json(entry.content)[0].position[0] for entry in shelf.entries()}


@pytest.fixture
def tabs():
    first, second = shelves(2)
    id = first.keep(None, "Test", present_text(document_with("circle")))
    return first, tab_on(first, id), tab_on(second, id)


def test_of_two_tabs_the_second_is_told_and_its_edits_make_one_marked_copy(tabs):
    shelf, (first, _), (second, keeper) = tabs
    type_in(first, "X", 1.0)
    keeper.check()
    assert keeper.status == "Changed in another tab" and "changed in another tab" in keeper.news
    for x in (2.0, 3.0):
        type_in(second, "X", x)
    assert places(shelf) == {"Test": 1, "Test (copy)": 3} and keeper.name == "Test (copy)"
    reloaded, _ = tab_on(shelf, keeper.id)
    type_in(reloaded, "X", 4.0)
    type_in(second, "X", 5.0)
    assert places(shelf) == {"Test": 1, "Test (copy)": 4, "Test (copy 2)": 5}


def test_a_scene_that_another_tab_deletes_is_kept_as_a_copy(tabs):
    shelf, (_, deleter), (_, keeper) = tabs
    shelf.remove(deleter.id)
    keeper.check()
    assert places(shelf) == {"Test (copy)": 0} and "deleted in another tab" in keeper.news


@pytest.mark.parametrize(("title", "name"), [("Mine", "Mine"), ("Test", "Test (copy)")])
def test_a_file_that_is_already_kept_is_listed_once_until_it_is_edited(title, name):
    (shelf,) = shelves()
    for _ in range(2):
        editor = editor_for(document_with("circle"))
        Keeper(shelf, editor.document, "").shelve()
    assert places(shelf) == {"Test": 0}
    type_in(editor, "Title", title)
    type_in(editor, "X", 9.0)
    assert places(shelf) == {"Test": 0, name: 9}


def test_scenes_with_one_title_are_numbered():
    (shelf,) = shelves()
    for kind in ("circle", "rect", "ring"):
        Keeper(shelf, document_with(kind), "").shelve()
    assert sorted(places(shelf)) == ["Test", "Test (2)", "Test (3)"]


def described(world):
    return world.gravity, [(body.id, body.shape, settings_of(body)) for body in world]


def test_a_heavy_scene_is_written_in_pieces_while_it_runs():
    document = document_with(*SHAPES)
    world = document.world
    world.gravity, world[0].collides_with, world[0].data, world[1].rotates = (0, 9), ["a"], {"b": [1]}, True
    world.add_many(pc.Circle(0, 0, 1), np.random.default_rng(0).uniform(0, 2000, (2500, 2)), enabled=False)
    world.remove(world[5])
    document.world.ignore(world[2], world[3])
    editor, arranged = editor_for(document), described(world)
    pieces = [(piece, run(editor, 1))[0] for piece in arranged_pieces(document)]
    stored = read_scene("".join(pieces), "")
    assert len(pieces) > 3 and described(stored.world) == arranged != described(world)
    assert [(a.id, b.id) for a, b in stored.world.ignored] == [(2, 3)] and stored.title == "Test"


def test_ten_thousand_bodies_are_undone_and_kept_in_the_vault_once():
    async def edit_and_read():
        editor, _ = opened("culling")
        shelf = Shelf(Store(), vault := Vault())
        keeper, editor.document.selection = Keeper(shelf, editor.document, "Example"), [7]
        for x in (1.0, 2.0, 3.0):
            type_in(editor, "X", x)
            run(editor, 1)
        await keeper.task
        editor.document.undo()
        assert (keeper.status, keeper.at_risk) == (SAVING, True)
        await keeper.task
        await shelf.sweep()
        (entry,) = shelf.entries()
        assert (keeper.status, keeper.at_risk, len(vault.files)) == (SAVED, False, 1) and len(
            entry.content
        ) < 30
        return read_scene(await shelf.text_of(entry), "")

    stored = asyncio.run(edit_and_read())
    assert (len(stored.world), stored.world[7].position[0], stored.example) == (10_000, 2, "culling")


def test_a_heavy_scene_goes_to_the_store_if_the_page_closes_or_the_vault_refuses():
    class Refusing(Vault):
        async def put(self, name, value):
            raise OSError("switched off")

    class Full(Store):
        def put(self, name, value):
            raise OSError("full")

    async def keep(store, closes):
        editor, _ = opened("shooter")
        keeper = Keeper(Shelf(store, Refusing()), editor.document, "Example")
        type_in(editor, "Title", "Mine")
        keeper.hurry() if closes else await keeper.task
        return (
            keeper.status,
            keeper.failure,
            keeper.at_risk,
            any(len(text) > 99_000 for text in store.values()),
        )

    assert asyncio.run(keep(Store(), True)) == asyncio.run(keep(Store(), False)) == (SAVED, "", False, True)
    assert asyncio.run(keep(Full(), False)) == (UNSAVED, "full", True, False)


@pytest.mark.parametrize("value", ["", "{", "1 [[1]]\n{}", '1 "cut', 'nan "title"', '1e99 "title"'])
def test_a_damaged_entry_is_still_listed(value):
    shelf = Shelf(Store({PREFIX + "x": value}), Vault())
    assert [entry.name for entry in shelf.entries()] == ["Damaged scene"]


def test_all_that_the_first_release_stored_opens_whole_and_runs():
    shelf = Shelf(Store(FIRST_RELEASE["localStorage"]), Vault())
    texts = [entry.content for entry in shelf.entries()] + [links.unpack(FIRST_RELEASE["link"])]
    assert len(texts) == 4 and shelf.peek(shelf.home).name == 'Sprites, "traced"'
    for text in texts:
        editor = editor_for(read_scene(text, ""))
        run(editor, 20)
        then, now = json.loads(text), json.loads(arranged_text(editor.document))
        assert not editor.document.warnings
        for key in then.keys() - {"replay", "version"}:
            assert now[key] == then[key], key


def test_all_that_the_second_release_stored_opens_whole_and_its_map_can_be_updated():
    (entry,) = Shelf(Store(SECOND_RELEASE["localStorage"]), Vault()).entries()
    for text in (entry.content, links.unpack(SECOND_RELEASE["link"])):
        document = read_scene(text, "")
        then, now = json.loads(text), json.loads(arranged_text(document))
        assert (now["bodies"], now["pictures"], document.warnings) == (then["bodies"], then["pictures"], [])
        assert now["view"]["level"]["files"] == then["view"]["level"]["files"]
        assert document.level.roles == {"Walls #1": "sensor", "Walls #3": "sensor", "Things": "solid"}
        files = document.level.bundle.files
        moved = Bundle("one.tmx", files | {"one.tmx": files["one.tmx"].replace(b'x="200"', b'x="300"')})
        document.edit(level.opening(document, moved)[0])
        assert [body.position for body in document.world.find(group="Things")] == [(220, 20), (300, 0)]


def test_a_heavy_scene_of_the_second_release_opens_whole_and_its_compound_splits():
    """It had a writer of its own for those, and the same text went into a link and into the vault."""
    stored, vault = SECOND_RELEASE_HEAVY, Vault()
    vault.files[stored["vaultKey"]] = links.unpack(stored["link"])
    shelf = Shelf(Store(stored["localStorage"]), vault)
    text = asyncio.run(shelf.text_of(shelf.peek(shelf.home)))
    document = read_scene(text, "")
    then, now = json.loads(text), json.loads(arranged_text(document))
    assert (len(document.world), document.title, document.warnings) == (1003, "A crowd", [])
    for key in ("bodies", "gravity", "broad_phase", "restitution_rule"):
        assert now[key] == then[key], key
    document.select(document.world.find(name="compound"))
    compounds.split(document)
    head, trunk = document.selected
    assert (head.position, head.friction, head.data, trunk.group) == ((0, -50), 0.25, {"hp": 3}, "body")
    assert [(a.name, b.name) for a, b in document.world.ignored] == [("ledge", None), ("head", "trunk")]


@pytest.mark.parametrize(
    "view", [7, {"bounds": [0, 0, "x", 1]}, {"bounds": [5, 5, 0, 0]}, {"title": 3, "example": []}]
)
@pytest.mark.parametrize("pictures", [3, {"images": [], "bodies": [{"image": 0}]}, {"images": [{}]}])
def test_odd_extras_do_not_stop_a_scene_from_opening(view, pictures):
    world = document_with("circle").world
    world.extras.update(view=view, pictures=pictures)
    document = read_scene(world.to_json(), "Given")
    assert (len(document.world), document.title, document.view) == (1, "Given", None)
    assert len(document.warnings) == 1


@pytest.mark.parametrize(
    "parts", [3, {"x": []}, {"0": 3}, {"0": [{}]}, {"0": [{"shape": {"type": "point"}, "settings": "{1}"}]}]
)
def test_odd_parts_do_not_stop_a_scene_from_opening(parts):
    world = document_with("compound").world
    world.extras["view"] = {"parts": parts}
    assert "parts could not be read" in read_scene(world.to_json(), "").warnings[0]


def test_a_large_scene_that_asks_for_brute_force_opens_without_it_and_says_so():
    bodies = [{"shape": pc.Point(x, 0).to_dict()} for x in range(10_001)]
    document = read_scene(scene(*bodies, broad_phase="brute"), "")
    assert document.world.broad_phase == "auto" and "now automatic" in document.warnings[0]


def test_links_round_trip_and_refuse_damage_and_bombs():
    text = present_text(document_with(*SHAPES))
    assert links.unpack(links.pack(text)) == text
    bomb = base64.urlsafe_b64encode(zlib.compress(bytes(3 * links.LARGEST_SCENE))).decode()
    for packed, cause in [
        ("no link", "damaged"),
        ("é", "damaged"),
        (links.pack(text)[:80], "cut short"),
        (bomb, "more than"),
    ]:
        with pytest.raises(ValueError, match=cause):
            links.unpack(packed)


@pytest.mark.parametrize(
    ("declared", "encoding", "ending"),
    [
        ("", "cp1252", b""),
        ("UTF-16", "utf-8", b"\x1a"),
        ("UTF-32", "utf-32", b""),
        ("Shift_JIS", "shift_jis", b""),
    ],
)
def test_a_stored_map_in_an_encoding_that_is_now_refused_still_reads(declared, encoding, ending):
    name = "\u00e9t\u00e9" if encoding != "shift_jis" else "\u590f"
    head = f'<?xml version="1.0" encoding="{declared}"?>' * bool(declared)
    layer = (
        f'<objectgroup name="a"><object id="1" name="{name}" x="0" y="0" width="5" height="5"/></objectgroup>'
    )
    text = (
        f'{head}<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">{layer}</map>'
    )
    stored = Bundle("old.tmx", {"old.tmx": text.encode(encoding) + ending}).packed
    assert [body.name for body in Bundle.unpacked(stored).read()[0]] == [name]
