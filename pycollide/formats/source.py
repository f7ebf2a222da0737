"""From a path to bytes, and from bytes to text, within the limits."""

import codecs
import errno
import json
import os
import re
import stat
import sys
import zlib
from pathlib import Path

from pycollide._errors import broken
from pycollide.formats import limits
from pycollide.formats.reading import Reading

_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,100}?encoding\s*=\s*["']([\w.-]{1,40})["']""")
_NOT_CHARACTER_SETS = {"idna", "punycode", "raw-unicode-escape", "unicode-escape", "undefined"}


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
    with path.open("rb") as file:
        return file.read(status.st_size)


def decode_text(data: bytes, name: str, reading: Reading) -> str:
    """Decode by the byte-order mark, else the pattern of zero bytes, else the XML declaration, else UTF-8."""
    encoding: str = json.detect_encoding(data)
    if encoding == "utf-8":
        encoding = _declared_encoding(data, name)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        place = f"{name}, line {line}"
        if encoding != "utf-8":
            raise broken(place, f"the text is not valid {encoding}: {error.reason}") from None
        # Only names are at stake: every number and keyword is ASCII.
        reading.warn(place, "the text is not UTF-8 and was read as Windows-1252, so names may be wrong")
        text = data.decode("cp1252", "replace")
    # Some tools add a second byte-order mark, or end a file with Ctrl-Z or zero bytes.
    return text.lstrip("\ufeff").rstrip("\x1a\0 \t\r\n")


def _declared_encoding(data: bytes, name: str) -> str:
    declared = _DECLARED_ENCODING.match(data, 0, 400)
    if not declared:
        return "utf-8"
    label = declared[1].decode()
    try:
        encoding = codecs.lookup(label).name
        if encoding in _NOT_CHARACTER_SETS:
            raise LookupError
        b"<".decode(encoding, "replace")
    except LookupError:
        raise broken(f"{name}, line 1", f"the encoding {label!r} is unknown; save it as UTF-8") from None
    # The declaration was just read as ASCII, so one that claims a wide encoding is left over from a resave.
    return "utf-8" if encoding.startswith(("utf-16", "utf-32")) else encoding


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
