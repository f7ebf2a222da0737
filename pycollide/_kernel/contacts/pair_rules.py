"""Whether two bodies block each other, and with what friction and restitution."""

from typing import Any, NamedTuple

from pycollide._kernel.bodies.memory import Memory
from pycollide._kernel.bodies.table import BodyTable
from pycollide._kernel.bodies.traits import DYNAMIC
from pycollide._kernel.dialect import cold, sqrt
from pycollide._kernel.math.sorting import Pair


class PairRule(NamedTuple):
    blocks: bool
    friction: float  # in a rule of `set_pair`, negative leaves it to the bodies
    restitution: float


NO_PAIR_RULE = PairRule(True, -1.0, -1.0)

_RESTITUTION_MIN = 1
_RESTITUTION_MEAN = 2
_RESTITUTION_PRODUCT = 3


def _mixed_restitution(rule: int, a: float, b: float) -> float:
    if rule == _RESTITUTION_MIN:
        return min(a, b)
    if rule == _RESTITUTION_MEAN:
        return (a + b) / 2.0
    return a * b if rule == _RESTITUTION_PRODUCT else max(a, b)


@cold
def _rule_of_groups(table: BodyTable, memory: Memory, rows: Pair) -> PairRule:
    groups: Any = (table.members.filters[rows.a].group, table.members.filters[rows.b].group)
    rule: Any = memory.pair_rules.get(groups)
    if rule is None:
        return NO_PAIR_RULE
    blocks, friction, restitution = rule
    return PairRule(
        blocks, -1.0 if friction is None else friction, -1.0 if restitution is None else restitution
    )


def is_solid_to(table: BodyTable, memory: Memory, rows: Pair) -> bool:
    """Whether the second body is in the way of the first, whatever their kinds."""
    if table.proxies.of[rows.b].is_sensor:
        return False
    return not memory.has_pair_rules or _rule_of_groups(table, memory, rows).blocks


def pair_rule(table: BodyTable, memory: Memory, rows: Pair) -> PairRule:
    """The rule of a pair in a step, in which only a dynamic body is blocked."""
    a, b = table.proxies.of[rows.a], table.proxies.of[rows.b]
    if a.is_sensor or b.is_sensor or (a.kind != DYNAMIC and b.kind != DYNAMIC):
        return PairRule(False, 0.0, 0.0)
    given = _rule_of_groups(table, memory, rows) if memory.has_pair_rules else NO_PAIR_RULE
    first, second = table.proxies.materials[rows.a], table.proxies.materials[rows.b]
    mixed = _mixed_restitution(memory.restitution_rule, first.restitution, second.restitution)
    return PairRule(
        given.blocks,
        given.friction if given.friction >= 0.0 else sqrt(first.friction * second.friction),
        given.restitution if given.restitution >= 0.0 else mixed,
    )


def may_collide(table: BodyTable, memory: Memory, a: int, b: int) -> bool:
    """Whether their groups, the ignored pairs and the joints let two bodies touch."""
    members = table.members
    return a != b and members.may_touch(a, b) and not memory.ignores(members.ids[a], members.ids[b])
