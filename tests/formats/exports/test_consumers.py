"""Each export is loaded by the engine that it is for, and its geometry compared with the shape's."""

import base64
import json
import math
import os
import subprocess

import numpy as np
import pymunk
import pytest
import shapely
from PIL import Image
from pytest import approx
from shapely import affinity

import pycollide as pc
from pycollide.cli.download import fetch
from pycollide.cli.pins import Package
from tests.formats.exports.samples import FRAMES, NAMES, SAMPLES, assert_same, export, geometry, hero, hull
from tests.formats.files import write

NAMED = {name: pc.Rect(1, 2, 3 + index, 4) for index, name in enumerate(NAMES)}
PHASER = "dist/phaser.min.js"
PHASER_SHA256 = "66348b1b5141e49b7d5ebbe688cddcb502eab1cb00f21c538686a5b2c5abe4de"


def test_pymunk_takes_the_convex_parts(tmp_path):
    notes = export(SAMPLES | NAMED, path := tmp_path / "parts.json", "convex")
    assert [note.partition(" is written")[0] for note in notes] == ["mask: a mask"]
    exported = json.loads(path.read_text())
    assert list(exported) == [*SAMPLES, *NAMED]
    for name, shape in (SAMPLES | NAMED).items():
        space, parts = pymunk.Space(), exported[name]
        for points, radius in (part.values() for part in parts):
            assert len(points) <= 8 and (len(points) < 3 or shapely.LinearRing(points).is_ccw)
            if len(points) == 1:
                space.add(pymunk.Circle(space.static_body, radius, points[0]))
            elif len(points) == 2:
                space.add(pymunk.Segment(space.static_body, *points, radius))
            else:
                space.add(pymunk.Poly(space.static_body, points, radius=radius))
        wanted = geometry(shape)
        for point in np.random.default_rng(0).uniform(-70, 120, (150, 2)).tolist():
            gap = space.point_query_nearest(point, 1000, pymunk.ShapeFilter()).distance
            assert max(gap, 0) == approx(wanted.distance(shapely.Point(point)), abs=0.005), name
        assert_same([hull(*part.values()) for part in parts], shape, 0.005)


START_PHASER = """async () => {
    const config = { type: Phaser.CANVAS, transparent: true, banner: false, audio: { noAudio: true } };
    window.scene = await new Promise(done => new Phaser.Game({
        ...config, physics: { default: "matter" }, scene: { create() { done(this); } },
    }));
    window.partsOf = (body, [x, y]) => body.parts.slice(1).map(part => ({
        label: part.label,
        radius: part.circleRadius,
        points: (part.circleRadius ? [part.position] : part.vertices).map(at => [at.x - x, at.y - y]),
    }));
}"""
BODIES = """text => Object.entries(JSON.parse(text)).slice(1).map(([name, config]) => {
    const body = scene.matter.add.fromPhysicsEditor(0, 0, config);
    return [body.label, partsOf(body, [-body.centerOffset.x, -body.centerOffset.y])];
})"""
SPRITES = """async ([url, atlas, bodies]) => {
    const image = Object.assign(new Image(), { src: url });
    await image.decode();
    const texture = scene.textures.addAtlas("hero", image, JSON.parse(atlas));
    return texture.getFrameNames().map(name => {
        const frame = texture.get(name), shape = JSON.parse(bodies)[name];
        const pivot = [frame.pivotX * frame.realWidth, frame.pivotY * frame.realHeight];
        const picture = scene.add.image(...pivot, "hero", name);
        const { context, canvas, renderer } = scene.game;
        context.clearRect(0, 0, canvas.width, canvas.height);
        renderer.batchSprite(picture, frame, scene.cameras.main);
        const pixels = [...context.getImageData(0, 0, frame.realWidth, frame.realHeight).data];
        const sprite = shape && scene.matter.add.sprite(100, 50, "hero", name, { shape });
        const corner = sprite?.getTopLeft();
        const parts = sprite ? partsOf(sprite.body, [corner.x, corner.y]) : [];
        return { name, pixels, parts, shapes: frame.customData.shapes };
    });
}"""


