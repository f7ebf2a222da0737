"""Masks and tile maps: a tree of blocks of cells, in which a change copies only the blocks that it touches.

A block whose cells are all empty or all full is never split, so the tree depends on the cells alone.
"""

from pycollide._kernel.dialect import Buffer, dump, exported, floor, load, resize
from pycollide._kernel.geometry.geometry import (
    EMPTY,
    FIRST_SHAPED,
    FULL,
    MIXED,
    Geometry,
    Tiling,
    Window,
    read_pieces,
)
from pycollide._kernel.geometry.pieces import Corner, Piece, bounds_in, box_piece
from pycollide._kernel.math.boxes import NOWHERE, Box, around, box_sum, meeting_moves
from pycollide._kernel.math.vectors import Vec, clamped, largest_part, plus

_BLOCK = 64  # cells a side

# In cells: more than the rounding of dividing a coordinate by the size of a cell.
_CELL_MARGIN = 1e-6


@exported
def empty_grid(
    rows: int, columns: int, width: float, height: float, packed: Buffer, counts: Buffer
) -> Geometry:
    """`packed` has the pieces of the shaped tiles, and `counts` how many each has."""
    tiling, sizes = Tiling(), list[int]()
    tiling.size = Vec(width, height)
    tiling.pieces.append(box_piece(tiling.corners, Box(0.0, 0.0, width, height)))
    read_pieces(tiling.corners, tiling.pieces, packed)
    load(sizes, int, "i", counts)
    resize(tiling.starts, FIRST_SHAPED, 0)
    tiling.starts.append(1)
    for count in sizes:
        tiling.starts.append(min(tiling.starts[-1] + max(count, 0), len(tiling.pieces)))
    reach = NOWHERE
    for piece in tiling.pieces:
        reach = around(reach, bounds_in(tiling.corners, piece))
    tiling.overhang = Box(reach.left, reach.top, reach.right - width, reach.bottom - height)
    return _even_block(tiling, Window(0, 0, max(rows, 0), max(columns, 0)), EMPTY)


@exported
def with_cells(grid: Geometry, row: int, column: int, rows: int, columns: int, packed: Buffer) -> Geometry:
    """The grid with new codes in a window."""
    codes = list[int]()
    load(codes, int, "i", packed)
    if min(rows, columns) < 0 or float(len(codes)) != float(rows) * float(columns):
        raise ValueError("the codes do not fill the window")
    for code in codes:
        if not EMPTY <= code < len(grid.tiling.starts) - 1:
            raise ValueError("a code names no tile")
    return rewritten(grid, Window(row, column, rows, columns), codes)


@exported
def packed_cells(grid: Geometry, row: int, rows: int) -> bytes:
    """The codes of some whole rows."""
    codes = list[int]()
    read_cells(grid, Window(row, 0, rows, grid.window.columns), codes)
    return dump(codes, int, "i")


def shared_cells(a: Window, b: Window) -> Window:
    row, column = max(a.row, b.row), max(a.column, b.column)
    rows = min(a.row + a.rows, b.row + b.rows) - row
    columns = min(a.column + a.columns, b.column + b.columns) - column
    return Window(row, column, rows, columns) if min(rows, columns) > 0 else Window(0, 0, 0, 0)


def place_in(window: Window, row: int, column: int) -> int:
    return (row - window.row) * window.columns + column - window.column


def cells_box(tiling: Tiling, cells: Window) -> Box:
    size = tiling.size
    left, top = float(cells.column) * size.x, float(cells.row) * size.y
    return Box(
        left, top, float(cells.column + cells.columns) * size.x, float(cells.row + cells.rows) * size.y
    )


def cells_near(grid: Geometry, box: Box) -> Window:
    """At least the cells whose tiles touch a box in the grid's own frame."""
    box, size = meeting_moves(grid.tiling.overhang, box), grid.tiling.size
    rows, columns = float(grid.window.row + grid.window.rows), float(grid.window.column + grid.window.columns)
    row = int(floor(clamped(box.top / size.y - _CELL_MARGIN, 0.0, rows)))
    column = int(floor(clamped(box.left / size.x - _CELL_MARGIN, 0.0, columns)))
    end_row = int(floor(clamped(box.bottom / size.y + _CELL_MARGIN + 1.0, 0.0, rows)))
    end_column = int(floor(clamped(box.right / size.x + _CELL_MARGIN + 1.0, 0.0, columns)))
    return shared_cells(grid.window, Window(row, column, end_row - row, end_column - column))


def code_in(block: Geometry, row: int, column: int) -> int:
    """The code of one cell of a block that is not split."""
    return block.codes[place_in(block.window, row, column)] if block.fill == MIXED else block.fill


def read_cells(grid: Geometry, window: Window, codes: list[int]) -> None:
    """Fill `codes` with those of a window, row by row. Outside the grid they are empty."""
    if float(window.rows) * float(window.columns) > 2e9:
        raise MemoryError("there is not enough memory for so many cells")
    codes.clear()
    resize(codes, max(window.rows, 0) * max(window.columns, 0), EMPTY)
    _copy_out(grid, window, codes)


def _copy_out(block: Geometry, window: Window, codes: list[int]) -> None:
    both = shared_cells(block.window, window)
    if both.rows == 0 or block.fill == EMPTY:
        return
    if block.is_split:
        _copy_out(block.low, window, codes)
        _copy_out(block.high, window, codes)
        return
    for row in range(both.row, both.row + both.rows):
        for column in range(both.column, both.column + both.columns):
            codes[place_in(window, row, column)] = code_in(block, row, column)


