"""Vectors as the library's users read them. Their class is outside the kernel, and is handed in once."""

from typing import Any

from pycollide._kernel.dialect import exported
from pycollide._kernel.math.vectors import Vec


class _VectorMaker:
    """Holds the callable that makes a public `Vec` from a tuple."""

    make: Any


_VECTOR_MAKER = _VectorMaker()


@exported
def make_vectors_with(make: Any) -> None:
    _VECTOR_MAKER.make = make


def exact_pair_of(vector: Vec) -> Any:
    return _VECTOR_MAKER.make((vector.x, vector.y))


def pair_of(vector: Vec) -> Any:
    """The public `Vec` for a vector. Adding zero turns -0.0 into 0.0."""
    return _VECTOR_MAKER.make((vector.x + 0.0, vector.y + 0.0))
