"""Bodies named by their groups, and one by one."""

from typing import Any

from pycollide._kernel.bodies.batches import Batch
from pycollide._kernel.broad_phase.filters import CollisionFilter, is_among
from pycollide._kernel.dialect import Int64, exported
from pycollide._kernel.math.sorting import Ranked, ranked_item, sort_ranked


class QueryFilter:
    """A set of groups, where None is all of them, and the ids of some bodies.

    For a query, they are the groups to find and the bodies to leave out. For a character's `push`, they are
    the groups that give way.
    """

    groups: Any
    _ids: list[Ranked]

    def __init__(self, groups: Any) -> None:
        self.groups, self._ids = groups, list[Ranked]()

    @exported
    def take(self, batch: Batch, only_living: bool) -> None:
        for handle in batch.handles:
            if handle.row >= 0 or not only_living:
                self._ids.append(Ranked(float(handle.id), 0))
        sort_ranked(self._ids)

    def has_group(self, collision_filter: CollisionFilter) -> bool:
        return is_among(collision_filter, self.groups)

    def has_body(self, body_id: Int64) -> bool:
        return ranked_item(self._ids, float(body_id)) >= 0

    def is_open(self) -> bool:
        return self.groups is None and len(self._ids) == 0

    def admits(self, collision_filter: CollisionFilter, body_id: Int64) -> bool:
        """As a query's filter: in one of the groups, and not one of the bodies."""
        return self.has_group(collision_filter) and not self.has_body(body_id)
