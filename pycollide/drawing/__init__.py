"""Pictures of shapes, worlds and contacts: as SVG, on matplotlib axes and on a pygame surface."""

from pycollide.drawing.joints import joint_outlines
from pycollide.drawing.on_axes import plot
from pycollide.drawing.on_surface import draw_pygame
from pycollide.drawing.sketching import DRAWABLE
from pycollide.drawing.svg import notebook_svg, to_svg

__all__ = ["draw_pygame", "joint_outlines", "plot", "to_svg"]

# Notebooks look for this method. It is given here, since the folders of those classes cannot import this one.
for _kind in DRAWABLE:
    _kind._repr_svg_ = notebook_svg  # type: ignore[union-attr]
