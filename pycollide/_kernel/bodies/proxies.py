"""What the hottest loops need of each row's traits, side by side in memory.

Following a row to its traits, geometry and corners misses the cache at each link, which costs more than
testing the pair does.
"""

from typing import NamedTuple

from pycollide._kernel.bodies.traits import DYNAMIC, Traits, inverse_inertia_of
from pycollide._kernel.dialect import cold, reserve, resize
from pycollide._kernel.geometry.pieces import CORNERS, FEW_CORNERS, Corner, Piece, pose_piece
from pycollide._kernel.math.affine import Pose
from pycollide._kernel.math.boxes import Box, box_about
from pycollide._kernel.math.vectors import ZERO, Vec, distance_between, is_zero, plus, turned

# The forms of shape that the narrow phase tells apart. The sum of two names their pair's test.
FORM_DISC = 0
FORM_POLYGON = 1  # convex, with few enough corners for the pool; it may be rounded, as a capsule is
FORM_OTHER = 3


class ShapeProxy(NamedTuple):
    """A compact copy of what a row's traits say of its shape. `Traits` describes the fields."""

    anchor: Vec
    half: Vec
    reach: float
    piece: Piece  # of a convex body, whose geometry is always in its own frame; its corners are in the pool
    kind: int
    is_convex: bool
    is_disc: bool
    form: int
    is_sensor: bool
    is_one_way: bool
    feels_angle: bool


class Material(NamedTuple):
    restitution: float
    friction: float
    surface_speed: float
    rolling_resistance: float


class MassData(NamedTuple):
    """What a step needs to know of a moving body."""

    is_known: bool
    damping: float
    spin_damping: float
    gravity_scale: float
    inverse_mass: float
    inverse_inertia: float
    centre: Vec  # what it turns about, in its own frame
    swing: float  # how far its surface is from that centre at most, or 0 if turning changes nothing
    min_extent: float
    thinnest: float


_NO_MASS_DATA = MassData(False, 0.0, 0.0, 0.0, 0.0, 0.0, ZERO, 0.0, 0.0, 0.0)
_UNPOOLED = Piece(-1, 0, 0.0, ZERO, 0.0)
_SPARE_CORNERS = 1024


def _proxy_of(traits: Traits) -> ShapeProxy:
    is_one_way = not is_zero(traits.one_way)
    is_small = traits.is_convex and traits.geometry.pieces[0].corners <= FEW_CORNERS
    return ShapeProxy(
        traits.anchor,
        traits.half,
        traits.reach,
        _UNPOOLED,
        traits.kind,
        traits.is_convex,
        traits.is_disc,
        FORM_DISC if traits.is_disc else FORM_POLYGON if is_small else FORM_OTHER,
        traits.sensor,
        is_one_way,
        is_one_way or not traits.is_steady,
    )


def _mass_data_of(traits: Traits) -> MassData:
    traits.measure()
    arm = distance_between(traits.anchor, traits.centre)
    return MassData(
        True,
        traits.damping,
        traits.spin_damping,
        traits.gravity_scale,
        1.0 / traits.mass if traits.kind == DYNAMIC else 0.0,
        inverse_inertia_of(traits),
        traits.centre,
        arm if traits.is_disc else arm + traits.reach,
        traits.min_extent,
        traits.thinnest,
    )


def extent_of(half: Vec, reach: float, rotation: Vec) -> Vec:
    """The half-sides of an upright box round a turned body."""
    cosine, sine = abs(rotation.x), abs(rotation.y)
    return Vec(min(half.x * cosine + half.y * sine, reach), min(half.x * sine + half.y * cosine, reach))


def bounds_of_proxy(proxy: ShapeProxy, pose: Pose) -> Box:
    centre = plus(pose.position, turned(proxy.anchor, pose.rotation))
    return box_about(centre, extent_of(proxy.half, proxy.reach, pose.rotation))


