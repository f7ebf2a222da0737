"""The part of a world that holds the settings which its bodies share."""

import math
from typing import NamedTuple

from pycollide import _kernel
from pycollide._numbers import PointLike, flag, non_negative, point
from pycollide._vectors import Vec
from pycollide.broad.methods import METHODS
from pycollide.world.settings import CHECKS, one_of

# In the order of the kernel's numbers for them.
RESTITUTION_RULES = ("max", "min", "mean", "multiply")


class PairSettings(NamedTuple):
    """What `set_pair` gave two groups. None leaves a value to the bodies."""

    blocks: bool = True
    friction: float | None = None
    restitution: float | None = None


class Rules:
    _simulation: _kernel.Simulation
    _table: _kernel.BodyTable

    @property
    def broad_phase(self) -> str:
        return METHODS[self._table.upkeep.method]

    @broad_phase.setter
    def broad_phase(self, method: str) -> None:
        self._table.upkeep.use(METHODS.index(one_of(method, "broad_phase", METHODS)))

    @property
    def gravity(self) -> Vec:
        acceleration: Vec = self._simulation.gravity()
        return acceleration

    @gravity.setter
    def gravity(self, acceleration: PointLike) -> None:
        self._simulation.set_gravity(*point(acceleration, "gravity"))

    @property
    def restitution_rule(self) -> str:
        """How two bodies' restitutions combine: "max", "min", "mean" or "multiply"."""
        return RESTITUTION_RULES[self._simulation.restitution_rule()]

    @restitution_rule.setter
    def restitution_rule(self, rule: str) -> None:
        checked = one_of(rule, "restitution_rule", RESTITUTION_RULES)
        self._simulation.set_restitution_rule(RESTITUTION_RULES.index(checked))

    @property
    def sleep(self) -> bool:
        """Whether bodies that have come to rest may be left out of `step` until something disturbs them."""
        return self._simulation.allows_sleep()

    @sleep.setter
    def sleep(self, allowed: bool) -> None:
        self._simulation.allow_sleep(flag(allowed, "sleep"))

    @property
    def at_rest(self) -> bool:
        """Whether every enabled dynamic body is asleep."""
        return self._simulation.is_at_rest()

    @property
    def max_push_speed(self) -> float:
        """The most speed at which a step eases an overlap apart."""
        return self._simulation.max_push_speed()

    @max_push_speed.setter
    def max_push_speed(self, speed: float) -> None:
        is_unlimited = isinstance(speed, float) and speed == math.inf
        self._simulation.set_max_push_speed(
            math.inf if is_unlimited else non_negative(speed, "max_push_speed")
        )

    def set_pair(
        self,
        a: str,
        b: str,
        *,
        blocks: bool = True,
        friction: float | None = None,
        restitution: float | None = None,
    ) -> None:
        """Set how the bodies of two groups meet. With `blocks=False` they are only reported."""
        a, b = CHECKS["group"](a, "a"), CHECKS["group"](b, "b")
        given = PairSettings(
            flag(blocks, "blocks"),
            None if friction is None else non_negative(friction, "friction"),
            None if restitution is None else non_negative(restitution, "restitution"),
        )
        self._simulation.owner.groups.expect((a, b))
        rules = {**(self._simulation.pair_rules() or {}), (a, b): given, (b, a): given}
        self._simulation.set_pair_rules({key: rule for key, rule in rules.items() if rule != PairSettings()})

    @property
    def pairs(self) -> dict[tuple[str, str], PairSettings]:
        """A copy of what `set_pair` has set, by the two groups in alphabetical order."""
        rules = self._simulation.pair_rules() or {}
        return {(a, b): rules[a, b] for a, b in sorted(rules) if a <= b}
