"""The bodies in a box that may hold much of the world, as a camera's view does."""

from typing import Any, NamedTuple

from pycollide._kernel.bodies.batches import Batch
from pycollide._kernel.bodies.query_filters import QueryFilter
from pycollide._kernel.bodies.table import BodyTable
from pycollide._kernel.dialect import Int64, dump, exported
from pycollide._kernel.math.boxes import Box, boxes_touch, grown, tolerance_in
from pycollide._kernel.math.tolerances import LEEWAY
from pycollide._kernel.math.vectors import Vec
from pycollide._kernel.queries.places import is_asked_for, rows_near

_VIEW_SAMPLES = 64
_WIDE_VIEW = 8  # from one row in this many, a pass over all is cheaper than a search and a sort


class _Shown(NamedTuple):
    """A row of the painter's buffer."""

    shape_key: float
    position: Vec
    angle: float
    style: float


_SHOWN = list[_Shown]()
_SHOWN_IDS = list[Int64]()


def _is_in_view(table: BodyTable, row: int, view: Box) -> bool:
    return row >= 0 and table.enabled[row] and boxes_touch(view, table.members.boxes[row])


def _rows_in_view(table: BodyTable, box: Box, rows: list[int]) -> None:
    """Find the same rows as `rows_near`, but by a pass over all of them if a sample shows many in view."""
    view, count, seen = grown(box, LEEWAY * tolerance_in(box)), len(table.by_id), 0
    samples = min(count, _VIEW_SAMPLES)
    for sample in range(samples):
        seen += 1 if _is_in_view(table, table.by_id[sample * (count // samples)].item, view) else 0
    if _WIDE_VIEW * seen < samples:
        rows_near(table, box, rows)
        return
    rows.clear()
    for entry in table.by_id:
        if _is_in_view(table, entry.item, view):
            rows.append(entry.item)


@exported
def bodies_in_box(
    table: BodyTable, query_filter: QueryFilter, left: float, top: float, right: float, bottom: float
) -> Batch:
    batch, rows = Batch(table), list[int]()
    table.refresh()
    _rows_in_view(table, Box(left, top, right, bottom), rows)
    for row in rows:
        if is_asked_for(table, query_filter, row):
            batch.handles.append(table.handles[row])
    return batch


@exported
def shown_in_box(
    table: BodyTable, styles: Any, left: float, top: float, right: float, bottom: float, fraction: float = 1.0
) -> Any:
    """The painter's packed rows for the bodies in a box, and their packed ids.

    `styles` maps a group to its style's number, or to -1 to hide it. Other groups have style 0.
    """
    rows = list[int]()
    style: float = 0.0
    collision_filter: Int64 = -1
    table.refresh()
    _rows_in_view(table, Box(left, top, right, bottom), rows)
    _SHOWN.clear()
    _SHOWN_IDS.clear()
    is_styled: bool = bool(styles)
    for row in rows:
        if is_styled and table.members.filters[row].serial != collision_filter:
            collision_filter = table.members.filters[row].serial
            style = styles.get(table.members.filters[row].group, 0)
        if style >= 0.0:
            pose = table.blended(row, fraction)
            _SHOWN.append(_Shown(table.proxies.shape_keys[row], pose.position, pose.angle, style))
            _SHOWN_IDS.append(table.members.ids[row])
    return dump(_SHOWN, _Shown, "5d"), dump(_SHOWN_IDS, Int64, "q")
