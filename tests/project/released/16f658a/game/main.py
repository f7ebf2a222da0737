"""A small platformer. Change anything here or in level.tmx, then reload the page."""

import pycollide as pc
from pycollide.browser import Canvas, Input, Loop, Style, load_level

SPEED, JUMP, GRAVITY = 240, 600, 1500  # pixels and seconds
STYLES = {
    "ground": "#41695a",
    "ledges": "#b98a56",
    "coins": Style(fill="#ffd23f", stroke="#b8860b", width=2),
    "player": "#e4572e",
    "wall": None,
}

# The level opens in Tiled (mapeditor.org). Each layer's name becomes the group of its bodies.
world = await load_level(
    "level.tmx",
    layers={"coins": {"sensor": True}, "ledges": {"one_way": (0, -1)}, "start": {"enabled": False}},
)
level = world.find(group="ground")[0].bounds
start = world.find(group="start")[0].placed.centroid
coins = len(world.find(group="coins"))
world.add_walls(level, sides=("left", "right"))
player = world.add(pc.Capsule((0, -9), (0, 9), 11), start, kind="kinematic", group="player")
fall_speed, on_floor, score = 0.0, False, 0

canvas = Canvas()
keys = Input(canvas)


def update(dt):
    global fall_speed, on_floor, score
    run_speed = SPEED * (keys.held("ArrowRight") - keys.held("ArrowLeft"))
    fall_speed += GRAVITY * dt
    if on_floor and keys.pressed("ArrowUp", "Space"):
        fall_speed = -JUMP

    # `snap` keeps the player on a downward slope, except while jumping.
    snap = 8 if on_floor and fall_speed > 0 else 0
    move = world.move_and_slide(player, (run_speed * dt, fall_speed * dt), snap=snap)
    on_floor = move.on_floor and fall_speed > 0
    if on_floor or (move.on_ceiling and fall_speed < 0):
        fall_speed = 0
    if player.position[1] > level[3] + 200:
        player.position, fall_speed = start, 0

    for contact in world.detect().between("player", "coins"):
        world.remove(contact.b)
        score += 1


def draw():
    canvas.zoom = canvas.size[1] / level[3]
    half_width = min(canvas.size[0] / canvas.zoom, level[2]) / 2
    canvas.center = min(max(player.position[0], half_width), level[2] - half_width), level[3] / 2
    canvas.clear("#d8ecf5")
    canvas.draw_world(world, STYLES)
    message = "You found every coin!" if score == coins else "Arrow keys run and jump"
    canvas.text(f"{score} / {coins}    {message}", (20, 28), "#1d3557", size=20, fixed=True)


loop = Loop(update, draw)
