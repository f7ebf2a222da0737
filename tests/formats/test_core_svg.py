import gzip
from math import pi, sqrt

import pytest
from pytest import approx

import pycollide as pc
from tests.formats.files import FIXTURES, covers, load_cleanly, load_with_warnings, named, refusal, svg, write

SQUARE = '<rect width="10" height="10"/>'
STAR = "M50 0L21 90L98 35L2 35L79 90z"


@pytest.fixture
def one(tmp_path):
    """The only body of a drawing."""

    def load(content, root='stroke="black"'):
        (body,) = load_cleanly(write(tmp_path, "a.svg", svg(content, root)))
        return body

    return load


def test_each_drawn_element_is_a_static_body_in_user_units():
    world = load_cleanly(FIXTURES / "drawing.svg")
    assert [body.name for body in world] == ["floor", "frame", "bow", "dome", "hill", "café peg"]
    assert {body.kind for body in world} == {"static"}
    assert named(world, "floor").placed == pc.Rect(0, 180, 400, 20)
    assert named(world, "frame").placed.bounds == (20, 20, 100, 100)
    assert named(world, "frame").shape.area == approx(80**2 - 40**2)
    assert named(world, "bow").shape.area == approx(60 * 60 / 2)
    assert isinstance(named(world, "hill").shape, pc.Chain)
    assert named(world, "café peg").placed == pc.Circle(330, 50, 10)


@pytest.mark.parametrize(
    ("content", "area"),
    [
        ('<ellipse rx="50" ry="2"/>', pi * 100),
        ('<ellipse ry="3"/>', pi * 9),
        ('<circle r="1" transform="skewX(80) scale(300 1)"/>', pi * 300),
        ('<rect width="20" height="10" rx="3"/>', 200 - (4 - pi) * 9),
        ('<rect width="20" height="10" rx="3" ry="2"/>', 200 - (4 - pi) * 6),
        ('<rect width="20" height="10" rx="99"/>', pi * 50),
        ('<polyline points="0,0 10,0 10,10"/>', 50),
        ('<path d="M0 0Q50 100 100 0"/>', 2 / 3 * 100 * 50),
        ('<path d="M0 0q5 10 10 0t10 0"/>', 2 * 2 / 3 * 10 * 5),
        ('<path d="M0 0C0 10 10 10 10 0S20-10 20 0"/>', 2 * 0.6 * 100),
        ('<path d="M0 0a1 1 0 0010 0"/>', pi * 25 / 2),  # packed flags, and a radius too small to reach
        ('<path d="M0 0a-5 -5 0 0 0 10 0"/>', pi * 25 / 2),
        ('<path d="M10 0A10 10 0 1 0 0 10L0 0"/>', pi * 75),
        ('<path d="M0 0A20 5 90 0 1 0 40z"/>', pi * 50),
        ('<path d="M0 0a1e4 1e4 0 1 0 1e-5 0z"/>', pi * 1e8),
        ('<path d="M0 0a1e12 1e12 0 0 0 1 0v1z"/>', 0.5),
        ('<path d="M0 0A0 5 0 0 0 4 0v4A5 5 0 0 0 4 4z"/>', 8),
        ('<path d="M.5.5 10.5.5l0 1e1-10-0zl-1 0 0-1z"/>', 100.5),
        ('<path d="M0 0a1e-6 1e-6 0 0 0 2e-6 0"/>', pi * 1e-12 / 2),
        ('<path d="M1e9 1e9h10v10h-5v-5h-5z"/>', 75),
        # A thin ring and a thin crescent: the error counts against the area that is left.
        (
            '<path d="M-100 0a1 1 0 0 0 200 0a1 1 0 0 0-200 0M-99 0a1 1 0 0 1 198 0a1 1 0 0 1-198 0"/>',
            pi * 199,
        ),
        ('<path fill-rule="evenodd" d="M0 0Q50 100 100 0zM0 0Q50 99 100 0z"/>', 2 / 3 * 100 * 0.5),
    ],
)
def test_areas_are_within_a_thousandth(one, content, area):
    assert one(content).shape.area == approx(area, rel=1e-3, abs=0)


