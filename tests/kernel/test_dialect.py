"""What the translator accepts means the same compiled as in Python, and it refuses the rest by its line."""

import math
import random
import signal
import struct
import textwrap
from importlib.util import module_from_spec, spec_from_file_location

import pytest

from kernel_build import compilers
from kernel_build.borrowing import Borrowing, replaced_attributes
from kernel_build.c_rewrites import rewritten
from kernel_build.errors import BuildError
from kernel_build.inference import Inference
from kernel_build.modules import build
from kernel_build.sources import Definitions
from kernel_build.translate import translate
from tests.support.kernels import tiny_kernel
from tests.support.servers import write_files

SAMPLER = """\
from typing import Any, NamedTuple

from pycollide._kernel.dialect import Int64, Lanes, check_signals, cold, exported
from pycollide._kernel.dialect import both_at_most, first_lane, second_lane, where_less


class Pair(NamedTuple):
    low: float
    high: float


def unpacked(thing: Any) -> float:
    first, second = thing
    return 1.0


def converted(thing: Any) -> Pair:
    return Pair(thing, 0.0)


def added(thing: Any) -> int:
    return 1 if thing + 1 else 0


def searched(thing: Any) -> bool:
    return 1 in thing


def tested(thing: Any) -> None:
    if thing:
        return


def attribute(thing: Any) -> Int64:
    return Int64(thing.real)


def doubled(thing: Any) -> Lanes:
    return Lanes(thing, thing)


def relayed(way: int, thing: Any) -> float:
    if way == 0:
        return unpacked(thing)
    if way == 1:
        return converted(thing).low
    if way == 2:
        return added(thing)
    if way == 3:
        return searched(thing)
    if way == 4:
        return attribute(thing)
    if way == 5:
        return first_lane(doubled(thing))
    tested(thing)
    return 0.0


@exported
def touch(way: int, thing: Any) -> float:
    return relayed(way, thing)


def halved(pair: Pair, items: list[Pair], unused: Any) -> float:
    return (pair.low + items[0].high) / 2


@exported
def shifted(by: int) -> Any:
    inferred, wide = 1, Int64(1)
    return inferred << by, (1 if by else 2) << by, min(by + 1, 1) << by, wide << by


@exported
def in_lanes(x: float, y: float, z: float) -> Any:
    rows, b = list[Lanes](), Lanes(y, z)
    rows.append(Lanes(x, y))
    mixed = rows[0] * b + Lanes(z, x)
    mixed -= -rows[0] / Lanes(3.0, -7.0)
    chosen = where_less(rows[0], b, mixed, -b)
    return first_lane(mixed), second_lane(mixed), first_lane(chosen), second_lane(chosen)


def spin() -> None:
    for _ in range(2000000000):
        check_signals()


@exported
def wait() -> None:
    spin()


class Switch(NamedTuple):
    is_on: bool


@exported
def count_flags(times: int) -> Any:
    switch, flags, fields, items = Switch(times > 0), list[bool](), 0, 0
    flags.append(times > 0)
    for _ in range(times):
        fields, items = fields + (switch.is_on | switch.is_on), items + (flags[0] & flags[0])
    return fields, items, switch.is_on, both_at_most(Lanes(1.0, times), Lanes(1.0, 5.0))


class Shelf:
    kept: list[float]
    swapped: list[float]

    def __init__(self) -> None:
        self.kept, self.swapped = list[float](), list[float]()

    @cold
    def swap(self, span: Pair) -> None:
        self.swapped = list[float]()
        self.swapped.append(span.high - span.low)


def total_after_swaps(shelf: Shelf, given: list[float]) -> float:
    kept, swapped = shelf.kept, shelf.swapped
    for _ in range(3):
        shelf.swap(Pair(1.0, 1001.0))
    return kept[0] + swapped[0] + given[0] + shelf.swapped[0]


@exported
def outlive() -> float:
    shelf = Shelf()
    shelf.kept.append(1.0)
    shelf.swapped.append(10.0)
    return relay_shelf(shelf)


def relay_shelf(shelf: Shelf) -> float:
    return total_after_swaps(shelf, shelf.swapped)
"""


