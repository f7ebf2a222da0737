"""What a world remembers besides its bodies, as lists sorted by id."""

from typing import Any, NamedTuple

from pycollide._kernel.bodies.joints import JointRecord, JointTag
from pycollide._kernel.bodies.table import BodyTable
from pycollide._kernel.dialect import Int64, inf
from pycollide._kernel.math.vectors import ZERO, Vec


class IdPair(NamedTuple):
    """The ids of two bodies."""

    a: Int64
    b: Int64


class Goal(NamedTuple):
    """Where a kinematic body is to be after the next step."""

    id: Int64
    position: Vec
    angle: float


class Footing(NamedTuple):
    """A character's ground state: how its latest walk, or `move_and_slide`, ended."""

    id: Int64
    walk: Int64
    floor: Int64  # its id, or -1
    floor_position: Vec
    floor_angle: float
    foot: Vec
    position: Vec
    squeeze: Vec  # the way that it is being crushed, or zero
    belt: Vec  # the velocity of the floor's surface
    waited: float  # the time that steps have covered since, if the floor is a conveyor
    weight: float  # the mass with which it presses on its floor in the next step


NO_FOOTING = Footing(-1, 0, -1, ZERO, 0.0, ZERO, ZERO, ZERO, ZERO, 0.0, 0.0)


def id_pair_precedes(first: IdPair, second: IdPair) -> bool:
    return (first.a < second.a) | ((first.a == second.a) & (first.b < second.b))


def same_id_pair(first: IdPair, second: IdPair) -> bool:
    return (first.a == second.a) & (first.b == second.b)


def id_pair_place(id_pairs: list[IdPair], wanted: IdPair) -> int:
    """The index of a pair in a sorted list, or where it would be inserted."""
    return _id_pair_place_within(id_pairs, wanted, 0, len(id_pairs))


def id_pair_place_from(id_pairs: list[IdPair], wanted: IdPair, first: int) -> int:
    """The same, for a pair that is not before `first`. It gallops, so a near place is found quickly."""
    end, stride = first, 1
    while end < len(id_pairs) and id_pair_precedes(id_pairs[end], wanted):
        first, end, stride = end + 1, min(end + stride, len(id_pairs)), 2 * stride
    return _id_pair_place_within(id_pairs, wanted, first, end)


def _id_pair_place_within(id_pairs: list[IdPair], wanted: IdPair, low: int, high: int) -> int:
    while low < high:
        middle = low + (high - low) // 2
        if id_pair_precedes(id_pairs[middle], wanted):
            low = middle + 1
        else:
            high = middle
    return low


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
    """Owns the world's settings, and its lists of joints, goals, footings and ignored pairs.

    The entries of a removed body stay until `drop_removed`.
    """

    gravity: Vec
    restitution_rule: int
    allows_sleep: bool
    max_push_speed: float
    pair_rules: Any  # {(group, group): (blocks, friction, restitution)}, both ways round; only ever replaced
    has_pair_rules: bool
    ignored: list[IdPair]  # lower id first
    goals: list[Goal]  # in the order given; a later one for the same body wins
    footings: list[Footing]
    joints: list[JointRecord]
    joint_tags: list[JointTag]
    next_joint_id: Int64
    joined: list[IdPair]  # as `ignored`, once for each joint that keeps its bodies from touching
    removals: int  # since the entries of removed bodies were last dropped

    def __init__(self) -> None:
        self.gravity, self.restitution_rule, self.allows_sleep, self.max_push_speed = ZERO, 0, True, inf
        self.pair_rules, self.has_pair_rules, self.removals = None, False, 0
        self.ignored, self.goals, self.footings = list[IdPair](), list[Goal](), list[Footing]()
        self.joints, self.joint_tags, self.joined = list[JointRecord](), list[JointTag](), list[IdPair]()
        self.next_joint_id = 0

    def copied(self) -> "Memory":
        other = Memory()
        other.gravity, other.restitution_rule = self.gravity, self.restitution_rule
        other.allows_sleep, other.max_push_speed = self.allows_sleep, self.max_push_speed
        other.pair_rules, other.has_pair_rules, other.removals = (
            self.pair_rules,
            self.has_pair_rules,
            self.removals,
        )
        other.ignored.extend(self.ignored)
        other.goals.extend(self.goals)
        other.footings.extend(self.footings)
        other.joints.extend(self.joints)
        for tag in self.joint_tags:
            other.joint_tags.append(tag)
        other.joined.extend(self.joined)
        other.next_joint_id = self.next_joint_id
        return other

    def drop_removed(self, table: BodyTable) -> None:
        kept, self.removals = 0, 0
        for footing in self.footings:
            if table.row_of(footing.id) >= 0:
                self.footings[kept] = footing
                kept += 1
        del self.footings[kept:]
        kept = 0
        for id_pair in self.ignored:
            if min(table.row_of(id_pair.a), table.row_of(id_pair.b)) >= 0:
                self.ignored[kept] = id_pair
                kept += 1
        del self.ignored[kept:]
        kept = 0
        for goal in self.goals:
            if table.row_of(goal.id) >= 0:
                self.goals[kept] = goal
                kept += 1
        del self.goals[kept:]

    def ignores(self, a: Int64, b: Int64) -> bool:
        ids = IdPair(min(a, b), max(a, b))
        return has_id_pair(self.ignored, ids) or has_id_pair(self.joined, ids)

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
