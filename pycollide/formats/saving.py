"""`save`: a world as a scene file."""

import os
from pathlib import Path

from pycollide._files import write_whole
from pycollide.world import World


def save(world: World, path: str | os.PathLike[str]) -> None:
    """Write `world` as a scene file. If anything fails, a file already at `path` stays as it was."""
    if not isinstance(world, World):
        raise TypeError(f"save takes a World and then a path, not {world!r:.60}")
    # The handler spells a lone surrogate the way JSON does.
    data = world.to_json().encode("utf-8", "backslashreplace")
    write_whole({Path(path): data}, through_links=True)
