"""The part of a world that holds bodies: adding, removing and finding them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pycollide import _kernel
from pycollide._numbers import PointLike, box, flag, number, point
from pycollide.shapes import Point, Rect, TileMap
from pycollide.shapes.base import ShapeLike
from pycollide.world.batches import Bodies, SomeBodies, batch_of, require_own
from pycollide.world.body import Body, body_of
from pycollide.world.contacts import ANY_BODY
from pycollide.world.copies import Owner
from pycollide.world.groups import GroupRegister
from pycollide.world.many import many_points, many_traits, many_values
from pycollide.world.rules import Rules
from pycollide.world.settings import (
    GroupNames,
    Settings,
    check,
    checked_settings,
    group_names,
    traits_of,
)
from pycollide.world.sources import NO_SOURCE

_SIDES = ("left", "top", "right", "bottom")
_VACANT = traits_of(Settings(Point(0, 0)))  # what a free row holds


class Population(Rules):
    def __init__(self) -> None:
        self._simulation = _kernel.Simulation(_VACANT)
        self._table, self._simulation.owner = self._simulation.table, Owner(self)
        self._groups: GroupRegister = self._simulation.owner.groups
        self._removed: dict[int, _kernel.Handle] = {}  # by id, the removed bodies that came with a copy
        self.extras: dict[str, Any] = {}
        self._source: Mapping[str, Any] = NO_SOURCE
        self._tile_layers: dict[str, set[int]] = {}  # by source key, the ids that such tile maps have had

    @property
    def source(self) -> Mapping[str, Any]:
        """What the file that this world was loaded from says about the whole level. Read-only."""
        return self._source

    def add(
        self,
        shape: ShapeLike,
        position: PointLike = (0, 0),
        *,
        angle: float = 0,
        velocity: PointLike = (0, 0),
        spin: float = 0,
        kind: str = "dynamic",
        group: str = "default",
        collides_with: GroupNames = None,
        sensor: bool = False,
        enabled: bool = True,
        one_way: PointLike | None = None,
        mass: float | None = None,
        density: float | None = None,
        restitution: float = 0,
        friction: float = 0,
        gravity_scale: float = 1,
        rotates: bool = False,
        inertia: float | None = None,
        center_of_mass: PointLike | None = None,
        rolling_resistance: float = 0,
        damping: float = 0,
        spin_damping: float = 0,
        surface_speed: float = 0,
        smoothing: float = 0,
        name: str | None = None,
        data: Any = None,
        source: Mapping[str, Any] = NO_SOURCE,
    ) -> Body:
        """Add a body: `shape` turned by `angle` about its (0, 0), then moved to `position`."""
        traits = traits_of(checked_settings(locals()))
        pose = *point(position, "position"), number(angle, "angle")
        motion = *point(velocity, "velocity"), number(spin, "spin")
        enabled = flag(enabled, "enabled")
        self._groups.note(traits.settings)
        handle = _kernel.add_body(self._table, traits, *pose, *motion, enabled)
        body = Body(self._simulation, handle)
        if source:
            self._note_tile_layers([body])
        return body

    def add_many(
        self,
        shapes: ShapeLike | Iterable[ShapeLike],
        positions: ArrayLike,
        *,
        angles: ArrayLike = 0,
        velocities: ArrayLike = (0, 0),
        spins: ArrayLike = 0,
        **options: Any,
    ) -> Bodies:
        """Add a body at each position, with one shape for all or one each, and any options of `add`."""
        places = many_points(positions, "positions")
        if singular := options.keys() & {"shape", "position", "angle", "velocity", "spin"}:
            raise TypeError(
                f"add_many takes shapes, positions, angles, velocities and spins, not {min(singular)}"
            )
        count = len(places)
        states = np.empty((count, 6))
        states[:, :2], states[:, 2] = places, many_values("angle", angles, "angles", count)
        states[:, 3:5] = many_points(velocities, "velocities", count)
        states[:, 5] = many_values("spin", spins, "spins", count)
        enabled = np.full(
            count, many_values("enabled", options.pop("enabled", True), "enabled", count), np.int32
        )
        traits, choices = many_traits(shapes, count, options)
        for each in traits:
            self._groups.note(each.settings)
        bodies = Bodies(self._simulation, _kernel.add_bodies(self._table, traits, states, choices, enabled))
        if options.get("source"):
            self._note_tile_layers(bodies)
        return bodies

    def add_walls(self, bounds: Iterable[float], sides: Iterable[str] = _SIDES, **options: Any) -> Bodies:
        """Thick static bodies around a box, in the group "wall" and each named after its side.

        Any option of `add` applies to all of them.
        """
        xmin, ymin, xmax, ymax = box(bounds, "bounds")
        wanted = group_names(sides, "sides")
        if unknown := wanted.difference(_SIDES):
            raise ValueError(f"sides must be among {', '.join(map(repr, _SIDES))}, not {min(unknown)!r}")
        thick = max(xmax - xmin, ymax - ymin)
        left, right = xmin - thick * ("left" in wanted), xmax + thick * ("right" in wanted)
        top, bottom = ymin - thick * ("top" in wanted), ymax + thick * ("bottom" in wanted)
        slabs = {  # they overlap at the corners, which leaves no crack
            "left": Rect(xmin - thick, top, thick, bottom - top),
            "top": Rect(left, ymin - thick, right - left, thick),
            "right": Rect(xmax, top, thick, bottom - top),
            "bottom": Rect(left, ymax, right - left, thick),
        }
        chosen: dict[str, dict[str, Any]] = {
            side: {"kind": "static", "group": "wall", "name": side} | options
            for side in _SIDES
            if side in wanted
        }
        for side, given in chosen.items():  # so that a bad option adds none of them
            Population().add(slabs[side], **given)
        walls = [self.add(slabs[side], **given) for side, given in chosen.items()]
        return Bodies(self._simulation, batch_of(self._simulation, walls, "walls"))

    def remove(self, bodies: SomeBodies) -> None:
        """Remove a body, a batch or a list. Removing one again does nothing."""
        self._simulation.remove(batch_of(self._simulation, bodies, "bodies"))

    def ignore(self, a: Body, b: Body, ignored: bool = True) -> None:
        """Make this one pair never touch, or with `ignored=False` touch again."""
        first, second = self._living(a, "a"), self._living(b, "b")
        if a is b:
            raise ValueError(f"a and b must be two bodies, but both are {a!r}")
        self._simulation.ignore(first, second, flag(ignored, "ignored"))

    @property
    def ignored(self) -> list[tuple[Body, Body]]:
        """The pairs that `ignore` keeps from touching, by id and each with the lower id first."""
        _, pairs, *_ = _kernel.listed_memory(self._simulation)
        return [(self[a], self[b]) for a, b in pairs]

    def __len__(self) -> int:
        return self._table.living

    def __iter__(self) -> Iterator[Body]:
        return iter(self.select())

    def __contains__(self, body: object) -> bool:
        return isinstance(body, Body) and body._simulation is self._simulation and body.alive

    def __getitem__(self, body_id: int) -> Body:
        if not isinstance(body_id, int | np.integer):
            raise TypeError(
                f"a body's id is a whole number, not {body_id!r:.60}; for a name use find(name=...)"
            )
        handle = _kernel.handle_of(self._table, int(body_id)) if 0 <= body_id < self._table.next_id else None
        if handle is None:
            raise KeyError(f"the world has no body with id {body_id}")
        return body_of(self._simulation, handle)

    def find(self, *, name: str | None = None, group: GroupNames = None) -> list[Body]:
        """The bodies with that name and in that group, by id."""
        bodies = self.select(group=group)
        if check("name", name) is not None:
            bodies = bodies[bodies._setting("name", np.object_) == np.array(name, np.object_)]
        return list(bodies)

    def select(self, *, region: Iterable[float] | None = None, group: GroupNames = None) -> Bodies:
        """The bodies in a group as a batch; with a region, only the enabled ones whose bounds touch it."""
        choice = self._choice(group)
        if region is None:
            return Bodies(self._simulation, _kernel.all_bodies(self._table, choice))
        return Bodies(self._simulation, _kernel.bodies_in_box(self._table, choice, *box(region, "region")))

    def _note_tile_layers(self, bodies: Iterable[Body]) -> None:
        for body in bodies:
            if isinstance(body.shape, TileMap):
                self._tile_layers.setdefault(body._handle.traits.settings.source.key, set()).add(body.id)

    def _tile_layer(self, key: str) -> list[Body]:
        """The TileMap bodies with that source key. After a `restore` an id may be another body's."""
        ids = sorted(each for each in self._tile_layers.get(key, ()) if each < self._table.next_id)
        handles = filter(None, [_kernel.handle_of(self._table, each) for each in ids])
        return [
            body_of(self._simulation, handle)
            for handle in handles
            if handle.traits.settings.source.key == key and isinstance(handle.traits.settings.shape, TileMap)
        ]

    def _choice(self, groups: GroupNames, exclude: SomeBodies | None = None) -> _kernel.QueryFilter:
        if exclude is None:
            return ANY_BODY if groups is None else self._groups.choice(groups, "groups")
        choice = _kernel.QueryFilter(
            None if groups is None else self._groups.asked(group_names(groups, "groups"))
        )
        choice.take(batch_of(self._simulation, exclude, "exclude"), True)
        return choice

    def _living(self, body: Body, name: str) -> _kernel.Handle:
        if not isinstance(body, Body):
            raise TypeError(f"{name} must be a Body, not {body!r:.60}")
        require_own(self._simulation, body, name)
        body._require_alive()
        return body._handle
