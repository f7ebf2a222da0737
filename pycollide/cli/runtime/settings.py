"""An app's pyscript.toml, as the loader gives it to PyScript, and the packages that it names."""

import re
import sys
import tomllib
from collections.abc import Container
from dataclasses import dataclass
from posixpath import normpath
from typing import Any
from urllib.parse import unquote

from pycollide.cli import pins
from pycollide.cli.archives import Files
from pycollide.cli.download import fetch_requirements
from pycollide.cli.errors import CommandError

_OUR_PYTHON = "runtime/pyodide/pyodide.mjs"
ARCHIVES = ("runtime/pycollide.zip", "runtime/app.zip")

_REQUIREMENT = re.compile(r"([A-Za-z0-9][\w.-]*)\s*(\[[\w., -]*\])?\s*([<>=!~][<>=!~\w.*+, ]*)?")
_FILE = re.compile(r".*\.(whl|toml|json)")


@dataclass(frozen=True)
class PageSettings:
    config: dict[str, Any]
    """Without an `interpreter`, unless the app names another Pyodide than the site's."""
    wheels: Files


def read_settings(text: bytes, app_files: Container[str]) -> PageSettings:
    try:
        config = tomllib.loads(text.decode("utf-8-sig"))
    except ValueError as error:
        raise CommandError(f"pyscript.toml cannot be read: {error}") from None
    packages, files = config.get("packages", []), config.get("files", {})
    if not (isinstance(packages, list) and all(isinstance(entry, str) for entry in packages)):
        raise CommandError('pyscript.toml: packages must be a list of names, such as ["numpy", "attrs"].')
    if not isinstance(files, dict):
        raise CommandError("pyscript.toml: files must be a table, under the heading [files].")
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
