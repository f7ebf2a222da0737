"""What the canvas paints, read back pixel by pixel."""

import numpy as np
import pytest
from PIL import ImageFont

from tests.browser.conftest import FONT
from tests.support.browser import expect_errors, pixel, run_python, wait_for

RED, BLUE, CLEAR = [255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]
NOTCH = "[(-40, -40), (40, -40), (40, 40), (10, 40), (10, -10), (-10, -10), (-10, 40), (-40, 40)]"
SHAPES = {
    "circle": "pc.Circle(10, 0, 40)",
    "rect": "pc.Rect(-30, -20, 70, 40)",
    "capsule": "pc.Capsule((-30, 0), (30, 20), 15)",
    "ellipse": "pc.Ellipse(0, 0, 50, 20)",
    "rounded": "pc.Polygon([(-30, -30), (30, -20), (0, 30)], radius=12)",
    "concave": f"pc.Polygon({NOTCH}[::-1])",
    "rounded concave": f"pc.Polygon({NOTCH}, radius=4)",
    "holed": f"pc.Polygon({NOTCH}, holes=[[(-30, -34), (30, -34), (30, -18), (-30, -18)]])",
    "compound": "pc.Compound([pc.Circle(-20, 0, 25), pc.Rect(-10, -10, 60, 20)])",
    "mask": "pc.Mask(np.tri(6) + np.eye(6)[::-1], origin=(3, 3)).transformed(scale=14, angle=0.2)",
    "tiles": "pc.TileMap([[1, 0], [2, 1]], 30, shapes={2: pc.Polygon([(0, 0), (30, 0), (30, 30)])})",
}


@pytest.fixture
def page(blank):
    run_python(blank, "canvas.center, canvas.zoom = (200, 150), 1; canvas.clear(); world = pc.World()")
    return blank


@pytest.mark.parametrize("how", ["canvas.draw(body, 'red')", "canvas.draw_world(world, 'red')"])
@pytest.mark.parametrize("name", SHAPES)
def test_the_painted_area_is_the_shape(page, name, how):
    code = f"""
        body = world.add({SHAPES[name]}, (1e9, -500), angle=0.7)
        canvas.center, canvas.zoom = (1e9 + 5, -490), 2
        {how}
        image = canvas.element.getContext("2d").getImageData(0, 0, 800, 600)
        alpha = np.frombuffer(image.data.to_bytes(), "u1")[3::4].reshape(600, 800)
        samples = []
        for row, column in np.random.default_rng(3).integers((100, 200), (500, 600), (150, 2)).tolist():
            x, y = 1e9 + 5 + (column - 399.5) / 4, -490 + (row - 299.5) / 4
            ring = [pc.overlaps(body.placed, pc.Point(x + dx, y + dy)) for dx in (-1, 1) for dy in (-1, 1)]
            if all(ring) or not any(ring):
                samples.append((255 * ring[0], alpha[row, column]))
        samples, alpha.sum() / 255 / 16, body.shape.area
    """
    samples, painted, area = run_python(page, code)
    expected, seen = np.array(samples).T
    assert 0 < expected.mean() < 255
    np.testing.assert_allclose(seen, expected, atol=40)
    assert painted == pytest.approx(area, rel=0.01)


def test_shapes_without_area_show_under_a_fill_style(page):
    code = """
        style = Style(fill="red", width=4)
        canvas.draw(pc.Point(20, 20), style)
        canvas.draw(pc.Segment((40, 20), (80, 20)), style)
        canvas.draw(pc.Chain([(100, 20), (200, 20), (200, 120)], closed=True), style)
    """
    run_python(page, code)
    assert [pixel(page, *at) for at in [(20, 20), (60, 20), (150, 70), (180, 40)]] == [RED, RED, RED, CLEAR]


def test_a_mask_is_stroked_round_its_outside_only(page):
    run_python(page, "canvas.draw(pc.Mask(np.tri(3)), Style('blue', 'red', 4), position=(50, 50), scale=40)")
    assert [pixel(page, *at) for at in [(50, 110), (110, 90), (150, 130), (110, 170)]] == [RED] * 4
    assert [pixel(page, *at) for at in [(70, 90), (70, 130), (110, 130), (90, 150)]] == [BLUE] * 4


