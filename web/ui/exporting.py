"""The Export dialog. It remembers its format."""

import asyncio
import contextlib

from web.model.bodies import counted, label_of
from web.model.fields import Field
from web.storage.exports import FORMATS, Export
from web.ui import dom
from web.ui.dom import by_id, make
from web.ui.form import Form
from web.ui.notices import MOST_LINES, agrees_to_wait
from web.ui.stores import LocalStore
from web.ui.workspace import Workspace

REMEMBERED = "pycollide.export"


class ExportDialog:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._store = workspace, LocalStore()
        self._form = Form("export-form", workspace.editor, self._refresh)
        self._what, self._format = "scene", "sheet"

    def open(self) -> None:
        self._workspace.finish_editing()
        self._workspace.play(False)
        self._what = "selection" if self._workspace.editor.document.batch else "scene"
        if (remembered := self._store.get(REMEMBERED)) and remembered in FORMATS:
            self._format = remembered
        self._refresh()
        by_id("export").showModal()
        by_id("export-button").focus()

    def _refresh(self) -> None:
        document = self._workspace.editor.document
        bodies, scopes = document.batch, {}
        if bodies:
            named = label_of(bodies[0]) if len(bodies) == 1 else counted(len(bodies), "body", "bodies")
            scopes["selection"] = f"The selection: {named:.40}"
        scopes["scene"] = f"The scene: {counted(len(document.world), 'body', 'bodies')}"
        formats = {name: format.label for name, format in FORMATS.items()}
        self._form.show(
            [
                Field(
                    "What", "choice", self._what, lambda what: setattr(self, "_what", what), scopes, wide=True
                ),
                Field("Format", "choice", self._format, self._choose, formats, wide=True),
            ]
        )
        in_place = self._what == "scene" and not FORMATS[self._format].has_pictures
        where = (
            "Each body is where it stands."
            if in_place
            else "Shapes are about their pivots; a sprite's are in pixels."
        )
        dom.set_text("export-summary", f"{FORMATS[self._format].summary} {where}")
        _report("")

    def _choose(self, format: str) -> None:
        self._format = format
        with contextlib.suppress(OSError):
            self._store.put(REMEMBERED, format)

    async def download(self) -> None:
        document, button = self._workspace.editor.document, by_id("export-button")
        whole_scene = self._what == "scene"
        if button.ariaBusy or not agrees_to_wait(
            "Exporting", len(document.world if whole_scene else document.batch)
        ):
            return
        button.ariaBusy = "true"
        try:
            export = Export(document, self._format, whole_scene=whole_scene)
            for name in export.prepare():
                await _progress(f"Preparing {name}…")
            await _progress("Writing…")
            files, notes = export.write()
        except (ValueError, OSError) as error:
            _report(f"Nothing was exported: {error}")
            return
        finally:
            button.removeAttribute("aria-busy")
        # A browser may hold back the second download, so each file has a link too.
        links = [dom.download_data(name, data) for name, data in files.items()]
        _report("Downloaded ", *[part for link in links for part in (" and ", link)][1:], ".")
        more = [f"…and {len(notes) - MOST_LINES:,} more."] * (len(notes) > MOST_LINES)
        by_id("export-notes").replaceChildren(*(make("li", note) for note in notes[:MOST_LINES] + more))


def _report(*parts: object) -> None:
    by_id("export-status").replaceChildren(*parts)
    by_id("export-notes").replaceChildren()


async def _progress(text: str) -> None:
    _report(text)
    await asyncio.sleep(0.02)  # the page draws it
