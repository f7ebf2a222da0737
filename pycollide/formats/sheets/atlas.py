"""Where a sheet's frames lie, read from JSON or laid out as a grid. No pixel is looked at here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pycollide._errors import broken
from pycollide.formats import limits
from pycollide.formats.reading import Reading, blame
from pycollide.formats.records import Record
from pycollide.formats.sheets.frames import DIRECTIONS, Cut, SliceKeys, round_of
from pycollide.formats.sheets.tags import Tagging, TagSpan, place_tags, stem_and_number
from pycollide.shapes import Shape
from pycollide.shapes.image import check_size

_USUAL_MILLISECONDS = 100  # Aseprite's own default
EXPORTER = "pycollide export"  # the "app" of a sheet that `export` wrote


class Tag(NamedTuple):
    """One round of frame indices, and how many steps through them are played; None is for ever."""

    order: list[int]
    steps: int | None = None


@dataclass
class Atlas:
    pictures: list[Record] = field(default_factory=list)  # each may state an "image" and a "size"
    cuts: list[Cut] = field(default_factory=list)
    tags: dict[str, Tag] = field(default_factory=dict)
    slices: dict[str, SliceKeys] = field(default_factory=dict)


def grid_atlas(
    name: str, size: tuple[int, int], frame: tuple[int, int], margin: int, spacing: int, reading: Reading
) -> Atlas:
    """Whole frames, row by row."""
    xs, ys = (range(margin, side - step + 1, step + spacing) for side, step in zip(size, frame, strict=True))
    sizes = f"the picture is {size[0]} x {size[1]} and a frame is {frame[0]} x {frame[1]}"
    if not xs or not ys:
        raise broken(name, f"{sizes}, so none fits")
    spare = size[0] - xs[-1] - frame[0], size[1] - ys[-1] - frame[1]
    if max(spare) > margin + spacing:
        advice = "check frame=, margin= and spacing="
        reading.warn(
            name, f"{sizes}, which leaves {spare[0]} columns and {spare[1]} rows of pixels; {advice}"
        )
    reading.spend(limits.FRAMES, len(xs) * len(ys), name)
    first = Cut("", name, 0, (0, 0), frame, False, (0, 0), frame, _USUAL_MILLISECONDS / 1000, (0.0, 0.0))
    corners = [(x, y) for y in ys for x in xs]
    cuts = [first._replace(name=str(index), corner=corner) for index, corner in enumerate(corners)]
    return Atlas([Record({}, name)], cuts)


def json_atlas(fields: dict[str, Any], name: str, reading: Reading) -> Atlas:
    root = Record(fields, name)
    meta, atlas = root.record("meta"), Atlas()
    # TexturePacker's export for Phaser lists pictures, each with its frames.
    pages = [(root, meta)] if "frames" in root else [(page, page) for page in root.records("textures")]
    for number, (page, picture) in enumerate(pages):
        reading.spend(limits.LINKED_FILES, 1, picture.place)
        atlas.pictures.append(picture)
        atlas.cuts += [_cut(label, entry, number, reading) for label, entry in _entries(page)]
    if not atlas.cuts:
        raise broken(name, "the sheet has no frames")
    if meta.items("related_multi_packs"):
        reading.warn(
            meta.place, "the sheet goes on in other files ('related_multi_packs'); load each of them"
        )

    lists = dict(_lists(root, atlas.cuts, reading))
    tagging = _tagging(meta, atlas.cuts, bool(lists), reading)
    atlas.cuts = [cut._replace(number=at) for cut, at in zip(atlas.cuts, tagging.numbers, strict=True)]
    for entry, found in zip(meta.records("frameTags"), tagging.tags, strict=True):
        if found and atlas.tags.setdefault(found[0], tag := _tag(entry, found[1])) is not tag:
            reading.warn(entry.place, f"a second animation named {found[0]!r:.60} is skipped")
    for label, listed in lists.items():
        # An export states each animation in both forms. The list holds even if the frames are reordered.
        stated = atlas.tags.get(label, listed)
        if len(stated.order) != len(listed.order):
            reading.warn(name, f"a second animation named {label!r:.60} is skipped")
        lists[label] = (
            stated._replace(order=listed.order) if len(stated.order) == len(listed.order) else stated
        )
    atlas.tags = lists | {label: tag for label, tag in atlas.tags.items() if label not in lists}
    runs = _numbered_runs(atlas.cuts)
    is_shuffled = any(run.order != sorted(run.order) for run in runs.values())
    counts_frames = atlas.tags.keys() - lists.keys() or (lists and meta.items("slices"))
    if is_shuffled and counts_frames and isinstance(fields.get("frames"), dict):
        cause = "the frames are not in the order of their numbers, so tags may pick the wrong ones"
        reading.warn(name, f"{cause}; export it as an array, or do not sort its keys")
    if not atlas.tags and meta.fields.get("app") != EXPORTER:
        atlas.tags = runs
    if tagging.sprites > 1 and meta.items("slices"):
        cause = "the file does not say which sprite a slice belongs to, so every sprite has them all"
        reading.warn(meta.place, f"{cause}; export each sprite as a sheet of its own")
    for entry in meta.records("slices"):
        label, keys = entry.text("name", None), _slice_keys(entry)
        if atlas.slices.setdefault(label, keys) is not keys:
            reading.warn(entry.place, f"a second slice named {label!r:.60} is skipped")
    return atlas


def _entries(page: Record) -> Iterator[tuple[str, Record]]:
    """Each frame and its name, from the hash form or the array form."""
    listed = page.fields.get("frames")
    if isinstance(listed, dict):
        return ((label, page.child(f"frames[{label!r:.60}]", entry)) for label, entry in listed.items())
    return ((entry.text("filename", str(index)), entry) for index, entry in enumerate(page.records("frames")))


def _sides(record: Record) -> tuple[int, int]:
    return record.whole("w"), record.whole("h")


def _cut(name: str, entry: Record, picture: int, reading: Reading) -> Cut:
    reading.spend(limits.FRAMES, 1, entry.place)
    if "frame" not in entry:
        raise broken(entry.place, "'frame' is missing; export JSON from Aseprite or TexturePacker")
    if "vertices" in entry:
        reading.warn(entry.place, "polygon packing lets neighbours into a frame; pack with rectangles")
    box, trim, is_turned = entry.record("frame"), entry.record("spriteSourceSize"), entry.flag("rotated")
    x, y, kept = box.whole("x"), box.whole("y"), _sides(box)
    offset = trim.whole("x", 0, -(2**31)), trim.whole("y", 0, -(2**31))
    stated = trim.whole("w", kept[0]), trim.whole("h", kept[1])
    padding, odd = divmod(kept[0] - stated[0], 2)
    if is_turned and stated == kept[::-1]:  # some packers give the sides as they lie in the picture
        kept = stated
    elif padding > 0 and not odd and kept[1] - stated[1] == 2 * padding:  # Aseprite's inner padding
        x, y, kept = x + padding, y + padding, stated

    reach = offset[0] + kept[0], offset[1] + kept[1]
    size = (
        _sides(entry.record("sourceSize")) if "sourceSize" in entry else (max(reach[0], 0), max(reach[1], 0))
    )
    if size == kept and min(offset) >= 0 and not entry.flag("trimmed", True):
        # TexturePacker's "crop, keep position": the frame is all that was kept, and its pivot has been moved.
        offset, reach = (0, 0), kept
    check_size(*size, entry.place)
    reading.spend(limits.FRAME_PIXELS, size[0] * size[1], entry.place)
    if min(offset) < 0 or reach[0] > size[0] or reach[1] > size[1]:
        reading.warn(entry.place, "the pixels that lie outside the frame's 'sourceSize' are cut off")

    milliseconds = entry.number("duration", _USUAL_MILLISECONDS)
    if milliseconds < 0.001:
        raise broken(entry.place, f"'duration' must be milliseconds above 0, not {milliseconds:g}")
    share = entry.record("pivot" if "pivot" in entry else "anchor")
    # Rounded, so that a pixel which was written as a share is that pixel again.
    pivot = round(share.number("x", 0) * size[0], 9), round(share.number("y", 0) * size[1], 9)
    if max(map(abs, pivot)) >= 2**32:
        raise broken(share.place, "a pivot is a share of the frame's size, such as 0.5, and this is far off")
    placing = picture, (x, y), kept, is_turned, offset, size
    return Cut(name, entry.place, *placing, milliseconds / 1000, pivot, _shapes(entry.record("shapes")))


def _shapes(listed: Record) -> dict[str, Shape]:
    shapes = {}
    for name, fields in listed.fields.items():
        place = listed.child(f"{name!r:.60}", fields).place
        try:
            with blame(place):
                shapes[name] = Shape.from_dict(fields)
        except TypeError as error:
            raise broken(place, str(error)) from None
    return shapes


def _tagging(meta: Record, cuts: list[Cut], has_lists: bool, reading: Reading) -> Tagging:
    spans = []
    for entry in meta.records("frameTags"):
        spans.append(TagSpan(entry.place, entry.text("name", None), entry.whole("from"), entry.whole("to")))
        reading.spend(limits.ANIMATION_STEPS, min(spans[-1].length, len(cuts)), entry.place)
    # Aseprite writes no lists, so a file that has them counts its tags through the whole sheet.
    return place_tags(spans, ["" if has_lists else cut.name for cut in cuts], reading)


def _tag(entry: Record, indices: Sequence[int]) -> Tag:
    """One of Aseprite's animations."""
    direction = entry.text("direction", "forward")
    if direction not in DIRECTIONS:
        raise broken(entry.place, f"'direction' must be one of {DIRECTIONS}, not {direction!r:.40}")
    order, passes = round_of(indices, direction), entry.whole("repeat", 0)
    # Each way of a ping-pong counts as a pass, and the frame at a turn is shown once.
    turns = passes - 1 if direction.startswith("pingpong") and len(indices) > 1 else 0
    return Tag(order, passes * len(indices) - turns if passes else None)


