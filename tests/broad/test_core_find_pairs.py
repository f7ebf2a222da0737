import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pycollide.broad import find_pairs, partition
from tests.broad.scenes import METHODS, SCENES, around, scene, touch_table, true_pairs

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("name", SCENES)
def test_every_method_finds_the_true_pairs(name):
    for count in (0, 1, 2, 9, 70, 600):
        boxes = scene(name, count)
        boxes.flags.writeable = False
        expected = true_pairs(boxes)
        for method in METHODS:
            found = find_pairs(boxes, method)
            assert found.dtype == np.intp
            assert_array_equal(found, expected, f"{method}, {count} boxes")


@pytest.mark.parametrize("name", SCENES)
def test_the_octree_finds_the_true_pairs_in_three_dimensions(name):
    for count in (0, 1, 2, 400):
        boxes = scene(name, count, axes=3)
        assert_array_equal(find_pairs(boxes, "octree"), true_pairs(boxes))


@pytest.mark.parametrize("method", ["auto", "grid", "quadtree", "bvh", "sweep"])
def test_indices_past_what_32_bit_pair_keys_hold(method):
    # A shuffled chain of 35,000 rungs of two boxes each; only the two of a rung touch.
    count = 70_000
    place = np.random.default_rng(1).permutation(count)
    rung = place // 2
    boxes = around(np.stack([rung * 3.0 + place % 2, rung % 100 * 1.0], axis=1), 1)
    expected = np.sort(place.argsort().reshape(-1, 2), axis=1)
    assert_array_equal(find_pairs(boxes, method), expected[expected[:, 0].argsort()])


def test_a_large_sparse_grid_has_cell_numbers_past_32_bits():
    count = 100_000
    steps = np.arange(count) // 2 * 10.0 + np.arange(count) % 2
    steps[count // 2 :] += 1e12
    boxes = around(np.stack([steps, steps], axis=1), 1)
    assert_array_equal(find_pairs(boxes, "grid"), np.arange(count).reshape(-1, 2))


def test_two_thousand_boxes_on_one_spot_all_touch():
    assert_array_equal(find_pairs(scene("one spot", 2000)), np.stack(np.triu_indices(2000, 1), axis=1))


@pytest.mark.parametrize("method", METHODS)
def test_too_many_pairs_raise_an_error_that_names_the_limit(method):
    # Five billion pairs: more than a 32-bit count holds, and far more than memory does.
    with pytest.raises(ValueError, match="more than 5,000,000 pairs"):
        find_pairs(scene("one spot", 100_000), method)


def test_the_limit_counts_pairs_and_not_candidates():
    # Whichever axis is swept, 3,500 boxes overlap along it: six million candidates.
    steps, zeros = np.arange(1, 3501) * 2.0, np.zeros(3500)
    boxes = around(np.stack([np.append(steps, zeros), np.append(zeros, steps)], axis=1), 1)
    assert find_pairs(boxes, "sweep").shape == (0, 2)


@pytest.mark.parametrize("method", METHODS)
def test_boxes_may_be_lists_integers_or_strided(method):
    assert find_pairs([], method).shape == (0, 2)
    assert find_pairs([[0, 0, 1, 1], (1, 1, 2, 2), [3, 0, 4, 1]], method).tolist() == [[0, 1]]
    boxes = scene("even", 600).astype(np.float32)
    for view in (np.asfortranarray(boxes, np.float64), boxes[::-2]):
        assert_array_equal(find_pairs(view, method), true_pairs(view))


@pytest.mark.parametrize("function", [find_pairs, partition])
@pytest.mark.parametrize(
    ("boxes", "method", "error", "message"),
    [
        ([[0, 0, 1, 1]], "kd", ValueError, "one of 'auto', 'grid'.*not 'kd'"),
        ([[0, 0, 1, 1]], None, TypeError, "method must be one of"),
        ([0, 0, 1, 1], "auto", ValueError, r"shape \(n, 4\).*not \(4,\)"),
        (5, "auto", ValueError, r"shape \(n, 4\)"),
        ([[0, 0, 0, 1, 1, 1]], "grid", ValueError, 'take method="octree"'),
        ([[0, 0, 1, 1]], "octree", ValueError, r"shape \(n, 6\)"),
        ([[0, 0, 1, 1], [0, 0, 1]], "auto", ValueError, "regular array"),
        ([["a", 0, 1, 1]], "auto", TypeError, "must hold numbers"),
        ([[0, 0, 1, 1], [0, np.nan, 1, 1]], "auto", ValueError, r"boxes\[1, 1\] must be finite"),
        ([[0, 0, np.inf, 1]], "bvh", ValueError, r"boxes\[0, 2\] must be finite"),
        ([[0, 0, 1, 1], [0, 5, 1, 4]], "auto", ValueError, r"boxes\[1\].*y minimum is larger"),
    ],
)
def test_bad_input_is_named(function, boxes, method, error, message):
    with pytest.raises(error, match=message):
        function(boxes, method)


@pytest.mark.parametrize("name", SCENES)
def test_every_box_is_in_a_cell_of_the_partition(name):
    for count in (0, 1, 200):
        boxes = scene(name, count)
        for method in METHODS:
            cells = partition(boxes, method)
            assert cells.shape[1:] == (4,) and np.isfinite(cells).all()
            assert (cells[:, :2] <= cells[:, 2:]).all()
            rounding = np.abs(cells) * 1e-15 * [-1, -1, 1, 1]
            assert touch_table(boxes, cells + rounding).any(axis=1).all(), method


def test_grid_cells_are_distinct_equal_squares_that_each_hold_a_box():
    boxes = scene("even", 300)
    cells = partition(boxes, "grid")
    sides = cells[:, 2:] - cells[:, :2]
    assert np.allclose(sides, sides[0, 0]) and 15 < sides[0, 0] < 60
    assert len(np.unique(cells, axis=0)) == len(cells)
    assert touch_table(cells, boxes).any(axis=1).all()


@pytest.mark.parametrize(("method", "axes"), [("quadtree", 2), ("octree", 3)])
def test_tree_cells_are_repeated_halvings_of_the_root(method, axes):
    cells = partition(scene("even", 300, axes), method)
    sides = cells[:, axes:] - cells[:, :axes]
    depths = np.log2(sides[0, 0] / sides)
    assert np.allclose(depths, depths[:, :1].round()) and depths.max() >= 2
    steps = (cells[:, :axes] - cells[0, :axes]) / sides
    assert np.allclose(steps, steps.round())


def test_the_first_bvh_node_bounds_the_scene():
    boxes = scene("even", 300)
    nodes = partition(boxes, "bvh")
    assert nodes[0].tolist() == [*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)]
    assert len(nodes) == 38 + 5 + 1
