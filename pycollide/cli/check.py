"""`pycollide check FILE`: a file's bodies, and which of them overlap."""

import itertools
import json
import os
import sys
import warnings
from typing import Any, TextIO

from pycollide import narrow
from pycollide._errors import printable
from pycollide.formats import FormatWarning, load
from pycollide.shapes import TileMap
from pycollide.world import Body, World

# The shortest move that parts two whole layers tells nobody anything, and its cost grows faster than they do.
_MOST_CELLS_WITH_DEPTH = 64 * 64


def run(path: str | os.PathLike[str], as_json: bool, level: str | None = None) -> int:
    """Print the report. Returns 0 if the file was read, whether or not anything overlaps, and 1 if not."""
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", FormatWarning)
            world = load(path, level=level)
        report = {
            "file": os.fspath(path),
            "bodies": _bodies(world),
            "overlaps": _overlaps(world),
            "warnings": [str(each.message) for each in caught if each.category is FormatWarning],
        }
    except (OSError, ValueError) as error:
        message = f"{os.fspath(path)}: {error.strerror}" if isinstance(error, OSError) else str(error)
        if as_json:
            print(json.dumps({"file": os.fspath(path), "error": message}, indent=2))
        _write(f"error: {message}", sys.stderr)
        return 1
    if as_json:
        print(json.dumps(report, indent=2))
    else:
        _print_text(report)
    return 0


def _bodies(world: World) -> list[dict[str, Any]]:
    return [
        {
            "id": body.id,
            "name": body.name,
            "group": body.group,
            "kind": body.kind,
            "sensor": body.sensor,
            "shape": type(body.shape).__name__.lower(),
            "bounds": list(body.placed.bounds),
        }
        for body in world
    ]


def _overlaps(world: World) -> list[dict[str, Any]]:
    # A world never tests two static bodies against each other.
    for body in world:
        if body.kind == "static":
            body.kind = "kinematic"
    layers = [body for body in world if body.enabled and _is_large_layer(body)]
    found = []
    for a, b in itertools.combinations(layers, 2):
        world.ignore(a, b)
        if _admits(a, b) and _admits(b, a):
            is_deep = narrow.overlaps(a.placed, b.placed, touching=False)
            if is_deep or narrow.overlaps(a.placed, b.placed):
                found.append({"a": a.id, "b": b.id, "depth": None if is_deep else 0.0, "normal": None})
    contacts = world.detect(events=False)
    rows = zip(contacts.ids.tolist(), contacts.depths.tolist(), contacts.normals.tolist(), strict=True)
    found += [{"a": a, "b": b, "depth": depth, "normal": normal} for (a, b), depth, normal in rows]
    return sorted(found, key=lambda pair: (pair["a"], pair["b"]))


def _is_large_layer(body: Body) -> bool:
    return isinstance(body.shape, TileMap) and body.shape.grid.size > _MOST_CELLS_WITH_DEPTH


def _admits(body: Body, other: Body) -> bool:
    return body.collides_with is None or other.group in body.collides_with


def _depth_text(depth: float | None) -> str:
    return "overlapping" if depth is None else f"depth {depth:.6g}" if depth > 1e-9 else "touching"


def _print_text(report: dict[str, Any]) -> None:
    bodies, overlaps = report["bodies"], report["overlaps"]
    _write(f"{report['file']}: {len(bodies):,} {'body' if len(bodies) == 1 else 'bodies'}", sys.stdout)
    table = [["id", "name", "group", "kind", "shape", "bounds"]] if bodies else []
    for body in bodies:
        kind = body["kind"] + (" sensor" if body["sensor"] else "")
        bounds = ", ".join(f"{round(value, 6) + 0:.7g}" for value in body["bounds"])
        table.append([str(body["id"]), body["name"] or "-", body["group"], kind, body["shape"], bounds])
    _print_table(table)

    labels = {body["id"]: f"{body['id']} {body['name'] or body['group']}" for body in bodies}
    verb = "pair overlaps or touches" if len(overlaps) == 1 else "pairs overlap or touch"
    print(f"\n{len(overlaps):,} {verb}")
    depths = [_depth_text(pair["depth"]) for pair in overlaps]
    _print_table([[labels[p["a"]], labels[p["b"]], depth] for p, depth in zip(overlaps, depths, strict=True)])
    for message in report["warnings"]:
        _write(f"warning: {message}", sys.stderr)


def _print_table(rows: list[list[str]]) -> None:
    widths = [min(40, max(map(len, column))) for column in zip(*rows, strict=True)]
    for row in rows:
        _write("  " + "  ".join(map(str.ljust, row, widths)).rstrip(), sys.stdout)


def _write(line: str, stream: TextIO) -> None:
    """Names may hold control characters, or letters that the terminal's encoding lacks."""
    encoding = stream.encoding or "utf-8"
    print(printable(line).encode(encoding, "backslashreplace").decode(encoding), file=stream)
