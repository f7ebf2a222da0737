"""The skyline LDL factorisation of an articulation's matrix, two rows at a time.

Each pair of rows keeps its entries from the first pair that shares a body with it, as none before that one
can fill in. A row that is not active has no entries, and a pivot whose inverse is zero.
"""

from typing import NamedTuple

from pycollide._kernel.dialect import Lanes, first_lane, resize, second_lane, where_less
from pycollide._kernel.dynamics.context import Velocity
from pycollide._kernel.dynamics.joints.row_pairs import Couplings, RowPair, couplings_of, lacking_speeds
from pycollide._kernel.math.lanes import NO_LANES, both_lanes, lane_sums, sum_of_lanes
from pycollide._kernel.math.sorting import Pair


class FactorRows(NamedTuple):
    """One place in the factor."""

    pair: int
    first: int  # the first place that it is coupled to
    start: int  # its entries for a place are at this plus that place
    inner: float  # the entry of its second row for its first
    inverse_pivots: Lanes


# Rows that repeat each other have a pivot of rounding alone, which is raised to this share of the response.
_LEAST_PIVOT = 1e-13


class Skyline:
    """Owns the factors of the articulations in hand, each in a stretch of places, and their solutions."""

    pairs: list[RowPair]  # shared
    places: list[FactorRows]
    solution: list[Lanes]  # for each place
    entries: list[Couplings]  # of L
    _forward: list[Lanes]  # for each place, the result of forward substitution

    def __init__(self, pairs: list[RowPair]) -> None:
        self.pairs, self.places, self.entries = pairs, list[FactorRows](), list[Couplings]()
        self.solution, self._forward = list[Lanes](), list[Lanes]()

    def make_room(self, places: int, entries: int) -> None:
        resize(self.places, max(places, len(self.places)), FactorRows(0, 0, 0, 0.0, NO_LANES))
        resize(self.solution, len(self.places), NO_LANES)
        resize(self._forward, len(self.places), NO_LANES)
        resize(self.entries, max(entries, len(self.entries)), Couplings(NO_LANES, NO_LANES))

    def eliminate(self, place: int, index: int, first: int, start: int, active: Lanes) -> None:
        """Work out the next two rows of L, and their pivots in D. `active` is 1 or 0 for each."""
        places, entries, pair = self.places, self.entries, self.pairs[index]
        for column in range(first, place):
            entries[start + column] = self._reduced(pair, first, start, column)
        own = couplings_of(pair, pair)
        responses, inner = Lanes(first_lane(own.first), second_lane(own.second)), second_lane(own.first)
        pivots, crossed = responses + pair.softness, NO_LANES
        for column in range(first, place):
            entry, inverses = entries[start + column], places[column].inverse_pivots
            one = entry.first * inverses * both_lanes(first_lane(active))
            other = entry.second * inverses * both_lanes(second_lane(active))
            entries[start + column] = Couplings(one, other)
            pivots = pivots - lane_sums(one * entry.first, other * entry.second)
            crossed = crossed + one * entry.second
        least = both_lanes(_LEAST_PIVOT) * responses
        first_inverse = first_lane(active) / max(
            first_lane(pivots), first_lane(pair.softness), first_lane(least)
        )
        inner = (inner - sum_of_lanes(crossed)) * second_lane(active)
        pivot = second_lane(pivots) - inner * first_inverse * inner
        second_inverse = second_lane(active) / max(pivot, second_lane(pair.softness), second_lane(least))
        places[place] = FactorRows(
            index, first, start, inner * first_inverse, Lanes(first_inverse, second_inverse)
        )

    def _reduced(self, pair: RowPair, first: int, start: int, column: int) -> Couplings:
        """A block of the matrix, less what the places before its column account for."""
        entries, other = self.entries, self.places[column]
        block = couplings_of(pair, self.pairs[other.pair])
        one, two = block.first, block.second
        for inner in range(max(first, other.first), column):
            own, theirs = entries[start + inner], entries[other.start + inner]
            one = one - lane_sums(own.first * theirs.first, own.first * theirs.second)
            two = two - lane_sums(own.second * theirs.first, own.second * theirs.second)
        return Couplings(_less_first(one, other.inner), _less_first(two, other.inner))

    def substitute(self, stretches: list[Pair], velocities: list[Velocity]) -> float:
        """Forward and back, for the speeds that the active rows lack. Returns the sum of their squares.

        Each place waits for the one before it, so several articulations take turns.
        """
        squares, longest = NO_LANES, 0
        for stretch in stretches:
            longest = max(longest, stretch.b - stretch.a)
        for rank in range(longest):
            for stretch in stretches:
                if stretch.a + rank < stretch.b:
                    squares = squares + self._go_forward(stretch.a + rank, velocities)
        for rank in range(longest - 1, -1, -1):
            for stretch in stretches:
                if stretch.a + rank < stretch.b:
                    self._go_back(stretch.a + rank)
        return sum_of_lanes(squares)

    def _go_forward(self, place: int, velocities: list[Velocity]) -> Lanes:
        entries, forward, own, one, other = (
            self.entries,
            self._forward,
            self.places[place],
            NO_LANES,
            NO_LANES,
        )
        pair = self.pairs[own.pair]
        lack = where_less(NO_LANES, own.inverse_pivots, lacking_speeds(pair, velocities), NO_LANES)
        for column in range(own.first, place):
            one = one + entries[own.start + column].first * forward[column]
            other = other + entries[own.start + column].second * forward[column]
        reduced = _less_first(lack - lane_sums(one, other), own.inner)
        forward[place] = reduced
        self.solution[place] = reduced * own.inverse_pivots
        return lack * lack * pair.weight

    def _go_back(self, place: int) -> None:
        entries, solution, own = self.entries, self.solution, self.places[place]
        other = both_lanes(second_lane(solution[place]))
        one = both_lanes(first_lane(solution[place])) - other * both_lanes(own.inner)
        solution[place] = Lanes(first_lane(one), second_lane(other))
        for column in range(own.first, place):
            entry = entries[own.start + column]
            solution[column] = solution[column] - (entry.first * one + entry.second * other)


def _less_first(values: Lanes, factor: float) -> Lanes:
    """Takes a multiple of the first lane from the second."""
    return values - both_lanes(first_lane(values)) * Lanes(0.0, factor)
