"""Solves a set of contacts: first the bounces, then the paths, then the velocities that the bodies keep.

The paths come from speculative contacts, which let each point close its gap and no more. The second solve
aims at rest, so neither closing a gap nor easing an overlap out leaves any speed behind.
"""

from pycollide._kernel.dialect import inf
from pycollide._kernel.dynamics.angular_momentum import keep_angular_momentum
from pycollide._kernel.dynamics.articulations import Articulations
from pycollide._kernel.dynamics.constraints import UNLIMITED, ConstraintSet, ContactSource
from pycollide._kernel.dynamics.contact_solver import ContactSolver
from pycollide._kernel.dynamics.context import GROUND, StepContext
from pycollide._kernel.dynamics.joint_constraints import AIM_HIT, AIM_STEP, JointSet
from pycollide._kernel.dynamics.joint_projection import JointProjection
from pycollide._kernel.dynamics.restitution import Restitution
from pycollide._kernel.math.tuning import (
    BAUMGARTE,
    EASED_OVERLAP,
    JOINT_SLOP,
    SHAKE_ROUNDS,
    SPEED_PRECISION,
    STRONGEST_PUSH,
)
from pycollide._kernel.math.vectors import Vec, is_zero, length_of


class VelocitySolver:
    """Owns the solvers that a set of contacts goes through."""

    context: StepContext
    solver: ContactSolver
    joints: JointSet  # those that go with the next set of contacts
    _restitution: Restitution
    _projection: JointProjection

    def __init__(self, articulations: Articulations) -> None:
        self.context, self.solver = articulations.context, ContactSolver(articulations.context)
        self.joints = JointSet(articulations, self.solver.joints)
        self._restitution = Restitution(self.solver, self.joints)
        self._projection = JointProjection(self.solver, self.joints)

    def solve(self, contacts: ConstraintSet, eases_overlaps: bool) -> None:
        """Gives the bodies new paths from the set's time on."""
        context, solver, joints = self.context, self.solver, self.joints
        has_joints = len(joints.numbers) > 0
        if len(contacts.constraints) == 0 and not has_joints:
            return
        if contacts.has_driven:
            contacts.limit_pushes()
        if contacts.has_restitution:
            self._restitution.apply(contacts)
        for index in range(len(contacts.constraints)):
            contacts.constraints[index] = contacts.constraints[index]._replace(
                targets=self._targets_of(contacts, contacts.sources[index], eases_overlaps)
            )
        precision = SPEED_PRECISION * length_of(context.memory.gravity) * context.dt
        if has_joints:
            joints.stiffen(not contacts.is_hit)
            joints.build(
                AIM_HIT if contacts.is_hit else AIM_STEP, contacts.time, self._strongest_pull(contacts)
            )
        solver.prepare(contacts.constraints, False)
        if has_joints and joints.has_direct and contacts.time < 1.0 - 1e-6:
            self._shake(contacts)
        solver.solve(precision)
        self._follow_velocities(contacts.time)
        is_solved_again = solver.aim_at_rest(precision)
        if is_solved_again:
            solver.solve(precision)
            solver.store_velocities()
        solver.store_impulses(contacts.constraints)
        if has_joints:
            joints.store_forces()
            self._projection.close_gaps(contacts)
            joints.unstiffen()
            joints.clear()
        elif is_solved_again:
            keep_angular_momentum(context, solver.slots, contacts.time)

    def _follow_velocities(self, time: float) -> None:
        self.solver.store_velocities()
        for slot in self.solver.slots:
            if GROUND < slot < self.context.count:
                self.context.follow_velocity(slot, time)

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
            STRONGEST_PUSH
            * contacts.mass
            * max(fastest / context.dt, length_of(context.memory.gravity) * context.dt)
        )

    def _shake(self, contacts: ConstraintSet) -> None:
        """The SHAKE method: aim the joints to be met where the paths end, which keeps their energy.

        Where that does not converge they are met only to first order, which loses some.
        """
        joints, seconds, last = self.joints, self.context.dt * (1.0 - contacts.time), inf
        for _ in range(SHAKE_ROUNDS):
            self.solver.solve_joints()
            self._follow_velocities(contacts.time)
            squares = joints.measure_bends(contacts.time)
            if not squares < last / 4.0:
                joints.take_bends_back(seconds)
                return
            joints.allow_for_bends(seconds)
            if not joints.worst_bend > JOINT_SLOP:
                return
            last = squares

    def _targets_of(self, contacts: ConstraintSet, source: ContactSource, eases_overlaps: bool) -> Vec:
        context = self.context
        if only_bounces(context, source):
            return Vec(-UNLIMITED, -UNLIMITED)
        seconds = context.dt * (1.0 - contacts.time)
        rest = source.rest if source.bounced == 0.0 else 0.0
        first, second = (
            _closing_target(source.gaps.x + rest, seconds),
            _closing_target(source.gaps.y + rest, seconds),
        )
        if eases_overlaps:
            first += self._easing(source.gaps.x + 2.0 * rest, source.min_extent)
            second += self._easing(source.gaps.y + 2.0 * rest, source.min_extent)
        return Vec(first, second)

    def _easing(self, gap: float, min_extent: float) -> float:
        """Baumgarte's bias: the speed that takes a share of an overlap out in this step."""
        if gap >= 0.0:
            return 0.0
        return min(
            BAUMGARTE * min(-gap, EASED_OVERLAP * min_extent) / self.context.dt,
            self.context.memory.max_push_speed,
        )


def only_bounces(context: StepContext, source: ContactSource) -> bool:
    """With no weight to bear, stopping an elastic pair could only lose energy."""
    return source.restitution >= 1.0 and is_zero(context.memory.gravity)


def _closing_target(gap: float, seconds: float) -> float:
    """The least speed of parting that does no more than close a gap."""
    return 0.0 if gap <= 0.0 else -gap / seconds if gap < UNLIMITED * seconds else -UNLIMITED
