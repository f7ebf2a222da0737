"""A level's art, and which of it a view shows. It finds a world's bodies by their sources."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from pycollide._errors import printable
from pycollide._numbers import LARGEST, XY, Box, Floats
from pycollide.formats.levels.choices import quoted
from pycollide.formats.levels.looks import BLANK, Looks
from pycollide.formats.levels.tile_art import TileArt
from pycollide.outlines import affine
from pycollide.outlines.affine import Matrix
from pycollide.shapes import TileMap
from pycollide.world import Body, World

EVERYWHERE = (-LARGEST, -LARGEST, LARGEST, LARGEST)


class Parallax(NamedTuple):
    """A point p is drawn at scale * p + base + drift * the middle of the view."""

    drift: XY = (0.0, 0.0)
    base: XY = (0.0, 0.0)
    scale: float = 1.0

    def matrix(self, view: Box) -> Matrix:
        x, y = (self.base[axis] + self.drift[axis] * (view[axis] + view[axis + 2]) / 2 for axis in (0, 1))
        return self.scale, 0.0, 0.0, self.scale, x, y


STILL = Parallax()


@dataclass(kw_only=True, eq=False)
class ArtLayer:
    names: Mapping[str, bool]  # each key that names it, and whether that is enough to show it
    is_visible: bool = True
    opacity: float = 1.0
    tint: str = ""  # "#rrggbb"
    blend: str = "source-over"
    parallax: Parallax = STILL
    home: Box = EVERYWHERE  # where it is, unless a body takes it away
    clip: Box | None = None
    rank: tuple[float, ...] = ()  # layers of one rank are drawn in the order in which they were added
    tiles: TileArt | None = None  # None for a layer of objects
    downward: XY = (0.0, 0.0)  # objects further this way are drawn later


class Pass(NamedTuple):
    """One thing to draw: a layer's objects in view, or its tiles by the box."""

    layer: ArtLayer
    matrix: Matrix  # to the world
    objects: Floats | None = None
    name: str = ""  # the same in every frame
    version: str = ""  # changes with the tiles
    tiles: Callable[[Box, float], Floats] | None = None


class _Place(NamedTuple):
    layer: ArtLayer
    look: int
    order: int


