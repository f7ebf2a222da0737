"""`move_and_slide`: a character is carried, pushed, freed and then moved, in that order."""

from typing import Any

from pycollide._kernel.bodies.lineups import PAGE_ROWS
from pycollide._kernel.bodies.memory import Footing
from pycollide._kernel.bodies.query_filters import QueryFilter
from pycollide._kernel.bodies.table import NO_TRAIL
from pycollide._kernel.bodies.traits import DYNAMIC, Handle, Traits
from pycollide._kernel.characters.crushing import Squeeze
from pycollide._kernel.characters.mover import NO_SHAPE_HIT, Mover, ShapeHit, touching_margins
from pycollide._kernel.characters.pushing import Pusher
from pycollide._kernel.characters.riders import Riders
from pycollide._kernel.characters.sliding import Gait, Slider, is_ceiling
from pycollide._kernel.composite.field import MID_PHASE, gather_at
from pycollide._kernel.composite.figures import COMPOSITE_A, COMPOSITE_B
from pycollide._kernel.composite.hits import Hit
from pycollide._kernel.contacts.body_sweeps import any_touch, first_impact
from pycollide._kernel.contacts.pair_rules import is_solid_to, may_collide
from pycollide._kernel.dialect import exported, inf
from pycollide._kernel.geometry.pieces import CORNERS
from pycollide._kernel.geometry.time_of_impact import AT_REST, Path
from pycollide._kernel.math.affine import Pose
from pycollide._kernel.math.boxes import box_between, box_sum, tolerance_in
from pycollide._kernel.math.python_vectors import pair_of
from pycollide._kernel.math.sorting import Pair, Ranked, add_once, sort_ranked
from pycollide._kernel.math.tolerances import LARGEST
from pycollide._kernel.math.trigonometry import PI, rotation_of
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    dot,
    is_zero,
    largest_part,
    length_of,
    minus,
    plus,
    same,
    scaled,
    turned,
    unit,
)
from pycollide._kernel.queries.places import rows_near
from pycollide._kernel.queries.rays import BodyHit, described_hit
from pycollide._kernel.worlds.simulation import Simulation


