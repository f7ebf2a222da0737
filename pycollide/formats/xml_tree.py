"""XML as a tree that remembers line numbers. Only plain entities are expanded; nothing is fetched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from pycollide._errors import FormatError, broken
from pycollide.formats import limits
from pycollide.formats.reading import Reading, check_limit

_DECLARATION = re.compile(rb"\A(\s+)(<\?xml\s[^>]*>)")
# Illustrator spells styles and namespaces as entities. Text without markup or references cannot snowball.
_PLAIN_VALUE = re.compile(r"[^&%<]{0,1000}")
_ENCODING_ERRORS = {
    expat.errors.codes[error]
    for error in (expat.errors.XML_ERROR_INCORRECT_ENCODING, expat.errors.XML_ERROR_UNKNOWN_ENCODING)
}
_AS_UTF_8 = 'save it as UTF-8, with encoding="UTF-8" if its first line names one'


@dataclass(eq=False, slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    place: str
    parent: "Element | None" = field(repr=False)
    children: "list[Element]" = field(default_factory=list, repr=False)
    text: str = ""
    heading: str = ""  # of the root: the comments before it

    def all(self, tag: str) -> "list[Element]":
        return [child for child in self.children if child.tag == tag]

    def descendants(self) -> "Iterator[Element]":
        """This element and everything in it, in document order."""
        waiting = [self]
        while waiting:
            element = waiting.pop()
            yield element
            waiting.extend(reversed(element.children))


def parse_xml(data: bytes, name: str, reading: Reading) -> Element:
    """The root element. Tags lose the root's prefix (`svg:path` is `path`) and keep any other."""
    # expat refuses blank lines before the declaration; moving them after it keeps the line numbers.
    data = _DECLARATION.sub(rb"\2\1", data)

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.specified_attributes = True
    document = Element("", {}, name, None)
    open_elements: list[tuple[Element, list[str]]] = [(document, [])]
    prefix, heading, longest_entity = "", list[str](), 0

    def here() -> str:
        return f"{name}, line {parser.CurrentLineNumber}"

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal prefix
        place = here()
        check_limit(limits.NESTING, len(open_elements), place)
        reading.spend(limits.ELEMENTS, 1, place)
        parent = open_elements[-1][0]
        if parent is document:
            prefix = tag[: tag.find(":") + 1]
        element = Element(tag.removeprefix(prefix), attributes, place, None if parent is document else parent)
        parent.children.append(element)
        open_elements.append((element, []))

    def end(tag: str) -> None:
        element, texts = open_elements.pop()
        element.text = "".join(texts)

    def check_entity(entity: str, is_parameter: bool, value: str | None, *source: object) -> None:
        nonlocal longest_entity
        if is_parameter or value is None or not _PLAIN_VALUE.fullmatch(value):
            cause = (
                f"the entity {entity!r:.40} is not expanded, as it is not plain text of 1,000 letters or less"
            )
            raise broken(here(), f"{cause}; write its value in its place")
        if len(value) > longest_entity:  # any reference may be to this one
            reading.spend(limits.EXPANDED_BYTES, data.count(b"&") * (len(value) - longest_entity), here())
            longest_entity = len(value)

    def note_comment(comment: str) -> None:
        if not document.children:
            heading.append(comment)

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = lambda part: open_elements[-1][1].append(part)
    parser.EntityDeclHandler = check_entity
    parser.CommentHandler = note_comment
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        if error.code == expat.errors.codes[expat.errors.XML_ERROR_NO_ELEMENTS] and len(open_elements) > 1:
            cause = f"the file ends inside <{open_elements[-1][0].tag:.40}>"
        elif error.code in _ENCODING_ERRORS or not data[parser.ErrorByteIndex :][:4].isascii():
            cause += f". Its text may not be in the encoding that it declares; {_AS_UTF_8}"
        place = f"{name}, line {error.lineno}, column {error.offset + 1}"
        raise broken(place, f"this is not valid XML: {cause}") from None
    except FormatError:
        raise
    except (LookupError, ValueError, Warning):  # from the codec that the declaration names
        raise broken(here(), f"the encoding that it declares cannot be read; {_AS_UTF_8}") from None
    document.children[0].heading = "".join(heading)
    return document.children[0]
