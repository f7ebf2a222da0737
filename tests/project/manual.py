"""The manual's samples, and the figures that they draw. Run as a module, it writes the figures.

A sample that is followed by a picture in images/ ends with the `pc.to_svg(...)` that draws it.
"""

import ast
import contextlib
import re
import tempfile
from typing import NamedTuple

from tests.support.servers import ROOT

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
IMAGES = ROOT / "docs" / "images"
FIGURE_FILES = "*-*.svg"  # each is PAGE-SUBJECT.svg, which leaves out the benchmarks' chart

_BLOCK = re.compile(
    r"^```python\n(.*?)^```\s*(?:!\[[^]]*\]\(images/(\w+-\w+\.svg)\))?", re.MULTILINE | re.DOTALL
)


class Sample(NamedTuple):
    code: str  # padded, so that an error gives its line in the page
    figure: str | None


def samples(name, in_browser):
    text = PAGES[name].read_text(encoding="utf-8")
    return [
        Sample("\n" * text.count("\n", 0, block.start(1)) + block[1], block[2])
        for block in _BLOCK.finditer(text)
        if bool(re.search(r"^(from|import) pycollide\.browser", block[1], re.MULTILINE)) == in_browser
    ]


def run_samples(name):
    """Run those of a page that need no browser, as one program, and return {file name: SVG}."""
    namespace, figures = {"__name__": "__main__"}, {}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for code, figure in samples(name, in_browser=False):
            program = ast.parse(code)
            drawing = ast.Expression(program.body.pop().value) if figure else None
            exec(compile(program, PAGES[name], "exec"), namespace)
            if drawing:
                figures[figure] = eval(compile(drawing, PAGES[name], "eval"), namespace)
    return figures


def write_figures():
    drawn = [name for name in PAGES if any(sample.figure for sample in samples(name, in_browser=False))]
    figures = {figure: svg for name in drawn for figure, svg in run_samples(name).items()}
    for old in IMAGES.glob(FIGURE_FILES):
        old.unlink()
    for figure, svg in figures.items():
        (IMAGES / figure).write_text(svg + "\n", encoding="utf-8", newline="\n")
    print(f"Drew {len(figures)} figures in {IMAGES}")


if __name__ == "__main__":
    write_figures()
