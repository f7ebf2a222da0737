"""A small platformer. The level opens in Tiled (mapeditor.org), and the hero is a sprite sheet."""

import pycollide as pc
from pycollide.browser import Canvas, Input, Loop, Style, load_level, load_sheet

RUN, CLIMB, JUMP, GRAVITY = 100, 70, 255, 800  # pixels and seconds
TEXT = Style(fill="#33243b", stroke="white", width=4)
SENSOR = {"sensor": True}

# A layer's name, or a tile's class, becomes the group of its bodies. `None` is only drawn.
LAYERS = {"scenery": None, "coins": SENSOR, "flag": SENSOR, "start": {"enabled": False}}
LAYERS["crates"] = {"kind": "dynamic", "damping": 1}
TILES = {"ladder": SENSOR, "ledge": {"one_way": (0, -1)}}
world = await load_level("level.tmx", art=True, layers=LAYERS, tiles=TILES)
sheet = await load_sheet("hero.json", origin=(10, 20))  # (0, 0) is between the feet

world.gravity = (0, GRAVITY)
left, top, right, bottom = world.source["bounds"]
world.add_walls((left, top, right, bottom), sides=("left", "right"))
start, coins = world.find(group="start")[0].placed.centroid, len(world.find(group="coins"))
hero = world.add(pc.Rect(-5, -14, 10, 14), start, kind="kinematic", group="hero")
homes = {body: body.position for body in [hero, *world.find(group="crates")]}
new_game = world.snapshot()
fall_speed, clock, facing, pose, score, won = 0.0, 0.0, 1, "idle", 0, False

canvas = Canvas()
controls = Input(canvas, stick=True, buttons={"Space": "Jump"})


def update(dt):
    global fall_speed, clock, facing, pose, score, won
    (x, y), jumps = controls.direction, controls.pressed("Space")
    if won:
        if jumps:
            world.restore(new_game)
            score, won = 0, False
        x, y, jumps = 0, 0, False
    world.step(dt)

    climbing = (pose == "climb" or abs(y) > 0.5) and bool(world.query(hero.placed, groups="ladder"))
    fall_speed = CLIMB * y if climbing else fall_speed + GRAVITY * dt
    if jumps and pose != "jump":
        fall_speed, climbing = -JUMP, False
    ledges = world.find(group="ledge") if y > 0.5 else None  # holding down drops through them
    snap = 0 if climbing or pose == "jump" else 9  # keeps the feet on stairs and slopes
    motion = RUN * x * dt, fall_speed * dt
    move = world.move_and_slide(hero, motion, step_height=8, snap=snap, push="crates", exclude=ledges)

    standing = move.on_floor and fall_speed >= 0
    if standing or (move.on_ceiling and fall_speed < 0):
        fall_speed = 0
    pose = ("run" if x else "idle") if standing else "climb" if climbing else "jump"
    facing = 1 if x > 0 else -1 if x < 0 else facing
    clock += 0 if pose == "climb" and not y else dt
    for body in move.sensors:
        won = won or body.group == "flag"
        if body.group == "coins":
            world.remove(body)
            score += 1
    for body, home in homes.items():
        if body.position[1] > bottom + 50:  # it fell in the water
            body.teleport(home)
            body.velocity = (0, 0)


def draw():
    canvas.zoom = max(canvas.size[0] / 420, canvas.size[1] / 288)  # the most pixels to show
    (x, y), (across, down) = hero.position, (side / canvas.zoom / 2 for side in canvas.size)
    canvas.center = min(max(x, left + across), right - across), min(max(y, top + down), bottom - down)
    canvas.clear(world.source["background"])
    canvas.draw_level(world)
    canvas.draw(sheet.animation(pose).at(clock), position=hero.position, scale=(facing, 1))
    canvas.text(f"Coins {score} / {coins}", (16, 28), TEXT, size=22, fixed=True)
    hint = "You made it! Jump to play again." if won else "Reach the flag. Arrows move, Space jumps."
    canvas.text(hint, (16, 56), TEXT, size=16, fixed=True)


loop = Loop(update, draw)
