"""Messages over the canvas. Each has a topic, by which it is taken away once its cause has gone."""

from typing import Literal

import js

from web.ui.dom import by_id, make

MOST_SHOWN = 4
MOST_LINES = 6
MOST_BODIES_UNASKED = 10_000


def notify(
    level: Literal["note", "warning", "error"],
    *lines: str,
    topic: str = "action",
    offer: tuple[str, str] | None = None,
) -> None:
    """`offer` is the label and the action of a button."""
    dismiss(topic)
    if not lines:
        return
    shown = [line if len(line) <= 600 else line[:600] + "…" for line in lines[:MOST_LINES]]
    if len(lines) > MOST_LINES:
        shown.append(f"…and {len(lines) - MOST_LINES:,} more.")
    close = make(
        "button", "\N{MULTIPLICATION SIGN}", class_="icon", data_action="dismiss", aria_label="Dismiss"
    )
    role = "alert" if level == "error" else "status"
    text = make("p", make("b", f"{level.title()}: "), "\n".join(shown), role=role)
    if offer:
        text.append(make("button", offer[0], class_="offer", data_action=offer[1]))
    notices = by_id("notices")
    notices.append(make("div", text, close, class_=f"notice {level}", data_topic=topic))
    if notices.childElementCount > MOST_SHOWN:
        notices.firstElementChild.remove()


def dismiss(*topics: str) -> None:
    for topic in topics:
        if notice := by_id("notices").querySelector(f"[data-topic={topic}]"):
            notice.remove()


def agrees_to_wait(doing: str, bodies: int) -> bool:
    """Ask before work on each of so many bodies that the page would stand still."""
    question = f"{doing} {bodies:,} bodies will hold the page still for a while. Go on?"
    return bodies <= MOST_BODIES_UNASKED or bool(js.confirm(question))
