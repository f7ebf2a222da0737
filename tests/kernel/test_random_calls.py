"""Seeded random programs of public calls, with extreme and bad values among the ordinary ones.

They run in a process of their own, which prints each line before it runs it. So after a crash or a hang
the output is a script that repeats it. `python -m tests.kernel.test_random_calls 100 200` runs other seeds.
"""

import faulthandler
import math
import random
import re
import subprocess
import sys
import traceback
import warnings
from pathlib import Path

import numpy as np
import pytest

import pycollide as pc

CALLS = 150
SECONDS_FOR_A_HANG = 60

PRELUDE = """\
import copy, pickle
from math import inf, nan
import numpy as np
import pycollide as pc
from pycollide.broad import find_pairs, partition
world, other = pc.World(gravity=(0, 300)), pc.World()
stranger, strangers, foreign_saved = other.add(pc.Point(0, 0)), other.select(), other.snapshot()
b0 = b1 = b2 = b3 = b4 = b5 = world.add(pc.Circle(0, 0, 5))
tiles = world.add(pc.TileMap(np.tri(4, 5, dtype=int), 12), (-30, 10), kind="static")
mask = world.add(pc.Mask(np.tri(9, 12)), (10, -10), kind="static")
lift = world.add(pc.Rect(-15, 0, 30, 4), kind="kinematic")
batch, contacts = world.select(), world.detect()
joint, data = world.rope(b0, lift, (0, 0), (9, 9)), world.state()
saved, saved_text = world.snapshot(), world.to_json()"""

NOT_NUMBERS = ["nan", "inf", "-inf", "1e61", "10**400", "'1'", "[[[1]]]", "1j"]
HUGE_AND_TINY = ["1e60", "1e30", "1e15", "1e9", "1e-9", "1e-30", "1e-160", "1e-300", "5e-324", "0"]
SIGNED = HUGE_AND_TINY + [f"-{each}" for each in HUGE_AND_TINY]
NOT_POINTS = ["(1,)", "(1, 2, 3)", "'ab'", "5"]

SHAPES = [
    "pc.Point({x}, {x})",
    "pc.Circle({x}, {x}, {size})",
    "pc.Rect({x}, {x}, {length}, {length})",
    "pc.Segment({point}, {point})",
    "pc.Capsule({point}, {point}, {size})",
    "pc.Ellipse({x}, {x}, {size}, {size})",
    "pc.Polygon([(0, 0), ({length}, 0), (0, {length})], radius={amount})",
    "pc.Polygon([(-20, -20), (20, -20), (20, -5), (0, -5), (0, {length}), (-20, 30)])",
    "pc.Polygon([(-25, -25), (25, -25), (25, 25), (-25, 25)], [[(-9, -9), ({length}, -9), (0, 9)]])",
    "pc.Chain([{point}, (31, 0), {point}, {point}], closed={flag})",
    "pc.Compound([{shape}, {shape}])",
    "pc.Mask({grid}, origin={point})",
    "pc.Mask(np.tri(6, 7)).outline(tolerance={amount})",
    "pc.TileMap({grid}, {size})",
    "pc.TileMap({grid}, (8, {size}), shapes=dict([(2, pc.Circle(4, 4, {size})), (3, None)]))",
    "{real_shape}.transformed({point}, angle={angle})",
    "{real_shape}.transformed(scale=({scale}, {scale}))",
]
ODD_SHAPES = [
    "pc.Compound([])",
    "pc.Mask(np.zeros((3, 3)))",
    "pc.Mask(np.zeros((0, 0)))",
    "pc.TileMap([[0]], 8)",
    "pc.Rect(0, 0, 0, 0)",
    "pc.Capsule((1, 1), (1, 1), 0)",
    "pc.Polygon([{point}, {point}, {point}, {point}])",
    "pc.Polygon([(0, 0), (1, 1), (2, 2)])",
    "pc.Chain([(1, 1), (1, 1)])",
]
SETTINGS = {
    "angle": "{angle}", "velocity": "{speed}", "spin": "{angle}", "kind": "{kind}", "group": "{group}",
    "collides_with": "{groups}", "sensor": "{flag}", "enabled": "{flag}", "one_way": "{direction}",
    "mass": "{size}", "restitution": "{amount}", "friction": "{amount}", "gravity_scale": "{angle}",
    "rotates": "{flag}", "inertia": "{size}", "damping": "{amount}", "spin_damping": "{amount}",
    "surface_speed": "{x}", "smoothing": "{size}", "name": "{group}",
    "rolling_resistance": "{amount}", "center_of_mass": "{point}",
}  # fmt: skip


