"""Run an app's main file for the page's loader, so that errors name its file and line."""

import ast
import asyncio
import sys
import types
import warnings
from pathlib import Path
from typing import Any

import js
import pyodide_js

from pycollide.browser.page import show_error


async def run_app(name: str) -> bool:
    """Run the main file once the last of the modules that the app names have arrived."""
    if site := getattr(pyodide_js, "pycollideSite", None):
        await site.complete
    js.pycollideLoader.starting()
    return await run_main(name)


async def run_main(name: str) -> bool:
    """Run the file as `__main__`, with top-level `await`. Returns whether it reached its end."""
    warnings.showwarning = _warn
    asyncio.get_running_loop().set_exception_handler(_on_task_error)
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    path = Path(name).absolute()
    module.__file__ = str(path)
    try:
        code = compile(path.read_bytes(), path, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        if rest := eval(code, vars(module)):
            await rest
    except (Exception, SystemExit) as error:
        show_error(error)
        return False
    return True


def _warn(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
    js.console.warn(text := f"{category.__name__}: {message}")
    if show := js.pycollideLoader.warn:  # only under `pycollide serve`
        show(text)


def _on_task_error(_: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    show_error(context.get("exception") or RuntimeError(context["message"]))
