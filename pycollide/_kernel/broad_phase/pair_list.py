"""The kept pair list: the pairs whose enlarged boxes touch. It holds while each row stays in its box."""

from pycollide._kernel.broad_phase.filters import assign_layers
from pycollide._kernel.broad_phase.found import MOST_PAIRS, lower_id_first, merge_by_ids, sort_by_ids
from pycollide._kernel.broad_phase.hierarchy import pairs_between
from pycollide._kernel.broad_phase.members import Members
from pycollide._kernel.broad_phase.methods import search_layers
from pycollide._kernel.dialect import reserve, resize
from pycollide._kernel.math.boxes import NOWHERE, Box, boxes_touch, encloses
from pycollide._kernel.math.sorting import Pair

# Where a list has a row's pairs.
_LISTED = 0  # in the main list
_EVICTED = 1  # in the short list, as it has been looked up again
_STRAY = 2  # nowhere: it has left its box or changed, and must be looked up again


class PairList:
    """Owns the enlarged boxes, the main list of their pairs, and a short list for rows looked up since."""

    members: Members
    frames: int  # how long it is meant to last
    age: int
    evictions: int
    strays: list[int]
    rows: list[int]  # the moving rows when it was begun, by id
    boxes: list[Box]  # those rows' enlarged boxes, kept until the list is filled
    _fat_boxes: list[Box]  # each row's enlarged box
    _standing: list[int]
    _main: list[Pair]
    _extra: list[Pair]
    _near_extra: list[Pair]

    def __init__(self, members: Members, frames: int) -> None:
        self.members, self.frames, self.age, self.evictions = members, frames, 0, 0
        self.strays, self.rows, self.boxes = list[int](), list[int](), list[Box]()
        self._fat_boxes, self._standing = list[Box](), list[int]()
        self._main, self._extra, self._near_extra = list[Pair](), list[Pair](), list[Pair]()

    def begin(self) -> None:
        """Enlarge the moving rows' boxes."""
        members = self.members
        self.make_room(len(members.boxes))
        self.rows.extend(members.moving)
        reserve(self.boxes, len(self.rows))
        members.judge_pace()
        for row in self.rows:
            self._fat_boxes[row] = members.enlarged(row, self.frames)
            self.boxes.append(self._fat_boxes[row])

    def make_room(self, rows: int) -> None:
        resize(self._fat_boxes, rows, NOWHERE)
        resize(self._standing, rows, _LISTED)
        reserve(self.strays, rows)

    def size(self) -> int:
        return len(self._main) + len(self._extra)

    def invalidate(self, row: int) -> None:
        """Mark a row as a stray, whose listed pairs no longer count."""
        if self._standing[row] != _STRAY:
            self.evictions += 1 if self._standing[row] == _LISTED else 0
            self._standing[row] = _STRAY
            self.strays.append(row)

    def search(self, method: int) -> bool:
        """Fill the list here and now. False if there are too many pairs."""
        layers, meets, pairs = list[int](), list[int](), list[Pair]()
        assign_layers(self.rows, self.members.filters, layers, meets)
        search_layers(self.boxes, layers, meets, method, pairs)
        return len(pairs) <= MOST_PAIRS and self.fill(pairs)

    def fill(self, pairs: list[Pair]) -> bool:
        """Take the sorted pairs of `boxes`, and add each row's static neighbours."""
        kept, with_statics, standing = 0, list[Pair](), self._standing
        for pair in pairs:
            a, b = self.rows[pair.a], self.rows[pair.b]
            if standing[a] + standing[b] == _LISTED and self.members.may_touch(a, b):
                pairs[kept] = Pair(a, b)
                kept += 1
        del pairs[kept:]
        for row in self.rows:
            if standing[row] == _LISTED and not self._add_statics(row, with_statics):
                return False
        sort_by_ids(with_statics, self.members.ids)
        merge_by_ids(pairs, with_statics, self.members.ids)
        self._main, self.boxes = pairs, list[Box]()
        return True

    def _add_statics(self, row: int, pairs: list[Pair]) -> bool:
        """Append a row's pairs with static rows, but for strays, which `mend` pairs from their own side."""
        members = self.members
        if members.static_count == 0:
            return True
        _NEAR_ROWS.clear()
        members.statics.find_touching(self._fat_boxes[row], _NEAR_ROWS)
        for other in _NEAR_ROWS:
            if self._standing[other] != _STRAY and members.may_touch(row, other):
                pairs.append(lower_id_first(row, other, members.ids))
        return len(pairs) <= MOST_PAIRS

    def find_strays(self) -> None:
        boxes, fat_boxes = self.members.boxes, self._fat_boxes
        for row in self.members.moving:
            if not encloses(fat_boxes[row], boxes[row]):
                self.invalidate(row)

    def mend(self) -> bool:
        """Look the strays up on the spot. False if there are too many pairs."""
        members, extra, seekers, boxes = self.members, list[Pair](), list[int](), list[Box]()
        for pair in self._extra:
            if self._standing[pair.a] != _STRAY and self._standing[pair.b] != _STRAY:
                extra.append(pair)
        for row in self.strays:
            if members.movers.holds[row]:
                self._fat_boxes[row] = members.enlarged(row, self.frames)
                if not self._add_statics(row, extra):
                    return False
            if members.movers.holds[row] or members.statics.holds[row]:
                seekers.append(row)
                boxes.append(self._fat_boxes[row] if members.movers.holds[row] else members.boxes[row])
        if len(seekers) > 0 and not self._add_movers(seekers, boxes, extra):
            return False
        sort_by_ids(extra, members.ids)
        self._extra = extra
        for row in self.strays:
            self._standing[row] = _EVICTED
        self.strays.clear()
        return True

    def _add_movers(self, seekers: list[int], boxes: list[Box], extra: list[Pair]) -> bool:
        members, others, found = self.members, list[Box](), list[Pair]()
        reserve(others, len(members.moving))
        for row in members.moving:
            others.append(self._fat_boxes[row])
        pairs_between(boxes, others, found)
        for pair in found:
            seeker, other = seekers[pair.a], members.moving[pair.b]
            is_once = self._standing[other] != _STRAY or seeker < other or members.statics.holds[seeker]
            if is_once and members.may_touch(seeker, other):
                extra.append(lower_id_first(seeker, other, members.ids))
        return len(found) <= MOST_PAIRS

    def near_pairs(self, near: list[Pair]) -> None:
        """Fill `near` with the listed pairs whose true boxes touch, lower id first and sorted by ids."""
        boxes, standing, main, count = self.members.boxes, self._standing, self._main, 0
        near.clear()
        resize(_TOUCHES, _BATCH, False)
        for first in range(0, len(main), _BATCH):
            # No read here waits for an earlier one, so their cache misses overlap.
            size = min(_BATCH, len(main) - first)
            for offset in range(size):
                _TOUCHES[offset] = boxes_touch(boxes[main[first + offset].a], boxes[main[first + offset].b])
            # Writing every pair and counting only the good ones leaves no branch to guess.
            resize(near, count + size, Pair(0, 0))
            for offset in range(size):
                near[count] = main[first + offset]
                count += _TOUCHES[offset]
        del near[count:]
        if self.evictions > 0:
            count = 0
            for pair in near:
                if standing[pair.a] + standing[pair.b] == _LISTED:
                    near[count] = pair
                    count += 1
            del near[count:]
        self._near_extra.clear()
        for pair in self._extra:
            if boxes_touch(boxes[pair.a], boxes[pair.b]):
                self._near_extra.append(pair)
        merge_by_ids(near, self._near_extra, self.members.ids)


_BATCH = 128
_NEAR_ROWS = list[int]()
_TOUCHES = list[bool]()
