"""Random sequences of edits, Play, Reset, Undo, drops and reloads. What is stored is what Reset shows.

The judge is a twin that gets the same edits and is never played.
"""

import json
import random

import pytest

import pycollide as pc
from tests.playground.driver import FIXTURES
from tests.playground.logic.bench import editor_for, fields_of, opened, run, shelves, type_in
from tests.playground.made_files import tiled_map, tileset
from web.importing import level, loose
from web.importing.tray import Question, Tray
from web.model import compounds, edits
from web.model.palette import SHAPES
from web.model.pointer import Pointer
from web.storage.keeper import Keeper
from web.storage.scene_text import present_text, read_scene
from web.tools import handles

TYPED = {"X": 400, "Y": 300, "Angle °": 90, "Velocity X": 200, "Velocity Y": 200, "Mass": 5, "Gravity Y": 900}


def content(text):
    """Less the world's memory of its last frame, which is no part of an arrangement."""
    scene = json.loads(text)
    return {key: value for key, value in scene.items() if key not in ("replay", "version")}


def random_edit(chance):
    """Something to do to an editor, with all its numbers chosen."""
    label, share = chance.choice(list(TYPED)), chance.uniform(0.1, 1)
    place, kind = (chance.randrange(100, 600), chance.randrange(50, 300)), chance.choice(list(SHAPES))
    role, door = chance.choice(list(level.ROLES)), chance.choice([200, 300])

    def edit(change):
        return lambda editor: editor.document.edit(lambda: change(editor.document))

    def type_number(editor):
        if label in fields_of(editor):
            type_in(editor, label, TYPED[label] * share)

    def drag(editor):
        document = editor.document
        if len(document.selected) == 1:
            (body,) = document.selected
            document.begin()
            move = handles.moving(editor, body, Pointer(body.position, 1))
            move(Pointer(place, 1))
            run(editor, 2 * document.running)
            document.commit(move(Pointer(place, 1)))

    def drop_map(editor):
        document = editor.document
        choice = Tray().take(tiled_map(door=door) | tileset(), document.level and document.level.bundle)
        choice = choice.answers["Update the open map"] if isinstance(choice, Question) else choice
        document.edit(level.opening(document, choice.whole)[0])

    def drop_bodies(document):
        loose.add_laid_out(
            document, loose.clusters_of(pc.load(FIXTURES / "bodies.json"), "physicseditor"), place
        )

    def set_role(document):
        if document.level:
            level.layer_fields(document, document.level)[1].write(role)

    return chance.choice(
        [
            type_number,
            type_number,
            drag,
            drop_map,
            lambda editor: type_in(editor, "Title", kind),
            edit(drop_bodies),
            edit(set_role),
            edit(lambda document: edits.add_from_palette(document, kind, place)),
            edit(lambda document: edits.nudge(document, (10, -10), solid=False)),
            edit(lambda document: edits.turn(document, share)),
            edit(lambda document: edits.duplicate(document, (20, 20))),
            edit(lambda document: len(document.selected) > 1 and compounds.combine(document)),
            edit(compounds.split),
            edit(edits.delete),
        ]
    )


class Session:
    def __init__(self, example):
        (self.shelf,) = shelves()
        self.editor, self.twin = opened(example)[0], opened(example)[0]
        self.keeper = Keeper(self.shelf, self.editor.document, "")
        self.keeper.shelve()
        self.past, self.future = [], []  # the twin's texts

    @property
    def stored(self):
        return self.shelf.take(self.keeper.id).content

    def edit(self, chance):
        ids = [body.id for body in self.editor.world]
        selection, act = chance.sample(ids, min(len(ids), chance.choice([1, 1, 2, 3]))), random_edit(chance)
        before = present_text(self.twin.document)
        for editor in (self.editor, self.twin):
            editor.document.selection = list(selection)
            act(editor)
        self._note(before)

    def keep_moment(self, _):
        if self.editor.document.running:
            before, moment = present_text(self.twin.document), present_text(self.editor.document)
            self.editor.document.keep_moment()
            self._become(moment)
            self._note(before)

    def play(self, chance):
        run(self.editor, chance.randrange(1, 25), "ArrowRight")

    def reset(self, _):
        self.editor.document.reset()
        assert content(present_text(self.editor.document)) == content(self.stored)

    def undo(self, _):
        self.editor.document.undo()
        self._travel(self.past, self.future)

    def redo(self, _):
        self.editor.document.redo()
        self._travel(self.future, self.past)

    def reload(self, _):
        entry = self.shelf.take(self.keeper.id)
        self.editor = editor_for(read_scene(entry.content, entry.name))
        self.keeper, self.past, self.future = Keeper(self.shelf, self.editor.document, ""), [], []
        self.keeper.adopt(entry)
        self._become(entry.content)

    def _note(self, before):
        if len(self.editor.document.undoable) > len(self.past):
            self.past, self.future = [*self.past, before], []
        assert len(self.editor.document.undoable) == len(self.past)  # one step at most

    def _travel(self, source, other):
        if source:
            other.append(present_text(self.twin.document))
            self._become(source.pop())

    def _become(self, text):
        self.twin = editor_for(read_scene(text, ""))


@pytest.mark.parametrize("example", ["start", "platformer", "tower", "bucket"])
@pytest.mark.parametrize("seed", range(4))
def test_what_is_stored_is_what_reset_shows_and_what_the_edits_alone_would_make(example, seed):
    chance, session = random.Random(f"{example} {seed}"), Session(example)
    weights = {"edit": 10, "play": 5, "reset": 2, "undo": 3, "redo": 2, "reload": 1, "keep_moment": 1}
    moves = chance.choices(list(weights), list(weights.values()), k=70)
    for count, move in enumerate([*moves, "reset"], 1):
        getattr(session, move)(chance)
        assert content(session.stored) == content(present_text(session.twin.document)), moves[:count]
    assert len(session.shelf.entries()) == 1
