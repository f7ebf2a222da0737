"""A page starts with little, and everything else is there when a program turns out to want it."""

import hashlib
import io
import shutil

import numpy as np
import pytest
from PIL import Image

from pycollide.cli import pins
from pycollide.cli.archives import unpack
from pycollide.cli.download import fetch
from pycollide.cli.main import main
from tests.support.browser import boot, expect_errors, run_python
from tests.support.servers import plain_file_server, write_files

MOST_STARTER_BYTES = 7.526e6  # before its first frame


@pytest.fixture(scope="module")
def quiet(new_module_page, tmp_path_factory):
    """A page whose app names nothing that it goes on to use, with its requests and its site."""
    folder = write_files(
        tmp_path_factory.mktemp("late"), {"app/main.py": "import numpy as np, pycollide as pc"}
    )
    assert main(["build", str(folder / "app"), "-o", str(folder / "site")]) == 0
    asked = []
    with plain_file_server(folder / "site", asked=asked) as url:
        page = boot(new_module_page(), url)
        page.at_start, page.site = [path for path, _ in asked], folder / "site"
        page.modules = run_python(page, "import sys; [*sys.modules]")
        yield page


def test_a_plain_app_gets_no_reader_and_no_more_of_numpy(quiet):
    packs = [path.split("/")[-1].rsplit("-", 1)[0] for path in quiet.at_start if "/packs/" in path]
    assert sorted(packs) == ["app", "numpy", "pycollide", "pyodide", "standard"]
    assert not {"numpy.random", "png", "pycollide.formats.tiled"} & set(quiet.modules)


@pytest.mark.parametrize("app", ["starter", "playground"])
def test_the_starter_and_the_playground_wait_for_no_late_file(page, tmp_path, app):
    game, asked = [str(tmp_path / "game")] if app == "starter" else [], []
    if game:
        assert main(["new", *game]) == 0
    assert main(["build", *game, "-o", str(tmp_path / "a" / "b c")]) == 0
    with plain_file_server(tmp_path, asked=asked) as url:
        boot(page, f"{url}a/b%20c/")
        assert [path for path, _ in asked if "-late-" in path] == []
        if game:
            sizes = "performance.getEntriesByType('resource').map(each => each.encodedBodySize)"
            assert 5e6 < sum(page.evaluate(sizes)) < MOST_STARTER_BYTES
        else:
            page.wait_for_function("window.playground?.stats().contacts > 0")
            uses_bytecode = """
                import importlib.machinery, sys
                compiled = []
                importlib.machinery.SourceFileLoader.source_to_code = lambda *_, **__: compiled.append(1)
                for name in ("asyncio.events", "numpy._core.numeric", "pycollide.world.world", "web.app"):
                    sys.modules[name].__loader__.get_code(name)
                not compiled
            """
            assert run_python(page, uses_bytecode) == bool(shutil.which("node"))


def test_a_late_file_that_cannot_be_had_is_an_error_that_passes(quiet):
    packs = quiet.site / "runtime" / "packs"
    moved = packs.rename(packs.with_name("away"))
    try:
        expect_errors(quiet, "404", r"Could not load /runtime/packs/standard-late-\w+\.bin \(HTTP 404\)")
        with pytest.raises(RuntimeError, match=r"OSError: .*Network unreachable: .*wsgiref"):
            run_python(quiet, "import wsgiref.util")
    finally:
        moved.rename(packs)
    assert run_python(quiet, "import wsgiref.util; wsgiref.util.is_hop_by_hop('connection')")


@pytest.mark.parametrize(
    "expression",
    [
        "np.random.default_rng(5).integers(0, 1000, 4)",
        "np.linalg.solve([[2, 1], [1, 3]], [4, 7]).round(9)",
        "np.linalg.eigvalsh([[2, 1], [1, 2]]).round(9)",
        "np.polyfit([0, 1, 2], [1, 3, 5], 1).round(9)",
        "abs(np.fft.rfft([1, 0, -1, 0])).round(9)",
        "np.ma.array([1, 2, 4], mask=[0, 1, 0]).sum()",
        "np.unique([3, 1, 3])",
        "np.median([1, 5, 2])",
        "__import__('importlib').import_module('stat' + 'istics').median([1, 2, 4])",
        "__import__('datetime').datetime.strptime('2001-02-03', '%Y-%m-%d').weekday()",
        "[*'ü€'.encode('cp1252')]",
        "__import__('sqlite3').connect(':memory:').execute('select 6 * 7').fetchone()[0]",
    ],
)
def test_what_the_app_never_named_works_as_on_the_desktop(quiet, expression):
    assert run_python(quiet, expression) == np.asarray(eval(expression)).tolist()


