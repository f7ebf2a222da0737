"""What a compound was combined from, so that Split can give it back."""

from dataclasses import dataclass
from typing import Any

import pycollide as pc
from web.model.pictures import Picture


@dataclass(frozen=True)
class Part:
    shape: pc.Shape
    settings: dict[str, Any]  # options of World.add; the position and angle are in the compound's frame
    picture: Picture | None
    parts: tuple["Part", ...]  # if it was a compound itself
    ignores: tuple[int, ...]  # the places of the other parts that it ignored

    @property
    def placed(self) -> pc.Shape:
        return self.shape.transformed(self.settings["position"], angle=self.settings["angle"])
