"""Where each moving body would go in the next step if it met nothing, which decides what counts as near it.

It follows from the world's state alone, so a world that was saved and loaded finds the same contacts.
"""

from typing import NamedTuple

from pycollide._kernel.bodies.table import BodyTable
from pycollide._kernel.dialect import Int64, floor, resize
from pycollide._kernel.geometry.time_of_impact import Path, swept_box
from pycollide._kernel.math.boxes import NOWHERE, Box, box_between, box_sum, grown, tolerance_in
from pycollide._kernel.math.tolerances import LEEWAY, TOLERANCE
from pycollide._kernel.math.tuning import (
    MOST_SPECULATIVE,
    SEAM_SLACK,
    SKIN_SHARE,
    SKIN_TOLERANCES,
    SPECULATIVE_STEP,
)
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    ahead,
    bounded,
    bounded_vector,
    largest_part,
    length_of,
    minus,
    plus,
    scaled,
    turned,
)


class Prediction(NamedTuple):
    motion: Vec
    drift: Vec  # the same without gravity
    swing: float  # how far turning moves its surface
    min_extent: float
    skin: float
    box: Box  # holds its path, and a margin


_STANDING = Prediction(ZERO, ZERO, 0.0, 0.0, 0.0, NOWHERE)


def skin_of(reach: float, tolerance: float, motion: Vec) -> float:
    """For a dynamic body. A place on a long path is rounded more than its ends are."""
    far = min(TOLERANCE * largest_part(motion), 1024.0 * max(tolerance, TOLERANCE))
    return max(SKIN_TOLERANCES * max(tolerance, far, 1e-100), SKIN_SHARE * reach)


def box_along(box: Box, path: Path, time: float, swing: float, min_extent: float) -> Box:
    """Holds a body whose surface is at most `swing` from its pivot, from the start of a path until a time."""
    turned_by = abs(path.turn) * swing * time
    if turned_by > min_extent:
        return swept_box(box, path, time)
    return grown(box_sum(box, box_between(ZERO, scaled(path.motion, time))), turned_by)


def speculative_distance(a: Prediction, b: Prediction, min_extent: float, is_crowd: bool) -> float:
    """How near two bodies must be for the solver to know of them. Outside a crowd, sweeps find the rest."""
    if not is_crowd:
        return SEAM_SLACK * min_extent
    step, motion = SPECULATIVE_STEP * min_extent, minus(a.motion, b.motion)
    if abs(motion.x) + abs(motion.y) + a.swing + b.swing < 0.49 * step:
        return step  # as below, with no square root
    travel = length_of(motion) + a.swing + b.swing
    return step * floor(min(travel, MOST_SPECULATIVE * min_extent) / step + 1.5)


class Predictions:
    """Owns a prediction for each row."""

    table: BodyTable
    _of: list[Prediction]
    _changed_at: list[Int64]  # the clock when each row's skin last changed
    _made_at: Int64
    _rows: list[int]  # those that were moving at the latest `make`

    def __init__(self, table: BodyTable) -> None:
        self.table, self._of, self._changed_at = table, list[Prediction](), list[Int64]()
        self._rows, self._made_at = list[int](), -1

    def of(self, row: int) -> Prediction:
        return self._of[row]

    def is_unchanged(self, row: int, clock: Int64) -> bool:
        return max(self.table.places[row].changed_at, self._changed_at[row]) <= clock

    def make(self, gravity: Vec, dt: float, of_all: bool) -> None:
        """Unless `of_all`, only for the rows whose places have changed since the last time."""
        table, since = self.table, -1 if of_all else self._made_at
        resize(self._of, table.rows(), _STANDING)
        resize(self._changed_at, table.rows(), 0)
        for row in self._rows:
            if not table.members.movers.holds[row]:
                self._of[row] = _STANDING
        self._rows.clear()
        self._rows.extend(table.members.moving)
        table.clock += 1
        self._made_at = table.clock
        for row in table.members.moving:
            if table.places[row].changed_at <= since:
                continue
            prediction = self._predicted(row, gravity, dt)
            if prediction.skin != self._of[row].skin:
                self._changed_at[row] = table.clock
            self._of[row] = prediction

    def _predicted(self, row: int, gravity: Vec, dt: float) -> Prediction:
        table = self.table
        mass, state, place = table.proxies.mass_data_of(row), table.states[row], table.places[row]
        is_dynamic, velocity = mass.inverse_mass > 0.0, state.velocity
        if is_dynamic and not table.activities[row].is_asleep:
            velocity = ahead(velocity, gravity, mass.gravity_scale * dt)
        motion, turn = bounded_vector(scaled(velocity, dt)), bounded(state.spin * dt)
        skin = skin_of(place.reach, place.tolerance, motion) if is_dynamic else 0.0
        min_extent, pivot = (
            max(mass.min_extent, skin),
            plus(state.position, turned(mass.centre, place.rotation)),
        )
        box = box_along(table.members.boxes[row], Path(pivot, motion, turn), 1.0, mass.swing, min_extent)
        margin = (
            (SPECULATIVE_STEP * min_extent if is_dynamic else 0.0) + skin + 2.0 * LEEWAY * tolerance_in(box)
        )
        return Prediction(
            motion, scaled(state.velocity, dt), abs(turn) * mass.swing, min_extent, skin, grown(box, margin)
        )
