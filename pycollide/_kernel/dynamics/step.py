"""One step of a world.

1. Gravity and damping give each body the path that it would take alone.
2. The pairs that touch, and the near ones in a crowd, are solved together.
3. The bodies travel, and what meets on the way is hit at its true time.
4. The contacts are reported, and what overlaps is pushed apart without gaining speed.

Every move in 3 and 4 is swept against the static bodies, and that is what makes walls hold.
"""

from pycollide._kernel.bodies.memory import IdPair, Load
from pycollide._kernel.bodies.traits import Transform
from pycollide._kernel.contacts.events import count_events
from pycollide._kernel.contacts.frames import OF_PIECES, Frame
from pycollide._kernel.contacts.selections import Selection
from pycollide._kernel.dialect import exported, inf, resize, seconds
from pycollide._kernel.dynamics.actors import GROUND, Stage, bounded
from pycollide._kernel.dynamics.impacts import Impacts
from pycollide._kernel.dynamics.links import AT_START, GRAZE, Linker
from pycollide._kernel.dynamics.loads import LoadBook, recall_loads
from pycollide._kernel.dynamics.near_walls import NearWalls, look_ahead
from pycollide._kernel.dynamics.overlaps import Overlaps
from pycollide._kernel.dynamics.report import PRESSED, STRUCK, Report
from pycollide._kernel.dynamics.simulation import Simulation
from pycollide._kernel.dynamics.velocities import respond, resting_overlap
from pycollide._kernel.math.boxes import EVERYWHERE, grown
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.vectors import is_zero, minus


