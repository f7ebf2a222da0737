"""The bodies that a ray or a moving shape meets."""

from typing import Any, NamedTuple

from pycollide._kernel.bodies.query_filters import QueryFilter
from pycollide._kernel.bodies.table import BodyTable
from pycollide._kernel.bodies.traits import Handle, Traits, Transform
from pycollide._kernel.composite.field import composites_touch
from pycollide._kernel.composite.figures import COMPOSITE_A, COMPOSITE_B, Figure
from pycollide._kernel.composite.hits import NO_HIT, Hit, become_point, piece_ray_hit, ray_hit, ray_hit_beyond
from pycollide._kernel.dialect import Buffer, Int64, Public, dump, exported, inf, load
from pycollide._kernel.geometry.pieces import CORNERS
from pycollide._kernel.geometry.time_of_impact import Path, swept_box
from pycollide._kernel.math.boxes import around, centre_of, half_of, tolerance_in
from pycollide._kernel.math.python_vectors import pair_of
from pycollide._kernel.math.sorting import Ranked, sort_ranked
from pycollide._kernel.math.tolerances import LEEWAY, TOLERANCE
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    ahead,
    cross,
    is_zero,
    largest_part,
    length_of,
    minus,
    plus,
    unit,
)
from pycollide._kernel.queries.moved_into import figure_hit
from pycollide._kernel.queries.places import WALK, become_body, is_asked_for


class BodyHit(NamedTuple):
    row: int  # -1 for a miss
    hit: Hit


NO_BODY_HIT = BodyHit(-1, NO_HIT)

# In multiples of the distance within which hits tie: how far off a face to look for another body that lies
# against it.
_OFF_THE_FACE = 4096.0

_HITS = list[BodyHit]()
_HIT_ORDER = list[Ranked]()


def stops_rays(table: BodyTable, query_filter: QueryFilter, row: int) -> bool:
    """Whether a ray or sweep can hit a row. It can hit a sensor only if the filter names groups."""
    return is_asked_for(table, query_filter, row) and (
        query_filter.groups is not None or not table.proxies.of[row].is_sensor
    )


def _body_ray_hit(
    table: BodyTable,
    row: int,
    origin: Vec,
    direction: Vec,
    length: float,
    tolerance: float,
    skips_start: bool,
) -> Hit:
    if table.proxies.of[row].is_convex and not skips_start:
        return piece_ray_hit(table.piece_at(row), origin, direction, length, tolerance)
    geometry, by, bounds = table.traits[row].geometry, table.placement_at(row), table.members.boxes[row]
    hit = ray_hit(geometry, by, bounds, origin, direction, length, tolerance)
    if hit.when == 0.0 and skips_start:
        return ray_hit_beyond(geometry, by, bounds, origin, direction, length, tolerance)
    return hit


def _gather_ray_hits(
    table: BodyTable,
    query_filter: QueryFilter,
    origin: Vec,
    direction: Vec,
    length: float,
    skips_start: bool,
    wants_all: bool,
) -> float:
    """Fill _HITS with all hits, or at least those that tie for first. Returns the width of a tie."""
    hair, limit, tie = LEEWAY * TOLERANCE * largest_part(origin), length, 0.0
    _HITS.clear()
    for is_moving in range(2):
        index = table.members.movers if is_moving else table.members.statics
        if index.is_empty():
            continue
        WALK.start(index, origin, Vec(hair, hair), direction, limit)
        row = WALK.next_row(limit)
        while row >= 0:
            place = table.places[row]
            tolerance = max(place.tolerance, hair / LEEWAY)
            if abs(
                cross(direction, minus(place.centre, origin))
            ) <= place.reach + LEEWAY * tolerance and stops_rays(table, query_filter, row):
                hit = _body_ray_hit(table, row, origin, direction, length, tolerance, skips_start)
                if hit.when < inf:
                    _HITS.append(BodyHit(row, hit))
                    if hit.when <= limit and not wants_all:
                        tie = TOLERANCE * (length_of(origin) + hit.when)
                        limit = min(limit, hit.when + tie)
            row = WALK.next_row(limit)
    return tie


