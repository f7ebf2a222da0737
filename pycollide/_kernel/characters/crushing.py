"""Getting a character out of what has moved into it, or what it was put in."""

from pycollide._kernel.bodies.traits import DYNAMIC, STATIC
from pycollide._kernel.characters.mover import NO_SHAPE_HIT, Mover, entering_rule, touching_margins
from pycollide._kernel.characters.sliding import PLAIN_GAIT, Slider
from pycollide._kernel.contacts.body_sweeps import depth_along, first_impact
from pycollide._kernel.dialect import Int64, inf
from pycollide._kernel.dynamics.escape import escape_of
from pycollide._kernel.geometry.time_of_impact import AT_REST, Path
from pycollide._kernel.math.affine import Pose
from pycollide._kernel.math.boxes import grown
from pycollide._kernel.math.sorting import add_once
from pycollide._kernel.math.trigonometry import rotation_of
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    ahead,
    dot,
    is_zero,
    length_of,
    minus,
    scaled,
    turned,
    unit,
)

# A surface that moves within 60 degrees of its normal takes the character with it. Another only shoves it
# aside.
_HEAD_ON = 0.5
# As a share of a dynamic body's thickness: a step leaves it resting this deep in a character, which is no
# push.
_RESTING = 0.06


class Squeeze:
    """Owns the bodies that have moved near a character, and those that squeeze it."""

    slider: Slider
    mover: Mover
    pushers: list[int]
    squeezers: list[int]
    direction: Vec  # the way that it is being pushed and cannot go, or zero
    is_run_over: bool  # something that it could not get out of the way of has passed it
    _was_put: bool  # it is not where its latest walk ended
    _overlapped: list[int]

    def __init__(self, slider: Slider) -> None:
        self.slider, self.mover = slider, slider.mover
        self.pushers, self.squeezers, self._overlapped = list[int](), list[int](), list[int]()

    def start(self, direction: Vec, since: Int64, was_put: bool, reach: float) -> None:
        """List as pushers the bodies nearby that have moved since the walk numbered `since`.

        A character that `was_put` here may have come after those moves, and simply leaves what it overlaps.
        That cannot get it out of a one-way body, so those alone still push it.
        """
        mover, table = self.mover, self.mover.table
        self.direction, self.is_run_over, self._was_put = direction, False, was_put
        self.pushers.clear()
        self.squeezers.clear()
        mover.find_blockers(grown(mover.bounds(), reach + mover.world.longest_shift + mover.skin))
        for row in mover.near:
            trail = table.trails[row]
            is_one_way = not is_zero(table.traits[row].one_way)
            is_felt = is_one_way or (table.traits[row].kind != DYNAMIC and not was_put)
            if trail.walk >= since and is_felt and (trail.turn != 0.0 or not is_zero(trail.shift)):
                self.pushers.append(row)

    def slide_past_pushers(self, motion: Vec) -> None:
        self.mover.passes.extend(self.pushers)
        self.slider.slide(motion, PLAIN_GAIT)
        self.mover.passes.clear()

    def give_way(self, start: Vec) -> None:
        """Let each pusher that ran into the character, as that came from `start`, push it along."""
        for row in self.pushers:
            push, before = self._push_from(row, start), self.mover.position
            if not is_zero(push):
                self.slide_past_pushers(push)
                if dot(minus(self.mover.position, before), push) < dot(
                    push, push
                ) - self.mover.slop * length_of(push):
                    self.direction, self.is_run_over = unit(push), True
                    self.blame(row)

    def blame(self, row: int) -> None:
        """Count a row among those that squeeze the character, with all that its latest slide met."""
        add_once(self.squeezers, row)
        for encounter in self.slider.encounters:
            add_once(self.squeezers, encounter.hit.row)

    def _push_from(self, row: int, start: Vec) -> Vec:
        """The move that a pusher gives the character: the rest of its own move after they meet, or zero."""
        mover, table, own_sweep, other = self.mover, self.mover.table, self.mover.own, self.mover.other
        trail, traits, state = table.trails[row], table.traits[row], table.states[row]
        if not trail.is_swept or self._was_put:
            # One of the two has jumped, so the trail counts only if it ends in the character.
            own_sweep.become(mover.traits, mover.pose(), AT_REST, mover.skin)
            other.become(traits, table.pose_of(row), AT_REST, 0.0)
            if depth_along(own_sweep, other, Vec(0.0, 1.0), mover.slop) == 0.0:
                return ZERO
        origin, own = minus(state.position, trail.shift), minus(mover.position, start)
        own_sweep.become(mover.traits, Pose(start, mover.rotation), Path(ZERO, own, 0.0), mover.skin)
        path = Path(origin, trail.shift, trail.turn)
        other.become(traits, Pose(origin, rotation_of(state.angle - trail.turn)), path, mover.wall_skin())
        rule = entering_rule(mover.tolerance)
        rule = rule._replace(embedded=0.0)
        time = first_impact(own_sweep, other, rule, 1.0).time
        if time == inf:
            return ZERO
        pivot, left, push, hardest = ahead(origin, trail.shift, time), 1.0 - time, ZERO, 0.0
        mover.manifolds.begin(
            mover.row, mover.traits, Pose(ahead(start, own, time), mover.rotation), mover.skin
        )
        mover.manifolds.add(
            row, traits, Pose(pivot, rotation_of(state.angle - trail.turn * left)), mover.wall_skin()
        )
        for contact in mover.manifolds.find(touching_margins(2.0 * mover.slop, mover.tolerance)):
            for side in range(contact.manifold.points):
                arm = minus(contact.manifold.second.point if side else contact.manifold.first.point, pivot)
                rest = ahead(
                    minus(turned(arm, rotation_of(trail.turn * left)), arm), minus(trail.shift, own), left
                )
                closing = -dot(rest, contact.manifold.normal)
                if closing > hardest:
                    push = (
                        rest
                        if closing >= _HEAD_ON * length_of(rest)
                        else scaled(contact.manifold.normal, -closing)
                    )
                    hardest = closing
        return push

    def find_overlapped(self, depth: float) -> list[int]:
        """The rows that the character overlaps by more than `depth`. The next call reuses the list."""
        mover = self.mover
        self._overlapped.clear()
        for contact in mover.contacts_within(-depth, True):
            row = mover.manifolds.other_of(contact).row
            traits = mover.table.traits[row]
            resting = _RESTING * traits.min_extent if traits.kind == DYNAMIC else 0.0
            skin = 0.0 if contact.is_hidden else mover.manifolds.skin_in(contact)
            if contact.gap + skin < -resting - depth:
                add_once(self._overlapped, row)
        return self._overlapped

    def is_squeezed(self) -> bool:
        """Whether the character overlaps something by more than the rounding that an exact fit leaves."""
        return len(self.find_overlapped(4.0 * self.mover.skin)) > 0

    def step_out(self) -> None:
        """Depenetrate the character without passing through anything. What it cannot leave squeezes it."""
        mover = self.mover
        if len(self.find_overlapped(mover.slop / 4.0)) == 0:
            self.direction = ZERO
            return
        if not is_zero(self.direction):
            self._follow_press()
        if is_zero(self.direction):
            self.slider.go(escape_of(mover, mover.slop / 4.0).move)
        if self.is_squeezed():
            mover.only_statics = True
            self.slider.go(escape_of(mover, mover.slop / 4.0).move)
            mover.only_statics = False
        if not self.is_squeezed():
            self.direction = ZERO
            del self.squeezers[len(self.squeezers) if self.is_run_over else 0 :]
            return
        for row in self._overlapped:
            add_once(self.squeezers, row)
        self._blame_what_bars()

    def _blame_what_bars(self) -> None:
        """Add to the squeezers whatever stops the character from leaving along its deepest contact."""
        mover, push, depth, row = self.mover, ZERO, 0.0, -1
        for contact in mover.contacts_within(0.0, True):
            if contact.manifold.points > 0 and -contact.gap > depth:
                depth, row = -contact.gap, mover.manifolds.other_of(contact).row
                push = scaled(contact.manifold.normal, -depth)
        hit = mover.cast(push) if is_zero(self.direction) else NO_SHAPE_HIT
        if hit.row >= 0:
            add_once(self.squeezers, hit.row)
            self.direction = ZERO if mover.table.traits[row].kind == STATIC else unit(push)

    def _follow_press(self) -> None:
        """Go on the way that the character was pushed, as the shortest way may now be through the pusher."""
        mover, table, depth = self.mover, self.mover.table, 0.0
        mover.own.become(mover.traits, mover.pose(), AT_REST, mover.skin)
        for row in self._overlapped:
            if table.traits[row].kind != STATIC or table.trails[row].walk >= 0:
                mover.other.become(table.traits[row], table.pose_of(row), AT_REST, 0.0)
                depth = max(depth, depth_along(mover.own, mover.other, self.direction, mover.tolerance))
                mover.passes.append(row)
        if len(mover.passes) == 0:
            self.direction = ZERO
            return
        self.slider.slide(scaled(self.direction, depth), PLAIN_GAIT)
        self.blame(mover.passes[0])
        mover.passes.clear()
