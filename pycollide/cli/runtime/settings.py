"""An app's pyscript.toml, as the loader gives it to PyScript, and the packages that it names."""

import re
import sys
import tomllib
from collections.abc import Container
from dataclasses import dataclass
from posixpath import dirname, join, normpath
from typing import Any
from urllib.parse import unquote

from pycollide.cli import pins
from pycollide.cli.archives import Files
from pycollide.cli.download import fetch_requirements
from pycollide.cli.errors import CommandError

_OUR_PYTHON = "runtime/pyodide/pyodide.mjs"
SETTINGS = "pyscript.toml"
ARCHIVES = ("runtime/pycollide.zip", "runtime/app.zip")

_REQUIREMENT = re.compile(r"([A-Za-z0-9][\w.-]*)\s*(\[[\w., -]*\])?\s*([<>=!~][<>=!~\w.*+, ]*)?")
_PYODIDE_FILES = ("pyodide*.*", "python_stdlib.zip", "*.whl")
_FILE = re.compile(r".*\.(whl|toml|json)")


@dataclass(frozen=True)
class PageSettings:
    config: dict[str, Any]
    """Without an `interpreter`, unless the app names another Pyodide than the site's."""
    wheels: Files


def _parsed(text: bytes) -> dict[str, Any]:
    try:
        config = tomllib.loads(text.decode("utf-8-sig"))
    except ValueError as error:
        raise CommandError(f"pyscript.toml cannot be read: {error}") from None
    for key, example in (("packages", '["numpy", "attrs"]'), ("publish", '["words.txt", "data/*.csv"]')):
        listed = config.get(key, [])
        if not (isinstance(listed, list) and all(isinstance(entry, str) for entry in listed)):
            raise CommandError(f"pyscript.toml: {key} must be a list of names, such as {example}.")
    if not isinstance(config.get("files", {}), dict):
        raise CommandError("pyscript.toml: files must be a table, under the heading [files].")
    for heading, table in config.items():
        if isinstance(table, dict) and isinstance(table.get("publish"), list):
            raise CommandError(f"pyscript.toml: move publish to the top, as it now belongs to [{heading}].")
    return config


def files_asked_for(text: bytes) -> tuple[list[str], list[str]]:
    """The app's files that the settings name, and their patterns of more. `read_settings` reports faults."""
    try:
        config = _parsed(text)
    except CommandError:
        return [], []
    files, patterns = config.get("files", {}), config.get("publish", [])
    named = [re.sub(r"\{\w+\}", lambda blank: str(files.get(blank[0], "")), source) for source in files]
    modules = config.get("js_modules", {})
    if isinstance(modules, dict):
        named += [source for table in modules.values() if isinstance(table, dict) for source in table]
    if "interpreter" in config:
        patterns += [join(dirname(str(config["interpreter"])), name) for name in _PYODIDE_FILES]
    return named + config.get("packages", []), patterns


def read_settings(text: bytes, app_files: Container[str]) -> PageSettings:
    config = {key: value for key, value in _parsed(text).items() if key != "publish"}
    packages, files = config.get("packages", []), config.get("files", {})
    if normpath(str(config.get("interpreter", _OUR_PYTHON))) != _OUR_PYTHON:
        return PageSettings(config, {})

    by_address = [_address(entry, app_files) for entry in packages if _FILE.fullmatch(entry)]
    wanted = [entry for entry in packages if not _FILE.fullmatch(entry) and not _is_provided(entry)]
    config = {key: value for key, value in config.items() if key not in ("interpreter", "packages")}
    config["files"] = {source: place for source, place in files.items() if normpath(source) not in ARCHIVES}
    config["packages_cache"] = "passthrough"  # any other value asks for micropip
    if by_address:
        config["packages"] = by_address
    return PageSettings(config, fetch_requirements(wanted) if wanted else {})


def _address(entry: str, app_files: Container[str]) -> str:
    if (
        "://" not in entry
        and not entry.startswith(("/", "../"))
        and normpath(unquote(entry)) not in app_files
    ):
        raise CommandError(f"pyscript.toml names the package {entry}, but the app has no such file.")
    return entry


def _is_provided(entry: str) -> bool:
    requirement = _REQUIREMENT.fullmatch(entry.strip())
    if not requirement:
        raise CommandError(
            f"pyscript.toml names the package {entry!r}, which is neither a name on PyPI, with or without a "
            "version, nor the path of a .whl file."
        )
    name = pins.wheel_name(requirement[1])
    if name == "pycollide" or name in sys.stdlib_module_names:
        return True
    # With a version, pip judges whether the pinned one will do.
    return not requirement[3] and any(name == package.name for package in pins.WHEELS)
