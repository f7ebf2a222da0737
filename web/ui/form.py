"""Fields as HTML controls. The same listeners serve a form for good, however often its fields change."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pycollide.browser import listen
from web.model.editor import Editor
from web.model.fields import Field
from web.ui.dom import by_id, make, swatch

INPUT_TYPES = {"number": "number", "text": "text", "check": "checkbox", "slider": "range"}
PRESSED = ("button", "swatch")
TYPED = ("number", "text", "lines")


class Form:
    """With `edits`, each change is an undo step of the editor's document."""

    def __init__(self, id: str, editor: Editor, changed: Callable[[], None], *, edits: bool = False) -> None:
        self._element, self._editor, self._changed, self._edits = by_id(id), editor, changed, edits
        self._subject: object = None
        self._error_of: object = None  # the document and its edition, for which the error holds
        self._fields: list[Field] = []
        self._controls: list[Any] = []
        self._layout: object = None
        self._values: list[object] = []
        self._typing: Any = None  # the control that holds a value which is not yet written
        self._sliding: Field | None = None  # a slider that is being dragged, as it was before
        self._error = make("p", class_="error wide", role="alert")
        for event in ("input", "change", "click"):
            listen(self._element, event, self._on_event)
        listen(self._element, "keydown", self._key_down)
        listen(self._element, "focusout", lambda _: self.finish_typing())

    def show(self, fields: list[Field], subject: object = None) -> None:
        """`subject` names what the fields belong to; an error message goes when that changes."""
        layout = subject, [(f.label, f.kind, f.options, f.limits, f.colour) for f in fields]
        in_use = self._in_use() if subject == self._subject else None
        if self._error_of and self._error_of != self._edition:
            self._clear_error()
        if layout != self._layout and not (self._sliding or in_use):
            self._build_all(fields)
            self._layout, self._subject = layout, subject
        if layout != self._layout:  # building it again would take the control from the user
            fields = [next((new for new in fields if new.label == old.label), old) for old in self._fields]
        for index, (field, control) in enumerate(zip(fields, self._controls, strict=True)):
            if control != in_use:
                self._fields[index] = field
                if self._values[index] != (shown := (field.value, field.note, field.mixed)):
                    self._values[index] = shown
                    _put(field, control)

    def _in_use(self) -> Any:
        """The control that is being typed in. While a scene plays, having the caret is enough."""
        if self._typing or not self._editor.playing or not self._element.matches(":focus-within"):
            return self._typing
        for field, control, shown in zip(self._fields, self._controls, self._values, strict=True):
            if field.kind in TYPED and shown is not None and control.matches(":focus"):
                return control
        return None

    def _build_all(self, fields: list[Field]) -> None:
        focused = [control.matches(":focus") for control in self._controls]
        label = self._fields[focused.index(True)].label if True in focused else None
        self._controls, self._fields, self._typing, self._values = (
            [],
            list(fields),
            None,
            [None] * len(fields),
        )
        self._element.replaceChildren(*(self._build(index, field) for index, field in enumerate(fields)))
        for field, control in zip(fields, self._controls, strict=True):
            if field.label == label:
                control.focus()

    @property
    def _edition(self) -> object:
        return id(self._editor.document), self._editor.document.edition

    def finish_typing(self) -> None:
        """Write what is half typed or half dragged, as leaving its control does."""
        control, self._typing = self._typing, None
        if control:
            self._write(control)
        elif self._sliding:
            self._write(self._controls[[f.label for f in self._fields].index(self._sliding.label)])

    def _clear_error(self) -> None:
        self._error_of = None
        self._error.remove()

    def drop_typing(self) -> None:
        control, self._typing = self._typing, None
        if control:
            _put(self._fields[int(control.dataset.index)], control)

    def _build(self, index: int, field: Field) -> Any:
        classes = f"{field.kind} wide" if field.wide else field.kind
        if field.kind in ("button", "heading"):
            control = make("button" if field.kind == "button" else "h3", field.label, class_=classes)
        elif field.kind == "swatch":
            parts = swatch(field.colour), make("span", field.label), make("small")
            control = make("button", *parts, class_="swatch wide")
        elif field.kind == "choice":
            options = (make("option", text, value=key) for key, text in field.options.items())
            control = make("select", *options)
        elif field.kind == "lines":
            control = make("textarea", spellcheck="false")
        else:
            control = make("input", type=INPUT_TYPES[field.kind], step="any", autocomplete="off")
        control.dataset.index = index
        self._controls.append(control)
        if field.kind in (*PRESSED, "heading"):
            return control
        control.ariaLabel = field.label
        if field.kind == "slider":
            control.min, control.max, control.step = field.limits
        note = [make("b")] if field.kind == "slider" else []
        return make("label", make("span", field.label), control, *note, class_=classes)

    def _key_down(self, event: Any) -> None:
        """Keys that change no text send no other event, and a field that reads "mixed" has none."""
        if (control := event.target) not in self._controls:
            return
        field, key = self._fields[self._controls.index(control)], getattr(event, "key", "")
        if field.mixed and field.kind in ("text", "lines") and key in ("Backspace", "Delete"):
            self._typing, control.placeholder = control, field.note
        elif key == "Enter" and field.kind in ("number", "text"):
            self.finish_typing()

    def _on_event(self, event: Any) -> None:
        control = event.target
        if control not in self._controls:
            return
        field = self._fields[self._controls.index(control)]
        if event.type == "input" and field.kind == "slider" and field.live:
            self._write(control, finished=False)
        elif event.type == "input":
            self._typing = control
            if field.kind == "slider":
                control.nextElementSibling.textContent = f"{control.valueAsNumber:,}"
        elif field.kind in PRESSED:
            self._write(control)
        elif event.type == "change" or field.kind == "slider":
            # A slider that is let go where it began sends a click, and no change.
            self.finish_typing()

    def _write(self, control: Any, *, finished: bool = True) -> None:
        self._clear_error()
        index = self._controls.index(control)
        field, document, before = self._fields[index], self._editor.document, self._sliding
        self._values[index], self._sliding = None, None if finished else before or field
        try:
            change = partial(field.write, value := _get(field, control))
            if not self._edits:
                change()
            elif not finished:
                document.begin()
                document.apply(change)
                document.touch()
            elif before and before.value == value:
                document.cancel()
            else:
                document.edit(change)
        except (ValueError, TypeError) as error:
            self._show_error(control, f"{field.label}: {error}")
        except KeyError:
            self._show_error(control, f"{field.label}: the run has just removed that body.")
        self._changed()

    def _show_error(self, control: Any, message: str) -> None:
        """Under the row of its field."""
        self._error_of = self._edition
        self._error.textContent, last = message, control.closest(".form > *")
        while (after := last.nextElementSibling) and after.offsetTop < last.offsetTop + last.offsetHeight:
            last = after
        last.after(self._error)
        self._error.scrollIntoView(block="nearest")


