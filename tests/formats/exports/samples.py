"""What the exports are tried on, and shapely as the judge of what comes back."""

import warnings

import shapely

import pycollide as pc
from tests.formats.sheets import drawn_frames, packed, slice_key, write_sheet
from web.model.palette import SHAPES

SAMPLES = {name: make() for name, make in SHAPES.items()} | {
    "loop": pc.Chain([(0, 0), (30, 0), (0, 30)], closed=True),
    "pinched": pc.Polygon([(0, 0), (20, 20), (40, 0), (40, 40), (20, 20), (0, 40)]),
    "anticlockwise": pc.Polygon([(0, 0), (0, 30), (30, 0), (0, 0)]),
}
NAMES = ['a "b" <c> & \\', 'x\n[node name="y"]', "猫🐈", "]]>--", "a.b/c:d", "__proto__", "generator_info"]
FRAMES = drawn_frames()


def hero(folder):
    """A trimmed and turned sheet with a pivot, a slice, a tag, and a circle on its first two frames."""
    picture, entries = packed(FRAMES, trim=True, turn=True)
    for index, entry in enumerate(entries):
        entry["pivot"] = {"x": 1 / 3, "y": 0.9}
        entry["shapes"] = {"hurt": pc.Circle(index, -4, 3).to_dict()} if index < 2 else {}
    tags = [{"name": "jab", "from": 1, "to": 3, "direction": "pingpong", "repeat": "3"}]
    slices = [{"name": "hit", "keys": [slice_key(1, 7, 1, 4, 2), slice_key(4, 0, 0, 0, 0)]}]
    return pc.load_sheet(write_sheet(folder, picture, entries, frameTags=tags, slices=slices))


def export(thing, path, format):
    """Returns the warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        pc.export(thing, path, format)
    return [str(warning.message) for warning in caught]


def hull(points, radius=0):
    core = shapely.MultiPoint([tuple(point) for point in points]).convex_hull
    return core.buffer(radius, quad_segs=64) if radius else core


def geometry(shape):
    def points(part):
        ends = [part.a, part.b] if hasattr(part, "a") else [part.centroid]
        return getattr(part, "points", ends)

    return shapely.union_all(
        [hull(points(part), getattr(part, "radius", 0)) for part in shape.convex_parts()]
    )


def assert_same(parts, shape, within=None):
    """Each lies within a margin of the other. By default that allows for chords in place of arcs."""
    radius = max(getattr(part, "radius", 0) for part in shape.convex_parts())
    margin = within or 1e-3 + 0.005 * radius
    found, wanted = shapely.union_all(parts), geometry(shape)
    assert found.buffer(margin).covers(wanted) and wanted.buffer(margin).covers(found), shape
