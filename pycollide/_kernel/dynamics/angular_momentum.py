"""Keeps the angular momentum of a free clump of bodies.

Closing a gap and pushing apart move bodies other than along their velocities, which changes it a little.
Turning the whole clump as one gives that back, and changes no speed at any contact.
"""

from pycollide._kernel.dialect import resize
from pycollide._kernel.dynamics.actors import Stage
from pycollide._kernel.math.vectors import ZERO, across, ahead, cross, divided, dot, minus, plus


class Clump:
    """Owns the actors of one island."""

    stage: Stage
    _slots: list[int]
    _is_listed: list[bool]

    def __init__(self, stage: Stage) -> None:
        self.stage, self._slots, self._is_listed = stage, list[int](), list[bool]()

    def keep_momentum(self, first: int, end: int, time: float) -> None:
        """For an island whose actors have their paths from `time` on, and the velocities to keep after."""
        if not self._gathers(first, end):
            return
        stage, bodies = self.stage, self.stage.solver.bodies
        origin = stage.centre_at(self._slots[0], 1.0)
        mass, moment, inertia = 0.0, ZERO, 0.0
        for slot in self._slots:
            mass += 1.0 / bodies[slot].inverse_mass
            moment = ahead(moment, minus(stage.centre_at(slot, 1.0), origin), 1.0 / bodies[slot].inverse_mass)
        centre, gained = plus(origin, divided(moment, mass)), 0.0
        for slot in self._slots:
            body, arm = bodies[slot], minus(stage.centre_at(slot, 1.0), centre)
            gained += cross(stage.actors[slot].motion, body.velocity) * (1.0 - time) / body.inverse_mass
            inertia += dot(arm, arm) / body.inverse_mass + 1.0 / body.inverse_inertia
        spin = -gained / inertia
        for slot in self._slots:
            body, arm = bodies[slot], minus(stage.centre_at(slot, 1.0), centre)
            bodies[slot] = bodies[slot]._replace(
                velocity=ahead(body.velocity, across(arm), spin), spin=body.spin + spin
            )

    def _gathers(self, first: int, end: int) -> bool:
        """False if a wall, or a body that contacts do not turn, can take angular momentum away."""
        solver = self.stage.solver
        self._slots.clear()
        for place in range(first, end):
            constraint = solver.constraints[solver.order[place].item]
            if (
                min(solver.bodies[constraint.a].inverse_inertia, solver.bodies[constraint.b].inverse_inertia)
                == 0.0
            ):
                return False
        resize(self._is_listed, len(solver.bodies), False)
        for place in range(2 * first, 2 * end):
            constraint = solver.constraints[solver.order[place // 2].item]
            slot = constraint.b if place & 1 else constraint.a
            if not self._is_listed[slot]:
                self._slots.append(slot)
                self._is_listed[slot] = True
        for slot in self._slots:
            self._is_listed[slot] = False
        return True
