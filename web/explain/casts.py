"""What a ray or a sweep meets, what it passes through, and why."""

import math
from typing import Any, NamedTuple

import pycollide as pc
from web.explain.pair import why_unmet
from web.model.bodies import Vec, brief, brief_point, label_of
from web.model.document import Document

MOST_NAMED = 3


class Stop(NamedTuple):
    share: float  # of the whole motion
    point: Vec
    normal: Vec
    label: str


class Outcome(NamedTuple):
    stop: Stop | None
    sentence: str


def cast_ray(document: Document, start: Vec, motion: Vec) -> Outcome:
    world, length = document.world, math.hypot(*motion)
    hit = world.raycast(start, motion, length)
    met = world.raycast_all(start, motion, hit.distance if hit else length, groups=_groups(world))
    passed = _passed([(each.body, "it is a sensor") for each in met if each.body.sensor])
    if hit is None:
        return Outcome(None, f"The ray hits nothing within {brief(length)}.{passed}")
    name, distance = label_of(hit.body), brief(hit.distance)
    place = f"at {brief_point(hit.point)}, with normal {brief_point(hit.normal)}"
    sentence = (
        f"hits {name} after {distance}, {place}" if hit.distance else f"starts in {name}, so it hits after 0"
    )
    return Outcome(
        Stop(hit.distance / length, hit.point, hit.normal, distance), f"The ray {sentence}.{passed}"
    )


def cast_shape(document: Document, shape: pc.Shape, motion: Vec, body: pc.Body | None) -> Outcome:
    """With `body`, whose shape it is, it meets only what that body would."""
    world, own, length = document.world, [body] if body else [], math.hypot(*motion)
    skipped, late = [], []
    for each in world.sweep_all(shape, motion, groups=_groups(world), exclude=own):
        if reason := "it is a sensor" if each.body.sensor else body and why_unmet(document, body, each.body):
            skipped.append((each, reason))
        elif body and not _blocks(world, body, each.body):
            skipped.append((each, "their groups do not block"))
        elif each.body.one_way:
            blocked = _one_way_hit(shape, motion, each.body)
            late += [(hit, each.body) for hit in blocked]
            skipped.append((each, "" if blocked else "it is one-way"))
    solid = world.sweep(shape, motion, exclude=[*own, *(each.body for each, _ in skipped)])
    hits = [(solid, solid.body), *late] if solid else late
    hit, wall = min(hits, key=lambda each: each[0].time, default=(None, None))
    passed = _passed(
        [(each.body, why) for each, why in skipped if why and (not hit or each.time <= hit.time)]
    )
    if hit is None or wall is None:
        return Outcome(None, f"The sweep hits nothing within {brief(length)}.{passed}")
    name, time, distance = label_of(wall), brief(hit.time), brief(hit.time * length)
    if not hit.time and (contact := pc.collide(shape, wall.placed)):
        state = f"is {brief(contact.depth)} deep in" if contact.depth else "touches"
        sentence = f"The shape {state} {name} before it moves, so the sweep hits at time 0."
    else:
        normal = brief_point(hit.normal)
        sentence = f"The sweep hits {name} after {distance}, at time {time}, with normal {normal}."
    return Outcome(Stop(hit.time, hit.point, hit.normal, f"{distance}, t = {time}"), sentence + passed)


def _blocks(world: pc.World, a: pc.Body, b: pc.Body) -> bool:
    rule = world.pairs.get((min(a.group, b.group), max(a.group, b.group)))
    return rule is None or rule.blocks


def _one_way_hit(shape: pc.Shape, motion: Vec, wall: pc.Body) -> list[Any]:
    """The first hit, if any. A sweep meets a one-way body from every side, so this moves a body instead."""
    world = pc.World()
    world.add(wall.shape, wall.position, angle=wall.angle, kind="static", one_way=wall.one_way)
    return list(world.move_and_slide(world.add(shape, kind="kinematic"), motion, up=None).hits[:1])


def _groups(world: pc.World) -> set[str]:
    """Naming a sensor's group is what makes a cast report it."""
    return set(world.select().groups.tolist())


def _passed(skipped: list[tuple[pc.Body, str]]) -> str:
    named = [f" It passes through {label_of(body)}, as {reason}." for body, reason in skipped[:MOST_NAMED]]
    more = len(skipped) - len(named)
    return "".join(named) + (f" It passes through {more:,} more." if more else "")
