"""Links each dynamic body to all the walls near it at once, so that no seam between them shows."""

from pycollide._kernel.bodies.traits import DYNAMIC
from pycollide._kernel.dynamics.actors import GROUND, Stage
from pycollide._kernel.dynamics.links import FLUSH, NEIGHBOUR, Linker
from pycollide._kernel.math.sorting import Pair, Ranked, sort_ranked

# In rooms: the longest travel that the solver looks ahead for in a crowd. A faster body is left to a sweep.
_LOOK_AHEAD = 2.0


def look_ahead(stage: Stage, a: int, b: int, room: float) -> float:
    """How near two actors in a crowd must be for the solver to know of them."""
    return NEIGHBOUR * room + min(stage.travel_between(a, b), _LOOK_AHEAD * room)


class NearWalls:
    """Owns the near pairs that are of a dynamic body and a wall, in the order of the actors."""

    linker: Linker
    _pairs: list[Ranked]  # the actor, and the place among the near pairs
    _walls: list[int]  # of the actor in hand

    def __init__(self, linker: Linker) -> None:
        self.linker, self._pairs, self._walls = linker, list[Ranked](), list[int]()

    def pick_from(self, near: list[Pair]) -> None:
        stage = self.linker.stage
        self._pairs.clear()
        for index in range(len(near)):
            a, b = stage.table.proxies.of[near[index].a], stage.table.proxies.of[near[index].b]
            if (a.kind == DYNAMIC) != (b.kind == DYNAMIC) and not (a.is_sensor or b.is_sensor):
                slot = stage.slot_of(near[index].a if a.kind == DYNAMIC else near[index].b)
                self._pairs.append(Ranked(float(slot), index))
        sort_ranked(self._pairs)

    def link_standing(self, near: list[Pair], linked: list[bool]) -> None:
        """At the start of a step. Marks in `linked` the near pairs that got a link."""
        linker, stage, first = self.linker, self.linker.stage, 0
        while first < len(self._pairs):
            slot, count = self._gather(near, first), len(linker.links)
            actor = stage.actors[slot]
            margin = look_ahead(stage, slot, GROUND, actor.room) if actor.is_crowded else FLUSH * actor.room
            linker.link_walls(slot, self._walls, margin)
            for index in range(count, len(linker.links)):
                for wall in range(len(self._walls)):
                    if self._walls[wall] == linker.links[index].rows.b:
                        linked[self._pairs[first + wall].item] = True
            first += len(self._walls)

    def link_pushed(self, near: list[Pair], is_pushed: list[bool], is_buried: list[bool]) -> None:
        """At its end, for the actors that are to be pushed. Marks those that are buried."""
        first = 0
        while first < len(self._pairs):
            slot = self._gather(near, first)
            if is_pushed[slot]:
                margin = NEIGHBOUR * self.linker.stage.actors[slot].room
                is_buried[slot] = self.linker.link_walls(slot, self._walls, margin)
            first += len(self._walls)

    def _gather(self, near: list[Pair], first: int) -> int:
        """List the walls of the actor whose pairs begin at a place, and return that actor."""
        place, slot = first, int(self._pairs[first].rank)
        row = self.linker.stage.actors[slot].row
        self._walls.clear()
        while place < len(self._pairs) and self._pairs[place].rank == float(slot):
            pair = near[self._pairs[place].item]
            self._walls.append(pair.b if pair.a == row else pair.a)
            place += 1
        return slot
