"""Closes the gaps that the paths would leave in joints, by Gauss-Newton steps. That adds no speed.

The contacts take part, so a gap that a wall keeps open stays open.
"""

from pycollide._kernel.contacts.table import NO_IMPULSES
from pycollide._kernel.dialect import inf
from pycollide._kernel.dynamics.constraints import ConstraintSet, ContactConstraint, parting_speed
from pycollide._kernel.dynamics.contact_solver import ContactSolver
from pycollide._kernel.dynamics.context import GROUND, StepContext, Velocity
from pycollide._kernel.dynamics.joints.constraints import AIM_POSITION, JointSet
from pycollide._kernel.dynamics.joints.frames import COORDINATE_ANGLE, NO_JOINT_FRAME, jacobian_of
from pycollide._kernel.math.tuning import (
    JOINT_SLOP,
    JOINT_SLOP_IN_PILE,
    MESH_GAP,
    MOST_PROJECTED_TURN,
    PROJECTION_PRECISION,
    PROJECTION_ROUNDS,
    STRONGEST_PULL,
    STRONGEST_PUSH,
    STUCK_JOINT_GAP,
    TURN_DAMPING,
)
from pycollide._kernel.math.vectors import Vec, ahead, bounded, bounded_vector, clamped, dot, is_zero, scaled


