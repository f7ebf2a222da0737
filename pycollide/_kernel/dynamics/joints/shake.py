"""The SHAKE method: aim the joints to be met where the paths end, which keeps their energy.

An anchor moves on an arc, and its row asks only about the tangent. The difference is the row's bend. Where
the rounds do not converge, and after a hit, joints are met only to first order, which loses some energy.
"""

from typing import NamedTuple

from pycollide._kernel.dialect import inf, resize
from pycollide._kernel.dynamics.contact_solver import ContactSolver
from pycollide._kernel.dynamics.context import Velocity
from pycollide._kernel.dynamics.joints.constraints import JointSet
from pycollide._kernel.dynamics.joints.frames import (
    COORDINATE_ANGLE,
    NO_JOINT_FRAME,
    jacobian_of,
    joint_speed,
)
from pycollide._kernel.math.tuning import JOINT_SLOP, SHAKE_ROUNDS


class _Bend(NamedTuple):
    measured: float  # on the latest paths
    allowed: float  # what the row's target makes up for
    earlier: float  # the same before the latest round


class _BendErrors(NamedTuple):
    """The size of the bends that the targets did not allow for."""

    squares: float
    worst: float  # in minimum extents


class Shake:
    """Owns the bend of each row in hand."""

    solver: ContactSolver
    joints: JointSet
    _bends: list[_Bend]

    def __init__(self, solver: ContactSolver, joints: JointSet) -> None:
        self.solver, self.joints, self._bends = solver, joints, list[_Bend]()

    def apply(self) -> None:
        last = inf
        self._bends.clear()
        resize(self._bends, len(self.joints.sources), _Bend(0.0, 0.0, 0.0))
        for _ in range(SHAKE_ROUNDS):
            self.solver.solve_joints()
            self.solver.follow_velocities(0.0)
            errors = self._measure()
            if not errors.squares < last / 4.0:
                for index in range(len(self._bends)):
                    self._allow_for(index, self._bends[index].earlier)
                self.joints.solver.load_targets()
                return
            for index in range(len(self._bends)):
                self._allow_for(index, self._bends[index].measured)
            self.joints.solver.load_targets()
            if not errors.worst > JOINT_SLOP:
                return
            last = errors.squares

    def _measure(self) -> _BendErrors:
        joints, bodies, place, squares, worst = self.joints, self.joints.context.bodies, -1, 0.0, 0.0
        frame = NO_JOINT_FRAME
        joints.stances.take(joints.numbers, 1.0)
        for index in range(len(self._bends)):
            source, row = joints.sources[index], joints.solver.rows[index]
            if source.coordinate >= 0 and source.coordinate != COORDINATE_ANGLE:
                if source.joint != place:
                    place, frame = source.joint, joints.stances.frame_of(source.joint)
                a = Velocity(bodies[row.slots.a].motion, bodies[row.slots.a].turn)
                b = Velocity(bodies[row.slots.b].motion, bodies[row.slots.b].turn)
                straight = source.value + joint_speed(row.direction, row.arms, a, b)
                bend = jacobian_of(frame, source.coordinate).value - straight
                self._bends[index] = self._bends[index]._replace(measured=bend)
                error = abs(bend - self._bends[index].allowed)
                squares, worst = squares + error * error, max(worst, error / joints.size_of(row.slots))
        return _BendErrors(squares, worst)

    def _allow_for(self, index: int, bend: float) -> None:
        rows, allowed = self.joints.solver.rows, self._bends[index].allowed
        target = rows[index].target - (bend - allowed) / self.joints.context.dt
        rows[index] = rows[index]._replace(target=target)
        self._bends[index] = _Bend(bend, bend, allowed)