def numbers_between(low, high):
    """Whole ones are common, so that shapes often touch exactly."""
    return lambda rng: repr(rng.choice([max(low, round(value := rng.uniform(low, high))), round(value, 3)]))


def some_options(rng):
    names = rng.sample([name for name in SETTINGS if name not in ("angle", "velocity", "spin")], 4)
    return ", ".join(f"{name}={SETTINGS[name]}" for name in names)


def some_grid(rng):
    columns = rng.randint(1, 5)
    return repr([[1, *rng.choices(range(4), k=columns)] for _ in range(rng.randint(1, 5))])


# For each kind of value: the ordinary, the extreme (which a call may refuse), and the bad (which it must).
VALUES = {
    "x": (numbers_between(-25, 25), SIGNED, NOT_NUMBERS),
    "length": (numbers_between(1, 20), SIGNED, NOT_NUMBERS),
    "angle": (numbers_between(-4, 4), SIGNED, NOT_NUMBERS),
    "size": (numbers_between(1, 15), HUGE_AND_TINY, [*NOT_NUMBERS, "-1"]),
    "amount": (["0", "0.3", "1"], HUGE_AND_TINY, [*NOT_NUMBERS, "-1"]),
    "scale": (["1", "-1", "2", "0.5"], SIGNED, NOT_NUMBERS),
    "dt": (["0", "1 / 240", "1 / 60", "1 / 60", "0.5"], HUGE_AND_TINY, [*NOT_NUMBERS, "-1"]),
    "reach": (["inf", "30", "0"], [*HUGE_AND_TINY, "1e300", "10**400"], ["nan", "-1", "'1'"]),
    "point": (["({x}, {x})"], ["np.array([1, 2], np.float32)"], NOT_POINTS),
    "speed": (["{point}", "(900, {x})", "({x}, -4000)"], ["(1e60, 1e60)"], NOT_POINTS),
    "direction": (["(0, -1)", "(1, 0)", "({length}, {x})"], ["(5e-324, 0)", "(0, 0)"], NOT_POINTS),
    "box": (["(-40, -40, {length}, {length})"], ["(0, 0, 0, 0)", "(-1e60, -1, 1e60, 1)"], ["(1, 1, 0, 0)"]),
    "boxes": (["[{box}, {box}, {box}] * 20"], ["[]"], ["[(0, 0, 1)]"]),
    "grid": (some_grid, ["[[]]", "[[0]]", "[[2**40]]", "[[-1]]"], ["[1, 2]", "[[1], [1, 2]]", "None"]),
    "flag": (["True", "False"], ["np.True_"], ["'yes'", "2"]),
    "kind": (["'dynamic'", "'kinematic'", "'static'"], ["np.str_('static')"], ["'solid'", "0"]),
    "group": (["'default'", "'a'", "'b'"], ["''", "'\\ud800'"], ["5"]),
    "groups": (["None", "None", "{group}", "['default', {group}]"], ["[]"], ["5", "[5]"]),
    "method": ([repr(m) for m in ("auto", "grid", "quadtree", "bvh", "sweep", "brute")], ["'octree'"], ["0"]),
    "rule": (["'max'", "'min'", "'mean'", "'multiply'"], ["np.str_('max')"], ["'sum'"]),
    "shape": (SHAPES, ODD_SHAPES, ["5", "'circle'", "pc.Circle"]),
    "body": (["{own}"], ["tiles", "mask"], ["stranger", "0"]),
    "bodies": (["{own}", "batch[:2]", "[{own}, {own}]"], ["[]", "batch"], ["[b0, strangers]", "5"]),
    "side": (["None", "{group}", "{own}", "batch"], ["[]"], ["stranger", "5"]),
    "key": (["1:", "::-2"], ["0", "-1", "[0, 0]", "[]", "[True]"], ["10**6", "[-10**6]", "'a'", "0.5"]),
    "cell": (["0", "3", "-1", "1:3"], ["[0, 1]", "0:0"], ["99", "0.5"]),
    "limits": (["None", "(-1, {size})", "(0, 0)", "(-inf, {x})"], ["(1e60, 1e60)"], ["(1, 0)", "3"]),
    "strength": (["inf", "0", "300", "1e5"], HUGE_AND_TINY, ["nan", "-1", "'1'"]),
    "saved": (["saved"], ["saved"], ["foreign_saved", "None"]),
}  # fmt: skip
PARTS = {
    "own": ["b0", "b1", "b2", "b3", "b4", "b5", "lift"],
    "new": ["b0", "b1", "b2", "b3", "b4", "b5"],
    "real_shape": SHAPES,
    "options": some_options,
    "setting": [f"{name} = {value}" for name, value in SETTINGS.items()],
    "filter": ["", "", "groups={groups}", "exclude={bodies}"],
    "ends": ["{new}, {own}", "{body}, None", "{new}, {body}"],
    "joining": ["", "", "breaks_at={strength}, collide={flag}"],
    "turning": ["turn=0", "turn={angle}, pivot={point}", "turn={angle}, skip_start={flag}"],
}

