"""`new` and `build`: the commands that write files. Neither overwrites a file that it did not write."""

import contextlib
import html
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from pycollide._errors import printable
from pycollide.cli.archives import Files, sha256, write_file
from pycollide.cli.errors import CommandError
from pycollide.cli.itch import is_built_zip, limits_passed, zipped
from pycollide.cli.publishing.selection import Publication
from pycollide.cli.publishing.syntax import syntax_errors
from pycollide.cli.runtime.settings import SETTINGS
from pycollide.cli.site import BUILD_RECORD, STARTER, app_site, files_in, playground_site
from pycollide.cli.versions import with_versions


def new(folder: Path) -> None:
    files = {name: path.read_bytes() for name, path in files_in(STARTER).items()}
    title = html.escape(_name_of(folder)).encode(errors="replace")
    files["index.html"] = re.sub(
        rb"(?s)(?<=<title>).*?(?=</title>)", lambda _: title, files["index.html"], count=1
    )
    _refuse_overwriting(folder, files, ours=set())
    for name, data in files.items():
        write_file(folder / name, data)
    print(f"Wrote {', '.join(sorted(files))} to {folder}. To play:\n\n    pycollide serve {_quoted(folder)}")


def build(app: Path | None, output: Path | None, *, as_zip: bool = False) -> None:
    """Write the site to the folder `output`, to a zip beside it, or to a zip alone."""
    if app is None and Path("main.py").is_file():
        print("Building the playground. To build the app in this folder, run: pycollide build . -o DIR")
    site = app_site(app) if app else playground_site()
    folder, archive = output, None
    if output is None:
        archive = Path(f"{_name_of(app) if app else 'playground'}.zip")
    elif as_zip and output.suffix.lower() == ".zip":
        folder, archive = None, output
    elif as_zip:
        archive = Path(os.path.normpath(output / ".." / f"{_name_of(output)}.zip"))

    published = site.publication()
    if faults := [*syntax_errors(published), *published.faults]:
        raise CommandError(f"Nothing was written, because the game would not play:{_listed(faults)}")
    own = files_in(app) if app else site.sources()
    if folder and any(path.is_relative_to(folder.resolve()) for path in own.values()):
        raise CommandError(f"{folder} holds files of the app. Choose a folder of its own, such as -o site.")
    files = with_versions(site.everything())
    if archive:
        ours = {archive.name} if is_built_zip(archive, unedited=True) else set()
        _refuse_overwriting(archive.parent, {archive.name: (content := zipped(files))}, ours)
    _report(published)
    if folder:
        _write_site(folder, files)
    if archive:
        write_file(archive, content)
        print(
            f"Wrote {archive} ({len(files)} files, {len(content) / 1e6:.0f} MB). On itch.io, make an HTML "
            'project, upload this, and tick "This file will be played in the browser".'
        )
        for problem in limits_passed({name: len(data) for name, data in files.items()}):
            print(f"Warning: {problem}", file=sys.stderr)


def _report(published: Publication) -> None:
    if taken := [published.files[place] for place in published.moved.values()]:
        print(f"Included from outside the app's folder, as a level or sheet links to them:{_listed(taken)}")
    if published.left_out:
        print(f"Left out, as nothing shows that the game uses them:{_listed(_by_folder(published))}")
        print(f'If one may be public, add it at the top of {SETTINGS}: publish = ["NAME", "FOLDER/*.txt"]')
    for warning in published.warnings:
        print(f"Warning: {printable(warning)}", file=sys.stderr)


def _by_folder(published: Publication) -> list[str]:
    """What is left out. A folder of which nothing is published is one entry."""
    kept = {parent for name in published.files for parent in PurePosixPath(name).parents}
    entries: dict[PurePosixPath, list[str]] = {}
    for path in map(PurePosixPath, published.left_out):
        top = next((parent for parent in reversed(path.parents) if parent not in kept), path)
        entries.setdefault(top, []).append(str(path))
    return [
        line
        for top, names in entries.items()
        for line in (names if len(names) < 4 else [f"{top}/ ({len(names):,} files)"])
    ]


def _listed(lines: Iterable[object]) -> str:
    return "".join(f"\n    {printable(str(line))}" for line in lines)


def _write_site(output: Path, files: Files) -> None:
    files = files | {".nojekyll": b""}  # else GitHub Pages leaves out names that start with an underscore
    ours = _unchanged_since_last_build(output)
    _refuse_overwriting(output, files, ours={name for name, _ in ours})
    written = {(name, sha256(data)) for name, data in files.items()}
    _record(output, ours | written)  # first, so that an interrupted build can be run again
    for name in {name for name, _ in ours} - files.keys():
        (output / name).unlink()
        with contextlib.suppress(OSError):
            os.removedirs((output / name).parent)
    for name, data in files.items():
        if not _holds(output / name, data):  # an unchanged file keeps its date, by which browsers keep it
            write_file(output / name, data)
    _record(output, written)
    print(
        f"Built {len(files)} files ({sum(map(len, files.values())) / 1e6:.0f} MB) in {output}. "
        f"Upload the folder to any static host, or try it:\n\n"
        f"    pycollide serve {_quoted(output)}"
    )


def _unchanged_since_last_build(output: Path) -> set[tuple[str, str]]:
    """The name and hash of each file that is still as a build left it."""
    try:
        recorded = {
            (str(name), str(digest)) for name, digest in json.loads((output / BUILD_RECORD).read_bytes())
        }
    except (OSError, ValueError, TypeError):
        return set()
    root = output.resolve()
    return {
        (name, digest)
        for name, digest in recorded
        if (path := (output / name).resolve()).is_relative_to(root)
        and path.is_file()
        and digest in map(sha256, _with_any_line_ends(path.read_bytes()))
    }


def _with_any_line_ends(data: bytes) -> Iterator[bytes]:
    """Git's `autocrlf` changes them on the way in and out of a repository, which is no edit."""
    yield data
    yield (plain := data.replace(b"\r\n", b"\n"))
    yield plain.replace(b"\n", b"\r\n")


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data


def _record(output: Path, files: set[tuple[str, str]]) -> None:
    write_file(output / BUILD_RECORD, json.dumps(sorted(files)).encode())


def _refuse_overwriting(folder: Path, files: Files, ours: set[str]) -> None:
    """Raise unless every file can be written without loss."""
    taken = set()
    for name, data in files.items():
        path = folder / name
        taken |= {parent for parent in path.parents if os.path.lexists(parent) and not parent.is_dir()}
        if os.path.lexists(path) and name not in ours and not _holds(path, data):
            taken.add(path)
    if taken:
        listed = _listed(sorted(taken)[:10])
        raise CommandError(
            f"Nothing was written, because these files are yours and would be overwritten:{listed}\n"
            "Move them away, or choose another folder."
        )


def _name_of(folder: Path) -> str:
    return os.path.basename(os.path.abspath(folder)) or "game"


def _quoted(path: Path) -> str:
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(str(path))
