"""The handle to one body."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, Self, TypeVar, overload
from weakref import ref

import numpy as np

from pycollide import _kernel, _numbers
from pycollide._kernel import Handle, Simulation
from pycollide._numbers import Box, Indices, PointLike, number
from pycollide._vectors import Vec, new_vec
from pycollide.shapes import Mask, Shape, TileMap
from pycollide.shapes.base import ShapeLike, checked_shape
from pycollide.world.copies import Reference, reference_to, resolved, when_restored
from pycollide.world.settings import CHECKS, Settings, traits_of, with_density

Read = TypeVar("Read")
Written = TypeVar("Written")


class _Setting(Generic[Read, Written]):
    """A field of `Settings`, or else a column of the kernel's, given the functions that reach it."""

    def __init__(
        self, read: Callable[..., Any] | None = None, write: Callable[..., Any] | None = None
    ) -> None:
        self._read, self._write = read, write

    def __set_name__(self, owner: type, name: str) -> None:
        self._name, self._check = name, CHECKS[name]

    @overload
    def __get__(self, body: None, owner: type) -> Self: ...
    @overload
    def __get__(self, body: "Body", owner: type) -> Read: ...
    def __get__(self, body: "Body | None", owner: type) -> Any:
        if body is None:
            return self
        if self._read:
            return self._read(body._table, body._handle)
        return getattr(body._handle.traits.settings, self._name)

    def __set__(self, body: "Body", value: Written) -> None:
        if body._handle.row < 0:
            body._require_alive()
        checked = self._check(value, self._name)
        if not self._write:
            body._change(**{self._name: checked})
        elif type(checked) is tuple:
            self._write(body._table, body._handle, *checked)
        else:
            self._write(body._table, body._handle, checked)


