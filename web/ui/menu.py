"""The File menu. It is a plain element, as Safari has had popovers only since 17."""

from typing import Any

import js

from pycollide.browser import listen
from web.ui.dom import by_id


class Menu:
    def __init__(self) -> None:
        self._button, self._list = by_id("file-button"), by_id("file-menu")
        listen(self._button, "click", lambda _: self._show(bool(self._list.hidden)))
        listen(js.document, "pointerdown", self._close_if_outside)
        listen(js.document, "keyup", self._key_up)

    def _key_up(self, event: Any) -> None:
        if getattr(event, "key", "") == "Tab":
            self._close_if_outside(event)

    def close(self) -> bool:
        """Returns whether it was open."""
        if self._list.hidden:
            return False
        if self._list.contains(js.document.activeElement):
            self._button.focus()
        self._show(False)
        return True

    def _show(self, shown: bool) -> None:
        self._list.hidden = not shown
        self._button.setAttribute("aria-expanded", str(shown).lower())

    def _close_if_outside(self, event: Any) -> None:
        if not (self._list.contains(event.target) or self._button.contains(event.target)):
            self._show(False)
