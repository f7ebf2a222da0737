"""The playground's model without a page: an editor, its controls by label, and storage in memory."""

import pycollide as pc
from web import scenes
from web.model import edits, hitboxes, inspector
from web.model.animation import animation_fields
from web.model.document import Document
from web.model.editor import Editor
from web.model.joint_fields import joint_fields
from web.model.settings import setting_fields
from web.storage.shelf import Shelf


def editor_for(document):
    editor = Editor()
    editor.open(document, scenes.script_for(document.example))
    return editor


def document_with(*kinds):
    document = Document(pc.World(), "Test")
    for index, kind in enumerate(kinds):
        edits.add_from_palette(document, kind, (40.1 * index, 7.3 * index))
    return document


def opened(name):
    editor, scene = Editor(), scenes.create(name)
    editor.open(scenes.build_document(name, scene), scene)
    editor.playing = True
    assert len(editor.world)
    return editor, scene


def run(editor, steps, *keys):
    editor.held = set(keys)
    for _ in range(steps):
        editor.step(1 / 60)
    return dict(editor.scene.readout(editor.world))


def fields_of(editor):
    document = editor.document
    document.touch()
    selected = document.selected
    fields = inspector.world_fields(document) + (setting_fields(editor) if selected else [])
    fields += inspector.BodyFields(document, selected[0].id).all() if len(selected) == 1 else []
    fields += joint_fields(document, document.joint) if document.joint else []
    if (id := hitboxes.selected_sprite(document)) is not None:
        fields += hitboxes.hitbox_fields(document, id) + animation_fields(document, id)
    return {field.label: field for field in fields}


def type_in(editor, label, value):
    field = fields_of(editor)[label]
    editor.document.edit(lambda: field.write(value))


def settings_of_control(scene, label):
    """Every value that one of a scene's sliders can take."""
    low, high, step = next(field.limits for field in scene.fields() if field.label == label)
    return range(low, high + 1, step)


class Store(dict):
    put, drop = dict.__setitem__, dict.__delitem__

    def names(self):
        return list(self)


class Vault:
    def __init__(self):
        self.files = {}

    async def names(self):
        return list(self.files)

    async def get(self, name):
        return self.files.get(name)

    async def put(self, name, value):
        self.files[name] = value

    async def drop(self, name):
        del self.files[name]


def shelves(count=1):
    """The shelves of several tabs of one browser."""
    store, vault = Store(), Vault()
    return [Shelf(store, vault) for _ in range(count)]
