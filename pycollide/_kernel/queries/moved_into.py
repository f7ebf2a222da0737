"""Sweeps with `skip_start`, in which a shape meets only what it moves into, as a character does."""

from typing import Any

from pycollide._kernel.characters.mover import (
    ENTERING,
    ShapeHit,
    entering_rule,
    hardest_hit,
    touching_margins,
)
from pycollide._kernel.composite.figures import COMPOSITE_A, COMPOSITE_B, Composite, Figure, ask_about
from pycollide._kernel.composite.hits import NO_HIT, Hit, sweep_hit
from pycollide._kernel.composite.questions import fields_of, sweep_tolerance
from pycollide._kernel.contacts.body_sweeps import Sweep, first_impact
from pycollide._kernel.contacts.manifolds import CompositeManifolds
from pycollide._kernel.dialect import exported, inf
from pycollide._kernel.geometry.time_of_impact import AT_REST, Path
from pycollide._kernel.math.affine import IN_PLACE, Pose, mapped_box, posed, swing
from pycollide._kernel.math.tolerances import TOLERANCE
from pycollide._kernel.math.tuning import SKIN_TOLERANCES
from pycollide._kernel.math.vectors import Vec, ahead, length_of, opposite, scaled

# A touch at the very end counts if going on by this share of the path would enter.
_PAST_THE_END = 1e-6
_SAME_TIME = 1e-9

_MOVING_SWEEP = Sweep()
_FIXED_SWEEP = Sweep()
_SWEPT_MANIFOLDS = CompositeManifolds(False)


def figure_hit(figure: Figure, path: Path, other: Composite, skips_start: bool) -> Hit:
    """Sweep a figure along a path against `other`, which holds one placed geometry."""
    geometry, by, bounds = other.geometries[0], other.placements[0], other.bounds
    tolerance = sweep_tolerance(figure.box, path, bounds)
    COMPOSITE_A.become(figure.geometry, figure.placement, figure.box)
    touch = sweep_hit(COMPOSITE_A, path, other, tolerance)
    if not skips_start or touch.when == inf:
        return touch
    tolerance = max(tolerance + TOLERANCE * length_of(path.motion), 1e-100)
    skin, moving, fixed = SKIN_TOLERANCES * tolerance, _MOVING_SWEEP, _FIXED_SWEEP
    fixed_skin = 0.0 if figure.geometry.is_convex else skin
    moving.collider.become_shape(figure.geometry, figure.placement, figure.box, skin)
    fixed.collider.become_shape(geometry, by, bounds, fixed_skin)
    moving.path, fixed.path = path, AT_REST
    impact = first_impact(moving, fixed, entering_rule(tolerance), 1.0 + _PAST_THE_END)
    if impact.time > 1.0 + _SAME_TIME:
        return NO_HIT
    if touch.when > 0.0 and impact.time <= touch.when + _SAME_TIME:
        return touch  # which has no skin, and so is exact
    time, manifolds = min(impact.time, 1.0) if impact.time > _SAME_TIME else 0.0, _SWEPT_MANIFOLDS
    pose = posed(IN_PLACE, swing(path.pivot, scaled(path.motion, time), path.turn * time))
    placement = posed(figure.placement, Pose(pose.shift, pose.x_axis))
    manifolds.own.become_shape(figure.geometry, placement, mapped_box(figure.box, pose), skin)
    manifolds.count = 0
    manifolds.another().become_shape(geometry, by, bounds, fixed_skin)
    contacts = manifolds.find(touching_margins(2.0 * ENTERING * tolerance, tolerance))
    onward = Path(ahead(path.pivot, path.motion, time), path.motion, path.turn)
    hit = hardest_hit(manifolds, contacts, onward, ShapeHit(time, -1, opposite(impact.normal), touch.point))
    return Hit(time, hit.point, hit.normal)


@exported
def figures_sweep(
    a: Figure, dx: float, dy: float, turn: float, pivot_x: float, pivot_y: float, b: Figure, skips_start: bool
) -> Any:
    ask_about(a, b)
    return fields_of(figure_hit(a, Path(Vec(pivot_x, pivot_y), Vec(dx, dy), turn), COMPOSITE_B, skips_start))
