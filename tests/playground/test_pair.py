"""One pair has one story: in the panels, on the canvas and in the code."""

import contextlib
import io
import itertools

import pytest
import shapely
from playwright.sync_api import expect

import pycollide as pc
from tests.playground.driver import BALL, BOX, body, is_red, run_code
from web.model.palette import SHAPES

LABELS = """async () => {
    const context = CanvasRenderingContext2D.prototype, real = context.fillText, seen = [];
    context.fillText = function (text, x, y) {
        const size = this.measureText(text);
        seen.push([text, x - size.actualBoundingBoxLeft, y - size.actualBoundingBoxAscent,
                   x + size.actualBoundingBoxRight, y + size.actualBoundingBoxDescent]);
        real.call(this, text, x, y);
    };
    await new Promise(done => requestAnimationFrame(done));
    seen.length = 0;
    playground.play(false);  // which draws one frame
    await new Promise(done => requestAnimationFrame(done));
    context.fillText = real;
    return seen;
}"""


def step_to(ui, *keys):
    ui.field("Separating axis").focus()
    ui.press(*keys)
    ui.settle()
    return ui.page.locator("#axis-verdict").inner_text()


@pytest.mark.parametrize("as_mask", [False, True])
def test_a_box_in_a_notch_shows_the_parts_and_then_the_whole_way_out(ui, as_mask):
    pixels = [[y >= 60 or not 32 <= x < 88 for x in range(120)] for y in range(90)]
    notch = pc.Mask(pixels, origin=(60, 45)) if as_mask else SHAPES["concave"]()
    ui.load(body("box", pc.Rect(-35, -20, 70, 40), (350, 275)), body("notch", notch, (350, 300)))
    ui.press("]")
    expect(ui.fact("Depth")).to_have_text("40")
    expect(ui.page.locator("#contacts")).to_contain_text("depth 40")
    arms = [ui.colour_at((x, 300)) for x in (300, 400)]
    verdicts = [
        step_to(ui, "ArrowRight") for _ in range(int(ui.field("Separating axis").get_attribute("max")) - 1)
    ]
    assert not any("way out" in verdict for verdict in verdicts) and any("by 7." in v for v in verdicts)
    expect(ui.page.locator("#axis-preface")).to_contain_text("the two outlined parts")
    assert sum(ui.colour_at((x, 300)) != before for x, before in zip((300, 400), arms, strict=True)) == 1
    assert step_to(ui, "End") == "To clear every part, box must move 40, by (0, -40). That is the way out."


def test_two_boxes_have_two_axes_a_bar_as_long_as_its_number_and_labels_apart(ui):
    ui.load(body("small", pc.Rect(-10, -10, 20, 20), (370, 300)), BOX | {"position": (350, 300)})
    ui.press("]")
    ui.field("Names").check()
    verdicts = [step_to(ui, "ArrowRight") for _ in range(2)]
    expect(ui.page.locator("#pair-form b")).to_have_text("2 of 2")
    assert "try the next" not in verdicts[1]
    step_to(ui, "Home", *["ArrowRight"] * (1 + ("by 50." in verdicts[1])))
    ui.field("Contacts").uncheck()
    bars = [
        [x for x in range(285, 420, 10) if is_red(ui.colour_at((x, 300 + side * (60 + ui.length_of(44)))))]
        for side in (-1, 1)
    ]
    assert max(bars) == [365, 375, 385, 395, 405]  # from the small shadow's start to the large one's end
    ui.field("Contacts").check()
    ui.settle()
    labels = ui.page.evaluate(LABELS)
    assert sorted(label[0] for label in labels) == ["50", "A", "A", "B", "B", "box", "overlap 50", "small"]
    for one, other in itertools.combinations(labels, 2):
        assert not shapely.box(*one[1:]).intersects(shapely.box(*other[1:])), (one, other)


def test_a_selected_level_and_the_copied_code_give_the_depth_of_a_static_sprite(ui):
    level = body("level", pc.TileMap([[0, 0, 0], [1, 0, 1], [1, 1, 1]], 64), (200, 200), kind="static")
    ui.load(level, body("hero", SHAPES["mask"](), (296, 290), kind="static"))
    ui.press("]")
    expect(ui.page.locator("#pair-names")).to_have_text("level and hero")
    depth = ui.fact("Depth").inner_text()
    ui.button("Copy as Python").click()
    with contextlib.redirect_stdout(io.StringIO()) as output:
        run_code(ui.copied_text())
    assert output.getvalue().startswith(f"'level' 'hero' depth {float(depth)} push-out") and float(depth) > 0


def test_casts_explain_what_they_pass_through_and_a_hit_at_once(ui):
    wall = pc.Rect(0, -80, 10, 160)
    coin, ghost = body("coin", wall, (230, 300), sensor=True), body("ghost", wall, (280, 300), group="air")
    ui.load(BALL | {"collides_with": ["default"]}, BOX, coin, ghost, BALL | {"position": (450, 380)})
    hint = ui.page.locator("#hint")
    ui.field("Snap").check()
    ui.press("5")
    ui.drag((200, 300), (600, 300))
    expect(hint).to_contain_text("It passes through coin, as it is a sensor.")
    ui.press("6")
    ui.drag((150, 300), (650, 300))
    expect(hint).to_contain_text("hits box after 200")
    expect(hint).to_contain_text("through ghost, as ball does not collide with the group 'air'")
    ui.drag((450, 400), (450, 550))
    expect(hint).to_have_text("The shape is 20 deep in box before it moves, so the sweep hits at time 0.")
