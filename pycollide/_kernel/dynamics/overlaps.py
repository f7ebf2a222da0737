"""Pushes apart what overlaps at the end of a step. That adds no speed, and takes nothing into a wall."""

from pycollide._kernel.contacts.detection import Detector
from pycollide._kernel.dialect import resize
from pycollide._kernel.dynamics.actors import GROUND, Stage, bounded
from pycollide._kernel.dynamics.impacts import blocking_entry
from pycollide._kernel.dynamics.links import AT_END, AT_HIT, NEIGHBOUR, Linker
from pycollide._kernel.dynamics.near_walls import NearWalls
from pycollide._kernel.dynamics.velocities import respond, separate
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.vectors import clamped, dot, is_zero, turned

# In radians: the most that pushing apart turns a body, beyond which its contacts are no longer as they were.
_MOST_PUSHED_TURN = 0.2


class Overlaps:
    """Owns which actors are to be pushed."""

    stage: Stage
    linker: Linker
    near_walls: NearWalls
    detector: Detector
    has_any: bool
    _is_pushed: list[bool]  # for each actor
    _is_buried: list[bool]
    _is_on_static: list[bool]  # being pushed out of one, which comes before a moving wall
    _walls: list[int]

    def __init__(self, near_walls: NearWalls, detector: Detector) -> None:
        self.stage, self.linker = near_walls.linker.stage, near_walls.linker
        self.near_walls, self.detector, self._walls = near_walls, detector, list[int]()
        self._is_pushed, self._is_buried, self._is_on_static = list[bool](), list[bool](), list[bool]()

    def clear(self) -> None:
        self.has_any = False
        self._is_pushed.clear()
        resize(self._is_pushed, len(self.stage.actors), False)

    def add(self, a: int, b: int) -> None:
        """Two actors that block each other and are too deep."""
        self._is_pushed[a] = True
        self._is_pushed[b] = True
        self.has_any = True

    def push_apart(self, were_swept: bool) -> None:
        stage, bodies = self.stage, self.stage.solver.bodies
        self._is_buried.clear()
        resize(self._is_buried, len(stage.actors), False)
        self.near_walls.pick_from(self.detector.near)
        if not were_swept:
            # A fast body that was not swept is first seen here, overlapping.
            self._link(AT_HIT)
            respond(self.linker, False)
            for slot in range(1, len(stage.actors)):
                stage.keep_velocity(slot)
                stage.stand(slot)
        self._link(AT_END)
        separate(self.linker)
        self._note_walls()
        for slot in range(1, len(stage.actors)):
            push = bodies[slot]
            if stage.actors[slot].is_dynamic and (push.spin != 0.0 or not is_zero(push.velocity)):
                turn = clamped(bounded(push.spin), -_MOST_PUSHED_TURN, _MOST_PUSHED_TURN)
                stage.set_path(slot, 0.0, push.velocity, turn)
                share = 1.0 if self._is_buried[slot] else self._share_clear_of_walls(slot)
                stage.put(slot, stage.transform_at(stage.actors[slot].row, share))

    def _link(self, moment: int) -> None:
        stage, linker, detector = self.stage, self.linker, self.detector
        linker.begin(moment, 0.0)
        for pair in detector.near:
            if stage.is_mutual(pair):
                a, b = stage.slot_of(pair.a), stage.slot_of(pair.b)
                is_crowd = stage.actors[a].is_crowded and stage.actors[b].is_crowded
                if is_crowd or self._is_pushed[a] or self._is_pushed[b]:
                    margin = NEIGHBOUR * min(stage.actors[a].room, stage.actors[b].room)
                    linker.link_placed(detector, pair, margin, False)
        for constraint in stage.solver.constraints:
            self._is_pushed[constraint.a] = True
            self._is_pushed[constraint.b] = True
        self.near_walls.link_pushed(detector.near, self._is_pushed, self._is_buried)

    def _note_walls(self) -> None:
        stage, solver = self.stage, self.stage.solver
        self._is_on_static.clear()
        resize(self._is_on_static, len(stage.actors), False)
        for index in range(len(solver.constraints)):
            constraint = solver.constraints[index]
            if constraint.b == GROUND and max(constraint.targets.first, constraint.targets.second) > 0.0:
                self._is_on_static[constraint.a] = True

    def _share_clear_of_walls(self, slot: int) -> float:
        """How much of its push an actor can take."""
        stage, table, share = self.stage, self.stage.table, 1.0
        row, ids = stage.actors[slot].row, table.members.ids
        if table.members.static_count == 0 and not stage.has_kinematics:
            return share
        stage.find_walls_near(stage.path_box(slot, 0.0, 0.0), self._walls)
        for wall in self._walls:
            other, actor = stage.slot_of(wall), stage.actors[slot]
            if stage.actors[other].is_dynamic or (self._is_on_static[slot] and stage.is_moving_wall(other)):
                continue
            side = turned(table.traits[wall].one_way, table.places[wall].rotation)
            is_open = dot(side, actor.motion) > abs(actor.turn) * actor.swing
            if (
                stage.can_block(row, wall)
                and table.members.may_touch(row, wall)
                and not (is_open or self.linker.memory.ignores(ids[row], ids[wall]))
            ):
                share = min(share, blocking_entry(stage, Pair(row, wall), 0.0, True).time)
        return share
