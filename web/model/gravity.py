"""Telling a user who waits for something to fall that the scene has no gravity."""

from web.model.editor import Editor
from web.model.fields import Field

USUAL = 900  # as in the examples


def lacks_gravity(editor: Editor) -> bool:
    """An example that opens running has its own ways to move."""
    return not (any(editor.world.gravity) or editor.scene.plays)


def gravity_hint(editor: Editor) -> str:
    """For a selected joint, and for a run in which nothing moves."""
    if not lacks_gravity(editor):
        return ""
    if editor.document.joint:
        return "There is no gravity, so nothing will hang or swing: press Add gravity in the Joint panel."
    if editor.playing and _stands_still(editor):
        remedy = f"set Gravity Y to {_strength(editor):g} in the World panel"
        return f"There is no gravity, so nothing falls: {remedy}."
    return ""


def gravity_fields(editor: Editor) -> list[Field]:
    gravity = 0, _strength(editor)
    add = Field("Add gravity", "button", write=lambda _: setattr(editor.world, "gravity", gravity), wide=True)
    return [add] if lacks_gravity(editor) else []


def _strength(editor: Editor) -> float:
    return USUAL * editor.handy_scale


def _stands_still(editor: Editor) -> bool:
    bodies = editor.world.select()
    return bool((bodies.kinds == "dynamic").any() and not (bodies.velocities.any() or bodies.spins.any()))
