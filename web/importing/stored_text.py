"""Migrates the maps in scenes of versions 1 and 2, whose text may be in an encoding that is refused."""

import contextlib
import json
import re

_TEXT = (".tmx", ".tsx", ".tx", ".tmj", ".tsj", ".tj", ".json", ".ldtk", ".ldtkl")
_DECLARATION = r"""(<\?xml[^>]*?encoding\s*=\s*["'])([\w.:-]+)"""


def in_utf8(name: str, data: bytes) -> bytes:
    """The same text as those versions read. A picture, or a file in plain UTF-8, stays as it is."""
    if not name.lower().endswith(_TEXT):
        return data
    encodings: list[str] = [json.detect_encoding(data)]
    declared = re.match(_DECLARATION.encode(), data)
    if declared and not declared[2].lower().startswith((b"utf-16", b"utf-32")):
        encodings.insert(0, declared[2].decode())
    text = data.decode("cp1252", "replace")
    for encoding in reversed(encodings):
        with contextlib.suppress(LookupError, ValueError):
            text = data.decode(encoding)
    clean = text.lstrip("\ufeff").replace("\x1a", "").rstrip("\0")
    return re.sub(
        _DECLARATION,
        lambda found: found[0] if found[2].upper() == "UTF-8" else f"{found[1]}UTF-8",
        clean,
        count=1,
    ).encode()
