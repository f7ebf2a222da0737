"""The caller's `layers=` and `tiles=`."""

import operator
from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from pycollide._errors import printable
from pycollide.shapes import Point, Shape
from pycollide.shapes.base import checked_shape, is_shape_like
from pycollide.world import World

Options: TypeAlias = Mapping[str, Any]
TileKey: TypeAlias = int | str

_HIGHEST_ID = 0x0FFF_FFFF


class Choices:
    """Checked at once, so that a bad option is not reported as a fault of the file."""

    def __init__(self, layers: Any, tiles: Any) -> None:
        layers, tiles = ({} if given is None else given for given in (layers, tiles))
        if not isinstance(layers, Mapping):
            raise TypeError(f"layers must map a layer's name to options or None, not {layers!r:.60}")
        if not isinstance(tiles, Mapping):
            raise TypeError(f"tiles must map a tile's id or name to its shape or options, not {tiles!r:.60}")
        self._layers: dict[str, Options | None] = {
            key: None if options is None else _tried(options, f"layers[{key!r}]", "or None")
            for key, options in layers.items()
        }
        self.shapes: dict[TileKey, Shape | None] = {}
        self._tile_options: dict[TileKey, Options] = {}
        for key, choice in tiles.items():
            if choice is None or is_shape_like(choice):
                self.shapes[_tile_key(key)] = None if choice is None else checked_shape(choice, "a tile")
            else:
                self._tile_options[_tile_key(key)] = _tried(choice, f"tiles[{key!r}]", "a shape or None")

    @property
    def tile_keys(self) -> list[TileKey]:
        return [*self.shapes, *self._tile_options]

    def require_layers(
        self, keys: Collection[str], listed: Iterable[str], art_alone: Collection[str]
    ) -> None:
        for key, options in self._layers.items():
            if key not in keys and not (options is None and key in art_alone):
                raise ValueError(
                    printable(f"the map has no tile or object layer {key!r}; it has {quoted(listed)}")
                )

    def require_tile_names(self, names: Collection[str], what: str) -> None:
        for key in self.tile_keys:
            if isinstance(key, str) and key not in names:
                raise ValueError(printable(f"the map has no {what} {key!r}; it has {quoted(sorted(names))}"))

    def names_layer(self, key: str) -> bool:
        return key in self._layers

    def for_layer(self, keys: Iterable[str]) -> Options | None:
        """The options for each key on top of those for the ones before it. None if the layer is skipped."""
        options: Options | None = {}
        for key in keys:
            if key in self._layers:
                chosen = self._layers[key]
                options = None if chosen is None else {**(options or {}), **chosen}
        return options

    def shape_key(self, tile_id: int | None, name: str) -> TileKey | None:
        """The key of `shapes` that applies to a tile."""
        return tile_id if tile_id in self.shapes else name if name in self.shapes else None

    def options_key(self, tile_id: int | None, name: str) -> TileKey | None:
        return tile_id if tile_id in self._tile_options else name if name in self._tile_options else None

    def for_tiles(self, key: TileKey | None) -> Options:
        return {} if key is None else self._tile_options.get(key, {})


def quoted(names: Iterable[str]) -> str:
    return ", ".join(map(repr, dict.fromkeys(names))) or "none"


def _tried(options: Any, name: str, others: str) -> Options:
    if not isinstance(options, Mapping):
        raise TypeError(f"{name} must be options of World.add, {others}, not {options!r:.60}")
    try:
        World().add(Point(0, 0), **{"kind": "static", **options})
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name}: {error}") from None
    return options


def _tile_key(key: Any) -> TileKey:
    if isinstance(key, str):
        return key
    if not isinstance(key, int | np.integer):
        raise TypeError(f"a key of tiles must be a tile's id, a whole number, or its name, not {key!r:.60}")
    if not 0 < key <= _HIGHEST_ID:
        raise ValueError(f"a key of tiles must be a tile id from 1 up, without flip bits, not {key}")
    return operator.index(key)