class JointProjection:
    """Owns the contacts and the moves of the round in hand."""

    context: StepContext
    solver: ContactSolver
    joints: JointSet
    _constraints: list[ContactConstraint]
    _moves: list[Velocity]  # for each of the solver's bodies
    _slots: list[int]
    _members: list[int]  # the slots of the velocity solve
    _motions: list[Vec]  # theirs, before any round

    def __init__(self, solver: ContactSolver, joints: JointSet) -> None:
        self.context, self.solver, self.joints = solver.context, solver, joints
        self._constraints, self._moves, self._slots = list[ContactConstraint](), list[Velocity](), list[int]()
        self._members, self._motions = list[int](), list[Vec]()

    def close_gaps(self, contacts: ConstraintSet) -> None:
        joints, span = self.joints, 1.0 - contacts.time
        allowed = JOINT_SLOP_IN_PILE if contacts.is_pile or contacts.is_in_pile else JOINT_SLOP
        # A mesh's gaps are eased in its velocity solve, but for those that a write has opened.
        if span < 1e-6 or not (joints.has_direct or joints.gaps.worst > MESH_GAP):
            return
        if joints.gaps.worst <= MESH_GAP and not self._leaves_gap(allowed):
            return
        self._keep_paths()
        self._project(contacts, allowed)
        if joints.gaps.worst > STUCK_JOINT_GAP:
            self._take_back_speeds()

    def _keep_paths(self) -> None:
        bodies = self.context.bodies
        self._members.clear()
        self._members.extend(self.solver.slots)
        self._motions.clear()
        for slot in self._members:
            self._motions.append(bodies[slot].motion)

    def _take_back_speeds(self) -> None:
        """Joints that cannot be met may undo a body's path in every step, while its speed grows unchecked."""
        context = self.context
        for index in range(len(self._members)):
            slot, was = self._members[index], self._motions[index]
            if slot != GROUND and dot(was, was) > 0.0:
                share = clamped(dot(context.bodies[slot].motion, was) / dot(was, was), 0.0, 1.0)
                linear = scaled(context.velocities[slot].linear, share)
                context.velocities[slot] = context.velocities[slot]._replace(linear=linear)

    def _project(self, contacts: ConstraintSet, allowed: float) -> None:
        joints, span = self.joints, 1.0 - contacts.time
        joints.build(AIM_POSITION, 1.0, inf)
        for _ in range(PROJECTION_ROUNDS):
            before = joints.gaps.squares
            if not joints.gaps.worst > allowed:
                return
            share = self._solve_round(contacts)
            self._move(share / span)
            for _ in range(3):
                if joints.gaps.squares < before:
                    break
                share /= 2.0
                self._move(-share / span)
            if not joints.gaps.squares < before:
                self._move(-share / span)
            if share < 1.0 and not joints.gaps.squares < before / 4.0:
                self._damp_turns()
            elif not joints.gaps.squares < 0.98 * before:
                return

    def _damp_turns(self) -> None:
        """Levenberg and Marquardt's remedy for a round that overshot. Only turns are not linear.

        `GeometricStiffness` gives the bodies their true inertias back.
        """
        articulations, bodies = self.joints.articulations, self.context.bodies
        for number in self.joints.numbers:
            for place in range(
                articulations.listed[number].first_body, articulations.listed[number].end_body
            ):
                slot = articulations.bodies[place]
                bodies[slot] = bodies[slot]._replace(
                    inverse_inertia=bodies[slot].inverse_inertia / TURN_DAMPING
                )
        self.joints.build(AIM_POSITION, 1.0, inf)

    def _leaves_gap(self, allowed: float) -> bool:
        """Whether the paths end with a wider gap in one of the direct rows that they were solved with."""
        joints, place, frame = self.joints, -1, NO_JOINT_FRAME
        joints.stances.take(joints.numbers, 1.0)
        for index in range(len(joints.sources)):
            source, row = joints.sources[index], joints.solver.rows[index]
            if source.coordinate >= 0:
                if source.joint != place:
                    place, frame = source.joint, joints.stances.frame_of(source.joint)
                value = jacobian_of(frame, source.coordinate).value
                size = 1.0 if source.coordinate == COORDINATE_ANGLE else joints.size_of(row.slots)
                if max(source.allowed.low - value, value - source.allowed.high) > allowed * size:
                    return True
        return False

    def _solve_round(self, contacts: ConstraintSet) -> float:
        """Returns the share of the moves over which their rows stay about as they are."""
        context, solver, rows, share = self.context, self.solver, self.joints.solver.rows, 1.0
        strongest = STRONGEST_PUSH * contacts.mass * self.joints.gaps.widest
        self._constraints.clear()
        for index in range(len(contacts.constraints)):
            constraint, source = contacts.constraints[index], contacts.sources[index]
            if source.rows.a >= 0:
                a, b = context.bodies[constraint.a], context.bodies[constraint.b]
                path_a, path_b, span = (
                    Velocity(a.motion, a.turn),
                    Velocity(b.motion, b.turn),
                    1.0 - contacts.time,
                )
                first = source.gaps.x + span * parting_speed(
                    path_a, path_b, constraint.normal, constraint.first
                )
                second = source.gaps.y + span * parting_speed(
                    path_a, path_b, constraint.normal, constraint.second
                )
                targets = Vec(-max(first, 0.0), -max(second, 0.0))
                constraint = constraint._replace(
                    targets=targets, impulses=NO_IMPULSES, friction=0.0, rolling=0.0
                )
                self._constraints.append(constraint)
        # With no bound, a joint and a wall that cannot both be met would have no solution. A
        # kinematic body's joint is the weaker, so that it is the one to give.
        for index in range(len(rows) if len(self._constraints) > 0 else 0):
            if not is_zero(rows[index].direction):
                slots = rows[index].slots
                is_towed = context.bodies[slots.a].is_driven or context.bodies[slots.b].is_driven
                most = strongest / STRONGEST_PULL if is_towed else strongest
                rows[index] = rows[index]._replace(
                    low=max(rows[index].low, -most), high=min(rows[index].high, most)
                )
        solver.prepare(self._constraints, True)
        solver.solve(PROJECTION_PRECISION * self.joints.gaps.widest)
        self._moves.clear()
        self._slots.clear()
        for place in range(len(solver.slots)):
            move = solver.velocity_of(place)
            if solver.slots[place] != GROUND:
                self._slots.append(solver.slots[place])
                self._moves.append(Velocity(bounded_vector(move.linear), bounded(move.spin)))
                share = min(share, MOST_PROJECTED_TURN / max(abs(move.spin), 1e-300))
        return share

    def _move(self, factor: float) -> None:
        """Bend the paths by the moves, and measure the gaps again."""
        bodies = self.context.bodies
        for index in range(len(self._slots)):
            slot, move = self._slots[index], self._moves[index]
            motion, turn = (
                ahead(bodies[slot].motion, move.linear, factor),
                bodies[slot].turn + move.spin * factor,
            )
            self.context.set_path(slot, bodies[slot].since, motion, turn)
        self.joints.build(AIM_POSITION, 1.0, inf)
