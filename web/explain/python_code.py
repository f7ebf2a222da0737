"""Python source that builds a shape or a world again. Names and data only ever appear as literals."""

import math
from collections.abc import Mapping
from typing import Any

import pycollide as pc
from web.explain.pair import Pair
from web.model.bodies import Vec, changed_settings, kind_of, settings_of, world_settings
from web.model.linkage import AT_A_POINT, BETWEEN_POINTS, is_near
from web.model.pictures import Picture

WIDTH = 92
PAIR_CODE = """
# The pair on show, as whole shapes, whether or not the world tests it.
if hit := pc.collide(a.placed, b.placed):
    print(ascii(a.name), ascii(b.name), "depth", hit.depth, "push-out", hit.mtv, "normal", hit.normal)
else:
    gap = pc.distance(a.placed, b.placed)
    print(ascii(a.name), ascii(b.name), "gap", gap.distance, "from", gap.point_a, "to", gap.point_b)
"""
CONTACTS_CODE = """
contacts = world.detect()  # it skips pairs of static bodies
print("contacts in the world:", len(contacts))
for contact in contacts:
    print(ascii(contact.a.name), ascii(contact.b.name), "depth", contact.depth, "normal", contact.normal)
"""

# For each class: its positional arguments, then its optional ones.
ARGUMENTS = {
    "Point": (("x", "y"), ()),
    "Circle": (("x", "y", "radius"), ()),
    "Rect": (("x", "y", "width", "height"), ()),
    "Ellipse": (("x", "y", "rx", "ry"), ()),
    "Segment": (("a", "b"), ()),
    "Capsule": (("a", "b", "radius"), ()),
    "Polygon": (("points",), ("holes", "radius")),
    "Chain": (("points",), ("closed",)),
    "Compound": (("shapes",), ()),
    "Mask": (("pixels",), ("origin", "transform")),
    "TileMap": (("grid", "tile_size"), ("shapes", "transform", "stagger", "side", "flips")),
}


def shape_code(shape: pc.Shape, picture: Picture | None = None) -> str:
    code = f"import pycollide as pc\n\nshape = {_literal(shape)}\n"
    if frames := _frames(picture):
        code += f"\n# Every hitbox of every frame, in the sheet's order.\nframes = {_literal(frames)}\n"
    return code


def _frames(picture: Picture | None) -> list[dict[str, pc.Shape]]:
    """Nothing for a sprite that has no more than its body's shape."""
    if not (picture and (picture.reel.is_animated or len(picture.hitboxes) > 1)):
        return []
    return [picture.shapes(index) for index in range(len(picture.reel.stills))]


def world_code(world: pc.World, pair: Pair | None = None, pictures: Mapping[int, Picture] = {}) -> str:
    """It prints what the Pair panel shows for `pair`, then the same depth for each contact."""
    options = [f"{name}={_literal(value)}" for name, value in world_settings(world).items()]
    living = set(world.select().ids.tolist())
    ignored = [(a.id, b.id) for a, b in world.ignored]
    variables = {id: f"body_{id}" for ids in ignored for id in ids}
    sprites = {
        id: frames for id, picture in pictures.items() if id in living and (frames := _frames(picture))
    }
    variables |= {id: f"body_{id}" for id in sprites}
    variables |= {end.id: f"body_{end.id}" for joint in world.joints for end in (joint.a, joint.b) if end}
    variables |= {pair.a.id: "a", pair.b.id: "b"} if pair else {}
    lines = ["import pycollide as pc", "", f"world = {_enclosed('pc.World(', options, ')')}"]
    for body in world:
        changed = changed_settings(settings_of(body))
        changed.pop("source", None)  # only a level's art needs it
        arguments = [_literal(body.shape), *(f"{name}={_literal(value)}" for name, value in changed.items())]
        target = f"{variables[body.id]} = " if body.id in variables else ""
        lines.append(_enclosed(f"{target}world.add(", arguments, ")"))
    lines += [f"world.ignore({variables[a]}, {variables[b]})" for a, b in ignored]
    lines += [_joint_code(joint, variables) for joint in world.joints]
    for groups, rule in world.pairs.items():
        given = [f"{name}={_literal(value)}" for name, value in rule._asdict().items() if value is not None]
        lines.append(_enclosed("world.set_pair(", [*map(_literal, groups), *given], ")"))
    if sprites:
        lines += ["", "# For each sprite, every hitbox of every frame.", "frames = {}"]
        lines += [f"frames[{variables[id]}] = {_literal(frames)}" for id, frames in sprites.items()]
    return "\n".join(lines) + "\n" + (PAIR_CODE if pair else "") + CONTACTS_CODE


