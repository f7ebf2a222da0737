"""Fonts for a canvas's text: by name, or from a file."""

import functools
import itertools
import json
import re

import js
from pyodide.ffi import JsException, to_js

from pycollide._errors import broken
from pycollide.browser.fetching import fetch

_DEFAULT = "system-ui, sans-serif"
_STYLE = re.compile(
    r"\s*((?:(?:italic|oblique|small-caps|bold|[1-9]00)\s+|(?:italic|bold)$)*)(.*)", re.DOTALL
)
_AS_WRITTEN = re.compile(r"""(ui-)?(serif|sans-serif|monospace|rounded)|cursive|fantasy|system-ui|["'].*""")
_numbers = itertools.count(1)


async def load_font(url: str) -> str:
    """Load a TTF, OTF or WOFF file. Returns the name to give `Canvas.text` as its `font`."""
    data, name = await fetch(url), f"pycollide-font-{next(_numbers)}"
    try:
        js.document.fonts.add(await js.FontFace.new(name, to_js(data)).load())
    except JsException:
        raise broken(f"{url:.80}", "it is no font that this browser can read") from None
    return name


def css_font(font: str | None, size: float) -> str:
    if not isinstance(font, str | None):
        raise TypeError(f"font must be a name such as 'bold Georgia', or None, not {font!r:.60}")
    style, families = _style_and_families(font or "")
    return f"{style} {size}px {families}"


@functools.lru_cache(maxsize=64)
def _style_and_families(font: str) -> tuple[str, str]:
    if re.search(r"(?i)\.(otf|ttf|woff2?)$", font):
        raise ValueError(f"font takes a name; get this file's with `await load_font({font!r:.60})`")
    if re.search(r"\d(px|pt|r?em)\b", font):
        raise ValueError(f"font takes no size, as {font!r:.60} has; give that as size=")
    _, style, listed, _ = _STYLE.split(font, maxsplit=1)
    names = [name.strip() for name in listed.split(",") if name.strip()]
    quoted = [name if _AS_WRITTEN.fullmatch(name) else json.dumps(name, ensure_ascii=False) for name in names]
    families = ", ".join([*quoted, _DEFAULT])
    if not js.CSS.supports("font", f"{style} 1px {families}"):  # a canvas would silently keep its last font
        raise ValueError(f"{font!r:.60} is not a font, such as 'bold Georgia, serif'")
    return style, families
