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


class _Occupants:
    """The handles, traits and enabled flags of a page's rows. They seldom change, so pages share them."""

    handles: list[Handle]
    traits: list[Traits]
    enabled: list[bool]

    def __init__(self) -> None:
        self.handles, self.traits, self.enabled = list[Handle](), list[Traits](), list[bool]()


class _Page:
    """Owns a copy of some rows, and never changes."""

    occupants: _Occupants
    states: list[State]
    trails: list[Trail]
    activities: list[Activity]

    def __init__(self, occupants: _Occupants) -> None:
        self.occupants, self.states, self.trails = occupants, list[State](), list[Trail]()
        self.activities = list[Activity]()


class SavedWorld:
    """A snapshot: all that is needed to put a world back as it was."""

    pages: list[_Page]
    memory: Memory
    touching: Frame
    contact_table: ContactTable
    interrupted: list[Ranked]
    next_id: Int64
    walks: Int64
    longest_shift: float


class SnapshotStore:
    """Takes and restores a world's snapshots. It keeps the latest pages, to share those not written since."""

    simulation: Simulation
    _pages: list[_Page]
    _blank: _Page

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self._pages, self._blank = simulation, list[_Page](), _Page(_Occupants())
        table = simulation.table
        resize(self._blank.occupants.handles, PAGE_ROWS, table.vacant)

    @exported
    def snapshot(self) -> SavedWorld:
        world, table, saved = self.simulation, self.simulation.table, SavedWorld()
        world.settle_joints()
        resize(self._pages, table.rows() // PAGE_ROWS, self._blank)
        saved.pages, saved.interrupted = list[_Page](), list[Ranked]()
        for number in range(len(self._pages)):
            if table.written_pages[number]:
                self._pages[number] = self._copy_of(number)
                table.written_pages[number] = False
                table.stale_occupants[number] = False
            saved.pages.append(self._pages[number])
        saved.memory, saved.touching = world.memory.copied(), world.touching
        saved.contact_table, world.contact_table.is_shared = world.contact_table, True
        saved.interrupted.extend(table.interrupted)
        saved.next_id, saved.walks, saved.longest_shift = table.next_id, table.walks, world.longest_shift
        return saved

    def _copy_of(self, number: int) -> _Page:
        table, first = self.simulation.table, number * PAGE_ROWS
        page = _Page(_Occupants() if table.stale_occupants[number] else self._pages[number].occupants)
        reserve(page.states, PAGE_ROWS)
        reserve(page.trails, PAGE_ROWS)
        reserve(page.activities, PAGE_ROWS)
        for row in range(first, first + PAGE_ROWS):
            page.states.append(table.states[row])
            page.trails.append(table.trails[row])
            page.activities.append(table.activities[row])
        for row in range(first, first + PAGE_ROWS if table.stale_occupants[number] else first):
            page.occupants.handles.append(table.handles[row])
            page.occupants.traits.append(table.traits[row])
            page.occupants.enabled.append(table.enabled[row])
        return page

    @exported
    def restore(self, saved: SavedWorld) -> list[Traits]:
        """Go back to a snapshot, and return the traits that this replaced.

        The caller frees those afterwards, so that no finalizer of a user's sees a world half restored.
        """
        world, table, changed, dropped = self.simulation, self.simulation.table, list[int](), list[Traits]()
        memory, interrupted, leaving = saved.memory.copied(), list[Ranked](), list[Handle]()
        interrupted.extend(saved.interrupted)
        resize(self._pages, table.rows() // PAGE_ROWS, self._blank)
        for number in range(len(self._pages)):
            page = self._page_in(saved, number)
            if table.stale_occupants[number] or self._pages[number].occupants is not page.occupants:
                changed.append(number)
                for row in range(number * PAGE_ROWS, (number + 1) * PAGE_ROWS):
                    dropped.append(table.traits[row])
                    if (
                        table.handles[row] is not table.vacant
                        and table.handles[row] is not page.occupants.handles[row % PAGE_ROWS]
                    ):
                        leaving.append(table.handles[row])
        reserve(table.by_id, len(table.by_id) + PAGE_ROWS * len(changed))
        for handle in leaving:
            table.evict(handle.row)
        for number in changed:
            _restore_occupants(table, number, self._page_in(saved, number))
        for number in range(len(self._pages)):
            page = self._page_in(saved, number)
            if table.written_pages[number] or self._pages[number] is not page:
                _restore_states(table, number, page)
                self._pages[number] = page
                table.written_pages[number] = page is self._blank
                table.stale_occupants[number] = page is self._blank
        table.next_id, table.walks, table.interrupted = saved.next_id, saved.walks, interrupted
        world.contact_table, world.longest_shift = saved.contact_table, saved.longest_shift
        world.forget_contacts()
        if len(memory.joints) > 0:
            world.forget_disturbed()
        world.memory, world.touching = memory, saved.touching
        return dropped

    def _page_in(self, saved: SavedWorld, number: int) -> _Page:
        return saved.pages[number] if number < len(saved.pages) else self._blank


def _restore_occupants(table: BodyTable, number: int, page: _Page) -> None:
    for index in range(PAGE_ROWS):
        row, handle = number * PAGE_ROWS + index, page.occupants.handles[index]
        if handle is table.vacant:
            continue
        if handle.row < 0:
            handle.traits = page.occupants.traits[index]
            table.admit(row, handle, page.states[index], page.occupants.enabled[index])
        elif table.enabled[row] != page.occupants.enabled[index]:
            table.enabled[row] = page.occupants.enabled[index]
            table.invalidate(row)
        if handle.traits is not page.occupants.traits[index]:
            table.set_traits(row, page.occupants.traits[index])


def _restore_states(table: BodyTable, number: int, page: _Page) -> None:
    for index in range(len(page.states)):
        row, state = number * PAGE_ROWS + index, page.states[index]
        if state.angle != table.states[row].angle or not same(state.position, table.states[row].position):
            table.moved(row)
        table.states[row] = state
        table.previous[row] = Transform(state.position, state.angle)
        table.trails[row] = page.trails[index]
        table.set_activity(row, page.activities[index])
