"""Every test_core_*.py runs again inside Pyodide, where NumPy's default integers have 32 bits.

A long story gives the same bits there as here.
"""

import pytest

from pycollide.cli.archives import pack, unpack
from pycollide.cli.download import fetch
from pycollide.cli.pins import wheel
from pycollide.cli.site import files_in
from tests.support import busy_world
from tests.support.browser import boot, run_python
from tests.support.servers import ROOT, write_files

PYTEST = {
    "pytest-9.2.0": "07acdcf88ec174f907dc01af70bf52d49b014bbab03faeeade31c96b18c2e588",
    "pluggy-1.7.0": "7dd7b0d8832ba3cb632c306926ded123429211b83641b35dc5c41ad2d34f9bec",
    "iniconfig-2.3.1": "9121e2c1fdb355232495be3194c8dfe87ccc2d5dee45947b78e68f499790d7a7",
    "packaging-26.4": "81383611a09c1bc0b08b76e0fd5829d7c6824c65b27a6aee339da133f4233ea2",
    "pygments-2.21.1": "25abec17e464ad42ce80606a0f2f9d9097c59868e168ec41f28620c1d74f15e6",
}
CORE_MODULES = sorted(path.relative_to(ROOT).as_posix() for path in (ROOT / "tests").rglob("test_core_*.py"))

MAIN = """
import contextlib, io, js, pyodide_js
pyodide_js.unpackArchive(await (await js.fetch("tests.zip")).arrayBuffer(), "zip")
import numpy, pytest

def run(path):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        code = pytest.main([path, "-q", "--capture=sys", "-p", "no:faulthandler", "-p", "no:cacheprovider"])
    return int(code), output.getvalue()
"""


@pytest.fixture(scope="module")
def pyodide(new_module_page, serve, tmp_path_factory):
    files = {name: path.read_bytes() for name, path in files_in(ROOT / "tests", "tests/").items()}
    files["pyproject.toml"] = (ROOT / "pyproject.toml").read_bytes()
    files["test_failing.py"] = b"def test_failing():\n    assert 1 + 1 == 3"
    for name, digest in PYTEST.items():
        files |= unpack(*fetch(wheel(f"{name}-py3-none-any.whl", digest)).values())
    app = write_files(tmp_path_factory.mktemp("core"), {"main.py": MAIN, "tests.zip": pack(files)})
    return boot(new_module_page(), serve(app))


def test_it_is_32_bit_and_a_failure_there_is_seen_here(pyodide):
    assert run_python(pyodide, "numpy.arange(3).dtype.name") == "int32"
    code, output = run_python(pyodide, "run('test_failing.py')")
    assert code == 1
    assert "1 failed" in output
    assert CORE_MODULES


@pytest.mark.parametrize("path", CORE_MODULES)
def test_core_module(pyodide, path):
    code, output = run_python(pyodide, f"run({path!r})")
    assert code == 0, output
    assert "skipped" not in output.splitlines()[-1], output


def test_a_busy_world_gives_the_same_bits_as_in_cpython(pyodide):
    here = busy_world.record(crowd=240, frames=400)
    there = run_python(pyodide, "from tests.support.busy_world import record; record(crowd=240, frames=400)")
    assert here["touches"] > 200 * 400
    assert busy_world.differences(here, there)[:10] == []
