"""What a world's queries return."""

from functools import partial
from typing import ClassVar, NamedTuple

from pycollide._kernel import HitRecord, Simulation
from pycollide._numbers import TOLERANCE, Floats
from pycollide._vectors import Vec
from pycollide.shapes import Point, TileMap
from pycollide.world.body import Body, body_of
from pycollide.world.columns import Ids

_PROBE = Point(0, 0)


class _WorldHit:
    """Reads the kernel's record of a hit when asked, as most of a character's are never looked at."""

    __slots__ = ("_found", "_simulation")
    _measure: ClassVar[str]

    def __init__(self, simulation: Simulation, found: HitRecord) -> None:
        self._simulation, self._found = simulation, found

    @property
    def body(self) -> Body:
        return body_of(self._simulation, self._found.handle)

    @property
    def point(self) -> Vec:
        point: Vec = self._found.point()
        return point

    @property
    def normal(self) -> Vec:
        """Out of the surface that was hit."""
        normal: Vec = self._found.normal()
        return normal

    @property
    def cell(self) -> tuple[int, int] | None:
        """The row and column that was hit, if the body is a TileMap."""
        shape = self._found.traits.settings.shape
        if not isinstance(shape, TileMap):
            return None
        tiles, (x, y), (nx, ny) = shape._canonical._figure.at(*self._found.pose()), self.point, self.normal
        hair = 1024 * TOLERANCE * max(map(abs, tiles.bounds()))
        # Just under the surface there is one cell; the wider look finds a tile with no inside.
        for depth, margin in ((4 * hair, 0.0), (0.0, hair)):
            cells = TileMap._cells_of(tiles, _PROBE._figure.at(x - nx * depth, y - ny * depth, 0.0), margin)
            if len(cells):
                return int(cells[0, 0]), int(cells[0, 1])
        return None

    def _fields(self) -> tuple[object, ...]:
        return self._found.handle, self._found.when, self.point, self.normal

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _WorldHit) or other._measure != self._measure:
            return NotImplemented
        return self._fields() == other._fields()

    def __hash__(self) -> int:
        return hash(self._fields())

    def __repr__(self) -> str:
        fields = ", ".join(
            f"{name}={getattr(self, name)!r}" for name in ("body", "point", "normal", self._measure)
        )
        return f"{type(self).__name__}({fields})"


class WorldRayHit(_WorldHit):
    __slots__ = ()
    _measure = "distance"

    @property
    def distance(self) -> float:
        return self._found.when


class WorldSweepHit(_WorldHit):
    __slots__ = ()
    _measure = "time"

    @property
    def time(self) -> float:
        return self._found.when


class Nearest(NamedTuple):
    body: Body
    distance: float
    point: Vec


class RayHits(NamedTuple):
    """One row a ray. A miss has an infinite distance, id -1, and zeros for its point and normal."""

    distances: Floats
    ids: Ids
    points: Floats
    normals: Floats


class Neighbours(NamedTuple):
    ids: Ids  # (n, 2), lower id first
    distances: Floats


class Move(NamedTuple):
    """Where `move_and_slide` took a body, and what it met."""

    position: Vec
    hits: tuple[WorldSweepHit, ...]
    on_floor: bool
    on_wall: bool
    on_ceiling: bool
    floor: Body | None
    crushed: tuple[Body, ...]  # the bodies that squeeze it
    sensors: tuple[Body, ...]  # those that it touched on the way, in order
    floor_normal: Vec | None
    wall_normal: Vec | None
    ceiling_normal: Vec | None


# For the kernel, which fills them in. Neither runs any Python.
new_move = partial(tuple.__new__, Move)
new_hit = partial(object.__new__, WorldSweepHit)


class Stats(NamedTuple):
    """The work of the latest `detect` or `step`."""

    candidates: int = 0  # pairs in the broad phase's list
    tested: int = 0  # pairs given to the narrow phase
    contacts: int = 0
    broad_ms: float = 0.0
    narrow_ms: float = 0.0
    response_ms: float = 0.0
    worker_replies: int = 0  # since the world was made
