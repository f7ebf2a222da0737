"""Gives each file of a built site an address that changes with its content, so that one reload shows an edit.

Pages and style sheets are rewritten here. js/versions.js does the same for what scripts ask for.
"""

import html
import json
import posixpath
import re
from urllib.parse import quote, unquote

from pycollide.cli.archives import Files, sha256
from pycollide.cli.runtime.assembly import MANIFEST

_NEEDS_NO_VERSION = ("runtime/packs/", "runtime/js-", "runtime/pyscript/", "licenses/", MANIFEST)
_PAGES = (".html", ".htm")

_ATTRIBUTES = r"""(?:"[^"]*"|'[^']*'|[^'">])*+>"""
# Comments and raw text are matched whole, so that nothing inside them is taken for a tag.
_MARKUP = re.compile(
    rf"<!--.*?-->|(?P<opening><(?P<raw>script|style|textarea|title)\b{_ATTRIBUTES})(?P<text>.*?)(?=</(?P=raw))"
    rf"|<(?:audio|image|img|input|link|source|track|use|video)\b{_ATTRIBUTES}",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""(?P<name>[\w:-]+)(?P<sign>\s*=\s*)(?P<address>"[^"]*"|'[^']*'|[^\s>]+)""")
_IN_STYLES = re.compile(
    r"""(?P<before>\burl\(\s*|@import\s*(?=["']))(?P<address>"[^"]*"|'[^']*'|[^\s)]+)""", re.IGNORECASE
)


def with_versions(files: Files) -> Files:
    versions = _Versions(files)
    known = {name: version for name in sorted(files) if (version := versions.of(name))}
    for name in files:
        if name.lower().endswith(_PAGES) and not name.startswith(_NEEDS_NO_VERSION):
            versions.rewrite_page(name, known)
    manifest = json.loads(files[MANIFEST]) | {"versions": known}
    return versions.files | {MANIFEST: json.dumps(manifest).encode()}


class _Versions:
    def __init__(self, files: Files) -> None:
        self.files = dict(files)
        self._known: dict[str, str] = {}

    def of(self, name: str) -> str | None:
        if name not in self.files or name.startswith(_NEEDS_NO_VERSION):
            return None
        if name not in self._known:
            # This one stands in meanwhile, in case style sheets import each other in a ring.
            self._known[name] = sha256(self.files[name])[:10]
            if name.lower().endswith(".css"):
                self._write(name, self._styles(self._read(name), name))
                self._known[name] = sha256(self.files[name])[:10]
        return self._known[name]

    def rewrite_page(self, page: str, versions: dict[str, str]) -> None:
        text = self._read(page)
        # An import map reaches the modules that modules import. A page can have only one.
        modules = {
            _from(page, name): f"{_from(page, name)}?v={version}"
            for name, version in versions.items()
            if name.endswith((".js", ".mjs")) and not name.startswith("runtime/")
        }
        map_to_add = [json.dumps({"imports": modules})] if modules and "importmap" not in text else []

        def attribute(found: re.Match[str]) -> str:
            if found["name"].lower() not in ("src", "href", "xlink:href", "poster"):
                return found[0]
            return found["name"] + found["sign"] + self._versioned(found["address"], page)

        def markup(found: re.Match[str]) -> str:
            if found[0].startswith("<!--"):
                return found[0]
            raw, inside = (found["raw"] or "").lower(), found["text"] or ""
            tag = _ATTRIBUTE.sub(attribute, found["opening"] or found[0])
            if raw == "script" and map_to_add:
                tag = f'<script type="importmap">{map_to_add.pop()}</script>{tag}'
            return tag + (self._styles(inside, page) if raw == "style" else inside)

        self._write(page, _MARKUP.sub(markup, text))

    def _styles(self, text: str, name: str) -> str:
        return _IN_STYLES.sub(lambda found: found["before"] + self._versioned(found["address"], name), text)

    def _versioned(self, quoted: str, beside: str) -> str:
        """An address, in its quotes if it has any. One with a query is the author's own business."""
        mark = quoted[0] if quoted[0] in "\"'" else ""
        path, sign, fragment = quoted.strip(mark).partition("#")
        plain = unquote(html.unescape(path).encode("latin-1", "replace").decode(errors="replace"))
        version = (
            path and "?" not in path and self.of(posixpath.normpath(posixpath.join(beside, "..", plain)))
        )
        return f"{mark}{path}?v={version}{sign}{fragment}{mark}" if version else quoted

    def _read(self, name: str) -> str:
        return self.files[name].decode("latin-1")  # keeps every byte, whatever the encoding

    def _write(self, name: str, text: str) -> None:
        self.files[name] = text.encode("latin-1")


def _from(page: str, name: str) -> str:
    return ("../" * page.count("/") or "./") + quote(name, safe="/@+,;=!$&'()*")
