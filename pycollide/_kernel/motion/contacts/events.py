"""Which contacts began and ended between one frame and the next."""

from pycollide._kernel.dialect import resize
from pycollide._kernel.geometry.plane.boxes import EVERYWHERE, Box, boxes_touch
from pycollide._kernel.geometry.plane.sorting import ranked_item
from pycollide._kernel.motion.bodies.memory import Couple, couple_precedes, same_couple
from pycollide._kernel.motion.bodies.table import BodyTable
from pycollide._kernel.motion.contacts.frames import Frame


def count_events(table: BodyTable, before: Frame, now: Frame, region: Box) -> Frame:
    """Fills in the events of `now`.

    Returns what then counts as touching: also the pairs out of the region's sight.
    """
    table.sort_interrupted()
    resize(now.began, len(now.couples), True)
    hidden, place = list[int](), 0
    for index in range(len(before.couples)):
        couple = before.couples[index]
        while place < len(now.couples) and couple_precedes(now.couples[place], couple):
            place += 1
        is_now = place < len(now.couples) and same_couple(now.couples[place], couple)
        if _was_interrupted(table, couple):
            now.ended.append(index)
        elif is_now:
            now.began[place] = False
        elif region.left > EVERYWHERE.left and _is_out_of_sight(table, before, index, region):
            hidden.append(index)
        else:
            now.ended.append(index)
    if len(hidden) == 0:
        return now
    merged, place = Frame(), 0
    for index in range(len(now.couples) + 1):
        while place < len(hidden) and (
            index == len(now.couples) or couple_precedes(before.couples[hidden[place]], now.couples[index])
        ):
            merged.copy_row(before, hidden[place])
            place += 1
        if index < len(now.couples):
            merged.copy_row(now, index)
    return merged


def _was_interrupted(table: BodyTable, couple: Couple) -> bool:
    if len(table.interrupted) == 0:
        return False
    return (
        max(ranked_item(table.interrupted, float(couple.a)), ranked_item(table.interrupted, float(couple.b)))
        >= 0
    )


def _is_out_of_sight(table: BodyTable, before: Frame, index: int, region: Box) -> bool:
    a, b = before.ticket_at(before.rows[index].a).row, before.ticket_at(before.rows[index].b).row
    if min(a, b) < 0 or not (table.enabled[a] and table.enabled[b]):
        return False
    box_a, box_b = table.members.boxes[a], table.members.boxes[b]
    sees_a, sees_b = boxes_touch(box_a, region), boxes_touch(box_b, region)
    return not (sees_a or sees_b) or (sees_a != sees_b and boxes_touch(box_a, box_b))
