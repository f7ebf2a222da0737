"""A question that must be answered before something is replaced."""

import asyncio
from collections.abc import Iterable

from pycollide.browser import listen
from web.ui.dom import by_id, make


async def ask(text: str, answers: Iterable[str]) -> str:
    """The answer that was pressed, or nothing if the user cancels."""
    dialog, closed = by_id("question"), asyncio.Event()
    by_id("question-text").textContent = text
    buttons = [make("button", answer, value=answer) for answer in answers]
    by_id("answers").replaceChildren(*buttons, make("button", "Cancel", value="", autofocus=""))
    stop = listen(dialog, "close", lambda _: closed.set())
    dialog.returnValue = ""
    dialog.showModal()
    try:
        await closed.wait()
    finally:
        stop()
    return str(dialog.returnValue)
