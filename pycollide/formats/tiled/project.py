"""The default values of classes, which Tiled keeps in the project file and leaves out of maps."""

import os
import posixpath
from pathlib import Path
from typing import Any

from pycollide._errors import FormatError, broken
from pycollide.formats import limits
from pycollide.formats.documents import read_json
from pycollide.formats.levels.folder import Folder, folded
from pycollide.formats.reading import Reading, check_limit
from pycollide.formats.records import Record
from pycollide.formats.tiled.properties import overridden, properties_of, value_of

PROJECT_SUFFIX = ".tiled-project"
_MOST_FOLDERS_UP = 8


class Classes:
    """Owns a project's classes. With no project there are none."""

    def __init__(self, project: Record | None = None) -> None:
        listed = project.records("propertyTypes") if project else ()
        self._records = {each.text("name"): each for each in listed if each.text("type") == "class"}
        self._defaults: dict[str, dict[str, Any]] = {}
        self._sizes: dict[str, int] = {}  # in values, with the classes in it filled in
        for name in self._records:
            self._resolve(name, 1)

    def properties(self, class_name: str, *records: Record) -> dict[str, Any]:
        """Each record's on top of those before it, and all on top of the defaults."""
        merged: dict[str, Any] = {}
        for record in records if self._records else ():
            if isinstance(record.fields.get("properties"), list):
                typed = {
                    each.text("name"): each.text("propertytype") for each in record.records("properties")
                }
                merged |= {
                    name: self._defaults[kind] for name, kind in typed.items() if kind in self._defaults
                }
        for values in (self._defaults.get(class_name, {}), *map(properties_of, records)):
            merged = overridden(merged, values)
        return merged

    def _resolve(self, name: str, depth: int) -> dict[str, Any]:
        if name not in self._defaults:
            record, members, size = self._records[name], {}, 1
            check_limit(limits.CLASS_NESTING, depth, record.place)
            for member in record.records("members"):
                value, kind = value_of(member), member.text("propertyType")
                if isinstance(value, dict) and kind in self._records:
                    value = overridden(self._resolve(kind, depth + 1), value)
                members[member.text("name", None)] = value
                size += self._sizes.get(kind, 1)
                check_limit(limits.CLASS_MEMBERS, size, record.place)
            self._defaults[name], self._sizes[name] = members, size
        return self._defaults[name]


def classes_for(folder: Folder, reading: Reading) -> Classes:
    """From the nearest project that has this folder among its own. A broken one is a warning."""
    for steps in range(_MOST_FOLDERS_UP):
        above = "../" * steps
        for path in (above + name for name in folder.names_in(above) if name.endswith(PROJECT_SUFFIX)):
            try:
                project = Record(read_json(folder.full(path), path, reading), path)
                if not steps or _holds(project, folder.full(above), folder.full("")):
                    classes = Classes(project)
                    folder.unstated.append(path)
                    return classes
            except (FormatError, OSError) as error:
                cause = broken(path, str(error.strerror)) if isinstance(error, OSError) else error
                reading.warn(folder.name, f"its classes have no default values, because of {cause}")
    return Classes()


def _holds(project: Record, home: Path, folder: Path) -> bool:
    listed = (os.path.normpath(home / each) for each in project.items("folders") if isinstance(each, str))
    inner = folded(posixpath.join(folder.as_posix(), ""))
    return any(inner.startswith(folded(posixpath.join(Path(each).as_posix(), ""))) for each in listed)