def _even_block(tiling: Tiling, window: Window, fill: int) -> Geometry:
    """A block whose cells all have the code `fill`. For MIXED, the caller fills in the rest."""
    block = Geometry()
    block.tiling, block.window, block.fill = tiling, window, fill
    block.piece_size, block.is_built = largest_part(tiling.size), False
    if fill == FULL:
        block.bounds = cells_box(tiling, window)
    return block


def rewritten(block: Geometry, window: Window, codes: list[int]) -> Geometry:
    """A copy of a block with new codes in a window. It shares the blocks that the window does not touch."""
    own = block.window
    if shared_cells(own, window).rows == 0:
        return block
    if max(own.rows, own.columns) <= _BLOCK:
        return _rewritten_leaf(block, window, codes)
    if block.is_split:
        low, high = block.low, block.high
    else:
        # Halve the longer side, on a multiple of the block's size.
        cut = (max(own.rows, own.columns) + _BLOCK - 1) // _BLOCK // 2 * _BLOCK
        if own.rows > own.columns:
            first = Window(own.row, own.column, cut, own.columns)
            second = Window(own.row + cut, own.column, own.rows - cut, own.columns)
        else:
            first = Window(own.row, own.column, own.rows, cut)
            second = Window(own.row, own.column + cut, own.rows, own.columns - cut)
        low, high = (
            _even_block(block.tiling, first, block.fill),
            _even_block(block.tiling, second, block.fill),
        )
    low, high = rewritten(low, window, codes), rewritten(high, window, codes)
    joined = _even_block(block.tiling, own, low.fill if low.fill == high.fill else MIXED)
    if joined.fill == MIXED:
        joined.is_split, joined.low, joined.high = True, low, high
        joined.bounds = around(low.bounds, high.bounds)
    return joined


def _rewritten_leaf(block: Geometry, window: Window, codes: list[int]) -> Geometry:
    own, both, changed = block.window, shared_cells(block.window, window), list[int]()
    read_cells(block, own, changed)
    for row in range(both.row, both.row + both.rows):
        for column in range(both.column, both.column + both.columns):
            changed[place_in(own, row, column)] = codes[place_in(window, row, column)]
    full, top, left, bottom, right = 0, own.rows, own.columns, -1, -1
    for row in range(own.rows):
        for column in range(own.columns):
            code = changed[row * own.columns + column]
            if code != EMPTY:
                full += 1 if code == FULL else 0
                top, left, bottom, right = min(top, row), min(left, column), row, max(right, column)
    leaf = _even_block(block.tiling, own, EMPTY if bottom < 0 else FULL if full == len(changed) else MIXED)
    if leaf.fill == MIXED:
        used = Window(own.row + top, own.column + left, bottom + 1 - top, right + 1 - left)
        leaf.codes, leaf.bounds = changed, box_sum(cells_box(block.tiling, used), block.tiling.overhang)
    return leaf


def build_pieces(block: Geometry) -> None:
    """Make the pieces of a block that is not split, unless it has them."""
    if block.is_built:
        return
    block.corners.clear()
    block.pieces.clear()
    if block.fill == FULL:
        block.pieces.append(box_piece(block.corners, block.bounds))
    elif block.fill == MIXED:
        _cover_full_cells(block)
        for index in range(len(block.codes)):
            if block.codes[index] >= FIRST_SHAPED:
                _add_tile(block, index)
    block.build_tree()
    block.is_built = True


def _cover_full_cells(block: Geometry) -> None:
    """Grow each run of full cells up and down as far as it fits.

    The rectangles overlap, but are few and fat.
    """
    rows, columns = block.window.rows, block.window.columns
    ends = list[int]()  # for each full cell, the column at which its run ends
    resize(ends, rows * columns, 0)
    for row in range(rows):
        end = columns
        for column in range(columns - 1, -1, -1):
            if block.codes[row * columns + column] == FULL:
                ends[row * columns + column] = end
            else:
                end = column
    for row in range(rows):
        start = 0
        while start < columns:
            end = ends[row * columns + start]
            if end > 0:
                _grow_run(block, ends, row, start)
            start = max(end, start + 1)


def _grow_run(block: Geometry, ends: list[int], row: int, start: int) -> None:
    own, top, bottom = block.window, row, row + 1
    end = ends[row * own.columns + start]
    while top > 0 and ends[(top - 1) * own.columns + start] >= end:
        top -= 1
        if ends[top * own.columns + start] == end and (
            start == 0 or ends[top * own.columns + start - 1] == 0
        ):
            return  # the same run in that row has made this rectangle
    while bottom < own.rows and ends[bottom * own.columns + start] >= end:
        bottom += 1
    cells = Window(own.row + top, own.column + start, bottom - top, end - start)
    block.pieces.append(box_piece(block.corners, cells_box(block.tiling, cells)))


def cell_corner(tiling: Tiling, row: int, column: int) -> Vec:
    return Vec(float(column) * tiling.size.x, float(row) * tiling.size.y)


def _add_tile(block: Geometry, index: int) -> None:
    tiling, own, code = block.tiling, block.window, block.codes[index]
    offset = cell_corner(tiling, own.row + index // own.columns, own.column + index % own.columns)
    for entry in range(tiling.starts[code], tiling.starts[code + 1]):
        piece, first = tiling.pieces[entry], len(block.corners)
        for corner in range(piece.first, piece.first + piece.corners):
            block.corners.append(
                Corner(plus(tiling.corners[corner].point, offset), tiling.corners[corner].normal)
            )
        block.pieces.append(
            Piece(first, piece.corners, piece.radius, plus(piece.centre, offset), piece.inner)
        )
