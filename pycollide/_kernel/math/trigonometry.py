"""Sine, cosine, arctangent and decay from plain arithmetic, so that every platform gets the same bits."""

from pycollide._kernel.dialect import Lanes, cold, first_lane, floor, fmod, second_lane, sqrt, where_less
from pycollide._kernel.math.lanes import NO_LANES, both_lanes, vector_of
from pycollide._kernel.math.tolerances import ROUNDING
from pycollide._kernel.math.vectors import Vec, clamped

PI = 3.141592653589793
TAU = 2.0 * PI

# Cody and Waite's range reduction: pi / 2 is split into 33 leading bits, whose small multiples are exact, and
# the remainder.
_QUARTER = 1686629713.0 / 1073741824.0
_QUARTER_REST = 6.077100506506192e-11
# The true 2 pi, less the float TAU.
_TAU_REST = 2.4492935982947064e-16
_MANY_TURNS = 1e5


def rotation_of(angle: float) -> Vec:
    """The (cosine, sine) of an angle. One within rounding of a quarter turn's multiple gives 0 and 1."""
    if abs(angle) > _MANY_TURNS:
        angle = _within_one_turn(angle)
    quarters = floor(angle * (2.0 / PI) + 0.5)
    rest = angle - quarters * _QUARTER - quarters * _QUARTER_REST
    if abs(rest) < ROUNDING and quarters != 0.0:
        rest = 0.0
    # The quadrant is as good as random, so it is applied with no branch.
    near, quadrant = _rotation_near_zero(rest), int(quarters)
    quartered = Lanes(0.0 - second_lane(near), first_lane(near))
    near = where_less(NO_LANES, both_lanes(float(quadrant & 1)), quartered, near)
    near = where_less(NO_LANES, both_lanes(float(quadrant & 2)), NO_LANES - near, near)
    return vector_of(near)


@cold
def _within_one_turn(angle: float) -> float:
    within = fmod(angle, TAU)
    return fmod(within - (angle - within) / TAU * _TAU_REST, TAU)


def _rotation_near_zero(angle: float) -> Lanes:
    """The Taylor series of the cosine and the sine, to the last bit within an eighth of a turn."""
    square, lead = both_lanes(angle * angle), Lanes(1.0, angle)
    rest = Lanes(1.0 / 20922789888000.0, 1.0 / 355687428096000.0)
    rest = Lanes(1.0 / 87178291200.0, 1.0 / 1307674368000.0) - square * rest
    rest = Lanes(1.0 / 479001600.0, 1.0 / 6227020800.0) - square * rest
    rest = Lanes(1.0 / 3628800.0, 1.0 / 39916800.0) - square * rest
    rest = Lanes(1.0 / 40320.0, 1.0 / 362880.0) - square * rest
    rest = Lanes(1.0 / 720.0, 1.0 / 5040.0) - square * rest
    rest = Lanes(1.0 / 24.0, 1.0 / 120.0) - square * rest
    return lead - lead * square * (Lanes(0.5, 1.0 / 6.0) - square * rest)


def angle_of(direction: Vec) -> float:
    """The angle of a vector from -pi to pi, as atan2 gives it. The zero vector gives 0."""
    x, y = abs(direction.x), abs(direction.y)
    if y == 0.0:
        return PI if direction.x < 0.0 else 0.0
    angle = _arctangent(y / x) if y <= x else PI / 2.0 - _arctangent(x / y)
    if direction.x < 0.0:
        angle = PI - angle
    return angle if direction.y > 0.0 else -angle


def _arctangent(slope: float) -> float:
    """For a slope from 0 to 1. With the angle halved twice, eleven terms of Taylor's series are enough."""
    for _ in range(2):
        slope = slope / (1.0 + sqrt(1.0 + slope * slope))
    total = 0.0
    for term in range(11):
        total = 1.0 / float(21 - 2 * term) - slope * slope * total
    return 4.0 * slope * total


def arccosine(cosine: float) -> float:
    cosine = clamped(cosine, -1.0, 1.0)
    return angle_of(Vec(cosine, sqrt((1.0 - cosine) * (1.0 + cosine))))


def pseudo_angle_of(direction: Vec) -> float:
    """A pseudo-angle: a number from -2 to 2 that sorts directions as angles do, but costs one division."""
    rise = 1.0 - direction.x / (abs(direction.x) + abs(direction.y))
    return rise if direction.y >= 0.0 else -rise


def decay(amount: float) -> float:
    """exp(-amount), for an amount that is not negative."""
    if amount > 700.0:
        return 0.0
    halvings = 0
    while amount > 0.25:
        amount, halvings = amount / 2.0, halvings + 1
    left = 1.0
    for term in range(13):
        left = 1.0 - amount / float(13 - term) * left
    for _ in range(halvings):
        left *= left
    return left
