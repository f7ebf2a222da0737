"""Solves a set of contacts: first the bounces, then the paths, then the velocities that the bodies keep.

The paths come from speculative contacts, which let each point close its gap and no more. The second solve
aims at rest, so neither closing a gap nor easing an overlap out leaves any speed behind.
"""

from pycollide._kernel.dynamics.angular_momentum import keep_angular_momentum
from pycollide._kernel.dynamics.constraints import UNLIMITED, ConstraintSet, ContactSource
from pycollide._kernel.dynamics.contact_solver import ContactSolver
from pycollide._kernel.dynamics.context import GROUND, StepContext
from pycollide._kernel.dynamics.restitution import Restitution
from pycollide._kernel.math.tuning import BAUMGARTE, EASED_OVERLAP, SPEED_PRECISION
from pycollide._kernel.math.vectors import Vec, is_zero, length_of


class VelocitySolver:
    """Owns the solvers that a set of contacts goes through."""

    context: StepContext
    solver: ContactSolver
    _restitution: Restitution

    def __init__(self, context: StepContext) -> None:
        self.context, self.solver = context, ContactSolver(context)
        self._restitution = Restitution(self.solver)

    def solve(self, contacts: ConstraintSet, eases_overlaps: bool) -> None:
        """Gives the bodies new paths from the set's time on."""
        context, solver = self.context, self.solver
        if len(contacts.constraints) == 0:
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
        solver.prepare(contacts.constraints, False)
        solver.solve(precision)
        solver.store_velocities()
        for slot in solver.slots:
            if GROUND < slot < context.count:
                context.follow_velocity(slot, contacts.time)
        if solver.aim_at_rest(precision):
            solver.solve(precision)
            solver.store_velocities()
            keep_angular_momentum(context, solver.slots, contacts.time)
        solver.store_impulses(contacts.constraints)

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
