"""Groups: which bodies may touch, and which a query asks for."""

from typing import Any

from pycollide._kernel.broad_phase.methods import MOST_LAYERS
from pycollide._kernel.dialect import Int64, Public
from pycollide._kernel.math.sorting import Ranked, sort_ranked


class CollisionFilter:
    """A group and the groups that it admits, shared by all bodies that have both.

    It caches its latest comparison, because that needs look-ups in Python's sets.
    """

    group: Public[Any]
    admitted: Public[Any]  # a set of groups, or None for all
    serial: Int64
    is_open: bool
    avoids_its_own: bool
    partner: Int64  # the serial of the filter last compared with it
    meets_partner: bool
    crowd: int  # scratch for `assign_layers`: its index among the crowds, and then its layer

    def __init__(self, group: Any, admitted: Any, serial: Int64) -> None:
        self.group, self.admitted, self.serial = group, admitted, serial
        self.is_open = admitted is None
        self.avoids_its_own = not self.is_open and group not in admitted
        self.partner, self.meets_partner, self.crowd = -1, False, -1


def is_among(collision_filter: CollisionFilter, groups: Any) -> bool:
    """Whether the filter's group is one of `groups`, where None stands for all."""
    return groups is None or collision_filter.group in groups


def may_meet(a: CollisionFilter, b: CollisionFilter) -> bool:
    if a.is_open and b.is_open:
        return True
    if a.partner != b.serial:
        a.partner, a.meets_partner = b.serial, is_among(a, b.admitted) and is_among(b, a.admitted)
    return a.meets_partner


def assign_layers(
    rows: list[int], filters: list[CollisionFilter], layers: list[int], meets: list[int]
) -> None:
    """Give a layer to each of the largest crowds whose members do not collide with each other.

    No such layer is searched against itself. All other rows are in layer 0. `meets` gets a bit mask for each
    layer, as `search_layers` takes it.
    """
    crowds, samples = list[Ranked](), list[int]()
    layers.clear()
    meets.clear()
    for row in rows:
        if filters[row].avoids_its_own:
            filters[row].crowd = -1
    for row in rows:
        collision_filter = filters[row]
        if collision_filter.avoids_its_own:
            if collision_filter.crowd < 0:
                collision_filter.crowd = len(crowds)
                crowds.append(Ranked(0.0, row))
            crowds[collision_filter.crowd] = Ranked(crowds[collision_filter.crowd].rank - 1.0, row)
    if len(crowds) == 0:
        return
    sort_ranked(crowds)
    for crowd in crowds:
        filters[crowd.item].crowd = len(samples) + 1 if len(samples) + 1 < MOST_LAYERS else 0
        if len(samples) + 1 < MOST_LAYERS:
            samples.append(crowd.item)
    for row in rows:
        layers.append(filters[row].crowd if filters[row].avoids_its_own else 0)
    meets.append((1 << MOST_LAYERS) - 1)
    for sample in samples:
        met = 1
        for other in range(len(samples)):
            met |= 2 << other if may_meet(filters[sample], filters[samples[other]]) else 0
        meets.append(met)
