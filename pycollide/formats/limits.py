"""How much one file may ask for, together with its tilesets and templates."""

from typing import NamedTuple

from pycollide._json import MAX_NESTING


class Limit(NamedTuple):
    most: int
    unit: str


BYTES = Limit(128 * 2**20, "bytes of files")
EXPANDED_BYTES = Limit(128 * 2**20, "bytes once unpacked and with every reference filled in")
LINKED_FILES = Limit(2_000, "tilesets, templates and level files")
PICTURES = Limit(20_000, "pictures")
ART_PIXELS = Limit(8 * 8192 * 8192, "pixels in all its pictures")
OBJECT_FRAMES = Limit(1_000_000, "frames of animated tile objects")
NESTING = Limit(MAX_NESTING, "levels of nesting")
ELEMENTS = Limit(2_000_000, "XML elements")
BODIES = Limit(200_000, "bodies")
POINTS = Limit(2_000_000, "outline points")
CROSSINGS = Limit(200_000, "places where outlines cross")
EDGE_TESTS = Limit(100_000_000, "edge comparisons to fill its outlines")
STYLE_TESTS = Limit(5_000_000, "comparisons to apply its style sheets")
LAYER_CELLS = Limit(4096 * 4096, "cells in one layer")
CELLS = Limit(4 * 4096 * 4096, "cells in all layers")
TILE_KINDS = Limit(500_000, "different tiles, counted layer by layer")
CLASS_NESTING = Limit(32, "classes inside one another")
CLASS_MEMBERS = Limit(10_000, "values in one class")
FILTERS = Limit(1_000, "different collision filters")
FRAMES = Limit(100_000, "frames")
FRAME_PIXELS = Limit(2 * 8192 * 8192, "pixels in all frames")
PICTURE_PIXELS = Limit(2 * 8192 * 8192, "pixels in all pictures")
ANIMATION_STEPS = Limit(1_000_000, "frames in all animations")
