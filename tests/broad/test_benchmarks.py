"""The benchmark's own arithmetic and guards, on made-up samples. Nothing is timed."""

import itertools
from xml.etree import ElementTree

import numpy as np
import pytest

from benchmarks.costs import SCENES
from benchmarks.engines import Disagreement, Ours, Peer, check_pairs, compare
from benchmarks.report import Result, write_docs
from benchmarks.rows import ROWS
from benchmarks.run import TURN, Run
from benchmarks.scenes import mixed_scene


@pytest.mark.parametrize(
    ("row", "others", "ratio"),
    [
        ("mixed-10k", {"slow": [100], "fast": [15]}, "0.70 of fast"),
        ("hexagons", {"collision": [150]}, "0.070 of collision"),
        ("walkers", {}, ""),
        ("worker", {"no worker": [38]}, "0.50 of no worker (p95)"),
        ("step", {"fewer": [0.7]}, "15.00 of fewer"),
    ],
)
def test_a_ratio_is_against_the_fastest_other(row, others, ratio):
    result = Result(ROWS[row], {"pycollide": list(range(20, 0, -1)), **others}, [])
    assert result.summary("pycollide").startswith("10.5 / 19.0")
    assert result.ratio() == ratio


def test_writing_replaces_only_the_marked_part_of_the_page(tmp_path):
    page = tmp_path / "performance.md"
    (tmp_path / "images").mkdir()
    page.write_text("before\n<!-- results -->\nstale\n<!-- end of results -->\nafter\n", encoding="utf-8")
    results = [Result(ROWS["rays"], {"pycollide": [1, 3], "Rapier SIMD": [4, 4]}, ["all agree"])]
    for _ in range(2):
        write_docs(page, results, ["Hardware: A & B"])
    text = page.read_text(encoding="utf-8")
    assert text.startswith("before\n") and text.endswith("after\n") and "stale" not in text
    assert text.count("0.50 of Rapier SIMD") == 1
    assert "](images/performance.svg)" in text
    chart = ElementTree.parse(tmp_path / "images" / "performance.svg")
    assert {"Hardware: A & B", "Rapier SIMD"} <= set(chart.getroot().itertext())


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


def test_each_engine_keeps_its_own_best_race():
    times = {"a": [9, 1, 5], "b": [2, 7, 3]}
    engines = {name: (float, iter([0, 0, *np.repeat(each, TURN)])) for name, each in times.items()}
    assert Run().race(engines, TURN, races=3) == {"a": [1] * TURN, "b": [2] * TURN}


def test_the_trial_picks_the_fastest_way_to_run_a_peer():
    class Timed(Ours):
        def __init__(self, scene, milliseconds):
            super().__init__(Run(), scene)
            self.milliseconds = milliseconds

        def play(self, poses):
            super().play(poses)
            return self.milliseconds

        def close(self):
            del self.world

    run, peer = Run(quick=True), Peer("peer", Timed, {"slow": 3, "fast": 1, "middling": 2})
    assert compare(run, mixed_scene, 1000, [peer], TURN, races=1)["peer"] == [1] * TURN
    assert run.notes[0] == "peer with fast"


@pytest.mark.parametrize("row", [name for name, row in ROWS.items() if row.measurement == "cost"])
def test_the_work_of_a_cost_row_meets_something(row):
    arguments = ROWS[row].arguments
    _, smaller = arguments["variants"].values()
    assert all(map(SCENES[arguments["scene"]](smaller), range(50)))
