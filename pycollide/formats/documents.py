"""Tells what kind of file this is from its content, and parses it as far as XML or JSON."""

import json
import re
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from pycollide._errors import broken
from pycollide._json import parse_json
from pycollide.formats import limits
from pycollide.formats.reading import Reading, check_limit
from pycollide.formats.source import read_bytes, unpack
from pycollide.formats.xml_tree import parse_xml

Kind: TypeAlias = Literal[
    "sprite", "svg", "map", "tileset", "template", "level", "physicseditor", "scene", "sheet"
]

_BROWSER_IMAGE = rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM.{4}\0{4}|RIFF.{4}WEBP|.{4}ftypavi[fs]"
_IMAGE_START = re.compile(_BROWSER_IMAGE + rb"|II\*\0|MM\0\*|qoif|DDS |8BPS", re.DOTALL)
# These have no signature, and are known by their name and by how their content starts.
_IMAGE_BY_SUFFIX = {
    ".ico": rb"\0\0[\1\2]\0",
    ".svg": rb".*<(\w+:)?svg[\s>]",
    ".svgz": rb"\x1f\x8b",
    ".tga": rb".[\0\1][\1-\3\x09-\x0b]",
}
_IMAGES_WITHOUT_SIGNATURE = (".tga", ".ico")
_BEFORE_CONTENT = b"\xef\xbb\xbf\xfe\xff\0 \t\r\n"  # byte-order marks and white space, of any width
_SUPPORTED = (
    "an image, an SVG, a Tiled map or world, an LDtk project, a sprite sheet's JSON, "
    "PhysicsEditor JSON (the Phaser/Matter export) or a pycollide scene"
)
_XML_KINDS: dict[str, Kind] = {"svg": "svg", "map": "map", "tileset": "tileset", "template": "template"}


class Document(NamedTuple):
    kind: Kind
    content: Any  # bytes for a sprite, text for a scene, otherwise an Element or a dict


def open_document(path: Path, name: str, reading: Reading) -> Document:
    data = read_bytes(path, name, reading)
    if _IMAGE_START.match(data) or path.suffix.lower() in _IMAGES_WITHOUT_SIGNATURE:
        return Document("sprite", data)
    if data.startswith(b"\x1f\x8b"):
        data = unpack(data, "gzip", limits.EXPANDED_BYTES.most, name)
        check_limit(limits.EXPANDED_BYTES, len(data), name)
    start = data.lstrip(_BEFORE_CONTENT)[:40]
    if start.startswith(b"<"):
        root = parse_xml(data, name, reading)
        if root.tag not in _XML_KINDS:
            raise broken(root.place, f"the root element is <{root.tag:.40}>; expected {_SUPPORTED}")
        return Document(_XML_KINDS[root.tag], root)
    if start.startswith((b"{", b"[")):
        fields = parse_json(text := _json_text(data, name), name)
        kind = _json_kind(fields, name)
        return Document(kind, text if kind == "scene" else fields)
    if not start:
        raise broken(name, "the file is empty")
    if start.startswith(b"version https://git-lfs"):
        raise broken(name, "this is a Git LFS pointer, not the file itself; run `git lfs pull`")
    raise broken(name, f"the file starts with {start[:16].decode('latin-1')!r}; expected {_SUPPORTED}")


def read_json(path: Path, name: str, reading: Reading) -> Any:
    return parse_json(_json_text(read_bytes(path, name, reading), name), name)


def _json_text(data: bytes, name: str) -> str:
    """As `json.loads` decodes bytes. Its nesting has to be measured before that may see it."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = f"the text is not valid {error.encoding.upper()}; save the file as UTF-8"
        raise broken(f"{name}, line {line}", cause) from None


def is_picture(path: Path, *, in_browser: bool = False) -> bool:
    """By its content. With `in_browser`, only if browsers can draw it."""
    try:
        with path.open("rb") as file:
            start = file.read(2**14)
    except OSError:
        return False
    suffix = path.suffix.lower()
    signatures = [_BROWSER_IMAGE if in_browser else _IMAGE_START.pattern]
    if suffix in _IMAGE_BY_SUFFIX and not (in_browser and suffix in (".svgz", ".tga")):
        signatures.append(_IMAGE_BY_SUFFIX[suffix])
    return any(re.match(signature, start, re.DOTALL) for signature in signatures)


def is_ldtk(content: Any) -> bool:
    return isinstance(content, dict) and ("jsonVersion" in content or {"defs", "levels"} <= content.keys())


def is_tiled_world(content: Any) -> bool:
    """Tiled does not need a world's "type", and one that is typed in may lack it."""
    if not isinstance(content, dict) or "type" in content:
        return isinstance(content, dict) and content["type"] == "world"
    lists = (content.get("maps"), "fileName"), (content.get("patterns"), "regexp")
    return any(
        isinstance(each, list) and each and isinstance(each[0], dict) and key in each[0]
        for each, key in lists
    )


def _json_kind(fields: Any, name: str) -> Kind:
    if not isinstance(fields, dict):
        raise broken(name, f"the JSON is a list; expected {_SUPPORTED}")
    if any(isinstance(entry, dict) and "fixtures" in entry for entry in fields.values()):
        return "physicseditor"
    if "generator_info" in fields:
        return "physicseditor"
    if "format" in fields or "bodies" in fields:
        return "scene"
    if "frames" in fields or "textures" in fields:
        return "sheet"
    if is_ldtk(fields) or is_tiled_world(fields):
        return "map"
    if "layerInstances" in fields:
        return "level"
    # Files from before Tiled 1.0 have no "type".
    stated = fields.get("type")
    if stated == "map" or {"layers", "tilewidth"} <= fields.keys():
        return "map"
    if stated == "tileset" or {"tilewidth", "tileheight"} <= fields.keys():
        return "tileset"
    if stated == "template" or isinstance(fields.get("object"), dict):
        return "template"
    raise broken(name, f"JSON with the keys {list(fields)[:5]!r:.100} is not {_SUPPORTED}")
