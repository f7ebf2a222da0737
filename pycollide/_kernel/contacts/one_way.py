"""The one-way rule. Contacts, sweeps and characters all ask it here."""

from pycollide._kernel.math.tuning import ONE_WAY_ARRIVING, ONE_WAY_STANDING
from pycollide._kernel.math.vectors import Vec, dot, is_zero

# A one-way surface blocks when its normal is within 60 degrees of the solid side's.
_ONE_WAY_COSINE = 0.5 - 1e-12


def passes_one_way(side_a: Vec, side_b: Vec, normal: Vec, gap: float, allowance: float) -> bool:
    """Whether either body is met on an open side, or deeper than something that came from outside can be.

    A side is the normal of a body's solid side, or zero if it is solid all round. `normal` runs from a to b.
    """
    if is_zero(side_a) and is_zero(side_b):
        return False
    is_open_a = not is_zero(side_a) and dot(side_a, normal) < _ONE_WAY_COSINE
    is_open_b = not is_zero(side_b) and -dot(side_b, normal) < _ONE_WAY_COSINE
    return is_open_a or is_open_b or gap < -allowance


def one_way_allowance(min_extent: float, is_standing: bool) -> float:
    """How deep a dynamic body may be in a one-way body, and still be held by it."""
    return min_extent * (ONE_WAY_STANDING if is_standing else ONE_WAY_ARRIVING)
