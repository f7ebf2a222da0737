"""What `detect` and `step` return."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from pycollide._kernel import QueryFilter, Selection, Simulation
from pycollide._numbers import Floats, Indices
from pycollide._vectors import Vec, new_vec
from pycollide.world.batches import Bodies, batch_of
from pycollide.world.body import Body, body_of
from pycollide.world.columns import Ids, picked_places
from pycollide.world.joints import Joint, joint_of
from pycollide.world.touched_cells import cells_of_contact

Side: TypeAlias = str | Body | Bodies | Iterable[str | Body | Bodies] | None
_Sides: TypeAlias = tuple[tuple[QueryFilter, QueryFilter], ...] | None

ANY_BODY = QueryFilter(None)


def _checked_side(simulation: Simulation, side: Any) -> QueryFilter:
    if side is None:
        return ANY_BODY
    if type(side) is str:
        group: QueryFilter = simulation.owner.groups.filters[side]
        return group
    single = isinstance(side, str | Body | Bodies | dict) or not isinstance(side, Iterable)
    items = [side] if single else list(side)
    for item in items:
        if not isinstance(item, str | Body | Bodies):
            raise TypeError(
                f"a side must be a group name, a body, a batch or a list of them, not {item!r:.60}"
            )
    choice = QueryFilter(
        simulation.owner.groups.asked(frozenset(str(item) for item in items if isinstance(item, str)))
    )
    choice.take(batch_of(simulation, [item for item in items if not isinstance(item, str)], "a side"), False)
    return choice


class Contact:
    """One touching pair: the fields of `collide`, the two bodies, the time and the impulse."""

    __slots__ = ("_index", "_selection", "_simulation")

    def __init__(self, simulation: Simulation, selection: Selection, index: int) -> None:
        self._simulation, self._selection, self._index = simulation, selection, index

    @property
    def a(self) -> Body:
        return body_of(self._simulation, self._selection.handle(self._index, False))

    @property
    def b(self) -> Body:
        return body_of(self._simulation, self._selection.handle(self._index, True))

    @property
    def depth(self) -> float:
        return self._selection.depth(self._index)

    @property
    def normal(self) -> Vec:
        """A unit vector from `a` to `b`."""
        normal: Vec = self._selection.normal(self._index)
        return normal

    @property
    def mtv(self) -> Vec:
        """The move that takes `a` out of this contact."""
        (x, y), depth = self.normal, self.depth
        return new_vec((0.0 - x * depth, 0.0 - y * depth))

    @property
    def points(self) -> tuple[Vec, ...]:
        points: tuple[Vec, ...] = self._selection.points(self._index)
        return points

    @property
    def exact(self) -> bool:
        return self._selection.is_exact(self._index)

    @property
    def time(self) -> float:
        return self._selection.time(self._index)

    @property
    def impulse(self) -> float:
        """What the step applied along the normal; 0 from `detect`."""
        return self._selection.impulse(self._index)

    @property
    def speed(self) -> float:
        """How fast the pair was closing when it met in the step; 0 at rest, and from `detect`."""
        return self._selection.speed(self._index)

    @property
    def cells(self) -> Indices:
        """(n, 2): the row and column of each cell that touches, where one of the two is a tile map."""
        return cells_of_contact(self._selection, self._index)

    def __repr__(self) -> str:
        return f"<Contact {self.a.id} with {self.b.id}: depth {self.depth:g}, normal {self.normal}>"


class Contacts:
    """Touching pairs, as arrays or one by one. Later changes to the world do not alter them."""

    __slots__ = ("_selection", "_sides", "_simulation")

    def __init__(self, simulation: Simulation, selection: Selection, sides: _Sides = ()) -> None:
        self._simulation, self._selection = simulation, selection
        self._sides = sides  # the `between` calls that made it; None if rows were picked some other way

    @property
    def ids(self) -> Ids:
        """(n, 2): the ids of `a` and `b`."""
        return np.ndarray((len(self._selection), 2), np.int64, self._selection.ids())

    @property
    def normals(self) -> Floats:
        """(n, 2): unit vectors from `a` to `b`."""
        return np.ndarray((len(self._selection), 2), np.float64, self._selection.normals())

    @property
    def depths(self) -> Floats:
        return np.frombuffer(self._selection.depths())

    @property
    def times(self) -> Floats:
        """The fraction of the step at which a swept hit happened; 1 for the other rows."""
        return np.frombuffer(self._selection.times())

    @property
    def impulses(self) -> Floats:
        """What the step applied along each normal; 0 from `detect`."""
        return np.frombuffer(self._selection.impulses())

    @property
    def speeds(self) -> Floats:
        """How fast each pair was closing when it met in the step; 0 at rest, and from `detect`."""
        return np.frombuffer(self._selection.speeds())

    @property
    def began(self) -> "Contacts":
        """Those of these pairs that did not touch at the previous `detect` or `step`."""
        return Contacts(self._simulation, self._selection.began(), None)

    @property
    def ended(self) -> "Contacts":
        """The pairs that touched at the previous `detect` or `step` and no longer do, as they were then."""
        if self._sides is None:
            raise ValueError(
                "rows that were picked by index, by mask or by `began` have no `ended`, as a pair that has "
                "ended is no longer among them: read `ended` first, and pick from that"
            )
        ended = self._selection.ended()
        for a, b in self._sides:
            ended = ended.between(a, b)
        return Contacts(self._simulation, ended)

    @property
    def broken(self) -> list[Joint]:
        """The joints that broke in this step."""
        return [joint_of(self._simulation, handle) for handle in self._selection.broken()]

    def between(self, a: Side, b: Side = None) -> "Contacts":
        """The pairs of an `a` and a `b`, in that order: each a group, body or batch, a list, or None."""
        pair = (
            self._simulation.owner.groups.filters[a]
            if type(a) is str
            else _checked_side(self._simulation, a),
            ANY_BODY if b is None else _checked_side(self._simulation, b),
        )
        sides = None if self._sides is None else (*self._sides, pair)
        return Contacts(self._simulation, self._selection.between(*pair), sides)

    def __len__(self) -> int:
        return len(self._selection)

    def __iter__(self) -> Iterator[Contact]:
        count = len(self._selection)
        return (
            map(Contact, repeat(self._simulation), repeat(self._selection), range(count))
            if count
            else iter(())
        )

    @overload
    def __getitem__(self, key: int | np.integer[Any]) -> Contact: ...
    @overload
    def __getitem__(self, key: slice | list[int] | NDArray[Any]) -> "Contacts": ...
    def __getitem__(self, key: Any) -> "Contact | Contacts":
        count = len(self._selection)
        if not isinstance(key, int | np.integer):
            places = picked_places(count, key, "contacts")
            if not places.ndim:
                return self[int(places)]
            return Contacts(self._simulation, self._selection.picked(places), None)
        if not -count <= key < count:
            raise IndexError(f"there is no contact {key}: there are {count}")
        return Contact(self._simulation, self._selection, int(key) % count)

    def __repr__(self) -> str:
        return f"<Contacts: {len(self)}>"