@pytest.mark.parametrize(
    ("path", "nonzero", "evenodd"),
    [
        ("M0 0H30V30H0z M10 10H20V20H10z", 900, 800),
        ("M0 0H30V30H0z M10 10V20H20V10z", 800, 800),
        ("M0 0H20V20H0z M10 10H30V30H10z", 700, 600),
        ("M0 0H10V10H0z M10 0H20V10H10z", 200, 200),
        ("M0 0H50V50H0z M10 10V40H40V10z M20 20H30V30H20z M24 24V26H26V24z", 1696, 1696),
        ("M0 0H30V30H0z M0 10L10 20L10 10z", 850, 850),
        ("M0 0H10V10H0V0H10V10H0z M20 0h1v1h-1z", 101, 1),
    ],
)
def test_both_fill_rules(one, path, nonzero, evenodd):
    assert one(f'<path d="{path}"/>').shape.area == approx(nonzero)
    assert one(f'<path d="{path}"/>', 'fill-rule="evenodd"').shape.area == approx(evenodd)


def test_a_star_is_hollow_only_by_the_even_odd_rule(one):
    assert covers(one(f'<path d="{STAR}"/>'), 50, 50)
    hollow = one(f'<path d="{STAR}" style="fill-rule: evenodd"/>')
    assert covers(hollow, 50, 20)
    assert not covers(hollow, 50, 50)


def test_typed_coordinates_come_back_exactly(one):
    assert one('<path d="M0.1 0.2l10.2 0v5.1l-5-2-5.2 2z"/>').shape.bounds == (0.1, 0.2, 10.3, 5.3)


@pytest.mark.parametrize(
    "content",
    [
        '<rect width="10" height="10" fill="none"/>',
        '<g fill="none"><circle cx="5" cy="5" r="5"/></g>',
        '<line x2="10" y1="10" y2="10"/>',
        '<path d="M0 10h10"/>',
    ],
)
def test_an_unfilled_shape_is_a_chain(one, content):
    body = one(content)
    assert isinstance(body.shape, pc.Chain)
    assert covers(body, 5, 10)
    assert not covers(body, 5, 5)


@pytest.mark.parametrize("path", ["M0 0C1 1 7 7 9 9", "M0 0 1 1 2 2 5 5 7 7 9 9", "M0 0Q5 9 9 0Q5 9 0 0"])
def test_a_path_that_encloses_nothing_is_a_chain_however_it_is_turned(one, path):
    for angle in range(1, 90, 11):
        assert isinstance(one(f'<path d="{path}" transform="rotate({angle} 1 2)"/>').shape, pc.Chain)


def test_an_unfilled_path_is_closed_only_by_z(one):
    body = one('<path fill="none" d="M0 0h10v10 M20 0h10v10z"/>')
    assert covers(body, 25, 5)
    assert not covers(body, 5, 5)
    assert not covers(body, 15, 5)


@pytest.mark.parametrize(
    ("options", "bounds"),
    [
        ('transform="translate(5)"', (5, 0, 15, 10)),
        ('transform="translate(1,2)scale(2 -3)"', (1, -28, 21, 2)),
        ('transform="scale(2), translate(1-2)"', (2, -4, 22, 16)),
        ('transform="rotate(90)"', (-10, 0, 0, 10)),
        ('transform="rotate(45 5 5)"', (5 - sqrt(50), 5 - sqrt(50), 5 + sqrt(50), 5 + sqrt(50))),
        ('transform="skewX(45)"', (0, 0, 20, 10)),
        ('transform="skewY(-45)"', (0, -10, 10, 10)),
        ('transform="matrix(1 2 3 4 5 6)"', (5, 6, 45, 66)),
        ('transform="scale(9)" style="transform: translate(1in, 50%) rotate(.5turn)"', (86, 40, 96, 50)),
        ('transform="scale(2)" transform-origin="top right"', (-200, 0, -180, 20)),
    ],
)
def test_transforms(one, options, bounds):
    assert one(f"<g {options}>{SQUARE}</g>", 'viewBox="0 0 200 100"').placed.bounds == approx(bounds)


