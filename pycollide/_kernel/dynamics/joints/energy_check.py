"""Tells whether a solve of joints and contacts has made energy, as one that has not converged may.

That happens where a joint and a wall all but oppose each other, or a warm start is of a load that has gone.
A solve adds the kinetic energy `sum(impulse * speed) - energy(change of velocity)`. Motors, springs and
kinematic bodies may do work, so only the contacts and rigid rows are summed, at their speeds of parting.
"""

from pycollide._kernel.dynamics.constraints import ConstraintSet, parting_speed, parting_speeds
from pycollide._kernel.dynamics.context import GROUND, StepContext, Velocity, energy_of
from pycollide._kernel.dynamics.joints.constraints import JointSet
from pycollide._kernel.dynamics.joints.frames import joint_speed
from pycollide._kernel.math.tuning import TOLERATED_GAIN, TOLERATED_TRAVEL
from pycollide._kernel.math.vectors import across, minus


class EnergyCheck:
    """Owns the velocities from before the solve in hand."""

    context: StepContext
    joints: JointSet
    _slots: list[int]
    _before: list[Velocity]

    def __init__(self, joints: JointSet) -> None:
        self.context, self.joints = joints.context, joints
        self._slots, self._before = list[int](), list[Velocity]()

    def begin(self, slots: list[int]) -> None:
        self._slots.clear()
        self._before.clear()
        for slot in slots:
            if slot != GROUND:
                self._slots.append(slot)
                self._before.append(self.context.velocities[slot])

    def restore_velocities(self) -> None:
        for index in range(len(self._slots)):
            self.context.velocities[self._slots[index]] = self._before[index]

    def has_made_energy(self, contacts: ConstraintSet) -> bool:
        context, gain, tolerated, changes = self.context, 0.0, 0.0, 0.0
        for index in range(len(self._slots)):
            body, was = context.bodies[self._slots[index]], self._before[index]
            now, mass = context.velocities[self._slots[index]], 1.0 / body.inverse_mass
            slight = TOLERATED_TRAVEL * body.min_extent / context.dt
            gain += mass * (energy_of(body, now) - energy_of(body, was))
            tolerated += mass * (TOLERATED_GAIN * energy_of(body, was) + slight * slight / 2.0)
            changes += mass * energy_of(body, Velocity(minus(now.linear, was.linear), now.spin - was.spin))
        return gain > tolerated and self._passive_work(contacts) - changes > tolerated

    def _passive_work(self, contacts: ConstraintSet) -> float:
        velocities, rows, work = self.context.velocities, self.joints.solver.rows, 0.0
        for constraint in contacts.constraints:
            speeds, held = parting_speeds(constraint, velocities), constraint.impulses
            a, b = velocities[constraint.a], velocities[constraint.b]
            sliding = parting_speed(a, b, across(constraint.normal), constraint.tangent)
            work += held.first * speeds.x + held.second * speeds.y
            work += held.tangent * (sliding - constraint.surface_speed)
        self.joints.solver.store_impulses()
        for index in range(len(rows)):
            row = rows[index]
            if self.joints.sources[index].coordinate >= 0:
                a, b = velocities[row.slots.a], velocities[row.slots.b]
                work += row.impulse * joint_speed(row.direction, row.arms, a, b)
        return work
