"""Arrays handed to callers, made so that a write to one is never silently lost."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ids: TypeAlias = NDArray[np.int64]


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


def picked_places(count: int, key: Any, name: str) -> NDArray[np.int32]:
    """The places that an index, a slice, indices or a mask picks, as the kernel reads them."""
    places = np.array(np.arange(count, dtype=np.int32)[key], order="C")
    if places.ndim > 1:
        raise IndexError(f"{name} are chosen by an index, a slice, indices or a mask, not {key!r:.60}")
    return places


def _in_place(operation: np.ufunc) -> Callable[[Any, Any], Any]:
    return lambda array, other: operation(array, other, out=array if array.flags.writeable else None)


class Column(np.ndarray[Any, Any]):
    """A read-only copy of a column. `+=` and its kin make a new array, so `bodies.positions += v` works."""

    __iadd__ = _in_place(np.add)
    __isub__ = _in_place(np.subtract)
    __imul__ = _in_place(np.multiply)
    __itruediv__ = _in_place(np.true_divide)
    __ifloordiv__ = _in_place(np.floor_divide)
    __imod__ = _in_place(np.remainder)
    __iand__ = _in_place(np.bitwise_and)
    __ior__ = _in_place(np.bitwise_or)
    __ixor__ = _in_place(np.bitwise_xor)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """Whatever is computed from one is a plain array."""
        return array[()] if return_scalar else array.view(np.ndarray)

    def __setitem__(self, key: Any, value: Any) -> None:
        if not self.flags.writeable:
            raise ValueError(
                "this array is a read-only copy: write with `bodies[which].positions = values`, "
                "or change a .copy() and assign it whole"
            )
        super().__setitem__(key, value)

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


class ListColumn(list[Any]):
    """A copy of a column of Python objects."""

    def __setitem__(self, key: Any, value: Any) -> None:
        raise ValueError("this list is a copy: write to `bodies[index]`, or assign a whole list")