def test_it_is_sharp_on_a_dense_screen_and_follows_its_size(page):
    run_python(page, "canvas.draw(pc.Rect(10.5, 10, 20, 20), 'red')")
    assert [pixel(page, 10, 20), pixel(page, 10.5, 20)] == [CLEAR, RED]
    page.set_viewport_size({"width": 500, "height": 300})
    wait_for(page, "canvas.size == (500, 300)")
    assert run_python(page, "canvas.clear(); canvas.element.width, canvas.view") == [1000, [-50, 0, 450, 300]]
    page.set_viewport_size({"width": 400, "height": 300})
    wait_for(page, "canvas.size == (400, 300)")


def test_the_camera_fits_bounds_and_maps_points_both_ways(page):
    run_python(page, "canvas.fit((100, 100, 290, 120), margin=10)")
    assert run_python(page, "canvas.zoom, canvas.to_screen((100, 100))") == [2, [10, 130]]
    assert run_python(page, "canvas.to_world((390, 170))") == [290, 120]


def test_groups_choose_styles_and_disabled_bodies_are_not_drawn(page):
    code = """
        for x, group in enumerate(["a", "b", "hidden", "unlisted"]):
            world.add(pc.Circle(0, 0, 10), (20 + 40 * x, 20), group=group)
        world.add(pc.Circle(0, 0, 10), (180, 20), group="a", enabled=False)
        canvas.draw_world(world, {"a": "red", "b": "blue", "hidden": None})
    """
    run_python(page, code)
    a, b, hidden, unlisted, disabled = (pixel(page, 20 + 40 * x, 20) for x in range(5))
    assert [a, b, hidden, disabled] == [RED, BLUE, CLEAR, CLEAR]
    assert unlisted[3] > 0


def test_joints_are_drawn_when_asked_for_and_keep_up_with_the_fraction(page):
    code = """
        ends = world.add_many(pc.Circle(0, 0, 5), [(20, 20), (120, 20)], velocities=(0, 80))
        world.rod(*ends, (20, 20), (120, 20))
        canvas.draw_world(world, "blue")
        world.step(1)
        canvas.draw_world(world, "blue", joints=Style("red", "red", 4), fraction=0.5)
        canvas.draw_world(world, "blue", joints=True)
    """
    run_python(page, code)
    assert [pixel(page, *at) for at in [(70, 20), (70, 60), (120, 60)]] == [CLEAR, RED, RED]
    assert pixel(page, 70, 100)[3] > 0
    with pytest.raises(RuntimeError, match="joints must be a joint or a list"):
        run_python(page, "canvas.draw_joints(world)")


def test_a_changed_shape_or_tile_is_drawn_anew(page):
    code = """
        body = world.add(pc.Rect(0, 0, 10, 10), (100, 100))
        level = world.add(pc.TileMap([[1, 1]], 20), kind="static")
        canvas.draw_world(world, "blue")
        body.shape, level.tiles[0, 0] = pc.Rect(20, 0, 10, 10), 0
        canvas.clear()
        canvas.draw_world(world, "red")
    """
    run_python(page, code)
    assert [pixel(page, *at) for at in [(105, 105), (125, 105), (10, 10), (30, 10)]] == [
        CLEAR,
        RED,
        CLEAR,
        RED,
    ]


def path_calls(page, code):
    """How many calls of each kind build paths on the canvas while `code` runs."""
    page.evaluate("""() => {
        const context = document.querySelector("canvas").getContext("2d");
        window.calls = { moveTo: 0, lineTo: 0, arc: 0, bezierCurveTo: 0 };
        for (const name in calls) {
            const plain = CanvasRenderingContext2D.prototype[name].bind(context);
            context[name] = (...values) => (calls[name]++, plain(...values));
        }
    }""")
    run_python(page, code)
    return page.evaluate("calls")


