"""The name that an element was given in its editor."""

import re

from pycollide.formats.xml_tree import Element

# Illustrator writes what an id cannot hold as _x5F_, and tells like names apart by _1_ or a long number.
_ILLUSTRATOR_CODE = re.compile(r"_x([0-9A-F]{2,4})_|_[0-9]++_\Z")


def name_of(element: Element, root: Element) -> str | None:
    attributes = element.attributes
    if label := attributes.get("inkscape:label") or attributes.get("serif:id") or attributes.get("data-name"):
        return label
    name = attributes.get("id", "")
    # Elsewhere "door_x32_y8" means what it says.
    if "_x5F_" in name or "Adobe Illustrator" in root.heading[:500]:
        spelled = _ILLUSTRATOR_CODE.sub(lambda found: chr(int(found[1], 16)) if found[1] else "", name)
        # An emoji is spelled as two surrogates, which this joins.
        name = spelled.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return name or None
