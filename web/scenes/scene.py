"""A scene's script: how its world is built and moved, and what it adds to the page."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pycollide as pc

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.model.bodies import Box
    from web.model.editor import Editor
    from web.model.fields import Field
    from web.model.pictures import Picture
    from web.tools.tool import Drag, Pointer
    from web.view.theme import Theme


class Scene:
    """The plain script, which steps the world. A script must cope with any body being deleted."""

    sentence = ""  # what to try
    hint = ""
    bounds: Box | None = None  # the first view
    open_ended = False  # whether Fit shows all the bodies instead of `bounds`
    plays = False  # whether it opens running
    generated = False  # too big for undo and storage; Reset builds it again
    is_game = False  # takes the arrow keys while it runs
    has_pad = False  # shows buttons for those keys on a touch screen
    shows_hits = True  # colours touching bodies while it runs
    selects: tuple[str, ...] = ()
    overlays: tuple[str, ...] = ()
    axis = 0
    tints: tuple[tuple[str, str], ...] = ()  # a group, and its colour in the theme
    plain_groups: tuple[str, ...] = ()  # drawn without an outline
    editor: Editor

    async def prepare(self) -> None:
        """Load what the scene needs."""

    def build(self) -> pc.World:
        return pc.World()

    def pictures(self, world: pc.World) -> dict[int, Picture]:
        return {}

    def attach(self, world: pc.World) -> None:
        """Start over with this world: a new one, or one that undo or Reset restored."""

    def update(self, world: pc.World, dt: float) -> pc.Contacts:
        return world.step(dt)

    def look(self, world: pc.World) -> pc.Contacts:
        """The contacts after an edit."""
        return world.detect(events=False)

    def fields(self) -> list[Field]:
        return []

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        return []

    def grab(self, pointer: Pointer) -> Drag | None:
        """The scene's own use for a press, if it has one; `let_go` ends it."""
        return None

    def let_go(self) -> None: ...

    def draw_under(self, canvas: Canvas, theme: Theme) -> None: ...

    def draw_over(self, canvas: Canvas, theme: Theme) -> None: ...


def named(world: pc.World, name: str, kind: str | None = None) -> pc.Body | None:
    """None if the user has deleted it, or has changed a `kind` that the script needs."""
    return next((body for body in world.find(name=name) if kind in (None, body.kind)), None)
