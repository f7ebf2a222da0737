"""Bodies as rows of growing columns. A freed row is used again."""

from typing import NamedTuple

from pycollide._kernel.bodies.lineups import PAGE_ROWS, LineupKeeper
from pycollide._kernel.bodies.proxies import FORM_OTHER, ShapeProxies, extent_of
from pycollide._kernel.bodies.sleepers import Sleepers, reached_box
from pycollide._kernel.bodies.traits import STATIC, Handle, State, Traits, Transform
from pycollide._kernel.broad_phase.members import Members
from pycollide._kernel.broad_phase.upkeep import Upkeep
from pycollide._kernel.dialect import Int64, Public, cold, exported, reserve, resize
from pycollide._kernel.geometry.pieces import Piece, point_piece
from pycollide._kernel.math.affine import Placement, Pose, posed
from pycollide._kernel.math.boxes import Box, box_about, grown, tolerance_in
from pycollide._kernel.math.sorting import Pair, Ranked, first_ranked, sort_ranked
from pycollide._kernel.math.tolerances import LEEWAY
from pycollide._kernel.math.trigonometry import rotation_of
from pycollide._kernel.math.vectors import ZERO, Vec, ahead, is_zero, minus, plus, same, turned


class Place(NamedTuple):
    """What `refresh` derives from a row's pose, and caches."""

    centre: Vec  # of its bounds
    reach: float
    tolerance: float
    rotation: Vec
    changed_at: Int64  # the clock when it last moved or changed
    form: int


class Trail(NamedTuple):
    """How far a body has moved and turned since a character last walked, for it to push that character."""

    shift: Vec
    turn: float
    walk: Int64  # how many walks came before it
    is_swept: bool  # whether steps made all of it


class Activity(NamedTuple):
    """What the latest step learnt about a dynamic body."""

    still_time: float
    is_asleep: bool
    is_crowded: bool  # it leans on another dynamic body, or one on it
    is_on_one_way: bool


AWAKE = Activity(0.0, False, False, False)
NO_TRAIL = Trail(ZERO, 0.0, -1, False)
AT_ORIGIN = State(ZERO, 0.0, ZERO, 0.0)

_FEWEST_GAPS = 256


def bounds_at(traits: Traits, pose: Pose) -> Box:
    return box_about(
        plus(pose.position, turned(traits.anchor, pose.rotation)),
        extent_of(traits.half, traits.reach, pose.rotation),
    )


