"""A body's shape in one pose, with all that its contacts and sweeps depend on."""

from pycollide._kernel.bodies.table import bounds_at
from pycollide._kernel.bodies.traits import Traits
from pycollide._kernel.composite.figures import Composite
from pycollide._kernel.geometry.geometry import Geometry
from pycollide._kernel.geometry.lookup import Region, find_parts, find_tiles
from pycollide._kernel.geometry.pieces import Part, Piece
from pycollide._kernel.math.affine import Placement, Pose, posed
from pycollide._kernel.math.boxes import Box, grown
from pycollide._kernel.math.tuning import WIDEST_SMOOTHING
from pycollide._kernel.math.vectors import ZERO, Vec, is_zero, turned


def fattened(piece: Piece, skin: float) -> Piece:
    """The piece, with a radius that gives it at least this much thickness."""
    return Piece(piece.first, piece.corners, max(piece.radius, skin - piece.inner), piece.centre, piece.inner)


class Collider:
    """Shares a geometry, and owns where it lies."""

    row: int
    geometry: Geometry
    placement: Placement
    bounds: Box  # without the skin
    skin: float  # the least thickness that its pieces are given
    one_way: Vec  # the normal of its solid side as it is turned, or zero
    smoothing: float
    is_tile_map: bool

    def become(self, row: int, traits: Traits, pose: Pose, skin: float) -> None:
        self.row, self.geometry, self.placement = row, traits.geometry, posed(traits.placement, pose)
        self.bounds, self.skin = bounds_at(traits, pose), skin
        self.one_way = turned(traits.one_way, pose.rotation)
        self.smoothing = min(traits.smoothing, WIDEST_SMOOTHING) if traits.is_mask else 0.0
        self.is_tile_map = traits.geometry.is_grid() and not traits.is_mask

    def become_shape(self, geometry: Geometry, placement: Placement, bounds: Box, skin: float) -> None:
        """As `become`, for a shape that is not a body."""
        self.row, self.geometry, self.placement, self.bounds, self.skin = (
            -1,
            geometry,
            placement,
            bounds,
            skin,
        )
        self.one_way, self.smoothing, self.is_tile_map = ZERO, 0.0, False

    def find(self, region: Region, owner: int, parts: list[Part]) -> None:
        """Append its pieces in a region, with their skin."""
        first = len(parts)
        if self.is_tile_map and not is_zero(self.one_way):
            find_tiles(self.geometry, self.placement, region, owner, parts)  # each row is a platform
        else:
            find_parts(self.geometry, self.placement, region, owner, parts)
        for index in range(first, len(parts) if self.skin > 0.0 else first):
            part = parts[index]
            piece = fattened(part.piece, self.skin)
            parts[index] = Part(piece, grown(part.bounds, piece.radius - part.piece.radius), part.key, owner)

    def add_to(self, composite: Composite) -> None:
        composite.add(self.geometry, self.placement, self.bounds, self.row)
