"""The files that a page downloads Python in. js/packs.js reads them.

A pack is one zlib stream: a line of JSON, and then its files' contents one after another. The JSON has the
`root` folder, the `files` with their sizes, and the files of `late` packs, which are fetched on first use.
A pack is named after its content, so a browser may keep it for ever.
"""

import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from pycollide.cli.archives import Files, read_cached, sha256, trim_cache, write_cached

_WORTH_CACHING = 1_000_000  # bytes, which take a third of a second to compress
_LATE_PACK_SIZE = 400_000  # bytes before compression: quick to fetch, and few enough files for any host


@dataclass(frozen=True)
class Pack:
    path: str  # under runtime/
    content: bytes = field(repr=False, compare=False)
    sizes: dict[str, int] = field(repr=False, compare=False)

    def compressed(self) -> bytes:
        if len(self.content) < _WORTH_CACHING:
            return zlib.compress(self.content)
        if (cached := read_cached(self.path)) is None:
            write_cached(self.path, cached := {"pack": zlib.compress(self.content, 9)})
            trim_cache("packs/*", keep=60)
        return cached["pack"]


def make_pack(label: str, root: str, files: Files, late: Iterable[Pack] = ()) -> Pack:
    names = sorted(files)
    sizes = {name: len(files[name]) for name in names}
    index = {
        "root": root,
        "files": list(sizes.items()),
        "late": [[pack.path, len(pack.content), list(pack.sizes.items())] for pack in late],
    }
    content = b"".join([json.dumps(index).encode(), b"\n", *(files[name] for name in names)])
    # Hosts add an encoding to names like .gz, and some refuse an ending that they do not know.
    return Pack(f"packs/{label}-{sha256(content)[:12]}.bin", content, sizes)


def late_packs(label: str, root: str, files: Files) -> Iterator[Pack]:
    """`files` in packs of a modest size, which keep each folder's files together."""
    held: Files = {}
    for _, names in groupby(sorted(files, key=_place), lambda name: _place(name)[0] or name):
        folder = {name: files[name] for name in names}
        if held and sum(map(len, (held | folder).values())) > _LATE_PACK_SIZE:
            yield make_pack(f"{label}-late", root, held)
            held = {}
        held |= folder
    if held:
        yield make_pack(f"{label}-late", root, held)


def _place(name: str) -> tuple[str, str]:
    return name.rpartition("/")[0], name
