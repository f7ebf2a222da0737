"""The page itself: finding elements, the JavaScript glue, and telling the reader what went wrong."""

import functools
import os
import traceback
from pathlib import Path
from typing import Any

import js

_PANEL = (
    "position:fixed;z-index:1001;left:12px;bottom:12px;box-sizing:border-box;max-width:calc(100vw - 24px);"
    "max-height:70vh;overflow:auto;display:flex;gap:16px;align-items:start;padding:12px 14px;"
    "border-radius:8px;color:#fff;font:13px/1.5 ui-monospace,monospace;"
)


def element(target: Any) -> Any:
    """An element, given itself or a CSS selector."""
    if not isinstance(target, str):
        return target
    found = js.document.querySelector(target)
    if not found:
        raise ValueError(f"no element of the page matches {target!r}")
    return found


def package_file(name: str) -> bytes:
    """Through the loader, which also reads from a zip. `importlib.resources` takes far longer to import."""
    loader: Any = __spec__.loader
    return bytes(loader.get_data(str(Path(__file__).parents[1] / name)))


def script(name: str) -> str:
    """The glue travels inside the package, so the wheel works in any page with no other file."""
    return package_file(f"browser/js/{name}").decode()


@functools.cache
def glue(name: str) -> Any:
    """What the script `name` returns."""
    return js.Function.new(f'"use strict";{script(name)}\n//# sourceURL=pycollide/{name}')()


def show_error(error: BaseException) -> None:
    """Show an exception, with file and line, on the page and in the console."""
    trace = error.__traceback__
    while trace and trace.tb_frame.f_globals.get("__package__") == __package__:
        trace = trace.tb_next  # the frames that only called the user's code
    text = "".join(traceback.format_exception(type(error), error, trace)).rstrip()
    for folder in (os.getcwd(), Path(__file__).parents[2]):
        text = text.replace(f'File "{folder}/', 'File "')
    if "stack switching not supported" in str(error):
        text += "\nA page cannot block. Write `await main()` in place of `asyncio.run(main())` or `run_sync`."
    if isinstance(error, ModuleNotFoundError):
        text += "\nIn pyscript.toml, list a package under `packages`, or a file of the app under `publish`."
    js.console.error(text)
    _show("pycollide-error", "alert", "#7f1d1d", text)


def show_notice(text: str) -> None:
    _show("pycollide-notice", "status", "#334155", text)


def hide_notice() -> None:
    _hide("pycollide-notice")


def _hide(name: str) -> None:
    if panel := js.document.getElementById(name):
        panel.remove()


def _show(name: str, role: str, color: str, text: str) -> None:
    _hide(name)
    panel, message, button = (js.document.createElement(tag) for tag in ("div", "pre", "button"))
    panel.id = name
    panel.setAttribute("role", role)
    panel.style.cssText = f"{_PANEL}background:{color}"
    message.textContent = text
    message.style.cssText = "margin:0;font:inherit;white-space:pre-wrap;overflow-wrap:anywhere"
    button.textContent = "Dismiss"
    button.style.cssText = "all:revert;flex:none"
    button.onclick = panel.remove.bind(panel)
    panel.append(message, button)
    js.document.body.append(panel)
