"""An island sleeps once it has been still for a while, unless what little motion it has is steady."""

from pycollide._kernel.bodies.table import Activity
from pycollide._kernel.dynamics.context import StepContext
from pycollide._kernel.dynamics.islands import Island, Islands, is_pile
from pycollide._kernel.math.trigonometry import decay
from pycollide._kernel.math.tuning import (
    LONGEST_COUNTED_STEP,
    PILE_NOISE,
    ROCKING_DAMPING,
    ROCKING_SPEED,
    SPEED_PRECISION,
    STEADY_LOSS,
    STILL_SHARE_OF_FALL,
    STILL_SPEED,
    TIME_TO_SLEEP,
)
from pycollide._kernel.math.vectors import ZERO, distance_between, dot, is_zero, length_of


def damp_rocking(context: StepContext, islands: Islands) -> None:
    """Call before the velocities are written to the table. A steady spin, and any disc's, is left alone."""
    kept = decay(ROCKING_DAMPING * min(context.dt, LONGEST_COUNTED_STEP))
    for island in islands.awake:
        for place in range(
            island.first_body, island.end_body if is_pile(island) and not island.is_driven else 0
        ):
            slot = islands.bodies[place]
            body, spin = context.bodies[slot], context.velocities[slot].spin
            is_slowing = (abs(spin) < abs(context.before[slot].spin)) & (body.swing > 0.0)
            is_rocking = is_slowing & (abs(spin) * body.swing < ROCKING_SPEED * body.min_extent)
            if is_rocking & (islands.articulations.number_of(slot) < 0) & (not is_zero(body.fall)):
                context.velocities[slot] = context.velocities[slot]._replace(spin=spin * kept)


def update_activities(context: StepContext, islands: Islands) -> None:
    """Call once the table has the bodies as they end the step."""
    table = context.table
    for slot in range(1, context.count):
        body = context.bodies[slot]
        if body.is_dynamic and body.is_awake:
            activity = table.activities[body.row]
            if context.dt > 0.0:
                is_still = (
                    context.memory.allows_sleep and islands.number_of(slot) >= 0 and _is_still(context, slot)
                )
                still_time = min(activity.still_time + min(context.dt, LONGEST_COUNTED_STEP), TIME_TO_SLEEP)
                activity = Activity(
                    still_time if is_still else 0.0, False, body.is_crowded, body.is_on_one_way
                )
            else:
                activity = activity._replace(
                    still_time=0.0 if body.pushed > 0.0 else activity.still_time, is_asleep=False
                )
            table.set_activity(body.row, activity)
    for island in islands.awake:
        if context.dt > 0.0 and not island.is_driven and _is_settled(context, islands, island):
            for place in range(island.first_body, island.end_body):
                row = context.bodies[islands.bodies[place]].row
                activity = table.activities[row]
                activity = activity._replace(is_asleep=True)
                table.states[row] = table.states[row]._replace(velocity=ZERO, spin=0.0)
                table.set_activity(row, activity)


def _noise_of(context: StepContext, slot: int) -> float:
    """A speed that the solver does not tell from none."""
    return 16.0 * SPEED_PRECISION * length_of(context.bodies[slot].fall)


def _is_still(context: StepContext, slot: int) -> bool:
    body, before, dt = context.bodies[slot], context.before[slot], context.dt
    state, reach = context.table.states[body.row], context.table.places[body.row].reach
    limit = STILL_SPEED * body.min_extent * min(1.0, LONGEST_COUNTED_STEP / dt)
    if not is_zero(body.fall):
        limit = max(min(limit, STILL_SHARE_OF_FALL * length_of(body.fall)), _noise_of(context, slot))
    travel = distance_between(state.position, before.position) + abs(state.angle - before.angle) * reach
    return travel <= limit * dt and length_of(state.velocity) + abs(state.spin) * reach <= limit


def _is_settled(context: StepContext, islands: Islands, island: Island) -> bool:
    """Solver noise changes direction from step to step, and real motion that has not died away does not."""
    table, kept, had = context.table, 0.0, 0.0
    for place in range(island.first_body, island.end_body):
        if table.activities[context.bodies[islands.bodies[place]].row].still_time < TIME_TO_SLEEP:
            return False
    for place in range(island.first_body, island.end_body):
        slot = islands.bodies[place]
        before, state = context.before[slot], table.states[context.bodies[slot].row]
        reach, noise = table.places[context.bodies[slot].row].reach, _noise_of(context, slot)
        if is_pile(island):
            noise = PILE_NOISE * length_of(context.bodies[slot].fall)
        arm = reach if reach > 0.0 else 1.0  # a point's spin still turns what is drawn on it
        square = dot(before.velocity, before.velocity) + before.spin * before.spin * arm * arm
        if square > noise * noise:
            kept, had = (
                kept + dot(before.velocity, state.velocity) + before.spin * state.spin * arm * arm,
                had + square,
            )
    return had == 0.0 or kept < (1.0 - STEADY_LOSS * min(context.dt, LONGEST_COUNTED_STEP)) * had
