"""Checks of arguments that are one value for all bodies, or one each."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pycollide._kernel import Traits
from pycollide._numbers import Floats, floats
from pycollide.shapes import Shape
from pycollide.shapes.base import checked_shape, is_shape_like
from pycollide.world.settings import (
    CHECKS,
    Settings,
    check,
    check_one_of_mass_and_density,
    traits_of,
    with_density,
)

# One value of these can itself be a list, so it is always for all bodies.
_SHARED = ("collides_with", "one_way", "center_of_mass", "name", "data", "source")


def many_points(values: Any, name: str, count: int | None = None) -> Floats:
    """(n, 2) and contiguous, from that many points or from one for all `count`."""
    array = floats(values, name)
    if array.shape == (2,):
        return np.full((1 if count is None else count, 2), array)
    if array.shape == (0,):
        array = array.reshape(0, 2)
    if array.ndim != 2 or array.shape[1] != 2 or count not in (None, len(array)):
        raise ValueError(f"{name} must have shape ({'n' if count is None else count}, 2), not {array.shape}")
    return np.ascontiguousarray(array)


def many_values(setting: str, values: Any, name: str, count: int) -> Any:
    """One checked value, or an array of `count`."""
    if isinstance(values, str) or not hasattr(values, "__len__") or getattr(values, "ndim", 1) == 0:
        return CHECKS[setting](values[()] if isinstance(values, np.ndarray) else values, name)
    if setting in ("angle", "spin"):
        array = floats(values, name)
    else:
        array = values if isinstance(values, np.ndarray) else np.array(values, np.object_)
    if array.shape != (count,):
        raise ValueError(
            f"{name} must be one value or {count}, one for each body, but has shape {array.shape}"
        )
    if setting in ("angle", "spin") or (setting in ("enabled", "sensor") and array.dtype == np.bool_):
        return array
    return np.array([CHECKS[setting](value, f"{name}[{i}]") for i, value in enumerate(values)], np.object_)


def many_traits(
    shapes: Any, count: int, options: Mapping[str, Any]
) -> tuple[list[Traits], NDArray[np.int32]]:
    """The distinct traits of `count` bodies, and each body's index among them."""
    shared, columns = {}, {}
    check_one_of_mass_and_density(options.get("mass"), options.get("density"))
    for setting, given in options.items():
        if setting == "mass" and given is None:
            continue
        if setting in _SHARED or setting not in CHECKS:
            shared[setting] = check(setting, given)
        elif isinstance(values := many_values(setting, given, setting, count), np.ndarray):
            columns[setting] = values.tolist()
        else:
            shared[setting] = values
    if isinstance(shapes, Shape) and not columns:
        return [traits_of(with_density(Settings(shapes, **shared)))], np.zeros(count, np.int32)
    traits: list[Traits] = []
    places: dict[tuple[Any, ...], int] = {}
    choices = []
    for shape, *values in zip(_many_shapes(shapes, count), *columns.values(), strict=True):
        choices.append(places.setdefault((id(shape), *values), len(traits)))
        if choices[-1] == len(traits):
            settings = Settings(shape, **shared, **dict(zip(columns, values, strict=True)))
            traits.append(traits_of(with_density(settings)))
    return traits, np.array(choices, np.int32)


def _many_shapes(shapes: Any, count: int) -> list[Shape]:
    if isinstance(shapes, str) or is_shape_like(shapes) or not hasattr(shapes, "__iter__"):
        return [checked_shape(shapes, "shapes")] * count
    each = [checked_shape(shape, f"shapes[{i}]") for i, shape in enumerate(shapes)]
    if len(each) != count:
        raise ValueError(f"shapes must be one shape or {count}, one for each position, not {len(each)}")
    return each
