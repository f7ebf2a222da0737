"""Files by URL, into Pyodide's file system, where the readers find them."""

from pathlib import Path

import js
from pyodide.ffi import JsException


async def fetch(url: str) -> bytes:
    try:
        response = await js.fetch(url)
        if not response.ok:
            raise OSError(f"cannot load {url:.200}: HTTP {response.status}")
        return bytes((await response.arrayBuffer()).to_bytes())
    except JsException as error:
        raise OSError(f"cannot load {url:.200}: {error.message}") from None


def write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