def test_only_what_is_in_view_is_drawn(page):
    code = """
        world.add_many(pc.Circle(0, 0, 5), np.indices((250, 200)).reshape(2, -1).T * 100.0 + 50)
        world.add(pc.TileMap(np.ones((1000, 1000), int), 100), (-5050, -5050), kind="static")
        canvas.draw_world(world)
    """
    calls = path_calls(page, code)
    assert calls["arc"] == 4 * 3
    assert 0 < calls["lineTo"] <= 4 * (5 * 4)


def test_in_a_crowd_a_filled_box_or_small_circle_takes_four_calls(page):
    code = """
        places = np.indices((30, 20)).reshape(2, -1).T * 10.0
        world.add_many(pc.Circle(0, 0, 4), places), world.add_many(pc.Rect(0, 0, 4, 4), places)
        canvas.draw_world(world, "red")
    """
    assert path_calls(page, code) == {"moveTo": 1200, "lineTo": 1800, "arc": 0, "bezierCurveTo": 1800}


@pytest.mark.parametrize("radius", [2, 7, 16])
def test_a_crowds_small_circle_is_round_to_a_twentieth_of_a_pixel(page, radius):
    code = f"""
        crowd = world.add_many(pc.Circle(0, 0, {radius}), [(20.3, 20.1), *[(300, 200)] * 500])
        canvas.draw_bodies(crowd, "red")
        image = canvas.element.getContext("2d").getImageData(0, 0, 80, 80)
        np.frombuffer(image.data.to_bytes(), "u1")[3::4].reshape(80, 80) / 255
    """
    alpha, (rows, columns) = np.array(run_python(page, code)), np.indices((80, 80)) + 0.5
    beyond = np.hypot(columns - 40.6, rows - 40.2) - 2 * radius
    assert (alpha[beyond < -1] == 1).all()
    assert (alpha[beyond > 1] == 0).all()
    assert np.sqrt(alpha.sum() / np.pi) / 2 == pytest.approx(radius, abs=0.05)


def test_outlines_stay_right_when_unused_ones_are_dropped(page):
    code = """
        places = np.indices((30, 20)).reshape(2, -1).T * 10.0
        canvas.draw_bodies(world.add_many([pc.Circle(0, 0, 9) for _ in places], places))
        boxes = world.add_many([pc.Rect(0, 0, 4, 4 + 4 * (x >= 150)) for x, _ in places], places)
        for _ in range(270):
            canvas.clear()
            canvas.draw_bodies(boxes, "red")
    """
    run_python(page, code)
    assert [pixel(page, *at) for at in [(2, 2), (2, 6), (292, 196), (296, 196)]] == [RED, CLEAR, RED, CLEAR]


def test_fifty_thousand_bodies_each_take_their_own_style(page):
    code = """
        cells = np.indices((250, 200)).reshape(2, -1).T
        bodies = world.add_many(pc.Rect(0, 0, 1.5, 1.5), cells * 1.5)
        canvas.draw_bodies(bodies, ["red", "blue"], cells[:, 0] >= 240)
    """
    run_python(page, code)
    assert [pixel(page, *at) for at in [(100, 150), (368, 295), (390, 150)]] == [RED, BLUE, CLEAR]


def test_overlay_marks(page):
    code = """
        wide = Style(stroke="red", width=4)
        canvas.lines((10, 10), [(90, 10), (10, 90)], wide)
        canvas.arrows((100, 50), (200, 50), wide)
        canvas.boxes([(220, 20, 260, 60)], wide)
        canvas.dots(np.array([(300, 50)]), "blue", radius=6)
        canvas.lines([], [], wide), canvas.boxes([], wide), canvas.dots([], wide)
        canvas.text("█", (50, 200), "blue", size=40, align="center")
    """
    run_python(page, code)
    assert [pixel(page, *at) for at in [(50, 10), (10, 50), (150, 50), (188, 54), (220, 40)]] == [RED] * 5
    assert [pixel(page, *at) for at in [(150, 54), (240, 40), (308, 50)]] == [CLEAR] * 3
    assert [pixel(page, 304, 50), pixel(page, 50, 200)] == [BLUE, BLUE]


