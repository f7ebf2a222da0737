"""A light link under great tension would swing faster than a step, and fly apart.

For one solve it is given the inertia that makes that swing slow enough: its geometric stiffness times the
square of the step.
"""

from pycollide._kernel.dialect import resize, sqrt
from pycollide._kernel.dynamics.joints.articulations import Articulations
from pycollide._kernel.math.vectors import Vec, clamped, dot, minus


class GeometricStiffness:
    """Owns the true inertias of the bodies that have been given more."""

    articulations: Articulations
    _stiffnesses: list[float]  # for each slot; zero between solves
    _inverse_inertias: list[float]

    def __init__(self, articulations: Articulations) -> None:
        self.articulations, self._stiffnesses, self._inverse_inertias = (
            articulations,
            list[float](),
            list[float](),
        )

    def add(self, numbers: list[int], damping: float) -> None:
        """With a `damping` of 1 the added inertia has no momentum, which it must not bring to a contact."""
        articulations, context, stiffnesses = (
            self.articulations,
            self.articulations.context,
            self._stiffnesses,
        )
        resize(stiffnesses, max(len(stiffnesses), context.count), 0.0)
        resize(self._inverse_inertias, len(stiffnesses), 0.0)
        for number in numbers:
            own = articulations.listed[number]
            is_pendulum = own.end_joint - own.first_joint == 1 and own.end_body - own.first_body == 1
            # A pendulum has no such swing.
            for entry in range(own.first_joint, own.first_joint if is_pendulum else own.end_joint):
                joint = articulations.order[entry]
                ends, tension = articulations.ends[joint], articulations.tension_of(joint)
                self._pull(ends.a, articulations.joints[joint].settings.anchor_a, tension)
                self._pull(ends.b, articulations.joints[joint].settings.anchor_b, tension)
            for place in range(own.first_body, own.end_body):
                self._add_inertia(articulations.bodies[place], damping)

    def _pull(self, slot: int, anchor: Vec, tension: float) -> None:
        bodies = self.articulations.context.bodies
        if bodies[slot].is_dynamic:
            arm = minus(anchor, bodies[slot].local_centre)
            self._stiffnesses[slot] += tension * sqrt(dot(arm, arm))

    def _add_inertia(self, slot: int, damping: float) -> None:
        context = self.articulations.context
        own = context.bodies[slot].inverse_inertia
        ratio = clamped(self._stiffnesses[slot] * context.dt * context.dt * own, 1.0, 1e12)
        self._inverse_inertias[slot] = own
        self._stiffnesses[slot] = 0.0
        # As in a crowd, a joined body's contacts are found early, since each hit would solve its joints
        # again.
        context.bodies[slot] = context.bodies[slot]._replace(inverse_inertia=own / ratio, is_crowded=True)
        spin = context.velocities[slot].spin * (1.0 - damping * (1.0 - 1.0 / ratio))
        context.velocities[slot] = context.velocities[slot]._replace(spin=spin)

    def remove(self, numbers: list[int]) -> None:
        articulations, bodies = self.articulations, self.articulations.context.bodies
        for number in numbers:
            for place in range(
                articulations.listed[number].first_body, articulations.listed[number].end_body
            ):
                slot = articulations.bodies[place]
                bodies[slot] = bodies[slot]._replace(inverse_inertia=self._inverse_inertias[slot])
