"""The frame around the selection, and the drags that move, turn and resize it."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import pycollide as pc
from web.model import edits, joints
from web.model.bodies import Box, Vec, around, grown, middle, minus, plus, turned
from web.model.document import Change, Document
from web.model.editor import Editor
from web.model.pointer import Drag, Pointer
from web.tools.tool import ANGLE_STEP

PADDING = 7  # screen pixels between a shape and its frame, which leave a small shape free to be grabbed
STALK = 22
CORNERS = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
EDGES = [(0, -1), (1, 0), (0, 1), (-1, 0)]


@dataclass(frozen=True)
class Frame:
    """A box in the coordinates of one body, or of the world for several."""

    position: Vec
    angle: float
    box: Box
    pixel: float
    keeps_ratio: bool

    @classmethod
    def of(cls, bodies: list[pc.Body], pixel: float) -> "Frame":
        if len(bodies) > 1:
            return cls((0, 0), 0, around(body.bounds for body in bodies), pixel, True)
        (body,) = bodies
        return cls(body.position, body.angle, body.shape.bounds, pixel, isinstance(body.shape, pc.Circle))

    def local(self, side: Vec, padding: float = 0.0) -> Vec:
        """A place on the box: each part of `side` runs from -1 to 1."""
        box = grown(self.box, padding * self.pixel)
        x, y = middle(box)
        return x + side[0] * (box[2] - x), y + side[1] * (box[3] - y)

    def place(self, side: Vec, padding: float = PADDING) -> Vec:
        return plus(self.position, turned(self.local(side, padding), self.angle))

    @property
    def size(self) -> Vec:
        return self.box[2] - self.box[0], self.box[3] - self.box[1]

    @property
    def knob(self) -> Vec:
        return self.place((0, -1), PADDING + STALK)

    @property
    def grips(self) -> list[Vec]:
        """The sides that can be dragged. Edges have a grip only where there is room for one."""
        if not any(self.size):
            return []
        roomy = min(self.size) > 30 * self.pixel and not self.keeps_ratio
        return [*CORNERS, *(EDGES if roomy else [])]


def _holder(bodies: pc.Bodies) -> Callable[[], None]:
    """What keeps gravity and hits from building up speed in bodies that are held during a run."""
    velocities, spins = bodies.velocities, bodies.spins

    def hold_still() -> None:
        bodies.velocities, bodies.spins = velocities, spins

    return hold_still


def moving(editor: Editor, grabbed: pc.Body, start: Pointer) -> Drag:
    """The bodies end where they are let go, in the arrangement too."""
    document = editor.document
    bodies, home = document.carried, grabbed.position
    positions, hold_still = bodies.positions, _holder(bodies)

    def drag(pointer: Pointer) -> Change:
        x, y = minus(pointer.point, start.point)
        if pointer.shift:
            x, y = (x, 0) if abs(x) > abs(y) else (0, y)
        targets = positions - home + editor.snapped(plus(home, (x, y)))
        edits.move(editor.world, bodies, targets, solid=editor.solid)
        hold_still()
        reached = bodies.positions

        def put() -> None:
            selected = document.batch  # what is joined to them follows, as it is arranged
            selected.positions = reached[bodies.index(selected.ids)]

        return put

    return drag


def _anew(document: Document, change_for: Callable[[Pointer], Change]) -> Drag:
    """A drag that puts the selection back as it was before it makes each change, so that none adds up."""
    before = [(b, b.position, b.angle, b.shape, document.pictures.get(b.id)) for b in document.selected]
    hold_still = _holder(document.batch)

    def drag(pointer: Pointer) -> Change:
        hold_still()
        for body, position, angle, shape, picture in before:
            if body.alive:
                body.position, body.angle = position, angle
                edits.reshape(document, body, shape, picture)
        change = change_for(pointer)
        change()
        return change

    return drag


def turning(editor: Editor, start: Pointer) -> Drag:
    document, bodies = editor.document, editor.document.selected
    centre, base = edits.turning_point(bodies), bodies[0].angle if len(bodies) == 1 else 0.0

    def bearing(pointer: Pointer) -> float:
        x, y = minus(pointer.point, centre)
        return math.atan2(y, x)

    def change_for(pointer: Pointer) -> Change:
        step = ANGLE_STEP if pointer.shift or editor.snap else math.radians(0.1)
        turn = round((base + bearing(pointer) - bearing(start)) / step) * step - base
        return lambda: edits.turn(document, turn)

    return _anew(document, change_for)


def resizing(editor: Editor, frame: Frame, side: Vec, start: Pointer) -> Drag:
    def change_for(pointer: Pointer) -> Change:
        pull = turned(minus(pointer.point, start.point), -frame.angle)
        factors = [
            max(editor.snapped_length(size + sign * amount), editor.pixel) / size if sign and size else None
            for size, sign, amount in zip(frame.size, side, pull, strict=True)
        ]
        x, y = (factor or 1.0 for factor in factors)
        if frame.keeps_ratio or pointer.shift:
            x = y = max(filter(None, factors), default=1.0)
        return lambda: _resize(editor.document, (-side[0], -side[1]), (x, y))

    return _anew(editor.document, change_for)


def _resize(document: Document, fixed_side: Vec, scale: Vec) -> None:
    if bodies := document.selected:
        frame = Frame.of(bodies, 0)
        anchor = frame.place(fixed_side, 0)
        for body in bodies:
            edits.resize(document, body, scale)
            across, down = turned(minus(body.position, anchor), -frame.angle)
            body.position = plus(anchor, turned((across * scale[0], down * scale[1]), frame.angle))


def moving_anchor(editor: Editor, end: int) -> Drag:
    def drag(pointer: Pointer) -> Change:
        change = joints.moving_anchor(editor.document, end, editor.snapped(pointer.point))
        change()
        return change

    return drag


def moving_pivot(editor: Editor, body: pc.Body) -> Drag:
    document = editor.document
    home, angle, (x, y) = body.position, body.angle, document.pictures[body.id].scale

    def change_for(pointer: Pointer) -> Change:
        across, down = turned(minus(pointer.point, home), -angle)
        shift = round(across / x) * x, round(down / y) * y  # by whole pixels, as a game would give it

        def change() -> None:
            for each in document.selected:
                edits.move_pivot(document, each, each.to_world(shift))

        return change

    return _anew(document, change_for)
