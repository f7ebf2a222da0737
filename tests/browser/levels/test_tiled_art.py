"""`draw_level` for Tiled maps. Tiled's own tmxrasterizer is the judge."""

import numpy as np
import pytest

from tests.browser.levels.drawn import HEIGHT, WIDTH, drawn, loading, wrong_pixels
from tests.browser.levels.tiled_maps import JUDGED, SOLID
from tests.formats.levels.rasterizer import noise, rasterized
from tests.support.browser import run_python


@pytest.mark.parametrize("name", JUDGED)
def test_a_map_is_drawn_as_tiled_draws_it(looks_like, name):
    looks_like(loading(name) + "show(world, corner=world.source['bounds'][:2])", name)


def test_layers_are_chosen_by_name_path_or_group(page, looks_like):
    looks_like(loading("groups") + "show(world, 'Back')", "groups", "--show-layer", "Back")
    looks_like("show(world, ['Near'])", "groups", "--show-layer", "Tiles")
    hidden = "--ignore-visibility", "--show-layer", "Secret", "--show-layer", "Inner"
    looks_like("show(world, ['Hidden', 'Near/Secret'])", "groups", *hidden)
    with pytest.raises(
        RuntimeError, match="ValueError: the level has no layer 'back'; it has 'Back', 'Near'"
    ):
        run_python(page, "show(world, 'back')")


@pytest.mark.parametrize(
    "options",
    [
        "tiles={'ladder': {'sensor': True}}",
        "tiles={1: None, 'ladder': pc.Point(0, 0)}",
        "layers={'Tiles': None, 'Things': None}",
    ],
)
def test_choices_about_bodies_leave_the_art_whole(looks_like, options):
    looks_like(loading("before", options) + "show(world)", "before")


def test_edits_show_in_the_world_that_has_them(looks_like):
    looks_like(
        loading("before") + "saved, twin = world.snapshot(), copy.deepcopy(world); show(world)", "before"
    )
    looks_like("world[0].tiles[1] = [0, 3, 4, 0, 1, 1]; world.remove(world[1]); show(world)", "edited")
    looks_like("show(twin)", "before")
    looks_like("game = pc.World.from_json(world.to_json()); game.art = world.art; show(game)", "edited")
    looks_like("world.restore(saved); show(world)", "before")


def test_art_goes_where_its_body_goes(looks_like):
    changes = """
ground, ladder, first, second, third, _ = world
world.remove(ladder)
ground.position, first.position, first.angle, third.enabled = (8, 3), (36, 40), math.pi / 2, False
world.add(second.shape, (70, 70), source=second.source)
show(world)"""
    looks_like(loading("before", "tiles={'ladder': {}}") + "show(world)" + changes, "moved")


def test_a_layer_turns_and_grows_with_its_body(page, folder):
    expected = np.rot90(rasterized(folder / "kept.tmx"), -1).repeat(2, 0).repeat(2, 1)
    code = "body = world[0]; body.shape = body.shape.transformed(scale=2); body.angle = math.pi / 2\n"
    actual = drawn(page, loading("kept") + code + "show(world, corner=(-160, 0))", expected.shape)
    assert wrong_pixels(actual, expected) == 0


def test_tiles_and_tile_objects_go_through_their_frames(page, folder):
    frames = [rasterized(folder / f"frame {tile}.tmx") for tile in (2, 3)]

    def frame_shown(code):
        pixels = drawn(page, code, frames[0].shape)
        return [wrong_pixels(pixels, frame) for frame in frames].index(0)

    assert frame_shown(loading("animated") + "show(world)") == 0
    for wanted in (1, 0):
        assert any(frame_shown("await asyncio.sleep(0.05); show(world)") == wanted for _ in range(200))


def test_parallax_shifts_a_layer_by_how_far_the_view_is_from_the_origin(page, folder):
    expected = rasterized(folder / "shifted.tmx")[20:]  # Tiled makes room for the layer that is shifted up
    inner = np.s_[10:60, 30:116]  # and cuts each layer off at its own edges or not, by version
    actual = drawn(page, loading("parallax") + "show(world)", expected.shape)
    assert wrong_pixels(actual[inner], expected[inner]) == 0