def _joint_code(joint: pc.Joint, variables: Mapping[int, str]) -> str:
    """The short call of its kind, if that would make this joint of the bodies as they stand."""
    entry, (on_a, on_b) = joint.to_dict(), joint.anchors
    bodies = [variables[joint.a.id], variables[joint.b.id] if joint.b else "None"]
    options = {name: value for name, value in joint.options.items() if name in entry}
    is_at_rest = joint.kind in AT_A_POINT and is_near(on_a, on_b) and abs(joint.angle) < 1e-12
    # The short calls refuse bodies that cannot move, and a pin or a wheel those that cannot turn.
    movers = [body for body in (joint.a, joint.b) if body and body.kind == "dynamic"]
    is_at_rest &= any(body.rotates or joint.kind in ("weld", "slider") for body in movers)
    if joint.kind in BETWEEN_POINTS and movers:
        call, given = joint.kind, [*bodies, _point(on_a), _point(on_b)]
        options["length"] = joint.length
    elif is_at_rest and joint.kind == "pin":
        call, given = joint.kind, [*bodies, _point(on_a)]
    elif is_at_rest and is_near(on_a, joint.a.world_center):
        call, given = joint.kind, bodies + ([_point(joint.axis)] if joint.kind != "weld" else [])
    else:
        call, given = "add_joint", [_literal(joint.kind), *bodies]
        options = {name: value for name, value in entry.items() if name not in ("kind", "a", "b")} | options
    keywords = [f"{name}={_literal(tuple(v) if isinstance(v, list) else v)}" for name, v in options.items()]
    return _enclosed(f"world.{call}(", [*given, *keywords], ")")


def _point(point: Vec) -> str:
    """Without the rounding error that comes of turning it into a body's coordinates and back."""
    return _literal(tuple(round(number, 10) for number in point))


def _literal(value: Any) -> str:
    match value:
        case pc.Shape():
            return _shape(value)
        case float() if not math.isfinite(value):
            return f"float('{value}')"
        case float():
            return str(int(value)) if value.is_integer() and abs(value) < 1e15 else repr(value)
        case tuple() if len(value) != 1:
            return _enclosed("(", [_literal(item) for item in value], ")")
        case list() | tuple():
            return _enclosed("[", [_literal(item) for item in value], "]")
        case set() | frozenset():
            return _literal(sorted(value))
        case dict():
            return _enclosed("{", [f"{_literal(key)}: {_literal(item)}" for key, item in value.items()], "}")
    return repr(value)


def _shape(shape: pc.Shape) -> str:
    required, optional = ARGUMENTS[kind_of(shape)]
    given = shape.to_dict()  # it leaves out what has its default
    arguments = [_argument(shape, name) for name in required]
    arguments += [f"{name}={_argument(shape, name)}" for name in optional if name in given]
    return _enclosed(f"pc.{kind_of(shape)}(", arguments, ")")


def _argument(shape: pc.Shape, name: str) -> str:
    value = getattr(shape, name)
    if name == "pixels":
        rows = ["".join(".#"[pixel] for pixel in row) for row in value.tolist()]
        return f"[[pixel == '#' for pixel in row] for row in {_literal(rows)}]"
    if name == "grid":
        return _literal(value.tolist())
    if name == "holes":
        return _literal([list(hole) for hole in value])
    if isinstance(value, Mapping):
        return _literal(dict(value))
    return _literal(list(value) if name in ("points", "shapes") else value)


def _enclosed(opening: str, items: list[str], closing: str) -> str:
    """Items on one line if they fit, else indented: short ones fill each line, long ones get their own."""
    one_line = opening + ", ".join(items) + closing
    if len(one_line) <= WIDTH and "\n" not in one_line:
        return one_line
    fill = all(len(item) < WIDTH // 2 and item[0] != "'" and "=" not in item for item in items)
    lines: list[str] = []
    for item in items:
        if fill and lines and len(lines[-1]) + len(item) < WIDTH - 12:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{item},")
    body = "\n".join(lines).replace("\n", "\n    ")
    return f"{opening}\n    {body}\n{closing}"
