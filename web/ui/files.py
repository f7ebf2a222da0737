"""Files that are dropped, picked or served, on their way into a scene."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

import js
from pyodide.ffi import JsException

import pycollide as pc
from web.importing import level, loose
from web.importing.bundle import MOST_BYTES, Bundle
from web.importing.drop import Drop
from web.importing.tray import Choice, Tray, choice_of_one
from web.model.bodies import Vec, middle
from web.model.document import Change, Document
from web.storage.scene_text import read_scene
from web.ui.decoding import sheet_picture, sprite_picture
from web.ui.library import Library
from web.ui.notices import dismiss, notify
from web.ui.questions import ask
from web.ui.workspace import Workspace

MOST_FILES = 2000


class Files:
    def __init__(self, workspace: Workspace, library: Library) -> None:
        self.workspace, self._library = workspace, library
        self._tray, self._tray_of = Tray(), workspace.editor.document
        self._turn = asyncio.Lock()  # a drop may depend on the one before it

    async def receive(self, items: list[Any], point: Vec | None = None) -> None:
        """Open what was dropped or picked: `File`s, and file system entries for folders."""

        async def choose() -> Choice:
            drop, from_folder = await _read_all(items)
            level = self.workspace.editor.document.level
            choice = self._tray.take(drop, level.bundle if level else None, from_folder=from_folder)
            if isinstance(choice, Choice):
                return choice
            if not (answer := await ask(choice.text, choice.answers)):
                self._tray.forget_map()
            return choice.answers.get(answer, Choice())

        await self._take_turn(choose, point)

    async def give_up_map(self) -> None:
        async def choose() -> Choice:
            return self._tray.give_up()

        await self._take_turn(choose, None)

    async def _take_turn(self, choose: Callable[[], Awaitable[Choice]], point: Vec | None) -> None:
        async with self._turn:
            if self._tray_of is not self.workspace.editor.document:  # the user has gone to another scene
                self._tray = Tray()
            dismiss("file", "update", "refusal", "waiting")
            try:
                choice = await choose()
                await self._open(choice, point or middle(self.workspace.editor.view))
                lines = choice.lacks
            except (ValueError, OSError, JsException) as error:
                lines = [str(error)]
            self._tray_of, waiting = self.workspace.editor.document, self._tray.waiting
            offer = ("Add without the map", "give-up-map") if waiting and self._tray.kept_back else None
            notify("error", *lines, *waiting, topic="waiting" if waiting else "refusal", offer=offer)
            self.workspace.changed()

    async def open_served(self, name: str) -> None:
        """Open the file that `pycollide serve FILE` names, as a scene of its own."""
        listed = json.loads(await _fetch("opened/") or "[]")  # that file, with those that it links to
        served = Drop.of({each: data for each in listed if (data := await _fetch(each)) is not None}, False)
        if name in served.errors:
            raise served.errors[name]
        if name not in served.files:
            raise OSError(
                f"the server has no {PurePosixPath(name).name}. Run `pycollide serve` with that file."
            )
        await self._open(choice_of_one(name, served), None)

    async def _open(self, choice: Choice, centre: Vec | None) -> None:
        """Without `centre` the file is a served one."""
        notes, editor, served = list(choice.notes), self.workspace.editor, centre is None
        try:
            if whole := choice.whole:
                if whole.info.kind == "scene":
                    document = read_scene(text := whole.read()[0].to_json(), _stem(whole))
                    agreed = self._open_new(document, served=served, source=text)
                    notes += document.warnings
                else:
                    agreed = self._open_map(whole, notes, updates=choice.updates, served=served)
                self._tray.forget_map()
                if not agreed:
                    return
                centre = centre if choice.updates else middle(editor.wanted_view or editor.view)
            if choice.loose:
                await self._add_loose(choice.loose, notes, centre, keeps_view=bool(whole))
        finally:
            notify("warning", *notes, topic="file")

    def _open_map(self, bundle: Bundle, notes: list[str], *, updates: bool, served: bool) -> bool:
        """Adds to `notes`. False if the user stays with the old scene."""
        current = self.workspace.editor.document
        # A level does not want an example's shapes in it, nor another level's.
        is_new = not updates and (served or self._library.untouched or current.level)
        document = Document(pc.World(), "Untitled") if is_new else current
        change, count, warnings = level.opening(document, bundle)
        if not self._apply(document, change, bundle, served=served):
            return False
        notes += warnings
        if lacking := [PurePosixPath(path).name for path in bundle.info.missing_pictures]:
            notes.append(f"To see all of its art, drop its pictures too: {', '.join(lacking)}.")
        if updates:
            notify("note", f"{bundle.name} is updated. Bodies changed: {count:,}.", topic="update")
        else:
            document.selection = []  # which brings the Layers panel to the top
            self._show([body for body in document.world if body.source], fit=True)
        return True

    async def _add_loose(
        self, bundles: list[Bundle], notes: list[str], centre: Vec | None, *, keeps_view: bool
    ) -> None:
        """All are read before any is added, so that a broken one leaves the scene as it was."""
        clusters = []
        for bundle in bundles:
            if decode := {"sprite": sprite_picture, "sheet": sheet_picture}.get(bundle.info.kind):
                picture, warnings = await decode(bundle)
                clusters.append(loose.pictured(picture, _stem(bundle)))
            else:
                world, warnings = bundle.read()
                clusters += loose.clusters_of(world, bundle.info.kind)
            notes += warnings
        pictures = [cluster[0].picture for cluster in clusters if cluster[0].picture]
        # A sprite wants something to be tested against; a drawing does not want an example's shapes in it.
        is_new = centre is None or (self._library.untouched and not pictures)
        document = Document(pc.World(), "Untitled") if is_new else self.workspace.editor.document
        count = len(document.world)
        if self._apply(
            document, lambda: loose.add_laid_out(document, clusters, centre), bundles[0], served=not centre
        ):
            self._show([] if keeps_view else list(document.world.select()[count:]), fit=is_new)
            if any(picture.reel.is_animated for picture in pictures):
                self.workspace.play(True)

    def _apply(self, document: Document, change: Change, bundle: Bundle, *, served: bool) -> bool:
        """As one undo step, or as the start of a new scene. False if the user stays with the old one."""

        def titled() -> None:
            document.title = _stem(bundle) if document.title == "Untitled" else document.title
            change()

        self.workspace.finish_editing()
        if document is self.workspace.editor.document:
            document.edit(titled)
            return True
        titled()
        return self._open_new(document, served=served)

    def _open_new(self, document: Document, *, served: bool, source: str | None = None) -> bool:
        if agreed := served or self._library.may_leave():
            self._library.open_new(document, served=served, source=source)
        return agreed

    def _show(self, bodies: list[pc.Body], *, fit: bool) -> None:
        editor = self.workspace.editor
        self.workspace.choose_tool("select")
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