class Stepper:
    """Owns the working lists of a world's steps."""

    world: Simulation
    stage: Stage
    linker: Linker
    report: Report
    loads: LoadBook
    impacts: Impacts
    near_walls: NearWalls
    overlaps: Overlaps
    _linked: list[bool]  # for each near pair
    _gaps: list[float]  # the least that each has at the start
    _was_loaded: list[bool]

    def __init__(self, world: Simulation) -> None:
        self.world, self.stage = world, Stage(world.table, world.detector.clearings)
        self.linker, self.report, self.loads = Linker(self.stage), Report(self.stage), LoadBook()
        self.impacts = Impacts(self.linker, self.report, self.loads)
        self.near_walls = NearWalls(self.linker)
        self.overlaps = Overlaps(self.near_walls, world.detector)
        self._linked, self._was_loaded, self._gaps = list[bool](), list[bool](), list[float]()

    @exported
    def step(self, dt: float, sweeps_fast: bool) -> Selection:
        world, table, frame, started = self.world, self.world.table, Frame(), seconds()
        chosen, loaded, loads = Selection(frame, world.touching, True), list[IdPair](), list[Load]()
        frame.lineup = table.lineups.lineup()
        table.refresh()
        table.members.settle()
        self.linker.memory, self.impacts.sweeps_fast = world.memory, sweeps_fast
        self.stage.cast(world.memory, dt)
        try:
            narrow_began = self._advance(frame, started)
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
        world.narrow_seconds = seconds() - narrow_began
        return chosen

    def _advance(self, frame: Frame, started: float) -> float:
        """Returns the clock from which the rest of the step counts as its narrow phase."""
        world, stage, members = self.world, self.stage, self.world.table.members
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
        narrow_began = seconds()
        self._report(frame)
        if self.overlaps.has_any:
            reported = seconds()
            self.overlaps.push_apart(self.impacts.sweeps_fast)
            narrow_began += seconds() - reported
        world.response_seconds = narrow_began - started - world.broad_seconds
        for slot in range(1, len(stage.actors)):
            if self._end_margin(slot) > 0.0:
                world.table.moved(stage.actors[slot].row)
        return narrow_began

    def _drop_distant_walls(self) -> None:
        """Drop the near pairs of a body and a wall that has no piece as near as the solver may look."""
        stage, near, boxes, kept = self.stage, self.world.detector.near, self.world.table.members.boxes, 0
        for pair in near:
            row, wall = pair.a, pair.b
            if stage.slot_of(row) == GROUND:
                row, wall = wall, row
            if stage.slot_of(wall) == GROUND and not stage.table.proxies.of[wall].is_convex:
                slot = stage.slot_of(row)
                margin = (
                    look_ahead(stage, slot, GROUND, stage.actors[slot].room) + 2.0 * stage.actors[slot].skin
                )
                if stage.clearings.is_clear(row, wall, grown(boxes[row], margin)):
                    continue
            near[kept] = pair
            kept += 1
        del near[kept:]

    def _crowd(self, pair: Pair) -> None:
        for side in range(2):
            slot = self.stage.slot_of(pair.b if side else pair.a)
            self.stage.actors[slot] = self.stage.actors[slot]._replace(is_crowded=True)

    def _solve_standing(self) -> None:
        stage, linker, detector, near = self.stage, self.linker, self.world.detector, self.world.detector.near
        self._linked.clear()
        self._was_loaded.clear()
        self._gaps.clear()
        resize(self._linked, len(near), False)
        resize(self._gaps, len(near), 0.0)
        for pair in near:
            self._was_loaded.append(stage.is_mutual(pair) and linker.was_loaded(pair))
            if self._was_loaded[-1]:
                self._crowd(pair)
        detector.begin_pass()
        linker.begin(AT_START, 0.0)
        for index in range(len(near)):
            detector.fetch_ahead(index)
            if stage.is_mutual(near[index]):
                a, b, count = stage.slot_of(near[index].a), stage.slot_of(near[index].b), len(linker.links)
                is_crowd = stage.actors[a].is_crowded or stage.actors[b].is_crowded
                margin = (
                    look_ahead(stage, a, b, min(stage.actors[a].room, stage.actors[b].room))
                    if is_crowd
                    else 0.0
                )
                self._gaps[index] = linker.link_placed(detector, near[index], margin, self._was_loaded[index])
                self._linked[index] = len(linker.links) > count
        for index in range(len(near)):
            if self._linked[index]:
                self._crowd(near[index])
        self.near_walls.pick_from(near)
        self.near_walls.link_standing(near, self._linked)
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
            stage.put(
                slot,
                stage.transform_at(actor.row, 1.0)
                if has_moved
                else Transform(stage.before[slot].position, actor.angle),
            )
            stage.keep_velocity(slot)
        for goal in self.world.memory.goals:
            row = table.row_of(goal.id)
            if row >= 0 and stage.actors[stage.slot_of(row)].has_goal:
                stage.put(stage.slot_of(row), Transform(goal.position, goal.angle))
        table.refresh()
        for slot in range(1, len(stage.actors)):
            stage.stand(slot)
            if self._end_margin(slot) > 0.0:
                row = stage.actors[slot].row
                table.members.set_box(row, grown(table.members.boxes[row], self._end_margin(slot)))

    def _report(self, frame: Frame) -> None:
        """Also notes the pairs that block and are too deep."""
        world, stage, detector = self.world, self.stage, self.world.detector
        world.list_near_pairs(False)
        detector.begin_pass()
        self.report.begin_rows()
        self.overlaps.clear()
        slop = 0.0 if is_zero(world.memory.gravity) else 2.0 * GRAZE
        frame.make_room(len(world.touching.rows), len(world.touching.transforms))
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
                self.overlaps.add(a, b)
        self.report.finish_rows(detector, world.touching, frame)
        world.candidates, world.tested = world.table.upkeep.current.size(), len(detector.near)

    def _remember(self) -> None:
        """What characters need to know of the step."""
        world, stage, table, memory = self.world, self.stage, self.world.table, self.world.memory
        world.longest_shift = 0.0
        for slot in range(1, len(stage.actors)):
            row, before = stage.actors[slot].row, stage.before[slot]
            table.previous[row] = Transform(before.position, before.angle)
            if not (stage.actors[slot].is_dynamic and not table.proxies.of[row].is_one_way):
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
