"""Where the sleeping bodies are, so that a write can find those that it must wake."""

from pycollide._kernel.bodies.proxies import ShapeProxy, bounds_of_proxy
from pycollide._kernel.bodies.traits import State
from pycollide._kernel.broad_phase.row_index import RowIndex
from pycollide._kernel.dialect import resize
from pycollide._kernel.math.affine import Pose
from pycollide._kernel.math.boxes import NOWHERE, Box, grown, tolerance_in
from pycollide._kernel.math.trigonometry import rotation_of
from pycollide._kernel.math.tuning import SEAM_SLACK, SKIN_TOLERANCES


def reached_box(proxy: ShapeProxy, state: State) -> Box:
    """A body's bounds, grown to touch whatever it may rest on or hold up."""
    box = bounds_of_proxy(proxy, Pose(state.position, rotation_of(state.angle)))
    return grown(box, SEAM_SLACK * proxy.reach + 2.0 * SKIN_TOLERANCES * tolerance_in(box))


class Sleepers:
    """Owns an index of the sleeping rows' boxes."""

    _index: RowIndex
    _found: list[int]

    def __init__(self) -> None:
        self._index, self._found = RowIndex(list[Box]()), list[int]()

    def put(self, row: int, box: Box, rows: int) -> None:
        """Add a row of a table that has so many, or give it a new box."""
        if row >= len(self._index.boxes):  # a world in which nothing sleeps does without these columns
            self._index.make_room(rows)
            resize(self._index.boxes, rows, NOWHERE)
        self._index.boxes[row] = box
        self._index.hold(row, True)

    def drop(self, row: int) -> None:
        self._index.boxes[row] = NOWHERE
        self._index.hold(row, False)

    def touching(self, box: Box) -> list[int]:
        """The next call reuses the list."""
        self._found.clear()
        self._index.find_touching(box, self._found)
        return self._found
