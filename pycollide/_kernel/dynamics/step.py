"""One step of a world.

Its one narrow phase comes at its end, and is also the start of the next step unless something is written
between.
"""

from pycollide._kernel.bodies.lineups import PAGE_ROWS
from pycollide._kernel.bodies.traits import Transform
from pycollide._kernel.characters.mover import Mover
from pycollide._kernel.contacts.events import count_events
from pycollide._kernel.contacts.frames import Frame
from pycollide._kernel.contacts.narrow_phase import NarrowPhase
from pycollide._kernel.contacts.report import OVERLAPPED, Report, summary_of_pair
from pycollide._kernel.contacts.selections import Selection
from pycollide._kernel.contacts.table import ContactTable, Impulses, blocking_rows
from pycollide._kernel.dialect import Int64, check_signals, exported, inf, seconds
from pycollide._kernel.dynamics.context import StepContext
from pycollide._kernel.dynamics.continuous import ContinuousCollision
from pycollide._kernel.dynamics.depenetration import Depenetration
from pycollide._kernel.dynamics.hits import HitSolver
from pycollide._kernel.dynamics.island_solver import IslandSolver
from pycollide._kernel.dynamics.islands import Islands
from pycollide._kernel.dynamics.sleep import damp_rocking, update_activities
from pycollide._kernel.dynamics.sweeps import PathSweeper
from pycollide._kernel.dynamics.velocities import VelocitySolver
from pycollide._kernel.math.boxes import EVERYWHERE
from pycollide._kernel.math.sorting import add_once
from pycollide._kernel.math.vectors import bounded, is_zero, minus
from pycollide._kernel.worlds.simulation import Simulation


