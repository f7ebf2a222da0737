"""The Hitboxes panel and the strip of frames, for the selected sprite."""

from typing import Any

from pycollide.browser import listen
from web.model import hitboxes
from web.model.animation import animation_fields, show_frame
from web.model.bodies import label_of
from web.model.pictures import Picture
from web.ui import dom
from web.ui.dom import by_id, make, set_attribute, set_text, show
from web.ui.workspace import Workspace


class HitboxPanel:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._list, self._form, self._frames = (
            workspace.form(id, edits=True) for id in ("hitbox-list", "hitbox-form", "frame-form")
        )
        listen(by_id("strip"), "click", workspace.guarded(self._pick_frame))

    def refresh(self) -> None:
        document = self._workspace.editor.document
        id = hitboxes.selected_sprite(document)
        is_animated = id is not None and document.pictures[id].reel.is_animated
        show("hitbox-panel", id is not None)
        show("strip", is_animated)
        show("frame-commands", is_animated)
        if id is None:
            for form in (self._list, self._form, self._frames):
                form.show([])
            return
        picture = document.pictures[id]
        set_text("sprite-name", label_of(document.world[id]))
        set_attribute("delete-hitbox", "disabled", len(picture.hitboxes) == 1)
        self._list.show(hitboxes.list_fields(document, id), id)
        self._form.show(hitboxes.hitbox_fields(document, id), (id, picture.tested))
        self._frames.show(animation_fields(document, id), id)
        if is_animated:
            _fill_strip(picture)
            self.mark_frame()

    def mark_frame(self) -> None:
        """Cheap enough for every frame, so that the mark keeps pace with the animation."""
        document, strip = self._workspace.editor.document, by_id("strip")
        if (id := hitboxes.selected_sprite(document)) is None:
            return
        place = document.pictures[id].reel.place
        if dom.changed("strip", "place", place) and (button := strip.children.item(place)):
            if marked := strip.querySelector("[aria-current]"):
                marked.removeAttribute("aria-current")
            button.setAttribute("aria-current", "true")
            if not 0 <= button.offsetLeft - strip.scrollLeft <= strip.clientWidth - button.offsetWidth:
                strip.scrollLeft = button.offsetLeft - strip.clientWidth / 2

    def _pick_frame(self, event: Any) -> None:
        if button := event.target.closest("button"):
            turn_to(self._workspace, int(button.dataset.place), relative=False)


def turn_to(workspace: Workspace, place: int, *, relative: bool) -> None:
    """Pause, and show that place in the selected sprite's animation."""
    workspace.finish_editing()
    document = workspace.editor.document
    if (id := hitboxes.selected_sprite(document)) is not None:
        workspace.play(False)
        reel = document.pictures[id].reel
        document.edit(lambda: show_frame(document, id, reel.playing, place + reel.place * relative))


def _fill_strip(picture: Picture) -> None:
    """Under each frame, a dot for each hitbox that it has."""
    stills, strip = [picture.reel.stills[index] for index in picture.reel.order], by_id("strip")
    if dom.changed("strip", "pictures", [still.url for still in stills]):
        strip.replaceChildren(
            *(
                make(
                    "button",
                    make("img", src=still.url, alt="", draggable="false"),
                    make("span", str(place + 1)),
                    make("div"),
                    data_place=place,
                    aria_label=f"Frame {place + 1}",
                )
                for place, still in enumerate(stills)
            )
        )
        for aspect in ("place", "dots"):
            dom.changed("strip", aspect, None)
    dots = [[each.colour for each in picture.hitboxes if each.name in still.shapes] for still in stills]
    if dom.changed("strip", "dots", dots):
        for holder, colours in zip(strip.querySelectorAll("div"), dots, strict=True):
            holder.replaceChildren(*map(dom.swatch, colours))
