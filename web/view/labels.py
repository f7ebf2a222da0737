"""The texts of one frame, set so that none covers another."""

from pycollide.browser import Canvas, Style
from web.model.bodies import Box, Vec, plus

SIZE = 12
LETTER, LINE = 7.4, 15  # screen pixels; wide enough for the widest common font's digits
DETOURS = [(0, 0), (0, -1), (0, 1), (1, 0), (-1, 0), (0, -2), (0, 2), (1, -1), (-1, 1), (1, 1), (-1, -1)]


class Labels:
    """Earlier ones get their place. A later one moves aside, or is left out if there is no room."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._taken: list[Box] = []
        self._set: list[tuple[str, Vec, Style, Vec]] = []

    def add(self, text: str, point: Vec, style: Style, offset: Vec = (0, 0), *, away: Vec = (0, 0)) -> None:
        """Centred `offset` screen pixels from a world point, then moved by half its size to `away`."""
        half = LETTER * len(text) / 2 + 2, LINE / 2
        for across, down in DETOURS:
            shift = plus(offset, ((away[0] + 2 * across) * half[0], (away[1] + 2 * down) * half[1]))
            x, y = plus(shift, point, self._canvas.zoom)
            box = x - half[0], y - half[1], x + half[0], y + half[1]
            if not any(_overlap(box, other) for other in self._taken):
                self._taken.append(box)
                self._set.append((text, point, style, shift))
                return

    def draw(self) -> None:
        for text, point, style, offset in self._set:
            self._canvas.text(text, point, style, size=SIZE, align="center", offset=offset)


def _overlap(a: Box, b: Box) -> bool:
    return min(a[2], b[2]) - max(a[0], b[0]) > 0.01 and min(a[3], b[3]) - max(a[1], b[1]) > 0.01
