"""Parse the command line and run one command."""

import argparse
import contextlib
import io
import os
import sys
import time
import webbrowser
from pathlib import Path
from urllib.parse import quote

import pycollide as pc
from pycollide.cli import check, export, server
from pycollide.cli.errors import CommandError
from pycollide.cli.project import build, new
from pycollide.cli.site import BuiltSite, Site, app_site, is_built, playground_site

DEFAULT_PORT = 8420


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["serve", *arguments]
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.command == "build" and not (options.output or options.zip):
        parser.error("build needs -o DIR, --zip or both")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name in any script must print on any console
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if options.command == "check":
            return check.run(options.file, options.json, options.level)
        if options.command == "new":
            new(options.folder)
        elif options.command == "build":
            build(options.app, options.output, as_zip=options.zip)
        elif options.command == "export":
            export.run(options)
        else:
            _serve(options.target, options.port, open_browser=not options.no_open)
    except (CommandError, pc.FormatError) as error:
        print(f"pycollide: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        print(f"pycollide: {error.filename or 'error'}: {error.strerror or error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pycollide", description="2D collision detection. With no command, opens the playground."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    command = commands.add_parser("serve", help="open the playground, a file in it, your app or a built site")
    command.add_argument("target", nargs="?", type=Path, metavar="FILE_OR_APP")
    command.add_argument("--port", type=_port, default=DEFAULT_PORT, help="default %(default)s; 0 for any")
    command.add_argument("--no-open", action="store_true", help="do not open a browser")

    command = commands.add_parser("check", help="list a file's bodies, and which overlap")
    command.add_argument("file", type=Path, metavar="FILE")
    command.add_argument("--json", action="store_true", help="print JSON")
    command.add_argument(
        "--level", metavar="NAME", help="check one level of an LDtk project or a Tiled world"
    )

    command = commands.add_parser("new", help="write a small working game to start from")
    command.add_argument("folder", type=Path, metavar="DIR")

    command = commands.add_parser("build", help="write an app, or the playground, as a static site")
    command.add_argument("app", nargs="?", type=Path, metavar="APP")
    command.add_argument("-o", "--output", type=Path, metavar="DIR", help="the folder to write")
    command.add_argument(
        "--zip", action="store_true", help="write a zip for itch.io: DIR.zip, or else APP.zip"
    )
    export.add_command(commands)
    return parser


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 65536):
        raise argparse.ArgumentTypeError(f"must be a number from 0 to 65535, not {text!r}")
    return int(text)


def site_for(target: Path | None) -> tuple[Site | BuiltSite, str]:
    """The site that shows `target`, and the query to open it with."""
    if target is None:
        return playground_site(), ""
    if not target.exists():
        raise CommandError(f"{target} does not exist.")
    if target.is_dir() or target.name in ("main.py", "index.html"):
        folder = target if target.is_dir() else target.parent
        return BuiltSite(folder) if is_built(folder) else app_site(folder), ""

    known = _opened_files(target)

    def opened() -> dict[str, Path]:
        nonlocal known
        with contextlib.suppress(pc.FormatError, OSError):  # if an edit broke the file, the page says how
            known |= _opened_files(target)
        return known

    return playground_site(opened), f"?open={quote(next(iter(known)))}"


def _opened_files(file: Path) -> dict[str, Path]:
    """A file, then those that it refers to, by URL paths that keep their places relative to each other."""
    file = Path(os.path.abspath(file))
    info = pc.inspect_file(file)
    paths = [file, *(Path(os.path.normpath(file.parent / name)) for name in (*info.files, *info.pictures))]
    root = os.path.commonpath([path.parent for path in paths])
    return {f"opened/{path.relative_to(root).as_posix()}": path for path in paths}


def _serve(target: Path | None, port: int, *, open_browser: bool) -> None:
    site, query = site_for(target)
    running = server.start(site, port, reloads=True)
    with contextlib.closing(running), contextlib.suppress(KeyboardInterrupt):
        print(f"Serving {target or 'the playground'} at {running.url}{query}", flush=True)
        reloads = "The page reloads when you save a file. " if isinstance(site, Site) else ""
        print(f"{reloads}Press Ctrl+C to stop.", flush=True)
        if open_browser:
            webbrowser.open(running.url + query)
        while True:
            time.sleep(3600)
