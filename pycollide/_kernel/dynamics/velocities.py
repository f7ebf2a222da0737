"""Solves a set of contacts and joints: the bounces, the paths, and the velocities that the bodies keep.

The paths come from speculative contacts, which let each point close its gap and no more. The velocities aim
at rest, so neither closing a gap nor easing an overlap out leaves any speed behind.
"""

from pycollide._kernel.contacts.table import NO_IMPULSES
from pycollide._kernel.dialect import inf
from pycollide._kernel.dynamics.angular_momentum import keep_angular_momentum
from pycollide._kernel.dynamics.constraints import ConstraintSet
from pycollide._kernel.dynamics.contact_solver import ContactSolver
from pycollide._kernel.dynamics.contact_targets import aim_contacts
from pycollide._kernel.dynamics.context import GROUND, StepContext
from pycollide._kernel.dynamics.joints.articulations import Articulations
from pycollide._kernel.dynamics.joints.constraints import AIM_HIT, AIM_STEP, JointSet
from pycollide._kernel.dynamics.joints.energy_check import EnergyCheck
from pycollide._kernel.dynamics.joints.forces import JointForceKeeper
from pycollide._kernel.dynamics.joints.geometric_stiffness import GeometricStiffness
from pycollide._kernel.dynamics.joints.projection import JointProjection
from pycollide._kernel.dynamics.joints.shake import Shake
from pycollide._kernel.dynamics.restitution import Restitution
from pycollide._kernel.math.tuning import (
    FEWEST_PATH_PASSES,
    MESH_PASSES,
    SPEED_PRECISION,
    STRONGEST_PULL,
    SWAY_DAMPING,
)
from pycollide._kernel.math.vectors import Vec, length_of


class VelocitySolver:
    """Owns the solvers that a set of contacts goes through."""

    context: StepContext
    solver: ContactSolver
    joints: JointSet  # those that go with the next set of contacts
    _forces: JointForceKeeper
    _shake: Shake
    _energy: EnergyCheck
    _restitution: Restitution
    _projection: JointProjection
    _stiffness: GeometricStiffness

    def __init__(self, articulations: Articulations) -> None:
        self.context, self.solver = articulations.context, ContactSolver(articulations.context)
        self.joints = JointSet(articulations, self.solver.joints)
        self._forces, self._shake = JointForceKeeper(self.joints), Shake(self.solver, self.joints)
        self._restitution = Restitution(self.solver, self._forces)
        self._stiffness, self._energy = GeometricStiffness(articulations), EnergyCheck(self.joints)
        self._projection = JointProjection(self.solver, self.joints)

    def solve(self, contacts: ConstraintSet) -> bool:
        """Gives the bodies new paths from the set's time on. Returns whether its bounces came to an end."""
        has_joints = len(self.joints.numbers) > 0
        if len(contacts.constraints) == 0 and not has_joints:
            return True
        self._forces.begin()
        if contacts.has_driven:
            contacts.limit_pushes()
        is_over = not contacts.has_restitution or self._restitution.apply(contacts)
        aim_contacts(contacts)
        if has_joints:
            self._solve_with_joints(contacts)
        else:
            self.solver.prepare(contacts.constraints, False)
            self._solve_twice(contacts)
        return is_over

    def _solve_with_joints(self, contacts: ConstraintSet) -> None:
        joints, has_contacts = self.joints, len(contacts.constraints) > 0
        joints.sway_damping = 1.0 if has_contacts else SWAY_DAMPING
        self._stiffness.add(joints.numbers, joints.sway_damping)
        self._prepare_with_joints(contacts)
        if has_contacts:
            self._energy.begin(self.solver.slots)
        if joints.has_direct and not contacts.is_hit:
            self._shake.apply()
        self._solve_twice(contacts)
        if has_contacts and self._energy.has_made_energy(contacts):
            self._solve_from_nothing(contacts)
        self._forces.store()
        self._projection.close_gaps(contacts)
        self._stiffness.remove(joints.numbers)
        joints.clear()

    def _prepare_with_joints(self, contacts: ConstraintSet) -> None:
        aim = AIM_HIT if contacts.is_hit else AIM_STEP
        self.joints.build(aim, contacts.time, self._strongest_pull(contacts))
        self.solver.prepare(contacts.constraints, False)

    def _solve_from_nothing(self, contacts: ConstraintSet) -> None:
        """With no warm start, bias, SHAKE or conjugate-gradient step, a pass can only take energy away."""
        self._energy.restore_velocities()
        self._forces.forget_loads()
        for index in range(len(contacts.constraints)):
            constraint = contacts.constraints[index]
            targets = Vec(min(constraint.targets.x, 0.0), min(constraint.targets.y, 0.0))
            contacts.constraints[index] = constraint._replace(targets=targets, impulses=NO_IMPULSES)
        self._prepare_with_joints(contacts)
        self.solver.accelerates = False
        self._solve_twice(contacts)

    def _solve_twice(self, contacts: ConstraintSet) -> None:
        context, solver, has_joints = self.context, self.solver, len(self.joints.numbers) > 0
        precision = SPEED_PRECISION * length_of(context.memory.gravity) * context.dt
        is_mesh = len(contacts.constraints) == 0 and not self.joints.has_direct
        solver.solve_within(precision, MESH_PASSES if is_mesh else solver.passes_allowed(FEWEST_PATH_PASSES))
        solver.follow_velocities(contacts.time)
        if solver.aim_at_rest(precision):
            solver.solve(precision)
            solver.store_velocities()
            if not has_joints:
                keep_angular_momentum(context, solver.slots, contacts.time)
        solver.store_impulses(contacts.constraints)

    def _strongest_pull(self, contacts: ConstraintSet) -> float:
        """A kinematic body that drags a joint into a wall gives way, as one does that crushes."""
        context, fastest = self.context, 0.0
        if len(contacts.constraints) == 0 or not context.has_kinematics:
            return inf
        articulations = self.joints.articulations
        for number in self.joints.numbers:
            for entry in range(
                articulations.listed[number].first_joint, articulations.listed[number].end_joint
            ):
                ends = articulations.ends[articulations.order[entry]]
                wall = ends.b if context.bodies[ends.a].is_dynamic else ends.a
                if not context.bodies[wall].is_dynamic:
                    fastest = max(fastest, context.travel_between(wall, GROUND))
        return (
            STRONGEST_PULL
            * contacts.mass
            * max(fastest / context.dt, length_of(context.memory.gravity) * context.dt)
        )
