"""What a world remembers besides its bodies, as lists sorted by id."""

from typing import NamedTuple

from pycollide._kernel.dialect import Int64
from pycollide._kernel.math.vectors import ZERO, Vec


class IdPair(NamedTuple):
    """The ids of two bodies."""

    a: Int64
    b: Int64


class Load(NamedTuple):
    """The forces that held two pieces apart in the previous step."""

    a: Int64  # ids: a dynamic body, and a wall or a dynamic body with a higher id
    b: Int64
    key_a: Int64
    key_b: Int64
    first_feature: int
    second_feature: int
    first: float
    second: float
    grip: float


class Goal(NamedTuple):
    """Where a kinematic body is to be after the next step."""

    id: Int64
    position: Vec
    angle: float


class Footing(NamedTuple):
    """How a character's latest walk ended."""

    id: Int64
    walk: Int64
    floor: Int64  # its id, or -1
    floor_position: Vec
    floor_angle: float
    foot: Vec
    position: Vec
    squeeze: Vec  # the way that it is being crushed, or zero
    belt: Vec  # the velocity of the floor's surface
    waited: float  # the time stepped since, if there is a belt


_FEW_ID_PAIRS = 8
NO_FOOTING = Footing(-1, 0, -1, ZERO, 0.0, ZERO, ZERO, ZERO, ZERO, 0.0)


def id_pair_precedes(first: IdPair, second: IdPair) -> bool:
    return first.a < second.a or (first.a == second.a and first.b < second.b)


def same_id_pair(first: IdPair, second: IdPair) -> bool:
    return first.a == second.a and first.b == second.b


def id_pair_place(id_pairs: list[IdPair], wanted: IdPair) -> int:
    """Where it is or would be."""
    low, high = 0, len(id_pairs)
    while low < high:
        middle = low + (high - low) // 2
        if id_pair_precedes(id_pairs[middle], wanted):
            low = middle + 1
        else:
            high = middle
    return low


def id_pair_place_near(id_pairs: list[IdPair], wanted: IdPair, guess: int) -> int:
    """The same, found at once if it is at the guess or a little after."""
    if guess > len(id_pairs) or (guess > 0 and not id_pair_precedes(id_pairs[guess - 1], wanted)):
        return id_pair_place(id_pairs, wanted)
    for place in range(guess, guess + _FEW_ID_PAIRS):
        if place == len(id_pairs) or not id_pair_precedes(id_pairs[place], wanted):
            return place
    return id_pair_place(id_pairs, wanted)


def has_id_pair(id_pairs: list[IdPair], wanted: IdPair) -> bool:
    place = id_pair_place(id_pairs, wanted)
    return place < len(id_pairs) and same_id_pair(id_pairs[place], wanted)


def footing_place(footings: list[Footing], body_id: Int64) -> int:
    low, high = 0, len(footings)
    while low < high:
        middle = low + (high - low) // 2
        if footings[middle].id < body_id:
            low = middle + 1
        else:
            high = middle
    return low


class Memory:
    """Owns those lists, and the world's own settings."""

    gravity: Vec
    restitution_rule: int
    ignored: list[IdPair]  # lower id first
    loaded: list[IdPair]  # the bodies of each load
    loads: list[Load]
    goals: list[Goal]  # in the order given; a later one for the same body wins
    footings: list[Footing]

    def __init__(self) -> None:
        self.gravity, self.restitution_rule = ZERO, 0
        self.ignored, self.loaded, self.loads = list[IdPair](), list[IdPair](), list[Load]()
        self.goals, self.footings = list[Goal](), list[Footing]()

    def copied(self) -> "Memory":
        """The lists that are only ever replaced are shared."""
        other = Memory()
        other.gravity, other.restitution_rule = self.gravity, self.restitution_rule
        other.loaded, other.loads = self.loaded, self.loads
        other.ignored.extend(self.ignored)
        other.goals.extend(self.goals)
        other.footings.extend(self.footings)
        return other

    def ignores(self, a: Int64, b: Int64) -> bool:
        return len(self.ignored) > 0 and has_id_pair(self.ignored, IdPair(min(a, b), max(a, b)))

    def footing_of(self, body_id: Int64) -> Footing:
        place = footing_place(self.footings, body_id)
        return (
            self.footings[place]
            if place < len(self.footings) and self.footings[place].id == body_id
            else NO_FOOTING
        )

    def keep_footing(self, footing: Footing) -> None:
        place = footing_place(self.footings, footing.id)
        if place < len(self.footings) and self.footings[place].id == footing.id:
            self.footings[place] = footing
        else:
            self.footings.insert(place, footing)
