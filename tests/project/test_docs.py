"""The manual's samples run and draw its figures, and its links lead somewhere."""

import re
from xml.etree import ElementTree

import pytest

from pycollide.cli.main import main
from tests.project.manual import FIGURE_FILES, IMAGES, PAGES, run_samples, samples
from tests.support.browser import boot, run_python
from tests.support.servers import write_files

NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]\d+)?")


def marks_of(svg):
    """Each element's tag, colours and text; and all the numbers that place them, in pixels."""
    elements = list(ElementTree.fromstring(svg).iter())
    places = [each.get(key, "") for each in elements for key in ("viewBox", "d", "cx", "cy", "transform")]
    looks = [(each.tag, each.get("fill"), each.get("stroke"), each.text) for each in elements]
    return looks, [float(number) for number in NUMBER.findall(" ".join(places))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("name", [name for name in PAGES if samples(name, in_browser=False)])
def test_samples_run_and_draw_the_figures_that_are_shown(name):
    for figure, svg in run_samples(name).items():
        looks, places = marks_of((IMAGES / figure).read_text(encoding="utf-8"))
        assert marks_of(svg) == (looks, pytest.approx(places, abs=1)), (
            f"{figure}: run `python run.py figures`"
        )


def test_every_figure_comes_from_one_sample():
    drawn = [sample.figure for name in PAGES for sample in samples(name, in_browser=False) if sample.figure]
    assert sorted(drawn) == sorted(path.name for path in IMAGES.glob(FIGURE_FILES))


@pytest.mark.parametrize("name", [name for name in PAGES if samples(name, in_browser=True)])
def test_browser_samples_run_in_a_new_game(name, page, serve, tmp_path):
    assert main(["new", str(tmp_path)]) == 0
    boot(page, serve(write_files(tmp_path, {"main.py": ""})))
    for sample in samples(name, in_browser=True):
        run_python(page, sample.code)
        page.evaluate("async () => { for (let i = 0; i < 5; i++) await new Promise(requestAnimationFrame); }")
        run_python(page, "[value.stop() for value in globals().values() if type(value).__name__ == 'Loop']")
    assert page.locator("#pycollide-error").count() == 0


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_files_and_headings_that_exist(name):
    page = PAGES[name]
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES["README.md"].read_text(encoding="utf-8")
    assert [name for name in PAGES if name != "README.md" and f"(docs/{name})" not in readme] == []
