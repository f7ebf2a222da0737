"""The rows of a step: the pairs that touch at its end, and those that met or pressed on the way."""

from typing import NamedTuple

from pycollide._kernel.bodies.memory import IdPair, has_id_pair
from pycollide._kernel.bodies.table import BodyTable
from pycollide._kernel.bodies.traits import DYNAMIC, Transform, point_velocity
from pycollide._kernel.broad_phase.found import order_by_ids, precedes_by_ids
from pycollide._kernel.contacts.detection import NOT_TOUCHING, UNMEASURED, Detector, Summary
from pycollide._kernel.contacts.frames import MEASURED, Frame, Row
from pycollide._kernel.contacts.predictions import Predictions
from pycollide._kernel.contacts.table import BodyPair, ContactTable, blocking_rows
from pycollide._kernel.dialect import resize
from pycollide._kernel.geometry.manifold import narrowest
from pycollide._kernel.math.sorting import Pair, Ranked
from pycollide._kernel.math.tuning import LINEAR_SLOP
from pycollide._kernel.math.vectors import Vec, bounded, distance_between, dot, minus, opposite, same

# How a pair met. Of several for one pair, the row tells of the first kind, at its earliest.
OVERLAPPED = 0  # at the start, and was pushed apart
STRUCK = 1
TOUCHED_AT_START = 2  # and nothing blocked
PRESSED = 3
PASSED = 4


class Meeting(NamedTuple):
    kind: int
    time: float
    is_swept: bool  # whether either was fast
    summary: Summary
    impulse: float
    speed: float
    a: Transform
    b: Transform


class _Pressure(NamedTuple):
    """What the solver applied to one of the contact table's pairs."""

    impulse: float
    speed: float


_NO_PRESSURE = _Pressure(0.0, 0.0)


def summary_of_pair(pair: BodyPair) -> Summary:
    if pair.depth < 0.0:
        return NOT_TOUCHING
    return Summary(pair.depth, pair.normal, MEASURED) if pair.is_convex else UNMEASURED


def _nearest_normal(contacts: ContactTable, pair: BodyPair) -> Vec:
    """The normal of a pair's nearest contact, from a to b."""
    if pair.is_convex:
        return pair.normal
    nearest = contacts.contacts[pair.first].manifold
    for index in range(pair.first + 1, pair.first + pair.contacts):
        if narrowest(contacts.contacts[index].manifold) < narrowest(nearest):
            nearest = contacts.contacts[index].manifold
    return opposite(nearest.normal) if pair.is_flipped else nearest.normal


