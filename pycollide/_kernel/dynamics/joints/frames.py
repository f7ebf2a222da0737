"""The geometry of a joint: each coordinate that it can constrain, and that coordinate's Jacobian row."""

from typing import NamedTuple

from pycollide._kernel.bodies.joints import JointSettings
from pycollide._kernel.dialect import resize
from pycollide._kernel.dynamics.constraints import Arms
from pycollide._kernel.dynamics.context import GROUND, StepContext, Velocity
from pycollide._kernel.dynamics.joints.articulations import Articulations
from pycollide._kernel.math.trigonometry import rotation_of
from pycollide._kernel.math.vectors import ZERO, Vec, across, cross, dot, is_zero, minus, plus, turned, unit

# The coordinates of a against b.
COORDINATE_X = 0
COORDINATE_Y = 1
COORDINATE_ANGLE = 2
COORDINATE_ALONG = 3  # the joint's axis
COORDINATE_ACROSS = 4
COORDINATE_LENGTH = 5
COORDINATE_SWAY = 6  # across the line between the anchors


class Stance(NamedTuple):
    """Where one of a joint's bodies is."""

    centre: Vec
    local_centre: Vec
    angle: float
    rotation: Vec


GROUND_STANCE = Stance(ZERO, ZERO, 0.0, Vec(1.0, 0.0))


class JointFrame(NamedTuple):
    arm_a: Vec  # from each body's centre to its anchor
    arm_b: Vec
    offset: Vec  # from b's anchor to a's
    axis: Vec
    angle: float


NO_JOINT_FRAME = JointFrame(ZERO, ZERO, ZERO, ZERO, 0.0)


class Jacobian(NamedTuple):
    direction: Vec  # zero for an angle
    arms: Arms
    value: float  # of the coordinate


def joint_frame(settings: JointSettings, a: Stance, b: Stance) -> JointFrame:
    arm_a = turned(minus(settings.anchor_a, a.local_centre), a.rotation)
    arm_b = turned(minus(settings.anchor_b, b.local_centre), b.rotation)
    offset = plus(minus(a.centre, b.centre), minus(arm_a, arm_b))
    return JointFrame(
        arm_a, arm_b, offset, turned(settings.axis, b.rotation), a.angle - b.angle - settings.rest_angle
    )


def jacobian_along(frame: JointFrame, direction: Vec) -> Jacobian:
    return Jacobian(
        direction,
        Arms(cross(frame.arm_a, direction), cross(frame.arm_b, direction)),
        dot(frame.offset, direction),
    )


def jacobian_of(frame: JointFrame, coordinate: int) -> Jacobian:
    if coordinate == COORDINATE_X:
        return Jacobian(Vec(1.0, 0.0), Arms(-frame.arm_a.y, -frame.arm_b.y), frame.offset.x)
    if coordinate == COORDINATE_Y:
        return Jacobian(Vec(0.0, 1.0), Arms(frame.arm_a.x, frame.arm_b.x), frame.offset.y)
    if coordinate == COORDINATE_ANGLE:
        return Jacobian(ZERO, Arms(1.0, 1.0), frame.angle)
    if coordinate >= COORDINATE_LENGTH:
        line = frame.axis if is_zero(frame.offset) else unit(frame.offset)
        return jacobian_along(frame, line if coordinate == COORDINATE_LENGTH else across(line))
    # The axis turns with b, so b is pushed where a's anchor is.
    on_axis = frame._replace(arm_b=plus(frame.arm_b, frame.offset))
    return jacobian_along(on_axis, frame.axis if coordinate == COORDINATE_ALONG else across(frame.axis))


def joint_speed(direction: Vec, arms: Arms, a: Velocity, b: Velocity) -> float:
    return dot(minus(a.linear, b.linear), direction) + a.spin * arms.a - b.spin * arms.b


class Stances:
    """Owns those of some articulations' bodies at one time, so that each is turned only once."""

    articulations: Articulations
    context: StepContext
    _time: float
    _of: list[Stance]  # for each slot

    def __init__(self, articulations: Articulations) -> None:
        self.articulations, self.context, self._of = articulations, articulations.context, list[Stance]()

    def take(self, numbers: list[int], time: float) -> None:
        listed, slots = self.articulations.listed, self.articulations.bodies
        self._time = time
        resize(self._of, max(len(self._of), self.context.count), GROUND_STANCE)
        for number in numbers:
            for place in range(listed[number].first_body, listed[number].end_body):
                self._of[slots[place]] = self._on_path(slots[place])

    def _on_path(self, slot: int) -> Stance:
        context, body = self.context, self.context.bodies[slot]
        angle = body.angle + body.turn * (self._time - body.since)
        # The rotation of a disc is not kept, as it changes nothing but where its anchors are.
        is_known = angle == body.angle and context.table.proxies.of[body.row].feels_angle
        rotation = body.rotation if is_known else rotation_of(angle)
        return Stance(context.centre_at(slot, self._time), body.local_centre, angle, rotation)

    def _stance_of(self, slot: int, row: int) -> Stance:
        if slot != GROUND:
            return self._of[slot] if self.context.bodies[slot].is_dynamic else self._on_path(slot)
        if row < 0:
            return GROUND_STANCE
        state = self.context.table.states[row]
        return Stance(state.position, ZERO, state.angle, rotation_of(state.angle))

    def frame_of(self, place: int) -> JointFrame:
        joints, ends = self.articulations.joints, self.articulations.ends[place]
        a, b = self._stance_of(ends.a, joints[place].rows.a), self._stance_of(ends.b, joints[place].rows.b)
        return joint_frame(joints[place].settings, a, b)
