"""Bodies named by their groups, and one by one."""

from typing import Any

from pycollide._kernel.dialect import Int64, exported
from pycollide._kernel.geometry.plane.sorting import Ranked, ranked_item, sort_ranked
from pycollide._kernel.motion.bodies.batches import Batch
from pycollide._kernel.search.roles import Role, is_among


class Choice:
    """Owns a set of groups, where None is all of them, and the ids of some bodies.

    Its user says what they mean.
    """

    groups: Any
    _ids: list[Ranked]

    def __init__(self, groups: Any) -> None:
        self.groups, self._ids = groups, list[Ranked]()

    @exported
    def take(self, batch: Batch, only_living: bool) -> None:
        for ticket in batch.tickets:
            if ticket.row >= 0 or not only_living:
                self._ids.append(Ranked(float(ticket.id), 0))
        sort_ranked(self._ids)

    def has_group(self, role: Role) -> bool:
        return is_among(role, self.groups)

    def has_body(self, body_id: Int64) -> bool:
        return ranked_item(self._ids, float(body_id)) >= 0

    def is_open(self) -> bool:
        return self.groups is None and len(self._ids) == 0

    def admits(self, role: Role, body_id: Int64) -> bool:
        """As a query's filter: in one of the groups, and not one of the bodies."""
        return self.has_group(role) and not self.has_body(body_id)