class ShapeProxies:
    """Owns each row's proxy, and a pool that takes a small piece's corners when it is first placed."""

    of: list[ShapeProxy]
    materials: list[Material]
    shape_keys: list[float]  # the serial of each row's figure
    _mass_data: list[MassData]  # empty in a world that never steps
    _traits: list[Traits]  # the table's
    _pool: list[Corner]
    _age: int  # how often the pool has been emptied, from 1

    def __init__(self, traits: list[Traits]) -> None:
        self.of, self._traits, self._pool, self._age = list[ShapeProxy](), traits, list[Corner](), 1
        self.materials, self.shape_keys, self._mass_data = list[Material](), list[float](), list[MassData]()

    def make_room(self, rows: int, vacant: Traits) -> None:
        resize(self.of, rows, _proxy_of(vacant))
        resize(self.materials, rows, Material(0.0, 0.0, 0.0, 0.0))
        resize(self.shape_keys, rows, 0.0)

    def note(self, row: int, traits: Traits) -> None:
        self.of[row] = _proxy_of(traits)
        self.materials[row] = Material(
            traits.restitution, traits.friction, traits.surface_speed, traits.rolling_resistance
        )
        self.shape_keys[row] = traits.figure.serial
        if row < len(self._mass_data):
            self._mass_data[row] = _NO_MASS_DATA

    def mass_data_of(self, row: int) -> MassData:
        if row >= len(self._mass_data) or not self._mass_data[row].is_known:
            self._measure(row)
        return self._mass_data[row]

    @cold
    def _measure(self, row: int) -> None:
        resize(self._mass_data, len(self.of), _NO_MASS_DATA)
        self._mass_data[row] = _mass_data_of(self._traits[row])

    def placed(self, row: int, pose: Pose) -> Piece:
        """Places the piece of a convex body."""
        if self.of[row].form == FORM_OTHER:
            return self._placed_large(row, pose)
        return self.placed_at(row, pose, len(CORNERS))

    def placed_at(self, row: int, pose: Pose, first: int) -> Piece:
        """The same for one with few corners, which go at `first` in CORNERS."""
        if self.of[row].piece.first < 0:
            self._add_to_pool(row)
        return pose_piece(self._pool, self.of[row].piece, pose, first)

    def prefetch_corners(self, row: int) -> float:
        """Prefetch a row's pooled corners by reading each cache line. The sum only keeps the reads alive."""
        piece = self.of[row].piece
        if len(self._pool) == 0:
            return 0.0
        first = max(piece.first, 0)
        last = first + max(piece.corners - 1, 0)
        total = self._pool[last].normal.y
        for corner in range(0, FEW_CORNERS, 2):
            total += self._pool[min(first + corner, last)].point.x
        return total

    @cold
    def _placed_large(self, row: int, pose: Pose) -> Piece:
        geometry = self._traits[row].geometry
        return pose_piece(geometry.corners, geometry.pieces[0], pose, len(CORNERS))

    @cold
    def _add_to_pool(self, row: int) -> None:
        traits = self._traits[row]
        piece = traits.geometry.pieces[0]
        if traits.pool_age != self._age:
            self._make_pool_room()
            traits.pool_age, traits.pooled_at = self._age, len(self._pool)
            self._pool.extend(traits.geometry.corners)
        piece = piece._replace(first=traits.pooled_at)
        self.of[row] = self.of[row]._replace(piece=piece)

    def _make_pool_room(self) -> None:
        """Reserve room for one piece. First empty the pool, if it holds more than the rows can be using."""
        if len(self._pool) > (FEW_CORNERS + 2) * len(self.of) + _SPARE_CORNERS:
            self._pool.clear()
            self._age += 1
            for row in range(len(self.of)):
                self.of[row] = self.of[row]._replace(piece=_UNPOOLED)
        reserve(self._pool, len(self._pool) + FEW_CORNERS)