@pytest.mark.parametrize(
    ("content", "bounds"),
    [
        ('<rect x="1in" y="72pt" width="50%" height="10%"/>', (96, 96, 196, 106)),
        (f'<defs><g id="a">{SQUARE}</g></defs><use href="#a" x="5" transform="scale(2)"/>', (10, 0, 30, 20)),
        (f'<use href="#s" width="40" height="20"/><symbol id="s" viewBox="0 0 10 10">{SQUARE}</symbol>',
         (10, 0, 30, 20)),
        (f'<svg x="3" width="40" height="20" viewBox="0 0 10 10" preserveAspectRatio="none">{SQUARE}</svg>',
         (3, 0, 43, 20)),
        (f'<svg width="40" height="20" viewBox="-1 0 10 10" preserveAspectRatio="xMinYMax slice">'
         f"{SQUARE}</svg>", (4, 0, 40, 20)),
        (f'<switch><foreignObject requiredExtensions="x"/><a>{SQUARE}</a><circle r="50"/></switch>',
         (0, 0, 10, 10)),
    ],
)  # fmt: skip
def test_units_viewports_and_use(one, content, bounds):
    assert one(content, 'width="20cm" height="10cm" viewBox="50 50 200 100"').placed.bounds == approx(bounds)


@pytest.mark.parametrize("tag", ["defs", "symbol", "mask", "marker", "clipPath", "pattern", "other:g"])
def test_shapes_that_are_only_defined_make_no_body(one, tag):
    assert one(f'<{tag}><circle r="5"/></{tag}>{SQUARE}').shape == pc.Rect(0, 0, 10, 10)


@pytest.mark.parametrize(
    ("sheet", "options", "filled"),
    [
        (".a, .b { fill: none }", "", False),
        ("/* .b{fill:red} */ rect{FILL:None}", 'fill="red"', False),
        (".b{fill:none}", 'style="fill:red"', True),
        (".b{fill:none !important}", 'style="fill:red"', False),
        ("#r{fill:red} rect.b{fill:none}", "", True),
        (".b{fill:red} .c{fill:none}", "", False),
        (".outer{fill:none}", 'fill="inherit"', False),
        ("svg > .outer rect{fill:none}", "", False),
        (".outer > rect{fill:none}", "", True),
        ("@media print { rect{fill:none} }", "", True),
    ],
)
def test_the_style_cascade_decides_the_fill(one, sheet, options, filled):
    rect = f'<rect id="r" class="c b" width="10" height="10" {options}/>'
    body = one(f'<g class="outer"><g>{rect}</g></g><style><![CDATA[{sheet}]]></style>')
    assert covers(body, 5, 5) == filled


