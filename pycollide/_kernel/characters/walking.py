"""`move_and_slide`: a character is carried, pushed, freed and then moved, in that order."""

from typing import Any

from pycollide._kernel.bodies.lineups import PAGE_ROWS
from pycollide._kernel.bodies.memory import Footing
from pycollide._kernel.bodies.query_filters import QueryFilter
from pycollide._kernel.bodies.table import NO_TRAIL
from pycollide._kernel.bodies.traits import Handle, Traits
from pycollide._kernel.characters.crushing import Rescuer, add_once
from pycollide._kernel.characters.mover import NO_SHAPE_HIT, Mover, ShapeHit
from pycollide._kernel.characters.sliding import Gait, Slider, is_ceiling
from pycollide._kernel.composite.field import FIELD, gather_at
from pycollide._kernel.composite.hits import Hit
from pycollide._kernel.composite.questions import pair_of
from pycollide._kernel.contacts.approach import ANY_TOUCH, APPROACH
from pycollide._kernel.contacts.piece_contacts import MEETING
from pycollide._kernel.dialect import exported, inf
from pycollide._kernel.dynamics.simulation import Simulation
from pycollide._kernel.geometry.pieces import CORNERS
from pycollide._kernel.geometry.turning import AT_REST, Path
from pycollide._kernel.math.affine import Pose
from pycollide._kernel.math.boxes import box_between, box_sum, tolerance_in
from pycollide._kernel.math.sorting import Ranked, sort_ranked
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


