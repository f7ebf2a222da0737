"""Which body, with which traits, was in each row at some time.

A frame of contacts keeps one lineup, which is cheaper than a reference to each of its bodies.
"""

from pycollide._kernel.bodies.traits import Handle, Traits
from pycollide._kernel.dialect import resize

# The rows in a page. Lineups and snapshots are copied on write, a page at a time.
PAGE_ROWS = 64


class LineupPage:
    """The handles and traits of PAGE_ROWS rows. It never changes, so lineups can share it."""

    handles: list[Handle]
    traits: list[Traits]

    def __init__(self) -> None:
        self.handles, self.traits = list[Handle](), list[Traits]()


class Lineup:
    """The pages of all rows at one time. It never changes."""

    pages: list[LineupPage]

    def __init__(self) -> None:
        self.pages = list[LineupPage]()


NO_LINEUP = Lineup()


class LineupKeeper:
    """Owns the latest lineup, and knows which of its pages are out of date."""

    _handles: list[Handle]  # the table's
    _traits: list[Traits]
    _latest: Lineup
    _is_changed: list[bool]
    _has_changes: bool

    def __init__(self, handles: list[Handle], traits: list[Traits]) -> None:
        self._handles, self._traits, self._latest = handles, traits, NO_LINEUP
        self._is_changed, self._has_changes = list[bool](), False

    def make_room(self, rows: int) -> None:
        resize(self._is_changed, rows // PAGE_ROWS, True)

    def note(self, row: int) -> None:
        self._is_changed[row // PAGE_ROWS] = True
        self._has_changes = True

    def lineup(self) -> Lineup:
        if self._has_changes:
            lineup = Lineup()
            for number in range(len(self._is_changed)):
                lineup.pages.append(
                    self._page(number) if self._is_changed[number] else self._latest.pages[number]
                )
            for number in range(len(self._is_changed)):
                self._is_changed[number] = False
            self._has_changes = False
            self._latest = lineup
        return self._latest

    def _page(self, number: int) -> LineupPage:
        page = LineupPage()
        for row in range(number * PAGE_ROWS, (number + 1) * PAGE_ROWS):
            page.handles.append(self._handles[row])
            page.traits.append(self._traits[row])
        return page
