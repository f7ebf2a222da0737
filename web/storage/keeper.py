"""Keeps one document's arrangement on the shelf, and knows whether it is there."""

import asyncio
import contextlib
from collections.abc import Callable

from web.model.document import Document
from web.storage.scene_text import arranged_pieces, arranged_text
from web.storage.shelf import LONGEST_IN_STORE, Entry, Shelf

SAVED, SAVING, UNSAVED = "Saved in this browser", "Saving…", "Not saved"
QUIET_SECONDS = 0.3  # without an edit, before a heavy scene is written


class Keeper:
    """`borrowed` is for an example or a link, which does not become the scene of the plain address."""

    def __init__(self, shelf: Shelf, document: Document, status: str, *, borrowed: bool = False) -> None:
        self.status = status
        self.id: str | None = None  # of its entry, once it has one
        self.original: str | None = None  # the id of an entry with the same scene, which edits leave alone
        self.at_risk = False  # edited, and neither kept nor saved as a file
        self.failure = ""  # why it could not be kept
        self.news = ""  # what another tab has done to it
        self.on_change: Callable[[], None] = lambda: None
        self.task: asyncio.Future[None] | None = None
        self._shelf, self._document, self._borrowed = shelf, document, borrowed
        self._name, self._named_for = "", ""  # its name on the shelf, and the title that this was made from
        document.on_commit = self.keep

    @property
    def name(self) -> str:
        """As the list of scenes has it, where a title may have a number or the mark of a copy."""
        title = self._document.title
        return self._name if self._named_for == title and self._name and (self.id or self.original) else title

    def adopt(self, entry: Entry) -> None:
        """The document was read from this entry."""
        self.id, self._name, self._named_for = entry.id, entry.name, self._document.title

    def follow(self, renamed: Entry) -> None:
        if renamed.id in (self.id, self.original):
            self._name, self._named_for = renamed.name, self._document.title

    def shelve(self, source: str | None = None) -> None:
        """Keep a scene that has just been made or brought. One that is there already waits for an edit.

        `source` is the text that it was read from, which saves writing a heavy scene again.
        """
        text = arranged_text(self._document) if self._document.is_light else source
        if twin := next((entry for entry in self._shelf.entries() if entry.content == text), None):
            self.original, self._name, self._named_for = twin.id, twin.name, self._document.title
            self._report(SAVED)
        else:
            self._keep(text)

    def keep(self) -> None:
        self.at_risk = True
        self._keep(arranged_text(self._document) if self._document.is_light else None)

    def _keep(self, text: str | None) -> None:
        self._stop()
        if text is not None and len(text) <= LONGEST_IN_STORE:
            self._list(text)
        else:
            self.task = asyncio.ensure_future(self._keep_slowly(text))
            self._report(SAVING)

    def hurry(self) -> None:
        """The page is about to close, so there is no time for the vault. Use the store if the scene fits."""
        if self.status == SAVING:
            with contextlib.suppress(OSError):
                self._put(arranged_text(self._document))
                self._stop()

    def check(self) -> None:
        """Another tab has written to the store."""
        id = self.id or self.original
        if id and not self._shelf.peek(id):
            self.id, self.original = None, id
            self.news = "This scene was deleted in another tab. As it is open here, it is kept as a copy."
            self.keep()
        elif id and id == self.id and not self._shelf.is_mine(id) and self.status == SAVED:
            self.news = "This scene was changed in another tab. Reload to see that, or edit to make a copy."
            self._report("Changed in another tab")

    def forget(self) -> None:
        """Its entry has been deleted from this page."""
        self._stop()
        self.id = self.original = None
        self.at_risk = False
        self._report(UNSAVED)

    def _stop(self) -> None:
        if self.task:
            self.task.cancel()
        self.task = None

    async def _keep_slowly(self, text: str | None) -> None:
        if text is None:
            await asyncio.sleep(QUIET_SECONDS)
            pieces = []
            for piece in arranged_pieces(self._document):
                pieces.append(piece)
                await asyncio.sleep(0.001)  # the page draws and takes input
            text = "".join(pieces)
        try:
            content = await self._shelf.deposit(text)
        except OSError:
            content = text  # the store may have room
        self._list(content)

    def _list(self, content: str) -> None:
        try:
            self._put(content)
        except OSError as error:
            self._report(UNSAVED, str(error))

    def _put(self, content: str) -> None:
        shelf, title = self._shelf, self._document.title
        if self.id and not shelf.is_mine(self.id):
            self.id, self.original = None, self.id
            self.news = "This scene was changed in another tab, so your edits here are kept as a copy."
        if title != self._named_for or not self.id:
            is_copy = self.original and title == self._named_for
            self._name, self._named_for = shelf.free_name(title, "copy" if is_copy else "", self.id), title
        self.id, self.original = shelf.keep(self.id, self._name, content), None
        if not self._borrowed:
            shelf.make_home(self.id)
        self.at_risk = False
        self._report(SAVED)

    def _report(self, status: str, failure: str = "") -> None:
        self.status, self.failure = status, failure
        self.on_change()
