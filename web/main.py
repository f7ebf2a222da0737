"""Start the playground, and offer `window.playground` to scripts once the first frame is drawn."""

from typing import Any

import js
from pyodide.ffi import create_proxy, to_js

from web.app import App
from web.storage.scene_text import present_text, read_scene
from web.ui.dom import plain_object
from web.ui.notices import notify

app = App()


def load(text: str) -> None:
    try:
        document = read_scene(text, "Loaded scene")
    except ValueError as error:
        notify("error", f"That scene could not be opened: {error}", topic="refusal")
        raise
    app.library.open_new(document, source=text)


def to_screen(x: float, y: float) -> Any:
    app.workspace.camera.settle()
    return to_js(app.workspace.canvas.to_screen((x, y)))


def stats() -> Any:
    world = app.editor.world
    return plain_object(
        {
            "frame": app.loop.frame,
            "bodies": len(world),
            "contacts": len(app.editor.contacts),
            "broadPhase": world.broad_phase,
            "workerReplies": world.stats.worker_replies,
            "frameMs": app.loop.frame_ms,
        }
    )


async def start() -> None:
    await app.library.route()
    app.first_frame.clear()
    app.changed()
    await app.first_frame.wait()
    app.arrivals.start()
    functions = {
        "load": load,
        "save": lambda: present_text(app.editor.document),
        "play": lambda on=True: app.workspace.play(bool(on)),
        "toScreen": to_screen,
        "stats": stats,
    }
    js.window.playground = plain_object(
        {name: create_proxy(function) for name, function in functions.items()}
    )


await start()  # type: ignore[top-level-await]
