"""Walks the elements that an SVG draws, through groups, viewports and `use`."""

from functools import partial
from typing import NamedTuple
from urllib.parse import unquote

from pycollide._errors import broken
from pycollide._numbers import XY
from pycollide.formats import limits
from pycollide.formats.reading import Reading, blame, check_limit
from pycollide.formats.svg import values
from pycollide.formats.svg.names import name_of
from pycollide.formats.svg.shapes import SHAPE_TAGS, Lengths, element_shape
from pycollide.formats.svg.style import INHERITED, Styles
from pycollide.formats.svg.viewports import Window, clipped, spans, sticks_out, window_of
from pycollide.formats.xml_tree import Element
from pycollide.outlines.affine import IDENTITY, Matrix, about, combined, determinant, translation

_CONTAINERS = ("svg", "g", "a", "switch")
_SKIPPED = {
    "text": "text is skipped; convert it to paths to make it solid",
    "flowRoot": "text is skipped; convert it to paths to make it solid",
    "image": "an image is skipped; load it as a sprite",
    "foreignObject": "embedded HTML is skipped",
}
_DRAWN = {*_CONTAINERS, *SHAPE_TAGS, *_SKIPPED, "use"}
_DEFAULT_VIEWPORT = (300.0, 150.0)  # what CSS gives a picture that states no size
_FAINT = 0.01  # the opacity that some icon sets give their padding box
_CLIP_TESTS = 40  # what clipping one point to one viewport costs, in a fill's edge comparisons
_DRAWS_NOTHING: Matrix = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


class _Context(NamedTuple):
    """What an element takes from the elements around it."""

    matrix: Matrix
    viewport: XY
    style: dict[str, str]
    page: Window  # the innermost view box
    clips: tuple[Window, ...] = ()
    opacity: float = 1.0
    use: Element | None = None  # the element that refers to this one directly
    name: str | None = None  # of the outermost `use` that has one


class _Size(NamedTuple):
    """How much an element draws once every `use` in it is followed."""

    depth: int
    elements: int
    shapes: int
    points: int
    characters: int


def read_svg(root: Element, reading: Reading) -> None:
    drawing = _Drawing(root, reading)
    drawing.measure(root, [])
    with blame(root.place):
        x, y, width, height = _root_box(root)
    # The root's own viewBox and transform lead out of its user units, so they are left aside.
    context = _Context(
        IDENTITY, (width, height), drawing.inherited_style(root, {}), window_of(x, y, width, height, IDENTITY)
    )
    for child in drawing.drawn_children(root):
        drawing.visit(child, context)


def _root_box(root: Element) -> list[float]:
    if root.attributes.get("viewBox", "").strip():
        return values.view_box(root.attributes["viewBox"])
    lengths = Lengths(root, _DEFAULT_VIEWPORT)
    return [0, 0, lengths.get("width", _DEFAULT_VIEWPORT[0]), lengths.get("height", _DEFAULT_VIEWPORT[1])]


