"""What a press, a drag and a release on the canvas do. Points are in world units."""

from importlib import import_module

from web.model.editor import Editor
from web.tools.tool import Tool

__all__ = ["Tool", "create"]

MODULES = {
    "select": "select",
    "pan": "tool",
    "draw": "draw",
    "points": "points",
    "ray": "casts",
    "sweep": "casts",
    "joint": "joint",
    "box": "hitbox",
    "disc": "hitbox",
    "outline": "hitbox",
}


def create(name: str, editor: Editor) -> Tool:
    """A tool's module is imported when it is first chosen."""
    tool: Tool = getattr(import_module(f"web.tools.{MODULES[name]}"), name.title())(editor)
    return tool
