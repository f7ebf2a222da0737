"""Files by URL, into Pyodide's file system, where the readers find them."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import js
from pyodide.ffi import JsException

from pycollide.formats.levels.folder import folded


def _loader() -> Any:
    """None in a page that pycollide did not make."""
    return getattr(js, "pycollideLoader", None)


@contextmanager
def downloading() -> Iterator[None]:
    """Keeps a starting page's progress bar up."""
    if loader := _loader():
        loader.downloads += 1
    try:
        yield
    finally:
        if loader:
            loader.downloads -= 1


async def fetch(url: str) -> bytes:
    try:
        with downloading():
            response = await js.fetch(url)
            if not response.ok:
                raise OSError(f"cannot load {url:.200}: HTTP {response.status}")
            return bytes((await response.arrayBuffer()).to_bytes())
    except JsException as error:
        raise OSError(f"cannot load {url:.200}: {error.message}") from None


async def fetch_linked(stated: str, beside: Any) -> tuple[str, bytes]:
    """A file that the one at the URL `beside` links to: from where it says, or else from next to it."""
    for place in dict.fromkeys((stated, posixpath.basename(stated))):
        try:
            return place, await fetch(_address_of(place, beside))
        except OSError as error:
            cause = error
    raise cause


def unstated_links(address: Any) -> set[str]:
    """The files that a level finds by searching its folders, which only the site's build could do for it."""
    path = _path_in_site(address)
    return set(getattr(_loader().links.unstated, folded(path), ())) if path else set()


def _address_of(link: str, beside: Any) -> str:
    """A site has a place of its own for what lay outside the app's folder."""
    if referrer := _path_in_site(beside):
        path = folded(posixpath.normpath(posixpath.join(referrer, "..", link)))
        if path.startswith("../") and (moved := getattr(_loader().links.moved, path, None)):
            return str(_loader().root + quote(moved))
    try:
        return str(js.URL.new(f"./{quote(link)}", beside).href)
    except (JsException, ValueError):
        raise OSError(f"cannot load {link!r:.200}") from None


def _path_in_site(address: Any) -> str | None:
    loader, plain = _loader(), address.origin + address.pathname
    return unquote(plain.removeprefix(loader.root)) if loader and plain.startswith(loader.root) else None


def write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
