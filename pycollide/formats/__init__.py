"""Other tools' files in, a World or a Sheet out, and hitboxes back out for other engines."""

from pycollide.formats.exports.saving import export
from pycollide.formats.loading import FileInfo, inspect_file, load
from pycollide.formats.reading import FormatWarning
from pycollide.formats.saving import save
from pycollide.formats.sheets.frames import Animation, Sheet, SheetFrame
from pycollide.formats.sheets.loading import load_sheet

__all__ = [
    "Animation",
    "FileInfo",
    "FormatWarning",
    "Sheet",
    "SheetFrame",
    "export",
    "inspect_file",
    "load",
    "load_sheet",
    "save",
]
