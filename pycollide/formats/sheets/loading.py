"""`load_sheet`. The reader is imported when it is called."""

import os
from pathlib import Path

from pycollide._numbers import PointLike
from pycollide.formats.sheets.frames import Sheet


def load_sheet(
    path: str | os.PathLike[str],
    frame: PointLike | None = None,
    origin: PointLike | None = None,
    *,
    margin: int = 0,
    spacing: int = 0,
    threshold: float = 128,
) -> Sheet:
    """Cut a picture into frames of `frame` = (width, height), or read Aseprite's or TexturePacker's JSON.

    `origin` is every frame's pivot in pixels; None takes the file's, or else the top-left corner.
    A broken file raises `FormatError`. Whatever is doubtful is reported as a `FormatWarning`.
    """
    from pycollide.formats.sheets.reader import SheetFile, checked_options

    file = SheetFile.opened(Path(path), checked_options(frame, origin, margin, spacing, threshold))
    sheet = file.decoded()
    file.report_warnings()
    return sheet