class Report:
    """Owns the impulses and the meetings of a step, until they become rows."""

    table: BodyTable
    detector: Detector
    predictions: Predictions
    _start: ContactTable
    _pressures: list[_Pressure]  # for its pairs
    _lasts: list[bool]  # for the same: whether each still has contacts at the end
    _pairs: list[Pair]
    _meetings: list[Meeting]
    _order: list[Ranked]
    _taken: int

    def __init__(self, detector: Detector, predictions: Predictions) -> None:
        self.table, self.detector, self.predictions = detector.table, detector, predictions
        self._pressures, self._lasts = list[_Pressure](), list[bool]()
        self._pairs, self._meetings, self._order = list[Pair](), list[Meeting](), list[Ranked]()

    def clear(self) -> None:
        self._pairs.clear()
        self._meetings.clear()

    def begin(self, start: ContactTable) -> None:
        self._start = start
        self._pressures.clear()
        resize(self._pressures, len(start.pairs), _NO_PRESSURE)

    def press(self, place: int, impulse: float, speed: float) -> None:
        pressure = self._pressures[place]
        self._pressures[place] = _Pressure(pressure.impulse + impulse, max(pressure.speed, speed))

    def was_pressed(self, rows: Pair) -> bool:
        ids = self.table.members.ids
        place = self._start.place_of(IdPair(min(ids[rows.a], ids[rows.b]), max(ids[rows.a], ids[rows.b])))
        return place >= 0 and self._start.load_of(place) > 0.0

    def note(self, rows: Pair, meeting: Meeting) -> None:
        if self.table.members.ids[rows.a] > self.table.members.ids[rows.b]:
            summary = Summary(meeting.summary.depth, opposite(meeting.summary.normal), meeting.summary.source)
            rows = Pair(rows.b, rows.a)
            meeting = meeting._replace(summary=summary, a=meeting.b, b=meeting.a)
        self._pairs.append(rows)
        self._meetings.append(meeting)

    def note_as_posed(self, rows: Pair, kind: int, summary: Summary, impulse: float, speed: float) -> None:
        """Note a meeting, with the bodies where the table has them."""
        a, b = self.table.transform_of(rows.a), self.table.transform_of(rows.b)
        self.note(rows, Meeting(kind, 0.0, False, summary, impulse, speed, a, b))

    def fill(self, frame: Frame, end: ContactTable, before: Frame, dt: float, rests: bool) -> None:
        """Add the rows of the step. `rests` says whether pairs keep a resting overlap, as under gravity."""
        ids = self.table.members.ids
        self._note_parted(end)
        order_by_ids(self._pairs, ids, self._order)
        self._taken = 0
        frame.make_room(len(before.rows), len(before.seats))
        for place in range(len(end.pairs)):
            pair, pressure = end.pairs[place], _NO_PRESSURE
            while self._taken < len(self._order) and precedes_by_ids(self._next_pair(), pair.rows, ids):
                self._add_met(frame, before, NOT_TOUCHING, _NO_PRESSURE)
            summary = summary_of_pair(pair)
            if pair.contacts > 0:
                if pair.earlier >= 0:
                    pressure = self._pressures[pair.earlier]
                if pressure.impulse == 0.0 and self.table.activities[blocking_rows(pair).a].is_asleep:
                    pressure = _Pressure(end.load_of(place) * dt, 0.0)
                if summary.depth < 0.0 and (pressure.impulse > 0.0 or (rests and self._is_resting(pair))):
                    summary = Summary(0.0, _nearest_normal(end, pair), MEASURED)
            if self._is_next(pair.rows):
                self._add_met(frame, before, summary, pressure)
            elif summary.depth >= 0.0:
                self.detector.add_row(
                    frame, pair.rows, summary, bounded(pressure.impulse), bounded(pressure.speed)
                )
        while self._taken < len(self._order):
            self._add_met(frame, before, NOT_TOUCHING, _NO_PRESSURE)

    def _is_resting(self, pair: BodyPair) -> bool:
        """Bodies at rest side by side would otherwise begin and end their contact at every tremor."""
        rows = blocking_rows(pair)
        a, b = self.predictions.of(rows.a), self.predictions.of(rows.b)
        is_mutual = self.table.proxies.of[rows.b].kind == DYNAMIC
        rest = LINEAR_SLOP * (min(a.min_extent, b.min_extent) if is_mutual else a.min_extent)
        return pair.separation < rest and distance_between(a.drift, b.drift) + a.swing + b.swing < rest

    def _note_parted(self, end: ContactTable) -> None:
        """A pair that pressed has a row, even if it has lost its contacts since."""
        start, lasts = self._start, self._lasts
        lasts.clear()
        resize(lasts, len(start.pairs), False)
        for place in range(len(end.pairs)):
            if end.pairs[place].earlier >= 0:
                lasts[end.pairs[place].earlier] = end.pairs[place].contacts > 0
        for place in range(len(start.pairs)):
            pressure = self._pressures[place]
            if (pressure.impulse > 0.0) & (not lasts[place]):
                summary = Summary(0.0, _nearest_normal(start, start.pairs[place]), MEASURED)
                self.note_as_posed(
                    start.pairs[place].rows, PRESSED, summary, pressure.impulse, pressure.speed
                )

    def _next_pair(self) -> Pair:
        return self._pairs[self._order[self._taken].item]

    def _is_next(self, rows: Pair) -> bool:
        return (
            self._taken < len(self._order) and self._next_pair().a == rows.a and self._next_pair().b == rows.b
        )

    def _add_met(self, frame: Frame, before: Frame, summary: Summary, pressure: _Pressure) -> None:
        """One row for all the meetings of the next pair. `summary` is how it ends the step."""
        pair, best = self._next_pair(), self._meetings[self._order[self._taken].item]
        impulse, speed = pressure.impulse, pressure.speed
        while self._is_next(pair):
            meeting = self._meetings[self._order[self._taken].item]
            is_earlier = meeting.time < best.time or (
                meeting.time == best.time and meeting.impulse > best.impulse
            )
            best = meeting if meeting.kind < best.kind or (meeting.kind == best.kind and is_earlier) else best
            impulse, speed = bounded(impulse + meeting.impulse), bounded(max(speed, meeting.speed))
            self._taken += 1
        is_hit = best.is_swept and best.time > 0.0 and best.kind != PRESSED
        if summary.depth >= 0.0 and not (is_hit or best.kind == OVERLAPPED):
            self.detector.add_row(frame, pair, summary, impulse, speed)
        elif best.kind == PRESSED:
            self.detector.add_row(frame, pair, best.summary, impulse, speed)
        elif best.kind != TOUCHED_AT_START or not has_id_pair(
            before.id_pairs, self.detector.id_pair_of(pair)
        ):
            a = frame.seat_body(pair.a, best.a)
            b = frame.seat_body(pair.b, best.b)
            time, summary = best.time if best.is_swept else 1.0, best.summary
            frame.id_pairs.append(self.detector.id_pair_of(pair))
            frame.rows.append(Row(a, b, summary.depth, summary.normal, time, impulse, speed, summary.source))

    def add_speeds(self, frame: Frame) -> None:
        """For the pairs that began to touch with no impulse and no sweep, as a slow body enters a sensor."""
        for index in range(len(frame.rows)):
            row = frame.rows[index]
            if frame.began[index] and row.impulse == 0.0 and row.speed == 0.0:
                a, b = frame.seats[row.a].row, frame.seats[row.b].row
                is_turning = self.predictions.of(a).swing + self.predictions.of(b).swing > 0.0
                if is_turning or not same(self.predictions.of(a).drift, self.predictions.of(b).drift):
                    points = frame.points_of(index) if is_turning else list[Vec]()
                    point = points[0] if len(points) > 0 else self.table.places[a].centre
                    traits, states = self.table.traits, self.table.states
                    relative = minus(
                        point_velocity(traits[a], states[a], point),
                        point_velocity(traits[b], states[b], point),
                    )
                    speed = bounded(max(dot(relative, frame.measured(index).normal), 0.0))
                    frame.rows[index] = frame.rows[index]._replace(speed=speed)
