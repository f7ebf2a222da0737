"""Bounces, by generalised reflections.

In each round, the contacts that are closing are stopped together, and the impulses that did it are given
again by their restitutions. Stopping them together keeps a symmetric hit symmetric. Leaving the others out of
the round lets a shock travel along a row, as in Newton's cradle.
"""

from pycollide._kernel.contacts.table import NO_IMPULSES, Impulses, scaled_impulses
from pycollide._kernel.dialect import inf
from pycollide._kernel.dynamics.constraints import (
    UNLIMITED,
    ConstraintSet,
    ContactConstraint,
    apply_impulses,
    parting_speed,
    parting_speeds,
)
from pycollide._kernel.dynamics.contact_solver import ContactSolver
from pycollide._kernel.dynamics.context import StepContext, Velocity
from pycollide._kernel.dynamics.joints.constraints import AIM_BOUNCE, JointSet
from pycollide._kernel.dynamics.joints.forces import JointForceKeeper
from pycollide._kernel.math.tuning import (
    BOUNCE_ROUNDS_A_CONTACT,
    FEWEST_BOUNCE_ROUNDS,
    ISLAND_WORK,
    LINEAR_SLOP,
    MOST_BOUNCE_ROUNDS,
)
from pycollide._kernel.math.vectors import Vec, across, clamped

# An inexact round is scaled by at most this much to keep an elastic set's energy.
_MOST_CORRECTION = 1.01


class Restitution:
    """Owns the constraints of the round in hand."""

    solver: ContactSolver
    joints: JointSet
    forces: JointForceKeeper
    _none: list[ContactConstraint]
    _round: list[ContactConstraint]
    _indices: list[int]  # theirs in the set

    def __init__(self, solver: ContactSolver, forces: JointForceKeeper) -> None:
        self.joints, self.forces, self._none = forces.joints, forces, list[ContactConstraint]()
        self.solver, self._round, self._indices = solver, list[ContactConstraint](), list[int]()

    def apply(self, contacts: ConstraintSet) -> bool:
        """Returns False if the rounds ran out, as they do for an elastic body that is pinched."""
        count = len(contacts.constraints)
        rounds = min(BOUNCE_ROUNDS_A_CONTACT * count, MOST_BOUNCE_ROUNDS, ISLAND_WORK // count)
        for _ in range(max(FEWEST_BOUNCE_ROUNDS, rounds)):
            self._gather_closing(contacts)
            if len(self._round) == 0:
                return True
            if len(self.joints.numbers) > 0:
                self.joints.build(AIM_BOUNCE, contacts.time, inf)
                self._pass_to_joints()
            self.solver.prepare(self._round, False)
            self.solver.solve(0.0)
            self.solver.store_impulses(self._round)
            self._reflect(contacts)
        return False

    def _gather_closing(self, contacts: ConstraintSet) -> None:
        self._round.clear()
        self._indices.clear()
        for index in range(len(contacts.constraints)):
            source = contacts.sources[index]
            if source.restitution == 0.0:
                continue
            constraint, touching = contacts.constraints[index], 2.0 * LINEAR_SLOP * source.min_extent
            # A stored velocity is that of the step's middle. Bouncing the one of this moment keeps the
            # energy.
            stopped, speeds = (
                source.pull * (contacts.time - 0.5),
                parting_speeds(constraint, contacts.context.velocities),
            )
            targets = Vec(
                stopped if source.gaps.x <= touching else -UNLIMITED,
                stopped if source.gaps.y <= touching else -UNLIMITED,
            )
            if max(targets.x - speeds.x, targets.y - speeds.y) > source.slowest_bounce:
                constraint = constraint._replace(
                    targets=targets, impulses=NO_IMPULSES, friction=0.0, rolling=0.0
                )
                self._round.append(constraint)
                self._indices.append(index)

    def _work_of(self, velocities: list[Velocity]) -> float:
        """The round's impulses times the speeds at which their points close."""
        work = 0.0
        for constraint in self._round:
            speeds, held = parting_speeds(constraint, velocities), constraint.impulses
            work += held.first * (constraint.targets.x - speeds.x) + held.second * (
                constraint.targets.y - speeds.y
            )
        return work

    def _reflect(self, contacts: ConstraintSet) -> None:
        context, least, most = contacts.context, inf, 0.0
        for place in range(len(self._round)):
            restitution = contacts.sources[self._indices[place]].restitution
            least, most = min(least, restitution), max(most, restitution)
            self._round[place] = self._round[place]._replace(
                impulses=scaled_impulses(self._round[place].impulses, 1.0 + restitution)
            )
        before, factor = self._work_of(context.velocities), 1.0
        for constraint in self._round:
            apply_impulses(context, constraint, constraint.impulses)
        self._pass_to_joints()
        # Scaled by this, the impulses would leave the energy as it was. With unlike restitutions they may add
        # some.
        stiffness = before - self._work_of(context.velocities)
        if len(self._round) + len(self.joints.solver.rows) > 1 and most <= 1.0 and stiffness > 0.0:
            factor = clamped(2.0 * before / stiffness, 0.0, _MOST_CORRECTION if least == 1.0 else 1.0)
            for constraint in self._round:
                apply_impulses(context, constraint, scaled_impulses(constraint.impulses, factor - 1.0))
        for place in range(len(self._round)):
            index, held = self._indices[place], self._round[place].impulses
            impulse = factor * (held.first + held.second)
            contacts.sources[index] = contacts.sources[index]._replace(
                bounced=contacts.sources[index].bounced + impulse
            )
            _apply_friction(context, contacts.constraints[index], impulse)
        self._pass_to_joints()

    def _pass_to_joints(self) -> None:
        """Make the least change of the velocities that meets them."""
        if len(self.joints.solver.rows) > 0:
            self._forget_joint_impulses()
            self.solver.prepare(self._none, False)
            self.solver.solve(0.0)
            self.solver.store_velocities()
            self.forces.hold_bounce()
            self._forget_joint_impulses()

    def _forget_joint_impulses(self) -> None:
        rows = self.joints.solver.rows
        for index in range(len(rows)):
            rows[index] = rows[index]._replace(impulse=0.0)


def _apply_friction(context: StepContext, constraint: ContactConstraint, normal_impulse: float) -> None:
    a, b, arms = context.bodies[constraint.a], context.bodies[constraint.b], constraint.tangent
    response = (
        a.inverse_mass
        + b.inverse_mass
        + a.inverse_inertia * arms.a * arms.a
        + b.inverse_inertia * arms.b * arms.b
    )
    if constraint.friction > 0.0 and response > 0.0:
        velocities, limit = context.velocities, constraint.friction * normal_impulse
        sliding = parting_speed(
            velocities[constraint.a], velocities[constraint.b], across(constraint.normal), arms
        )
        impulse = clamped((constraint.surface_speed - sliding) / response, -limit, limit)
        apply_impulses(context, constraint, Impulses(0.0, 0.0, impulse, 0.0))
