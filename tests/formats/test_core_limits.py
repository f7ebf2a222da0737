"""Small files that ask for a great deal."""

import base64
import zlib

import pytest

from pycollide.formats import limits
from tests.formats.files import FIXTURES, load_cleanly, objects, refusal, svg, tile_layer, tmx, write

DOT = '<circle id="g0" r="1"/>'


def copies(levels, each, first=DOT):
    groups = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * each + "</g>" for n in range(levels))
    return svg(f'<defs>{first}{groups}</defs><use href="#g{levels}"/>')


def chunk(x, y):
    return f'<chunk x="{x}" y="{y}" width="1" height="1">1</chunk>'


BOMB = base64.b64encode(zlib.compress(bytes(4_000_000))).decode()
PAST_A_LIMIT = {
    "nested XML": (svg("<g>" * 5000 + "</g>" * 5000), "128 levels of nesting"),
    "nested JSON": ('{"a":' * 5000 + "1" + "}" * 5000, "128 levels of nesting"),
    "nested CSS": (svg(f'<circle r="1" style="fill:{"(" * 5000}"/>'), "128 levels of nesting"),
    "nested style sheet": (svg(f"<style>{'a{b(]' * 5000}</style>"), "128 levels of nesting"),
    "chain of uses": (copies(2000, 1), "128 levels of nesting"),
    "copied shapes": (copies(6, 9), "200,000 bodies"),
    "copied groups": (copies(12, 10, '<g id="g0"/>'), "2,000,000 XML elements"),
    "copied points": (copies(4, 10, f'<path id="g0" d="M0 0{"h1v1" * 1000}"/>'), "2,000,000 outline points"),
    "copied text": (copies(5, 10, f'<path id="g0" d="M0 0{" " * 2000}"/>'), "every reference filled in"),
    "huge layer": (tmx(tile_layer(1, 100_000, 100_000)), "16,777,216 cells in one layer"),
    "far chunks": (tmx(tile_layer(chunk(0, 0) + chunk(10**9, 10**9))), "16,777,216 cells in one layer"),
    "inflating layer": (tmx(tile_layer(BOMB, data='encoding="base64" compression="zlib"')), "there are more"),
    "entity": ('<!DOCTYPE svg [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><svg id="&b;"/>', "not expanded"),
    "long entity": (f'<!DOCTYPE svg [<!ENTITY a "{"a" * 1001}">]><svg id="&a;"/>', "not expanded"),
    "entity of markup": ('<!DOCTYPE svg [<!ENTITY a "&#60;g/>">]><svg>&a;</svg>', "not expanded"),
    "repeated entity": (
        f'<!DOCTYPE svg [<!ENTITY a "{"a" * 1000}">]><svg>{"&a;" * 140_000}</svg>',
        "filled in",
    ),
    "entity of a file": ('<!DOCTYPE map [<!ENTITY a SYSTEM "a.txt">]><map>&a;</map>', "not expanded"),
    "parameter entity": ('<!DOCTYPE svg [<!ENTITY % a SYSTEM "a.dtd">%a;]><svg/>', "not expanded"),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused(tmp_path, case):
    content, cause = PAST_A_LIMIT[case]
    assert cause in refusal(write(tmp_path, "big", content))


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ("BYTES", "ring.png"),
        ("EXPANDED_BYTES", "level.tmx"),
        ("LINKED_FILES", "level.tmx"),
        ("ELEMENTS", "level.tmx"),
        ("CELLS", "level.tmx"),
        ("TILE_KINDS", "level.tmx"),
        ("BODIES", "bodies.json"),
        ("POINTS", "bodies.json"),
        ("POINTS", "drawing.svg"),
        ("CROSSINGS", "drawing.svg"),
        ("EDGE_TESTS", "drawing.svg"),
        ("STYLE_TESTS", "drawing.svg"),
    ],
)
def test_each_running_total_is_enforced(monkeypatch, limit, name):
    unit = getattr(limits, limit).unit
    monkeypatch.setattr(limits, limit, limits.Limit(0, unit))
    assert refusal(FIXTURES / name).endswith(f"past the limit of 0 {unit}")


def test_nesting_just_inside_the_limit_loads(tmp_path):
    assert len(load_cleanly(write(tmp_path, "a.svg", svg("<g>" * 126 + DOT + "</g>" * 126)))) == 1
    styled = f'<circle r="1" style="fill:{"f(" * 127}x"/>'
    assert len(load_cleanly(write(tmp_path, "b.svg", svg("<g>" * 126 + styled + "</g>" * 126)))) == 1
    level = tmx("<group>" * 125 + objects("<object/>") + "</group>" * 125)
    assert len(load_cleanly(write(tmp_path, "a.tmx", level))) == 1


def test_brackets_in_names_are_not_nesting(tmp_path):
    name = '\\"' + "[" * 500
    entry = {name: {"fixtures": [{"circle": {"x": 0, "y": 0, "radius": 1}}]}}
    assert load_cleanly(write(tmp_path, "a.json", entry))[0].name == name
