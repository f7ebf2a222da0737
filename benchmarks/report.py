"""Results as a table and a chart, and their place in the docs."""

import math
import re
from dataclasses import dataclass
from html import escape
from pathlib import Path

from benchmarks.rows import Row
from benchmarks.run import OURS, Samples, mean

_RESULTS = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- end of results -->)", re.DOTALL)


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

    @property
    def statistic(self) -> str:
        return self.row.target.statistic if self.row.target else "mean"

    def verdict(self) -> tuple[str, str]:
        """The ratio that the target is about, and how it stands."""
        target = self.row.target
        if target is None:
            return "", ""
        value = self.figure(OURS, self.statistic)
        ratio = ""
        if self.others:
            rival = target.against or min(self.others, key=lambda name: self.figure(name, self.statistic))
            value /= self.figure(rival, self.statistic)
            ratio = f"{_ratio(value)} of {rival}" + (" (p95)" if self.statistic == "p95" else "")
        return (
            ratio,
            f"≤ {float(_ratio(target.limit)):,g}: {'met' if value <= target.limit else '**missed**'}",
        )

    def summary(self, name: str) -> str:
        statistics = ("mean", "p95") if len(self.samples[name]) > 1 else ("mean",)
        return " / ".join(_number(self.figure(name, each)) for each in statistics) + f" {self.row.unit}"

    def cells(self) -> list[str]:
        others = "; ".join(f"{name}: {self.summary(name)}" for name in self.others)
        return [self.row.title, self.summary(OURS), others, *self.verdict()]


def table(results: list[Result]) -> str:
    lines = [["Work", "pycollide, mean / p95", "Compared with, mean / p95", "Ratio", "Target"], ["---"] * 5]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines + [result.cells() for result in results])


def write_docs(page: Path, results: list[Result], setup: list[str]) -> None:
    """Replace the marked part of `page`, and write the chart beside it."""
    text = page.read_text(encoding="utf-8")
    if not _RESULTS.search(text):
        raise ValueError(f"{page} has no <!-- results --> and <!-- end of results --> lines")
    picture = page.with_suffix(".svg")
    checks = "".join(f"| {each.row.title} | {'; '.join(each.notes)} |\n" for each in results if each.notes)
    parts = [
        f"![Bar chart of the times in the table below]({picture.name})\n",
        table(results),
        "".join(f"- {line}\n" for line in setup),
        f"| Work | Settings and checks in this run |\n| --- | --- |\n{checks}",
    ]
    picture.write_text(chart(results, setup), encoding="utf-8")
    page.write_text(_RESULTS.sub(lambda _: "\n" + "\n".join(parts) + "\n", text), encoding="utf-8")


def chart(results: list[Result], setup: list[str]) -> str:
    """A group of bars for each comparison, each group to its own scale."""
    width, bar_left, bar_width, line = 760, 130, 480, 19
    y = 30
    marks = [
        _text(16, y, "Bars are means and ticks are 95th percentiles. Shorter is faster.", 'fill="#57606a"')
    ]
    for result in (each for each in results if each.others):
        y += line + 12
        marks.append(_text(16, y, result.row.title, 'font-weight="600"'))
        longest = max(result.figure(name, each) for name in result.samples for each in ("mean", "p95"))
        for name in result.samples:
            y += line
            bar, tick = (result.figure(name, each) / longest * bar_width for each in ("mean", "p95"))
            colour = "#2563eb" if name == OURS else "#afb8c1"
            marks += [
                _text(bar_left - 8, y, name, 'text-anchor="end"'),
                f'<rect x="{bar_left}" y="{y - 11}" width="{bar:.1f}" height="13" fill="{colour}"/>',
                f'<rect x="{bar_left + tick - 1:.1f}" y="{y - 12}" width="1.5" height="15"/>',
                _text(bar_left + max(bar, tick) + 8, y, result.summary(name)),
            ]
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


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y}" {style}>{escape(words)}</text>'


def _ratio(value: float) -> str:
    return f"{value:.{2 if value >= 0.1 else 3}f}"


def _number(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2 if value >= 1 else 3}f}"
