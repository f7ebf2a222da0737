"""Files that are dropped, picked or served, on their way into a scene."""

from __future__ import annotations

import asyncio
import json
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import js
from pyodide.ffi import JsException

import pycollide as pc
from web.importing import level, loose
from web.importing.bundle import MOST_BYTES, Bundle, Gathering, bare_name
from web.importing.tray import Choice, Tray
from web.model.bodies import Vec, middle
from web.model.document import Change, Document
from web.storage.scene_text import read_scene
from web.ui.decoding import sheet_picture, sprite_picture
from web.ui.notices import notify

if TYPE_CHECKING:
    from web.app import App

MOST_FILES = 2000


class Files:
    def __init__(self, app: App) -> None:
        self.app = app
        self._tray, self._tray_of = Tray(), app.editor.document
        self._turn = asyncio.Lock()  # a drop may depend on the one before it

    async def receive(self, items: list[Any], point: Vec | None = None) -> None:
        """Open what was dropped or picked: `File`s, and file system entries for folders."""
        async with self._turn:
            try:
                drop, from_folder = await _read_all(items)
                document = self.app.editor.document
                if self._tray_of is not document:
                    self._tray, self._tray_of = Tray(), document
                open_map = document.level.bundle if document.level else None
                choice = self._tray.take(drop, open_map, from_folder=from_folder)
                await self._open(choice, point or middle(self.app.editor.view))
                self._tray.clear()
            except (ValueError, OSError, JsException) as error:
                notify("error", str(error), topic="file")
            self.app.changed()

    async def open_served(self, name: str) -> None:
        """Open the file that `pycollide serve FILE` names, as a scene of its own."""
        listed = json.loads(await _fetch("opened/") or "[]")  # that file, with those that it links to
        served = {each: data for each in listed if (data := await _fetch(each)) is not None}
        if name not in served:
            raise OSError(
                f"the server has no {PurePosixPath(name).name}. Run `pycollide serve` with that file."
            )
        await self._open(Choice([Gathering(name, [served]).bundle()], []), None)

    async def _open(self, choice: Choice, centre: Vec | None) -> None:
        """Without `centre` the file is a served one."""
        first = choice.bundles[0]
        if first.info.kind == "scene":
            document = read_scene(text := first.read()[0].to_json(), _stem(first))
            document.warnings += choice.notes
            self._open_new(document, served=centre is None, source=text)
        elif first.info.kind == "map":
            self._open_map(first, choice.notes, served=centre is None)
        else:
            await self._add_loose(choice, centre)

    def _open_map(self, bundle: Bundle, notes: list[str], *, served: bool) -> None:
        current = self.app.editor.document
        is_update = (
            current.level and not served and bare_name(current.level.bundle.name) == bare_name(bundle.name)
        )
        # A level does not want an example's shapes in it, nor another level's.
        is_new = served or self.app.library.untouched or (current.level and not is_update)
        document = Document(pc.World(), "Untitled") if is_new else current
        change, count, warnings = level.opening(document, bundle)
        if lacking := [PurePosixPath(path).name for path in bundle.info.missing_pictures]:
            warnings = [*warnings, f"To see all of its art, drop its pictures too: {', '.join(lacking)}."]
        if not self._apply(document, change, bundle, served=served):
            return
        if is_update:
            notify("note", f"{bundle.name} is updated. Bodies changed: {count:,}.", topic="update")
        else:
            document.selection = []  # which brings the Layers panel to the top
            self._show([body for body in document.world if body.source], fit=True)
        notify("warning", *notes, *warnings, topic="file")

    async def _add_loose(self, choice: Choice, centre: Vec | None) -> None:
        """All are read before any is added, so that a broken one leaves the scene as it was."""
        clusters, notes = [], list(choice.notes)
        for bundle in choice.bundles:
            if decode := {"sprite": sprite_picture, "sheet": sheet_picture}.get(bundle.info.kind):
                picture, warnings = await decode(bundle)
                clusters.append(loose.pictured(picture, _stem(bundle)))
            else:
                world, warnings = bundle.read()
                clusters += loose.clusters_of(world, bundle.info.kind)
            notes += warnings
        pictures = [cluster[0].picture for cluster in clusters if cluster[0].picture]
        # A sprite wants something to be tested against; a drawing does not want an example's shapes in it.
        is_new = centre is None or (self.app.library.untouched and not pictures)
        document = Document(pc.World(), "Untitled") if is_new else self.app.editor.document
        count = len(document.world)
        if self._apply(
            document,
            lambda: loose.add_laid_out(document, clusters, centre),
            choice.bundles[0],
            served=not centre,
        ):
            self._show(list(document.world.select()[count:]), fit=is_new)
            notify("warning", *notes, topic="file")
            if any(picture.reel for picture in pictures):
                self.app.play(True)

    def _apply(self, document: Document, change: Change, bundle: Bundle, *, served: bool) -> bool:
        """As one undo step, or as the start of a new scene. False if the user stays with the old one."""

        def titled() -> None:
            document.title = _stem(bundle) if document.title == "Untitled" else document.title
            change()

        self.app.finish_editing()
        if document is self.app.editor.document:
            document.edit(titled)
            return True
        titled()
        return self._open_new(document, served=served)

    def _open_new(self, document: Document, *, served: bool, source: str | None = None) -> bool:
        if agreed := served or self.app.library.may_leave():
            self.app.library.open_new(document, served=served, source=source)
        return agreed

    def _show(self, bodies: list[pc.Body], *, fit: bool) -> None:
        editor = self.app.editor
        self.app.choose_tool("select")
        if not bodies:
            return
        view = editor.whole_view(bodies)
        share = max((view[i + 2] - view[i]) / (editor.view[i + 2] - editor.view[i]) for i in (0, 1))
        if fit or share > 1.25 or share < 0.1:
            editor.wanted_view = view


def _stem(bundle: Bundle) -> str:
    return PurePosixPath(bundle.name).stem


async def _read_all(items: list[Any]) -> tuple[dict[str, bytes], bool]:
    """Files and whole folders by path, and whether any was a folder."""
    files: dict[str, bytes] = {}
    pending, size, from_folder = [(item, "") for item in items], 0, False
    while pending:
        item, folder = pending.pop()
        if item.name.startswith(".") and folder:
            continue
        if getattr(item, "isDirectory", False):
            reader = item.createReader()
            while batch := list(await js.Promise.new(reader.readEntries.bind(reader))):
                pending += [(entry, f"{folder}{item.name}/") for entry in batch]
            from_folder = True
            continue
        file = await js.Promise.new(item.file.bind(item)) if hasattr(item, "isFile") else item
        inside = "" if hasattr(item, "isFile") else file.webkitRelativePath
        from_folder, size = from_folder or bool(inside), size + file.size
        if size > MOST_BYTES or len(files) >= MOST_FILES:
            raise ValueError(f"At most {MOST_FILES:,} files and {MOST_BYTES >> 20} MB can be opened at once.")
        files[folder + (inside or file.name.replace("/", "_"))] = (await file.arrayBuffer()).to_bytes()
    return files, from_folder


async def _fetch(name: str) -> bytes | None:
    response = await js.fetch(quote(name))
    return bytes((await response.arrayBuffer()).to_bytes()) if response.ok else None
