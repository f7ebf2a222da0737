"""One step of a world.

1. Gravity and damping give each body the path that it would take alone.
2. The pairs that touch, and the near ones in a crowd, are solved together.
3. The bodies travel, and what meets on the way is hit at its true time.
4. The contacts are reported, and what overlaps is pushed apart without gaining speed.

Every move in 3 and 4 is swept against the static bodies, and that is what makes walls hold.
"""

from pycollide._kernel.dialect import exported, inf, resize, seconds
from pycollide._kernel.geometry.plane.boxes import EVERYWHERE, grown
from pycollide._kernel.geometry.plane.sorting import Pair, Ranked, sort_ranked
from pycollide._kernel.geometry.plane.tolerances import LARGEST
from pycollide._kernel.geometry.plane.vectors import ZERO, clamped, dot, is_zero, largest_part, minus, turned
from pycollide._kernel.motion.bodies.memory import Couple, Load
from pycollide._kernel.motion.bodies.traits import DYNAMIC
from pycollide._kernel.motion.contacts.events import count_events
from pycollide._kernel.motion.contacts.frames import OF_PIECES, Frame, Stance
from pycollide._kernel.motion.contacts.selections import Selection
from pycollide._kernel.motion.response.actors import GROUND, Stage, bounded, bounded_vector
from pycollide._kernel.motion.response.impacts import Impacts, blocking_entry
from pycollide._kernel.motion.response.links import AT_END, AT_HIT, AT_START, FLUSH, GRAZE, NEIGHBOUR, Linker
from pycollide._kernel.motion.response.loads import LoadBook, recall_loads
from pycollide._kernel.motion.response.report import PRESSED, STRUCK, Report
from pycollide._kernel.motion.response.velocities import respond, resting_overlap, separate
from pycollide._kernel.motion.simulation import Simulation

# In rooms: the longest travel that the solver looks ahead for in a crowd. A faster body is left to a sweep.
_LOOK_AHEAD = 2.0
# In radians: the most that pushing apart turns a body, beyond which its contacts are no longer as they were.
_MOST_PUSHED_TURN = 0.2


