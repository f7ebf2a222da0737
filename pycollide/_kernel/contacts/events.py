"""Which contacts began and ended between one frame and the next."""

from pycollide._kernel.bodies.memory import IdPair, id_pair_precedes, same_id_pair
from pycollide._kernel.bodies.table import BodyTable
from pycollide._kernel.contacts.frames import Frame
from pycollide._kernel.dialect import resize
from pycollide._kernel.math.boxes import EVERYWHERE, Box, boxes_touch
from pycollide._kernel.math.sorting import ranked_item


def count_events(table: BodyTable, before: Frame, now: Frame, region: Box) -> Frame:
    """Fills in the events of `now`.

    Returns what then counts as touching: also the pairs out of the region's sight.
    """
    table.sort_interrupted()
    resize(now.began, len(now.id_pairs), True)
    hidden, place = list[int](), 0
    for index in range(len(before.id_pairs)):
        id_pair = before.id_pairs[index]
        is_now = place < len(now.id_pairs) and same_id_pair(now.id_pairs[place], id_pair)
        while not is_now and place < len(now.id_pairs) and id_pair_precedes(now.id_pairs[place], id_pair):
            place += 1
            is_now = place < len(now.id_pairs) and same_id_pair(now.id_pairs[place], id_pair)
        if _was_interrupted(table, id_pair):
            now.ended.append(index)
        elif is_now:
            now.began[place] = False
            place += 1
        elif region.left > EVERYWHERE.left and _is_out_of_sight(table, before, index, region):
            hidden.append(index)
        else:
            now.ended.append(index)
    if len(hidden) == 0:
        return now
    merged, place = Frame(), 0
    for index in range(len(now.id_pairs) + 1):
        while place < len(hidden) and (
            index == len(now.id_pairs)
            or id_pair_precedes(before.id_pairs[hidden[place]], now.id_pairs[index])
        ):
            merged.copy_row(before, hidden[place])
            place += 1
        if index < len(now.id_pairs):
            merged.copy_row(now, index)
    return merged


def _was_interrupted(table: BodyTable, id_pair: IdPair) -> bool:
    if len(table.interrupted) == 0:
        return False
    return (
        max(
            ranked_item(table.interrupted, float(id_pair.a)), ranked_item(table.interrupted, float(id_pair.b))
        )
        >= 0
    )


def _is_out_of_sight(table: BodyTable, before: Frame, index: int, region: Box) -> bool:
    a, b = before.handle_at(before.rows[index].a).row, before.handle_at(before.rows[index].b).row
    if min(a, b) < 0 or not (table.enabled[a] and table.enabled[b]):
        return False
    box_a, box_b = table.members.boxes[a], table.members.boxes[b]
    sees_a, sees_b = boxes_touch(box_a, region), boxes_touch(box_b, region)
    return not (sees_a or sees_b) or (sees_a != sees_b and boxes_touch(box_a, box_b))
