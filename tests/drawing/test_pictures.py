"""The three ways of drawing, each judged by its pixels against what the shapes cover."""

import contextlib
import io
import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pygame
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import pycollide as pc
from tests.support.servers import ROOT

FRAME = pc.Polygon([(0, 0), (100, 0), (100, 80), (0, 80)], [[(20, 20), (80, 20), (50, 60)]])
SHAPES = [
    FRAME,
    FRAME.transformed(angle=0.5, scale=(-1, 1)),
    pc.Compound([pc.Circle(0, 0, 30), pc.Rect(10, -15, 70, 30)]),
    pc.Mask([[1, 1, 1, 0], [1, 0, 1, 1], [1, 1, 1, 0]]).transformed(angle=0.2, scale=25),
    pc.TileMap([[0, 2, 1], [1, 1, 1]], 32, shapes={2: pc.Polygon([(0, 32), (32, 0), (32, 32)])}),
]


def white(size):
    surface = pygame.Surface(size)
    surface.fill("white")
    return surface


def extent(shape):
    return np.reshape(pc.Compound(shape.convex_parts()).bounds, (2, 2))


def by_pygame(thing, shape):
    """The pixels [x, y], and the map from the world to them."""
    surface = white((600, 600))
    pc.draw_pygame(surface, thing, (330, 230), 2)
    return pygame.surfarray.array3d(surface), lambda point: point * 2 + (330, 230)


def by_svg(thing, shape):
    image = pygame.image.load(io.BytesIO(pc.to_svg(thing).encode()), "picture.svg")
    surface, bounds = white(image.get_size()), extent(shape)
    surface.blit(image)
    drawn = image.get_bounding_rect()
    zoom = (drawn.width - 2) / np.ptp(bounds[:, 0])
    return pygame.surfarray.array3d(surface), lambda point: (point - bounds.mean(0)) * zoom + drawn.center


def by_matplotlib(thing, shape):
    canvas = FigureCanvasAgg(Figure())
    ax = canvas.figure.add_subplot()
    assert pc.plot(thing, ax) is ax
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[..., :3].transpose(1, 0, 2)
    return pixels, lambda point: ax.transData.transform(point) * (1, -1) + (0, pixels.shape[1])


@pytest.mark.parametrize("draw", [by_pygame, by_svg, by_matplotlib])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("as_body", [False, True])
def test_the_inside_has_one_tint_and_the_outside_none(draw, shape, as_body):
    world = pc.World()
    world.add(pc.Circle(0, 0, 500), enabled=False)
    body = world.add(shape, (10, -5), angle=0.3)
    thing, shape = (world, body.placed) if as_body else (shape, shape)
    pixels, place = draw(thing, shape)
    assert (place(np.array([1.0, 1.0])) > place(np.zeros(2))).all()
    edges = pc.Compound([pc.Chain(outline) for outline in shape.outlines()])
    colors = {True: set(), False: set()}
    for point in np.random.default_rng(0).uniform(*extent(shape), (1500, 2)):
        if not pc.overlaps(pc.Circle(*point, 2), edges):
            colors[pc.overlaps(pc.Point(*point), shape)].add(tuple(pixels[*place(point).astype(int)]))
    assert colors[False] == {(255, 255, 255)}
    assert len(colors[True]) == 1
    assert colors[True] != colors[False]


def test_pygame_draws_the_visible_part_of_something_vast():
    surface = white((100, 100))
    pc.draw_pygame(surface, [pc.Polygon([(-1e12, -1e12), (1e12, 1e12), (-1e12, 1e12)]), pc.Point(1e15, 0)])
    pc.draw_pygame(surface, pc.Segment((-1e12, 10), (1e12, 10)))
    tinted = (pygame.surfarray.array3d(surface) != 255).any(axis=2)
    x, y = np.indices(tinted.shape)
    assert (tinted == ((y > x) | (y == 10)))[abs(x - y) > 1].all()


@pytest.fixture
def room():
    world = pc.World()
    world.add_walls((0, 0, 200, 100))
    world.add(pc.Circle(0, 0, 10), (50, 92), name="<script>")
    return world


def test_a_contact_is_a_dot_at_its_point_and_its_bodies_are_drawn_once(room):
    contacts = room.detect()
    surface = white((220, 120))
    pc.draw_pygame(surface, contacts)
    red, green, _, _ = surface.get_at([round(value) for value in contacts[0].points[0]])
    assert red > 200 > 100 > green
    assert pc.to_svg([room, contacts]).count("fill-opacity") == len(room)


def test_a_joint_is_a_line_between_its_anchors(room):
    def is_drawn(thing):
        surface = white((220, 120))
        pc.draw_pygame(surface, thing)
        return surface.get_at((50, 40)) != pygame.Color("white")

    assert not is_drawn(room)
    rope = room.rope(room[4], None, (50, 92), (50, 10))
    assert is_drawn(room)
    assert is_drawn(rope)


def test_the_frame_is_the_room_and_not_its_thick_walls(room):
    ax = pc.plot(room, Figure().add_subplot())
    assert ax.get_xlim() == pytest.approx((0, 200), abs=25)
    assert ax.get_ylim() == pytest.approx((100, 0), abs=25)


def test_an_explanation_labels_each_axis_with_its_overlap():
    picture = ElementTree.fromstring(pc.to_svg(pc.explain(pc.Rect(0, 0, 10, 10), pc.Rect(13, 6, 10, 10))))
    assert [text.text for text in picture.findall("{*}text")] == ["gap 3", "overlap 4"]


