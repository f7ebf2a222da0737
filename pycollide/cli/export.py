"""`pycollide export FILE... --to FORMAT -o OUT`: hitboxes for another engine."""

import argparse
import math
import re
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pycollide._errors import FormatError, printable
from pycollide.cli.errors import CommandError
from pycollide.formats import FileInfo, FormatWarning, Sheet, export, inspect_file, load
from pycollide.formats.exports.entries import Names
from pycollide.formats.exports.output import is_export
from pycollide.formats.exports.saving import ENDINGS
from pycollide.formats.sheets.reader import SheetFile, SheetOptions
from pycollide.shapes import Mask
from pycollide.world import World

_PICTURES = (".png", ".gif", ".webp", ".jpg", ".jpeg", ".bmp", ".avif", ".tga", ".qoi")


def add_command(commands: "argparse._SubParsersAction[Any]") -> None:
    """Add `export`. Its parsed options have `run`, which takes them."""
    command = commands.add_parser("export", help="write hitboxes for another engine")
    command.add_argument("files", nargs="+", type=Path, metavar="FILE", help="or a folder of sprites")
    command.add_argument("--to", required=True, choices=ENDINGS, metavar="FORMAT", help=", ".join(ENDINGS))
    command.add_argument(
        "-o", "--output", required=True, metavar="OUT", help="a file; or a folder, for a file for each input"
    )
    command.add_argument(
        "--trace", type=_tolerance, metavar="TOLERANCE", help="trace pictures, within so many pixels"
    )
    command.add_argument("--frame", type=_frame, metavar="WxH", help="cut pictures into frames of this size")
    command.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    out = Path(options.output)
    is_folder = out.is_dir() or options.output.endswith(("/", "\\"))
    with warnings.catch_warnings():
        warnings.simplefilter("always", FormatWarning)
        warnings.showwarning = lambda message, *_, **__: _tell(f"warning: {message}")
        try:
            inputs = _inputs(options.files, out)
            names = Names()
            named = {names.take(path.stem): path for path in inputs}
            targets = {name: out / f"{name}{ENDINGS[options.to]}" if is_folder else out for name in named}
            _refuse_inputs(set(targets.values()), inputs)
            things: dict[Path, dict[str, Sheet | World]] = {}
            for number, (name, path) in enumerate(named.items(), 1):
                _tell(f"[{number}/{len(named)}] {path}")
                things.setdefault(targets[name], {})[name] = _read(path, inputs[path], options)
            (out if is_folder else out.parent).mkdir(parents=True, exist_ok=True)
            for target, thing in things.items():
                _, *pictures = export(thing, target, options.to)
                beside = f"{len(pictures):,} pictures" if len(pictures) > 1 else "".join(map(str, pictures))
                print(printable(f"Wrote {target}{beside and f', which uses {beside}'}"))
        except ValueError as error:
            raise CommandError(str(error)) from None


def _inputs(given: list[Path], out: Path) -> dict[Path, FileInfo]:
    """Less the pictures that a sheet among them already covers."""
    inputs: dict[Path, FileInfo] = {}
    for path in given:
        if path.is_dir():
            apart = None if path.resolve().is_relative_to(out.resolve()) else out.resolve()
            inputs |= dict(_in_folder(path, apart))
        else:
            inputs[path] = inspect_file(path)
    covered = {(path.parent / name).resolve() for path, info in inputs.items() for name in info.files}
    inputs = {path: info for path, info in inputs.items() if path.resolve() not in covered}
    if not inputs:
        raise CommandError(f"{given[0]} holds no picture and no sheet.")
    return inputs


def _in_folder(folder: Path, apart: Path | None) -> Iterator[tuple[Path, FileInfo]]:
    """Its pictures and sheets, less hidden ones, the pictures of exports, and the last output at `apart`."""
    for path in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if is_hidden or not path.is_file():
            continue
        if apart and (apart in path.resolve().parents or (path.resolve() == apart and is_export(path))):
            continue
        if path.suffix.lower() in _PICTURES and not is_export(path):
            yield path, FileInfo("sprite")
        elif path.suffix.lower() == ".json":
            try:
                if (info := inspect_file(path)).kind == "sheet":
                    yield path, info
            except FormatError as error:
                if not is_export(path):
                    _tell(f"warning: skipped {error}")


def _refuse_inputs(targets: set[Path], inputs: dict[Path, FileInfo]) -> None:
    read = {
        (path.parent / name).resolve() for path, info in inputs.items() for name in (path.name, *info.files)
    }
    for target in targets:
        if target.resolve() in read:
            raise CommandError(f"{target} is one of the inputs; export to another name.")


def _read(path: Path, info: FileInfo, options: argparse.Namespace) -> Sheet | World:
    """A picture's shape is named after its file. A sheet keeps its own, and is traced only if asked."""
    if info.kind not in ("sprite", "sheet"):
        world = load(path)
        for body in world if options.trace is not None else ():
            if isinstance(body.shape, Mask):
                body.shape = body.shape.outline(tolerance=options.trace)
        return world
    file = SheetFile.opened(
        path, SheetOptions(options.frame if info.kind == "sprite" else None, is_whole=True)
    )
    sheet = file.decoded()
    file.report_warnings()
    if not any(frame.mask.area or frame.shapes for frame in sheet):
        _tell(f"warning: {path.name}: no pixel is opaque enough, so it has no hitbox")
    if options.trace is None and any(frame.shapes for frame in sheet):
        return sheet
    name = Names(*{name for frame in sheet for name in frame.shapes}).take(path.stem)
    shapes = [
        frame.mask if options.trace is None else frame.mask.outline(tolerance=options.trace)
        for frame in sheet
    ]
    return sheet.with_shapes(
        {**frame.shapes, **({name: shape} if shape.area else {})}
        for frame, shape in zip(sheet, shapes, strict=True)
    )


def _tell(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def _tolerance(text: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or math.isinf(float(text)):
        raise argparse.ArgumentTypeError(f"must be a number of pixels such as 1.5, not {text!r}")
    return float(text)


def _frame(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"([1-9][0-9]{0,5})[xX]([1-9][0-9]{0,5})", text)):
        raise argparse.ArgumentTypeError(f"must be a width and a height such as 32x48, not {text!r}")
    return int(found[1]), int(found[2])