class Walker:
    """Owns the working lists of a world's walks.

    It checks the numbers and makes the result itself, which in the browser takes Python as long as the walk.
    """

    world: Simulation
    mover: Mover
    slider: Slider
    rescuer: Rescuer
    _sensors: list[int]
    _by_time: list[Ranked]
    _new_move: Any  # takes a tuple of the fields
    _new_hit: Any  # makes a blank one
    _new_body: Any

    def __init__(self, world: Simulation, new_move: Any, new_hit: Any, new_body: Any) -> None:
        self._new_move, self._new_hit, self._new_body = new_move, new_hit, new_body
        self.world, self.mover = world, Mover(world)
        self.slider = Slider(self.mover)
        self.rescuer, self._sensors, self._by_time = Rescuer(self.slider), list[int](), list[Ranked]()

    @exported
    def walk(
        self,
        handle: Handle,
        choice: QueryFilter,
        pushes: QueryFilter,
        dx: float,
        dy: float,
        up_x: float,
        up_y: float,
        max_slope: float,
        snap: float,
        step_height: float,
        slides_on_ceiling: bool,
    ) -> Any:
        world, table, mover, slider = self.world, self.world.table, self.mover, self.slider
        row, motion, up = table.living_row(handle), Vec(dx, dy), Vec(up_x, up_y)
        is_gait = 0.0 <= max_slope <= PI / 2.0 and 0.0 <= snap <= LARGEST and 0.0 <= step_height <= LARGEST
        if not (is_gait and abs(dx) <= LARGEST and abs(dy) <= LARGEST):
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
        footing = world.memory.footing_of(handle.id)
        mover.take(row, choice, length_of(motion))
        slider.start()
        stood_on = self._floor_row(footing)
        self._be_moved(footing, stood_on, gait)

        slider.is_grounded, slider.barred = stood_on >= 0, self.rescuer.squeeze
        slider.pushes, slider.can_push = pushes, pushes.groups is not None
        if gait.step_height > 0.0 and stood_on < 0 and dot(motion, gait.up) <= 0.0:
            slider.is_grounded = slider.find_floor(gait, 0.0).row >= 0
        slider.slide(motion, gait)
        has_landed, on_wall, on_ceiling, floor = False, False, False, NO_SHAPE_HIT
        for encounter in slider.encounters:
            has_landed, meets_ceiling = (
                has_landed or encounter.is_floor,
                is_ceiling(gait, encounter.blow.normal),
            )
            on_wall = on_wall or not (encounter.is_floor or encounter.gave_way or meets_ceiling)
            on_ceiling = on_ceiling or meets_ceiling
        if not is_zero(up) and (has_landed or dot(motion, gait.up) <= 0.0):
            floor = slider.find_floor(gait, snap if has_landed or stood_on >= 0 else 0.0)
        if len(self.rescuer.squeezers) > 0 and not (
            self.rescuer.is_run_over or self.rescuer.is_overlapping()
        ):
            self.rescuer.squeezers.clear()
            self.rescuer.squeeze = ZERO
        self._find_sensors()
        self._finish(handle, floor)

        hits: Any = []
        for encounter in slider.encounters:
            blow = encounter.blow
            hit: Any = self._new_hit()
            hit._simulation = world
            hit._found = described_hit(table, BodyHit(blow.row, Hit(blow.time, blow.point, blow.normal)))
            hits.append(hit)
        on_floor = floor.row >= 0
        floor_body: Any = self._body_in(floor.row) if on_floor else None
        move = self._new_move(
            (pair_of(mover.position), tuple(hits), on_floor, on_wall, on_ceiling, floor_body)
        )
        if len(self.rescuer.squeezers) + len(self._sensors) > 0:
            move.crushed, move.sensors = (
                self._bodies_in(self.rescuer.squeezers),
                self._bodies_in(self._sensors),
            )
        return move

    def _body_in(self, row: int) -> Any:
        handle = self.world.table.handles[row]
        body: Any = None if handle.body is None else handle.body()
        return self._new_body(self.world, handle) if body is None else body

    def _bodies_in(self, rows: list[int]) -> Any:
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
            MEETING.begin(mover.traits, mover.pose(), mover.skin)
            MEETING.add(
                row, table.traits[row], Pose(footing.floor_position, rotation_of(footing.floor_angle))
            )
            MEETING.find(16.0 * mover.graze, mover.graze, mover.tolerance)
            return row if MEETING.least_gap < inf else -1
        return row

    def _be_moved(self, footing: Footing, stood_on: int, gait: Gait) -> None:
        table, mover, rescuer, carry, start = (
            self.world.table,
            self.mover,
            self.rescuer,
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
        # What moved before it was put here has not moved into it.
        is_where_it_was = (
            same(start, footing.position) or stood_on >= 0 if footing.id >= 0 else table.walks == 0
        )
        rescuer.start(
            footing.squeeze if is_where_it_was else ZERO,
            footing.walk if is_where_it_was else -1,
            length_of(carry),
        )
        if not is_zero(carry):
            mover.passes.append(stood_on)
            rescuer.slide_past_pushers(carry)
        rescuer.give_way(start)
        rescuer.step_out()
        if stood_on >= 0 and footing.waited > 0.0:
            belt = scaled(footing.belt, footing.waited)
            self.slider.barred = rescuer.squeeze
            self.slider.slide(
                belt if largest_part(belt) <= LARGEST else ZERO, Gait(gait.up, gait.least_rise, 0.0, True)
            )

    def _find_sensors(self) -> None:
        table, mover, corners = self.world.table, self.mover, self.slider.corners
        self._sensors.clear()
        if table.sensor_count == 0:
            return
        APPROACH.passed.clear()
        for leg in range(max(len(corners), 1)):
            start = corners[leg] if len(corners) > 0 else mover.position
            motion = minus(corners[leg + 1] if leg + 1 < len(corners) else mover.position, start)
            APPROACH.a.become(mover.traits, Pose(start, mover.rotation), Path(ZERO, motion, 0.0), 0.0)
            rows_near(table, box_sum(APPROACH.a.bounds, box_between(ZERO, motion)), mover.near)
            self._by_time.clear()
            for row in mover.near:
                if (
                    table.traits[row].sensor
                    and mover.may_meet_row(row)
                    and not mover.choice.has_body(table.members.ids[row])
                ):
                    APPROACH.b.become(table.traits[row], table.pose_of(row), AT_REST, 0.0)
                    self._by_time.append(
                        Ranked(APPROACH.first_entry(ANY_TOUCH, 1.0, mover.tolerance).time, row)
                    )
            sort_ranked(self._by_time)
            for entry in self._by_time:
                if entry.rank < inf:
                    add_once(self._sensors, entry.item)

    def _finish(self, handle: Handle, floor: ShapeHit) -> None:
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
            self.rescuer.squeeze,
            ZERO,
            0.0,
        )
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
        if not same(mover.position, table.states[mover.row].position):
            mover.commit()
        table.trails[mover.row] = NO_TRAIL  # it stopped at all that it met, so it has moved into nothing
        table.written_pages[mover.row // PAGE_ROWS] = True
        table.walks += 1

    @exported
    def fits(self, handle: Handle, traits: Traits, x: float, y: float) -> bool:
        """Whether the body would be clear of all that blocks it, with these traits' shape
        at this position.
        """
        table, mover = self.world.table, self.mover
        row = table.living_row(handle)
        table.refresh()
        CORNERS.clear()
        mover.take(row, QueryFilter(None), largest_part(Vec(x, y)))
        mover.traits, mover.position, mover.rotation = traits, Vec(x, y), rotation_of(table.states[row].angle)
        mover.meet(-inf, 0.0, True)
        if len(MEETING.surfaces) == 0:
            return True
        # As much overlap as a walk leaves counts as touching.
        gather_at(
            MEETING.own, MEETING.others, ZERO, max(2.0 * mover.graze, tolerance_in(MEETING.others.bounds))
        )
        return FIELD.blocker_at(ZERO).corners == 0