def _get(field: Field, control: Any) -> object:
    if field.kind == "check":
        return bool(control.checked)
    if field.kind in ("number", "slider"):
        if not control.value:
            raise ValueError("enter a number.")
        return float(control.value)
    return control.value


def _put(field: Field, control: Any) -> None:
    if field.kind == "check":
        control.checked, control.indeterminate = bool(field.value) and not field.mixed, field.mixed
    elif field.kind == "swatch":
        control.ariaPressed, control.lastChild.textContent = str(field.value).lower(), field.note
    elif field.kind == "choice":
        if stale := control.querySelector("[hidden]"):
            stale.remove()
        if field.mixed:
            control.append(make("option", "mixed", value="", hidden="", disabled=""))
        control.value = "" if field.mixed else field.value
    elif field.mixed or (field.kind == "number" and field.value is None):
        control.value = control.title = ""
    elif field.kind in ("number", "slider"):
        shown = round(field.value, 4 if abs(field.value) >= 0.1 else 10) + 0.0
        control.value = f"{shown:.15g}"
        control.title = "" if shown == field.value else repr(field.value)
    elif field.kind in ("text", "lines"):
        control.value = field.value
    if field.kind == "slider":
        control.nextElementSibling.textContent = control.ariaValueText = field.note or control.value
    elif field.kind in TYPED:
        control.placeholder = "mixed" if field.mixed else field.note
