"""The part of a world that makes joints. Points and axes are in the world, and `b=None` is the ground."""

import math
from collections.abc import Iterable
from typing import Any

from pycollide import _kernel, _numbers
from pycollide._numbers import PointLike, direction
from pycollide._vectors import Vec
from pycollide.world.batches import Bodies, SomeBodies
from pycollide.world.body import Body
from pycollide.world.joint_options import JOINT_KINDS, OPTIONS, PLACEMENT, checked_option, packed
from pycollide.world.joints import Joint, angle_of, joint_of, world_point
from pycollide.world.population import Population
from pycollide.world.settings import one_of


def _can_turn(body: Body | None) -> bool:
    return body is not None and (body.kind == "kinematic" or (body.kind == "dynamic" and body.rotates))


class Joining(Population):
    @property
    def joints(self) -> list[Joint]:
        """In the order in which they were made."""
        return self._joints_on(-1)

    def _joints_on(self, body_id: int) -> list[Joint]:
        return [joint_of(self._simulation, each) for each in _kernel.joint_handles(self._simulation, body_id)]

    def pin(
        self,
        a: Body,
        b: Body | None,
        point: PointLike,
        limits: PointLike | None = None,
        motor_speed: float = 0,
        max_torque: float = 0,
        *,
        breaks_at: float = math.inf,
        collide: bool = False,
        name: str | None = None,
    ) -> Joint:
        """A hinge at a point. Its limits and motor are of `joint.angle`."""
        point = _numbers.point(point, "point")
        return self._join("pin", locals(), point, point)

    def weld(
        self,
        a: Body,
        b: Body | None,
        *,
        breaks_at: float = math.inf,
        collide: bool = False,
        name: str | None = None,
    ) -> Joint:
        """Hold two bodies together as they are."""
        return self._join("weld", locals())

    def slider(
        self,
        a: Body,
        b: Body | None,
        axis: PointLike,
        limits: PointLike | None = None,
        motor_speed: float = 0,
        max_force: float = 0,
        *,
        breaks_at: float = math.inf,
        collide: bool = False,
        name: str | None = None,
    ) -> Joint:
        """Let `a` move only along an axis of `b`. Its limits and motor are of `joint.translation`."""
        return self._join("slider", locals())

    def wheel(
        self,
        a: Body,
        b: Body | None,
        axis: PointLike = (0, 1),
        frequency: float = 4,
        damping_ratio: float = 0.7,
        limits: PointLike | None = None,
        motor_speed: float = 0,
        max_torque: float = 0,
        *,
        breaks_at: float = math.inf,
        collide: bool = False,
        name: str | None = None,
    ) -> Joint:
        """The wheel `a` turns on a spring along an axis of `b`. The limits are of its travel."""
        return self._join("wheel", locals())

    def rod(
        self,
        a: Body,
        b: Body | None,
        point_a: PointLike,
        point_b: PointLike,
        length: float | None = None,
        *,
        breaks_at: float = math.inf,
        collide: bool = False,
        name: str | None = None,
    ) -> Joint:
        """Keep two points a length apart; for None, as far apart as they are."""
        return self._join("rod", locals(), point_a, point_b)

    def rope(
        self,
        a: Body,
        b: Body | None,
        point_a: PointLike,
        point_b: PointLike,
        length: float | None = None,
        *,
        breaks_at: float = math.inf,
        collide: bool = False,
        name: str | None = None,
    ) -> Joint:
        """Keep two points at most a length apart."""
        return self._join("rope", locals(), point_a, point_b)

    def spring(
        self,
        a: Body,
        b: Body | None,
        point_a: PointLike,
        point_b: PointLike,
        length: float | None = None,
        frequency: float = 4,
        damping_ratio: float = 0.5,
        *,
        breaks_at: float = math.inf,
        collide: bool = False,
        name: str | None = None,
    ) -> Joint:
        """A spring between two points, which swings at `frequency` hertz whatever the two bodies weigh."""
        return self._join("spring", locals(), point_a, point_b)

    def grab(
        self,
        a: Body,
        point: PointLike,
        max_force: float | None = None,
        *,
        breaks_at: float = math.inf,
        collide: bool = False,
        name: str | None = None,
    ) -> Joint:
        """Pull a point of `a` towards `joint.target`, as a mouse does."""
        target = _numbers.point(point, "point")
        return self._join("grab", locals() | {"b": None}, target, target)

    def _join(self, kind: str, given: dict[str, Any], *points: PointLike) -> Joint:
        """With no points, the joint is at the centre of mass of `a`."""
        a, b = given["a"], given["b"]
        self._joint_ends(a, b)
        on_a, on_b = map(_numbers.point, points or [a.world_center] * 2, ("point_a", "point_b"))
        if a.kind != "dynamic" and (b is None or b.kind != "dynamic"):
            raise ValueError(
                f"a {kind} moves only dynamic bodies, and {a!r} is {a.kind}"
                + f", as {b!r} is {b and b.kind}" * bool(b)
            )
        if kind in ("pin", "wheel") and not (_can_turn(a) or _can_turn(b)):
            raise ValueError(
                f"neither body can turn on this {kind}: give {a if a.kind == 'dynamic' else b!r} rotates=True"
            )
        options = {name: given[name] for name in OPTIONS[kind]}
        if "axis" in given:
            options["axis"] = Vec(*direction(given["axis"], "axis")).rotated(-angle_of(b))
        if options.get("length", 0) is None:
            options["length"] = (Vec(*on_a) - on_b).length
        anchors = {"anchor_a": a.to_local(on_a), "anchor_b": on_b if b is None else b.to_local(on_b)}
        return self.add_joint(kind, a, b, rest_angle=a.angle - angle_of(b), **anchors, **options)

    def _joint_ends(self, a: Body, b: Body | None) -> tuple[_kernel.Handle, _kernel.Handle | None]:
        ends = self._living(a, "a"), None if b is None else self._living(b, "b")
        if a is b:
            raise ValueError(f"a and b must be two bodies, but both are {a!r}; for the ground give b=None")
        return ends

    def add_joint(self, kind: str, a: Body, b: Body | None = None, **options: Any) -> Joint:
        """Make a joint from the fields of `Joint.to_dict`, wherever its bodies are now."""
        kind, ends = one_of(kind, "kind", JOINT_KINDS), self._joint_ends(a, b)
        if kind == "grab" and b is not None:
            raise ValueError("a grab pulls towards its target, and so has no b")
        settings = PLACEMENT | OPTIONS[kind]
        for name, value in options.items():
            if not (name in settings and value is None and settings[name] is None):
                settings[name] = checked_option(kind, name, value)
        on_a = a.to_world(settings["anchor_a"])
        if settings.get("length", 0) is None:
            settings["length"] = checked_option(
                kind, "length", (on_a - world_point(b, settings["anchor_b"])).length
            )
        if settings.get("target", 0) is None:
            settings["target"] = on_a
        joint_id = _kernel.next_joint_id(self._simulation)
        handle = _kernel.new_joint_handle(
            joint_id, JOINT_KINDS.index(kind), *ends, packed(kind, settings), settings["name"]
        )
        _kernel.attach_joint(self._simulation, handle)
        return Joint(self._simulation, handle)

    def remove(self, bodies: SomeBodies | Joint | Iterable[Body | Bodies | Joint]) -> None:
        """Remove a body with its joints, a joint, a batch or a list. Removing one again does nothing."""
        if isinstance(bodies, Body | Bodies | str | dict) or not isinstance(bodies, Iterable | Joint):
            return super().remove(bodies)
        items = [bodies] if isinstance(bodies, Joint) else list(bodies)
        joints = [item for item in items if isinstance(item, Joint)]
        for joint in joints:
            if joint._simulation is not self._simulation:
                raise ValueError(f"{joint!r} belongs to another world")
        super().remove([item for item in items if not isinstance(item, Joint)])
        for joint in joints:
            _kernel.remove_joint(self._simulation, joint._handle)
        return None