class Walker:
    """Runs a world's `move_and_slide` calls, and owns their working lists.

    It checks the numbers and builds the result itself: in the browser, Python would take as long over that as
    the walk takes.
    """

    world: Simulation
    mover: Mover
    slider: Slider
    squeeze: Squeeze
    pusher: Pusher
    riders: Riders
    _sensors: list[int]
    _by_time: list[Ranked]
    _new_move: Any  # takes a tuple of the fields
    _new_hit: Any  # makes a blank one
    _new_body: Any

    def __init__(self, world: Simulation, new_move: Any, new_hit: Any, new_body: Any) -> None:
        self._new_move, self._new_hit, self._new_body = new_move, new_hit, new_body
        self.world, self.mover = world, Mover(world)
        self.slider, self.riders = Slider(self.mover), Riders(self.mover)
        self.pusher = Pusher(self.slider)
        self.squeeze, self._sensors, self._by_time = Squeeze(self.slider), list[int](), list[Ranked]()

    @exported
    def walk(
        self,
        handle: Handle,
        query_filter: QueryFilter,
        pushes: QueryFilter,
        dx: float,
        dy: float,
        up_x: float,
        up_y: float,
        max_slope: float,
        snap: float,
        step_height: float,
        slides_on_ceiling: bool,
        weight: float,
    ) -> Any:
        world, table, mover, slider = self.world, self.world.table, self.mover, self.slider
        row, motion, up = table.living_row(handle), Vec(dx, dy), Vec(up_x, up_y)
        is_gait = 0.0 <= max_slope <= PI / 2.0 and 0.0 <= snap <= LARGEST and 0.0 <= step_height <= LARGEST
        if not (is_gait and 0.0 <= weight <= LARGEST and abs(dx) <= LARGEST and abs(dy) <= LARGEST):
            raise ValueError("a number is out of range")
        if not largest_part(plus(table.states[row].position, motion)) <= LARGEST:
            raise ValueError("this motion would take the body's position beyond 1e+60")
        table.refresh()
        CORNERS.clear()
        gait = Gait(
            ZERO if is_zero(up) else unit(up),
            rotation_of(max_slope).x - 1e-9,
            0.0 if is_zero(up) else step_height,
            slides_on_ceiling,
        )
        footing, floor = world.memory.footing_of(handle.id), NO_SHAPE_HIT
        mover.take(row, query_filter, length_of(motion))
        start, stood_on = mover.position, self._floor_row(footing)
        self.riders.find(gait)
        for _ in range(2):
            slider.start(pushes)
            self._be_moved(footing, stood_on, gait)
            if stood_on >= 0:
                slider.foothold = dot(plus(mover.position, minus(footing.foot, footing.position)), gait.up)
            floor = self._move(motion, gait, stood_on >= 0, snap)
            if len(mover.riders) == 0 or self._carries_riders(start, gait):
                break
        self._find_sensors()
        self._finish(handle, floor, weight)
        return self._result(gait, floor)

    def _move(self, motion: Vec, gait: Gait, was_on_floor: bool, snap: float) -> ShapeHit:
        """Make the character's own motion, and return the floor that it ends on."""
        slider, squeeze, goal = self.slider, self.squeeze, plus(self.mover.position, motion)
        slider.is_grounded, slider.barred = was_on_floor, squeeze.direction
        if gait.step_height > 0.0 and not was_on_floor and dot(motion, gait.up) <= 0.0:
            slider.is_grounded = slider.find_floor(gait, 0.0).row >= 0
        self.pusher.slide(motion, gait)
        has_landed, floor = False, NO_SHAPE_HIT
        for encounter in slider.encounters:
            has_landed = has_landed or encounter.is_floor
        if not is_zero(gait.up) and (has_landed or dot(motion, gait.up) <= 0.0):
            # A slide along a curved floor leaves it on a tangent. It may drop back to the height that it
            # asked for.
            raised = dot(minus(self.mover.position, goal), gait.up) if has_landed else 0.0
            floor = self.pusher.find_floor(gait, max(snap if has_landed or was_on_floor else 0.0, raised))
        if len(squeeze.squeezers) > 0 and not (squeeze.is_run_over or squeeze.is_squeezed()):
            squeeze.squeezers.clear()
            squeeze.direction = ZERO
        return floor

    def _carries_riders(self, start: Vec, gait: Gait) -> bool:
        """Take the riders along, and say whether they kept out of the character's way.

        If not, they are only lifted, and the character is put back to move again with them as obstacles.
        """
        move = minus(self.mover.position, start)
        self.riders.carry(move, gait, True)
        if not self.riders.has_any_of(self.squeeze.find_overlapped(self.mover.slop)):
            return True
        self.riders.carry(scaled(gait.up, max(dot(move, gait.up), 0.0)), gait, False)
        self.mover.position = start
        return False

    def _result(self, gait: Gait, floor: ShapeHit) -> Any:
        hits: Any = []
        wall: Any = None
        ceiling: Any = None
        for encounter in self.slider.encounters:
            met = encounter.hit
            hit: Any = self._new_hit()
            hit._simulation = self.world
            hit._found = described_hit(
                self.world.table, BodyHit(met.row, Hit(met.time, met.point, met.normal))
            )
            hits.append(hit)
            if is_ceiling(gait, met.normal):
                ceiling = pair_of(met.normal)
            elif not (encounter.is_floor or encounter.gave_way):
                wall = pair_of(met.normal)
        on_floor, on_wall, on_ceiling = floor.row >= 0, wall is not None, ceiling is not None
        floor_body: Any = self._body_in(floor.row) if on_floor else None
        floor_normal: Any = pair_of(floor.normal) if on_floor else None
        crushed: Any = self._bodies_in(self.squeeze.squeezers)
        sensors: Any = self._bodies_in(self._sensors)
        position: Any = pair_of(self.mover.position)
        return self._new_move(
            (
                position,
                tuple(hits),
                on_floor,
                on_wall,
                on_ceiling,
                floor_body,
                crushed,
                sensors,
                floor_normal,
                wall,
                ceiling,
            )
        )

    def _body_in(self, row: int) -> Any:
        handle = self.world.table.handles[row]
        body: Any = None if handle.body is None else handle.body()
        return self._new_body(self.world, handle) if body is None else body

    def _bodies_in(self, rows: list[int]) -> Any:
        if len(rows) == 0:
            return ()
        bodies: Any = []
        for row in rows:
            bodies.append(self._body_in(row))
        return tuple(bodies)

    def _floor_row(self, footing: Footing) -> int:
        """The row of the floor that it stood on, unless either has since been taken away; or -1."""
        table, mover = self.world.table, self.mover
        row = -1 if footing.floor < 0 else table.row_of(footing.floor)
        if row < 0 or not table.enabled[row]:
            return -1
        if not same(mover.position, footing.position):
            pose, manifolds = Pose(footing.floor_position, rotation_of(footing.floor_angle)), mover.manifolds
            manifolds.begin(mover.row, mover.traits, mover.pose(), mover.skin)
            manifolds.add(row, table.traits[row], pose, 0.0)
            return (
                row if len(manifolds.find(touching_margins(16.0 * mover.slop, mover.tolerance))) > 0 else -1
            )
        return row

    def _be_moved(self, footing: Footing, stood_on: int, gait: Gait) -> None:
        """Apply what has happened since its last walk: its floor's move, pushes, overlaps and a conveyor."""
        table, mover, squeeze, carry, start = (
            self.world.table,
            self.mover,
            self.squeeze,
            ZERO,
            self.mover.position,
        )
        if stood_on >= 0:
            # How far the point of the floor under its feet has moved.
            state, arm = table.states[stood_on], minus(footing.foot, footing.floor_position)
            carry = plus(
                minus(state.position, footing.floor_position),
                minus(turned(arm, rotation_of(state.angle - footing.floor_angle)), arm),
            )
        is_where_it_was = (
            same(start, footing.position) or stood_on >= 0 if footing.id >= 0 else table.walks == 0
        )
        direction = footing.squeeze if is_where_it_was else ZERO
        squeeze.start(direction, footing.walk, not is_where_it_was, length_of(carry))
        if not is_zero(carry):
            mover.passes.append(stood_on)
            squeeze.slide_past_pushers(carry)
        squeeze.give_way(start)
        squeeze.step_out()
        if stood_on >= 0 and footing.waited > 0.0:
            belt = scaled(footing.belt, footing.waited)
            self.slider.barred = squeeze.direction
            self.slider.slide(
                belt if largest_part(belt) <= LARGEST else ZERO, Gait(gait.up, gait.least_rise, 0.0, True)
            )

    def _find_sensors(self) -> None:
        table, mover, corners = self.world.table, self.mover, self.slider.corners
        self._sensors.clear()
        memory = self.world.memory
        if table.sensor_count == 0 and not memory.has_pair_rules:
            return
        for leg in range(max(len(corners), 1)):
            start = corners[leg] if len(corners) > 0 else mover.position
            motion = minus(corners[leg + 1] if leg + 1 < len(corners) else mover.position, start)
            mover.own.become(mover.traits, Pose(start, mover.rotation), Path(ZERO, motion, 0.0), 0.0)
            rows_near(table, box_sum(mover.own.bounds(), box_between(ZERO, motion)), mover.near)
            self._by_time.clear()
            for row in mover.near:
                if (
                    not is_solid_to(table, memory, Pair(mover.row, row))
                    and may_collide(table, memory, mover.row, row)
                    and not mover.query_filter.has_body(table.members.ids[row])
                ):
                    mover.other.become(table.traits[row], table.pose_of(row), AT_REST, 0.0)
                    self._by_time.append(
                        Ranked(
                            first_impact(mover.own, mover.other, any_touch(mover.tolerance), 1.0).time, row
                        )
                    )
            sort_ranked(self._by_time)
            for entry in self._by_time:
                if entry.rank < inf:
                    add_once(self._sensors, entry.item)

    def _finish(self, handle: Handle, floor: ShapeHit, weight: float) -> None:
        table, mover = self.world.table, self.mover
        if not largest_part(mover.position) <= LARGEST:
            raise ValueError("this move would take the body's position beyond 1e+60")
        footing = Footing(
            handle.id,
            table.walks + 1,
            -1,
            ZERO,
            0.0,
            ZERO,
            plus(mover.position, ZERO),
            self.squeeze.direction,
            ZERO,
            0.0,
            0.0,
        )
        if floor.row >= 0 and weight > 0.0 and table.proxies.of[floor.row].kind == DYNAMIC:
            footing = footing._replace(weight=max(weight, 1.0 / LARGEST))
            table.wake(floor.row)
        if floor.row >= 0:
            state, belt = (
                table.states[floor.row],
                scaled(across(floor.normal), table.traits[floor.row].surface_speed),
            )
            footing = footing._replace(
                floor=table.members.ids[floor.row],
                floor_position=state.position,
                floor_angle=state.angle,
                foot=floor.point,
                belt=belt,
            )
        self.world.memory.keep_footing(footing)
        table.previous[mover.row] = table.transform_of(mover.row)
        mover.commit()
        table.trails[mover.row] = NO_TRAIL  # it stopped at all that it met, so it has moved into nothing
        table.written_pages[mover.row // PAGE_ROWS] = True
        table.walks += 1

    @exported
    def fits(self, handle: Handle, traits: Traits, x: float, y: float) -> bool:
        """Whether the body would be clear of all that blocks it, with these traits, at this position."""
        table, mover = self.world.table, self.mover
        row = table.living_row(handle)
        table.refresh()
        CORNERS.clear()
        mover.take(row, QueryFilter(None), largest_part(Vec(x, y)))
        mover.traits, mover.position, mover.rotation = traits, Vec(x, y), rotation_of(table.states[row].angle)
        mover.load_composites(0.0)
        if mover.manifolds.count == 0:
            return True
        # As much overlap as a walk leaves counts as touching.
        gather_at(COMPOSITE_A, COMPOSITE_B, ZERO, max(2.0 * mover.slop, tolerance_in(COMPOSITE_B.bounds)))
        return MID_PHASE.blocker_at(ZERO).corners == 0