@pytest.fixture(scope="module")
def phaser(new_module_page):
    page = new_module_page()
    page.add_script_tag(
        content=fetch(Package("npm", "phaser", "4.2.1", {PHASER: PHASER_SHA256}))[PHASER].decode()
    )
    page.evaluate(START_PHASER)
    return page


def test_phaser_and_load_make_the_bodies(tmp_path, phaser):
    export(SAMPLES | NAMED, path := tmp_path / "bodies.json", "phaser")
    bodies = dict(phaser.evaluate(BODIES, path.read_text()))
    assert list(bodies) == [*SAMPLES, *NAMED]
    for loaded, (name, shape) in zip(pc.load(path), (SAMPLES | NAMED).items(), strict=True):
        within = None if shape.area else 0.51
        assert_same([hull(part["points"], part["radius"]) for part in bodies[name]], shape, within)
        assert_same([geometry(loaded.shape)], shape, within)


def test_phaser_draws_the_sheets_frames_with_each_hitbox_on_its_pixels(tmp_path, phaser):
    sheet = hero(tmp_path)
    atlas, picture = pc.export({"hero": sheet, "wall": pc.Rect(0, 0, 2, 2)}, tmp_path / "out.json", "sheet")
    export(sheet, bodies := tmp_path / "bodies.json", "phaser")
    url = f"data:image/png;base64,{base64.b64encode(picture.read_bytes()).decode()}"
    found = phaser.evaluate(SPRITES, [url, atlas.read_text(), bodies.read_text()])
    assert [each["name"] for each in found] == [*(frame.name for frame in sheet), "wall"]
    for each, frame, rgba in zip(found, sheet, FRAMES, strict=False):
        assert each["pixels"] == rgba.ravel().tolist()
        assert {name: pc.Shape.from_dict(shape) for name, shape in each["shapes"].items()} == frame.shapes
        assert [part["label"] for part in each["parts"]] == list(frame.shapes)
        for part in each["parts"]:
            wanted = frame.shapes[part["label"]].transformed(frame.origin)
            assert_same([hull(part["points"], part["radius"])], wanted)


def through_tiled(path):
    """The tileset as Tiled itself writes it again."""
    again = path.with_suffix(".tsj")
    variables = os.environ | {"QT_QPA_PLATFORM": "offscreen", "HOME": str(path.parent)}
    command = ["tiled", "--export-tileset", "json", path, again]
    subprocess.run(command, env=variables, check=True, capture_output=True, timeout=120)
    return json.loads(again.read_text(encoding="utf-8"))


def tiled_geometry(item):
    x, y, width, height = (item[key] for key in ("x", "y", "width", "height"))
    for form, make in (("polygon", shapely.Polygon), ("polyline", shapely.LineString)):
        if form in item:
            return make([(x + point["x"], y + point["y"]) for point in item[form]])
    if item.get("ellipse"):
        return affinity.scale(hull([(x + width / 2, y + height / 2)], 1), width / 2, height / 2)
    return hull([(x, y), (x + width, y), (x, y + height), (x + width, y + height)])


def test_tiled_reads_each_shape_with_its_name_and_picture(tmp_path):
    export(SAMPLES | NAMED, path := tmp_path / "shapes.tsx", "tiled")
    for tile, (name, shape) in zip(through_tiled(path)["tiles"], (SAMPLES | NAMED).items(), strict=True):
        objects, origin = tile["objectgroup"]["objects"], [each["value"] for each in tile["properties"]]
        assert {tile["type"], *(item["name"] for item in objects)} == {name}
        within = 0.05 if name == "ellipse" else None  # ours has 96 corners
        assert_same(list(map(tiled_geometry, objects)), shape.transformed(origin), within)
        if shape.area > 1000:
            assert pc.Mask.from_image(tmp_path / tile["image"]).area == approx(shape.area, rel=0.1)


