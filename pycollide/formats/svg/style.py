"""The CSS cascade, for the few properties that decide an element's geometry."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pycollide.formats import limits
from pycollide.formats.reading import Reading, check_limit
from pycollide.formats.xml_tree import Element

INHERITED = ("fill", "fill-rule", "fill-opacity", "stroke", "visibility")
_PROPERTIES = {*INHERITED, "display", "transform", "transform-origin", "transform-box", "clip-path", "mask"}
_PROPERTIES |= {"opacity", "overflow"}

_SELECTOR_STEP = re.compile(r"\s*+(>?+)\s*+(\*|[\w-]*+)((?:[.#][\w-]++)*+)")
_INLINE = (1, 0, 0, 0)  # the specificity of a style attribute


class _Declaration(NamedTuple):
    name: str
    value: str
    important: bool


class _Step(NamedTuple):
    """One compound selector, such as `rect.wall#gate`."""

    needs: frozenset[str]  # {"rect", ".wall", "#gate"}
    direct: bool  # whether the step before must match the parent, not just an ancestor


class _Rule(NamedTuple):
    steps: list[_Step]
    specificity: tuple[int, int, int, int]
    order: int
    declarations: list[_Declaration]


class Styles:
    def __init__(self, root: Element, reading: Reading) -> None:
        self._reading = reading
        self._rules: dict[str, list[_Rule]] = {}  # by one mark that the selected element must have
        self._inline: dict[str, list[_Declaration]] = {}
        self._own: dict[Element, dict[str, str]] = {}
        self._marks: dict[Element, set[str]] = {}
        self._rule_count = 0
        for element in root.descendants():
            if element.tag == "style":
                self._add_sheet(element)

    def of(self, element: Element) -> dict[str, str]:
        """The properties set on this element itself, by attribute, style sheet or `style`."""
        if element not in self._own:
            self._own[element] = self._cascade(element)
        return self._own[element]

    def _cascade(self, element: Element) -> dict[str, str]:
        ranked = [
            ((declaration.important, rule.specificity, rule.order), declaration)
            for mark in ("*", *self._marks_of(element))
            for rule in self._rules.get(mark, ())
            if self._selects(rule.steps, element)
            for declaration in rule.declarations
        ]
        if text := element.attributes.get("style"):
            if text not in self._inline:
                self._inline[text] = _declarations(_tokens(text, element.place))
            ranked += [((inline.important, _INLINE, 0), inline) for inline in self._inline[text]]
        values = {name: value.strip() for name, value in element.attributes.items() if name in _PROPERTIES}
        ranked.sort(key=lambda entry: entry[0])
        values |= {declaration.name: declaration.value for _, declaration in ranked}
        return {
            name: value for name, value in values.items() if value.lower() not in ("", "inherit", "unset")
        }

    def _marks_of(self, element: Element) -> set[str]:
        """Everything about an element that a selector can ask for."""
        if element not in self._marks:
            classes = (f".{name}" for name in element.attributes.get("class", "").split())
            self._marks[element] = {element.tag, f"#{element.attributes.get('id', '')}", *classes}
        return self._marks[element]

    def _selects(self, steps: list[_Step], element: Element) -> bool:
        """Works from the last step outwards with every candidate at once, so it never backtracks."""
        candidates = [element]  # innermost first
        for step in reversed(steps):
            self._reading.spend(limits.STYLE_TESTS, len(candidates), element.place)
            matches = [candidate for candidate in candidates if step.needs <= self._marks_of(candidate)]
            if not matches:
                return False
            if step.direct:
                candidates = [match.parent for match in matches if match.parent]
            else:
                candidates = list(_ancestors(matches[0]))
        return True

    def _add_sheet(self, sheet: Element) -> None:
        applies = _on_screen(sheet.attributes.get("media", ""))
        if applies is not False:
            self._add_rules(_tokens(sheet.text, sheet.place), sheet.place, is_certain=bool(applies))

    def _add_rules(self, tokens: list[Any], place: str, is_certain: bool) -> None:
        import tinycss2

        for rule in tinycss2.parse_stylesheet(tokens, skip_whitespace=True):
            keyword = rule.lower_at_keyword if rule.type == "at-rule" else None
            if keyword == "import":
                self._reading.warn(place, "a style sheet in another file is not read")
            if keyword in ("media", "supports", "layer", "container", "scope") and rule.content:
                applies = _on_screen(_serialize(rule.prelude)) if keyword == "media" else None
                if applies is not False:
                    self._add_rules(rule.content, place, is_certain and bool(applies))
            if rule.type != "qualified-rule" or not (declarations := _declarations(rule.content)):
                continue
            if not is_certain:
                self._reading.warn(
                    place, "a style rule is skipped: it has a condition other than a media type"
                )
                continue
            for selector in _serialize(rule.prelude).split(","):
                if steps := _parse_selector(selector.strip()):
                    self._add_rule(steps, declarations)
                else:
                    self._reading.warn(
                        place, "a style rule is skipped: selectors may use tags, classes and ids only"
                    )

    def _add_rule(self, steps: list[_Step], declarations: list[_Declaration]) -> None:
        signs = [mark[0] for step in steps for mark in step.needs]
        ids, classes = signs.count("#"), signs.count(".")
        self._rule_count += 1
        # Only the last value of each property and importance can win.
        last = {(declaration.name, declaration.important): declaration for declaration in declarations}
        rule = _Rule(steps, (0, ids, classes, len(signs) - ids - classes), self._rule_count, [*last.values()])
        self._rules.setdefault(min(steps[-1].needs, default="*"), []).append(rule)


def _on_screen(queries: str) -> bool | None:
    """Whether a list of media queries holds on a screen. None if that depends on the screen or its user."""
    verdicts: set[bool | None] = set()
    for query in queries.lower().split(","):
        words = [word for word in query.split() if word != "only"] or ["all"]
        is_negated = words[0] == "not"
        kind, *features = words[is_negated:] or [""]
        is_screen = kind in ("screen", "all")
        verdicts.add(None if "(" in kind or (is_screen and features) else is_screen != is_negated)
    return True if True in verdicts else None if None in verdicts else False


def _ancestors(element: Element) -> Iterator[Element]:
    while element.parent:
        element = element.parent
        yield element


def _parse_selector(text: str) -> list[_Step] | None:
    steps, position = [], 0
    while position < len(text):
        found = _SELECTOR_STEP.match(text, position)
        if not found or not (found[2] or found[3]):
            return None
        needs = frozenset([found[2], *re.findall(r"[.#][\w-]+", found[3])]) - {"", "*"}
        steps.append(_Step(needs, bool(found[1])))
        position = found.end()
    return steps


def _tokens(text: str, place: str) -> list[Any]:
    """CSS as nested tokens, no deeper than the limit."""
    import tinycss2

    tokens: list[Any] = tinycss2.parse_component_value_list(text, skip_comments=True)
    blocks = [(tokens, 1)]
    for block, depth in blocks:
        inner = (getattr(token, "arguments", getattr(token, "content", None)) for token in block)
        blocks += [(nested, depth + 1) for nested in inner if nested]
    deepest = blocks[-1][1]
    if deepest > limits.NESTING.most:
        # Freeing them whole would recurse, and in a browser a stack overflow is fatal.
        for block, _ in blocks:
            block.clear()
    check_limit(limits.NESTING, deepest, place)
    return tokens


def _declarations(tokens: list[Any]) -> list[_Declaration]:
    import tinycss2

    return [
        _Declaration(item.lower_name, _serialize(item.value).strip(), item.important)
        for item in tinycss2.parse_declaration_list(tokens, skip_whitespace=True)
        if item.type == "declaration" and item.lower_name in _PROPERTIES
    ]


def _serialize(tokens: list[Any]) -> str:
    import tinycss2

    try:
        return str(tinycss2.serialize(tokens))
    except TypeError:  # a token that is itself a syntax error; CSS ignores such a value
        return ""
