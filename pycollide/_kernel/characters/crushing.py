"""Getting a character out of what has moved into it, or what it was put in."""

from pycollide._kernel.bodies.traits import DYNAMIC, STATIC
from pycollide._kernel.characters.mover import Mover
from pycollide._kernel.characters.sliding import PLAIN_GAIT, Slider
from pycollide._kernel.composite.push_out import way_out
from pycollide._kernel.contacts.approach import APPROACH, Leeway
from pycollide._kernel.contacts.piece_contacts import MEETING
from pycollide._kernel.dialect import Int64, inf
from pycollide._kernel.geometry.manifold import narrowest
from pycollide._kernel.geometry.pieces import CORNERS
from pycollide._kernel.geometry.turning import AT_REST, Path
from pycollide._kernel.math.affine import Pose
from pycollide._kernel.math.boxes import grown, longer_side, tolerance_in
from pycollide._kernel.math.trigonometry import rotation_of
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    ahead,
    distance_between,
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
_WIDENINGS = 8
_NUDGES = 16


def add_once(rows: list[int], row: int) -> None:
    for known in rows:
        if known == row:
            return
    rows.append(row)


class Rescuer:
    """Owns the bodies that have moved near a character, and those that squeeze it."""

    slider: Slider
    mover: Mover
    pushers: list[int]
    squeezers: list[int]
    squeeze: Vec  # the way that it is being pushed and cannot go, or zero
    is_run_over: bool  # something that it could not get out of the way of has passed it
    _overlapped: list[int]

    def __init__(self, slider: Slider) -> None:
        self.slider, self.mover = slider, slider.mover
        self.pushers, self.squeezers, self._overlapped = list[int](), list[int](), list[int]()

    def start(self, squeeze: Vec, since: Int64, reach: float) -> None:
        """Find the bodies near it that have moved since a walk; none if that is negative."""
        mover, table = self.mover, self.mover.table
        self.squeeze, self.is_run_over = squeeze, False
        self.pushers.clear()
        self.squeezers.clear()
        if since < 0:
            return
        mover.find_blockers(grown(mover.bounds(), reach + mover.world.longest_shift + mover.skin))
        for row in mover.near:
            trail = table.trails[row]
            is_felt = table.traits[row].kind != DYNAMIC or not is_zero(table.traits[row].one_way)
            if trail.walk >= since and is_felt and (trail.turn != 0.0 or not is_zero(trail.shift)):
                self.pushers.append(row)

    def slide_past_pushers(self, motion: Vec) -> None:
        self.mover.passes.extend(self.pushers)
        self.slider.slide(motion, PLAIN_GAIT)
        self.mover.passes.clear()

    def give_way(self, start: Vec) -> None:
        """Be pushed by each body that has moved into it on its way from `start`."""
        for row in self.pushers:
            push, before = self._push_from(row, start), self.mover.position
            if not is_zero(push):
                self.slide_past_pushers(push)
                if dot(minus(self.mover.position, before), push) < dot(
                    push, push
                ) - self.mover.graze * length_of(push):
                    self.squeeze, self.is_run_over = unit(push), True
                    self._blame(row)

    def _blame(self, row: int) -> None:
        add_once(self.squeezers, row)
        for encounter in self.slider.encounters:
            add_once(self.squeezers, encounter.blow.row)

    def _push_from(self, row: int, start: Vec) -> Vec:
        mover, table = self.mover, self.mover.table
        trail, traits, state = table.trails[row], table.traits[row], table.states[row]
        if not trail.is_swept:
            # A write is a teleport. It shows the way that a body came, but only if it ends in the character.
            APPROACH.a.become(mover.traits, mover.pose(), AT_REST, mover.skin)
            APPROACH.b.become(traits, table.pose_of(row), AT_REST, 0.0)
            if APPROACH.depth_along(Vec(0.0, 1.0), mover.graze) == 0.0:
                return ZERO
        origin, own = minus(state.position, trail.shift), minus(mover.position, start)
        APPROACH.a.become(mover.traits, Pose(start, mover.rotation), Path(ZERO, own, 0.0), mover.skin)
        APPROACH.b.become(
            traits,
            Pose(origin, rotation_of(state.angle - trail.turn)),
            Path(origin, trail.shift, trail.turn),
            0.0,
        )
        APPROACH.passed.clear()
        time = APPROACH.first_entry(Leeway(0.0, 0.0, 0.0, 0.0, mover.graze, 0.0), 1.0, mover.tolerance).time
        if time == inf:
            return ZERO
        pivot, left, push, hardest = ahead(origin, trail.shift, time), 1.0 - time, ZERO, 0.0
        MEETING.begin(mover.traits, Pose(ahead(start, own, time), mover.rotation), mover.skin)
        MEETING.add(row, traits, Pose(pivot, rotation_of(state.angle - trail.turn * left)))
        MEETING.find(2.0 * mover.graze, mover.graze, mover.tolerance)
        for contact in MEETING.contacts:
            for side in range(contact.manifold.points if mover.blocks(contact) else 0):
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

    def is_overlapping(self) -> bool:
        """Leaves the rows in `_overlapped`, and their contacts in MEETING."""
        mover = self.mover
        mover.meet(-mover.graze / 4.0, 0.0, True)
        self._overlapped.clear()
        for member in range(len(MEETING.surfaces)):
            traits = mover.table.traits[MEETING.others.owners[member]]
            resting = _RESTING * traits.thickness if traits.kind == DYNAMIC else 0.0
            if MEETING.gap_to(member) < -resting:
                self._overlapped.append(MEETING.others.owners[member])
        return len(self._overlapped) > 0

    def step_out(self) -> None:
        """Leave what it overlaps, without passing through anything. What it cannot leave squeezes it."""
        mover = self.mover
        if not self.is_overlapping():
            self.squeeze = ZERO
            return
        if not is_zero(self.squeeze):
            self._follow_squeeze()
        if is_zero(self.squeeze) and not self._takes_shortest_way():
            self._nudge()
        if self.is_overlapping():
            mover.only_statics = True
            self._nudge()
            mover.only_statics = False
        if self.is_overlapping():
            for row in self._overlapped:
                add_once(self.squeezers, row)
        else:
            self.squeeze = ZERO
            del self.squeezers[len(self.squeezers) if self.is_run_over else 0 :]

    def _follow_squeeze(self) -> None:
        """Keep going the way that it was pushed: the shortest way may by now be through the press."""
        mover, table, depth = self.mover, self.mover.table, 0.0
        APPROACH.a.become(mover.traits, mover.pose(), AT_REST, mover.skin)
        for row in self._overlapped:
            if table.traits[row].kind != STATIC or table.trails[row].walk >= 0:
                APPROACH.b.become(table.traits[row], table.pose_of(row), AT_REST, 0.0)
                depth = max(depth, APPROACH.depth_along(self.squeeze, mover.tolerance))
                mover.passes.append(row)
        if len(mover.passes) == 0:
            self.squeeze = ZERO
            return
        self.slider.slide(scaled(self.squeeze, depth), PLAIN_GAIT)
        self._blame(mover.passes[0])
        mover.passes.clear()

    def _takes_shortest_way(self) -> bool:
        mover, move = self.mover, ZERO
        is_buried, reach = len(MEETING.contacts) == 0, longer_side(mover.bounds()) / 2.0
        for _ in range(_WIDENINGS):  # a way out is only good if it stays among the bodies looked at
            mover.meet(-inf, reach, True)
            tolerance = max(mover.tolerance, tolerance_in(MEETING.others.bounds))
            move = way_out(MEETING.own, MEETING.others, tolerance, list[Vec]()).move
            CORNERS.clear()
            if length_of(move) <= reach:
                break
            reach = 2.0 * length_of(move)
        if is_zero(move) or not (is_buried or mover.cast(move).row < 0):
            return False
        self.slider.go(move)
        return True

    def _nudge(self) -> None:
        """Out of the deepest open contact, again and again, sliding along the rest."""
        mover = self.mover
        for _ in range(_NUDGES):
            if not self.is_overlapping():
                return
            push, depth, row, before = ZERO, 0.0, -1, mover.position
            for contact in MEETING.contacts:
                if -narrowest(contact.manifold) > depth:
                    depth, row = -narrowest(contact.manifold), MEETING.others.owners[contact.other]
                    push = scaled(contact.manifold.normal, -depth)
            if row < 0:
                return
            self.slider.slide(push, PLAIN_GAIT)
            if distance_between(before, mover.position) <= min(depth / 2.0, mover.graze):
                self._blame(row)
                if mover.table.traits[row].kind != STATIC and is_zero(self.squeeze):
                    self.squeeze = unit(push)
                return
