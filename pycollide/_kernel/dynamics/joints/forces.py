"""Turns the impulses of solved rows into the forces that joints report, and warm-start from."""

from typing import NamedTuple

from pycollide._kernel.bodies.joints import with_load
from pycollide._kernel.dynamics.joints.articulations import NO_JOINT_FORCES
from pycollide._kernel.dynamics.joints.constraints import AIM_STEP, JointSet
from pycollide._kernel.math.vectors import Vec, ahead, bounded, bounded_vector, is_zero


class _JointImpulse(NamedTuple):
    joint: int
    direction: Vec
    impulse: float


class JointForceKeeper:
    """Owns the impulses of the bounces in the solve in hand."""

    joints: JointSet
    _bounces: list[_JointImpulse]

    def __init__(self, joints: JointSet) -> None:
        self.joints, self._bounces = joints, list[_JointImpulse]()

    def begin(self) -> None:
        self._bounces.clear()

    def hold_bounce(self) -> None:
        """Set aside the impulses of a bounce, which `store` adds to those of the solve that follows."""
        sources, rows = self.joints.sources, self.joints.solver.rows
        self.joints.solver.store_impulses()
        for index in range(len(sources)):
            self._bounces.append(
                _JointImpulse(sources[index].joint, rows[index].direction, rows[index].impulse)
            )

    def store(self) -> None:
        """A step's solve replaces the forces and the loads. A hit's adds to the forces."""
        sources, rows, forces = self.joints.sources, self.joints.solver.rows, self.joints.articulations.forces
        rate, is_step = 1.0 / self.joints.context.dt, self.joints.aim == AIM_STEP
        self.joints.solver.store_impulses()
        if is_step:
            self.forget_loads()
        for index in range(len(sources)):
            place, row = sources[index].joint, rows[index]
            self._add(_JointImpulse(place, row.direction, row.impulse), rate)
            if is_step:
                loads = with_load(forces[place].loads, sources[index].load, bounded(row.impulse * rate))
                forces[place] = forces[place]._replace(loads=loads)
        for bounce in self._bounces:
            self._add(bounce, rate)

    def forget_loads(self) -> None:
        """A step's solve begins the forces anew as well."""
        articulations, is_step = self.joints.articulations, self.joints.aim == AIM_STEP
        for number in self.joints.numbers:
            own = articulations.listed[number]
            for entry in range(own.first_joint, own.end_joint):
                place = articulations.order[entry]
                kept = NO_JOINT_FORCES if is_step else articulations.forces[place]
                articulations.forces[place] = kept._replace(loads=NO_JOINT_FORCES.loads)

    def _add(self, given: _JointImpulse, rate: float) -> None:
        forces, place, force = self.joints.articulations.forces, given.joint, bounded(given.impulse * rate)
        if is_zero(given.direction):
            forces[place] = forces[place]._replace(torque=bounded(forces[place].torque + force))
        else:
            total = bounded_vector(ahead(forces[place].force, given.direction, force))
            forces[place] = forces[place]._replace(force=total)
