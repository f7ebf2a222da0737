"""Many bodies, read and written as arrays."""

from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pycollide._kernel import Batch, Simulation
from pycollide._numbers import Flags, Floats
from pycollide.shapes import Shape
from pycollide.world.body import Body, body_of
from pycollide.world.columns import Column, Ids, ListColumn, frozen, picked_places
from pycollide.world.copies import Reference, reference_to, resolved, when_restored
from pycollide.world.many import many_points, many_values
from pycollide.world.settings import CHECKS


class Bodies:
    """A fixed list of bodies. A removed member keeps its place and its last values, and ignores writes."""

    __slots__ = ("_batch", "_count", "_ids", "_simulation")

    def __init__(self, simulation: Simulation, batch: Batch) -> None:
        self._simulation, self._batch, self._count = simulation, batch, len(batch)
        self._ids: Ids | None = None

    def __copy__(self) -> "Bodies":
        return self

    def __getstate__(self) -> tuple[Any, list[Reference]]:
        simulation = self._simulation
        references = [reference_to(simulation.table, handle) for handle in self._batch.all_handles()]
        return simulation.owner(simulation), references

    def __setstate__(self, state: tuple[Any, list[Reference]]) -> None:
        world, references = state

        def join(simulation: Simulation) -> None:
            batch = Batch(simulation.table)
            for reference in references:
                batch.take(resolved(world, reference))
            Bodies.__init__(self, simulation, batch)

        when_restored(world, join)

    def _is_column(self, values: Any, *width: int) -> bool:
        """Whether the kernel can read them as they are. It checks their range itself."""
        return (
            isinstance(values, np.ndarray)
            and values.shape == (self._count, *width)
            and values.dtype == np.float64
            and values.flags.c_contiguous
        )

    def _write_vectors(self, values: ArrayLike, name: str) -> None:
        velocities = name == "velocities"
        if not (self._is_column(values, 2) and self._batch.write_vectors(values, velocities)):
            self._batch.write_vectors(many_points(values, name, self._count), velocities)

    def _write_numbers(self, values: ArrayLike, setting: str) -> None:
        spins = setting == "spin"
        if not (self._is_column(values) and self._batch.write_numbers(values, spins)):
            checked = many_values(setting, values, f"{setting}s", self._count)
            self._batch.write_numbers(np.ascontiguousarray(checked, np.float64), spins)

    def _setting(self, name: str, dtype: type) -> NDArray[Any]:
        distinct, runs = self._batch.distinct_settings()
        values: NDArray[Any] = np.array([getattr(settings, name) for settings in distinct], dtype)
        return frozen(values[np.frombuffer(runs, np.int32)])

    def _shape_keys(self) -> Floats:
        return np.frombuffer(self._batch.shape_keys())

    def _poses_at(self, fraction: float) -> Floats:
        """(n, 3): each member's `pose_at`, as x, y and angle."""
        return np.frombuffer(self._batch.blended(fraction)).reshape(-1, 3)

    @property
    def ids(self) -> Ids:
        if self._ids is None:
            self._ids = np.frombuffer(self._batch.ids(), np.int64)
        return self._ids

    @property
    def alive(self) -> Flags:
        return frozen(np.frombuffer(self._batch.flags(False), np.int32) != 0)

    @property
    def asleep(self) -> Flags:
        self._simulation.settle_joints()
        return frozen(np.frombuffer(self._batch.asleep(), np.int32) != 0)

    @property
    def positions(self) -> Floats:
        return Column((self._count, 2), np.float64, self._batch.vectors(False))

    @positions.setter
    def positions(self, values: ArrayLike) -> None:
        self._write_vectors(values, "positions")

    @property
    def angles(self) -> Floats:
        return Column(self._count, np.float64, self._batch.numbers(False))

    @angles.setter
    def angles(self, values: ArrayLike) -> None:
        self._write_numbers(values, "angle")

    @property
    def velocities(self) -> Floats:
        return Column((self._count, 2), np.float64, self._batch.vectors(True))

    @velocities.setter
    def velocities(self, values: ArrayLike) -> None:
        self._write_vectors(values, "velocities")

    @property
    def spins(self) -> Floats:
        return Column(self._count, np.float64, self._batch.numbers(True))

    @spins.setter
    def spins(self, values: ArrayLike) -> None:
        self._write_numbers(values, "spin")

    @property
    def enabled(self) -> Flags:
        return frozen(np.frombuffer(self._batch.flags(True), np.int32) != 0).view(Column)

    @enabled.setter
    def enabled(self, values: ArrayLike) -> None:
        checked = many_values("enabled", values, "enabled", self._count)
        self._batch.write_enabled(np.ascontiguousarray(checked, np.int32))

    @property
    def bounds(self) -> Floats:
        """(n, 4): a box around each body, which may be loose for one that is turned."""
        return np.ndarray((self._count, 4), np.float64, self._batch.bounds())

    @property
    def shapes(self) -> list[Shape]:
        return list(self._setting("shape", np.object_))

    @property
    def sensors(self) -> Flags:
        return self._setting("sensor", np.bool_)

    @property
    def kinds(self) -> NDArray[np.str_]:
        return self._setting("kind", np.str_)

    @property
    def groups(self) -> NDArray[np.str_]:
        return self._setting("group", np.str_)

    @property
    def names(self) -> list[str | None]:
        """Write one name for each body, or one for all."""
        return self._each("name")

    @names.setter
    def names(self, values: Iterable[str | None] | str | None) -> None:
        is_shared = values is None or isinstance(values, str)
        self._write_each("name", [values] * self._count if is_shared else values, "names")

    @property
    def data(self) -> list[Any]:
        """Write one value for each body."""
        return self._each("data")

    @data.setter
    def data(self, values: Iterable[Any]) -> None:
        self._write_each("data", values, "data")

    def _each(self, setting: str) -> list[Any]:
        handles = self._batch.all_handles()
        return ListColumn(getattr(handle.traits.settings, setting) for handle in handles)

    def _write_each(self, setting: str, values: Any, name: str) -> None:
        if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
            raise TypeError(f"{name} must be a list with one value for each body, not {values!r:.60}")
        checked = [CHECKS[setting](value, f"{name}[{index}]") for index, value in enumerate(values)]
        if len(checked) != self._count:
            raise ValueError(f"{name} must be {self._count} values, one for each body, not {len(checked)}")
        for body, value in zip(self, checked, strict=True):
            if body.alive:
                body._change(**{setting: value})

    def index(self, ids: ArrayLike) -> Any:
        """The place of each id among the members, or -1 for a stranger."""
        wanted, own = np.asarray(ids), self.ids
        if wanted.size and wanted.dtype.kind not in "iu":
            raise TypeError(f"ids must be whole numbers, not {ids!r:.60}")
        places = np.full(wanted.shape, -1, np.intp)
        if len(self):
            order = own.argsort(kind="stable")
            nearest = order[np.minimum(own[order].searchsorted(wanted), len(self) - 1)]
            places = np.where(own[nearest] == wanted, nearest, -1)
        return places if wanted.ndim else int(places)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Body]:
        return (body_of(self._simulation, handle) for handle in self._batch.all_handles())

    @overload
    def __getitem__(self, key: int | np.integer[Any]) -> Body: ...
    @overload
    def __getitem__(self, key: slice | list[int] | NDArray[Any]) -> "Bodies": ...
    def __getitem__(self, key: Any) -> "Body | Bodies":
        if type(key) is int and -self._count <= key < self._count:
            return body_of(self._simulation, self._batch.handle(key % self._count))
        places = picked_places(self._count, key, "bodies")
        return Bodies(self._simulation, self._batch.picked(places)) if places.ndim else self[int(places)]

    def __repr__(self) -> str:
        return f"<Bodies: {len(self)}>"


SomeBodies: TypeAlias = Body | Bodies | Iterable[Body | Bodies]


def require_own(simulation: Simulation, item: Body | Bodies, name: str) -> None:
    if item._simulation is not simulation:
        raise ValueError(f"{name}: {item!r} belongs to another world")


def batch_of(simulation: Simulation, bodies: Any, name: str) -> Batch:
    """A body, a batch or a list of those, as one batch."""
    single = isinstance(bodies, Body | Bodies | str) or not isinstance(bodies, Iterable)
    batch = Batch(simulation.table)
    for item in [bodies] if single else bodies:
        if not isinstance(item, Body | Bodies):
            raise TypeError(f"{name} must be a body, a batch of bodies or a list of them, not {item!r:.60}")
        require_own(simulation, item, name)
        if isinstance(item, Bodies):
            batch.take_all(item._batch)
        else:
            batch.take(item._handle)
    return batch
