"""Keeps the angular momentum of a free clump of bodies.

Closing a gap moves bodies other than along the velocities that they keep, which changes it a little. Turning
the whole clump as one gives that back, and changes no speed at any contact.
"""

from pycollide._kernel.dynamics.context import StepContext, Velocity
from pycollide._kernel.math.vectors import ZERO, across, ahead, cross, divided, dot, minus, plus


def keep_angular_momentum(context: StepContext, slots: list[int], time: float) -> None:
    """For a solver's bodies, with their paths from `time` on. The first slot is for idle lanes."""
    bodies, velocities = context.bodies, context.velocities
    for place in range(1, len(slots)):
        if bodies[slots[place]].inverse_inertia == 0.0:
            return  # a wall, or a body that contacts do not turn, can take angular momentum away
    origin, mass, moment = context.centre_at(slots[1], 1.0), 0.0, ZERO
    for place in range(1, len(slots)):
        own = 1.0 / bodies[slots[place]].inverse_mass
        mass, moment = mass + own, ahead(moment, minus(context.centre_at(slots[place], 1.0), origin), own)
    centre, gained, inertia = plus(origin, divided(moment, mass)), 0.0, 0.0
    for place in range(1, len(slots)):
        body, arm = bodies[slots[place]], minus(context.centre_at(slots[place], 1.0), centre)
        gained += cross(body.motion, velocities[slots[place]].linear) * (1.0 - time) / body.inverse_mass
        inertia += dot(arm, arm) / body.inverse_mass + 1.0 / body.inverse_inertia
    spin = -gained / inertia
    for place in range(1, len(slots)):
        velocity, arm = velocities[slots[place]], minus(context.centre_at(slots[place], 1.0), centre)
        velocities[slots[place]] = Velocity(ahead(velocity.linear, across(arm), spin), velocity.spin + spin)