LINES = [
    "result = {real_shape}",
    "result = pc.Shape.from_dict({real_shape}.to_dict()).convex_parts()",
    "result = pc.overlaps({shape}, {shape})",
    "result = pc.overlaps({shape}, {shape}, touching=False)",
    "result = pc.collide({shape}, {shape})",
    "result = pc.distance({shape}, {shape})",
    "result = pc.explain({shape}, {shape})",
    "result = pc.raycast({shape}, {point}, {direction}, {reach}, skip_start={flag})",
    "result = pc.sweep({shape}, {speed}, {shape}, {turning})",
    "result = find_pairs({boxes}, {method}), partition({boxes}, {method})",
    *["{new} = world.add({shape}, {point}, angle={angle}, velocity={speed}, spin={angle}, {options})"] * 4,
    *["{new} = world.add({shape}, {point}, rotates={flag}, friction={amount})"] * 2,
    "batch = world.add_many({shape}, [{point}, {point}, {point}], velocities={speed}, {options})",
    "batch = world.add_many([{shape}, {shape}], [{point}, {point}], angles=[0, {angle}], mass=[1, {size}])",
    "batch = world.add_walls({box})",
    "batch = world.select(region={box}, group={groups})",
    "result = world.find(name={group}, group={groups})",
    "result = world[{own}.id]",
    "world.remove({bodies})",
    "world.ignore({body}, {body}, {flag})",
    "joint = world.pin({ends}, {point}, {limits}, {angle}, {strength}, {joining})",
    "joint = world.weld({ends}, {joining})",
    "joint = world.slider({ends}, {direction}, {limits}, {x}, {strength}, {joining})",
    "joint = world.wheel({ends}, {direction}, {size}, {amount}, {limits}, {angle}, {strength}, {joining})",
    "joint = world.rod({ends}, {point}, {point}, {size}, {joining})",
    "joint = world.rope({ends}, {point}, {point}, {size}, {joining})",
    "joint = world.spring({ends}, {point}, {point}, {size}, {size}, {amount}, {joining})",
    "joint = world.grab({body}, {point}, {strength}); joint.target = 20, 30",
    "joint.breaks_at = {strength}",
    "world.remove(joint)",
    "result = world.joints, {own}.joints, joint",
    "world.set_pair({group}, {group}, blocks={flag}, friction={amount})",
    "world.sleep = {flag}",
    "world.max_push_speed = {strength}",
    "{own}.density = {size}",
    "data = world.state()",
    "world.set_state(data)",
    "world.gravity = {speed}",
    "world.broad_phase = {method}",
    "world.restitution_rule = {rule}",
    *["{own}.{setting}"] * 4,
    "mask.{setting}",
    "tiles.{setting}",
    "{own}.shape = {shape}",
    "{own}.position = {point}",
    "{own}.teleport({point}, {angle})",
    "{own}.apply_impulse({speed}, {point})",
    "lift.move_to({point}, {angle})",
    "result = {own}.placed, {own}.bounds",
    "result = mask.carve({shape})",
    "result = mask.fill({shape})",
    "result = tiles.cells({shape}), tiles.cells({own})",
    "tiles.tiles[{cell}, {cell}] = 0",
    "tiles.tiles[{cell}, {cell}] = 2",
    "batch.positions = {point}",
    "batch.velocities = {speed}",
    "batch.angles = {angle}",
    "batch.spins = {angle}",
    "batch.enabled = {flag}",
    "result = batch[{key}]",
    *["result = contacts = world.step({dt})"] * 8,
    "result = world.step({dt}, sweep={flag}), world.stats",
    "result = contacts = world.detect()",
    "result = world.detect(region={box}, events={flag})",
    "result = contacts.between({side}, {side}).ended, contacts.began, contacts.ended",
    "result = contacts[{key}]",
    "result = world.move_and_slide({body}, {speed}, {filter})",
    "result = world.move_and_slide({body}, {point}, up=None, push={groups})",
    "result = world.move_and_slide({body}, {point}, weight={size})",
    "result = world.move_and_slide({body}, {point}, up={direction}, max_slope={amount}, snap={size}, "
    "step_height={size}, push={groups}, slide_on_ceiling={flag})",
    "result = world.fits({body}), world.fits({body}, {shape}, {point})",
    "result = world.query({shape}, {filter})",
    "result = world.nearest({point}, {filter})",
    "result = world.pairs_within({size}, {filter})",
    "result = world.raycast({point}, {direction}, {reach}, skip_start={flag}, {filter})",
    "result = world.raycast_all({point}, {direction}, {reach}, skip_start={flag}, {filter})",
    "result = world.raycast_many([{point}, {point}], [{direction}, (0, 0)], {reach}, {filter})",
    "result = world.raycast_many({point}, [{direction}, {direction}], skip_start={flag})",
    "result = world.sweep({shape}, {speed}, {turning}, {filter})",
    "result = world.sweep_all({shape}, {speed}, {turning}, {filter})",
    "result = world.visible({point}, {size}, {angle}, {size}, {filter})",
    "result = world.partition()",
    "saved = world.snapshot()",
    "world.restore({saved})",
    "result = pc.World.from_json(world.to_json()).step({dt})",
    "result = pickle.loads(pickle.dumps(world)).detect(), copy.deepcopy(world).detect()",
]

