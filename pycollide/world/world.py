"""The world: contacts, motion, characters and saving, on top of its bodies and queries."""

import copy
import inspect
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from pycollide import _kernel
from pycollide._numbers import LARGEST, PointLike, box, direction, flag, non_negative, number, point
from pycollide._vectors import Vec
from pycollide.shapes.base import ShapeLike
from pycollide.world import scene, state
from pycollide.world.batches import SomeBodies
from pycollide.world.body import Body
from pycollide.world.contacts import ANY_BODY, Contacts
from pycollide.world.copies import join_waiting
from pycollide.world.provider import PairProvider, exchange_jobs
from pycollide.world.queries import Queries
from pycollide.world.results import Move, Stats, new_hit, new_move
from pycollide.world.settings import GroupNames, check, traits_of

_EVERYWHERE = (-1e100, -1e100, 1e100, 1e100)
_UP = (0.0, -1.0)


def _check_gait(max_slope: Any, snap: Any, step_height: Any) -> None:
    slope = number(max_slope, "max_slope")
    if not 0 <= slope <= math.pi / 2:
        raise ValueError(f"max_slope must be from 0 to pi / 2 radians, not {slope}")
    non_negative(snap, "snap")
    non_negative(step_height, "step_height")


class Snapshot:
    """A world as it was. Only `World.restore` of the same world can use it."""

    __slots__ = ("_saved", "_simulation")

    def __init__(self, simulation: _kernel.Simulation, saved: _kernel.SavedWorld) -> None:
        self._simulation, self._saved = simulation, saved


