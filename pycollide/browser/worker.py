"""A Web Worker with a second Python, which builds a world's next pair list while the page uses the last."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import pyodide_js
from pyodide.ffi import create_proxy, to_js

from pycollide.browser.events import call
from pycollide.browser.page import glue, hide_notice, package_file, script, show_notice
from pycollide.world import World

Status: TypeAlias = Literal["idle", "starting", "running", "slow", "failed", "off"]

_MESSAGES = {
    "idle": "The worker will start when the scene is heavy.",
    "starting": "The worker is starting.",
    "running": "The worker is finding pairs.",
    "slow": "The worker is slow to answer, so the page is finding pairs alone.",
    "failed": "The worker failed ({cause}), so the page is finding pairs alone.",
    "off": "The worker is off.",
}
_WORKER_NEEDS = (
    "broad/job.py",
    "_kernel/__init__.py",
    "_kernel/loader.py",
    "_kernel/compiled/wasm/_compiled.abi3.so",
)


class Worker:
    """Gives a world a worker, which starts by itself once the scene is heavy.

    It changes how long a frame takes, never the contacts. `on_change()` is called when `status` changes;
    without it, a slow or failed worker puts a notice on the page.
    """

    def __init__(self, world: World | None, *, on_change: Callable[[], object] | None = None) -> None:
        self._on_change = on_change
        self._link = _WorkerLink(self._changed)
        self._world: World | None = None
        self._attach(world)
        self._announced = self.status

    @property
    def world(self) -> World | None:
        """The world that it works for. None switches it off, but keeps it ready for the next."""
        return self._world

    @world.setter
    def world(self, world: World | None) -> None:
        self._attach(world)
        self._changed()

    @property
    def status(self) -> Status:
        return "off" if self._world is None else self._link.status

    @property
    def message(self) -> str:
        """The status as a sentence to show."""
        return _MESSAGES[self.status].format(cause=self._link.cause)

    def close(self) -> None:
        """End the worker and free its memory. Setting `world` again starts afresh, also after a failure."""
        self.world = None
        self._link.close()

    def _attach(self, world: World | None) -> None:
        if not (world is None or isinstance(world, World)):
            raise TypeError(f"world must be a World or None, not {world!r:.60}")
        if world is None or world._provider is not self._link:
            self._link.abandon_job()  # its reply would be taken for that of another job
        if self._world is not None and self._world._provider is self._link:
            self._world._provider = None
        self._world = world
        if world is not None:
            world._provider = self._link

    def _changed(self) -> None:
        if self.status == self._announced:
            return
        self._announced = self.status
        if self._on_change:
            call(self._on_change)
        elif self.status in ("slow", "failed"):
            show_notice(self.message)
        else:
            hide_notice()


class _WorkerLink:
    """The world's `PairProvider`. js/link.js holds the worker, its timers and its last reply."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self.status: Status = "idle"
        self.cause = ""
        self._on_change = on_change
        self._js: Any = None
        self._proxy: Any = None
        self._wanted, self._unsent = False, b""

    def ready(self) -> bool:
        if self._js is None:
            self._proxy = create_proxy(self._report)
            package = to_js(_worker_files())
            self._js = glue("link.js")(script("worker.js"), _python_url(), package, self._proxy)
        return self.status == "running" and not self._js.busy

    def submit(self, job: bytes) -> None:
        # Making a job has already cost this frame. The next one pays for copying it out.
        self._wanted, self._unsent = True, job

    def poll(self) -> bytes | None:
        if self._unsent:
            self._js.submit(to_js(self._unsent))
            self._unsent = b""
        reply = self._wanted and self._js.take()
        return bytes(reply.to_bytes()) if reply else None

    def abandon_job(self) -> None:
        self._wanted, self._unsent = False, b""

    def close(self) -> None:
        if self._js is not None:
            self._js.close()
            self._proxy.destroy()
        self._js, self.status = None, "idle"
        self.abandon_job()

    def _report(self, status: Status, cause: str = "") -> None:
        self.status, self.cause = status, cause
        self._on_change()


def _python_url() -> str:
    """The module that started this page's Python."""
    site = getattr(pyodide_js, "pycollideSite", None)
    return str(site.python if site else f"{pyodide_js.lockfileBaseUrl}pyodide.mjs")


def _worker_files() -> list[tuple[str, bytes]]:
    """The job and the kernel as this page has them, in a package that imports nothing else, nor NumPy."""
    copied = [(f"pycollide/{name}", package_file(name)) for name in _WORKER_NEEDS]
    return [*copied, ("pycollide/__init__.py", b""), ("pycollide/broad/__init__.py", b"")]
