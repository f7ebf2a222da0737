"""Which frames of a sheet each of Aseprite's tags means.

Aseprite numbers a tag's frames within its own sprite, whatever the sheet holds. So where a sheet has
several sprites, split tags or one tag alone, only the frames' names tell where a tag's frames went.
"""

import operator
import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from pycollide._errors import broken
from pycollide.formats.reading import Reading

# Aseprite's own naming is "{title} ({layer}) #{tag} {frame}.{extension}", less the parts that do not apply.
_OWN_ENDING = re.compile(r"\.ase(?:prite)?\Z", re.IGNORECASE)
_LAYER_OR_TAG = re.compile(r" [(#]")
_NUMBERED = re.compile(r"(?<![0-9])([0-9]{1,9})\)?(?:\.[A-Za-z]\w{0,9})?\Z")


class TagSpan(NamedTuple):
    """A tag as the file states it."""

    place: str
    name: str
    first: int
    last: int

    @property
    def numbers(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def length(self) -> int:
        return max(self.last - self.first + 1, 0)


class Strip(NamedTuple):
    """Frames that follow one another in the sheet, and whose names differ only in a number."""

    stem: str
    title: str  # of the sprite; empty unless Aseprite's own naming gives it
    indices: range


class Placed(NamedTuple):
    """Where a tag's frames are in the sheet."""

    title: str
    indices: Sequence[int]


class Tagging(NamedTuple):
    tags: list[tuple[str, Sequence[int]] | None]  # each span's name and frames; None if it was not exported
    numbers: list[int]  # of each frame of the sheet, within its own sprite
    sprites: int


def stem_and_number(name: str) -> tuple[str, int | None]:
    """The frame "walk 2.png" is number 2 of "walk"."""
    if found := _NUMBERED.search(name):
        return name[: found.start()].rstrip(" _-./("), int(found[1])
    return _OWN_ENDING.sub("", name), None


def place_tags(spans: list[TagSpan], names: list[str], reading: Reading) -> Tagging:
    strips, numbers = _strips(names), list(range(len(names)))
    sprites: dict[str, Strip] = {}  # each with its first layer
    for strip in strips:
        sprites.setdefault(strip.title, strip)
    placed: list[Placed | None] | None = None
    if named := _named_strips(spans, strips):
        placed = _by_name(spans, named, len(names))
        for index, strip in named.items():
            if len(strip.indices) == spans[index].length:
                numbers[strip.indices.start : strip.indices.stop] = spans[index].numbers
    elif len(sprites) > 1 and "" not in sprites:
        placed = _by_sprite(spans, list(sprites.values()), reading)
        numbers = [number for strip in strips for number in range(len(strip.indices))]
    placed = placed or [Placed("", span.numbers) for span in spans]

    found = list(zip(spans, placed, strict=True))
    owners = Counter(name for name, _ in {(span.name, at.title) for span, at in found if at})
    for span, at in found:
        if at and not (at.indices and at.indices[-1] < len(names)):
            cause = f"the tag runs from frame {span.first} to {span.last}"
            advice = "export every frame, the empty ones too"
            raise broken(span.place, f"{cause}, but the frames are 0 to {len(names) - 1}; {advice}")
    tags = [
        (f"{at.title}/{span.name}" if owners[span.name] > 1 else span.name, at.indices) if at else None
        for span, at in found
    ]
    return Tagging(tags, numbers, len(sprites))


def _strips(names: list[str]) -> list[Strip]:
    strips, start = [], 0
    for stem, group in groupby(names, lambda name: stem_and_number(name)[0]):
        members = list(group)
        title = _LAYER_OR_TAG.split(stem, 1)[0] if _OWN_ENDING.search(members[0]) else ""
        strips.append(Strip(stem, title, range(start, start := start + len(members))))
    return strips


def _named_strips(spans: list[TagSpan], strips: list[Strip]) -> dict[int, Strip]:
    """By a span's index, the strip that bears its name: after a "#", or as a stem with as many frames."""
    waiting: dict[str, dict[str, Strip]] = {}  # by tag, then by sprite
    for strip in strips:
        if tag := strip.stem.partition(" #")[2] or ("" if strip.title else strip.stem.rstrip(":")):
            waiting.setdefault(tag, {}).setdefault(strip.title, strip)
    named = {}
    for index, span in enumerate(spans):
        first = next(iter(waiting.get(span.name, {}).values()), None)
        if first and (" #" in first.stem or len(first.indices) == span.length):
            named[index] = waiting[span.name].pop(first.title)
    return named


def _by_name(spans: list[TagSpan], named: dict[int, Strip], count: int) -> list[Placed | None]:
    """A tag with no strip of its own may lie within those of others, or may have been left out."""
    whole = {at: strip for at, strip in named.items() if len(strip.indices) == spans[at].length}
    index_of = {
        (strip.title, number): index
        for at, strip in whole.items()
        for number, index in zip(spans[at].numbers, strip.indices, strict=True)
    }
    is_in_place = all(number == index for (_, number), index in index_of.items())
    placed: list[Placed | None] = []
    title = next(iter(named.values())).title
    for at, span in enumerate(spans):
        strip = named.get(at)
        title = strip.title if strip else title
        known = [index_of[title, number] for number in span.numbers[:count] if (title, number) in index_of]
        if strip and (at in whole or not known):  # one that is short lacks its empty frames
            placed.append(Placed(title, strip.indices))
        elif known and len(known) == span.length:
            placed.append(Placed(title, known))
        else:
            placed.append(Placed(title, span.numbers) if is_in_place and span.last < count else None)
    return placed


def _by_sprite(spans: list[TagSpan], sprites: list[Strip], reading: Reading) -> list[Placed | None] | None:
    """None if the tags do not fit the sprites one by one, as when a tool has counted through the sheet.

    Tags are listed sprite by sprite, and each sprite's by their first frame, with the longer first.
    """
    blocks = [[span] for span in spans[:1]]
    for before, span in pairwise(spans):
        if (span.first, -span.last) <= (before.first, -before.last):
            blocks.append([])
        blocks[-1].append(span)
    lengths = [max(span.last for span in block) + 1 for block in blocks]
    owners: list[Strip] = []
    for fits in (operator.le, operator.eq):  # where several sprites have room, one that the tags fill
        earliest, latest = (_first_fits(lengths[::way], sprites[::way], fits)[::way] for way in (1, -1))
        if earliest and earliest == latest:
            owners = earliest
            break
    if not owners and (owners := _first_fits(lengths, sprites, operator.le)):
        cause = f"the file does not say which sprite a tag belongs to, so this one is {owners[0].title}'s"
        reading.warn(spans[0].place, f"{cause}; export with --split-tags")
    return [
        Placed(sprite.title, sprite.indices[span.first : span.last + 1])
        for block, sprite in zip(blocks, owners, strict=False)
        for span in block
    ] or None


def _first_fits(lengths: list[int], sprites: list[Strip], fits: Callable[[int, int], bool]) -> list[Strip]:
    """For each length the next sprite that fits it, or nothing if one finds none."""
    rest = iter(sprites)
    found = [next((each for each in rest if fits(length, len(each.indices))), None) for length in lengths]
    return [] if None in found else list(filter(None, found))
