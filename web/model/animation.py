"""Playing an animated sprite, whose hitbox follows its frames, and cutting a picture into one."""

import re
from dataclasses import replace

import numpy as np

import pycollide as pc
from web.model.bodies import middle
from web.model.document import Document
from web.model.fields import Field
from web.model.pictures import Picture, file_of, still_of
from web.model.reels import Reel

MOST_FRAMES = 1024


def animate(document: Document, dt: float) -> None:
    for id, picture in list(document.pictures.items()):
        if (reel := picture.reel).is_animated and document.body(id):
            later = replace(picture, reel=replace(reel, seconds=reel.seconds + dt))
            if later.reel.index() == reel.index():
                document.pictures[id] = later
            else:
                document.show(id, later)


def show_frame(document: Document, id: int, playing: str, place: int) -> None:
    picture = document.pictures[id]
    document.show(id, replace(picture, reel=replace(picture.reel, playing=playing).at_place(place)))


def animation_fields(document: Document, id: int) -> list[Field]:
    reel = document.pictures[id].reel
    if not reel.is_animated:

        def cut(text: str) -> None:
            document.show(id, _cut(document.pictures[id], text))

        return [Field("Cut into frames of", "text", "", cut, note="32 x 32", wide=True)]
    count, names = len(reel.order), {name: name for name in reel.animations}
    return [
        Field(
            "Animation",
            "choice",
            reel.playing,
            lambda name: show_frame(document, id, name, 0),
            names,
            wide=True,
        ),
        Field(
            "Frame",
            "slider",
            reel.place + 1,
            lambda number: show_frame(document, id, reel.playing, int(number) - 1),
            limits=(1, count, 1),
            note=f"{reel.place + 1} of {count}",
            wide=True,
        ),
    ]


def _cut(picture: Picture, text: str) -> Picture:
    """In rows, less the frames at the end that are blank. A drawn hitbox goes to the frame that it is on."""
    import png

    whole, sides = picture.reel.still, [int(side) for side in re.findall(r"\d+", text)]
    height, width = whole.mask.pixels.shape
    if not (1 <= len(sides) <= 2 and 0 < sides[0] <= width and 0 < sides[-1] <= height):
        raise ValueError(f"enter a frame's width and height, within the picture's {width} x {height}.")
    across, down = sides[0], sides[-1]
    corners = [
        (x, y) for y in range(0, height - down + 1, down) for x in range(0, width - across + 1, across)
    ]
    if len(corners) > MOST_FRAMES:
        raise ValueError(f"that would make {len(corners):,} frames, and the limit is {MOST_FRAMES:,}.")
    try:
        rows = png.Reader(bytes=file_of(whole.url)).asRGBA8()[2]
        rgba = np.array([np.asarray(row, np.uint8) for row in rows]).reshape(height, width, 4)
    except png.Error as error:
        raise pc.FormatError(f"the picture cannot be read again: {error}") from None
    traced = {name: None for name, shape in whole.shapes.items() if shape is None}
    stills = [replace(still_of(rgba[y : y + down, x : x + across]), shapes=traced) for x, y in corners]
    while len(stills) > 1 and not stills[-1].mask.area:
        stills.pop()
    for name, shape in whole.shapes.items():
        if shape is not None:
            gaps = np.add(corners[: len(stills)], (across / 2, down / 2)) - middle(shape.bounds)
            x, y = corners[index := int(np.hypot(*gaps.T).argmin())]
            stills[index] = stills[index].having(name, shape.transformed((-x, -y)))
    return replace(picture, reel=Reel.of(stills))
