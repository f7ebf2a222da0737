"""The lines and dots that stand for a joint, in every way of drawing. A point is worked on as x + yj."""

import cmath
import math

import numpy as np

from pycollide._numbers import XY, Floats
from pycollide.world import Body, Joint

_COIL_BENDS = 12
_ROPE_PIECES = 16


def joint_outlines(joint: Joint) -> list[Floats]:
    """The (n, 2) arrays to draw for a joint, in world coordinates. One of a single point is a dot."""
    if not isinstance(joint, Joint):
        raise TypeError(f"joint must be a Joint, not {joint!r:.60}")
    return [np.array(path, complex).view(np.float64).reshape(-1, 2) for path in paths_of(joint)]


def paths_of(joint: Joint, fraction: float = 1) -> list[list[complex]]:
    """Sized by its first body, and empty if it holds nothing now. `fraction` is as for `Body.pose_at`."""
    kind, a, b = joint.kind, joint.a, joint.b
    if not (joint.alive and a.enabled and (b is None or b.enabled)):
        return []
    on_a, on_b = joint.anchors
    start, end = _at(fraction, a, on_a), _at(fraction, b, on_b)
    if kind == "pin":
        return [[start], [end]]
    left, top, right, bottom = a.shape.bounds
    size = max(right - left, bottom - top)
    if kind == "weld":
        cross = [[start - arm * size, start + arm * size] for arm in (0.1 + 0.1j, 0.1 - 0.1j)]
        if b is None or b.kind == "static":  # a line to the middle of a level would say nothing
            return cross
        return [*cross, [start, _at(fraction, b, b.world_center)]]
    if kind in ("slider", "wheel"):
        axis = _at(fraction, b, (on_b[0] + joint.axis[0], on_b[1] + joint.axis[1])) - end
        return [*_rail(joint, end, axis, size / 2 if kind == "wheel" else size), [start]]
    if kind == "spring":
        return [_coil(start, end, min(size, joint.length or size) / 8), [start], [end]]
    return [_sagging(start, end, joint.length) if kind == "rope" else [start, end], [start], [end]]


def _at(fraction: float, body: Body | None, point: XY) -> complex:
    """Where a point that is fixed to a body was, that far through the latest step."""
    if body is None or fraction == 1:
        return complex(*point)
    position, angle = body.pose_at(fraction)
    return complex(*position) + complex(*body.to_local(point)) * cmath.rect(1, angle)


def _rail(joint: Joint, origin: complex, axis: complex, reach: float) -> list[list[complex]]:
    """With a stop at each limit. Where there is none, it runs `reach` past the anchor."""
    low, high = joint.limits or (-math.inf, math.inf)
    first = low if math.isfinite(low) else min(joint.translation, high) - reach
    last = high if math.isfinite(high) else max(joint.translation, low) + reach
    across = axis * 0.2j * reach
    stops = [origin + axis * limit for limit in (low, high) if math.isfinite(limit)]
    return [[origin + axis * first, origin + axis * last], *([at - across, at + across] for at in stops)]


def _coil(start: complex, end: complex, width: float) -> list[complex]:
    along = end - start
    across = cmath.rect(width, cmath.phase(along)) * 1j
    shares = [0.15 + 0.7 * (n + 0.5) / _COIL_BENDS for n in range(_COIL_BENDS)]
    bends = [start + along * share + across * (-1) ** n for n, share in enumerate(shares)]
    return [start, start + along * 0.15, *bends, start + along * 0.85, end]


def _sagging(start: complex, end: complex, length: float) -> list[complex]:
    """A parabola about as long as the rope, which hangs towards the bottom of the picture."""
    along = end - start
    if (slack := length - abs(along)) <= 0:
        return [start, end]
    sag = math.sqrt(slack * (3 * abs(along) / 8 + slack / 4))  # right for a shallow curve and for a fold
    down = cmath.rect(math.copysign(sag, along.real), cmath.phase(along)) * 1j
    shares = [n / _ROPE_PIECES for n in range(_ROPE_PIECES + 1)]
    return [start + along * share + down * 4 * share * (1 - share) for share in shares]
