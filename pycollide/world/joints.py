"""The handle to one joint."""

import math
from typing import Any, Generic, Self, TypeVar, overload
from weakref import ref

from pycollide import _kernel
from pycollide._kernel import JointHandle, Simulation
from pycollide._numbers import XY, PointLike
from pycollide._vectors import Vec, new_vec
from pycollide.world.body import Body, body_of
from pycollide.world.copies import Reference, reference_to, resolved, when_restored
from pycollide.world.joint_options import (
    JOINT_KINDS,
    OPTIONS,
    PLACEMENT,
    anchors_in,
    checked_option,
    packed,
    unpacked,
)

Read = TypeVar("Read")
Written = TypeVar("Written")


class _Option(Generic[Read, Written]):
    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def _require_in(self, kind: str) -> None:
        if self._name not in OPTIONS[kind]:
            raise AttributeError(f"a {kind} has no {self._name}; its options are {', '.join(OPTIONS[kind])}")

    @overload
    def __get__(self, joint: None, owner: type) -> Self: ...
    @overload
    def __get__(self, joint: "Joint", owner: type) -> Read: ...
    def __get__(self, joint: "Joint | None", owner: type) -> Any:
        if joint is None:
            return self
        self._require_in(joint.kind)
        return joint._settings()[self._name]

    def __set__(self, joint: "Joint", value: Written) -> None:
        self._require_in(joint.kind)
        settings = joint._settings() | {self._name: checked_option(joint.kind, self._name, value)}
        _kernel.write_joint(joint._simulation, joint._handle, packed(joint.kind, settings), settings["name"])