class LevelArt:
    """Owns a level's layers and looks, and as `scenery` the bodies that were left out of its world."""

    def __init__(self, sizes: Mapping[str, XY]) -> None:
        self.looks, self.scenery = Looks(sizes), World()
        self._layers: dict[ArtLayer, int] = {}
        self._places: dict[str, _Place] = {}  # by source key
        self._margins = {STILL: 0.0}  # how far from its body an object's art can be
        self.spare_pictures: set[str] = set()  # not loaded, as only a tile that is written later shows them
        self.due_pictures: list[str] = []  # those that are now wanted
        self.on_new_picture: list[Callable[[], None]] = []

    def ask_for(self, pictures: set[str]) -> None:
        self.due_pictures += pictures & self.spare_pictures
        self.spare_pictures -= pictures

    def add_picture(self, path: str, size: XY) -> None:
        self.looks.sizes[path] = size
        for refresh in self.on_new_picture:
            refresh()

    def add_layer(self, layer: ArtLayer) -> ArtLayer:
        self._layers[layer] = len(self._layers)
        if layer.tiles and layer.tiles.cells_of and layer.tiles.position is None:
            self._places[layer.tiles.cells_of] = _Place(layer, BLANK, 0)
        return layer

    def add_object(self, layer: ArtLayer, key: str, look: int) -> None:
        if look != BLANK:
            self._places[key] = _Place(layer, look, len(self._places))
            left, top, right, bottom = affine.box_around([self.looks.box(look), (0, 0, 0, 0)])
            across = math.hypot(right - left, bottom - top)
            self._margins[layer.parallax] = max(self._margins.get(layer.parallax, 0), across)

    def passes(self, world: World, layers: Any, view: Box, fraction: float = 1.0) -> Iterator[Pass]:
        names = self._checked_names(layers)
        seen = self._bodies_in_view(world, view, fraction)
        homes, listed = self._homes
        near = np.flatnonzero(((homes[:, :2] <= view[2:]) & (homes[:, 2:] >= view[:2])).all(1))
        active = {listed[index] for index in near.tolist()} | seen.keys()
        for layer in sorted(active, key=lambda layer: (layer.rank, self._layers[layer])):
            if not (layer.is_visible if names is None else any(map(layer.names.get, names))):
                continue
            if layer.tiles:
                yield from self._tile_passes(layer, layer.tiles, world, view, fraction)
            elif layer in seen:
                x, y = layer.downward  # rounded, so that a projection's last bit does not break a tie
                rows = sorted(seen[layer], key=lambda row: (round(row[1] * x + row[2] * y, 6), row[5]))
                yield Pass(layer, layer.parallax.matrix(view), np.array(rows, np.float64)[:, :5])

    @cached_property
    def _homes(self) -> tuple[Floats, list[ArtLayer]]:
        listed = [layer for layer in self._layers if layer.tiles]
        return np.array([layer.home for layer in listed], np.float64).reshape(-1, 4), listed

    @cached_property
    def _names(self) -> dict[str, None]:
        return {name: None for layer in self._layers for name in layer.names}

    def _checked_names(self, layers: Any) -> Sequence[str] | None:
        if layers is None:
            return None
        names = list(layers) if hasattr(layers, "__iter__") and not isinstance(layers, str) else [layers]
        for name in names:
            if not isinstance(name, str):
                raise TypeError(f"layers must be a layer's name or a list of names, not {layers!r:.60}")
            if name not in self._names:
                raise ValueError(printable(f"the level has no layer {name!r}; it has {quoted(self._names)}"))
        return names

    def _bodies_in_view(
        self, world: World, view: Box, fraction: float
    ) -> dict[ArtLayer, list[tuple[float, ...]]]:
        """For each layer, a stamp for each of its bodies, followed by its place in the file."""
        seen: dict[ArtLayer, list[tuple[float, ...]]] = defaultdict(list)
        for parallax, margin in self._margins.items():
            box = affine.map_box(view, affine.inverse(parallax.matrix(view)))
            region = [
                min(max(side + sign * margin, -LARGEST), LARGEST)
                for side, sign in zip(box, (-1, -1, 1, 1), strict=True)
            ]
            for each in (world, self.scenery):
                bodies = each.select(region=region)
                distinct, packed = bodies._batch.distinct_settings()
                places = [self._places.get(settings.source.key) for settings in distinct]
                if not any(places):
                    continue
                runs = np.frombuffer(packed, np.int32)
                drawn = np.array([bool(place and place.layer.parallax == parallax) for place in places])[runs]
                poses = bodies._poses_at(fraction)[drawn]
                for run, (x, y, angle) in zip(runs[drawn].tolist(), poses.tolist(), strict=True):
                    layer, look, index = places[run]
                    seen[layer].append((look, x, y, angle, 1.0, index))
        return seen

    def _tile_passes(
        self, layer: ArtLayer, tiles: TileArt, world: World, view: Box, fraction: float
    ) -> Iterator[Pass]:
        key = tiles.cells_of
        bodies = (world._tile_layer(key) or self.scenery._tile_layer(key)) if key else []
        # Bodies that lie on one another are drawn together, since their tiles may overlap.
        groups: dict[Matrix, list[Body]] = defaultdict(list)
        if tiles.position is not None:
            groups[affine.translation(*tiles.position)] = bodies
        else:
            for body in bodies:
                if body.enabled:
                    groups[_matrix_of(body, tiles.transform, fraction)].append(body)
        for number, (matrix, group) in enumerate(groups.items()):
            maps = [body._tile_map() for body in group]
            is_whole = any("tiles" not in body.source for body in group)
            yield Pass(
                layer,
                affine.combined(matrix, layer.parallax.matrix(view)),
                name=f"{self._layers[layer]} {number}",
                version=str([len(self.looks.sizes), *(each._figure.serial for each in maps)]),
                tiles=partial(tiles.stamps, maps, is_whole),
            )


def _matrix_of(body: Body, loaded: Matrix, fraction: float) -> Matrix:
    """To the world, from where a tile layer's art was when its shape had the transform `loaded`."""
    pose, shape = affine.placement(*body.pose_at(fraction), 1.0), body.shape
    assert isinstance(shape, TileMap)
    if shape.transform == loaded:
        return pose
    return affine.combined(affine.combined(affine.inverse(loaded), shape.transform), pose)
