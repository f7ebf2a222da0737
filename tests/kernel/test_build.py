"""Compiling the kernel, loading it, and running it uncompiled."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from kernel_build.errors import BuildError
from kernel_build.modules import CHECKED, SHIPPED, build, module_path
from tests.support import busy_world
from tests.support.kernels import ANSWERS, tiny_kernel
from tests.support.servers import ROOT, write_files

CALL = """
import sys
from importlib.util import module_from_spec, spec_from_file_location
spec = spec_from_file_location("_compiled", sys.argv[1])
module = module_from_spec(spec)
spec.loader.exec_module(module)
print(module.answer(int(sys.argv[2])))
"""


def python(*arguments, kernel="compiled", cwd=ROOT):
    """What a new interpreter prints, errors included."""
    variables = os.environ | {"PYCOLLIDE_KERNEL": kernel, "PYTHONPATH": str(cwd)}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=cwd, env=variables, capture_output=True, text=True, timeout=300
    )
    return (done.stdout + done.stderr).strip()


def test_both_modules_are_compiled_again_only_when_needed(tmp_path, capsys):
    def compiles():
        build(SHIPPED, tmp_path)
        return "Compiling the kernel" in capsys.readouterr().err

    native, wasm = (module_path(target, tiny_kernel(tmp_path)) for target in SHIPPED)
    assert compiles()
    assert python("-c", CALL, native, "0") == "43.0"
    assert wasm.read_bytes().startswith(b"\0asm")

    tiny_kernel(tmp_path)  # newer files with the same content
    assert not compiles()

    tiny_kernel(tmp_path, ANSWERS.replace("10.0", "100.0"))
    assert compiles()
    assert python("-c", CALL, native, "0") == "403.0"

    wasm.unlink()
    assert compiles()
    assert wasm.exists()


def test_the_checked_module_raises_on_a_bad_index(tmp_path):
    [module] = build(CHECKED, tiny_kernel(tmp_path))
    assert python("-c", CALL, module, "0") == "43.0"
    assert "the kernel used index 1 of a list of 1" in python("-c", CALL, module, "1")


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("dot(points[index]", "dot(spots[index]", 11, "spots"),
        ("Vec(3.0, 4.0)", "Vec(3.0, 4.0, 5.0)", 10, "arguments"),
        ("list[Vec]()", "list[Vec]())", 9, "unmatched"),
        ("tiny.vectors", "tiny.vector", 4, "no module"),
        ("def answer", "def dot", 8, "also defined"),
    ],
)
def test_an_error_names_the_line_in_the_source_file(tmp_path, old, new, line, cause):
    with pytest.raises(BuildError) as raised:
        build(SHIPPED, tiny_kernel(tmp_path, ANSWERS.replace(old, new)))
    first = str(raised.value).splitlines()[0]
    assert first.startswith(f"{tmp_path / 'tiny' / 'answers.py'}:{line}: ")
    assert cause in first
    assert not (tmp_path / "compiled").exists()


@pytest.fixture
def uncompiled(tmp_path):
    """A folder that holds the package without its compiled modules."""
    left_out = shutil.ignore_patterns("compiled", "__pycache__")
    return shutil.copytree(ROOT / "pycollide", tmp_path / "pycollide", ignore=left_out).parent


@pytest.mark.parametrize(
    ("kernel", "cure"), [("compiled", "`python run.py compile`"), ("checked", "run.py compile --checked`")]
)
def test_a_missing_module_is_reported_with_the_cure(uncompiled, kernel, cure):
    output = python("-c", "import pycollide", kernel=kernel, cwd=uncompiled)
    assert "ImportError: pycollide's compiled kernel is missing" in output
    assert cure in output


def test_a_module_for_another_platform_is_reported_with_the_cure(uncompiled):
    native = module_path("native", uncompiled / "pycollide" / "_kernel")
    write_files(native.parent, {native.name: module_path("wasm").read_bytes()})
    output = python("-c", "import pycollide", cwd=uncompiled)
    assert "compiled kernel cannot be loaded here" in output
    assert "install pycollide again" in output


def test_a_site_is_not_built_without_the_module_for_the_browser(uncompiled):
    output = python("-m", "pycollide", "build", "-o", "site", kernel="source", cwd=uncompiled)
    assert "run `python run.py compile`" in output
    assert "Traceback" not in output
    assert not (uncompiled / "site").exists()


def test_an_unknown_build_is_refused():
    assert "must be one of compiled, checked, source" in python("-c", "import pycollide", kernel="fast")


def test_the_source_gives_the_same_bits_as_the_compiled_module(uncompiled):
    shutil.copy(busy_world.__file__, uncompiled)
    program = "import busy_world, json; print(json.dumps(busy_world.record(crowd=15, frames=20)))"
    output = python("-c", program, kernel="source", cwd=uncompiled)
    assert output.startswith("{"), output
    compiled = busy_world.record(crowd=15, frames=20)
    assert compiled["touches"] > 20
    assert busy_world.differences(compiled, json.loads(output))[:10] == []
