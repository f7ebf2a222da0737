"""The user's own scenes, kept in a key-value store such as localStorage.

An entry is one line with the time and the quoted name, then the scene file. A long file is in a vault
such as IndexedDB, and its entry has "@" and its key there instead. Nothing here replaces an entry that
this page did not itself read or write last.
"""

import contextlib
import json
import os
import re
import time
from dataclasses import dataclass
from itertools import count
from typing import Protocol

PREFIX = "pycollide.scene."
HOME = "pycollide.home"
LONGEST_IN_STORE = 200_000  # characters; localStorage holds about five million in all
WRITING_SECONDS = 600  # another tab has this long between putting a file in the vault and listing it


class Store(Protocol):
    """`put` raises OSError when the store is full or switched off; the others then find nothing."""

    def names(self) -> list[str]: ...
    def get(self, name: str) -> str | None: ...
    def put(self, name: str, value: str) -> None: ...
    def drop(self, name: str) -> None: ...


class Vault(Protocol):
    """Roomy and slow. Each method raises OSError when it is full or switched off."""

    async def names(self) -> list[str]: ...
    async def get(self, name: str) -> str | None: ...
    async def put(self, name: str, value: str) -> None: ...
    async def drop(self, name: str) -> None: ...


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    saved: float  # seconds since 1970
    content: str

    def title_for(self, written: str) -> str:
        """The title in its text, unless the entry has been renamed since."""
        is_derived = re.fullmatch(rf"{re.escape(written)}( \((copy)? ?[0-9]*\))?", self.name)
        return written if is_derived or not self.saved else self.name


class Shelf:
    def __init__(self, store: Store, vault: Vault) -> None:
        self._store, self._vault = store, vault
        self._seen: dict[str, int] = {}  # id -> hash of the value as this page last had it
        self._released: set[str] = set()  # keys in the vault that this page has stopped listing

    def entries(self) -> list[Entry]:
        """Newest first, damaged ones too."""
        ids = [name.removeprefix(PREFIX) for name in self._store.names() if name.startswith(PREFIX)]
        return sorted(filter(None, map(self.peek, ids)), key=lambda entry: -entry.saved)

    def peek(self, id: str) -> Entry | None:
        value = self._store.get(PREFIX + id)
        if value is None:
            return None
        header, _, content = value.partition("\n")
        saved, _, name = header.partition(" ")
        with contextlib.suppress(ValueError):
            if name.startswith('"') and 0 <= float(saved) < 1e11:
                return Entry(id, json.loads(name), float(saved), content)
        return Entry(id, "Damaged scene", 0.0, content or value)

    def take(self, id: str) -> Entry | None:
        """An entry to edit: `keep` may replace it."""
        self._seen[id] = hash(self._store.get(PREFIX + id))
        return self.peek(id)

    def is_mine(self, id: str) -> bool:
        """Whether the entry is as this page last had it."""
        return self._seen.get(id) == hash(self._store.get(PREFIX + id))

    async def text_of(self, entry: Entry) -> str:
        if not entry.content.startswith("@"):
            return entry.content
        if (text := await self._vault.get(entry.content[1:])) is None:
            raise OSError("the browser has cleared it from its storage.")
        return text

    async def deposit(self, text: str) -> str:
        """Put a long file in the vault. Returns the content for its entry."""
        key = f"{time.time():.0f} {os.urandom(4).hex()}"
        await self._vault.put(key, text)
        return f"@{key}"

    def keep(self, id: str | None, name: str, content: str) -> str:
        """Save a scene and return its id, which is new if it had none or another tab has changed it."""
        if id is None or not self.is_mine(id):
            id = os.urandom(4).hex()
        value, former = f"{time.time()} {json.dumps(name)}\n{content}", self.peek(id)
        self._store.put(PREFIX + id, value)
        self._seen[id] = hash(value)
        self._release(former)
        return id

    def rename(self, id: str, name: str) -> Entry | None:
        if entry := self.peek(id):
            was_mine, value = self.is_mine(id), f"{entry.saved} {json.dumps(name)}\n{entry.content}"
            self._store.put(PREFIX + id, value)
            if was_mine:
                self._seen[id] = hash(value)
        return self.peek(id)

    def free_name(self, title: str, mark: str = "", but: str | None = None) -> str:
        """A name that no entry has, `but` one: "Level" then "Level (2)", or "Level (copy)" with that mark."""
        taken = {entry.name for entry in self.entries() if entry.id != but}
        marks = (f"{mark} {number if number > 1 else ''}".strip() for number in count(1))
        return next(name for each in marks if (name := f"{title} ({each})" if each else title) not in taken)

    def remove(self, id: str) -> None:
        self._release(self.peek(id))
        self._store.drop(PREFIX + id)

    def _release(self, entry: Entry | None) -> None:
        if entry and entry.content.startswith("@"):
            self._released.add(entry.content[1:])

    @property
    def needs_sweep(self) -> bool:
        return bool(self._released)

    async def sweep(self) -> None:
        """Drop the files in the vault that no entry lists."""
        released, self._released = self._released, set()
        with contextlib.suppress(OSError, ValueError):
            names = await self._vault.names()
            for name in set(names) - {entry.content[1:] for entry in self.entries()}:
                if name in released or float(name.split()[0]) < time.time() - WRITING_SECONDS:
                    await self._vault.drop(name)

    @property
    def home(self) -> str | None:
        """The scene that the plain address opens: the last one worked on, ahead of any edited example."""
        id = self._store.get(HOME)
        if id and self.peek(id):
            return id
        return next((entry.id for entry in self.entries()), None)

    def make_home(self, id: str) -> None:
        self._store.put(HOME, id)