def test_a_copy_inherits_from_its_use_and_takes_the_nearest_name(tmp_path):
    content = '<circle id="dot" inkscape:label="Ball" r="5"/><use href="#dot" fill="none" stroke="red"/>'
    original, copy = load_cleanly(write(tmp_path, "a.svg", svg(content)))
    assert (original.name, type(original.shape)) == ("Ball", pc.Circle)
    assert (copy.name, type(copy.shape)) == ("Ball", pc.Chain)


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("<text>Hi</text>\n<text>there</text>", "to make it solid (and 1 more like it)"),
        ('<image href="photo.png"/>', "an image is skipped"),
        ('<use href="other.svg#a"/>', "another file"),
        ('<use href="#gone"/>', "does not exist"),
        (f'<g style="display:none">{SQUARE}</g>', "hidden"),
        (f'<g visibility="hidden">{SQUARE}</g>', "hidden"),
        ('<circle r="0"/>', "no size"),
        ('<path d="M5 5"/>', "no size"),
        (f'<g transform="scale(0 1)">{SQUARE}</g>', "no size"),
        (f'<svg width="9" height="9" viewBox="10 0 9 9">{SQUARE}</svg>', "outside its <svg> or <symbol>"),
        (f'<svg width="0">{SQUARE}</svg>', "no size"),
        ('<g clip-path="url(#c)"/>', "clipping"),
        ('<style>@import "more.css";</style>', "not read"),
        ("<style>rect:hover{fill:none}</style>", "style rule is skipped"),
    ],
)  # fmt: skip
def test_what_is_skipped_is_reported(tmp_path, content, warning):
    world, (message,) = load_with_warnings(write(tmp_path, "a.svg", svg(content + SQUARE)))
    assert len(world) == 1
    assert message.startswith("a.svg, line 2: ")
    assert warning in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<path d="M0 0L9 0 9 9x 0 9z"/>', "needs a command at character 13, not 'x 0 9z'"),
        ('<path d="M0 0L9 0 9"/>', "needs a finite number at character 11, not the end"),
        ('<path d="L9 0 9 9"/>', "needs M or m"),
        ('<path d="M0 0A5 5 0 2 0 9 9"/>', "needs 0 or 1"),
        ('<path d="M0 0h9v9z 4 4"/>', "needs a command"),
        ('<path d="M0 0h1e999v9"/>', "finite number"),
        ('<polygon points="0 0 9 0 9"/>', "5 numbers"),
        ('<polygon points="0 0 9 0 NaN 4"/>', "'NaN 4'"),
        ('<rect width="-1" height="1"/>', "width must not be negative"),
        ('<rect width="1,5" height="1"/>', "not '1,5'"),
        ('<g transform="scale(2) spin(4)"/>', "'spin(4)'"),
        ('<svg viewBox="0 0 5"/>', "viewBox"),
        ('<g id="a"><use href="#b"/></g><g id="b"><use href="#a"/></g>', "contains it"),
        ("<g></rect>", "mismatched tag"),
    ],
)
def test_a_broken_drawing_is_refused_with_its_line(tmp_path, content, cause):
    message = refusal(write(tmp_path, "bad.svg", svg(content)))
    assert message.startswith("bad.svg, line 2")
    assert cause in message


@pytest.mark.parametrize(
    "content",
    [
        f"<svg>{SQUARE}</svg>",
        '<s:svg xmlns:s="http://www.w3.org/2000/svg"><s:rect width="10" height="10"/></s:svg>',
        '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [\n<!ENTITY ns_svg "namespace">]>'
        f'<svg xmlns="&ns_svg;"><script>throw 1</script>{SQUARE}</svg>',
        '<!DOCTYPE svg [<!ENTITY st0 "fill:#369;"><!ENTITY side "10">]>'
        '<svg fill="none"><rect style="&st0;" width="&side;" height="&side;"/></svg>',
        gzip.compress(svg(SQUARE).encode()),
    ],
    ids=["no namespace", "prefixed", "Illustrator", "style entities", "svgz"],
)
def test_the_ways_that_editors_wrap_a_drawing(tmp_path, content):
    (body,) = load_cleanly(write(tmp_path, "a.svg", content))
    assert body.shape == pc.Rect(0, 0, 10, 10)


@pytest.mark.parametrize(
    ("generator", "options", "name"),
    [
        ("Adobe Illustrator 27.0", 'id="left_x5F_wall"', "left_wall"),
        ("Adobe Illustrator 27.0", 'id="_x31_st_x2F__x3C_2_x3E_"', "1st/<2>"),
        ("Adobe Illustrator 27.0", 'id="wall_x5F_2_1_"', "wall_2"),
        ("Adobe Illustrator 27.0", 'id="wall_00000012345678901234567890000009876543210987654321_"', "wall"),
        ("Adobe Illustrator 27.0", 'id="_xD83D__xDE00_"', "\U0001f600"),
        ("", 'id="left_x5F_wall"', "left_wall"),
        ("", 'id="door_x32_y8_1_"', "door_x32_y8_1_"),
        ("", 'id="left_wall-2" data-name="left wall"', "left wall"),
        ("", 'id="left-wall" serif:id="left wall"', "left wall"),
    ],
)
def test_a_body_has_the_name_typed_in_the_editor(tmp_path, generator, options, name):
    drawing = f"<!-- Generator: {generator} -->" + svg(f'<circle {options} r="1"/>')
    assert load_cleanly(write(tmp_path, "a.svg", drawing))[0].name == name


