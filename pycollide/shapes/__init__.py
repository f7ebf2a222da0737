"""The shape classes, their measures and their dicts."""

from pycollide.shapes.base import Shape
from pycollide.shapes.compound import Compound
from pycollide.shapes.mask import Mask
from pycollide.shapes.polygon import Chain, Polygon
from pycollide.shapes.primitives import Capsule, Circle, Ellipse, Point, Rect, Segment
from pycollide.shapes.tilemap import TileMap

__all__ = [
    "Capsule",
    "Chain",
    "Circle",
    "Compound",
    "Ellipse",
    "Mask",
    "Point",
    "Polygon",
    "Rect",
    "Segment",
    "Shape",
    "TileMap",
]
