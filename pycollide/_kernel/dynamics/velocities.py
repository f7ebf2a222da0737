"""The response to a set of links: first the bounces, and then all that is left of the closing is stopped."""

from pycollide._kernel.dynamics.links import GRAZE, Link, Linker
from pycollide._kernel.dynamics.solver import NO_IMPULSES, Impulses, Lever, normal_impulses
from pycollide._kernel.math.vectors import ZERO, Vec, clamped, is_zero, length_of

_BOUNCE_PASSES = 8
# As a share of the speed that gravity adds in a step: a change that is too small to matter.
_PRECISION = 1e-7
_UNLIMITED = 1e100


def resting_overlap(linker: Linker, link: Link) -> float:
    """Under gravity a resting pair keeps a slight overlap, so that `detect` sees it touch."""
    return 0.0 if is_zero(linker.memory.gravity) else GRAZE * link.room


def bounce(linker: Linker) -> None:
    """Collide the touching pairs two bodies at a time, so that elastic ones keep energy
    however many there are.
    """
    for _ in range(_BOUNCE_PASSES):
        is_calm = True
        for entry in linker.stage.solver.order:
            if linker.links[entry.item].restitution > 0.0 and _bounce_once(linker, entry.item):
                is_calm = False
        if is_calm:
            return


def _bounce_once(linker: Linker, index: int) -> bool:
    solver, link = linker.stage.solver, linker.links[index]
    constraint, speeds, touching = (
        solver.constraints[index],
        solver.parting_speeds(index),
        2.0 * GRAZE * link.room,
    )
    # A stored velocity is the one at the middle of the step. Bouncing the one of this moment keeps the
    # energy.
    since_middle = link.pull * (linker.time - 0.5)
    closing = Vec(
        since_middle - speeds.first if link.first.gap <= touching else -_UNLIMITED,
        since_middle - speeds.second
        if link.second.gap <= touching and constraint.second.mass > 0.0
        else -_UNLIMITED,
    )
    if not max(closing.x, closing.y) > link.slowest_bounce:
        return False
    stopping, factor = normal_impulses(constraint, closing, ZERO), 1.0 + link.restitution
    pushed = Vec(stopping.x * factor, stopping.y * factor)
    limit = constraint.friction * (pushed.x + pushed.y)
    grip = clamped(
        (link.belt - speeds.grip - solver.sliding_from(index, pushed)) * constraint.grip.mass, -limit, limit
    )
    solver.push(index, Impulses(pushed.x, pushed.y, grip))
    linker.links[index] = linker.links[index]._replace(bounced=link.bounced + pushed.x + pushed.y)
    return True


def _allowed(gap: float, seconds_left: float) -> float:
    """The least speed of parting that does no more than close a gap."""
    return 0.0 if gap <= 0.0 else -gap / seconds_left if gap < _UNLIMITED * seconds_left else -_UNLIMITED


def _drive(linker: Linker, index: int, lever: Lever) -> float:
    """How fast a spot is closed by spins that no contact can change."""
    constraint, actors = linker.stage.solver.constraints[index], linker.stage.actors
    a, b = actors[constraint.a], actors[constraint.b]
    on_a = a.own_spin * lever.on_a if a.swing > 0.0 else 0.0
    return max(0.0, on_a - (b.own_spin * lever.on_b if b.swing > 0.0 else 0.0))


def _aim_at_gaps(linker: Linker) -> None:
    solver, seconds_left = linker.stage.solver, linker.stage.dt * (1.0 - linker.time)
    for index in range(len(linker.links)):
        link, constraint = linker.links[index], solver.constraints[index]
        rest = resting_overlap(linker, link) if link.bounced == 0.0 else 0.0
        first = _allowed(link.first.gap + rest, seconds_left) + _drive(linker, index, constraint.first)
        second = _allowed(link.second.gap + rest, seconds_left) + _drive(linker, index, constraint.second)
        if _only_bounces(linker, link):
            first = second = -_UNLIMITED
        solver.constraints[index] = solver.constraints[index]._replace(
            targets=Impulses(first, second, link.belt)
        )
        solver.push(index, constraint.impulses)


def _only_bounces(linker: Linker, link: Link) -> bool:
    """With no weight to bear, stopping an elastic pair could only lose energy."""
    return link.restitution >= 1.0 and is_zero(linker.memory.gravity)


def _aim_at_rest(linker: Linker, index: int, precision: float) -> bool:
    """A spot that has closed its gap closes no more. Returns whether that changes anything."""
    constraint = linker.stage.solver.constraints[index]
    targets, held = constraint.targets, constraint.impulses
    first = 0.0 if held.first > 0.0 else targets.first - _drive(linker, index, constraint.first)
    second = 0.0 if held.second > 0.0 else targets.second - _drive(linker, index, constraint.second)
    linker.stage.solver.constraints[index] = linker.stage.solver.constraints[index]._replace(
        targets=Impulses(first, second, targets.grip)
    )
    return max(abs(first - targets.first), abs(second - targets.second)) > precision


def respond(linker: Linker, is_one_island: bool) -> None:
    """Give the linked actors the paths that close their gaps and no more, and the
    velocities that they keep after.
    """
    stage, solver = linker.stage, linker.stage.solver
    solver.arrange(is_one_island)
    bounce(linker)
    _aim_at_gaps(linker)
    first, precision = 0, _PRECISION * length_of(linker.memory.gravity) * stage.dt
    for end in solver.islands:
        solver.solve_island(first, end, precision)
        has_arrivals = False
        for place in range(first, end):
            index = solver.order[place].item
            stage.follow_velocity(solver.constraints[index].a, linker.time)
            if stage.actors[solver.constraints[index].b].is_dynamic:
                stage.follow_velocity(solver.constraints[index].b, linker.time)
            has_arrivals = _aim_at_rest(linker, index, precision) or has_arrivals
        if has_arrivals:
            solver.solve_island(first, end, precision)
            linker.clump.keep_momentum(first, end, linker.time)
        first = end


def separate(linker: Linker) -> None:
    """Find the least moves, by mass, that undo the overlaps.

    They are left in place of the solver's velocities.
    """
    solver, first = linker.stage.solver, 0
    for slot in range(len(solver.bodies)):
        solver.bodies[slot] = solver.bodies[slot]._replace(velocity=ZERO, spin=0.0)
    for index in range(len(linker.links)):
        link = linker.links[index]
        slop = 2.0 * resting_overlap(linker, link)
        targets = Impulses(-link.first.gap - slop, -link.second.gap - slop, 0.0)
        solver.constraints[index] = solver.constraints[index]._replace(targets=targets, impulses=NO_IMPULSES)
    solver.arrange(False)
    for end in solver.islands:
        solver.solve_island(first, end, resting_overlap(linker, linker.links[solver.order[first].item]) / 4.0)
        first = end
