"""What a world's queries return."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from pycollide._kernel import Simulation
from pycollide._numbers import TOLERANCE, Floats, Vec
from pycollide.shapes import Circle, Shape, TileMap
from pycollide.world.body import Body, body_of
from pycollide.world.columns import Ids


@dataclass(frozen=True)
class _WorldHit:
    body: Body
    point: Vec
    normal: Vec  # out of the surface that was hit
    _pose: tuple[Shape, Vec, float] = field(repr=False, compare=False)  # the body as it was

    @property
    def cell(self) -> tuple[int, int] | None:
        """The row and column that was hit, if the body is a TileMap."""
        shape, position, angle = self._pose
        if not isinstance(shape, TileMap):
            return None
        placed, (x, y), (nx, ny) = shape._posed(position, angle), self.point, self.normal
        hair = 1024 * TOLERANCE * max(map(abs, placed.bounds))
        # Just under the surface there is one cell; the wider look finds a tile with no inside.
        for probe in (Circle(x - nx * hair * 4, y - ny * hair * 4, 0), Circle(x, y, hair)):
            cells = TileMap._cells_of(placed._figure, probe._figure)
            if len(cells):
                return int(cells[0, 0]), int(cells[0, 1])
        return None


@dataclass(frozen=True)
class WorldRayHit(_WorldHit):
    distance: float


@dataclass(frozen=True)
class WorldSweepHit(_WorldHit):
    time: float


_AnyHit = TypeVar("_AnyHit", WorldRayHit, WorldSweepHit)


def hit_of(kind: type[_AnyHit], simulation: Simulation, found: Any) -> _AnyHit:
    """A hit from the kernel's description of it."""
    ticket, position, angle, (when, point, normal) = found
    hit = object.__new__(kind)  # a frozen class's own constructor takes longer than the cast
    hit.__dict__.update(
        {"distance" if kind is WorldRayHit else "time": when},
        body=body_of(simulation, ticket),
        point=point,
        normal=normal,
        _pose=(ticket.traits.settings.shape, position, angle),
    )
    return hit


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


class _MoveFields(NamedTuple):
    position: Vec
    hits: tuple[WorldSweepHit, ...]
    on_floor: bool
    on_wall: bool
    on_ceiling: bool
    floor: Body | None


class Move(_MoveFields):
    """Where `move_and_slide` took a body, and what it met."""

    crushed: tuple[Body, ...] = ()
    """The bodies that squeeze it."""
    sensors: tuple[Body, ...] = ()
    """The sensors that it touched on the way, in order."""


class Stats(NamedTuple):
    """The work of the latest `detect` or `step`."""

    candidates: int = 0  # pairs in the broad phase's list
    tested: int = 0  # pairs given to the narrow phase
    contacts: int = 0
    broad_ms: float = 0.0
    narrow_ms: float = 0.0
    response_ms: float = 0.0
    worker_replies: int = 0  # since the world was made
