"""From a path to bytes, and from packed bytes to plain ones, within the limits."""

import errno
import os
import stat
import sys
import zlib
from pathlib import Path

from pycollide._errors import broken
from pycollide.formats import limits
from pycollide.formats.reading import Reading


def read_bytes(path: Path, name: str, reading: Reading) -> bytes:
    """The whole file. A pipe or a device is refused, since reading it might never end."""
    if sys.platform == "emscripten" and not path.exists():
        cause = "No such file. A page gets its site's files by URL, with `await load_level` or `load_sheet`"
        raise FileNotFoundError(errno.ENOENT, f"{cause} of pycollide.browser", str(path))
    status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    if not stat.S_ISREG(status.st_mode):
        raise broken(name, "this is not a regular file")
    reading.spend(limits.BYTES, status.st_size, name)
    reading.files.append(path.absolute())
    with path.open("rb") as file:
        return file.read(status.st_size)


def unpack(data: bytes, method: str, most: int, place: str) -> bytes:
    """Decompress zlib, gzip or zstd. Stops after `most` + 1 bytes, so that the caller sees an excess."""
    if method == "zstd":
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
        try:
            frame = zstd.ZstdDecompressor()
            result, ended = frame.decompress(data, most + 1), frame.eof
        except zstd.ZstdError as error:
            raise broken(place, f"the zstd data is damaged: {error}") from None
    elif method in ("zlib", "gzip"):
        try:
            stream = zlib.decompressobj(zlib.MAX_WBITS | 32)  # 32: accept either header
            result, ended = stream.decompress(data, most + 1), stream.eof
        except zlib.error as error:
            raise broken(place, f"the {method} data is damaged: {error}") from None
    else:
        raise broken(place, f"the compression {method!r:.40} is not zlib, gzip or zstd")
    if not ended and len(result) <= most:
        raise broken(place, f"the {method} data is cut short")
    return result
