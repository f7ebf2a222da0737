"""Which cells of a grid a shape touches or covers."""

from pycollide._kernel.composite.figures import Figure
from pycollide._kernel.dialect import Buffer, Int64, dump, exported
from pycollide._kernel.geometry.gap import gap_between, gap_to_point
from pycollide._kernel.geometry.geometry import EMPTY, FULL, Geometry, Window
from pycollide._kernel.geometry.grids import (
    cell_corner,
    cells_box,
    cells_near,
    code_in,
    place_in,
    read_cells,
    rewritten,
    shared_cells,
)
from pycollide._kernel.geometry.lookup import (
    Region,
    find_parts,
    region_in,
    region_meets,
    region_near,
    unmapped_region,
)
from pycollide._kernel.geometry.pieces import CORNERS, Part, Piece, place_piece
from pycollide._kernel.math.affine import Placement, mapped, mapped_box
from pycollide._kernel.math.boxes import around, box_sum, centre_of, grown, tolerance_in
from pycollide._kernel.math.sorting import Ranked, sort_ranked
from pycollide._kernel.math.tolerances import LEEWAY


@exported
def cells_touching(grid: Figure, shape: Figure, margin: float) -> bytes:
    """The row and column of each cell whose tile is within `margin` of touching the shape, row by row."""
    CORNERS.clear()
    search, parts, cells = _CellSearch(), list[Part](), list[int]()
    search.by, search.columns = grid.placement, grid.geometry.window.columns
    search.tolerance = tolerance_in(around(grid.box, shape.box))
    search.reach = margin + search.tolerance
    find_parts(shape.geometry, shape.placement, region_in(grown(grid.box, LEEWAY * search.reach)), 0, parts)
    for part in parts:
        search.piece = part.piece
        search.region = unmapped_region(
            region_near(part.piece, LEEWAY * search.reach), grid.geometry, grid.placement
        )
        search.in_block(grid.geometry)
    sort_ranked(search.found)
    for index in range(len(search.found)):
        cell = search.found[index]
        if index == 0 or cell.rank != search.found[index - 1].rank:
            cells.append(cell.item)
            cells.append(int(cell.rank - float(cell.item) * float(search.columns)))
    return dump(cells, int, "i")


class _CellSearch:
    """Owns the cells found so far, each as its row, ranked by its place in the grid."""

    found: list[Ranked]
    by: Placement
    columns: int
    piece: Piece
    region: Region  # in the grid's frame
    tolerance: float
    reach: float

    def __init__(self) -> None:
        self.found = list[Ranked]()

    def in_block(self, block: Geometry) -> None:
        if block.fill == EMPTY or not region_meets(self.region, block.bounds):
            return
        if block.is_split:
            self.in_block(block.low)
            self.in_block(block.high)
            return
        near = cells_near(block, self.region.box)
        for row in range(near.row, near.row + near.rows):
            for column in range(near.column, near.column + near.columns):
                if self.touches(block, row, column):
                    self.found.append(Ranked(float(row) * float(self.columns) + float(column), row))

    def touches(self, block: Geometry, row: int, column: int) -> bool:
        tiling, code = block.tiling, code_in(block, row, column)
        if not region_meets(
            self.region, box_sum(cells_box(tiling, Window(row, column, 1, 1)), tiling.overhang)
        ):
            return False
        by = self.by
        by = by._replace(shift=mapped(cell_corner(tiling, row, column), self.by))
        for entry in range(tiling.starts[code], tiling.starts[code + 1]):
            tile = place_piece(tiling.corners, tiling.pieces[entry], by)
            gap = gap_between(self.piece, tile, self.tolerance, self.reach).width
            del CORNERS[tile.first :]
            if gap <= self.reach:
                return True
        return False


@exported
def painted(mask: Figure, shape: Figure, solid: bool) -> Buffer:
    """Set or clear the pixels whose centres are in a shape. Returns the new geometry and the count."""
    CORNERS.clear()
    grid, by, parts, codes = mask.geometry, mask.placement, list[Part](), list[int]()
    area = mapped_box(cells_box(grid.tiling, grid.window), by)
    tolerance, code, changed = tolerance_in(around(area, shape.box)), FULL if solid else EMPTY, Int64(0)
    find_parts(shape.geometry, shape.placement, region_in(area), 0, parts)
    window = cells_near(grid, unmapped_region(region_in(shape.box), grid, by).box)
    read_cells(grid, window, codes)
    for part in parts:
        near = shared_cells(window, cells_near(grid, unmapped_region(region_in(part.bounds), grid, by).box))
        reach = part.piece.radius + tolerance
        for row in range(near.row, near.row + near.rows):
            for column in range(near.column, near.column + near.columns):
                if codes[place_in(window, row, column)] != code:
                    centre = mapped(centre_of(cells_box(grid.tiling, Window(row, column, 1, 1))), by)
                    if gap_to_point(part.piece, centre, tolerance, reach).width <= reach:
                        codes[place_in(window, row, column)] = code
                        changed += 1
    return rewritten(grid, window, codes) if changed > 0 else grid, changed