def loaded(path):
    spec = spec_from_file_location("_compiled", path)
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(scope="module")
def sampler(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("sampler"), {"tiny/sampler.py": SAMPLER})


@pytest.fixture(scope="module")
def compiled(sampler):
    return loaded(*build(("native",), sampler))


@pytest.fixture(scope="module")
def source(sampler):
    return loaded(sampler / "tiny/sampler.py")


class Touchy:
    def fail(self, *_):
        raise LookupError("touched")

    __iter__ = __float__ = __add__ = __contains__ = __bool__ = fail
    real = property(fail)


@pytest.mark.parametrize("way", range(7))
def test_an_error_of_a_python_object_comes_out_through_the_helpers(compiled, way):
    with pytest.raises(LookupError, match="touched"):
        compiled.touch(way, Touchy())
    assert compiled.touch(1, 2.5) == 2.5


def test_a_function_that_works_on_no_python_object_has_no_error_path(sampler):
    definitions = Definitions(sampler)
    assert definitions.functions.keys() - Inference(definitions).raising == {"halved"}


def test_an_inferred_integer_has_32_bits_as_in_the_browser(compiled, source):
    assert compiled.shifted(30) == source.shifted(30)
    assert compiled.shifted(31) == (-(2**31), -(2**31), -(2**31), 2**31)


def test_lanes_give_the_same_bits_compiled_and_uncompiled(compiled, source):
    def bits(values):
        return ["nan" if math.isnan(value) else struct.pack("d", value) for value in values]

    rng, odd = random.Random(1), [0.0, -0.0, math.inf, -math.inf, math.nan, 5e-324, 1e308, 1.0]
    for _ in range(5000):
        values = [rng.choice(odd) if rng.random() < 0.2 else rng.uniform(-9, 9) for _ in range(3)]
        assert bits(compiled.in_lanes(*values)) == bits(source.in_lanes(*values)), values


def test_an_object_outlives_the_attribute_that_it_was_read_from(compiled, source):
    assert compiled.outlive() == source.outlive() == 1021.0


def test_flags_that_are_stored_in_a_byte_still_count(compiled, source):
    assert compiled.count_flags(5) == source.count_flags(5) == (5, 5, True, True)
    assert compiled.count_flags(6) == source.count_flags(6) == (6, 6, True, False)


def test_only_what_nothing_replaces_is_borrowed(sampler):
    definitions = Definitions(sampler)
    inference = Inference(definitions)
    replaced = replaced_attributes(definitions, inference)["total_after_swaps"]
    assert list(Borrowing(definitions, inference, "total_after_swaps", replaced).locals) == ["kept"]


def test_check_signals_lets_ctrl_c_end_a_loop(compiled):
    def interrupt(_, frame):
        raise KeyboardInterrupt

    before = signal.signal(signal.SIGVTALRM, interrupt)
    with pytest.raises(KeyboardInterrupt) as raised:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
        compiled.wait()
    signal.signal(signal.SIGVTALRM, before)
    assert any(entry.name.endswith("spin") for entry in raised.traceback)


