"""Keeps the pair list valid: when to mend it, when to build another, and when to have a worker do so."""

from typing import Any

from pycollide._kernel.broad_phase.filters import assign_layers
from pycollide._kernel.broad_phase.found import refuse_too_many_pairs
from pycollide._kernel.broad_phase.members import Members
from pycollide._kernel.broad_phase.methods import AUTO
from pycollide._kernel.broad_phase.pair_list import PairList
from pycollide._kernel.dialect import Buffer, Public, dump, exported, load
from pycollide._kernel.math.boxes import Box
from pycollide._kernel.math.sorting import Pair

_FRAMES_A_LIST = 8
_STRAY_SHARE = 8  # past one row in this many, a new list is cheaper than mending
_FEW_STRAYS = 16
_FRAMES_TO_SETTLE = 32
_LOOSEST = 2  # listed pairs for each near one, in a list that has lasted so long
_HEAVY = 3000  # the moving rows from which a worker is asked for help
_LONGEST_LEAD = 12  # the most frames by which a job is started before the list runs out
_PATIENCE = 120  # frames to wait for a reply before asking again


class Upkeep:
    """Owns the list in use, and the one that a worker may be filling."""

    method: Public[int]
    replies: Public[int]
    is_waiting: Public[bool]  # a job is out
    members: Members
    current: PairList
    _is_true: bool  # whether `current` can be used at all
    _coming: PairList
    _frames: int  # shrinks while motion is too wild for enlarged boxes to last
    _lead: int  # how many frames before a list runs out the next is asked for
    _has_reply: bool
    _reply: list[Pair]

    def __init__(self, members: Members) -> None:
        self.members, self.method, self.replies = members, AUTO, 0
        self._frames, self._lead, self._reply = _FRAMES_A_LIST, 4, list[Pair]()
        self.current = self._coming = PairList(members, 0)
        self._is_true = self.is_waiting = self._has_reply = False

    @exported
    def use(self, method: int) -> None:
        self.method, self._is_true, self.is_waiting, self._has_reply = method, False, False, False

    def make_room(self, rows: int) -> None:
        self.current.make_room(rows)
        self._coming.make_room(rows)

    def invalidate(self, row: int) -> None:
        self.current.invalidate(row)
        if self.is_waiting:
            self._coming.invalidate(row)

    def update(self, is_new_frame: bool) -> None:
        """Bring `current` up to date with the boxes: take a worker's reply, mend it or rebuild it."""
        self.members.settle()
        if is_new_frame:
            self.current.age += 1
            self._coming.age += 1 if self.is_waiting else 0
            self.is_waiting = self.is_waiting and self._coming.age <= _PATIENCE
        # The list counts as invalid meanwhile, in case memory runs out part of the way through.
        was_true, self._is_true = self._is_true, False
        if not (self._takes_reply() or (was_true and self._mends(self.current))):
            self._rebuild(was_true)
        self._is_true = True

    def list_near_pairs(self, near: list[Pair]) -> None:
        """Also gives up a list that was made for bodies which have since slowed down."""
        current = self.current
        current.near_pairs(near)
        is_loose = current.size() > _LOOSEST * len(near) + len(current.rows) // 4
        if is_loose and current.age > _FRAMES_TO_SETTLE and not self.is_waiting:
            self.members.forget_paces()
            self._is_true = False

    def _takes_reply(self) -> bool:
        if not (self._has_reply and self.is_waiting):
            return False
        coming, reply = self._coming, self._reply
        self._has_reply, self.is_waiting, self._reply, self._coming = False, False, list[Pair](), self.current
        self._lead = max(self._lead - 1, min(coming.age + 1, _LONGEST_LEAD))
        if not (coming.fill(reply) and self._mends(coming)):
            return False
        self.current = self._coming = coming
        self._frames = min(2 * self._frames + 1, _FRAMES_A_LIST)
        return True

    def _mends(self, pairs: PairList) -> bool:
        pairs.find_strays()
        strays = len(pairs.strays)
        if strays == 0:
            return True
        if _STRAY_SHARE * (strays + pairs.evictions) > 2 * len(pairs.rows):
            return False
        # Once a list's time is up, the first strays are followed by ever more.
        is_spent = pairs.age > pairs.frames > 0 and strays > _FEW_STRAYS and not self.is_waiting
        return not is_spent and pairs.mend()

    def _rebuild(self, was_true: bool) -> None:
        if was_true:
            wasted = self.current.age <= 1 and self.current.frames > 0
            self._frames = self._frames // 2 if wasted else min(2 * self._frames + 1, _FRAMES_A_LIST)
        while True:
            fresh = PairList(self.members, self._frames)
            fresh.begin()
            self.current = fresh
            if not self.is_waiting:
                self._coming = fresh
            if fresh.search(self.method):
                return
            if self._frames == 0:
                refuse_too_many_pairs()
            self._frames = 0  # the limit is on the scene, and not on the enlarged boxes

    @exported
    def wants_help(self) -> bool:
        due = self.current.age + self._lead > self.current.frames
        return (
            self._is_true
            and due
            and len(self.current.rows) >= _HEAVY
            and self._frames > 0
            and not self.is_waiting
        )

    def begin_job(self) -> Any:
        """Start the next list, and return what a worker searches: packed boxes, layers and layer masks."""
        coming, layers, meets = (
            PairList(self.members, max(self._frames, 2 * self._lead - 1)),
            list[int](),
            list[int](),
        )
        coming.begin()
        assign_layers(coming.rows, self.members.filters, layers, meets)
        job = dump(coming.boxes, Box, "4d"), dump(layers, int, "i"), dump(meets, int, "i")
        self._coming, self.is_waiting, self._has_reply = coming, True, False
        return job

    @exported
    def receive(self, packed: Buffer) -> None:
        """Take a worker's reply: the packed pairs of the job that is out, or None if there were too many."""
        self.replies += 1
        if packed is None or not self.is_waiting:
            self.is_waiting = False
            return
        load(self._reply, Pair, "2i", packed)
        for pair in self._reply:
            if not 0 <= pair.a < pair.b < len(self._coming.rows):
                raise ValueError("the reply names a box that the job did not have")
        self._has_reply = True
