"""What stands for a joint in a picture."""

import numpy as np
import pygame
import pytest
import shapely
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import pycollide as pc

START, END = (40, 50), (160, 60)


@pytest.fixture
def world():
    world = pc.World()
    world.add_many(pc.Circle(0, 0, 10), [START, END], rotates=True)
    return world


@pytest.mark.parametrize("kind", ["rod", "rope", "spring"])
def test_a_line_runs_from_one_anchor_to_the_other_with_a_dot_on_each(world, kind):
    line, *dots = pc.joint_outlines(getattr(world, kind)(*world, START, END))
    assert np.allclose(line[[0, -1]], [START, END]) and np.allclose(dots, [[START], [END]])


@pytest.mark.parametrize("length", [121, 150, 400, 4000])
@pytest.mark.parametrize("other", [END, (-80, 60), START])
def test_a_rope_hangs_down_and_is_drawn_about_as_long_as_it_is(world, length, other):
    line = pc.joint_outlines(world.rope(world[0], None, START, other, length))[0]
    assert shapely.LineString(line).length == pytest.approx(length, rel=0.04)
    assert line[len(line) // 2, 1] > (START[1] + other[1]) / 2


def test_a_rail_ends_at_its_limits_and_turns_with_its_body(world):
    slider = world.slider(*world, (0, 1), limits=(-5, 30))
    assert np.allclose(pc.joint_outlines(slider)[0], [(40, 45), (40, 80)])
    world[1].angle = np.pi
    assert np.allclose(pc.joint_outlines(slider)[0], [(280, 75), (280, 40)])
    slider.limits = (0, np.inf)
    assert np.isfinite(np.concatenate(pc.joint_outlines(slider))).all()


def test_every_way_of_drawing_shows_a_joint_until_it_holds_nothing(world):
    def marks():
        surface = pygame.Surface((200, 100))
        pc.draw_pygame(surface, world)
        canvas = FigureCanvasAgg(pc.plot(world, Figure().add_subplot()).figure)
        canvas.draw()
        red, green, blue, _ = np.moveaxis(np.asarray(canvas.buffer_rgba(), int), 2, 0)
        purple = ((red > green + 30) & (blue > green + 30)).sum()
        return pygame.surfarray.array3d(surface).sum(), len(pc.to_svg(world)), purple

    a, b = world
    bare = marks()
    for make in (
        lambda: world.pin(a, b, (100, 50)),
        lambda: world.weld(a, b),
        lambda: world.wheel(a, None),
        lambda: world.spring(a, b, START, END),
        lambda: world.grab(a, START),
    ):
        joint = make()
        assert all(np.greater(marks(), bare)) and joint._repr_svg_() == pc.to_svg(joint)
        a.enabled = False
        assert pc.joint_outlines(joint) == []
        a.enabled = True
        world.remove(joint)
        assert marks() == bare and pc.joint_outlines(joint) == []
    with pytest.raises(TypeError, match="must be a Joint"):
        pc.joint_outlines(a)
