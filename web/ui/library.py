"""Which scene is open, its address, and the list of scenes."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from typing import Any

import js

import pycollide as pc
from pycollide.browser import listen
from web import scenes
from web.model.document import Document
from web.scenes.scene import Scene
from web.storage.keeper import SAVED, SAVING, Keeper
from web.storage.scene_text import read_scene
from web.storage.shelf import Entry, Shelf
from web.ui import dom
from web.ui.dom import by_id, make
from web.ui.notices import dismiss, notify
from web.ui.stores import IndexedVault, LocalStore
from web.ui.workspace import Workspace


class Library:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.shelf = Shelf(LocalStore(), IndexedVault())
        self.keeper = Keeper(self.shelf, workspace.editor.document, "")
        self._left: list[Keeper] = []  # of scenes that were closed while they were being saved
        self._address = ""
        self._edition = 0  # of the open document, when its keeper last reported
        self._requests = 0
        self.open_served: Callable[[str], Awaitable[None]]  # `Arrivals` sets it
        workspace.editor.on_rebuild = self._rebuild_example
        listen(js.window, "popstate", self._went_back)
        listen(js.window, "storage", self._stored_elsewhere)
        listen(js.window, "beforeunload", self._closing)
        listen(js.window, "pagehide", self._closing)  # a phone sends only this
        listen(js.document, "visibilitychange", lambda _: workspace.finish_typing())
        listen(by_id("scenes"), "click", self._follow_link)

    async def _went_back(self, _: Any) -> None:
        if self.may_leave():
            await self.route()
        else:
            js.history.pushState(None, "", self._address)

    def _stored_elsewhere(self, _: Any) -> None:
        self.keeper.check()
        if by_id("scenes").open:
            self.show()

    def _closing(self, event: Any) -> None:
        self.workspace.finish_typing()
        for keeper in (*self._left, self.keeper):
            keeper.hurry()
            if keeper.at_risk:
                event.preventDefault()

    def _follow_link(self, event: Any) -> Any:
        link = event.target.closest("a")
        if link and not (event.ctrlKey or event.metaKey or event.shiftKey):
            event.preventDefault()
            if self.may_leave():
                by_id("scenes").close()
                js.history.pushState(None, "", link.href)
                return self.route(chosen=True)
        return None

    async def route(self, *, chosen: bool = False) -> None:
        """Open what the address names. If that fails, say why and show the starting scene."""
        query, fragment = js.URLSearchParams.new(js.location.search), js.location.hash
        self._address = js.location.href
        self._requests += 1
        try:
            if fragment.startswith("#link="):
                from web.storage.links import unpack

                text = unpack(fragment.removeprefix("#link="))
                self._open(read_scene(text, "Shared scene"), "Shared link", borrowed=True)
            elif slug := query.get("scene"):
                await self._open_example(slug)
            elif (name := query.get("open")) and name.startswith("opened/"):
                await self.open_served(name)
            elif id := query.get("mine") or self.shelf.home:
                await self._open_own(id, chosen)
            else:
                self._open_starter()
        except (ValueError, OSError) as error:
            self._open_starter()
            notify("error", f"That scene could not be opened: {error}", topic="refusal")
        if chosen:
            self.workspace.focus_canvas()

    async def _open_example(self, slug: str) -> None:
        scene, request = scenes.create(slug), self._requests
        await scene.prepare()
        if request == self._requests:  # else the user has asked for another since
            self._open(scenes.build_document(slug, scene), "Example", borrowed=True, scene=scene)
            self.workspace.play(scene.plays)

    def _rebuild_example(self) -> None:
        editor = self.workspace.editor
        old, scene, playing, overlays = editor.document, editor.scene, editor.playing, editor.overlays
        document = scenes.build_document(old.example, scene)
        document.world.broad_phase = old.world.broad_phase
        self._open(document, "Example", borrowed=True, scene=scene)
        self._set_address(f"?scene={old.example}", push=True)
        editor.overlays = overlays
        self.workspace.play(playing)

    def _open_starter(self) -> None:
        scene = scenes.create("start")
        self._open(Document(scene.build(), "My scene"), "", scene=scene)

    async def _open_own(self, id: str, chosen: bool) -> None:
        request = self._requests
        if tasks := [keeper.task for keeper in (*self._left, self.keeper) if keeper.id == id and keeper.task]:
            await asyncio.wait(tasks)
        entry = self.shelf.take(id)
        if entry is None:
            raise ValueError("it is not in this browser's storage.")
        text = await self.shelf.text_of(entry)
        if request != self._requests:
            return
        try:
            document = read_scene(text, entry.name)
            document.title = entry.title_for(document.title)
        except pc.FormatError as error:
            raise ValueError(
                f"its saved copy is damaged ({error}). It is still in the list of scenes."
            ) from None
        self._open(document, SAVED, borrowed=not chosen and id != self.shelf.home)
        self.keeper.adopt(entry)
        if chosen:
            with contextlib.suppress(OSError):
                self.shelf.make_home(id)

    def open_new(self, document: Document, *, served: bool = False, source: str | None = None) -> None:
        """Open a scene that the user made or brought, and shelve it beside the others.

        A served file keeps its address until it is edited, so that a reload reads it again.
        """
        self._requests += 1
        self._open(document, "Served file" if served else "", borrowed=served)
        if not served:
            self._set_address(js.location.pathname, push=True)
            self.keeper.shelve(source)

    def _open(
        self, document: Document, status: str, *, borrowed: bool = False, scene: Scene | None = None
    ) -> None:
        self.workspace.finish_editing()
        self._left = [keeper for keeper in (*self._left, self.keeper) if keeper.status == SAVING]
        keeper = self.keeper = Keeper(self.shelf, document, status, borrowed=borrowed)
        self._edition = document.edition
        keeper.on_change = lambda: self._kept(keeper)
        dismiss("file", "refusal", "waiting", "action", "frame", "storage", "tabs", "art", "update")
        self.workspace.open(document, scene or scenes.script_for(document.example))
        notify("warning", *document.warnings, topic="file")

    def _kept(self, keeper: Keeper) -> None:
        if keeper.failure:
            message = f"This browser's storage is {keeper.failure}, so your latest changes to “{keeper.name}”"
            notify("error", f"{message} are not kept.", "Save a file from the File menu.", topic="storage")
        self._sweep()
        if keeper is not self.keeper:
            self._left = [each for each in self._left if each.status == SAVING]
            return
        if self._edition != (edition := self.workspace.editor.document.edition):
            self._edition = edition
            dismiss("action", "refusal", "update", "tabs")  # whatever was said before this edit is past
        if keeper.status == SAVED:
            dismiss("storage")
            self._set_address(f"?mine={keeper.id or keeper.original}")
        if keeper.news:
            notify("warning", keeper.news, topic="tabs")
            keeper.news = ""
        self.workspace.changed()

    def _sweep(self) -> None:
        if self.shelf.needs_sweep:
            self._sweeping = asyncio.ensure_future(self.shelf.sweep())

    def _set_address(self, address: str, *, push: bool = False) -> None:
        address = js.URL.new(address, js.location.href).href
        if address != js.location.href:
            (js.history.pushState if push else js.history.replaceState)(None, "", address)
        self._address = address

    @property
    def untouched(self) -> bool:
        """Whether the open scene is one of ours that the user has not changed."""
        editor, keeper = self.workspace.editor, self.keeper
        return not (keeper.id or keeper.original or editor.document.undoable) and bool(editor.scene.sentence)

    def may_leave(self) -> bool:
        self.workspace.finish_editing()
        if self.keeper.status == SAVING or not self.keeper.at_risk:
            return True
        return bool(js.confirm("This scene's latest changes are not saved. Leave it?"))

    def show(self) -> None:
        open_id = self.keeper.id or self.keeper.original
        rows = [_own_row(entry, entry.id == open_id) for entry in self.shelf.entries()]
        empty = make("li", "Nothing yet. Any scene that you edit is kept here.", class_="empty")
        by_id("own-scenes").replaceChildren(*rows or [empty])
        by_id("examples").replaceChildren(
            *(
                make(
                    "li",
                    make("a", make("b", example.title), make("span", example.summary), href=f"?scene={slug}"),
                )
                for slug, example in scenes.EXAMPLES.items()
            )
        )
        if not by_id("scenes").open:
            by_id("scenes").showModal()

    async def download(self, id: str) -> None:
        if entry := self.shelf.peek(id):
            try:
                dom.download_data(f"{entry.name}.json", await self.shelf.text_of(entry))
            except OSError as error:
                by_id("scenes").close()
                notify("error", f"That scene could not be read: {error}", topic="refusal")

    def rename(self, id: str) -> None:
        entry, document = self.shelf.peek(id), self.workspace.editor.document
        answer = entry and js.prompt("The scene's name:", entry.name)
        if not (entry and isinstance(answer, str) and answer.strip()):
            return
        name = self.shelf.free_name(answer.strip(), but=id)
        try:
            if id == self.keeper.id and self.shelf.is_mine(id) and name != document.title:
                document.edit(lambda: setattr(document, "title", name))
            if renamed := self.shelf.rename(id, name):
                self.keeper.follow(renamed)
        except OSError as error:
            by_id("scenes").close()
            notify("error", f"This browser's storage is {error}, so the scene is not renamed.")
            return
        self.show()
        by_id("scenes").querySelector(f"[data-action=rename-own][data-value='{js.CSS.escape(id)}']").focus()

    def delete(self, id: str) -> None:
        entry, keeper = self.shelf.peek(id), self.keeper
        if entry and js.confirm(f"Delete “{entry.name}” from this browser? This cannot be undone."):
            self.shelf.remove(id)
            self._sweep()
            if id == (keeper.id or keeper.original):
                keeper.forget()
                self._set_address(js.location.pathname)
            elif keeper.failure:
                keeper.keep()  # there may be room now
            self.show()
            by_id("scenes").querySelector("a").focus()


def _own_row(entry: Entry, is_open: bool) -> Any:
    when = time.strftime("%d %b %Y, %H:%M", time.localtime(entry.saved)) if entry.saved else "unreadable"
    when = f"Open now · {when}" if is_open else when
    link = make(
        "a", make("b", entry.name), make("span", when), href=f"?mine={js.encodeURIComponent(entry.id)}"
    )
    link.ariaCurrent = str(is_open).lower()
    buttons = (
        make("button", label, data_action=action, data_value=entry.id, aria_label=f"{label} {entry.name}")
        for label, action in (
            ("Rename", "rename-own"),
            ("Download", "download-own"),
            ("Delete", "delete-own"),
        )
    )
    return make("li", link, *buttons)