# Ordinary values can be refused for these reasons, which depend on the world.
REFUSALS = ("has been removed", "must be two bodies", "is for a", "has no body with id")
REFUSALS += ("rotates=True", "only dynamic bodies", "needs an area", "other bodies or joints")


class Writer:
    """Fills in a line's values, and notes the worst kind among them."""

    ORDINARY, EXTREME, BAD = range(3)

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.share_of_extremes = (0, 0.04, 0.2)[seed % 3]
        self.worst = self.ORDINARY

    def line(self):
        self.worst = self.ORDINARY
        return self.filled(LINES)

    def filled(self, choices):
        return (choices(self.rng) if callable(choices) else self.rng.choice(choices)).format_map(self)

    def __getitem__(self, name):
        if name in PARTS:
            return self.filled(PARTS[name])
        luck = self.rng.random()
        kind = (
            self.BAD
            if luck < 0.01
            else self.EXTREME
            if luck < 0.01 + self.share_of_extremes
            else self.ORDINARY
        )
        self.worst = max(self.worst, kind)
        return self.filled(VALUES[name][kind])


def read_whole(value):
    """Reads all that a result offers, and fails on a NaN."""
    if isinstance(value, float | np.ndarray):
        assert np.asarray(value).dtype.kind != "f" or not np.isnan(value).any(), "a NaN"
    elif isinstance(value, pc.Shape):
        read_whole([value.bounds, value.area, value.centroid])
    elif isinstance(value, pc.Body):
        assert all(map(math.isfinite, [*value.position, *value.velocity, value.angle, value.spin])), "a NaN"
    elif isinstance(value, pc.Joint):
        read_whole([value.anchors, value.force, value.torque, value.angle, value.translation])
    elif isinstance(value, tuple | list):
        for item in value:
            read_whole(item)
    elif type(value).__module__.startswith("pycollide"):
        for name in dir(value):
            if not name.startswith("_") and name not in ("began", "ended", "cells"):
                read_whole(getattr(value, name))
        if isinstance(value, pc.Contacts):
            read_whole(list(value)[:4])
        if isinstance(value, pc.Contact) and pc.TileMap in (type(value.a.shape), type(value.b.shape)):
            read_whole(getattr(value, "cells", None))


