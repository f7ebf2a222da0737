"""The one-way rule, for bodies in a step and for characters alike."""

from pycollide._kernel.geometry.manifold import Manifold, narrowest
from pycollide._kernel.math.vectors import Vec, dot, is_zero

# A one-way surface blocks when its normal is within 60 degrees of the solid side's.
_ONE_WAY_COSINE = 0.5 - 1e-12


def lets_through(side_a: Vec, side_b: Vec, manifold: Manifold, allowance: float) -> bool:
    """Whether either body is met on an open side, or deeper than something that came from outside can be."""
    if is_zero(side_a) and is_zero(side_b):
        return False
    is_open_a = not is_zero(side_a) and dot(side_a, manifold.normal) < _ONE_WAY_COSINE
    is_open_b = not is_zero(side_b) and -dot(side_b, manifold.normal) < _ONE_WAY_COSINE
    return is_open_a or is_open_b or narrowest(manifold) < -allowance