def _order_hits(table: BodyTable) -> None:
    """Fill _HIT_ORDER with the hits, nearest first and then by id."""
    _HIT_ORDER.clear()
    for index in range(len(_HITS)):
        _HIT_ORDER.append(Ranked(float(table.members.ids[_HITS[index].row]), index))
    sort_ranked(_HIT_ORDER)
    for place in range(len(_HITS)):
        _HIT_ORDER[place] = Ranked(_HITS[_HIT_ORDER[place].item].hit.when, _HIT_ORDER[place].item)
    sort_ranked(_HIT_ORDER)


def _first_exposed(table: BodyTable, tie: float, scale: float) -> BodyHit:
    """Of the hits that tie for first, the one of lowest id whose face is not against another tied body.

    That keeps a floor's seams from being hit. `scale` turns a hit's `when` into a distance.
    """
    if len(_HITS) < 2:
        return _HITS[0] if len(_HITS) == 1 else NO_BODY_HIT
    _order_hits(table)
    nearest, tied = _HIT_ORDER[0].rank, 0
    while tied < len(_HITS) and _HIT_ORDER[tied].rank * scale <= nearest * scale + tie:
        tied += 1
    best, is_best_open, ids = _HITS[_HIT_ORDER[0].item], False, table.members.ids
    for place in range(tied if tied > 1 and nearest > 0.0 else 0):
        found = _HITS[_HIT_ORDER[place].item]
        is_open = True
        become_point(COMPOSITE_A, ahead(found.hit.point, found.hit.normal, _OFF_THE_FACE * tie))
        for other in range(tied):
            if other != place and is_open:
                become_body(COMPOSITE_B, table, _HITS[_HIT_ORDER[other].item].row)
                is_open = not composites_touch(
                    COMPOSITE_A, COMPOSITE_B, tolerance_in(around(COMPOSITE_A.bounds, COMPOSITE_B.bounds))
                )
        if (is_open and not is_best_open) or (is_open == is_best_open and ids[found.row] < ids[best.row]):
            best, is_best_open = found, is_open
    return best


def first_on_ray(
    table: BodyTable, query_filter: QueryFilter, origin: Vec, direction: Vec, length: float, skips_start: bool
) -> BodyHit:
    return _first_exposed(
        table, _gather_ray_hits(table, query_filter, origin, direction, length, skips_start, False), 1.0
    )


class HitRecord:
    """Owns a hit, and its body as it was then."""

    handle: Public[Handle]
    traits: Public[Traits]
    when: Public[float]  # a ray's distance, or a sweep's time
    _point: Vec
    _normal: Vec
    _transform: Transform

    @exported
    def point(self) -> Any:
        return pair_of(self._point)

    @exported
    def normal(self) -> Any:
        return pair_of(self._normal)

    @exported
    def pose(self) -> Any:
        return self._transform.position.x, self._transform.position.y, self._transform.angle


def described_hit(table: BodyTable, found: BodyHit) -> HitRecord:
    record, state, hit = HitRecord(), table.states[found.row], found.hit
    record.handle, record.traits, record.when = (
        table.handles[found.row],
        table.traits[found.row],
        hit.when + 0.0,
    )
    record._point, record._normal, record._transform = (
        hit.point,
        hit.normal,
        Transform(state.position, state.angle),
    )
    return record


def _described_hits(table: BodyTable) -> Any:
    _order_hits(table)
    hits: Any = []
    in_order = list[BodyHit]()
    for entry in _HIT_ORDER:
        in_order.append(_HITS[entry.item])
    for found in in_order:
        hits.append(described_hit(table, found))
    return hits


