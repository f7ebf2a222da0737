"""The rows of the Contacts panel."""

from typing import NamedTuple

import pycollide as pc
from web.model.bodies import brief, label_of
from web.model.editor import Editor

MOST_LISTED = 25


class Row(NamedTuple):
    ids: str
    names: str
    note: str


def contact_rows(editor: Editor) -> list[Row]:
    first, body = editor.contacts[:MOST_LISTED], editor.document.body
    notes = [
        (a, b, _depth_note(editor, a, b, contact))
        for ids, contact in zip(first.ids.tolist(), first, strict=True)
        if (a := body(ids[0])) and (b := body(ids[1]))
    ]
    notes += [(a, b, "not tested") for a, b in editor.untested[:MOST_LISTED]]
    return [Row(f"{a.id} {b.id}", f"{label_of(a)} · {label_of(b)}", note) for a, b, note in notes]


def _depth_note(editor: Editor, a: pc.Body, b: pc.Body, contact: pc.Contact) -> str:
    """After a step, a row is of the two as they met. Pair is of the two as they are now."""
    depth, is_hit = contact.depth, contact.speed > 0 or contact.time < 1
    if not editor.has_stepped or (editor.playing and not is_hit):
        return f"depth {brief(depth)}"
    if editor.playing:  # too many a second to ask about each
        return f"met at depth {brief(depth)}"
    now = pc.collide(a.placed, b.placed)
    if now and brief(now.depth) == brief(depth):
        return f"depth {brief(depth)}"
    return f"met at {brief(depth)}, now {brief(now.depth) if now else 'apart'}"
