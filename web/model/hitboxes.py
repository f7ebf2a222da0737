"""Changes to a sprite's named hitboxes, and their controls. Each is about the tested hitbox."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

import pycollide as pc
from web.model.bodies import Box, brief, counted, kind_of, minus, rect_of
from web.model.document import Change, Document
from web.model.fields import Field
from web.model.outlines import rings_of
from web.model.pictures import TOLERANCES, Hitbox, Picture
from web.model.reels import BODY, Still

MOST_HITBOXES = 32
USUAL_NAMES = "hit", "hurt"
SIDES = "Left", "Top", "Right", "Bottom"


def selected_sprite(document: Document) -> int | None:
    """The id of the one selected body, if it has a picture."""
    match document.selection:
        case [id] if (picture := document.pictures.get(id)) and picture.url and document.body(id):
            return id
    return None


def added(picture: Picture) -> Picture:
    if len(picture.hitboxes) >= MOST_HITBOXES:
        raise ValueError(f"A sprite can have {MOST_HITBOXES} hitboxes.")
    names, colours = {each.name for each in picture.hitboxes}, {each.colour for each in picture.hitboxes}
    wanted = (*USUAL_NAMES, *(f"box {number}" for number in range(1, MOST_HITBOXES + 1)))
    name, colour = (
        next(name for name in wanted if name not in names),
        next(n for n in count() if n not in colours),
    )
    return replace(picture, hitboxes=(*picture.hitboxes, Hitbox(name, colour, 1.0)), tested=name)


def deleted(picture: Picture) -> Picture:
    """From every frame."""
    if len(picture.hitboxes) == 1:
        raise ValueError("A sprite keeps one hitbox. Add another before you delete this one.")
    rest = tuple(each for each in picture.hitboxes if each.name != picture.tested)
    bare = picture.with_stills(lambda still: still.lacking(picture.tested))
    return replace(bare, hitboxes=rest, tested=rest[max(picture.hitboxes.index(picture.hitbox) - 1, 0)].name)


def cleared(picture: Picture) -> Picture:
    return picture.with_stills(lambda still: still.lacking(picture.tested), {picture.reel.index()})


def traced(picture: Picture) -> Picture:
    return picture.with_stills(lambda still: still.having(picture.tested, None), {picture.reel.index()})


def traced_where_lacking(picture: Picture) -> Picture:
    return picture.with_stills(lambda still: still.having(picture.tested, still.shapes.get(picture.tested)))


def copied_to_all(picture: Picture) -> Picture:
    """To every frame of the animation on show."""
    return _copied(picture, set(picture.reel.order))


def copied_to_next(picture: Picture) -> Picture:
    """And shows that frame."""
    following = _copied(picture, {picture.reel.index(1)})
    return replace(following, reel=following.reel.at_place(picture.reel.place + 1))


def _copied(picture: Picture, targets: set[int]) -> Picture:
    index = picture.reel.index()
    shape = replace(picture, corner=(0.0, 0.0), scale=(1.0, 1.0)).shapes(index).get(picture.tested)
    if shape is None:
        raise ValueError(f"This frame has no “{picture.tested}” to copy. Draw or trace it first.")
    return picture.with_stills(lambda still: still.having(picture.tested, shape), targets - {index})


COMMANDS: dict[str, Callable[[Picture], Picture]] = {
    "add": added,
    "delete": deleted,
    "clear": cleared,
    "trace": traced,
    "trace-all": traced_where_lacking,
    "copy-next": copied_to_next,
    "copy-all": copied_to_all,
}


def command(document: Document, id: int, name: str) -> Change:
    """For the frame on show. In a run, the arrangement is turned to that frame too."""
    changed = COMMANDS[name](document.pictures[id])
    return lambda: document.show(id, changed)


def renamed(picture: Picture, name: str) -> Picture:
    old = picture.tested
    if not name:
        raise ValueError("enter a name.")
    if name != old and any(each.name == name for each in picture.hitboxes):
        raise ValueError(f"another hitbox is called “{name}”.")

    def rename(still: Still) -> Still:
        return still.lacking(old).having(name, still.shapes[old]) if old in still.shapes else still

    return picture.with_stills(rename).with_hitbox(replace(picture.hitbox, name=name))


def with_tolerance(picture: Picture, tolerance: float) -> Picture:
    """Frames that were drawn by hand stay, unless there is just one, where nothing else would change."""
    picture = picture.with_hitbox(replace(picture.hitbox, tolerance=tolerance))
    return picture if picture.reel.is_animated else traced(picture)


def fitted(shape: pc.Shape, box: Box) -> pc.Shape:
    """Moved and stretched to these bounds."""
    left, top, right, bottom = shape.bounds
    sizes = zip(minus(box[2:], box[:2]), (right - left, bottom - top), strict=True)
    x, y = (new / old if old else 1.0 for new, old in sizes)
    if min(x, y) <= 0:
        raise ValueError("the sides would meet or cross.")
    if isinstance(shape, pc.Rect):
        return rect_of(box)
    return shape.transformed((box[0] - left * x, box[1] - top * y), scale=(x, y))


def list_fields(document: Document, id: int) -> list[Field]:
    """A button for each hitbox, which makes it the one that is tested and edited."""
    picture = document.pictures[id]
    shapes = picture.reel.still.shapes

    def choice(hitbox: Hitbox) -> Field:
        def choose(_: object) -> None:
            document.show(id, replace(document.pictures[id], tested=hitbox.name))

        drawn = shapes.get(hitbox.name)
        note = kind_of(drawn).lower() if drawn else "traced" if hitbox.name in shapes else "none"
        return Field(
            hitbox.name, "swatch", hitbox.name == picture.tested, choose, note=note, colour=hitbox.colour
        )

    return [choice(hitbox) for hitbox in picture.hitboxes]


def hitbox_fields(document: Document, id: int) -> list[Field]:
    """They are the same in every frame, so that the panel holds still while the sprite plays."""
    picture = document.pictures[id]
    own = [still.shapes[picture.tested] for still in picture.reel.stills if picture.tested in still.shapes]

    def rename(name: str) -> None:
        document.show(id, renamed(document.pictures[id], name.strip()))

    is_traced = None in own or (picture.tested == BODY and not picture.reel.is_animated)
    return [
        Field("Hitbox name", "text", picture.tested, rename, wide=True),
        *([tolerance_field(document, id, picture)] if is_traced else []),
        *(_side_fields(document, id) if any(own) else []),
    ]


def tolerance_field(document: Document, id: int, picture: Picture) -> Field:
    def write(tolerance: float) -> None:
        document.show(id, with_tolerance(document.pictures.get(id, picture), tolerance))

    tolerance, shapes = picture.hitbox.tolerance, picture.reel.still.shapes
    points = sum(map(len, rings_of(document.world[id].shape)))
    note = f"{counted(points, 'point')}, within {brief(tolerance)} px" if points else "Pixel mask"
    if picture.reel.is_animated and shapes.get(picture.tested, True) is not None:
        note = f"{brief(tolerance)} px, in the traced frames"
    return Field("Hitbox", "slider", tolerance, write, limits=TOLERANCES, note=note, wide=True)


def _side_fields(document: Document, id: int) -> list[Field]:
    """The bounds of a drawn hitbox, in the frame's pixels."""
    picture = document.pictures[id]
    index, still = picture.reel.index(), picture.reel.still
    shape = still.shapes.get(picture.tested)

    def side(which: int) -> Field:
        def write(value: float) -> None:
            if shape is None:
                raise ValueError("draw the hitbox in this frame first.")
            box = list(shape.bounds)
            box[which] = value + still.offset[which % 2]
            changed = fitted(shape, (box[0], box[1], box[2], box[3]))
            document.show(id, document.pictures[id].with_drawn(index, changed))

        return Field(SIDES[which], "number", shape and shape.bounds[which] - still.offset[which % 2], write)

    return [side(which) for which in range(4)]
