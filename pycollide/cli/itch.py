"""A site as one zip, in the form that itch.io takes: index.html at its top."""

import io
import math
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from pycollide.cli.archives import Files, pack, sha256

MOST_FILES = 1000
MOST_BYTES = 500_000_000
MOST_BYTES_IN_A_FILE = 200_000_000
LONGEST_PATH = 240

_MARK = b"pycollide build "


def zipped(files: Files) -> bytes:
    """Its comment tells a later build that the zip is pycollide's, and whether it was edited."""
    buffer = io.BytesIO(pack(files))
    with zipfile.ZipFile(buffer, "a") as archive:
        archive.comment = _comment(archive)
    return buffer.getvalue()


def is_built_zip(path: Path, *, unedited: bool = False) -> bool:
    if path.suffix.lower() != ".zip":
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _comment(archive) if unedited else archive.comment.startswith(_MARK)
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return False


def _comment(archive: zipfile.ZipFile) -> bytes:
    listing = [(entry.filename, entry.CRC) for entry in archive.infolist()]
    return _MARK + sha256(ascii(listing).encode()).encode()


def limits_passed(sizes: Mapping[str, int]) -> Iterator[str]:
    """Why itch.io would refuse a game with files of these sizes."""
    if len(sizes) > MOST_FILES:
        yield f"itch.io takes at most {MOST_FILES:,} files, and this site has {len(sizes):,}."
    if (total := sum(sizes.values())) > MOST_BYTES:
        yield f"itch.io takes at most {_mb(MOST_BYTES)} unpacked, and this site is {_mb(total)}."
    for name, size in sizes.items():
        if size > MOST_BYTES_IN_A_FILE:
            yield f"itch.io takes no file over {_mb(MOST_BYTES_IN_A_FILE)}, and {name} is {_mb(size)}."
        if len(name) > LONGEST_PATH:
            yield f"itch.io takes no path over {LONGEST_PATH} characters, and {name} has {len(name)}."


def _mb(size: int) -> str:
    return f"{math.ceil(size / 1e6):,} MB"
