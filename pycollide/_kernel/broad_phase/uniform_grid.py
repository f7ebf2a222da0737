"""A uniform grid.

A box is entered once in each row that it spans. A row's entries are in the order of their left sides, so all
that one can meet to its right is one run of them: a wide box costs no more than a narrow one. Only the rows
in which a box starts are numbered, so gaps in the scene cost nothing.
"""

from typing import NamedTuple

from pycollide._kernel.broad_phase.found import keep_pair
from pycollide._kernel.broad_phase.sweep_and_prune import order_along
from pycollide._kernel.dialect import floor, inf, resize, sqrt
from pycollide._kernel.math.boxes import NOWHERE, Box, around, longer_side
from pycollide._kernel.math.sorting import Pair, Ranked, sort_ranked


class _RowSpan(NamedTuple):
    first: int
    last: int


class _Listing(NamedTuple):
    box: Box
    item: int
    starts_here: bool  # two boxes that both start in earlier rows were already paired there


# Taller rows enter a box fewer times, and flatter ones give fewer candidates.
_ROW_PER_BOX_HEIGHT = 1.5
_MOST_ENTRIES_A_BOX = 6.0
_SAMPLES = 64
# The largest coordinate divided by this is still finite.
_SMALLEST_SIDE = 1e-200
_MOST_CELLS_DRAWN = 64.0


def cell_side(boxes: list[Box]) -> float:
    """A cell size to suit the median box. It is a power of √2, so a drawn grid holds still as boxes move."""
    heights, scene = list[Ranked](), NOWHERE
    for sample in range(_SAMPLES):
        # Samples at steps of the golden ratio are unlikely to line up with a pattern in the list.
        share = float(sample) * 0.6180339887498949
        box = boxes[int((share - floor(share)) * float(len(boxes)))]
        heights.append(Ranked(box.bottom - box.top, 0))
        scene = around(scene, box)
    sort_ranked(heights)
    wanted = _ROW_PER_BOX_HEIGHT * heights[_SAMPLES // 2].rank
    if wanted == 0.0:
        wanted = longer_side(scene) / float(len(boxes))
    side = 1.0
    while side > max(wanted, _SMALLEST_SIDE) and wanted > 0.0:
        side /= 2.0
    while 2.0 * side <= wanted:
        side *= 2.0
    return side if wanted < 1.19 * side else side * sqrt(2.0) if wanted < 1.68 * side else 2.0 * side


def _number_rows(boxes: list[Box], by_top: list[Ranked], side: float, spans: list[_RowSpan]) -> int:
    """Fill in each box's rows, and return their count; or -1 if boxes would be entered in too many."""
    rows, scale, entries = list[float](), 1.0 / side, 0.0
    for entry in by_top:
        row = floor(entry.rank * scale)
        if len(rows) == 0 or row > rows[-1]:
            rows.append(row)
        spans[entry.item] = _RowSpan(len(rows) - 1, 0)
    rows.append(inf)
    for item in range(len(boxes)):
        first, bottom = spans[item].first, boxes[item].bottom * scale
        last = first
        while rows[last + 1] <= bottom:
            last += 1
        spans[item] = _RowSpan(first, last)
        entries += float(last + 1 - first)
        if entries > _MOST_ENTRIES_A_BOX * float(len(boxes)):
            return -1
    return len(rows) - 1


def uniform_grid_pairs(boxes: list[Box], pairs: list[Pair], patience: float) -> bool:
    """Append the touching pairs. Gives up with False past `patience` candidates for each box and pair."""
    spans, by_top, side = list[_RowSpan](), order_along(boxes, True), cell_side(boxes)
    resize(spans, len(boxes), _RowSpan(0, 0))
    rows = _number_rows(boxes, by_top, side, spans)
    while rows < 0:
        side *= 4.0
        rows = _number_rows(boxes, by_top, side, spans)

    ends, members, by_left = list[int](), list[int](), order_along(boxes, False)
    resize(ends, rows + 1, 0)
    for span in spans:
        for row in range(span.first, span.last + 1):
            ends[row + 1] += 1
    for row in range(rows):
        ends[row + 1] += ends[row]
    resize(members, ends[rows], 0)
    for entry in by_left:
        for row in range(spans[entry.item].first, spans[entry.item].last + 1):
            members[ends[row]] = entry.item
            ends[row] += 1

    entries, found, credit = list[_Listing](), list[int](), patience * float(len(boxes))
    for row in range(rows):
        entries.clear()
        for place in range(ends[row - 1] if row > 0 else 0, ends[row]):
            item = members[place]
            entries.append(_Listing(boxes[item], item, spans[item].first == row))
        resize(found, len(entries), 0)
        for a in range(len(entries)):
            # Noting every candidate and counting only the good ones leaves no branch to guess.
            own, b, count = entries[a], a + 1, 0
            while b < len(entries) and entries[b].box.left <= own.box.right:
                other = entries[b]
                found[count] = other.item
                is_level = (other.box.top <= own.box.bottom) & (own.box.top <= other.box.bottom)
                b, count = b + 1, count + (is_level & (own.starts_here | other.starts_here))
            for place in range(count):
                if not keep_pair(pairs, own.item, found[place]):
                    return True
            credit += patience * float(count)
            credit -= float(b - a)
            if credit < 0.0:
                return False
    return True


def uniform_grid_cells(boxes: list[Box], cells: list[Box]) -> None:
    """The cells that the boxes cover. A box over very many adds only its first."""
    side, covered, order, by_row = cell_side(boxes), list[Box](), list[Ranked](), list[Ranked]()
    for box in boxes:
        column, row = floor(box.left / side), floor(box.top / side)
        columns, rows = floor(box.right / side) - column + 1.0, floor(box.bottom / side) - row + 1.0
        if columns * rows > _MOST_CELLS_DRAWN:
            columns = rows = 1.0
        for down in range(int(rows)):
            for along in range(int(columns)):
                x, y = column + float(along), row + float(down)
                by_row.append(Ranked(y, len(covered)))
                covered.append(Box(x * side, y * side, (x + 1.0) * side, (y + 1.0) * side))
    sort_ranked(by_row)
    for entry in by_row:
        order.append(Ranked(covered[entry.item].left, entry.item))
    sort_ranked(order)
    for entry in order:
        cell = covered[entry.item]
        if len(cells) == 0 or cell.left != cells[-1].left or cell.top != cells[-1].top:
            cells.append(cell)
