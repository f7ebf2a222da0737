"""The forces that held in one step, as the first guess of the next."""

from pycollide._kernel.bodies.memory import IdPair, Load, same_id_pair
from pycollide._kernel.broad_phase.found import order_by_ids
from pycollide._kernel.dynamics.links import Linker
from pycollide._kernel.dynamics.solver import Impulses
from pycollide._kernel.math.sorting import Pair, Ranked


def recall_loads(linker: Linker) -> None:
    memory, solver, ids, dt = (
        linker.memory,
        linker.stage.solver,
        linker.stage.table.members.ids,
        linker.stage.dt,
    )
    for index in range(len(linker.links)):
        link = linker.links[index]
        if not linker.was_loaded(link.rows):
            continue
        id_pair, place = IdPair(ids[link.rows.a], ids[link.rows.b]), linker.load_place
        while place < len(memory.loaded) and same_id_pair(memory.loaded[place], id_pair):
            load, place = memory.loads[place], place + 1
            if load.key_a == link.key_a and load.key_b == link.key_b:
                # Spots are in order along the contact, so features matter only when their number changes.
                first, second = load.first, load.second
                if solver.constraints[index].second.mass == 0.0:
                    first, second = first + second, 0.0
                elif load.first_feature == load.second_feature and load.first_feature == link.second.feature:
                    first, second = 0.0, first
                grip = load.grip if solver.constraints[index].friction > 0.0 else 0.0
                solver.constraints[index] = solver.constraints[index]._replace(
                    impulses=Impulses(first * dt, second * dt, grip * dt)
                )
                break


class LoadBook:
    """Owns the loads of this step, in the order that they were noted."""

    _rows: list[Pair]
    _loads: list[Load]
    _order: list[Ranked]

    def __init__(self) -> None:
        self._rows, self._loads, self._order = list[Pair](), list[Load](), list[Ranked]()

    def clear(self) -> None:
        self._rows.clear()
        self._loads.clear()

    def note(self, linker: Linker, is_steady: bool) -> None:
        """The links that pushed. The impulse of a hit is no guess at a steady force, so it counts as none."""
        ids, dt = linker.stage.table.members.ids, linker.stage.dt
        rate = 1.0 / dt if is_steady and dt > 1e-100 else 0.0
        for index in range(len(linker.links)):
            link, held = linker.links[index], linker.stage.solver.constraints[index].impulses
            if held.first + held.second > 0.0 and max(held.first, held.second, abs(held.grip)) * rate <= 1e60:
                a, b, first, second = (
                    ids[link.rows.a],
                    ids[link.rows.b],
                    link.first.feature,
                    link.second.feature,
                )
                self._rows.append(link.rows)
                self._loads.append(
                    Load(
                        a,
                        b,
                        link.key_a,
                        link.key_b,
                        first,
                        second,
                        held.first * rate,
                        held.second * rate,
                        held.grip * rate,
                    )
                )

    def fill(self, linker: Linker, loaded: list[IdPair], loads: list[Load]) -> None:
        order_by_ids(self._rows, linker.stage.table.members.ids, self._order)
        for entry in self._order:
            load = self._loads[entry.item]
            loaded.append(IdPair(load.a, load.b))
            loads.append(load)