FUNCTION = """\
from typing import Any
from pycollide._kernel.tiny.vectors import Vec, dot
LIMIT = 3
def answer(items: list[int], vec: Vec, thing: Any, count: int) -> None:
    pass
"""
REFUSED_IN_A_FUNCTION = {
    "del items[1:2]": "the only slice",
    "del items[1::2]": "the only slice",
    "del items[-2:]": "does not count from the end",
    "del count": "del takes one",
    "rest = items[1:]": "the only slice",
    "last = items[-count]": "only a literal index",
    "first = thing[0]": "only a list[T] takes a subscript",
    "first = vec[0]": "only a list[T] takes a subscript",
    "size = len(thing)": "len is for a list[T]",
    "x, y = vec": "cannot be unpacked",
    "x, y = 1, 2, 3": "differ in length",
    "vec.x = 1.0": "changed with _replace",
    "size = dot(vec._replace(x=1.0), vec)": "whole right side",
    "thing.append(vec)": "a Vec cannot stand for",
    "thing.append(items)": "a list[int] cannot stand for",
    "same = vec == vec": "only numbers are compared",
    "found = count in items": "only numbers are compared",
    "both = items + items": "operator is not for",
    "count = 0.5": "a float cannot stand for",
    "power = count**2": "no Pow",
    "half = count / 2": "write // or float()",
    "rest = vec.x % 2.0": "operator is not for",
    "large = 0x100000000": "32 bits",
    "if items: return": "neither true nor false",
    "for each in thing: pass": "a for runs over",
    "for each in enumerate(items): pass": "no variable enumerate",
    "items.sort()": "has no sort",
    "items.pop(0)": "takes 0 arguments",
    "size = round(vec.x)": "no variable round",
    "squares = [each for each in thing]": "no ListComp",
    "assert count": "no Assert",
    "with thing: pass": "no With",
    "def inner() -> None: pass": "no FunctionDef",
}
REFUSED_IN_A_FILE = {
    "import math": "holds only classes",
    "from math import floor": "import only from the kernel",
    "from pycollide._kernel.dialect import sqrt as root": "by its own name",
    "def other(count): pass": "annotate every",
    "def other(*counts: int) -> None: pass": "plain arguments",
    "def other(count: int = 1) -> None: pass": "defaults",
    "def other(LIMIT: int) -> None: pass": "name of a constant",
    "class Other(Vec): pass": "no base",
    "class Other: count: int = 1": "no defaults",
}


@pytest.mark.parametrize(("code", "cause"), (REFUSED_IN_A_FUNCTION | REFUSED_IN_A_FILE).items())
def test_what_is_outside_the_dialect_is_refused_by_file_and_line(tmp_path, code, cause):
    text = FUNCTION + textwrap.indent(code, "    " * (code in REFUSED_IN_A_FUNCTION))
    with pytest.raises(BuildError) as raised:
        translate(tiny_kernel(tmp_path, text), checked=False)
    assert str(raised.value).startswith(f"{tmp_path / 'tiny' / 'answers.py'}:6: ")
    assert cause in str(raised.value)


@pytest.fixture(scope="module")
def plain_c(tmp_path_factory):
    """What Cython writes for a kernel with nothing in it."""
    folder = tmp_path_factory.mktemp("empty")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compilers, "rewritten", str)
        return compilers.cythonized(translate(folder, checked=False), folder).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "rewrite"),
    [
        ("__PYX_MARK_ERR_POS", "__PYX_NOTE", "error marks"),
        ("PyErr_Occurred()", "PyErr_Occurred(0)", "error checks"),
        ("(Lanes)-1", "(Lanes)-1.0", "checks of lanes"),
        (" < ", " <= ", "min"),
        (" > ", " >= ", "max"),
        ("  long __pyx", "  long int __pyx", "long integers"),
        ("  __pyx_vtable_", "  __pyx_table_", "method tables"),
        ("__Pyx_AddTraceback", "__Pyx_Trace", "tracebacks"),
        ("\nstruct __pyx_t_", "\nstruct __pyx_type_", "struct arguments"),
        ("_mark_cold()", "_mark_cold(0)", "cold functions"),
    ],
)
def test_a_rewrite_of_the_c_that_matches_nothing_fails_the_build(plain_c, old, new, rewrite):
    assert rewritten(plain_c) != plain_c
    with pytest.raises(BuildError, match=f"the rewrite of {rewrite} matches nothing"):
        rewritten(plain_c.replace(old, new))
