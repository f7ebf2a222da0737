"""`new` and `build` write what they should, and never over anything else."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from pycollide.cli import pins, project
from pycollide.cli.archives import sha256, unpack
from pycollide.cli.download import fetch
from pycollide.cli.main import main
from pycollide.cli.site import BUILD_RECORD, STARTER, files_in
from tests.support.servers import write_files

# By PyScript's version: the packages that the source maps of the pinned files name.
IN_PYSCRIPT = {
    "0.7.31": """
        @webreflection/fetch @webreflection/idb-map @webreflection/utils add-promise-listener basic-devtools
        codedent coincident html-escaper next-resolver plain-tag polyscript reflected-ffi sticky-module
        to-json-callback type-checked-collections weak-id
    """
}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_files(tmp_path, {"app/main.py": "x = 1", "app/art/old.css": "old"})


def test_new_writes_a_game_beside_other_files(here):
    write_files(here, {"my game/notes.txt": "mine"})
    assert main(["new", "my game"]) == 0
    files = contents(here / "my game")
    assert files.keys() == {"main.py", "index.html", "notes.txt", *files_in(STARTER)}
    assert files["notes.txt"] == b"mine"
    assert b"create_proxy" not in files["main.py"]


@pytest.mark.parametrize(
    ("folder", "title"), [("games/Étoile 2/", "Étoile 2"), (".", "here"), ("a/../b", "b")]
)
def test_a_new_page_has_its_folders_name_as_its_title(here, monkeypatch, folder, title):
    (here / "here" / "a").mkdir(parents=True)
    monkeypatch.chdir("here")
    assert main(["new", folder]) == 0
    assert f"<title>{title}</title>" in Path(folder, "index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("folder", ["app", "app/main.py", "app/main.py/below"])
def test_new_writes_nothing_if_a_file_is_in_the_way(here, capsys, folder):
    before = contents(here)
    assert main(["new", folder]) == 1
    assert "main.py" in capsys.readouterr().err
    assert contents(here) == before


def test_a_site_has_a_licence_for_everything_in_it(here):
    assert main(["build", "app", "-o", "site"]) == 0
    licensed = {path.name for path in (here / "site" / "licenses").iterdir() if path.is_dir()}
    runtime = {"pycollide", "pyodide", "python", "pyscript", "numpy", "matter-js"}
    assert licensed == runtime | {"pypng", "svg_path", "tinycss2", "webencodings"}


def test_a_site_has_only_the_browsers_part_of_the_kernel(here):
    assert main(["build", "app", "-o", "site"]) == 0
    library = unpack((here / "site" / "runtime" / "pycollide.zip").read_bytes())
    kernel = [name for name in library if "/_kernel/" in name and not name.endswith(".pyc")]
    assert [name.removeprefix("pycollide/_kernel/") for name in kernel] == [
        "__init__.py",
        "compiled/wasm/_compiled.abi3.so",
        "loader.py",
    ]


def test_a_site_has_a_notice_for_each_library_in_pyodides_webassembly(here):
    assert main(["build", "app", "-o", "site"]) == 0
    files = contents(here / "site")
    headings = files["licenses/pyodide/LIBRARIES.txt"].decode().splitlines()
    symbols = {
        "bzip2": b"BZ2_bzCompress",
        "expat": b"XML_ParserCreate",
        "HACL*": b"Hacl_Hash",
        "hiwire": b"hiwire_incref",
        "libffi": b"ffi_call",
        "liblzma": b"lzma_code",
        "SQLite": b"sqlite3_open",
        "zlib": b"inflateInit_",
        "Zstandard": b"ZSTD_compress",
    }
    for library, symbol in symbols.items():
        assert symbol in fetch(pins.PYODIDE)["pyodide.asm.wasm"], library
        assert library in headings
    assert re.search(r"hiwire\n=+\n\n.*Mozilla Public License", "\n".join(headings))


def test_a_site_has_the_notices_of_what_is_inside_pyscript_and_the_kernel(here):
    assert main(["build", "app", "-o", "site"]) == 0
    licenses = here / "site" / "licenses"
    notices = (licenses / "pyscript" / "LIBRARIES.txt").read_text(encoding="utf-8")
    assert set(IN_PYSCRIPT[pins.PYSCRIPT.version].split()) - set(notices.splitlines()) == set()
    assert "Andrea Giammarchi" in notices
    assert "Permission is hereby granted" in notices and "Permission to use, copy" in notices
    kernel = (licenses / "pycollide" / "KERNEL.txt").read_text(encoding="utf-8").splitlines()
    assert {"Cython", "Python", "Zig", "musl, through wasi-libc"} <= set(kernel)


def test_building_again_updates_its_own_files_and_keeps_yours(here):
    assert main(["build", "app", "-o", "site"]) == 0
    write_files(here, {"site/CNAME": "mine", "app/main.py": "x = 2"})
    (here / "app/art/old.css").unlink()
    assert main(["build", "app", "-o", "site"]) == 0
    files = contents(here / "site")
    assert unpack(files["runtime/app.zip"]) == {"main.py": b"x = 2"}
    assert files["CNAME"] == b"mine"
    assert not (here / "site/art").exists()


@pytest.mark.parametrize("built_before", [False, True])
def test_build_writes_nothing_over_a_file_that_you_wrote_or_edited(here, capsys, built_before):
    if built_before:
        assert main(["build", "app", "-o", "site"]) == 0
    write_files(here, {"site/index.html": "mine", "app/main.py": "x = 2"})
    before = contents(here)
    assert main(["build", "app", "-o", "site"]) == 1
    assert "index.html" in capsys.readouterr().err
    assert contents(here) == before


@pytest.mark.parametrize("output", ["app", ".", "app/art"])
def test_build_keeps_out_of_the_apps_own_files(here, output):
    before = contents(here)
    assert main(["build", "app", "-o", output]) == 1
    assert contents(here) == before


def test_a_site_inside_the_app_is_not_built_into_itself(here):
    assert main(["build", "app", "-o", "app/site"]) == 0
    first = contents(here)
    assert main(["build", "app", "-o", "app/site"]) == 0
    assert contents(here) == first


def test_an_interrupted_build_can_be_run_again(here, monkeypatch):
    write = project.write_file

    def interrupted(path, data):
        if path.name == "loader.js":
            raise KeyboardInterrupt
        write(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(project, "write_file", interrupted)
        assert main(["build", "app", "-o", "site"]) == 130
    write_files(here, {"app/main.py": "x = 2"})
    assert main(["build", "app", "-o", "site"]) == 0
    assert (here / "site/main.py").read_text() == "x = 2"


def test_a_record_cannot_make_build_delete_outside_the_site(here):
    write_files(here, {f"site/{BUILD_RECORD}": json.dumps([["../app/art/old.css", sha256(b"old")]])})
    assert main(["build", "app", "-o", "site"]) == 0
    assert (here / "app/art/old.css").read_text() == "old"


def test_building_again_leaves_unchanged_files_with_their_dates(here):
    assert main(["build", "app", "-o", "site"]) == 0
    dates = {path: path.stat().st_mtime_ns for path in (here / "site").rglob("*") if path.is_file()}
    write_files(here, {"app/main.py": "x = 2"})
    assert main(["build", "app", "-o", "site"]) == 0
    touched = {path.name for path, date in dates.items() if path.exists() and path.stat().st_mtime_ns != date}
    assert touched == {"main.py", "site.json", "app.zip", BUILD_RECORD}


@pytest.mark.parametrize(("line_end", "cloned_with"), [("\n", "true"), ("\r\n", "input")])
def test_a_site_that_git_gave_other_line_ends_can_be_built_again(
    here, monkeypatch, capsys, line_end, cloned_with
):
    write_files(here, {"app/main.py": f"x = 1{line_end}", "app/art/old.css": f"old{line_end}"})
    assert main(["build", "app", "-o", "docs"]) == 0
    built = contents(here / "docs")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.test", "-c", "commit.gpgsign=false"]
    git += ["-c", "core.compression=0", "-c", f"core.autocrlf={cloned_with}"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Publish"], ["clone", ".", "clone"]):
        subprocess.run([*git, *step], check=True, capture_output=True)
    monkeypatch.chdir("clone")
    changed = {name for name, data in contents(Path("docs")).items() if data != built[name]}
    assert "main.py" in changed
    assert not [name for name in changed if name.endswith((".bin", ".zip"))]

    write_files(Path(), {"app/main.py": "x = 2"})
    Path("app/art/old.css").unlink()
    assert main(["build", "app", "-o", "docs"]) == 0
    assert Path("docs/main.py").read_text() == "x = 2"
    assert not Path("docs/art").exists()
