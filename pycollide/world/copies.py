"""How a body that is copied or pickled along with its world finds its place in the copy."""

from collections.abc import Callable
from typing import Any, NamedTuple
from weakref import ref

from pycollide import _kernel
from pycollide._kernel import BodyTable, Handle, Simulation
from pycollide.world.groups import GroupRegister
from pycollide.world.settings import traits_of
from pycollide.world.sources import NO_SOURCE


class Reference(NamedTuple):
    """A body, named so that it can be found in another copy of its world."""

    id: int
    remains: tuple[Any, ...] | None  # a removed body is in no scene, so it brings its settings and state


class Owner:
    """Gives a simulation's world. It holds that weakly, so that a world is freed as soon as it is dropped."""

    def __init__(self, world: Any) -> None:
        self._kind, self._world = type(world), ref(world)
        self.groups = GroupRegister()  # here, since bodies and contacts reach it without their world

    def __call__(self, simulation: Simulation) -> Any:
        world = self._world()
        if world is None:  # only its bodies were kept, and they still need one to be copied with
            world = object.__new__(self._kind)
            world._simulation, world._table = simulation, simulation.table
            world.extras, world._source, world.art = {}, NO_SOURCE, None
            self._world = ref(world)
        return world


def reference_to(table: BodyTable, handle: Handle) -> Reference:
    if handle.row >= 0:
        return Reference(handle.id, None)
    pose = *_kernel.read_position(table, handle), _kernel.read_angle(table, handle)
    motion = *_kernel.read_velocity(table, handle), _kernel.read_spin(table, handle)
    return Reference(handle.id, (handle.traits.settings, *pose, *motion, _kernel.read_enabled(table, handle)))


def resolved(world: Any, reference: Reference) -> Handle:
    if reference.remains is None:
        living: Handle = _kernel.handle_of(world._table, reference.id)
        return living
    removed: dict[int, Handle] = world._removed
    if reference.id not in removed:
        settings, *state = reference.remains
        removed[reference.id] = _kernel.removed_handle(traits_of(settings), reference.id, *state)
    return removed[reference.id]


def when_restored(world: Any, join: Callable[[Simulation], None]) -> None:
    """A body that another body's `data` leads to is copied before its world is, and so must wait."""
    if "_simulation" in vars(world):
        join(world._simulation)
    else:
        vars(world).setdefault("_waiting", []).append(join)


def join_waiting(world: Any) -> None:
    for join in vars(world).pop("_waiting", ()):
        join(world._simulation)
