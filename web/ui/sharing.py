"""The scene on its way out: saved, exported, shared or copied as Python."""

import json

import js
from pyodide.ffi import JsException

from web.explain.python_code import shape_code, world_code
from web.storage.keeper import Keeper
from web.storage.links import pack
from web.storage.scene_text import arranged_text
from web.ui import dom
from web.ui.dom import by_id
from web.ui.notices import agrees_to_wait, dismiss
from web.ui.workspace import Workspace


def save(workspace: Workspace, keeper: Keeper) -> None:
    document = workspace.editor.document
    if agrees_to_wait("Saving", len(document.world)):
        dom.download_data(f"{document.title}.json", arranged_text(document))
        keeper.at_risk = False


def export_png(workspace: Workspace) -> None:
    workspace.camera.settle()
    workspace.painter.paint()  # without handles; the next frame puts them back
    dom.download(f"{workspace.editor.document.title}.png", workspace.canvas.element.toDataURL("image/png"))


async def share(workspace: Workspace) -> None:
    document = workspace.editor.document
    if agrees_to_wait("Packing", len(document.world)):
        text, note = arranged_text(document), "The link holds the whole scene; nothing is uploaded."
        try:
            packed = pack(text)
        except ValueError:
            if document.level is None:
                raise
            scene = json.loads(text)
            del scene["view"]["level"]
            packed = pack(json.dumps(scene))
            note = (
                "The map's files are too large for a link, so it holds the bodies without the art and layers."
            )
        await _copy("Share link", f"{js.location.origin}{js.location.pathname}#link={packed}", note)


async def copy_scene(workspace: Workspace) -> None:
    editor = workspace.editor
    if agrees_to_wait("Writing code for", len(editor.world)):
        code = world_code(editor.world, editor.pair, editor.document.pictures)
        await _copy("The scene as Python", code, "It runs as it is.")


async def copy_shape(workspace: Workspace) -> None:
    document = workspace.editor.document
    body = document.selected[0]
    code = shape_code(body.shape, document.pictures.get(body.id))
    await _copy("The shape as Python", code, "Its (0, 0) is the body's pivot.")


async def _copy(title: str, text: str, note: str) -> None:
    dismiss("action")
    by_id("copied-title").textContent, by_id("copied-note").textContent = title, note
    by_id("copied-text").value = text
    by_id("copied-text").wrap = "off" if "\n" in text else "soft"
    by_id("copied").showModal()
    try:
        await js.navigator.clipboard.writeText(text)
        by_id("copied-note").textContent = f"Copied to the clipboard. {note}"
    except (JsException, AttributeError):  # a page on plain http has no clipboard
        by_id("copied-note").textContent = f"Press Ctrl+C to copy. {note}"
        by_id("copied-text").select()