class _Drawing:
    def __init__(self, root: Element, reading: Reading) -> None:
        self._root, self._reading = root, reading
        self._styles = Styles(root, reading)
        self._sizes: dict[Element, _Size] = {}
        self._children: dict[Element, list[Element]] = {}
        self._by_id: dict[str | None, Element] = {}
        for element in root.descendants():
            self._by_id.setdefault(element.attributes.get("id"), element)

    def drawn_children(self, element: Element) -> list[Element]:
        if element not in self._children:
            self._children[element] = self._find_children(element)
        return self._children[element]

    def _find_children(self, element: Element) -> list[Element]:
        if element.tag == "use":
            target = self._target(element)
            return [target] if target and (target.tag in _DRAWN or target.tag == "symbol") else []
        if element.tag not in _CONTAINERS and element.tag != "symbol":
            return []
        children = [child for child in element.children if child.tag in _DRAWN]
        if element.tag == "switch":
            return [child for child in children if "requiredExtensions" not in child.attributes][:1]
        return children

    def _target(self, use: Element) -> Element | None:
        links = [value for key, value in use.attributes.items() if key.endswith(":href")]
        link = use.attributes.get("href", links[0] if links else "").strip()
        if link and not link.startswith("#"):
            self._reading.warn(use.place, "a <use> of another file is skipped")
            return None
        target = self._by_id.get(link[1:]) or self._by_id.get(unquote(link[1:]))
        if not target:
            self._reading.warn(use.place, "a <use> of an id that does not exist is skipped")
        return target

    def measure(self, element: Element, trail: list[Element]) -> _Size:
        """Refuses cycles, and references that multiply past the limits, before any shape is built."""
        if element in trail:
            raise broken(trail[-1].place, "<use> refers to an element that contains it")
        check_limit(limits.NESTING, len(trail) + 1, element.place)
        if element not in self._sizes:
            parts = [self.measure(child, [*trail, element]) for child in self.drawn_children(element)]
            coordinates = element.attributes.get("d") or element.attributes.get("points", "")
            points = values.count_numbers(coordinates, 2 * limits.POINTS.most + 2) // 2
            size = self._sizes[element] = _Size(
                1 + max((part.depth for part in parts), default=0),
                1 + sum(part.elements for part in parts),
                (element.tag in SHAPE_TAGS) + sum(part.shapes for part in parts),
                points + sum(part.points for part in parts),
                sum(map(len, element.attributes.values())) + sum(part.characters for part in parts),
            )
            most = (limits.NESTING, limits.ELEMENTS, limits.BODIES, limits.POINTS, limits.EXPANDED_BYTES)
            for limit, amount in zip(most, size, strict=True):
                check_limit(limit, amount, element.place)
        return self._sizes[element]

    def inherited_style(self, element: Element, outer: dict[str, str]) -> dict[str, str]:
        own = self._styles.of(element)
        return outer | {name: own[name].lower() for name in INHERITED if name in own}

    def visit(self, element: Element, outer: _Context) -> None:
        own = self._styles.of(element)
        style = self.inherited_style(element, outer.style)
        is_shape = element.tag in SHAPE_TAGS
        undisplayed = own.get("display", "").lower() == "none" and element.tag != "symbol"
        if undisplayed or (is_shape and style.get("visibility") in ("hidden", "collapse")):
            self._reading.warn(element.place, "a hidden element is skipped")
            return
        if element.tag in _SKIPPED:
            self._reading.warn(element.place, _SKIPPED[element.tag])
            return
        if own.get("clip-path", "none") != "none" or own.get("mask", "none") != "none":
            self._reading.warn(element.place, "clipping and masking are ignored, so the whole shape is used")

        with blame(f"{element.place}, <{element.tag}>"):
            matrix = combined(self._transform(element, outer.viewport), outer.matrix)
            opacity = outer.opacity * values.opacity(own.get("opacity", "1"))
            context = outer._replace(matrix=matrix, style=style, opacity=opacity, use=None)
            if element.tag == "use":
                lengths = Lengths(element, outer.viewport)
                matrix = combined(translation(lengths.get("x"), lengths.get("y")), matrix)
                context = context._replace(
                    matrix=matrix, use=element, name=outer.name or name_of(element, self._root)
                )
            elif element.tag in ("svg", "symbol"):
                clips = own.get("overflow", "hidden").lower() not in ("visible", "auto")
                context = _enter_viewport(element, outer.use, context, clips)
            elif is_shape:
                self._add_shape(element, context)
        for child in self.drawn_children(element):
            self.visit(child, context)

    def _transform(self, element: Element, viewport: XY) -> Matrix:
        own = self._styles.of(element)
        if "transform" not in own:
            return IDENTITY
        if own.get("transform-box", "view-box").lower() != "view-box":
            self._reading.warn(element.place, "transform-box is ignored, so the shape may be out of place")
        pivot = values.transform_origin(own.get("transform-origin", "0 0"), viewport)
        return about(pivot, values.transform(own["transform"], viewport))

    def _add_shape(self, element: Element, context: _Context) -> None:
        style, place, warn = context.style, element.place, self._reading.warn
        rule = "evenodd" if style.get("fill-rule") == "evenodd" else "nonzero"
        is_filled = style.get("fill") != "none"
        build = partial(
            element_shape,
            element,
            context.matrix,
            context.viewport,
            rule if is_filled else None,
            self._reading,
        )
        shape = build() if determinant(context.matrix) else None  # else it is squashed flat
        if shape is None:
            return warn(place, "a shape of no size is skipped")
        if _is_invisible(context) and spans(shape, context.page):
            return warn(
                place, "an invisible box as large as the picture is skipped; paint it to make it solid"
            )
        if context.clips:
            tests = _CLIP_TESTS * len(context.clips) * len(shape._discs())
            self._reading.spend(limits.EDGE_TESTS, tests, place)
        if cutting := [window for window in context.clips if sticks_out(shape, window)]:
            flat = build(is_exact=False)
            shape = None if flat is None else clipped(flat, cutting)
        if shape is None:
            return warn(place, "a shape outside its <svg> or <symbol> is skipped")
        if not is_filled and style.get("stroke", "none") == "none":
            warn(place, "a shape with no fill and no stroke is invisible, but its outline is solid")
        self._reading.add(place, shape, {"name": context.name or name_of(element, self._root)})


def _is_invisible(context: _Context) -> bool:
    style = context.style
    fill = (
        0 if style.get("fill") in ("none", "transparent") else values.opacity(style.get("fill-opacity", "1"))
    )
    return context.opacity * max(fill, style.get("stroke", "none") != "none") <= _FAINT


def _enter_viewport(element: Element, use: Element | None, context: _Context, clips: bool) -> _Context:
    """The coordinates inside a nested <svg> or a <symbol>, whose size a <use> may set."""
    lengths = Lengths(element, context.viewport)
    width, height = lengths.get("width", context.viewport[0]), lengths.get("height", context.viewport[1])
    if use:
        chosen = Lengths(use, context.viewport)
        width, height = chosen.get("width", width), chosen.get("height", height)
    matrix = combined(translation(lengths.get("x"), lengths.get("y")), context.matrix)
    page = window_of(0, 0, width, height, matrix)
    windows = (*context.clips, page) if clips else context.clips
    if not (width and height):
        matrix = _DRAWS_NOTHING
    elif element.attributes.get("viewBox", "").strip():
        box = values.view_box(element.attributes["viewBox"])
        alignment = element.attributes.get("preserveAspectRatio") or "xMidYMid"
        fit = values.fit_view_box(box, (width, height), alignment) if all(box[2:]) else _DRAWS_NOTHING
        matrix = combined(fit, matrix)
        x, y, width, height = box
        page = window_of(x, y, width, height, matrix)
    return context._replace(matrix=matrix, viewport=(width, height), page=page, clips=windows)