def test_a_sprites_picture_and_mask_share_a_pivot(page):
    code = """
        sprite = await load_sprite("half.png", origin=(1, 1))
        sprite.origin = (4, 2)
        canvas.draw(sprite, position=(100, 100), angle=np.pi / 2, scale=10)
        sprite.size, sprite.mask.area, sprite.mask.centroid
    """
    assert run_python(page, code) == [[8, 4], 16, [2, 0]]
    assert [pixel(page, 100, 120), pixel(page, 100, 80)] == [[0, 128, 0, 255], CLEAR]


def test_a_level_brings_its_tileset_from_another_folder(page):
    run_python(page, "[body] = await load_level('maps/é.tmx', layers={'floor': {'sensor': True}})")
    assert run_python(page, "body.shape.area, body.sensor") == [24, True]


def test_a_script_runs_once(page):
    run_python(page, "await asyncio.gather(load_script('count.js'), load_script('count.js'))")
    assert page.evaluate("runs") == 1


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("await load_level('nothing.tmx')", r"nothing\.tmx: HTTP 404"),
        ("await load_level('maps/lost.tmx')", r"FormatError: .*lost\.tmx.*gone\.tsx"),
        ("await load_sprite('nothing.png')", r"FormatError: nothing\.png"),
        ("await load_script('nothing.js')", r"cannot load nothing\.js"),
    ],
)
def test_a_missing_file_is_named(page, code, message):
    expect_errors(page, "404")
    with pytest.raises(RuntimeError, match=message):
        run_python(page, code)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("Canvas('#nothing')", "ValueError: no element of the page matches '#nothing'"),
        ("Canvas('body')", "TypeError: element must be a <canvas>"),
        ("canvas.zoom = 0", "ValueError: zoom must be above 0"),
        ("canvas.draw((1, 2))", "TypeError: draw takes a shape"),
        ("canvas.draw(pc.Point(0, 0), 'redd')", "ValueError: 'redd' is not a CSS colour"),
        ("canvas.draw(pc.Point(0, 0), (255, 0, 0))", "TypeError: style must be a Style or a CSS colour"),
        ("canvas.dots([1, 2, 3])", "ValueError: points must be 2 numbers"),
        ("canvas.draw_bodies(world.add_many(pc.Point(0, 0), [(0, 0)]), ['red'], [1])", "indices into the 1"),
        ("Loop(frames, print)", "TypeError: update must be a plain function"),
        ("Worker(canvas)", "TypeError: world must be a World"),
    ],
)
def test_misuse_is_named(page, code, message):
    with pytest.raises(RuntimeError, match=message):
        run_python(page, code)


@pytest.mark.parametrize("how", ["draw_world(world, 'red', ", "draw_bodies(bodies, 'red', "])
def test_bodies_are_drawn_part_of_the_way_through_their_step(page, how):
    code = f"""
        bodies = world.add_many(pc.Circle(0, 0, 5), [(20, 20), (20, 60)], velocities=(100, 0))
        world.step(1)
        bodies[1].teleport((200, 60))
        canvas.{how}fraction=0.25)
    """
    run_python(page, code)
    assert [pixel(page, *point) for point in [(45, 20), (120, 20), (200, 60)]] == [RED, CLEAR, RED]


def test_text_has_lines_and_fonts(page):
    run_python(page, "canvas.text('█\\n\\n█', (50, 50), 'blue', size=20, align='center')")
    assert [pixel(page, 50, y) for y in (50, 75, 100)] == [BLUE, CLEAR, BLUE]
    widths = """
        context = canvas.element.getContext("2d")
        def width(font):
            canvas.text("", (0, 0), size=100, font=font)
            return [round(context.measureText(letter).width) for letter in "iM"]
        [width(font) for font in (None, "bold", "Press Start 2P, monospace", await load_font("wide.ttf"))]
    """
    plain, bold, mono, loaded = run_python(page, widths)
    assert plain[0] < plain[1] < bold[1] and mono[0] == mono[1]
    assert loaded == pytest.approx([ImageFont.truetype(FONT, 100).getlength(each) for each in "iM"], abs=1)
    for font, message in [("wide.ttf", "load_font"), ("20px serif", "size="), ("'a' 'b'", "is not a font")]:
        with pytest.raises(RuntimeError, match=f"ValueError: .*{message}"):
            run_python(page, f"canvas.text('a', (0, 0), font={font!r})")
