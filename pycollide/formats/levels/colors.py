"""Colours as the editors write them."""

import re

from pycollide.formats.reading import Reading
from pycollide.formats.records import Record

_COLOR = re.compile(r"\s*#?([0-9a-fA-F]{2})?([0-9a-fA-F]{6})\s*")


def color_of(record: Record, key: str, reading: Reading) -> str:
    """As CSS, which has the alpha last. "" if there is none."""
    written = record.fields.get(key)
    found = _COLOR.fullmatch(written) if isinstance(written, str) else None
    if written and not found:
        reading.warn(record.place, f"{key!r} is not a colour such as #336699, and is ignored")
    return f"#{found[2]}{found[1] or ''}".lower() if found else ""