def test_an_image_layer_repeats_without_end(page):
    expected = np.zeros((HEIGHT, WIDTH, 4))
    expected[3:29] = np.tile(noise(40, 26, 3), (1, 19, 1))[:, 33 : 33 + WIDTH]
    for left in (0, -40 * 10**6):
        actual = drawn(page, loading("repeating") + f"show(world, corner=({left}, 0))")
        assert wrong_pixels(actual, expected) == 0


def test_what_tiled_added_after_the_judge(page):
    """A part of a picture, fitted to the grid in full detail, under a faint object that adds light."""
    expected = np.zeros((32, 64, 4))
    expected[4:28, 32:] = noise(40, 26, 3)[2:, 3:35]
    actual = drawn(page, loading("recent") + "show(world, 'Tiles', zoom=2)", expected.shape)
    assert wrong_pixels(actual, expected) == 0
    expected[:, :, :3] = np.minimum(expected[:, :, :3] * 1.5, 255)
    assert wrong_pixels(drawn(page, "show(world, zoom=2)", expected.shape), expected) == 0


def test_enlarged_pixels_stay_square(page, folder):
    expected = rasterized(folder / "hexagonal y odd.tmx").repeat(3, 0).repeat(3, 1)
    actual = drawn(page, loading("hexagonal y odd") + "show(world, zoom=3)", expected.shape)
    assert wrong_pixels(actual, expected) == 0
    colors = np.unique(drawn(page, "show(world, corner=(20.3, 11.1), zoom=7.37)").view(np.uint32))
    assert set(colors.tolist()) <= {0, *np.unique(np.ascontiguousarray(expected).view(np.uint32)).tolist()}


@pytest.mark.parametrize("kind", SOLID)
def test_no_line_shows_between_tiles_at_any_zoom(page, kind):
    run_python(page, loading(f"solid {kind}") + "x, y = world[0].placed.cell_center(45, 45)")
    for zoom in (0.03, 0.07, 0.13, 0.31, 0.77, 1, 1.37, 2.5, 9.1, 5000):
        reach = min(int(330 * zoom), 190)
        code = f"show(world, corner=(x - {reach / zoom}, y - {reach / zoom}), zoom={zoom})"
        assert (drawn(page, code, (2 * reach, 2 * reach)) == (0, 128, 0, 255)).all(), zoom


@pytest.mark.parametrize("kind", ["isometric", "hexagonal x even"])
def test_draw_world_fills_the_cells_that_have_tiles(page, kind):
    code = "canvas.zoom, canvas.center = 1, (350, 200); canvas.clear(); canvas.draw_world(world, 'red')"
    pixels = drawn(page, loading(kind) + code)
    cells = "[(*world[0].placed.cell_center(r, c), world[0].tiles[r, c]) for r in range(5) for c in range(6)]"
    middles = run_python(page, cells)
    assert [pixels[int(y), int(x), 3] > 0 for x, y, _ in middles] == [tile != 0 for _, _, tile in middles]


def test_only_what_is_in_view_is_drawn_and_then_kept(page):
    page.evaluate("""() => {
        for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
            const { drawImage } = prototype;
            prototype.drawImage = function (...given) { window.draws++; drawImage.apply(this, given); };
        }
    }""")

    def draws(code):
        return run_python(page, f"js.window.draws = 0\n{code}\njs.window.draws")

    # The view holds 8 x 5 of 22,500 tiles, and 2 of 1,000 objects. One chunk is 32 x 32 tiles.
    look = "show(world, corner=(1030, 1030), zoom=5.5)"
    assert draws(loading("crowded") + look) <= 32 * 32 + 10
    assert 2 < draws(look) <= 10
    assert 2 < draws("world[0].tiles[0, 0] = 0;" + look) <= 10
