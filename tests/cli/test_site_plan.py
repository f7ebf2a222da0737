"""The guesses at what a program imports, and the addresses that a build gives to a page's files."""

import json
import re
import subprocess
import sys

import pytest

from pycollide.cli.runtime.imports import Module, imported_with, imports_of, modules_in
from pycollide.cli.versions import with_versions
from tests.support.servers import write_files

PACKAGE = {
    "top/__init__.py": '"""\nimport top.quoted\n"""\nfrom . import a, b as c  # import top.comment',
    "top/a.py": (
        "from .deep.er import (\n    one,\n    two as three,\n)\n"
        "def f(\n    x,\n):\n    import top.later\nimport top.after"
    ),
    "top/b.py": (
        "import typing\nif typing.TYPE_CHECKING:\n    import top.typed\nelse:\n    import top.other, top.more"
    ),
    "top/deep/__init__.py": "try:\n    from ..tried import *\nexcept ImportError:\n    import top.spare",
    "top/deep/er/__init__.py": (
        "two = '#'\nclass C:\n    import top.in_class\n    async def f(self):\n        import top.later"
    ),
    "top/deep/er/one.py": "if __name__ == '__main__':\n    import top.script",
}
LEAVES = "quoted comment later after typed other more tried spare in_class script"


def test_the_scan_finds_what_python_imports(tmp_path):
    files = {name: text.encode() for name, text in PACKAGE.items()} | {
        f"top/{name}.py": b"" for name in LEAVES.split()
    }
    program = "import sys, top; print(*(name for name in sys.modules if name.split('.')[0] == 'top'))"
    real = subprocess.check_output(
        [sys.executable, "-c", program], cwd=write_files(tmp_path, files), text=True
    )
    assert imported_with(["top"], modules_in(files), {}) == set(real.split())
    assert imports_of(Module("top/a.py", files["top/a.py"])).in_functions == {"top.later"}


@pytest.mark.parametrize(
    "source", [b"\xff\x00import", b'"""' * 50_001, b"from import (" * 5000, b"'" + b"\\" * 99_999]
)
def test_the_scan_takes_any_bytes(source):
    assert imports_of(Module("a.py", source)).in_functions == set()


def built(files):
    files = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
    return with_versions({"art/é a.png": b"1", "runtime/site.json": b"{}"} | files)


@pytest.mark.parametrize(
    "markup",
    [
        '<img alt="a > b" src="art/é a.png{}">',
        "<IMG SRC=art/%C3%A9%20a.png{}>",
        "<use href='./x/../art/é a.png{}#icon'/>",
        '<style>a { b: url( "art/é a.png{}") }</style>',
        '<img src="gone.png"><img src="art/é a.png?mine"><img src="//a.test/art/é a.png"><img src="">',
        '<a href="art/é a.png"><!-- <img src="art/é a.png"> --><img data-x=\'src="art/é a.png"\'>',
        "<script>x = '<img src=\"art/é a.png\">'</script><textarea><img src='art/é a.png'></textarea>",
    ],
)
def test_only_addresses_of_the_sites_files_are_changed_in_a_page(markup):
    files = built({"index.html": markup.replace("{}", "").encode() + b"\xff"})
    version = json.loads(files["runtime/site.json"])["versions"]["art/é a.png"]
    assert files["index.html"] == markup.replace("{}", f"?v={version}").encode() + b"\xff"


def test_a_picture_that_changes_changes_the_address_of_each_style_sheet_on_the_way_to_it():
    files = {
        "index.html": '<link rel="stylesheet" href="css/a.css">',
        "css/a.css": '@import "b.css";',
        "css/b.css": "@import url(a.css); a { b: url(../art/%C3%A9%20a.png) }",
    }
    pages = [built(files | {"art/é a.png": picture})["index.html"] for picture in ("1", "2", "1")]
    assert re.search(rb'"css/a\.css\?v=\w+"', pages[0])
    assert pages[0] == pages[2] != pages[1]