class BodyTable:
    """Owns every column, and the searches over them."""

    living: Public[int]
    next_id: Public[Int64]
    walks: Public[Int64]  # how many times a character has moved
    upkeep: Public[Upkeep]
    members: Members
    sensor_count: int
    clock: Int64
    handles: list[Handle]
    traits: list[Traits]
    proxies: ShapeProxies
    lineups: LineupKeeper
    turnover: Int64  # how many times a body has come or gone
    states: list[State]
    enabled: list[bool]
    places: list[Place]
    trails: list[Trail]
    activities: list[Activity]
    sleeper_count: int
    # Whether something was written since the latest step that `clock` misses, such as a velocity.
    is_stirred: bool
    previous: list[Transform]  # before the latest step or walk; only drawing uses it
    by_id: list[Ranked]  # of rows; a removed body leaves a gap, -1, until the gaps outnumber the rest
    interrupted: list[Ranked]  # the ids that were disabled since events were last counted
    written_pages: list[bool]  # for each page, whether it was written since the latest snapshot or restore
    stale_occupants: list[bool]  # the same, for a change of its handles, traits or enabled flags
    vacant: Handle  # stands in every free row
    disturbed: list[bool]  # for each row, whether it was written since its joints last woke their other ends
    has_disturbed: bool
    _one_way_count: int
    _has_been_still: bool  # whether any body has ever begun to fall asleep
    _turned: list[int]  # scratch space, as long as a column
    _sleepers: Sleepers
    _free: list[int]
    _is_free_listed: list[bool]
    _stale: list[int]
    _is_stale: list[bool]

    def __init__(self, vacant: Traits) -> None:
        self.members = Members()
        self.upkeep, self.vacant = Upkeep(self.members), Handle()
        self.vacant.row, self.vacant.id, self.vacant.traits = -1, -1, vacant
        self.living, self.sensor_count, self.next_id, self.walks, self.clock = 0, 0, 0, 0, 0
        self.handles, self.traits, self.states, self.enabled = (
            list[Handle](),
            list[Traits](),
            list[State](),
            list[bool](),
        )
        self.proxies, self.lineups, self.turnover = (
            ShapeProxies(self.traits),
            LineupKeeper(self.handles, self.traits),
            0,
        )
        self.places, self.trails, self.written_pages = list[Place](), list[Trail](), list[bool]()
        self.previous, self.activities = list[Transform](), list[Activity]()
        self._turned, self._has_been_still = list[int](), False
        self.disturbed, self.has_disturbed, self._one_way_count = list[bool](), False, 0
        self._sleepers, self.sleeper_count, self.is_stirred = Sleepers(), 0, True
        self.by_id, self.interrupted, self.stale_occupants = list[Ranked](), list[Ranked](), list[bool]()
        self._free, self._is_free_listed, self._stale, self._is_stale = (
            list[int](),
            list[bool](),
            list[int](),
            list[bool](),
        )

    def make_room(self, count: int) -> None:
        """After this, admitting so many more bodies cannot run out of memory."""
        reserve(self.by_id, len(self.by_id) + count)
        before = len(self._is_free_listed)
        if self.living + count <= before:
            return
        rows = (
            (max(self.living + count, len(self.states), before + before // 4) + PAGE_ROWS - 1)
            // PAGE_ROWS
            * PAGE_ROWS
        )
        resize(self.states, rows, AT_ORIGIN)
        resize(self.handles, rows, self.vacant)
        resize(self.traits, rows, self.vacant.traits)
        self.proxies.make_room(rows, self.vacant.traits)
        self.lineups.make_room(rows)
        resize(self.enabled, rows, False)
        resize(self.places, rows, Place(ZERO, 0.0, 0.0, ZERO, 0, FORM_OTHER))
        resize(self.trails, rows, NO_TRAIL)
        resize(self.activities, rows, AWAKE)
        resize(self.disturbed, rows, False)
        resize(self.previous, rows, Transform(ZERO, 0.0))
        resize(self.written_pages, rows // PAGE_ROWS, True)
        resize(self.stale_occupants, rows // PAGE_ROWS, True)
        resize(self._is_stale, rows, False)
        reserve(self._stale, rows)
        resize(self._turned, rows, 0)
        reserve(self._free, rows)
        self.members.make_room(rows, self.vacant.traits.collision_filter)
        self.upkeep.make_room(rows)
        resize(self._is_free_listed, rows, True)
        # The lowest row is taken first, so that bodies added together lie together.
        for row in range(rows - 1, before - 1, -1):
            self._free.append(row)

    def rows(self) -> int:
        return len(self._is_free_listed)

    def free_row(self) -> int:
        while True:
            row = self._free.pop()
            self._is_free_listed[row] = False
            if self.handles[row] is self.vacant:  # a restored snapshot may have taken it back
                return row

    def admit(self, row: int, handle: Handle, state: State, enabled: bool) -> None:
        """Put a body in a free row."""
        place = first_ranked(self.by_id, float(handle.id))
        if place < len(self.by_id) and self.by_id[place].rank == float(handle.id):
            self.by_id[place] = Ranked(float(handle.id), row)
        else:
            self.by_id.insert(place, Ranked(float(handle.id), row))
        handle.row, self.living = row, self.living + 1
        self.handles[row] = handle
        self.turnover += 1
        self._give_traits(row, handle.traits)
        self.states[row] = state
        self.previous[row] = Transform(state.position, state.angle)
        self.enabled[row] = enabled
        self.trails[row] = NO_TRAIL
        self.members.ids[row] = handle.id
        self.members.unsettle()
        self.invalidate(row)

    def evict(self, row: int) -> None:
        """Free a row. The caller holds its handle, so that no finalizer of a user's runs in here."""
        handle = self.handles[row]
        handle.row, handle.last, handle.was_enabled = -1, self.states[row], self.enabled[row]
        self.by_id[first_ranked(self.by_id, float(handle.id))] = Ranked(float(handle.id), -1)
        self.living -= 1
        self.handles[row] = self.vacant
        self.turnover += 1
        self._give_traits(row, self.vacant.traits)
        self.enabled[row] = False
        self.set_activity(row, AWAKE)
        self.invalidate(row)
        if not self._is_free_listed[row]:
            self._is_free_listed[row] = True
            self._free.append(row)
        if len(self.by_id) > 2 * self.living + _FEWEST_GAPS:
            kept = 0
            for entry in self.by_id:
                if entry.item >= 0:
                    self.by_id[kept] = entry
                    kept += 1
            del self.by_id[kept:]

    def row_of(self, body_id: Int64) -> int:
        """The row of the body with this id, or -1 if there is none."""
        place = first_ranked(self.by_id, float(body_id))
        return (
            self.by_id[place].item
            if place < len(self.by_id) and self.by_id[place].rank == float(body_id)
            else -1
        )

    def invalidate(self, row: int) -> None:
        """Tell the broad phase and snapshots that a row's body, filter, kind or enabled flag changed."""
        traits, enabled = self.traits[row], self.enabled[row]
        self.members.assign(
            row, traits.collision_filter, enabled and traits.kind == STATIC, enabled and traits.kind != STATIC
        )
        self.members.reaches[row] = traits.reach
        self.upkeep.invalidate(row)
        self.stale_occupants[row // PAGE_ROWS] = True
        self.moved(row)

    def moved(self, row: int) -> None:
        self.written_pages[row // PAGE_ROWS] = True
        if not self._is_stale[row]:
            self._is_stale[row] = True
            self._stale.append(row)

    def jump(self, row: int, position: Vec, angle: float) -> None:
        """Write a pose as a jump: drawing does not blend from the old pose."""
        self.previous[row] = Transform(position, angle)
        self.move(row, position, angle)

    def is_unwatched(self) -> bool:
        """Whether a move can wake nothing and push no character, as in a world that only detects."""
        return self.walks == 0 and self._one_way_count == 0 and not self._has_been_still

    def jump_unwatched(self, row: int, position: Vec, angle: float) -> None:
        self.previous[row] = Transform(position, angle)
        self.states[row] = self.states[row]._replace(position=position, angle=angle)
        self.moved(row)

    def move(self, row: int, position: Vec, angle: float) -> None:
        """Set a pose, wake what is near, and leave a trail so that the move can push characters."""
        state = self.states[row]
        if self.walks > 0 or (self._one_way_count > 0 and self.proxies.of[row].is_one_way):
            self.leave_trail(row, minus(position, state.position), angle - state.angle, False)
        is_move = not same(position, state.position) or angle != state.angle
        if is_move and self.sleeper_count > 0:
            self._wake_near(row)
        self.states[row] = self.states[row]._replace(position=position, angle=angle)
        self.moved(row)
        if is_move:
            self.disturb(row)

    def set_motion(self, row: int, velocity: Vec, spin: float) -> None:
        """Write the velocity and spin. The body wakes if either changes."""
        if not same(velocity, self.states[row].velocity) or spin != self.states[row].spin:
            self.wake(row)
        self.states[row] = self.states[row]._replace(velocity=velocity, spin=spin)
        self.written_pages[row // PAGE_ROWS] = True
        self.is_stirred = True

    def set_activity(self, row: int, activity: Activity) -> None:
        if activity.is_asleep or self.activities[row].is_asleep:
            self._index_sleeper(row, activity.is_asleep)
        self.activities[row] = activity
        self._has_been_still |= activity.still_time > 0.0
        self.written_pages[row // PAGE_ROWS] = True

    @cold
    def _index_sleeper(self, row: int, is_asleep: bool) -> None:
        if is_asleep:
            self._sleepers.put(row, reached_box(self.proxies.of[row], self.states[row]), self.rows())
        else:
            self._sleepers.drop(row)
        self.sleeper_count += int(is_asleep) - int(self.activities[row].is_asleep)
        self.is_stirred = True

    def wake(self, row: int) -> None:
        """Wake one row, and restart its sleep timer. The next step wakes the rest of its island."""
        activity = self.activities[row]
        if activity.still_time > 0.0:
            self.set_activity(row, Activity(0.0, False, activity.is_crowded, activity.is_on_one_way))

    def disturb(self, row: int) -> None:
        """Wake a row and all that sleeps near it. Call before and after a write of its pose or settings."""
        self.wake(row)
        self.disturbed[row] = True
        self.has_disturbed = True
        if self.sleeper_count > 0:
            self._wake_near(row)

    @cold
    def _wake_near(self, row: int) -> None:
        if self.enabled[row] and not self.proxies.of[row].is_sensor:
            for sleeper in self._sleepers.touching(reached_box(self.proxies.of[row], self.states[row])):
                self.wake(sleeper)

    @exported
    def wake_all(self) -> None:
        self.is_stirred = True
        for row in self.members.moving:
            self.wake(row)

    def _give_traits(self, row: int, traits: Traits) -> None:
        self.sensor_count += (1 if traits.sensor else 0) - (1 if self.traits[row].sensor else 0)
        self._one_way_count += int(is_zero(self.traits[row].one_way)) - int(is_zero(traits.one_way))
        self.traits[row] = traits
        self.proxies.note(row, traits)
        self.lineups.note(row)

    def set_traits(self, row: int, traits: Traits) -> None:
        handle = self.handles[row]
        is_alike = (
            traits.collision_filter is handle.traits.collision_filter and traits.kind == handle.traits.kind
        )
        handle.traits = traits
        self._give_traits(row, traits)
        self.stale_occupants[row // PAGE_ROWS] = True
        if is_alike:
            self.members.reaches[row] = traits.reach
            self.moved(row)
        else:
            self.invalidate(row)

    @cold
    def leave_trail(self, row: int, shift: Vec, turn: float, is_swept: bool) -> None:
        trail = self.trails[row]
        if trail.walk == self.walks and not (is_swept and self.walks == 0):
            self.trails[row] = Trail(
                plus(trail.shift, shift), trail.turn + turn, trail.walk, trail.is_swept and is_swept
            )
        else:
            self.trails[row] = Trail(shift, turn, self.walks, is_swept)

    def enable(self, row: int, enabled: bool) -> None:
        if enabled == self.enabled[row]:
            return
        if not enabled:
            if len(self.interrupted) > 2 * self.rows():
                self.sort_interrupted()
            self.interrupted.append(Ranked(float(self.members.ids[row]), 0))
        self.disturb(row)
        self.enabled[row] = enabled
        self.invalidate(row)
        self.disturb(row)

    def sort_interrupted(self) -> None:
        """Sort the interrupted ids, and drop repeats and the bodies that are gone."""
        sort_ranked(self.interrupted)
        kept = 0
        for entry in self.interrupted:
            if (kept == 0 or entry.rank != self.interrupted[kept - 1].rank) and self.row_of(
                Int64(entry.rank)
            ) >= 0:
                self.interrupted[kept] = entry
                kept += 1
        del self.interrupted[kept:]

    def refresh(self) -> None:
        """Bring the places and boxes up to date with the writes."""
        if len(self._stale) == 0:
            return
        self.clock += 1
        self._turn_stale_rows()
        for row in self._stale:
            state, proxy, rotation = self.states[row], self.proxies.of[row], self.places[row].rotation
            centre = plus(state.position, turned(proxy.anchor, rotation))
            box = box_about(centre, extent_of(proxy.half, proxy.reach, rotation))
            tolerance = tolerance_in(box)
            self.places[row] = Place(centre, proxy.reach, tolerance, rotation, self.clock, proxy.form)
            self.members.set_box(row, grown(box, LEEWAY * tolerance))
            if proxy.kind == STATIC:
                self.upkeep.invalidate(row)
            self._is_stale[row] = False
        self._stale.clear()

    def _turn_stale_rows(self) -> None:
        """Give their places their rotations. Listing those that need one takes no branch to guess."""
        count = 0
        for row in self._stale:
            self.places[row] = self.places[row]._replace(rotation=Vec(1.0, 0.0))
            self._turned[count] = row
            count += (self.states[row].angle != 0.0) & self.proxies.of[row].feels_angle
        for index in range(count):
            row = self._turned[index]
            self.places[row] = self.places[row]._replace(rotation=rotation_of(self.states[row].angle))

    def are_convex(self, rows: Pair) -> bool:
        return self.proxies.of[rows.a].is_convex and self.proxies.of[rows.b].is_convex

    def has_one_way(self, rows: Pair) -> bool:
        of = self.proxies.of
        return self._one_way_count > 0 and (of[rows.a].is_one_way or of[rows.b].is_one_way)

    def transform_of(self, row: int) -> Transform:
        return Transform(self.states[row].position, self.states[row].angle)

    def blended(self, row: int, fraction: float) -> Transform:
        """Interpolate between the previous pose and the present one. A fraction of 1 gives that exactly."""
        now, before, back = self.transform_of(row), self.previous[row], 1.0 - fraction
        return Transform(
            ahead(now.position, minus(before.position, now.position), back),
            now.angle + (before.angle - now.angle) * back,
        )

    def fitted_box(self, row: int) -> Box:
        """The box that `refresh` gave the row. During a step, the broad phase holds a larger one."""
        place = self.places[row]
        box = box_about(place.centre, extent_of(self.proxies.of[row].half, place.reach, place.rotation))
        return grown(box, LEEWAY * place.tolerance)

    def pose_of(self, row: int) -> Pose:
        return Pose(self.states[row].position, self.places[row].rotation)

    def piece_at(self, row: int) -> Piece:
        """Places the piece of a convex body."""
        if self.proxies.of[row].is_disc:
            return point_piece(self.places[row].centre, self.places[row].reach)
        return self.proxies.placed(row, self.pose_of(row))

    def placement_at(self, row: int) -> Placement:
        return posed(self.traits[row].placement, self.pose_of(row))

    def living_row(self, handle: Handle) -> int:
        if handle.row < 0 or handle.row >= len(self.handles) or self.handles[handle.row] is not handle:
            raise ValueError("the body has been removed from its world, so it can only be read")
        return handle.row

    def state_of(self, handle: Handle) -> State:
        return handle.last if handle.row < 0 else self.states[handle.row]

    def is_enabled(self, handle: Handle) -> bool:
        return handle.was_enabled if handle.row < 0 else self.enabled[handle.row]
