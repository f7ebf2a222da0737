"""The files that are for a page by their very kind, and those that never are unless the settings say so."""

import re
from pathlib import Path

_FOR_PAGES = re.compile(
    r"\.(apng|avif|bmp|gif|ico|jpe?g|png|svgz?|webp"
    r"|aac|flac|m4a|mp3|oga|ogg|opus|wav|weba"
    r"|otf|ttf|woff2?"
    r"|css|html?|m?js|wasm|webmanifest)$"
    # Credit that art and fonts ask for, and what hosts read.
    r"|(^|/)(licen[cs]e|copying|credits|ofl)(\.md|\.txt)?$|^(cname|robots\.txt|_headers|_redirects)$",
    re.IGNORECASE,
)
_NEEDS_NODE = re.compile(rb"""\A#!|\brequire\(\s*['"]|\bprocess\.env\b|\bmodule\.exports\b|['"]node:\w""")
_BACKUP = re.compile(r"(^|/)backups?/|\.(backup|bak|old|orig)\.", re.IGNORECASE)
_SECRET = re.compile(
    r"(^|/)(id_(rsa|dsa|ecdsa|ed25519)|[^/]*(credential|password|secret|service.?account)[^/]*)$"
    r"|\.(env|jks|key|p12|pem|pfx)$",
    re.IGNORECASE,
)


def is_for_pages(name: str, path: Path) -> bool:
    """A picture, sound, font, page, style or script. A program for Node is no script of a page."""
    if name.lower().endswith((".js", ".mjs")) and _NEEDS_NODE.search(path.read_bytes()):
        return False
    return bool(_FOR_PAGES.search(name))


def is_backup(name: str) -> bool:
    return bool(_BACKUP.search(name))


def looks_secret(name: str) -> bool:
    return bool(_SECRET.search(name)) and not _FOR_PAGES.search(name)