class Body:
    """A shape in a world. Each argument of `World.add` is an attribute; all but `source` can be written."""

    __slots__ = ("__weakref__", "_handle", "_simulation", "_table")

    shape = _Setting[Shape, ShapeLike]()
    position = _Setting[Vec, PointLike](_kernel.read_position, _kernel.write_position)
    angle = _Setting[float, float](_kernel.read_angle, _kernel.write_angle)
    velocity = _Setting[Vec, PointLike](_kernel.read_velocity, _kernel.write_velocity)
    spin = _Setting[float, float](_kernel.read_spin, _kernel.write_spin)
    kind = _Setting[str, str]()
    group = _Setting[str, str]()
    collides_with = _Setting[frozenset[str] | None, Any]()
    sensor = _Setting[bool, bool]()
    enabled = _Setting[bool, bool](_kernel.read_enabled, _kernel.write_enabled)
    one_way = _Setting[Vec | None, PointLike | None]()
    mass = _Setting[float, float]()
    density = _Setting[float | None, float | None]()
    restitution = _Setting[float, float]()
    friction = _Setting[float, float]()
    gravity_scale = _Setting[float, float]()
    rotates = _Setting[bool, bool]()
    inertia = _Setting[float | None, float | None]()
    center_of_mass = _Setting[Vec | None, PointLike | None]()
    rolling_resistance = _Setting[float, float]()
    damping = _Setting[float, float]()
    spin_damping = _Setting[float, float]()
    surface_speed = _Setting[float, float]()
    smoothing = _Setting[float, float]()
    name = _Setting[str | None, str | None]()
    data = _Setting[Any, Any]()

    def __init__(self, simulation: Simulation, handle: Handle) -> None:
        self._simulation, self._table, self._handle = simulation, simulation.table, handle
        handle.body = ref(self)

    def __copy__(self) -> Self:
        return self

    def __getstate__(self) -> tuple[Any, Reference]:
        return self._simulation.owner(self._simulation), reference_to(self._table, self._handle)

    def __setstate__(self, state: tuple[Any, Reference]) -> None:
        world, reference = state
        when_restored(world, lambda simulation: Body.__init__(self, simulation, resolved(world, reference)))

    @property
    def id(self) -> int:
        return self._handle.id

    @property
    def alive(self) -> bool:
        """False once removed. It can then be read, but not written."""
        return self._handle.row >= 0

    @property
    def source(self) -> Mapping[str, Any]:
        """Where in a level's file it came from. Read-only."""
        settings: Settings = self._handle.traits.settings
        return settings.source

    @property
    def placed(self) -> Shape:
        """The shape in world coordinates."""
        return self.shape._posed(self.position, self.angle)

    @property
    def bounds(self) -> Box:
        return self.placed.bounds

    @property
    def asleep(self) -> bool:
        """Whether it has come to rest, so that `step` leaves it out until something disturbs it."""
        self._simulation.settle_joints()
        return _kernel.read_asleep(self._table, self._handle)

    @property
    def joints(self) -> list[Any]:
        """Each `Joint` that it is in."""
        joints: list[Any] = self._simulation.owner(self._simulation)._joints_on(self.id) if self.alive else []
        return joints

    @property
    def moment(self) -> float:
        """The inertia in use, about the centre of mass."""
        moment: float = self._handle.traits.mass_properties()[1]
        return moment

    @property
    def world_center(self) -> Vec:
        """The centre of mass, in world coordinates."""
        return self.to_world(self._handle.traits.mass_properties()[0])

    def to_world(self, point: PointLike) -> Vec:
        """A point of the shape's own coordinates, where the body has it now."""
        return new_vec(_numbers.point(point, "point")).rotated(self.angle) + self.position

    def to_local(self, point: PointLike) -> Vec:
        """The reverse of `to_world`."""
        return (new_vec(_numbers.point(point, "point")) - self.position).rotated(-self.angle)

    def velocity_at(self, point: PointLike) -> Vec:
        """The velocity of the body at a point in world coordinates."""
        velocity: Vec = _kernel.read_velocity_at(self._table, self._handle, *_numbers.point(point, "point"))
        return velocity

    def pose_at(self, fraction: float) -> tuple[Vec, float]:
        """The position and angle a fraction of the way through its latest `step` or `move_and_slide`."""
        pose: tuple[Vec, float] = _kernel.read_blended(
            self._table, self._handle, number(fraction, "fraction")
        )
        return pose

    def apply_impulse(self, impulse: PointLike, point: PointLike | None = None) -> None:
        """Change a dynamic body's momentum at once. `point` is in world coordinates; None is its centre."""
        self._require_kind("dynamic", "apply_impulse")
        x, y = _numbers.point(impulse, "impulse")
        at = (0.0, 0.0) if point is None else _numbers.point(point, "point")
        self._simulation.apply_impulse(self._handle, x, y, point is not None, *at)

    def move_to(self, position: PointLike, angle: float | None = None) -> None:
        """Have a kinematic body get there during the next step, pushing and carrying, and then stay."""
        self._require_kind("kinematic", "move_to")
        self._simulation.move_to(self._handle, *self._checked_pose(position, angle))

    def teleport(self, position: PointLike, angle: float | None = None) -> None:
        """As writing `position` and `angle`, but it carries no rider."""
        self._require_alive()
        self._simulation.teleport(self._handle, *self._checked_pose(position, angle))

    def carve(self, shape: ShapeLike) -> int:
        """Clear this Mask body's pixels whose centres are in a shape. Returns how many changed."""
        return self._paint(shape, False)

    def fill(self, shape: ShapeLike) -> int:
        """Set this Mask body's pixels whose centres are in a shape. Returns how many changed."""
        return self._paint(shape, True)

    @property
    def tiles(self) -> "Tiles":
        """A TileMap body's cells: `tiles[row, column]` reads or writes them, for this body alone."""
        self._tile_map()
        return Tiles(self)

    def cells(self, shape: ShapeLike) -> Indices:
        """(n, 2) row and column of this TileMap body's non-empty cells that a shape touches."""
        figure = self._tile_map()._figure.at(*self.position, self.angle)
        return TileMap._cells_of(figure, checked_shape(shape, "shape")._figure)

    def _paint(self, shape: ShapeLike, solid: bool) -> int:
        self._require_alive()
        mask = self.shape
        if not isinstance(mask, Mask):
            raise TypeError(f"{self!r} has no pixels: its shape is not a Mask")
        painted, changed = mask._painted(self.position, self.angle, checked_shape(shape, "shape"), solid)
        if changed:
            self._change(shape=painted)
        return changed

    def _checked_pose(self, position: PointLike, angle: float | None) -> tuple[float, float, float]:
        return *_numbers.point(position, "position"), self.angle if angle is None else number(angle, "angle")

    def _change(self, **changes: Any) -> None:
        settings: Settings = self._handle.traits.settings
        if "mass" in changes:
            changes["density"] = None
        settings = with_density(settings._replace(**changes))
        self._simulation.owner.groups.note(settings)
        _kernel.write_traits(self._table, self._handle, traits_of(settings))

    def _tile_map(self) -> TileMap:
        shape = self.shape
        if not isinstance(shape, TileMap):
            raise TypeError(f"{self!r} has no tiles: its shape is not a TileMap")
        return shape._canonical

    def _require_alive(self) -> None:
        if self._handle.row < 0:
            raise ValueError(f"{self!r} has been removed from its world, so it can only be read")

    def _require_kind(self, kind: str, method: str) -> None:
        self._require_alive()
        if self.kind != kind:
            raise ValueError(f"{method} is for a {kind} body, and {self!r} is {self.kind}")

    def __repr__(self) -> str:
        name = "" if self.name is None else f" {self.name!r}"
        return f"<Body {self.id}{name}: {type(self.shape).__name__} at {self.position}>"


def body_of(simulation: Simulation, handle: Handle) -> Body:
    """The same handle for as long as anything refers to it."""
    known = handle.body
    return (known and known()) or Body(simulation, handle)


class Tiles:
    """Indexed like a NumPy array."""

    __slots__ = ("_body",)

    def __init__(self, body: Body) -> None:
        self._body = body

    @property
    def shape(self) -> tuple[int, ...]:
        tiles = self._body._tile_map()._tiles
        return tiles.rows, tiles.columns

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, key: Any) -> Any:
        cells = np.asarray(self._body._tile_map()._read(key))
        if not cells.ndim:
            return int(cells)
        cells = cells.copy()
        cells.flags.writeable = False  # so that tiles[row][column] = 0 raises and is not lost
        return cells

    def __setitem__(self, key: Any, values: Any) -> None:
        body = self._body
        body._require_alive()
        body._change(shape=body._tile_map()._with_cells(key, values))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self._body._tile_map().grid, dtype)

    def __eq__(self, other: object) -> Any:
        return np.asarray(self) == other

    def __ne__(self, other: object) -> Any:
        return np.asarray(self) != other

    def __repr__(self) -> str:
        return f"<Tiles of {self._body!r}>"
