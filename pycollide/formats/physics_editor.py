"""PhysicsEditor's JSON export for Phaser and Matter.js."""

from typing import Any, NamedTuple

from pycollide._errors import broken
from pycollide.formats import limits
from pycollide.formats.fill import outline_shape, united
from pycollide.formats.reading import Reading, blame, check_limit
from pycollide.formats.records import Record
from pycollide.shapes import Circle, Shape


class _CollisionFilter(NamedTuple):
    """With the defaults of Matter.js."""

    category: int = 1
    mask: int = -1
    team: int = 0  # its "group": those that share one always touch if it is above 0, and never if below

    @property
    def group(self) -> str:
        name = "default" if self.category == 1 else f"category {self.category}"
        return f"{name}, group {self.team}" if self.team else name

    def admits(self, other: "_CollisionFilter") -> bool:
        return self.team > 0 if self.team and self.team == other.team else bool(self.mask & other.category)


def read_physics_editor(fields: dict[str, Any], file: str, reading: Reading) -> None:
    bodies = {
        name: Record(entry, file, f"{name!r:.60}")
        for name, entry in fields.items()
        if name != "generator_info"
    }
    filters = {name: _filter_of(body) for name, body in bodies.items()}
    check_limit(limits.FILTERS, len(set(filters.values())), file)
    filtering = _filter_options(set(filters.values()))
    for name, body in bodies.items():
        entry = body.fields
        if "fixtures" not in body:
            raise broken(body.place, "'fixtures' is missing; export for Phaser (Matter.js)")
        solid: list[Shape] = []
        sensing: list[Shape] = []
        for fixture in body.records("fixtures"):
            (sensing if fixture.flag("isSensor") else solid).extend(_shapes(fixture, reading))
        if not solid and not sensing:
            reading.warn(body.place, "an entry without shapes is skipped")
            continue
        if solid and sensing:
            reading.warn(
                body.place, "sensor fixtures beside solid ones are skipped; give them their own entry"
            )
        options = {
            "name": name,
            "sensor": not solid,
            "restitution": body.number("restitution", 0),
            "friction": body.number("friction", 0),
            "data": reading.own_copy({key: entry[key] for key in entry if key != "fixtures"}, body.place),
            **filtering.get(filters[name], {}),
        }
        reading.add(body.place, united(solid or sensing), options)


def _filter_of(body: Record) -> _CollisionFilter:
    stated = body.record("collisionFilter")
    keys = zip(("category", "mask", "group"), _CollisionFilter(), strict=True)
    return _CollisionFilter(*(stated.whole(key, default, least=-(2**31)) for key, default in keys))


def _filter_options(filters: set[_CollisionFilter]) -> dict[_CollisionFilter, dict[str, Any]]:
    """`group` and `collides_with` for each. None are needed if everything touches everything."""
    others = {each.group: each for each in (*filters, _CollisionFilter())}
    admitted = {
        each: sorted(name for name, other in others.items() if each.admits(other)) for each in filters
    }
    if all(len(names) == len(others) for names in admitted.values()):
        return {}
    return {
        each: {"group": each.group, "collides_with": None if len(names) == len(others) else names}
        for each, names in admitted.items()
    }


def _shapes(fixture: Record, reading: Reading) -> list[Shape]:
    if "circle" in fixture:
        circle = fixture.record("circle")
        with blame(circle.place):
            return [Circle(circle.number("x"), circle.number("y"), circle.number("radius"))]
    if "vertices" not in fixture:
        raise broken(fixture.place, "a fixture needs 'circle' or 'vertices'")
    outlines = {f"vertices[{index}]": outline for index, outline in enumerate(fixture.items("vertices"))}
    listed = fixture.child("", outlines)
    return [outline_shape(listed.points(key), f"{fixture.place}.{key}", reading) for key in outlines]