def _lists(root: Record, cuts: list[Cut], reading: Reading) -> Iterator[tuple[str, Tag]]:
    """The animations of TexturePacker's export for PixiJS, which list frames by name."""
    animations, indices = root.record("animations"), {cut.name: index for index, cut in enumerate(cuts)}
    for label in animations.fields:
        names = animations.items(label)
        reading.spend(limits.ANIMATION_STEPS, len(names), animations.place)
        for name in names:
            if not isinstance(name, str) or name not in indices:
                raise broken(animations.place, f"{label!r:.60} lists {name!r:.60}, which is not a frame")
        if not names:
            raise broken(animations.place, f"{label!r:.60} lists no frames")
        yield label, Tag([indices[name] for name in names])


def _numbered_runs(cuts: list[Cut]) -> dict[str, Tag]:
    """Frames named like "walk 1.png" and "walk 2.png" are the animation "walk"."""
    runs: dict[str, list[tuple[int, int]]] = {}
    for index, cut in enumerate(cuts):
        stem, number = stem_and_number(cut.name)
        if stem and number is not None:
            runs.setdefault(stem, []).append((number, index))
    return {stem: Tag([index for _, index in sorted(run)]) for stem, run in runs.items()}


def _slice_keys(entry: Record) -> SliceKeys:
    boxes: dict[int, tuple[float, ...]] = {}
    for key in entry.records("keys"):
        bounds = key.record("bounds")
        corner = bounds.whole("x", least=-(2**31)), bounds.whole("y", least=-(2**31))
        boxes[key.whole("frame")] = *corner, *_sides(bounds)
    starts = sorted(boxes)
    return SliceKeys(starts, [boxes[start] for start in starts])
