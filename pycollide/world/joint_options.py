"""The kinds of joint: the options that each has, how they are checked, and how the kernel is told."""

import math
from collections.abc import Callable
from typing import Any

from pycollide._numbers import XY, direction, flag, non_negative, number, point
from pycollide._vectors import new_vec
from pycollide.world.settings import CHECKS

_SHARED = {"breaks_at": math.inf, "collide": False, "name": None}
_TURNING = {"limits": None, "motor_speed": 0.0, "max_torque": 0.0}
# Each kind's options and their defaults, in the order of the kernel's numbers for the kinds.
OPTIONS: dict[str, dict[str, Any]] = {
    "pin": _TURNING | _SHARED,
    "weld": _SHARED,
    "slider": {"limits": None, "motor_speed": 0.0, "max_force": 0.0} | _SHARED,
    "wheel": {"frequency": 4.0, "damping_ratio": 0.7} | _TURNING | _SHARED,
    "rod": {"length": None} | _SHARED,
    "rope": {"length": None} | _SHARED,
    "spring": {"length": None, "frequency": 4.0, "damping_ratio": 0.5} | _SHARED,
    "grab": {"target": None, "max_force": None} | _SHARED,
}
JOINT_KINDS = tuple(OPTIONS)
# Where a joint is on its bodies.
PLACEMENT: dict[str, Any] = {
    "anchor_a": (0.0, 0.0),
    "anchor_b": (0.0, 0.0),
    "axis": (1.0, 0.0),
    "rest_angle": 0.0,
}

# A grab is a spring that a hand can hardly feel, and that does not ring.
_GRAB = {"frequency": 6.0, "damping_ratio": 1.0}


def _is_infinite(value: Any) -> bool:
    return isinstance(value, float) and math.isinf(value)


def _strength(value: Any, name: str) -> float:
    return math.inf if _is_infinite(value) and value > 0 else non_negative(value, name)


def _limits(value: Any, name: str) -> tuple[float, float] | None:
    if value is None:
        return None
    try:
        if isinstance(value, str | bytes | dict | set):
            raise TypeError
        low, high = value
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be (low, high) or None, not {value!r:.60}") from None
    low = -math.inf if _is_infinite(low) and low < 0 else number(low, f"the low end of {name}")
    high = math.inf if _is_infinite(high) and high > 0 else number(high, f"the high end of {name}")
    if low > high:
        raise ValueError(f"{name} must be (low, high), but {low} is above {high}")
    return None if (low, high) == (-math.inf, math.inf) else (low, high)


def _axis(value: Any, name: str) -> tuple[float, float]:
    """One that has unit length already is kept to the bit, so that a saved joint comes back the same."""
    x, y = direction(value, name)
    largest = max(abs(x), abs(y))
    if abs(x * x + y * y - 1) < 1e-14:
        return x, y
    x, y = x / largest, y / largest
    length = math.sqrt(x * x + y * y)
    return x / length, y / length


_JOINT_CHECKS: dict[str, Callable[[Any, str], Any]] = {
    **dict.fromkeys(("anchor_a", "anchor_b", "target"), point),
    **dict.fromkeys(("rest_angle", "motor_speed"), number),
    **dict.fromkeys(("max_torque", "max_force", "breaks_at"), _strength),
    **dict.fromkeys(("length", "frequency", "damping_ratio"), non_negative),
    "axis": _axis,
    "limits": _limits,
    "collide": flag,
    "name": CHECKS["name"],
}


def checked_option(kind: str, name: str, value: Any) -> Any:
    if name not in OPTIONS[kind] and name not in PLACEMENT:
        raise TypeError(f"a {kind} has no option {name!r:.60}; it has {', '.join(OPTIONS[kind])}")
    if (kind, name) == ("grab", "max_force") and (value is None or value == math.inf):
        return None
    checked = _JOINT_CHECKS[name](value, name)
    if name == "length" and kind != "spring" and checked == 0:
        raise ValueError(f"a {kind} must have a length above zero; to hold two points together use a pin")
    return checked


def packed(kind: str, options: dict[str, Any]) -> tuple[Any, ...]:
    """The kernel's settings, from all of a joint's checked options and its placement."""
    given: dict[str, Any] = (_GRAB if kind == "grab" else {"frequency": 0.0, "damping_ratio": 0.0}) | options
    strongest = given.get("max_torque", given.get("max_force", 0.0))
    return (
        *given["anchor_a"],
        *given["target" if kind == "grab" else "anchor_b"],
        *given["axis"],
        given["rest_angle"],
        *(given.get("limits") or (-math.inf, math.inf)),
        given.get("motor_speed", 0.0),
        math.inf if strongest is None else strongest,
        given.get("length", 0.0),
        *(given[name] for name in ("frequency", "damping_ratio", "breaks_at", "collide")),
    )


def anchors_in(values: tuple[Any, ...]) -> tuple[XY, XY]:
    """Of the kernel's settings, the anchors alone, which are read for every joint that is drawn."""
    return values[:2], values[2:4]


def unpacked(kind: str, values: tuple[Any, ...], name: str | None) -> dict[str, Any]:
    """The reverse of `packed`."""
    rest_angle, low, high, motor_speed, strongest, length, frequency, ratio, breaks_at, collide = values[6:]
    on_a, on_b = anchors_in(values)
    known = {
        "anchor_a": on_a,
        "anchor_b": on_b,
        "target": new_vec(on_b),
        "axis": values[4:6],
        "rest_angle": rest_angle,
        "limits": None if (low, high) == (-math.inf, math.inf) else (low, high),
        "motor_speed": motor_speed,
        "max_torque": strongest,
        "max_force": None if kind == "grab" and strongest == math.inf else strongest,
        "length": length,
        "frequency": frequency,
        "damping_ratio": ratio,
        "breaks_at": breaks_at,
        "collide": collide,
        "name": name,
    }
    return {key: known[key] for key in (*PLACEMENT, *OPTIONS[kind])}
