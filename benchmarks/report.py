"""Results as a table and a chart, and their place in the docs."""

import math
import re
from dataclasses import dataclass
from html import escape
from pathlib import Path

from benchmarks.rows import Row
from benchmarks.run import OURS, Samples, mean

_RESULTS = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- end of results -->)", re.DOTALL)
_CHARTED = ("contacts", "rays", "pile", "game")  # the measurements that race other engines for whole frames
_COLUMN, _LINE = 440, 19  # the chart's column width and line height, in pixels


@dataclass(frozen=True)
class Result:
    row: Row
    samples: Samples
    notes: list[str]

    def figure(self, name: str, statistic: str) -> float:
        values = sorted(self.samples[name])
        return mean(values) if statistic == "mean" else values[math.ceil(0.95 * len(values)) - 1]

    @property
    def others(self) -> list[str]:
        return [name for name in self.samples if name != OURS]

    def ratio(self) -> str:
        """pycollide's figure divided by the lowest of the others'."""
        if not self.others:
            return ""
        statistic = self.row.statistic
        rival = min(self.others, key=lambda name: self.figure(name, statistic))
        value = self.figure(OURS, statistic) / self.figure(rival, statistic)
        return f"{value:.{2 if value >= 0.1 else 3}f} of {rival}" + (" (p95)" if statistic == "p95" else "")

    def summary(self, name: str) -> str:
        statistics = ("mean", "p95") if len(self.samples[name]) > 1 else ("mean",)
        return " / ".join(_number(self.figure(name, each)) for each in statistics) + f" {self.row.unit}"

    def cells(self) -> list[str]:
        others = "; ".join(f"{name}: {self.summary(name)}" for name in self.others)
        return [self.row.title, self.summary(OURS), others, self.ratio()]


def table(results: list[Result]) -> str:
    lines = [["Work", "pycollide, mean / p95", "Compared with, mean / p95", "Ratio"], ["---"] * 4]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines + [result.cells() for result in results])


def write_docs(page: Path, results: list[Result], setup: list[str]) -> None:
    """Replace the marked part of `page`, and write the chart to images/ beside it."""
    text = page.read_text(encoding="utf-8")
    if not _RESULTS.search(text):
        raise ValueError(f"{page} has no <!-- results --> and <!-- end of results --> lines")
    picture = page.parent / "images" / f"{page.stem}.svg"
    checks = "".join(f"| {each.row.title} | {'; '.join(each.notes)} |\n" for each in results if each.notes)
    parts = [
        f"![Bar chart of the rows that race other engines](images/{picture.name})\n",
        table(results),
        "".join(f"- {line}\n" for line in setup),
        f"| Work | Settings and checks in this run |\n| --- | --- |\n{checks}",
    ]
    picture.write_text(chart(results, setup), encoding="utf-8")
    page.write_text(_RESULTS.sub(lambda _: "\n" + "\n".join(parts) + "\n", text), encoding="utf-8")


def chart(results: list[Result], setup: list[str]) -> str:
    """A group of bars for each race, in two columns."""
    races = [result for result in results if result.row.measurement in _CHARTED]
    width, y = 2 * _COLUMN, 28
    legend = "Bars are means and ticks are 95th percentiles. Each group has its own scale. Shorter is faster."
    marks = [_text(16, y, legend, 'fill="#57606a"')]
    for first in range(0, len(races), 2):
        y += _LINE + 12
        pair = races[first : first + 2]
        for column, result in enumerate(pair):
            marks += _bars(result, column * _COLUMN, y)
        y += _LINE * max(len(result.samples) for result in pair)
    y += 14
    for fact in setup:
        y += 16
        marks.append(_text(16, y, fact, 'font-size="11" fill="#57606a"'))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" viewBox="0 0 {width} {y + 16}"',
            '  role="img" font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">',
            "<title>Times of pycollide and other engines</title>",
            '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
            *marks,
            "</svg>\n",
        ]
    )


def _bars(result: Result, x: float, y: float) -> list[str]:
    left, room = x + 110, 180
    marks = [_text(x + 16, y, result.row.title, 'font-weight="600"')]
    longest = max(result.figure(name, each) for name in result.samples for each in ("mean", "p95"))
    for name in result.samples:
        y += _LINE
        bar, tick = (result.figure(name, each) / longest * room for each in ("mean", "p95"))
        colour = "#2563eb" if name == OURS else "#afb8c1"
        marks += [
            _text(left - 8, y, name, 'text-anchor="end"'),
            f'<rect x="{left}" y="{y - 11}" width="{bar:.1f}" height="13" fill="{colour}"/>',
            f'<rect x="{left + tick - 1:.1f}" y="{y - 12}" width="1.5" height="15"/>',
            _text(left + max(bar, tick) + 8, y, result.summary(name)),
        ]
    return marks


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y}" {style}>{escape(words)}</text>'


def _number(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2 if value >= 1 else 3}f}"
