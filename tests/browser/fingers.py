"""Several fingers on a page, through Chromium's own input pipeline."""


class Fingers:
    def __init__(self, page):
        self._session, self._down = page.context.new_cdp_session(page), {}

    def put(self, finger, x, y):
        """Touch the screen there, or slide there."""
        kind = "touchMove" if finger in self._down else "touchStart"
        self._down[finger] = {"id": finger, "x": x, "y": y}
        self._send(kind, list(self._down.values()))

    def lift(self, finger):
        if finger in self._down:
            self._send("touchEnd", [self._down.pop(finger)])

    def cancel(self):
        self._down.clear()
        self._send("touchCancel", [])

    def _send(self, kind, points):
        self._session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
