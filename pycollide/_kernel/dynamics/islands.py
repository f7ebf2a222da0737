"""Islands: the sets of dynamic bodies that contacts and joints connect. Each is solved and sleeps as one."""

from typing import NamedTuple

from pycollide._kernel.contacts.table import BodyPair, ContactTable, blocking_rows
from pycollide._kernel.dialect import resize
from pycollide._kernel.dynamics.context import GROUND, StepContext
from pycollide._kernel.dynamics.joints.articulations import Articulations
from pycollide._kernel.math.sorting import Pair, find_root, make_sets, merge_sets
from pycollide._kernel.math.tuning import SMALL_ISLAND


class Island(NamedTuple):
    """Stretches of the lists of bodies and of pairs."""

    first_body: int
    end_body: int
    first_pair: int
    end_pair: int
    mass: float
    is_driven: bool  # something moves against it that it does not hold, so it may not sleep


class _Link(NamedTuple):
    """An edge of the contact graph: a pair that has contacts."""

    pair: int  # its place in the contact table
    slots: Pair  # the first is dynamic


_NO_ISLAND = Island(0, 0, 0, 0, 0.0, False)


def is_pile(island: Island) -> bool:
    return island.end_body - island.first_body > SMALL_ISLAND


class Islands:
    """Owns the islands that are awake, in the order of their lowest ids."""

    context: StepContext
    articulations: Articulations
    awake: list[Island]
    bodies: list[int]  # slots
    pairs: list[int]  # places in the contact table, of the pairs that have contacts
    _leaders: list[int]  # of a union-find over the slots
    _numbers: list[int]  # each slot's place in `awake`, or -1
    _is_stirred: list[bool]
    _links: list[_Link]

    def __init__(self, context: StepContext) -> None:
        self.context, self.awake, self.bodies, self.pairs = context, list[Island](), list[int](), list[int]()
        self._leaders, self._numbers, self._is_stirred = list[int](), list[int](), list[bool]()
        self.articulations, self._links = Articulations(context), list[_Link]()

    def of(self, slot: int) -> Island:
        """An empty one for a body that was asleep when they were built, or that is not dynamic."""
        return self.awake[self._numbers[slot]] if self._numbers[slot] >= 0 else _NO_ISLAND

    def number_of(self, slot: int) -> int:
        return self._numbers[slot]

    def drive(self, slot: int) -> None:
        number = self._numbers[slot]
        self.awake[number] = self.awake[number]._replace(is_driven=True)

    def build(self, contacts: ContactTable) -> None:
        """Also wakes each island that has a body awake, or that something is about to meet."""
        context = self.context
        make_sets(self._leaders, context.count)
        self._is_stirred.clear()
        resize(self._is_stirred, context.count, False)
        self._link_pairs(contacts)
        self.articulations.build()
        for ends in self.articulations.ends:
            if context.bodies[ends.a].is_dynamic and context.bodies[ends.b].is_dynamic:
                merge_sets(self._leaders, ends.a, ends.b)
            elif context.bodies[ends.a].is_driven or context.bodies[ends.b].is_driven:
                self._is_stirred[ends.a] = True
                self._is_stirred[ends.b] = True
        self._number_bodies()
        self._list_pairs()
        for ends in self.articulations.ends:
            if context.bodies[ends.a].is_driven or context.bodies[ends.b].is_driven:
                self.drive(ends.a if context.bodies[ends.a].is_dynamic else ends.b)

    def _link_pairs(self, contacts: ContactTable) -> None:
        context, links, count = self.context, self._links, 0
        resize(links, len(contacts.pairs), _Link(0, Pair(GROUND, GROUND)))
        for place in range(len(contacts.pairs)):
            rows = blocking_rows(contacts.pairs[place])
            links[count] = _Link(place, Pair(context.slot_of(rows.a), context.slot_of(rows.b)))
            count += contacts.pairs[place].contacts > 0
        del links[count:]
        for link in links:
            if context.bodies[link.slots.b].is_dynamic:
                merge_sets(self._leaders, link.slots.a, link.slots.b)
        for place in range(len(contacts.pairs) if context.table.sleeper_count > 0 else 0):
            if contacts.pairs[place].rule.blocks:
                self._stir_if_meeting(contacts.pairs[place])

    def _stir_if_meeting(self, pair: BodyPair) -> None:
        context, rows = self.context, blocking_rows(pair)
        a, b = context.slot_of(rows.a), context.slot_of(rows.b)
        is_active = context.bodies[b].is_driven or (
            context.bodies[b].is_dynamic and context.bodies[a].is_awake != context.bodies[b].is_awake
        )
        if is_active and (pair.contacts > 0 or context.approach_of(pair) >= pair.separation):
            self._is_stirred[a] = True
            self._is_stirred[b] = True

    def _number_bodies(self) -> None:
        context, numbers, awake = self.context, self._numbers, self.awake
        numbers.clear()
        awake.clear()
        resize(numbers, context.count, -1)
        for slot in range(1, context.count):
            if context.bodies[slot].is_awake or self._is_stirred[slot]:
                self._is_stirred[find_root(self._leaders, slot)] = True
        for slot in range(1, context.count):
            leader = find_root(self._leaders, slot)
            if context.bodies[slot].is_dynamic and self._is_stirred[leader]:
                if leader == slot:
                    numbers[slot] = len(awake)
                    awake.append(_NO_ISLAND)
                numbers[slot] = numbers[leader]
                if not context.bodies[slot].is_awake:
                    context.wake(slot)
                island, inverse_mass = awake[numbers[slot]], context.bodies[slot].inverse_mass
                awake[numbers[slot]] = awake[numbers[slot]]._replace(
                    end_body=island.end_body + 1,
                    mass=island.mass + (1.0 / inverse_mass if inverse_mass > 0.0 else 0.0),
                )
        total = 0
        for number in range(len(awake)):
            size = awake[number].end_body
            awake[number] = awake[number]._replace(first_body=total, end_body=total)
            total += size
        resize(self.bodies, total, 0)
        for slot in range(1, context.count):
            if numbers[slot] >= 0:
                end = awake[numbers[slot]].end_body
                self.bodies[end] = slot
                awake[numbers[slot]] = awake[numbers[slot]]._replace(end_body=end + 1)

    def _list_pairs(self) -> None:
        """A counting sort of the links by their islands."""
        awake, numbers, total = self.awake, self._numbers, 0
        for link in self._links:
            number = numbers[link.slots.a]
            if number >= 0:
                awake[number] = awake[number]._replace(end_pair=awake[number].end_pair + 1)
        for number in range(len(awake)):
            size = awake[number].end_pair
            awake[number] = awake[number]._replace(first_pair=total, end_pair=total)
            total += size
        resize(self.pairs, total, 0)
        for link in self._links:
            number = numbers[link.slots.a]
            if number >= 0:
                end = awake[number].end_pair
                self.pairs[end] = link.pair
                awake[number] = awake[number]._replace(end_pair=end + 1)
