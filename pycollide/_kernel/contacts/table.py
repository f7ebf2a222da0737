"""The contact table: one record for each pair of pieces that are near, which lasts for as long as they are.

The solver, warm starting, islands, sleep, the rows that users read, snapshots and scenes all use these
records.
"""

from typing import NamedTuple

from pycollide._kernel.bodies.memory import IdPair, id_pair_precedes, same_id_pair
from pycollide._kernel.contacts.pair_rules import PairRule
from pycollide._kernel.dialect import Int64, inf
from pycollide._kernel.geometry.manifold import Manifold
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.vectors import ZERO, Vec


class Impulses(NamedTuple):
    first: float  # along the normal, at each point
    second: float
    tangent: float
    rolling: float  # an angular impulse


class ContactRecord(NamedTuple):
    manifold: Manifold  # from a dynamic body to a wall, or to a dynamic body with a higher id
    key_a: Int64  # of the two pieces; -1 for a way out of the whole shapes
    key_b: Int64
    is_glancing: bool


class BodyPair(NamedTuple):
    """Two bodies that are near, the lower id first, and where their contacts are."""

    ids: IdPair
    rows: Pair
    earlier: int  # its place in the table that this one was filled from, or -1
    first: int
    contacts: int
    walls: int  # how many its dynamic body met at once, any of which may hide a contact with another
    is_flipped: bool  # its contacts run from b to a
    is_convex: bool  # it was collided as two convex shapes, which `normal` parts by `separation`
    is_buried: bool  # the dynamic body is too deep in static ones for its contacts to show the way out
    rule: PairRule
    margin: float  # the speculative distance that its contacts were found with; negative if they were not
    separation: float  # no two of their pieces, with their skins, are nearer
    depth: float  # negative if they do not touch
    normal: Vec


NO_IMPULSES = Impulses(0.0, 0.0, 0.0, 0.0)


def is_loaded(forces: Impulses) -> bool:
    return forces.first + forces.second > 0.0


def scaled_impulses(impulses: Impulses, factor: float) -> Impulses:
    return Impulses(
        impulses.first * factor,
        impulses.second * factor,
        impulses.tangent * factor,
        impulses.rolling * factor,
    )


def unmeasured_pair(ids: IdPair, rows: Pair, rule: PairRule, first: int) -> BodyPair:
    return BodyPair(ids, rows, -1, first, 0, 0, False, False, False, rule, -1.0, -inf, -1.0, ZERO)


def blocking_rows(pair: BodyPair) -> Pair:
    """The rows in the order of its contacts, so that the first is dynamic."""
    return Pair(pair.rows.b, pair.rows.a) if pair.is_flipped else pair.rows


class ContactTable:
    """Owns the pairs, sorted by ids, and their contacts. A narrow phase fills a new one from the last."""

    pairs: list[BodyPair]
    contacts: list[ContactRecord]
    forces: list[Impulses]  # each contact's impulses over the step's length, kept to warm-start the next
    clock: Int64  # the body table's clock when it was filled
    has_buried: bool
    is_shared: bool  # with a snapshot, so it may not be filled again

    def __init__(self) -> None:
        self.pairs, self.contacts, self.forces = list[BodyPair](), list[ContactRecord](), list[Impulses]()
        self.clock, self.has_buried, self.is_shared = -1, False, False

    def clear(self, clock: Int64) -> None:
        self.pairs.clear()
        self.contacts.clear()
        self.forces.clear()
        self.clock, self.has_buried = clock, False

    def place_of(self, ids: IdPair) -> int:
        """-1 if the pair is not listed."""
        low, high = 0, len(self.pairs)
        while low < high:
            middle = low + (high - low) // 2
            if id_pair_precedes(self.pairs[middle].ids, ids):
                low = middle + 1
            else:
                high = middle
        return low if self.holds_at(low, ids) else -1

    def skip_to(self, place: int, ids: IdPair) -> int:
        """The first place from this one that does not come before a pair."""
        while place < len(self.pairs) and id_pair_precedes(self.pairs[place].ids, ids):
            place += 1
        return place

    def holds_at(self, place: int, ids: IdPair) -> bool:
        return place < len(self.pairs) and same_id_pair(self.pairs[place].ids, ids)

    def load_of(self, place: int) -> float:
        """The force along the normals that held a pair apart."""
        first, load = self.pairs[place].first, 0.0
        for index in range(first, first + self.pairs[place].contacts):
            load += self.forces[index].first + self.forces[index].second
        return load


def inherited_forces(
    contact: ContactRecord, old: ContactTable, forces: list[Impulses], place: int, guess: int
) -> Impulses:
    """The forces of the same pieces in an earlier table. `guess` is the contact's place in its pair."""
    first, count = old.pairs[place].first, old.pairs[place].contacts
    offset = guess if guess < count else 0
    for _ in range(count):
        index = first + offset
        if old.contacts[index].key_a == contact.key_a and old.contacts[index].key_b == contact.key_b:
            return carried_forces(contact.manifold, old, forces, index)
        offset = offset + 1 if offset + 1 < count else 0
    return NO_IMPULSES


def carried_forces(manifold: Manifold, old: ContactTable, forces: list[Impulses], index: int) -> Impulses:
    """The forces of an earlier contact, on the points that it has now.

    Points are in order along the contact, so their features matter only when their number grows.
    """
    held = forces[index]
    if manifold.points == 1:
        return Impulses(held.first + held.second, 0.0, held.tangent, held.rolling)
    if held.second == 0.0 and held.first > 0.0:
        was = old.contacts[index].manifold
        if was.first.feature == was.second.feature == manifold.second.feature != manifold.first.feature:
            return Impulses(0.0, held.first, held.tangent, held.rolling)
    return held
