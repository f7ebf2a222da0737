"""A game server's tick, with no display: it checks each move and shot, and can replay from a snapshot.

Run `python examples/server_loop.py`.
"""

import math

import pycollide as pc

TICK, TOP_SPEED = 1 / 30, 150


def new_match():
    world = pc.World()
    world.add_walls((0, 0, 600, 400))
    world.add(pc.Rect(280, 120, 40, 160), kind="static", name="pillar")
    world.add(pc.Circle(0, 0, 30), (100, 60), kind="static", sensor=True, group="zone", name="the hill")
    for name, position in (("ada", (100, 200)), ("bob", (500, 200))):
        world.add(pc.Circle(0, 0, 15), position, kind="kinematic", group="player", name=name)
    return world


def tick(world, commands):
    """Apply what the clients sent, `{player: {"move": velocity, "shoot": direction}}`. Returns the events."""
    events = []
    for name, command in sorted(commands.items()):
        [player] = world.find(name=name)
        vx, vy = command.get("move", (0, 0))
        seconds = TICK * TOP_SPEED / max(math.hypot(vx, vy), TOP_SPEED)  # whatever speed the client claims
        world.move_and_slide(player, (vx * seconds, vy * seconds))
        if "shoot" in command and (hit := world.raycast(player.position, command["shoot"], exclude=[player])):
            events.append(f"{name} hits {hit.body.name or 'a wall'}")
    contacts = world.step(TICK)
    events += [f"{touch.a.name} takes {touch.b.name}" for touch in contacts.began.between("player", "zone")]
    return events


def commands_at(number):
    """A real server reads these from its connections."""
    shot = {"shoot": (-1, 0)} if number in (0, 29) else {}
    return {"ada": {"move": (0, -TOP_SPEED)}, "bob": {"move": (0, -9999), **shot}}


def play(world, ticks):
    return [f"tick {number}: {event}" for number in ticks for event in tick(world, commands_at(number))]


if __name__ == "__main__":
    match = new_match()
    early = play(match, range(10))
    snapshot = match.to_json()
    late = play(match, range(10, 30))
    print(*early, *late, sep="\n")
    print("replay matches:", play(pc.World.from_json(snapshot), range(10, 30)) == late)