class Stepper:
    """Owns the stages of a world's steps, and their working lists."""

    world: Simulation
    context: StepContext
    narrow_phase: NarrowPhase
    islands: Islands
    island_solver: IslandSolver
    continuous: ContinuousCollision
    report: Report
    _tables: list[ContactTable]  # to fill in turn
    _held: list[int]  # the rows that are still buried, and stay put in this step
    _dt: float  # these three are as the latest step left them
    _clock: Int64
    _walks: Int64
    _has_new_motion: (
        bool  # whether the predictions of the latest step may be wrong for bodies that stayed put
    )
    _lap_started: float  # in seconds
    _quiet_frame: Frame  # the latest step's rows, if nothing moved in it and nothing began or ended

    def __init__(self, world: Simulation) -> None:
        context, narrow_phase = StepContext(world.table), NarrowPhase(world.detector)
        self.world, self.context, self.narrow_phase, self.islands = (
            world,
            context,
            narrow_phase,
            Islands(context),
        )
        self.report = Report(world.detector, narrow_phase.predictions)
        solver, sweeper = (
            VelocitySolver(self.islands.articulations),
            PathSweeper(context, world.detector.clearings),
        )
        depenetration = Depenetration(solver.solver, sweeper, Mover(world))
        self.island_solver = IslandSolver(self.islands, solver, depenetration, self.report)
        hits = HitSolver(self.islands, sweeper, solver, self.report)
        self.continuous = ContinuousCollision(hits, narrow_phase.predictions, self.island_solver.weighted)
        self._tables, self._held = list[ContactTable](), list[int]()
        self._dt, self._clock, self._walks, self._quiet_frame = -1.0, -1, 0, Frame()

    @exported
    def step(self, dt: float, sweeps_fast: bool) -> Selection:
        world, table = self.world, self.world.table
        world.settle_joints()
        if dt == 0.0 and world.memory.max_push_speed < inf:
            table.wake_all()  # what sleeps may lie in an overlap that only such a step undoes
        table.refresh()
        table.members.settle()
        self._has_new_motion = table.is_stirred or dt != self._dt
        is_written = self._has_new_motion or table.clock != self._clock
        world.broad_seconds = world.narrow_seconds = world.response_seconds = 0.0
        if not is_written and world.touching is self._quiet_frame and len(world.memory.goals) == 0:
            self._remember_footings()
            world.tested = 0
            return Selection(world.touching, world.touching, True)
        frame, self._lap_started = Frame(), seconds()
        chosen, frame.lineup = Selection(frame, world.touching, True), table.lineups.lineup()
        self.context.begin(world.memory, dt)
        try:
            contacts = self._run_stages(frame, is_written, sweeps_fast)
        except BaseException:
            self.context.undo()
            world.forget_contacts()
            raise
        world.contact_table, world.touching, world.contacts = contacts, frame, len(frame.rows)
        self._remember(frame)
        self._keep_joints(frame)
        world.narrow_seconds += self._lap()
        return chosen

    def _lap(self) -> float:
        """The seconds since the last call. In the browser, the clock costs as much as moving a body."""
        started, self._lap_started = self._lap_started, seconds()
        return self._lap_started - started

    def _run_stages(self, frame: Frame, is_written: bool, sweeps_fast: bool) -> ContactTable:
        world, context, contacts = self.world, self.context, self.world.contact_table
        self.report.clear()
        if is_written:
            contacts = self._collide(contacts, contacts.forces, False)
        if self._digs_out_buried(contacts):
            contacts = self._collide(contacts, contacts.forces, False)
        context.integrate_velocities(self.narrow_phase.predictions)
        for row in self._held:
            context.hold(context.slot_of(row))
        self.islands.build(contacts)
        self.report.begin(contacts)
        self.island_solver.solve_all(contacts)
        self.continuous.run(contacts, self.island_solver.is_solved, sweeps_fast)
        damp_rocking(context, self.islands)
        context.finalize_bodies()
        update_activities(context, self.islands)
        world.response_seconds += self._lap()
        contacts = self._collide(contacts, self.island_solver.forces, True)
        self.report.fill(frame, contacts, world.touching, context.dt, not is_zero(world.memory.gravity))
        count_events(world.table, world.touching, frame, EVERYWHERE)
        self.report.add_speeds(frame)
        check_signals()
        return contacts

    def _collide(self, old: ContactTable, forces: list[Impulses], is_end: bool) -> ContactTable:
        """The broad and narrow phases, for the paths that the bodies are about to take."""
        world, table = self.world, self.world.table
        predictions, members, new = self.narrow_phase.predictions, table.members, self._spare_table(old)
        check_signals()
        table.refresh()
        predictions.make(world.memory.gravity, self.context.dt, is_end or self._has_new_motion)
        for row in members.moving:
            members.boxes[row] = predictions.of(row).box
        try:
            world.list_near_pairs(is_end)
            if is_end:
                members.end_frame()
        finally:
            for row in members.moving:
                members.boxes[row] = table.fitted_box(row)
        world.broad_seconds += self._lap()
        self.narrow_phase.run(world.memory, old, forces, new, world.contacts_known_at, is_end)
        world.contacts_known_at = new.clock
        world.candidates, world.tested = table.upkeep.current.size(), len(world.detector.near)
        if not is_end:  # the last one's lap includes the report
            world.narrow_seconds += self._lap()
        return new

    def _spare_table(self, in_use: ContactTable) -> ContactTable:
        """A table to fill. The world's own stays as it is, in case the step fails."""
        for index in range(len(self._tables)):
            if self._tables[index].is_shared:
                self._tables[index] = ContactTable()
            if self._tables[index] is not in_use and self._tables[index] is not self.world.contact_table:
                return self._tables[index]
        self._tables.append(ContactTable())
        return self._tables[-1]

    def _digs_out_buried(self, contacts: ContactTable) -> bool:
        """Move the bodies that are deep in static ones along their ways out. Returns whether any was."""
        table, buried = self.world.table, self._held
        buried.clear()
        for place in range(len(contacts.pairs) if contacts.has_buried else 0):
            pair = contacts.pairs[place]
            row = blocking_rows(pair).a
            if pair.is_buried and not table.activities[row].is_asleep:
                add_once(buried, row)
                if pair.depth >= 0.0:
                    self.report.note_as_posed(pair.rows, OVERLAPPED, summary_of_pair(pair), 0.0, 0.0)
        count, held = len(buried), 0
        for index in range(count):
            check_signals()
            if self.island_solver.depenetration.dig_out(buried[index]):
                buried[held] = buried[index]
                held += 1
        del buried[held:]
        return count > 0

    def _remember(self, frame: Frame) -> None:
        """Keep what characters, drawing and the next step need to know of this one."""
        world, context, table, is_quiet = self.world, self.context, self.world.table, len(frame.ended) == 0
        world.longest_shift = 0.0
        for slot in range(1, context.count):
            body, before = context.bodies[slot], context.before[slot]
            is_moving = body.is_awake if body.is_dynamic else body.is_driven
            is_quiet = is_quiet and not is_moving
            if (
                body.is_dynamic
                or is_moving
                or world.memory.footing_of(table.members.ids[body.row]).walk <= self._walks
            ):
                table.previous[body.row] = Transform(before.position, before.angle)
            else:
                is_quiet = False  # a character is drawn along its latest walk for one more step
            if not body.is_dynamic or table.proxies.of[body.row].is_one_way:
                shift, turn = (
                    minus(table.states[body.row].position, before.position),
                    table.states[body.row].angle - before.angle,
                )
                if turn != 0.0 or not is_zero(shift) or table.walks == 0:
                    table.leave_trail(body.row, shift, turn, True)
                    table.written_pages[body.row // PAGE_ROWS] = True
                world.note_trail(body.row)
        for index in range(len(frame.began) if is_quiet else 0):
            is_quiet = is_quiet and not frame.began[index]
        self._remember_footings()
        world.memory.goals.clear()
        table.interrupted.clear()
        self._dt, self._clock, self._walks, table.is_stirred = context.dt, table.clock, table.walks, False
        if is_quiet:
            self._quiet_frame = frame

    def _keep_joints(self, frame: Frame) -> None:
        """Store the joints' forces, and remove those that the step has broken."""
        world, articulations = self.world, self.islands.articulations
        for place in range(len(articulations.forces)):
            joints, left = articulations.joints, articulations.forces[place]
            joints[place] = joints[place]._replace(loads=left.loads, force=left.force, torque=left.torque)
            if articulations.is_broken(place):
                frame.broken = frame.broken or []
                frame.broken.append(world.memory.joint_tags[place].handle)
                world.detach_joint(place)

    def _remember_footings(self) -> None:
        """A conveyor has run for another step, and a weight has been felt."""
        footings = self.world.memory.footings
        for index in range(len(footings)):
            waited = (
                0.0 if is_zero(footings[index].belt) else bounded(footings[index].waited + self.context.dt)
            )
            footings[index] = footings[index]._replace(waited=waited, weight=0.0)
