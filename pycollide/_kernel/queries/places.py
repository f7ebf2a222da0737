"""Questions about what is at or near a place."""

from typing import Any

from pycollide._kernel.bodies.batches import Batch
from pycollide._kernel.bodies.memory import IdPair
from pycollide._kernel.bodies.query_filters import QueryFilter
from pycollide._kernel.bodies.table import BodyTable, bounds_at
from pycollide._kernel.broad_phase.found import check_limit
from pycollide._kernel.broad_phase.methods import cells_of, search_layers
from pycollide._kernel.broad_phase.row_index import IndexWalk
from pycollide._kernel.composite.field import composites_touch
from pycollide._kernel.composite.figures import COMPOSITE_A, COMPOSITE_B, Composite, Figure
from pycollide._kernel.composite.hits import become_point
from pycollide._kernel.composite.nearest import Separation, nearest_pieces, separation_of
from pycollide._kernel.dialect import dump, exported, inf
from pycollide._kernel.geometry.pieces import CORNERS
from pycollide._kernel.math.boxes import Box, around, box_at, grown, tolerance_in
from pycollide._kernel.math.python_vectors import pair_of
from pycollide._kernel.math.sorting import Pair, Ranked, sort_ranked
from pycollide._kernel.math.tolerances import LEEWAY
from pycollide._kernel.math.vectors import ZERO, Vec

WALK = IndexWalk()
_BY_ROW_ID = list[Ranked]()


def rows_near(table: BodyTable, box: Box, rows: list[int]) -> None:
    """Fill `rows` with the enabled ones whose boxes touch this one, by id."""
    some_rows_near(table, box, True, rows)


def some_rows_near(table: BodyTable, box: Box, with_moving: bool, rows: list[int]) -> None:
    members = table.members
    rows.clear()
    box = grown(box, LEEWAY * tolerance_in(box))
    members.statics.find_touching(box, rows)
    if with_moving:
        members.movers.find_touching(box, rows)
    if len(rows) < 2:
        return
    _BY_ROW_ID.clear()
    for row in rows:
        _BY_ROW_ID.append(Ranked(float(members.ids[row]), row))
    sort_ranked(_BY_ROW_ID)
    for index in range(len(rows)):
        rows[index] = _BY_ROW_ID[index].item


def is_asked_for(table: BodyTable, query_filter: QueryFilter, row: int) -> bool:
    return query_filter.is_open() or query_filter.admits(table.members.filters[row], table.members.ids[row])


def become_body(shape: Composite, table: BodyTable, row: int) -> None:
    traits = table.traits[row]
    shape.become(traits.geometry, table.placement_at(row), bounds_at(traits, table.pose_of(row)))


@exported
def all_bodies(table: BodyTable, query_filter: QueryFilter) -> Batch:
    batch = Batch(table)
    for entry in table.by_id:
        if entry.item >= 0 and is_asked_for(table, query_filter, entry.item):
            batch.handles.append(table.handles[entry.item])
    return batch


@exported
def bodies_touching(table: BodyTable, query_filter: QueryFilter, figure: Figure) -> Batch:
    batch, rows = Batch(table), list[int]()
    table.refresh()
    rows_near(table, figure.box, rows)
    CORNERS.clear()
    COMPOSITE_A.become(figure.geometry, figure.placement, figure.box)
    for row in rows:
        if is_asked_for(table, query_filter, row):
            become_body(COMPOSITE_B, table, row)
            if composites_touch(
                COMPOSITE_A, COMPOSITE_B, tolerance_in(around(figure.box, COMPOSITE_B.bounds))
            ):
                batch.handles.append(table.handles[row])
    return batch


@exported
def nearest_body(table: BodyTable, query_filter: QueryFilter, x: float, y: float) -> Any:
    """None, or its handle, the distance and its nearest point."""
    table.refresh()
    point, best, best_row, ids = Vec(x, y), Separation(inf, ZERO, ZERO), -1, table.members.ids
    slack = LEEWAY * tolerance_in(box_at(point))
    become_point(COMPOSITE_A, point)
    for is_static in range(2):
        WALK.start(
            table.members.statics if is_static else table.members.movers,
            point,
            ZERO,
            ZERO,
            best.distance + slack,
        )
        row = WALK.next_row(best.distance + slack)
        while row >= 0:
            if is_asked_for(table, query_filter, row):
                CORNERS.clear()
                become_body(COMPOSITE_B, table, row)
                tolerance = tolerance_in(around(COMPOSITE_A.bounds, COMPOSITE_B.bounds))
                nearest = nearest_pieces(
                    COMPOSITE_A, COMPOSITE_B, best.distance + 2.0 * tolerance + 1e-300, tolerance
                )
                if nearest.gap < inf:
                    found = separation_of(nearest.a, nearest.b, tolerance)
                    if found.distance < best.distance or (
                        found.distance == best.distance and ids[row] < ids[best_row]
                    ):
                        best, best_row = found, row
            row = WALK.next_row(best.distance + slack)
    return None if best_row < 0 else (table.handles[best_row], best.distance, pair_of(best.on_b))


@exported
def pairs_within(table: BodyTable, query_filter: QueryFilter, distance: float) -> Any:
    """The packed ids and distances of the pairs of bodies that are at most `distance` apart."""
    table.refresh()
    rows, boxes, pairs, id_pairs, gaps = list[int](), list[Box](), list[Pair](), list[IdPair](), list[float]()
    for entry in table.by_id:
        if entry.item >= 0 and table.enabled[entry.item] and is_asked_for(table, query_filter, entry.item):
            rows.append(entry.item)
            box = grown(table.members.boxes[entry.item], distance / 2.0)
            boxes.append(grown(box, tolerance_in(box)))
    search_layers(boxes, list[int](), list[int](), table.upkeep.method, pairs)
    check_limit(pairs)
    for pair in pairs:
        a, b = rows[pair.a], rows[pair.b]
        tolerance = max(table.places[a].tolerance, table.places[b].tolerance)
        CORNERS.clear()
        become_body(COMPOSITE_A, table, a)
        become_body(COMPOSITE_B, table, b)
        gap = nearest_pieces(
            COMPOSITE_A, COMPOSITE_B, (distance + tolerance) * (1.0 + 1e-15) + 1e-300, tolerance
        ).gap
        if gap <= distance + tolerance:
            id_pairs.append(IdPair(table.members.ids[a], table.members.ids[b]))
            gaps.append(gap if gap > tolerance else 0.0)
    return dump(id_pairs, IdPair, "2q"), dump(gaps, float, "d")


@exported
def moving_partition(table: BodyTable) -> bytes:
    table.refresh()
    table.members.settle()
    boxes = list[Box]()
    for row in table.members.moving:
        boxes.append(table.members.boxes[row])
    return cells_of(boxes, table.upkeep.method)