class Stepper:
    """Owns the working lists of a world's steps."""

    world: Simulation
    stage: Stage
    linker: Linker
    report: Report
    loads: LoadBook
    impacts: Impacts
    _linked: list[bool]  # for each near pair
    _gaps: list[float]  # the least that each has at the start
    _was_loaded: list[bool]
    _wall_pairs: list[Ranked]  # the near pairs of a dynamic body and a wall, by actor
    _walls: list[int]
    _is_pushed: list[bool]  # for each actor
    _is_buried: list[bool]
    _is_on_static: list[bool]  # being pushed out of one, which comes before a moving wall

    def __init__(self, world: Simulation) -> None:
        self.world, self.stage = world, Stage(world.table, world.detector.clearings)
        self.linker, self.report, self.loads = Linker(self.stage), Report(self.stage), LoadBook()
        self.impacts = Impacts(self.linker, self.report, self.loads)
        self._linked, self._was_loaded, self._wall_pairs, self._walls = (
            list[bool](),
            list[bool](),
            list[Ranked](),
            list[int](),
        )
        self._gaps = list[float]()
        self._is_pushed, self._is_buried, self._is_on_static = list[bool](), list[bool](), list[bool]()

    @exported
    def step(self, dt: float, sweeps_fast: bool) -> Selection:
        world, table, frame, started = self.world, self.world.table, Frame(), seconds()
        chosen, loaded, loads = Selection(frame, world.touching, True), list[Couple](), list[Load]()
        frame.lineup = table.lineups.lineup()
        table.refresh()
        table.members.settle()
        self.linker.memory, self.impacts.sweeps_fast = world.memory, sweeps_fast
        self.stage.cast(world.memory, dt)
        try:
            self._advance(frame)
            self.loads.fill(self.linker, loaded, loads)
            count_events(table, world.touching, frame, EVERYWHERE)
        except BaseException:
            self.stage.undo()
            raise
        if dt > 0.0:
            world.memory.loaded, world.memory.loads = loaded, loads
        self._remember()
        table.interrupted.clear()
        table.refresh()
        world.stepped_at = table.clock
        world.touching, world.contacts = frame, len(frame.rows)
        world.response_seconds = seconds() - started - world.broad_seconds - world.narrow_seconds
        return chosen

    def _advance(self, frame: Frame) -> None:
        world, stage, members, started = self.world, self.stage, self.world.table.members, seconds()
        self.report.clear()
        self.loads.clear()
        for slot in range(1, len(stage.actors)):
            members.set_box(stage.actors[slot].row, stage.path_box(slot, 0.0, stage.search_margin(slot)))
        world.list_near_pairs(True)
        self._drop_distant_walls()
        members.end_frame()
        world.broad_seconds = seconds() - started
        self._solve_standing()
        self.impacts.run(world.detector.near, self._linked, self._gaps)
        self._arrive()
        started = seconds()
        has_overlaps = self._report(frame)
        world.narrow_seconds = seconds() - started
        if has_overlaps:
            self._push_apart()
        for slot in range(1, len(stage.actors)):
            if self._end_margin(slot) > 0.0:
                world.table.moved(stage.actors[slot].row)

    def _drop_distant_walls(self) -> None:
        """Drop the near pairs of a body and a wall that has no piece as near as the solver may look."""
        stage, near, boxes, kept = self.stage, self.world.detector.near, self.world.table.members.boxes, 0
        for pair in near:
            row, wall = pair.a, pair.b
            if stage.slot_of(row) == GROUND:
                row, wall = wall, row
            if stage.slot_of(wall) == GROUND and not stage.table.forms.of[wall].is_convex:
                slot = stage.slot_of(row)
                margin = (
                    self._look_ahead(slot, GROUND, stage.actors[slot].room) + 2.0 * stage.actors[slot].skin
                )
                if stage.clearings.is_clear(row, wall, grown(boxes[row], margin)):
                    continue
            near[kept] = pair
            kept += 1
        del near[kept:]

    def _sort_pairs(self) -> None:
        """List the near pairs that are of a dynamic body and a wall."""
        stage, near = self.stage, self.world.detector.near
        self._wall_pairs.clear()
        for index in range(len(near)):
            a, b = stage.table.forms.of[near[index].a], stage.table.forms.of[near[index].b]
            if (a.kind == DYNAMIC) != (b.kind == DYNAMIC) and not (a.is_sensor or b.is_sensor):
                slot = stage.slot_of(near[index].a if a.kind == DYNAMIC else near[index].b)
                self._wall_pairs.append(Ranked(float(slot), index))
        sort_ranked(self._wall_pairs)

    def _is_mutual(self, pair: Pair) -> bool:
        a, b = self.world.table.forms.of[pair.a], self.world.table.forms.of[pair.b]
        return a.kind == DYNAMIC and b.kind == DYNAMIC and not (a.is_sensor or b.is_sensor)

    def _crowd(self, pair: Pair) -> None:
        for side in range(2):
            slot = self.stage.slot_of(pair.b if side else pair.a)
            self.stage.actors[slot] = self.stage.actors[slot]._replace(is_crowded=True)

    def _look_ahead(self, a: int, b: int, room: float) -> float:
        return NEIGHBOUR * room + min(self.stage.travel_between(a, b), _LOOK_AHEAD * room)

    def _solve_standing(self) -> None:
        stage, linker, detector, near = self.stage, self.linker, self.world.detector, self.world.detector.near
        self._linked.clear()
        self._was_loaded.clear()
        self._gaps.clear()
        resize(self._linked, len(near), False)
        resize(self._gaps, len(near), 0.0)
        for pair in near:
            self._was_loaded.append(self._is_mutual(pair) and linker.was_loaded(pair))
            if self._was_loaded[-1]:
                self._crowd(pair)
        detector.begin_pass()
        linker.begin(AT_START, 0.0)
        for index in range(len(near)):
            detector.fetch_ahead(index)
            if self._is_mutual(near[index]):
                a, b, count = stage.slot_of(near[index].a), stage.slot_of(near[index].b), len(linker.links)
                is_crowd = stage.actors[a].is_crowded or stage.actors[b].is_crowded
                margin = (
                    self._look_ahead(a, b, min(stage.actors[a].room, stage.actors[b].room))
                    if is_crowd
                    else 0.0
                )
                self._gaps[index] = linker.link_placed(detector, near[index], margin, self._was_loaded[index])
                self._linked[index] = len(linker.links) > count
        for index in range(len(near)):
            if self._linked[index]:
                self._crowd(near[index])
        self._sort_pairs()
        self._link_walls()
        recall_loads(linker)
        respond(linker, False)
        self.loads.note(linker, True)
        self._note_links()

    def _note_links(self) -> None:
        stage, linker = self.stage, self.linker
        for index in range(len(linker.links)):
            link, constraint = linker.links[index], stage.solver.constraints[index]
            impulse = link.bounced + constraint.impulses.first + constraint.impulses.second
            # Bodies at rest side by side would begin and end their contact at every tremor.
            rest = resting_overlap(linker, link)
            is_resting = (
                min(link.first.gap, link.second.gap) < rest
                and stage.travel_between(constraint.a, constraint.b) < rest
            )
            if impulse > 0.0 or is_resting:
                self.report.note(
                    link.rows,
                    STRUCK if link.bounced > 0.0 else PRESSED,
                    linker.time,
                    False,
                    constraint.normal,
                    impulse,
                )

    def _link_walls(self) -> None:
        """Each dynamic body against all its walls at once, so that no seam between them shows."""
        stage, linker, near, first = self.stage, self.linker, self.world.detector.near, 0
        while first < len(self._wall_pairs):
            end, slot, count = first, int(self._wall_pairs[first].rank), len(linker.links)
            actor = stage.actors[slot]
            self._walls.clear()
            while end < len(self._wall_pairs) and self._wall_pairs[end].rank == float(slot):
                pair = near[self._wall_pairs[end].item]
                self._walls.append(pair.b if pair.a == actor.row else pair.a)
                end += 1
            margin = self._look_ahead(slot, GROUND, actor.room) if actor.is_crowded else FLUSH * actor.room
            if linker.moment == AT_START:
                linker.link_walls(slot, self._walls, margin)
                for index in range(count, len(linker.links)):
                    for wall in range(len(self._walls)):
                        if self._walls[wall] == linker.links[index].rows.b:
                            self._linked[self._wall_pairs[first + wall].item] = True
            elif self._is_pushed[slot]:
                self._is_buried[slot] = linker.link_walls(slot, self._walls, NEIGHBOUR * actor.room)
            first = end

    def _write(self, slot: int, stance: Stance) -> None:
        if not (largest_part(stance.position) <= LARGEST and abs(stance.angle) <= LARGEST):
            raise ValueError("this step would take a body's position or angle beyond 1e+60")
        table, row = self.world.table, self.stage.actors[slot].row
        table.states[row] = table.states[row]._replace(position=stance.position, angle=stance.angle)
        table.moved(row)

    def _keep_velocity(self, slot: int) -> None:
        actor, body = self.stage.actors[slot], self.stage.solver.bodies[slot]
        if actor.has_goal:
            self.world.table.set_motion(actor.row, ZERO, 0.0)
        else:
            self.world.table.set_motion(
                actor.row, bounded_vector(body.velocity), bounded(body.spin + actor.own_spin)
            )

    def _end_margin(self, slot: int) -> float:
        actor = self.stage.actors[slot]
        return (
            self.stage.search_margin(slot)
            if actor.is_crowded
            else actor.skin
            if actor.room <= actor.skin
            else 0.0
        )

    def _arrive(self) -> None:
        """Put the bodies at the ends of their paths, where new ones begin."""
        stage, table = self.stage, self.world.table
        for slot in range(1, len(stage.actors)):
            actor = stage.actors[slot]
            has_moved = actor.since > 0.0 or actor.turn != 0.0 or not is_zero(actor.motion)
            self._write(
                slot,
                stage.stance_at(actor.row, 1.0)
                if has_moved
                else Stance(stage.before[slot].position, actor.angle),
            )
            self._keep_velocity(slot)
        for goal in self.world.memory.goals:
            row = table.row_of(goal.id)
            if row >= 0 and stage.actors[stage.slot_of(row)].has_goal:
                self._write(stage.slot_of(row), Stance(goal.position, goal.angle))
        table.refresh()
        for slot in range(1, len(stage.actors)):
            stage.stand(slot)
            if self._end_margin(slot) > 0.0:
                row = stage.actors[slot].row
                table.members.set_box(row, grown(table.members.boxes[row], self._end_margin(slot)))

    def _report(self, frame: Frame) -> bool:
        """Returns whether any pair that blocks is too deep."""
        world, stage, detector = self.world, self.stage, self.world.detector
        world.list_near_pairs(False)
        detector.begin_pass()
        self.report.begin_rows()
        self._is_pushed.clear()
        resize(self._is_pushed, len(stage.actors), False)
        has_overlaps, slop = False, 0.0 if is_zero(world.memory.gravity) else 2.0 * GRAZE
        frame.make_room(len(world.touching.rows), len(world.touching.stances))
        for index in range(len(detector.near)):
            detector.fetch_ahead(index)
            pair = detector.near[index]
            summary = detector.summary_of(pair)
            self.report.add_rows_up_to(detector, world.touching, frame, pair, summary)
            a, b = stage.slot_of(pair.a), stage.slot_of(pair.b)
            room = min(
                stage.actors[a].room if stage.actors[a].is_dynamic else inf,
                stage.actors[b].room if stage.actors[b].is_dynamic else inf,
            )
            is_thin = room <= max(stage.actors[a].skin, stage.actors[b].skin)
            if (summary.depth > slop * room or summary.source != OF_PIECES or is_thin) and stage.can_block(
                pair.a, pair.b
            ):
                self._is_pushed[a] = True
                self._is_pushed[b] = True
                has_overlaps = True
        self.report.finish_rows(detector, world.touching, frame)
        world.candidates, world.tested = world.table.upkeep.current.size(), len(detector.near)
        return has_overlaps

    def _link_overlaps(self, moment: int) -> None:
        stage, linker, detector = self.stage, self.linker, self.world.detector
        linker.begin(moment, 0.0)
        for pair in detector.near:
            if self._is_mutual(pair):
                a, b = stage.slot_of(pair.a), stage.slot_of(pair.b)
                is_crowd = stage.actors[a].is_crowded and stage.actors[b].is_crowded
                if is_crowd or self._is_pushed[a] or self._is_pushed[b]:
                    linker.link_placed(
                        detector, pair, NEIGHBOUR * min(stage.actors[a].room, stage.actors[b].room), False
                    )
        for constraint in stage.solver.constraints:
            self._is_pushed[constraint.a] = True
            self._is_pushed[constraint.b] = True
        self._link_walls()

    def _push_apart(self) -> None:
        stage, bodies = self.stage, self.stage.solver.bodies
        self._is_buried.clear()
        resize(self._is_buried, len(stage.actors), False)
        self._sort_pairs()
        if not self.impacts.sweeps_fast:
            # A fast body that was not swept is first seen here, overlapping.
            self._link_overlaps(AT_HIT)
            respond(self.linker, False)
            for slot in range(1, len(stage.actors)):
                self._keep_velocity(slot)
                stage.stand(slot)
        self._link_overlaps(AT_END)
        separate(self.linker)
        self._note_walls()
        for slot in range(1, len(stage.actors)):
            if stage.actors[slot].is_dynamic and (
                bodies[slot].spin != 0.0 or not is_zero(bodies[slot].velocity)
            ):
                stage.set_path(
                    slot,
                    0.0,
                    bodies[slot].velocity,
                    clamped(bounded(bodies[slot].spin), -_MOST_PUSHED_TURN, _MOST_PUSHED_TURN),
                )
                share = 1.0 if self._is_buried[slot] else self._share_clear_of_walls(slot)
                self._write(slot, stage.stance_at(stage.actors[slot].row, share))

    def _note_walls(self) -> None:
        stage, solver = self.stage, self.stage.solver
        self._is_on_static.clear()
        resize(self._is_on_static, len(stage.actors), False)
        for index in range(len(solver.constraints)):
            constraint = solver.constraints[index]
            if constraint.b == GROUND and max(constraint.targets.first, constraint.targets.second) > 0.0:
                self._is_on_static[constraint.a] = True

    def _share_clear_of_walls(self, slot: int) -> float:
        """How much of its push an actor can take."""
        stage, table, share = self.stage, self.world.table, 1.0
        row, ids = stage.actors[slot].row, table.members.ids
        if table.members.static_count == 0 and not stage.has_kinematics:
            return share
        stage.find_walls_near(stage.path_box(slot, 0.0, 0.0), self._walls)
        for wall in self._walls:
            other, actor = stage.slot_of(wall), stage.actors[slot]
            if stage.actors[other].is_dynamic or (self._is_on_static[slot] and stage.is_moving_wall(other)):
                continue
            side = turned(table.traits[wall].one_way, table.places[wall].rotation)
            is_open = dot(side, actor.motion) > abs(actor.turn) * actor.swing
            if (
                stage.can_block(row, wall)
                and table.members.may_touch(row, wall)
                and not (is_open or self.world.memory.ignores(ids[row], ids[wall]))
            ):
                share = min(share, blocking_entry(stage, Pair(row, wall), 0.0, True).time)
        return share

    def _remember(self) -> None:
        """What characters need to know of the step."""
        world, stage, table, memory = self.world, self.stage, self.world.table, self.world.memory
        world.longest_shift = 0.0
        for slot in range(1, len(stage.actors)):
            row, before = stage.actors[slot].row, stage.before[slot]
            if not (stage.actors[slot].is_dynamic and not table.forms.of[row].is_one_way):
                shift, turn = (
                    minus(table.states[row].position, before.position),
                    table.states[row].angle - before.angle,
                )
                if turn != 0.0 or not is_zero(shift) or table.walks == 0:
                    table.leave_trail(row, shift, turn, True)
                world.note_trail(row)
        for index in range(len(memory.footings)):
            if not is_zero(memory.footings[index].belt):
                memory.footings[index] = memory.footings[index]._replace(
                    waited=bounded(memory.footings[index].waited + stage.dt)
                )
        memory.goals.clear()
