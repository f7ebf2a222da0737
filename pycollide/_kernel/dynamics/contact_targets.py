"""The speeds that contacts aim for while the paths are solved. A contact's two points are in lanes."""

from pycollide._kernel.dialect import Lanes, where_less
from pycollide._kernel.dynamics.constraints import UNLIMITED, ConstraintSet
from pycollide._kernel.dynamics.context import StepContext
from pycollide._kernel.math.lanes import NO_LANES, both_lanes, lanes_max, lanes_min, lanes_of, vector_of
from pycollide._kernel.math.sorting import is_pair
from pycollide._kernel.math.tuning import (
    BAUMGARTE,
    CALM_SPEED,
    EASED_OVERLAP,
    HELD_CLOSING,
    HELD_GAP,
    KEPT_GAP,
)
from pycollide._kernel.math.vectors import is_zero, largest_part, minus


def aim_contacts(contacts: ConstraintSet) -> None:
    """Each point may close its gap and no more. In a pile, it also eases its overlap out.

    Easing leaves a little speed, so it is done only where weight damps that.
    """
    context, is_weightless = contacts.context, is_zero(contacts.context.memory.gravity)
    eases = contacts.is_pile and contacts.deepest <= EASED_OVERLAP and not is_weightless
    rate = both_lanes(1.0 / max(context.dt * (1.0 - contacts.time), 1e-200))
    for index in range(len(contacts.constraints)):
        source, constraint = contacts.sources[index], contacts.constraints[index]
        rest = both_lanes(source.rest if source.bounced == 0.0 else 0.0)
        gaps = lanes_of(source.gaps) + rest
        targets = lanes_max(-lanes_max(gaps, NO_LANES) * rate, both_lanes(-UNLIMITED))
        if is_weightless and source.restitution >= 1.0:
            # With no weight to bear, stopping an elastic pair could only lose energy.
            targets = both_lanes(-UNLIMITED)
        elif eases:
            extent = both_lanes(source.min_extent)
            targets = targets + _easing(gaps + rest, extent, rate, context.memory.max_push_speed)
            held = _holding(targets, extent * rate, _is_calm(context, constraint.a))
            loads = Lanes(constraint.impulses.first, constraint.impulses.second)
            targets = where_less(NO_LANES, loads, held, targets)
        if contacts.lift > 0.0 and is_pair(contacts.lifted, source.rows.a, source.rows.b):
            targets = targets + both_lanes(contacts.lift)
        contacts.constraints[index] = contacts.constraints[index]._replace(targets=vector_of(targets))


def _easing(gaps: Lanes, extent: Lanes, rate: Lanes, fastest: float) -> Lanes:
    """Baumgarte's bias: the speed that takes a share of an overlap out in this step."""
    overlaps = lanes_min(lanes_max(-gaps, NO_LANES), both_lanes(EASED_OVERLAP) * extent)
    return lanes_min(both_lanes(BAUMGARTE) * overlaps * rate, both_lanes(fastest))


def _is_calm(context: StepContext, slot: int) -> bool:
    fall = context.bodies[slot].fall
    return largest_part(minus(context.velocities[slot].linear, fall)) < CALM_SPEED * largest_part(fall)


def _holding(targets: Lanes, pace: Lanes, is_calm: bool) -> Lanes:
    """A pile's loaded point closes a slight gap only slowly, and only once it is calm.

    Its solves do not converge, so closing each gap at once would make a tall pile bob ever harder.
    `pace` is the speed of one minimum extent a step.
    """
    widest = both_lanes(HELD_GAP) * pace
    slight = lanes_min(lanes_max(targets + both_lanes(KEPT_GAP) * pace, -widest), NO_LANES)
    held = lanes_min(targets + widest, NO_LANES) + both_lanes(HELD_CLOSING * float(is_calm)) * slight
    return where_less(targets, NO_LANES, held, targets)