def test_a_map_of_an_exported_sheet_has_its_art_in_tiled_and_its_hitboxes_in_load(tmp_path):
    sheet = hero(tmp_path)
    pc.export(sheet, tmp_path / "hero.tsx", "tiled")
    level = write(
        tmp_path,
        "level.tmx",
        '<map orientation="orthogonal" width="4" height="1" tilewidth="12" tileheight="10">'
        '<tileset firstgid="1" source="hero.tsx"/>'
        '<layer name="a" width="4" height="1"><data encoding="csv">1,2,3,4</data></layer></map>',
    )
    variables = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(["tmxrasterizer", level, tmp_path / "drawn.png"], env=variables, check=True, timeout=120)
    assert np.array_equal(Image.open(tmp_path / "drawn.png").convert("RGBA"), np.hstack(FRAMES[:4]))
    shapes = [
        shape.transformed((frame.origin[0] + 12 * frame.index, frame.origin[1]))
        for frame in sheet[:4]
        for shape in frame.shapes.values()
    ]
    assert_same([geometry(pc.load(level)[0].placed)], pc.Compound(shapes))


# It asks the physics server, so a polygon is judged as Godot has cut it up.
GODOT_SCRIPT = """extends SceneTree
func _init():
    var found = []
    var scene = load("res://out.tscn").instance()
    get_root().add_child(scene)
    for body in scene.get_children():
        var parts = []
        for id in body.get_shape_owners():
            var node = body.shape_owner_get_owner(id)
            for index in body.shape_owner_get_shape_count(id):
                var shape = body.shape_owner_get_shape(id, index)
                var points = []
                for point in points_of(shape):
                    point = (body.transform * node.transform).xform(point)
                    points.append([point.x, point.y])
                parts.append({"kind": shape.get_class(), "points": points, "radius": shape.get("radius"),
                    "name": node.name, "disabled": node.disabled, "one_way": node.one_way_collision})
        var name = body.editor_description if body.editor_description else body.name
        found.append({"name": Array(name.to_utf8()), "kind": body.get_class(), "parts": parts})
    var file = File.new()
    file.open("res://found.json", File.WRITE)
    file.store_string(to_json(found))
    file.close()
    quit()
func points_of(shape):
    if shape is SegmentShape2D:
        return [shape.a, shape.b]
    if shape is CircleShape2D:
        return [Vector2()]
    return shape.segments if shape is ConcavePolygonShape2D else shape.points
"""


def godot_geometry(part):
    if part["kind"] == "ConcavePolygonShape2D":
        return shapely.MultiLineString(np.reshape(part["points"], (-1, 2, 2)).tolist())
    return hull(part["points"], part["radius"])


def test_godot_builds_every_body_where_it_is(tmp_path):
    world, sheet = pc.World(), hero(tmp_path)
    for index, (name, shape) in enumerate((SAMPLES | NAMED).items()):
        world.add(shape, (10 * index, -7), angle=index * math.pi / 7, name=name, kind="static")
    world[0].kind, world[1].kind, world[2].sensor, world[3].one_way = "dynamic", "kinematic", True, (0, -1)
    export({"level": world, "hero": sheet}, tmp_path / "out.tscn", "godot")
    write(tmp_path, "project.godot", "config_version=4\n")
    write(tmp_path, "judge.gd", GODOT_SCRIPT)
    command = ["godot3-server", "--path", tmp_path, "--script", "judge.gd"]
    variables = os.environ | {"HOME": str(tmp_path)}
    done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=120)
    assert "out.tscn" not in done.stderr and "ecompos" not in done.stderr, done.stderr
    nodes = json.loads((tmp_path / "found.json").read_text(encoding="utf-8"))
    assert [bytes(node["name"]).decode() for node in nodes] == [each.name for each in (*world, *sheet)]
    assert [node["kind"] for node in nodes[:4]] == [
        "RigidBody2D",
        "KinematicBody2D",
        "Area2D",
        "StaticBody2D",
    ]
    for node, body in zip(nodes, world, strict=False):
        assert_same(list(map(godot_geometry, node["parts"])), body.placed)
        assert {part["one_way"] for part in node["parts"]} == {bool(body.one_way)}
    for node, frame in zip(nodes[len(world) :], sheet, strict=True):
        assert [part["name"] for part in node["parts"]] == list(frame.shapes)
        for part in node["parts"]:
            assert_same([godot_geometry(part)], frame.shapes[part["name"]])
            assert part["disabled"] == (frame.index > 0)
