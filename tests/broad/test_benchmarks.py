"""The benchmark's own arithmetic and guards, on made-up samples. Nothing is timed."""

import itertools
from xml.etree import ElementTree

import numpy as np
import pytest

from benchmarks.costs import SCENES
from benchmarks.engines import Disagreement, Ours, Peer, check_pairs
from benchmarks.report import Result, write_docs
from benchmarks.rows import ROWS
from benchmarks.run import TURN, Run
from benchmarks.scenes import mixed_scene


@pytest.mark.parametrize(
    ("row", "others", "verdict"),
    [
        ("mixed-10k", {"slow": [100], "fast": [15]}, ("0.70 of fast", "≤ 0.25: **missed**")),
        ("rays", {"Rapier SIMD": [21], "fast": [1]}, ("0.50 of Rapier SIMD", "≤ 0.67: met")),
        ("stars", {"before": [150]}, ("0.070 of before", "≤ 0.067: **missed**")),
        ("walkers", {}, ("", "≤ 4.17: **missed**")),
        ("worker", {"no worker": [38]}, ("0.50 of no worker (p95)", "≤ 0.8: met")),
        ("memory", {}, ("", "≤ 1,000: met")),
        ("start-slow", {}, ("", "")),
        ("step", {"fewer": [0.7]}, ("15.00 of fewer", "≤ 13: **missed**")),
    ],
)
def test_a_row_is_judged_by_its_target(row, others, verdict):
    result = Result(ROWS[row], {"pycollide": list(range(20, 0, -1)), **others}, [])
    assert result.summary("pycollide").startswith("10.5 / 19.0")
    assert result.verdict() == verdict


def test_writing_replaces_only_the_marked_part_of_the_page(tmp_path):
    page = tmp_path / "performance.md"
    page.write_text("before\n<!-- results -->\nstale\n<!-- end of results -->\nafter\n", encoding="utf-8")
    results = [Result(ROWS["rays"], {"pycollide": [1, 3], "Rapier SIMD": [4, 4]}, ["all agree"])]
    for _ in range(2):
        write_docs(page, results, ["Hardware: A & B"])
    text = page.read_text(encoding="utf-8")
    assert text.startswith("before\n") and text.endswith("after\n") and "stale" not in text
    assert text.count("0.50 of Rapier SIMD") == 1
    assert "Hardware: A & B" in ElementTree.parse(tmp_path / "performance.svg").getroot().itertext()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [(lambda pairs: pairs[1:], "overlap by"), (lambda pairs: np.vstack([pairs, [0, 99]]), "are apart by")],
)
def test_a_peer_that_loses_or_invents_a_pair_is_refused(spoil, message):
    run, scene = Run(), mixed_scene(100)
    faulty = Ours(run, scene)
    true_pairs = faulty.pairs
    faulty.pairs = lambda: spoil(true_pairs())
    with pytest.raises(Disagreement, match=message):
        check_pairs(run, scene, Ours(run, scene), {Peer("faulty", Ours): faulty})


def test_engines_are_timed_on_the_same_frames_after_the_warm_up():
    engines = {name: (float, itertools.count()) for name in "ab"}
    samples = Run().race(engines, 2 * TURN, warm_up=500)
    assert samples["a"] == samples["b"] == list(range(500, 500 + 2 * TURN))


@pytest.mark.parametrize("row", [name for name, row in ROWS.items() if row.measurement == "cost"])
def test_the_work_of_a_cost_row_meets_something(row):
    arguments = ROWS[row].arguments
    _, smaller = arguments["variants"].values()
    assert all(map(SCENES[arguments["scene"]](smaller), range(50)))