@pytest.mark.parametrize(
    "box",
    [
        '<path d="M0 0h24v24H0z" fill="none"/>',
        '<g stroke="red" fill="none"><path stroke="none" d="M0 0h24v24H0zm0 0h24v24H0z"/></g>',
        '<rect width="24" height="24" opacity="0"/>',
        '<g style="opacity:0%"><rect width="100%" height="100%" stroke="red"/></g>',
        '<path d="M.01 0h24v24h-24z" fill="white" fill-opacity="0.01"/>',
        '<svg width="6" height="6" viewBox="5 5 9 9"><path d="M5 5h9v9h-9z" fill="transparent"/></svg>',
    ],
)
def test_an_icons_padding_box_is_skipped(tmp_path, box):
    path = write(tmp_path, "a.svg", svg(box + SQUARE, 'viewBox="0 0 24 24"'))
    (body,), (message,) = load_with_warnings(path)
    assert body.shape == pc.Rect(0, 0, 10, 10)
    assert "invisible box" in message


def test_a_painted_border_is_kept_and_so_is_a_smaller_invisible_outline(one, tmp_path):
    assert covers(one('<path d="M0 0h24v24H0z" fill="none" stroke="red"/>', 'viewBox="0 0 24 24"'), 0, 12)
    path = write(
        tmp_path, "a.svg", svg('<circle cx="12" cy="12" r="12" fill="none"/>', 'viewBox="0 0 24 24"')
    )
    (body,), (message,) = load_with_warnings(path)
    assert isinstance(body.shape, pc.Chain)
    assert "invisible, but its outline is solid" in message


@pytest.mark.parametrize("turn", ["", "rotate(30)", "scale(-1 1) skewX(20)"])
@pytest.mark.parametrize(
    ("content", "area"),
    [
        ('<rect width="90" height="10"/>', 200),
        ('<circle r="10"/>', 25 * pi),
        ('<rect x="10" y="10" width="30" height="30" rx="4"/>', 100 - (4 - pi) * 4),
        ('<path d="M2 10h4v20h8V10h4v30H2z"/>', 80),  # a U whose bend is cut off
        ('<path fill-rule="evenodd" d="M-5-5h30v30H-5zM5 5h5v5H5z"/>', 375),
        ('<svg x="15" width="20" height="8"><circle r="99"/></svg>', 40),
    ],
)
def test_a_viewport_clips_what_is_in_it(one, turn, content, area):
    nested = one(f'<g transform="{turn}"><svg width="20" height="20">{content}</svg></g>')
    used = one(f'<symbol id="s">{content}</symbol><use href="#s" width="20" height="20" transform="{turn}"/>')
    assert nested.shape.area == used.shape.area == approx(area, rel=1e-3)


def test_a_viewport_cuts_lines_and_leaves_what_fits_or_may_overflow(one):
    line = one('<svg width="20" height="20"><path fill="none" d="M-10 5H30V15H10"/></svg>')
    assert line.shape.bounds == (0, 5, 20, 15)
    assert [covers(line, *at) for at in [(10, 5), (15, 15), (20, 10), (5, 15)]] == [True, True, False, False]
    assert one('<svg width="20" height="20"><circle cx="10" cy="10" r="10"/></svg>').shape == pc.Circle(
        10, 10, 10
    )
    assert one(f'<svg width="5" height="5" style="overflow:visible">{SQUARE}</svg>').shape.area == 100


@pytest.mark.parametrize(
    ("query", "applies"),
    [
        *((query, True) for query in ("screen", "ALL", "only screen", "not print", "print, screen", "")),
        *((query, False) for query in ("print", "not screen", "print and (color)")),
        *((query, None) for query in ("(prefers-color-scheme: dark)", "screen and (min-width: 9px)")),
    ],
)
@pytest.mark.parametrize("form", ["<style>@media {} {{ {} }}</style>", '<style media="{}">{}</style>'])
def test_a_media_rule_applies_as_on_a_screen_or_is_reported(tmp_path, form, query, applies):
    content = form.format(query, "rect { transform: translate(5px, 0) }") + '<rect width="1" height="1"/>'
    (body,), messages = load_with_warnings(write(tmp_path, "a.svg", svg(content)))
    assert (body.placed.bounds[0], len(messages)) == (5 if applies else 0, applies is None)
