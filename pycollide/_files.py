"""Writes files so that each is either whole or untouched."""

import contextlib
import os
import stat
from collections.abc import Mapping
from pathlib import Path


def write_whole(files: Mapping[Path, bytes], *, through_links: bool = False) -> None:
    """Every file is written in full before the first takes its place. One that is replaced keeps its mode."""
    targets = {path: Path(os.path.realpath(path)) if through_links else path for path in files}
    # In the same folder, because a rename is atomic only within one file system.
    drafts = {path: targets[path].parent / f".pycollide-{os.urandom(8).hex()}.tmp" for path in files}
    try:
        for path, data in files.items():
            with drafts[path].open("xb") as file:
                with contextlib.suppress(OSError):  # a new file, or a file system without modes
                    drafts[path].chmod(stat.S_IMODE(targets[path].stat().st_mode))
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        for path in files:
            os.replace(drafts[path], targets[path])
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()
