"""Sets of files as zip archives in memory, and the user's cache of them."""

import contextlib
import hashlib
import io
import os
import sys
import zipfile
from pathlib import Path
from typing import TypeAlias

import platformdirs

from pycollide._files import write_whole
from pycollide.cli.errors import CommandError

Files: TypeAlias = dict[str, bytes]  # path with forward slashes -> content


def pack(files: Files, *, compress: bool = True) -> bytes:
    """The same files always give the same bytes, so browsers and version control see no false change."""
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16  # a web server must be able to read what is unpacked
            archive.writestr(entry, files[name], method)
    return buffer.getvalue()


def unpack(data: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def fingerprint(files: Files) -> str:
    """A short name for exactly these files."""
    listing = "".join(f"{name}\0{sha256(data)}" for name, data in sorted(files.items()))
    return sha256(listing.encode(errors="surrogateescape"))[:16]


def write_file(path: Path, data: bytes) -> None:
    """With the folders that lead to it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole({path: data})


def cache_folder() -> Path:
    if chosen := os.environ.get("PYCOLLIDE_CACHE"):
        return Path(chosen)
    if sys.platform == "darwin":  # platformdirs would follow XDG_CACHE_HOME there too
        return Path.home() / "Library" / "Caches" / "pycollide"
    return platformdirs.user_cache_path("pycollide", appauthor=False, opinion=False)


def read_cached(key: str) -> Files | None:
    """The files stored under `key`, or None if they are missing or damaged."""
    try:
        stored = (cache_folder() / key).read_bytes()
    except OSError:
        return None
    digest, data = stored[:64], stored[64:]
    return unpack(data) if digest == sha256(data).encode() else None


def write_cached(key: str, files: Files) -> None:
    data = pack(files, compress=False)
    try:
        write_file(cache_folder() / key, sha256(data).encode() + data)
    except OSError as error:
        raise CommandError(
            f"Cannot write to the cache in {cache_folder()}: {error.strerror}. "
            "Set PYCOLLIDE_CACHE to a folder that you can write to."
        ) from None


def trim_cache(pattern: str, keep: int) -> None:
    """Delete all but the newest entries that match."""
    with contextlib.suppress(OSError):  # another process may be trimming too
        for path in sorted(cache_folder().glob(pattern), key=lambda path: path.stat().st_mtime)[:-keep]:
            path.unlink()