def red_marks(thing):
    """The dots, and the ends of the lines, in world coordinates."""
    ax = pc.plot(thing, Figure().add_subplot())
    lines = [line for each in ax.collections if hasattr(each, "get_segments") for line in each.get_segments()]
    return ax.collections[-1].get_offsets().tolist(), [(line[0], line[-1]) for line in lines]


def test_a_hit_is_a_dot_at_its_point_and_an_arrow_along_its_normal(room):
    ball, slab = pc.Circle(0, 0, 10), pc.Rect(200, -50, 90, 200)
    for hit in [
        pc.raycast(slab, (100, 50), (1, 0)),
        pc.sweep(ball.transformed((100, 50)), (500, 0), slab),
        room.raycast((100, 50), (1, 0)),
        room.sweep(ball.transformed((100, 50)), (500, 0)),
    ]:
        dots, [(start, tip), _] = red_marks([slab, hit])
        assert dots == [[200, 50]] == [start.tolist()]
        assert tip[0] < 200 and tip[1] == 50
    assert red_marks(room.nearest((190, 50)))[0] == [[200, 50]]
    assert red_marks(pc.distance(ball, slab))[0] == [[10, 0], [200, 0]]


def test_a_push_out_is_drawn_at_its_true_length_from_each_point():
    dots, lines = red_marks(pc.collide(pc.Rect(10, -2, 20, 8), pc.Rect(0, 0, 90, 90)))
    assert sorted(dots) == [[10, 3], [30, 3]]
    assert [(tip - start).tolist() for start, tip in lines[::2]] == [[0, -6], [0, -6]]


@pytest.mark.parametrize("label", ["hero", "<script>&", "$x^$", "a long name " * 4])
def test_a_label_stays_text_and_stands_over_its_shape_inside_the_picture(label):
    thing = [{label: pc.Rect(0, 0, 10, 10)}, pc.Rect(0, 0, 400, 10), {"missed": None}]
    picture = ElementTree.fromstring(pc.to_svg(thing))
    (text,), box = picture.findall("{*}text"), picture.find("{*}path")
    x, y, _ = map(float, re.findall(r"[-\d.]+", text.get("transform")))
    corners = np.reshape(box.get("d").strip("MZ").split(), (-1, 2)).astype(float)
    assert (text.text, text.get("fill")) == (label, box.get("stroke"))
    assert x == pytest.approx(corners[:, 0].mean(), abs=0.1) and 6 < y < corners[:, 1].min() - 6
    assert x > 3 * len(label) and int(picture.get("width")) <= 560

    ax = pc.plot(thing, Figure().add_subplot())
    FigureCanvasAgg(ax.figure).draw()
    assert [each.get_text() for each in ax.texts] == [label]
    surface = white((100, 100))
    pc.draw_pygame(surface, thing, (45, 50))
    assert pygame.surfarray.array3d(surface)[:, :48].min() < 255


def test_a_label_may_hold_what_xml_and_pygame_refuse():
    thing = {"a\0b\nc\ud800": FRAME}
    assert ElementTree.fromstring(pc.to_svg(thing).encode()).find("{*}text").text == "a b c "
    pc.draw_pygame(white((9, 9)), thing)


def test_everything_shows_itself_in_a_notebook_unless_it_is_huge(room):
    contacts, dot = room.detect(), pc.Point(1e30, 0)
    empty = [pc.World(), pc.Compound([]), contacts[:0]]
    for thing in [
        FRAME,
        dot,
        room,
        room[4],
        room.select(),
        contacts,
        contacts[0],
        pc.explain(dot, dot),
        *empty,
    ]:
        assert thing._repr_svg_() == pc.to_svg(thing)
        assert "nan" not in pc.to_svg(thing)
        assert int(ElementTree.fromstring(pc.to_svg(thing)).get("width")) > 0
        pc.draw_pygame(white((9, 9)), thing)
        FigureCanvasAgg(pc.plot(thing, Figure().add_subplot()).figure).draw()
    room.add_many(pc.Circle(0, 0, 1), np.zeros((5000, 2)))
    assert room._repr_svg_() is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pc.to_svg("level.tmx"), "thing must be a shape, a body"),
        (lambda: pc.to_svg([FRAME, 3]), "not 3"),
        (lambda: pc.draw_pygame(FRAME, white((9, 9))), "surface must be a pygame.Surface"),
        (lambda: pc.draw_pygame(white((9, 9)), FRAME, zoom=0), "zoom must be above 0"),
    ],
)
def test_a_slip_is_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_plot_says_what_to_install():
    program = "import sys, pycollide as pc; sys.modules['matplotlib'] = None; pc.plot(pc.Point(0, 0))"
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert "pip install matplotlib" in done.stderr


def test_the_notebook_runs_and_prints_what_it_was_saved_with(monkeypatch, tmp_path):
    from IPython.core.interactiveshell import InteractiveShell
    from matplotlib import pyplot

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell puts its own there
    pyplot.switch_backend("agg")
    monkeypatch.setattr(pyplot, "show", pyplot.close)
    shell = InteractiveShell.instance()
    notebook = json.loads((ROOT / "examples/how_shapes_collide.ipynb").read_text(encoding="utf-8"))
    pictures = 0
    for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "code"):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            done = shell.run_cell("".join(cell["source"]))
        done.raise_error()
        assert printed.getvalue().startswith("".join(cell["outputs"][0].get("text", [])))
        pictures += "image/svg+xml" in shell.display_formatter.format(done.result)[0]
    assert pictures == 5