def check_refusal(error):
    assert type(error) in (TypeError, ValueError, IndexError, KeyError) and str(error), "not a clear error"
    last = traceback.extract_tb(error.__traceback__)[-1].filename
    in_kernel = "_kernel" in last or last.endswith((".pyx", ".pxi"))
    assert type(error) is ValueError or not in_kernel, "a fault in the kernel"


def state_in(scene):
    """The broad phase changes no answer, so a snapshot leaves it out."""
    return re.sub(r' "broad_phase": .*\n', "", scene)


def run_line(line, names, may_refuse, must_refuse):
    """Whether the line was accepted."""
    world, names["result"] = names["world"], None
    before = world.to_json()
    try:
        exec(line, names)
    except Exception as error:
        check_refusal(error)
        assert may_refuse or any(reason in str(error) for reason in REFUSALS), "ordinary values were refused"
        assert world.to_json() == before, "a call that raised changed the world"
        return False
    assert not must_refuse, "a bad value was accepted"
    if line.startswith("saved ="):
        names["saved_text"] = before
    elif line.startswith("world.restore"):
        assert state_in(world.to_json()) == state_in(names["saved_text"]), "restore did not go back"
    read_whole([names["result"], names["batch"], list(world), world.joints])
    return True


def run_program(seed, show):
    writer, names, is_ordinary = Writer(seed), {}, True
    show(f"# seed {seed}\n{PRELUDE}")
    exec(PRELUDE, names)
    for _ in range(CALLS):
        show(line := writer.line())
        may_refuse = writer.worst != writer.ORDINARY or not is_ordinary
        if run_line(line, names, may_refuse, writer.worst == writer.BAD):
            is_ordinary &= writer.worst == writer.ORDINARY
        else:
            show("# refused")
    text = names["world"].to_json()
    assert pc.World.from_json(text).to_json() == text, "the scene does not open as it was saved"


@pytest.mark.parametrize("first", range(0, 18, 6))
def test_random_calls_answer_or_refuse_cleanly(first):
    command = [sys.executable, "-m", __name__, str(first), str(first + 6)]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[done.stdout.rfind("# seed") :] + done.stderr
    assert 0 < done.stdout.count("# refused") < 6 * CALLS / 3


if __name__ == "__main__":
    warnings.simplefilter("error")
    faulthandler.enable()
    for seed in range(int(sys.argv[1]), int(sys.argv[2])):
        faulthandler.dump_traceback_later(SECONDS_FOR_A_HANG, exit=True)
        run_program(seed, lambda text: print(text, flush=True))
