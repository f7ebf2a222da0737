"""The manual's samples run, and its links lead somewhere."""

import re

import pytest

from pycollide.cli.main import main
from tests.support.browser import boot, run_python
from tests.support.servers import ROOT, write_files

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def samples(name, in_browser):
    """A page's Python blocks, each padded so that an error gives its line in the page."""
    text = PAGES[name].read_text(encoding="utf-8")
    return [
        "\n" * text.count("\n", 0, block.start(1)) + block[1]
        for block in re.finditer(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
        if bool(re.search(r"^(from|import) pycollide\.browser", block[1], re.MULTILINE)) == in_browser
    ]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("name", [name for name in PAGES if samples(name, in_browser=False)])
def test_samples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for sample in samples(name, in_browser=False):
        exec(compile(sample, PAGES[name], "exec"), namespace)


@pytest.mark.parametrize("name", [name for name in PAGES if samples(name, in_browser=True)])
def test_browser_samples_run_in_a_new_game(name, page, serve, tmp_path):
    assert main(["new", str(tmp_path)]) == 0
    boot(page, serve(write_files(tmp_path, {"main.py": ""})))
    for sample in samples(name, in_browser=True):
        run_python(page, sample)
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