@exported
def cast_ray(
    table: BodyTable,
    query_filter: QueryFilter,
    x: float,
    y: float,
    dx: float,
    dy: float,
    length: float,
    skips_start: bool,
    wants_all: bool,
) -> Any:
    """The first hit or None, or a list of each body's first."""
    table.refresh()
    CORNERS.clear()
    if wants_all:
        _gather_ray_hits(table, query_filter, Vec(x, y), unit(Vec(dx, dy)), length, skips_start, True)
        return _described_hits(table)
    found = first_on_ray(table, query_filter, Vec(x, y), unit(Vec(dx, dy)), length, skips_start)
    return None if found.row < 0 else described_hit(table, found)


@exported
def cast_rays(
    table: BodyTable,
    query_filter: QueryFilter,
    packed_origins: Buffer,
    packed_directions: Buffer,
    packed_lengths: Buffer,
    skips_start: bool,
) -> Any:
    """The packed distances, ids, points and normals. A ray with no direction is a test of its origin."""
    origins, directions, lengths = list[Vec](), list[Vec](), list[float]()
    load(origins, Vec, "2d", packed_origins)
    load(directions, Vec, "2d", packed_directions)
    load(lengths, float, "d", packed_lengths)
    if not len(origins) == len(directions) == len(lengths):
        raise ValueError("the columns differ in length")
    table.refresh()
    CORNERS.clear()
    ids = list[Int64]()
    for ray in range(len(origins)):
        is_point = is_zero(directions[ray])
        direction = Vec(1.0, 0.0) if is_point else unit(directions[ray])
        found = first_on_ray(
            table, query_filter, origins[ray], direction, 0.0 if is_point else lengths[ray], skips_start
        )
        ids.append(-1 if found.row < 0 else table.members.ids[found.row])
        lengths[ray] = found.hit.when + 0.0
        origins[ray] = plus(found.hit.point, ZERO)
        directions[ray] = ZERO if is_point else plus(found.hit.normal, ZERO)
    return (
        dump(lengths, float, "d"),
        dump(ids, Int64, "q"),
        dump(origins, Vec, "2d"),
        dump(directions, Vec, "2d"),
    )


@exported
def cast_figure(
    table: BodyTable,
    query_filter: QueryFilter,
    figure: Figure,
    dx: float,
    dy: float,
    turn: float,
    pivot_x: float,
    pivot_y: float,
    skips_start: bool,
    wants_all: bool,
) -> Any:
    """As `cast_ray`, for a sweep."""
    table.refresh()
    CORNERS.clear()
    path = Path(Vec(pivot_x, pivot_y), Vec(dx, dy), turn)
    box, length = swept_box(figure.box, Path(path.pivot, ZERO, turn), 1.0), length_of(path.motion)
    hair, limit = 2.0 * LEEWAY * (tolerance_in(box) + TOLERANCE * length), 1.0
    scale, tie = length + (0.0 if turn == 0.0 else length_of(half_of(box))), 0.0
    _HITS.clear()
    for is_moving in range(2):
        index = table.members.movers if is_moving else table.members.statics
        direction = unit(path.motion) if length > 0.0 else Vec(1.0, 0.0)
        WALK.start(
            index, centre_of(box), plus(half_of(box), Vec(hair, hair)), direction, limit * length + tie
        )
        row = WALK.next_row(limit * length + tie)
        while row >= 0:
            if stops_rays(table, query_filter, row):
                become_body(COMPOSITE_B, table, row)
                hit = figure_hit(figure, path, COMPOSITE_B, skips_start)
                if hit.when < inf:
                    _HITS.append(BodyHit(row, hit))
                    if hit.when <= limit and not wants_all:
                        limit, tie = hit.when, tolerance_in(box) + TOLERANCE * hit.when * scale
            row = WALK.next_row(limit * length + tie)
    if wants_all:
        return _described_hits(table)
    found = _first_exposed(table, tie, scale)
    return None if found.row < 0 else described_hit(table, found)
