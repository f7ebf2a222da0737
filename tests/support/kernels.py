"""A kernel of two files, which compiles in seconds."""

from tests.support.servers import write_files

VECTORS = """\
from typing import NamedTuple


class Vec(NamedTuple):
    x: float
    y: float


def dot(a: Vec, b: Vec) -> float:
    return a.x * b.x + a.y * b.y
"""

ANSWERS = '''\
"""Lines that are not compiled come first, so that line numbers differ from the generated file's."""

from pycollide._kernel.dialect import exported
from pycollide._kernel.tiny.vectors import Vec, dot


@exported
def answer(index: int) -> float:
    points = list[Vec]()
    points.append(Vec(3.0, 4.0))
    return dot(points[index], Vec(1.0, 10.0))
'''


def tiny_kernel(folder, answers=ANSWERS):
    return write_files(folder, {"tiny/vectors.py": VECTORS, "tiny/answers.py": answers})
