"""A damped spring, as a soft constraint that keeps its frequency in steps."""

from typing import NamedTuple

from pycollide._kernel.math.trigonometry import TAU


class Spring(NamedTuple):
    """For each unit of effective mass, its impulse is minus the sum of each of these times its quantity."""

    stretch: float
    speed: float
    earlier_speed: float


def spring_of(frequency: float, damping_ratio: float, dt: float, is_alone: bool) -> Spring:
    """Numerov's weights keep a lone spring's period at any rate, and the trapezoid's keep a mesh stable."""
    phase = min(TAU * frequency * dt, 1e30)
    damping = 2.0 * damping_ratio * phase
    if phase > 2.0:  # it swings too fast for these steps to show, so backward Euler damps that away
        return Spring(phase * phase / dt, phase * phase + damping, 0.0)
    earlier = min(damping / 2.0 - phase * phase / (12.0 if is_alone else 4.0), 0.5)
    return Spring(phase * phase / dt, damping - earlier, earlier)
