"""How an entity's tile is fitted to its rectangle."""

from pycollide._numbers import XY
from pycollide.formats.levels.looks import Cutout
from pycollide.formats.records import Record

_MODES = ("FitInside", "Stretch", "Cover", "Repeat", "FullSizeCropped", "FullSizeUncropped", "NineSlice")


def entity_cutouts(definition: Record, picture: int, tile: Record, size: XY, pivot: XY) -> list[Cutout]:
    """About the entity's pivot."""
    if "srcRect" in tile:  # before LDtk 1.0
        x, y, *own = tile.numbers("srcRect", 4)
    else:
        x, y, *own = tile.whole("x"), tile.whole("y"), tile.whole("w"), tile.whole("h")
    if min(*own, *size) <= 0:
        return []
    mode, opacity = definition.choice("tileRenderMode", _MODES), definition.share("tileOpacity")
    borders = definition.numbers("nineSliceBorders", 4) if mode == "NineSlice" else [0.0] * 4
    ratios = [size[axis] / own[axis] for axis in (0, 1)]
    scales = {"Stretch": ratios, "FitInside": [min(ratios)] * 2, "Cover": [max(ratios)] * 2}.get(mode, [1, 1])

    def spans(axis: int, before: float, after: float) -> list[tuple[float, float, float, float]]:
        """Along one axis: each part's start and length in the tile, how much it fills, and from where."""
        length, room, scale, share = own[axis], size[axis], scales[axis], pivot[axis]
        if mode in ("Repeat", "NineSlice"):
            before, after, start = min(max(before, 0), length), min(max(after, 0), length), -share * room
            return [
                (0, before, before, start),
                (before, length - before - after, room - before - after, start + before),
                (length - after, after, after, start + room - after),
            ]
        shown = min(length, room / scale) if mode in ("Cover", "FullSizeCropped") else length
        return [((length - shown) * share, shown, shown, -share * shown * scale)]

    top, right, bottom, left = borders
    return [
        Cutout(
            picture,
            (x + u, y + v),
            (width, height),
            (across, down),
            (scales[0], 0, 0, scales[1], e, f),
            opacity,
        )
        for v, height, down, f in spans(1, top, bottom)
        for u, width, across, e in spans(0, left, right)
    ]