def test_each_reader_arrives_when_its_format_is_opened(quiet):
    picture = io.BytesIO()
    Image.new("RGBA", (3, 2), "red").save(picture, "PNG")
    code = f"""
        import pathlib, warnings
        pathlib.Path("a.png").write_bytes({picture.getvalue()!r})
        pathlib.Path("a.svg").write_text('<svg><style>a {{}}</style><path d="M0 0H4V5H0Z"/></svg>')
        with warnings.catch_warnings(action="ignore"):
            areas = [body.shape.area for name in ("a.png", "a.svg") for body in pc.load(name)]
        areas
    """
    assert run_python(quiet, code) == [6, 20]


def test_a_callback_may_run_during_a_late_download(quiet):
    """Firefox runs finalizers, which call Python, while a request blocks."""
    code = """
        from pyodide.code import run_js
        from pyodide.ffi import create_proxy
        calls = []
        run_js('''(callback) => {
            const { send } = XMLHttpRequest.prototype;
            XMLHttpRequest.prototype.send = function () {
                XMLHttpRequest.prototype.send = send;
                callback();
                send.call(this);
            };
        }''')(create_proxy(lambda: calls.append(1)))
        import numpy.ctypeslib, numpy.testing
        calls
    """
    assert run_python(quiet, code) == [1]


def test_a_program_may_write_over_a_file_that_has_not_arrived(quiet):
    code = """
        import pathlib
        folder = pathlib.Path(np.__file__).parent / "polynomial"
        (folder / "laguerre.py").write_text("mine")
        (folder / "laguerre.py").read_text(), "def hermval" in (folder / "hermite.py").read_text()
    """
    assert run_python(quiet, code) == ["mine", True]


def test_pyodide_knows_that_numpy_is_loaded(quiet):
    code = "import importlib.metadata, pyodide_js; await pyodide_js.loadPackage('numpy')"
    assert run_python(quiet, f"{code}; importlib.metadata.version('numpy')") == pins.NUMPY.version


def test_the_collector_that_rests_during_the_start_works_for_the_app(quiet):
    code = """
        import weakref
        class Ring: pass
        ring = Ring()
        ring.next, seen = ring, weakref.ref(ring)
        del ring
        kept = [[] for _ in range(100_000)]
        seen() is None
    """
    assert run_python(quiet, code)


@pytest.mark.skipif(not shutil.which("node"), reason="bytecode is made under Node")
def test_pyscripts_own_modules_come_compiled(quiet):
    code = """
        import importlib.util, pathlib, sys
        specs = [getattr(each, "__spec__", None) for name, each in sys.modules.items() if "pyscript" in name]
        paths = [pathlib.Path(spec.origin) for spec in specs if spec and spec.has_location]
        [
            pathlib.Path(importlib.util.cache_from_source(path)).read_bytes()[8:16]
            == importlib.util.source_hash(path.read_bytes())
            for path in paths
        ]
    """
    matches = run_python(quiet, code)
    assert len(matches) > 5 and all(matches)


def test_a_traceback_shows_the_librarys_lines(quiet):
    with pytest.raises(RuntimeError, match=r'pycollide/\S+", line \d+, in \w+\n +raise ValueError'):
        run_python(quiet, "pc.Circle(0, 0, -1)")


def test_every_file_of_the_standard_library_is_there_whole(quiet):
    stock = unpack(fetch(pins.PYODIDE)["python_stdlib.zip"])
    code = f"""
        import hashlib, os, pathlib
        root = pathlib.Path(os.__file__).parent
        [hashlib.sha256((root / name).read_bytes()).hexdigest() for name in {[*stock]}]
    """
    assert run_python(quiet, code) == [hashlib.sha256(data).hexdigest() for data in stock.values()]
