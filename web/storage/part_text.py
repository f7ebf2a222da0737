"""What a compound was combined from, in a scene file."""

import json
from typing import Any

import pycollide as pc
from web.model.bodies import changed_settings, settings_of
from web.model.parts import Part
from web.storage.picture_text import read_pictures, write_pictures


def write_parts(parts: tuple[Part, ...]) -> list[dict[str, Any]]:
    """Settings are text inside the JSON, so that a part's data does not add to the file's nesting."""
    written = []
    for part in parts:
        changed = changed_settings(part.settings)
        entry = {
            "shape": part.shape.to_dict(),
            "settings": json.dumps(changed, default=sorted),
            "picture": part.picture and write_pictures({0: part.picture}),
            "parts": write_parts(part.parts),
            "ignores": part.ignores,
        }
        written.append({key: value for key, value in entry.items() if value})
    return written


def read_parts(saved: Any) -> tuple[Part, ...]:
    """The opposite of `write_parts`. Raises ValueError for anything that it did not write."""
    try:
        return tuple(_read_part(entry, len(saved)) for entry in saved)
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"they are not in the playground's form ({error!r})") from None


def _read_part(entry: Any, count: int) -> Part:
    # Read as a scene, which checks every setting.
    text = f'{{"format": "pycollide", "version": 3, "bodies": [{{"shape": {json.dumps(entry["shape"])}'
    settings = entry["settings"].strip()[1:-1].strip()
    (body,) = pc.World.from_json(f"{text}{settings and ', '}{settings}}}]}}")
    picture = read_pictures(entry["picture"], {0: body.shape})[0] if "picture" in entry else None
    ignores = tuple(range(count)[place] for place in entry.get("ignores", ()))
    return Part(body.shape, settings_of(body), picture, read_parts(entry.get("parts", ())), ignores)
