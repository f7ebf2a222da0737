"""Saving a world in memory and going back to it. A page of rows that has not been written is shared."""

from pycollide._kernel.bodies.lineups import PAGE_ROWS
from pycollide._kernel.bodies.memory import Memory
from pycollide._kernel.bodies.table import Activity, BodyTable, Trail
from pycollide._kernel.bodies.traits import Handle, State, Traits, Transform
from pycollide._kernel.contacts.frames import Frame
from pycollide._kernel.contacts.table import ContactTable
from pycollide._kernel.dialect import Int64, exported, reserve, resize
from pycollide._kernel.math.sorting import Ranked
from pycollide._kernel.math.vectors import same
from pycollide._kernel.worlds.simulation import Simulation


class _Casting:
    """Owns who is in the rows of a page."""

    handles: list[Handle]
    traits: list[Traits]
    enabled: list[bool]

    def __init__(self) -> None:
        self.handles, self.traits, self.enabled = list[Handle](), list[Traits](), list[bool]()


class _Page:
    """Owns a copy of some rows, and never changes."""

    cast: _Casting
    states: list[State]
    trails: list[Trail]
    activities: list[Activity]

    def __init__(self, cast: _Casting) -> None:
        self.cast, self.states, self.trails = cast, list[State](), list[Trail]()
        self.activities = list[Activity]()


class Moment:
    """Owns all that a world was."""

    pages: list[_Page]
    memory: Memory
    touching: Frame
    contact_table: ContactTable
    interrupted: list[Ranked]
    next_id: Int64
    walks: Int64
    longest_shift: float


class Archivist:
    """Owns the pages that a world's rows last agreed with."""

    simulation: Simulation
    _pages: list[_Page]
    _blank: _Page

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self._pages, self._blank = simulation, list[_Page](), _Page(_Casting())
        table = simulation.table
        resize(self._blank.cast.handles, PAGE_ROWS, table.vacant)

    @exported
    def snapshot(self) -> Moment:
        world, table, moment = self.simulation, self.simulation.table, Moment()
        world.settle_joints()
        resize(self._pages, table.rows() // PAGE_ROWS, self._blank)
        moment.pages, moment.interrupted = list[_Page](), list[Ranked]()
        for number in range(len(self._pages)):
            if table.written_pages[number]:
                self._pages[number] = self._copy_of(number)
                table.written_pages[number] = False
                table.recast_pages[number] = False
            moment.pages.append(self._pages[number])
        moment.memory, moment.touching = world.memory.copied(), world.touching
        moment.contact_table, world.contact_table.is_shared = world.contact_table, True
        moment.interrupted.extend(table.interrupted)
        moment.next_id, moment.walks, moment.longest_shift = table.next_id, table.walks, world.longest_shift
        return moment

    def _copy_of(self, number: int) -> _Page:
        table, first = self.simulation.table, number * PAGE_ROWS
        page = _Page(_Casting() if table.recast_pages[number] else self._pages[number].cast)
        reserve(page.states, PAGE_ROWS)
        reserve(page.trails, PAGE_ROWS)
        reserve(page.activities, PAGE_ROWS)
        for row in range(first, first + PAGE_ROWS):
            page.states.append(table.states[row])
            page.trails.append(table.trails[row])
            page.activities.append(table.activities[row])
        for row in range(first, first + PAGE_ROWS if table.recast_pages[number] else first):
            page.cast.handles.append(table.handles[row])
            page.cast.traits.append(table.traits[row])
            page.cast.enabled.append(table.enabled[row])
        return page

    @exported
    def restore(self, moment: Moment) -> list[Traits]:
        """Returns the traits that it took away, so that no object of a user's is freed before it is whole."""
        world, table, changed, dropped = self.simulation, self.simulation.table, list[int](), list[Traits]()
        memory, interrupted, leaving = moment.memory.copied(), list[Ranked](), list[Handle]()
        interrupted.extend(moment.interrupted)
        resize(self._pages, table.rows() // PAGE_ROWS, self._blank)
        for number in range(len(self._pages)):
            page = self._page_in(moment, number)
            if table.recast_pages[number] or self._pages[number].cast is not page.cast:
                changed.append(number)
                for row in range(number * PAGE_ROWS, (number + 1) * PAGE_ROWS):
                    dropped.append(table.traits[row])
                    if (
                        table.handles[row] is not table.vacant
                        and table.handles[row] is not page.cast.handles[row % PAGE_ROWS]
                    ):
                        leaving.append(table.handles[row])
        reserve(table.by_id, len(table.by_id) + PAGE_ROWS * len(changed))
        for handle in leaving:
            table.evict(handle.row)
        for number in changed:
            _recast_page(table, number, self._page_in(moment, number))
        for number in range(len(self._pages)):
            page = self._page_in(moment, number)
            if table.written_pages[number] or self._pages[number] is not page:
                _pose_page(table, number, page)
                self._pages[number] = page
                table.written_pages[number] = page is self._blank
                table.recast_pages[number] = page is self._blank
        table.next_id, table.walks, table.interrupted = moment.next_id, moment.walks, interrupted
        world.contact_table, world.longest_shift = moment.contact_table, moment.longest_shift
        world.forget_contacts()
        if len(memory.joints) > 0:
            world.forget_disturbed()
        world.memory, world.touching = memory, moment.touching
        return dropped

    def _page_in(self, moment: Moment, number: int) -> _Page:
        return moment.pages[number] if number < len(moment.pages) else self._blank


def _recast_page(table: BodyTable, number: int, page: _Page) -> None:
    for index in range(PAGE_ROWS):
        row, handle = number * PAGE_ROWS + index, page.cast.handles[index]
        if handle is table.vacant:
            continue
        if handle.row < 0:
            handle.traits = page.cast.traits[index]
            table.admit(row, handle, page.states[index], page.cast.enabled[index])
        elif table.enabled[row] != page.cast.enabled[index]:
            table.enabled[row] = page.cast.enabled[index]
            table.recast(row)
        if handle.traits is not page.cast.traits[index]:
            table.set_traits(row, page.cast.traits[index])


def _pose_page(table: BodyTable, number: int, page: _Page) -> None:
    for index in range(len(page.states)):
        row, state = number * PAGE_ROWS + index, page.states[index]
        if state.angle != table.states[row].angle or not same(state.position, table.states[row].position):
            table.moved(row)
        table.states[row] = state
        table.previous[row] = Transform(state.position, state.angle)
        table.trails[row] = page.trails[index]
        table.set_activity(row, page.activities[index])
