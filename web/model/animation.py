"""Playing an animated sprite, whose hitbox follows its frames, and cutting a picture into one."""

import base64
import re
from dataclasses import replace

import numpy as np

import pycollide as pc
from web.model.document import Document
from web.model.fields import Field
from web.model.pictures import still_of
from web.model.reels import ALL_FRAMES, Reel

CUT_FRAME_SECONDS = 0.1
MOST_FRAMES = 1024


def animate(document: Document, dt: float) -> None:
    for id, picture in list(document.pictures.items()):
        if (reel := picture.reel) and document.body(id):
            show(document, id, replace(reel, seconds=reel.seconds + dt))


def show(document: Document, id: int, reel: Reel) -> None:
    before = document.pictures[id]
    picture = document.pictures[id] = before.showing(reel)
    if not before.reel or before.reel.still is not reel.still:
        document.world[id].shape = picture.hitbox()


def animation_fields(document: Document, id: int) -> list[Field]:
    picture = document.pictures.get(id)
    if not (picture and picture.url):
        return []
    if not (reel := picture.reel):
        cut = Field("Cut into frames of", "text", "", lambda text: _cut(document, id, text), note="32 x 32")
        return [replace(cut, wide=True)]

    def choose(playing: str, place: int) -> None:
        own = document.pictures[id].reel
        assert own is not None
        show(document, id, replace(own, playing=playing).at_place(place))

    count, names = len(reel.order), {name: name for name in reel.animations}
    return [
        Field("Animation", "choice", reel.playing, lambda name: choose(name, 0), names, wide=True),
        Field(
            "Frame",
            "slider",
            reel.place + 1,
            lambda number: choose(reel.playing, int(number) - 1),
            limits=(1, count, 1),
            note=f"{reel.place + 1} of {count}",
            wide=True,
        ),
    ]


def _cut(document: Document, id: int, text: str) -> None:
    """In rows, less the frames at the end that are blank."""
    import png

    picture, sides = document.pictures[id], [int(side) for side in re.findall(r"\d+", text)]
    height, width = picture.mask.pixels.shape
    if not (1 <= len(sides) <= 2 and 0 < sides[0] <= width and 0 < sides[-1] <= height):
        raise ValueError(f"enter a frame's width and height, within the picture's {width} x {height}.")
    across, down = sides[0], sides[-1]
    corners = [
        (x, y) for y in range(0, height - down + 1, down) for x in range(0, width - across + 1, across)
    ]
    if len(corners) > MOST_FRAMES:
        raise ValueError(f"that would make {len(corners):,} frames, and the limit is {MOST_FRAMES:,}.")
    try:
        rows = png.Reader(bytes=base64.b64decode(picture.url.partition(",")[2])).asRGBA8()[2]
        rgba = np.array([np.asarray(row, np.uint8) for row in rows]).reshape(height, width, 4)
    except png.Error as error:
        raise pc.FormatError(f"the picture cannot be read again: {error}") from None
    stills = [still_of(rgba[y : y + down, x : x + across], CUT_FRAME_SECONDS) for x, y in corners]
    while len(stills) > 1 and not stills[-1].mask.area:
        stills.pop()
    show(document, id, Reel(tuple(stills), {ALL_FRAMES: tuple(range(len(stills)))}, ALL_FRAMES))