class Joint:
    """Holds body `a` to body `b`, or to the ground. Each option of its kind is a writable attribute."""

    __slots__ = ("__weakref__", "_handle", "_simulation")

    limits = _Option[tuple[float, float] | None, PointLike | None]()
    motor_speed = _Option[float, float]()
    max_torque = _Option[float, float]()
    max_force = _Option[float | None, float | None]()
    length = _Option[float, float]()
    frequency = _Option[float, float]()
    damping_ratio = _Option[float, float]()
    target = _Option[Vec, PointLike]()
    breaks_at = _Option[float, float]()
    collide = _Option[bool, bool]()
    name = _Option[str | None, str | None]()

    def __init__(self, simulation: Simulation, handle: JointHandle) -> None:
        self._simulation, self._handle = simulation, handle
        handle.joint = ref(self)

    def _settings(self) -> dict[str, Any]:
        values = _kernel.joint_values(self._simulation, self._handle)
        return unpacked(self.kind, values, _kernel.joint_name(self._simulation, self._handle))

    @property
    def id(self) -> int:
        return self._handle.id

    @property
    def kind(self) -> str:
        """The name of the method that made it."""
        return JOINT_KINDS[_kernel.joint_kind(self._handle)]

    @property
    def a(self) -> Body:
        return body_of(self._simulation, self._handle.a)

    @property
    def b(self) -> Body | None:
        """None for the ground."""
        return None if self._handle.b is None else body_of(self._simulation, self._handle.b)

    @property
    def alive(self) -> bool:
        """False once it has broken, or it or one of its bodies has been removed. It can then only be read."""
        return _kernel.is_joint_alive(self._simulation, self._handle)

    @property
    def options(self) -> dict[str, Any]:
        """A copy of all that its kind has, by name."""
        return {name: value for name, value in self._settings().items() if name not in PLACEMENT}

    @property
    def anchors(self) -> tuple[Vec, Vec]:
        """Where it holds `a` and `b`, in world coordinates."""
        on_a, on_b = anchors_in(_kernel.joint_values(self._simulation, self._handle))
        return self.a.to_world(on_a), world_point(self.b, on_b)

    @property
    def axis(self) -> Vec:
        """The unit vector along which a slider or wheel moves, in world coordinates."""
        if self.kind not in ("slider", "wheel"):
            raise AttributeError(f"a {self.kind} has no axis")
        return new_vec(self._settings()["axis"]).rotated(angle_of(self.b))

    @property
    def angle(self) -> float:
        """How far `a` has turned against `b` since the joint was made."""
        rest_angle: float = self._settings()["rest_angle"]
        return self.a.angle - angle_of(self.b) - rest_angle

    @property
    def translation(self) -> float:
        """How far `a` has moved along the axis. With no axis, the anchors' distance less any `length`."""
        (ax, ay), (bx, by) = self.anchors
        if self.kind in ("slider", "wheel"):
            x, y = self.axis
            return (ax - bx) * x + (ay - by) * y
        length: float = self._settings().get("length", 0.0)
        return Vec(bx - ax, by - ay).length - length

    @property
    def force(self) -> Vec:
        """On `a`, in the latest step."""
        return new_vec(_kernel.joint_forces(self._simulation, self._handle)[:2])

    @property
    def torque(self) -> float:
        """On `a` and about its anchor, in the latest step."""
        torque: float = _kernel.joint_forces(self._simulation, self._handle)[2]
        return torque

    def to_dict(self) -> dict[str, Any]:
        """As in a scene file, where null is infinite. Each anchor is in its body's own coordinates."""
        entry: dict[str, Any] = {"kind": self.kind, "a": self._handle.a.id}
        if self._handle.b is not None:
            entry["b"] = self._handle.b.id
        defaults = PLACEMENT | OPTIONS[self.kind]
        for name, value in self._settings().items():
            if value != defaults[name] and (self.kind, name) != ("grab", "anchor_b"):
                entry[name] = (
                    [_finite(each) for each in value] if isinstance(value, tuple) else _finite(value)
                )
        return entry

    def __copy__(self) -> Self:
        return self

    def __getstate__(self) -> tuple[Any, int, tuple[Any, ...] | None]:
        simulation, handle, remains = self._simulation, self._handle, None
        if not self.alive:  # it is in no scene, so it brings all that it was
            ends = [end and reference_to(simulation.table, end) for end in (handle.a, handle.b)]
            remains = self.kind, ends, self._settings(), _kernel.joint_forces(simulation, handle)
        return simulation.owner(simulation), handle.id, remains

    def __setstate__(self, state: tuple[Any, int, tuple[Any, ...] | None]) -> None:
        world, joint_id, remains = state

        def join(simulation: Simulation) -> None:
            handle = (
                _removed_handle(world, joint_id, *remains)
                if remains
                else _kernel.joint_handle_of(simulation, joint_id)
            )
            Joint.__init__(self, simulation, handle)

        when_restored(world, join)

    def __repr__(self) -> str:
        name = "" if self.name is None else f" {self.name!r}"
        other = "the ground" if self._handle.b is None else f"body {self._handle.b.id}"
        return f"<Joint {self.id}{name}: {self.kind} of body {self._handle.a.id} to {other}>"


def joint_of(simulation: Simulation, handle: JointHandle) -> Joint:
    """The same object for as long as anything refers to it."""
    known = handle.joint
    return (known and known()) or Joint(simulation, handle)


def world_point(body: Body | None, local: XY) -> Vec:
    return new_vec(local) if body is None else body.to_world(local)


def angle_of(body: Body | None) -> float:
    return 0.0 if body is None else body.angle


def _finite(value: Any) -> Any:
    return None if value in (math.inf, -math.inf) else value


def _removed_handle(
    world: Any, joint_id: int, kind: str, ends: list[Reference], settings: dict[str, Any], forces: Any
) -> JointHandle:
    a, b = [end and resolved(world, end) for end in ends]
    handle = _kernel.new_joint_handle(
        joint_id, JOINT_KINDS.index(kind), a, b, packed(kind, settings), settings["name"]
    )
    _kernel.recall_joint_forces(world._simulation, handle, forces)
    return handle