class World(Queries):
    """Bodies, and everything that can be asked about them.

    >>> import pycollide as pc
    >>> world = pc.World()
    >>> ball = world.add(pc.Circle(0, 0, 10), (0, 95))
    >>> floor = world.add(pc.Rect(-50, 100, 100, 20), kind="static")
    >>> [(contact.depth, contact.normal) for contact in world.detect()]
    [(5.0, (0.0, 1.0))]
    """

    _files: tuple[Path, ...] = ()  # those that it was loaded from, which no export may replace

    def __init__(
        self,
        *,
        broad_phase: str = "auto",
        gravity: PointLike = (0, 0),
        restitution_rule: str = "max",
        sleep: bool = True,
        max_push_speed: float = math.inf,
    ) -> None:
        super().__init__()
        self.broad_phase, self.gravity, self.restitution_rule = broad_phase, gravity, restitution_rule
        self.sleep, self.max_push_speed = sleep, max_push_speed
        self._stepper = _kernel.Stepper(self._simulation)
        self._walker = _kernel.Walker(self._simulation, new_move, new_hit, Body)
        self._snapshots = _kernel.SnapshotStore(self._simulation)
        self._provider: PairProvider | None = None
        self.art: Any = None
        """What `Canvas.draw_level` draws. `load_level` sets it, and another world may be given it."""

    @property
    def stats(self) -> Stats:
        """Pair counts and times for the latest `detect` or `step`."""
        done = self._simulation
        times = 1000 * done.broad_seconds, 1000 * done.narrow_seconds, 1000 * done.response_seconds
        return Stats(done.candidates, done.tested, done.contacts, *times, self._table.upkeep.replies)

    def detect(self, *, region: Iterable[float] | None = None, events: bool = True) -> Contacts:
        """Every touching pair. Moves nothing; with `events=False` it does not count towards events either."""
        left, top, right, bottom = _EVERYWHERE if region is None else box(region, "region")
        counts = events is True or flag(events, "events")
        if self._provider:
            exchange_jobs(self._provider, self._simulation)
        return Contacts(self._simulation, self._simulation.detect(left, top, right, bottom, counts))

    def step(self, dt: float, *, sweep: bool = True) -> Contacts:
        """Move every body on by `dt` seconds. Returns the pairs that touched, as they met."""
        if not (type(dt) is float and 0.0 <= dt <= LARGEST and sweep is True):
            dt, sweep = non_negative(dt, "dt"), flag(sweep, "sweep")
        if self._provider:
            exchange_jobs(self._provider, self._simulation)
        return Contacts(self._simulation, self._stepper.step(dt, sweep))

    def move_and_slide(
        self,
        body: Body,
        motion: PointLike,
        *,
        up: PointLike | None = _UP,
        max_slope: float = math.pi / 4,
        snap: float = 0.0,
        step_height: float = 0.0,
        push: GroupNames = None,
        slide_on_ceiling: bool = True,
        weight: float = 0.0,
        groups: GroupNames = None,
        exclude: SomeBodies | None = None,
    ) -> Move:
        """Move a character as far as it can go, sliding along what it meets. `up=None` suits a top view."""
        up_x, up_y = _UP if up is _UP else (0.0, 0.0) if up is None else direction(up, "up")
        if exclude is None:
            blockers = ANY_BODY if groups is None else self._groups.choice(groups, "groups")
        else:
            blockers = self._choice(groups, exclude)
        pushed = ANY_BODY if push is None else self._groups.choice(push, "push")
        slides = slide_on_ceiling is True or flag(slide_on_ceiling, "slide_on_ceiling")
        if type(motion) is not tuple and type(motion) is not Vec:
            motion = point(motion, "motion")
        try:
            dx, dy = motion
            return self._walker.walk(  # type: ignore[no-any-return]
                body._handle,
                blockers,
                pushed,
                dx,
                dy,
                up_x,
                up_y,
                max_slope,
                snap,
                step_height,
                slides,
                weight,
            )
        except (AttributeError, OverflowError, TypeError, ValueError) as error:
            refusal = error
        # The kernel refuses the same arguments as these checks, which say why.
        self._living(body, "body")
        point(motion, "motion")
        _check_gait(max_slope, snap, step_height)
        non_negative(weight, "weight")
        raise refusal

    def fits(self, body: Body, shape: ShapeLike | None = None, position: PointLike | None = None) -> bool:
        """Whether a body, with this shape and there, would be clear of all that blocks it.

        Touching is clear.
        """
        handle = self._living(body, "body")
        traits = handle.traits
        if shape is not None:
            traits = traits_of(traits.settings._replace(shape=check("shape", shape), density=None))
        return self._walker.fits(
            handle, traits, *(body.position if position is None else point(position, "position"))
        )

    def snapshot(self) -> Snapshot:
        """The world as it is now, for `restore`."""
        return Snapshot(self._simulation, self._snapshots.snapshot())

    def restore(self, saved: Snapshot) -> None:
        """Go back to a snapshot, any number of times. The same Body and Bodies objects stay valid."""
        if not isinstance(saved, Snapshot):
            raise TypeError(f"saved must be what snapshot() returned, not {saved!r:.60}")
        if saved._simulation is not self._simulation:
            raise ValueError(
                "this snapshot belongs to another world; to copy a world, use to_json or copy.deepcopy"
            )
        self._snapshots.restore(saved._saved)

    def state(self) -> bytes:
        """All that steps and moves change, for a network. It has no shapes or settings."""
        return state.written(self)

    def set_state(self, data: bytes) -> None:
        """Go on, bit for bit, from the `state` of a world with the same bodies and joints."""
        roster = state.Roster(self)
        replay, saved = state.parsed(roster, data), self.snapshot()
        try:
            state.recall(roster, replay)
        except (TypeError, ValueError) as error:
            self.restore(saved)
            raise ValueError(f"this state is damaged: {error}") from None

    def checksum(self) -> int:
        """Equal for two worlds whose states are equal."""
        return state.checksum(self)

    def to_json(self) -> str:
        return "".join(self.iter_json())

    def iter_json(self) -> Iterator[str]:
        """`to_json` a body at a time. The world must be the same whenever a piece is taken."""
        return scene.json_pieces(self)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        world = cls()
        scene.restore(world, scene.parse(text))
        return world

    def __getstate__(self) -> dict[str, Any]:
        return scene.to_dict(self)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        World.__init__(self)
        scene.restore(self, saved)
        join_waiting(self)

    def __copy__(self) -> Self:
        return self._rebuilt(self.__getstate__())

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self._rebuilt(self.__getstate__(), memo)

    def _rebuilt(self, saved: dict[str, Any], memo: dict[int, Any] | None = None) -> Self:
        """A copy shares the art, which a scene or a pickle cannot hold."""
        twin = object.__new__(type(self))
        if memo is not None:
            memo[id(self)] = twin  # a body's data may refer to its world
            saved = copy.deepcopy(saved, memo)
        twin.__setstate__(saved)
        twin.art, twin._files = self.art, self._files
        return twin

    def __repr__(self) -> str:
        return f"<World: {len(self)} bodies>"


# Python names a method's class in the error for a wrong argument, and users know none of World's bases.
for _name, _method in inspect.getmembers(World, inspect.isfunction):
    _method.__module__, _method.__qualname__ = __name__, f"World.{_name}"
