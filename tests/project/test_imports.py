"""Imports run one way, and the playground keeps to the public interface."""

import ast
import graphlib
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from tests.support.servers import ROOT

LAYERS = ["_kernel", "broad", "outlines", "shapes", "narrow", "world", "drawing", "formats", "browser", "cli"]
PUBLIC = ["pycollide", "pycollide.broad", "pycollide.browser"]
BROWSER_ONLY = {"js", "pyodide", "pyodide_js", "pyscript"}


def imports(source, package):
    """The dotted name of everything that a module imports, at any depth of nesting."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else []
            yield from (".".join(filter(None, [*base, node.module, alias.name])) for alias in node.names)


def modules(folder):
    for path in sorted((ROOT / folder).rglob("*.py")):
        yield path.relative_to(ROOT), path.read_text(encoding="utf-8")


def rank(parts):
    """How far up a name inside the package is. The package itself imports everything up to `formats`."""
    if parts and parts[0] in LAYERS:
        return LAYERS.index(parts[0])
    if parts and parts[0].startswith("__main__"):
        return len(LAYERS)
    is_shared_helper = parts and parts[0].startswith("_") and not parts[0].startswith("__")
    return LAYERS.index("_kernel") + 0.5 if is_shared_helper else LAYERS.index("formats") + 0.5


def faults(parts, source):
    for name in imports(source, list(parts[:-1])):
        top, *rest = name.split(".")
        upward = top == "pycollide" and rank(rest) > rank(parts[1:])
        if upward or (top in BROWSER_ONLY and parts[1] != "browser"):
            yield name


def test_each_folder_imports_only_from_those_before_it():
    folders = {path.parent.name for path in (ROOT / "pycollide").glob("*/__init__.py")}
    assert folders == set(LAYERS)
    found = [
        (str(path), name) for path, source in modules("pycollide") for name in faults(path.parts, source)
    ]
    assert found == []


@pytest.mark.parametrize(
    "source",
    [
        "import pycollide.world",
        "from pycollide import narrow",
        "from pycollide import World",
        "import pycollide as pc",
        "def f():\n    from ..narrow.overlap import collide",
        "import js",
    ],
)
def test_the_check_catches_an_import_the_wrong_way(source):
    assert list(faults(("pycollide", "shapes", "mask.py"), source))


def what_runs(source):
    """The source without its `if TYPE_CHECKING:` blocks."""
    tree = ast.parse(source)
    tree.body = [node for node in tree.body if not ast.unparse(node).startswith("if TYPE_CHECKING:")]
    return ast.unparse(tree)


def circle_in(sources, looked_at=what_runs):
    """Some modules that import each other in a ring, or None. Imports inside a function count too."""
    files = {".".join(path.with_suffix("").parts).removesuffix(".__init__"): path for path in sources}

    def module_of(name):
        return name if name in files or not name else module_of(name.rpartition(".")[0])

    needs = {
        module: {module_of(name) for name in imports(looked_at(sources[path]), list(path.parts[:-1]))}
        for module, path in files.items()
    }
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


@pytest.mark.parametrize("layer", LAYERS)
def test_no_folder_has_an_import_circle(layer):
    assert circle_in(dict(modules(f"pycollide/{layer}"))) is None


def test_the_playground_has_no_import_circle_even_for_types():
    assert circle_in(dict(modules("web")), looked_at=str) is None


def test_only_the_playgrounds_page_and_canvas_need_a_browser():
    needing = {
        path.as_posix()
        for path, source in modules("web")
        for name in imports(what_runs(source), list(path.parts[:-1]))
        if name.split(".")[0] in BROWSER_ONLY or name.startswith(("pycollide.browser", "web.ui", "web.view"))
    }
    outside = {path for path in needing if not path.startswith(("web/ui/", "web/view/"))}
    assert outside == {"web/app.py", "web/main.py", "web/scenes/matter.py"}


def test_the_check_catches_a_circle():
    sources = {Path("top/a.py"): "from top.b import thing", Path("top/b.py"): "from top import c"}
    assert circle_in(sources | {Path("top/c.py"): "import json"}) is None
    assert circle_in(sources | {Path("top/c.py"): "def f():\n    from . import a"})
    assert circle_in(sources | {Path("top/c.py"): "if TYPE_CHECKING:\n    import top.a"}, looked_at=str)


def test_no_two_classes_share_a_name():
    places = defaultdict(list)
    for path, source in modules("pycollide"):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.ClassDef):
                places[node.name].append(path.as_posix())
    shared = {name: sorted(paths) for name, paths in places.items() if len(paths) > 1}
    # The kernel's struct and the class that users read it as.
    assert shared == {"Vec": ["pycollide/_kernel/math/vectors.py", "pycollide/_vectors.py"]}


def exported(module):
    tree = ast.parse(ROOT.joinpath(*module.split("."), "__init__.py").read_text(encoding="utf-8"))
    [names] = [node.value for node in tree.body if ast.unparse(node).startswith("__all__ =")]
    return {module, *(f"{module}.{name}" for name in ast.literal_eval(names))}


@pytest.mark.parametrize("folder", ["web", "examples", "pycollide/cli/starter"])
def test_apps_import_only_public_names(folder):
    public = set().union(*map(exported, PUBLIC))
    used = {(str(path), name) for path, source in modules(folder) for name in imports(source, [folder])}
    ours = {(path, name) for path, name in used if name.split(".")[0] == "pycollide"}
    assert ours
    assert {(path, name) for path, name in ours if name not in public} == set()


def test_importing_the_library_needs_numpy_alone():
    program = (
        "import sys, numpy; before = set(sys.modules); import pycollide;"
        "added = {name.split('.')[0] for name in set(sys.modules) - before} - {'cython_runtime'};"
        "print(*added - sys.stdlib_module_names - {'numpy'})"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True) == "pycollide\n"


def test_the_browser_module_says_where_it_works():
    with pytest.raises(ImportError, match="pycollide serve"):
        import pycollide.browser  # noqa: F401
