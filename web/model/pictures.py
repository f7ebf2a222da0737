"""A sprite's picture, and the hitbox that is fitted to it."""

import base64
import io
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pycollide as pc
from web.model.bodies import Vec
from web.model.reels import Reel, Still

# Only a picture held in the file itself is shown, so that no scene can make the page fetch anything.
EMBEDDED = re.compile(r"(data:image/png;base64,[A-Za-z0-9+/]+=*)?")


@dataclass(frozen=True)
class Picture:
    url: str  # empty for a bare mask, which is kept so that its outline can be traced again
    mask: pc.Mask  # of the whole picture, with its origin at the top left
    corner: Vec = (0.0, 0.0)  # where the top left is, in the body's coordinates
    scale: Vec = (1.0, 1.0)
    tolerance: float = 0.0  # of the traced outline, in pixels; 0 keeps the mask
    reel: Reel | None = None  # if it is animated; `url` and `mask` are then those of the frame on show

    @property
    def origin(self) -> Vec:
        """The pivot, in pixels."""
        return 0.0 - self.corner[0] / self.scale[0], 0.0 - self.corner[1] / self.scale[1]

    @property
    def urls(self) -> list[str]:
        return [still.url for still in self.reel.stills] if self.reel else [self.url] * bool(self.url)

    def showing(self, reel: Reel) -> "Picture":
        return replace(self, url=(still := reel.still).url, mask=still.mask, reel=reel)

    def hitbox(self) -> pc.Shape:
        outline = self.reel.still.outline if self.reel else None
        if outline is None and self.tolerance and self.mask.area:
            outline = _outline(self.mask, self.tolerance)
        if outline is None:
            return _placed_mask(self.mask, self.origin, self.scale)
        return outline.transformed(self.corner, scale=self.scale)


@lru_cache(maxsize=256)
def _outline(mask: pc.Mask, tolerance: float) -> pc.Shape:
    return mask.outline(tolerance=tolerance)


@lru_cache(maxsize=256)
def _placed_mask(mask: pc.Mask, origin: Vec, scale: Vec) -> pc.Shape:
    return pc.Mask(mask.pixels, origin=origin).transformed(scale=scale)


def url_of(png_file: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png_file).decode()}"


def still_of(rgba: NDArray[np.uint8], seconds: float) -> Still:
    """`rgba` is (height, width, 4)."""
    import png

    png.from_array(rgba.reshape(len(rgba), -1), "RGBA").write(file := io.BytesIO())
    return Still(url_of(file.getvalue()), pc.Mask(rgba[:, :, 3] >= 128), seconds)


def write_pictures(pictures: dict[int, Picture]) -> dict[str, Any]:
    """The scene file's "pictures". Copies of a sprite share one image."""
    images: dict[tuple[str, pc.Mask], int] = {}

    def image_of(shown: Picture | Still) -> int:
        return images.setdefault((shown.url, shown.mask), len(images))

    bodies = []
    for id, p in pictures.items():
        entry = {
            "id": id,
            "image": image_of(p),
            "corner": p.corner,
            "scale": p.scale,
            "tolerance": p.tolerance,
        }
        if reel := p.reel:
            frames = [[image_of(s), s.seconds, s.outline and s.outline.to_dict()] for s in reel.stills]
            entry |= {
                "frames": frames,
                "animations": reel.animations,
                "playing": [reel.playing, reel.seconds],
            }
        bodies.append(entry)
    return {"images": [{"url": url, "mask": mask.to_dict()} for url, mask in images], "bodies": bodies}


def read_pictures(saved: Any) -> dict[int, Picture]:
    """The opposite of `write_pictures`. Raises ValueError for anything that it did not write."""
    try:
        images = [_read_image(image) for image in saved["images"]]
        pictures = {}
        for entry in saved["bodies"]:
            corner, scale = pc.Point(*entry["corner"]), pc.Point(*entry["scale"])
            if not (scale.x and scale.y and 0 <= entry["tolerance"] < 1e6):
                raise ValueError("a picture's scale or tolerance is out of range")
            url, mask = images[entry["image"]]
            picture = Picture(url, mask, (corner.x, corner.y), (scale.x, scale.y), entry["tolerance"])
            pictures[entry["id"]] = (
                picture.showing(_read_reel(entry, images)) if "frames" in entry else picture
            )
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"they are not in the playground's form ({error!r})") from None
    return pictures


def _read_image(saved: Any) -> tuple[str, pc.Mask]:
    mask = pc.Shape.from_dict(saved["mask"])
    if not EMBEDDED.fullmatch(saved["url"]) or not isinstance(mask, pc.Mask):
        raise ValueError("a picture must be an embedded PNG with a mask")
    return saved["url"], mask


def _read_reel(entry: Any, images: list[tuple[str, pc.Mask]]) -> Reel:
    stills = tuple(
        Still(images[image][0], images[image][1], seconds, pc.Shape.from_dict(outline) if outline else None)
        for image, seconds, outline in entry["frames"]
    )
    indices = range(len(stills))
    animations = {
        name: tuple(indices[index] for index in order) for name, order in entry["animations"].items()
    }
    playing, seconds = entry["playing"]
    if not (all(animations.values()) and all(1e-6 < s.seconds < 1e9 for s in stills) and 0 <= seconds < 1e9):
        raise ValueError("an animation is empty, or a time is out of range")
    return Reel(stills, animations, playing, seconds)
