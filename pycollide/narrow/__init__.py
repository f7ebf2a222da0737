"""Questions about pairs of shapes: contact, distance, ray, sweep."""

from pycollide.narrow.casts import raycast, sweep
from pycollide.narrow.overlap import collide, distance, overlaps
from pycollide.narrow.results import Axis, Collision, Distance, Explanation, RayHit, SweepHit
from pycollide.narrow.separating_axes import explain

__all__ = [
    "Axis",
    "Collision",
    "Distance",
    "Explanation",
    "RayHit",
    "SweepHit",
    "collide",
    "distance",
    "explain",
    "overlaps",
    "raycast",
    "sweep",
]
