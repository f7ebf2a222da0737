"""Thousands of pooled bullets, with no Python loop over them. Run `pycollide serve examples/shooter`."""

import numpy as np

import pycollide as pc
from pycollide.browser import Canvas, Input, Loop, Style, Worker

ARENA = (0, 0, 1600, 1000)
MIDDLE = (800, 500)
POOL, VOLLEY, BULLET_SPEED = 5000, 40, 330
STYLES = {"bullet": "#ffd166", "enemy": Style(fill="#ef476f55", stroke="#ef476f", width=2), "wall": None}
TEXT = Style(fill="white", stroke="#10131f", width=5)

random = np.random.default_rng(1)
world = pc.World()
world.add_walls(ARENA)


def headings(angles):
    return np.column_stack([np.cos(angles), np.sin(angles)])


def on_the_rim(count):
    return MIDDLE + headings(random.uniform(0, 2 * np.pi, count)) * (740, 440)


# Bullets meet only enemies, so thousands can leave one spot at no cost. A disabled bullet is a free one.
bullets = world.add_many(
    pc.Circle(0, 0, 2.5),
    np.full((POOL, 2), MIDDLE),
    kind="kinematic",
    sensor=True,
    enabled=False,
    group="bullet",
    collides_with=["enemy"],
)
enemies = world.add_many(
    pc.Polygon([(20, 0), (6, 17), (-16, 11), (-16, -11), (6, -17)]),
    on_the_rim(40),
    velocities=random.uniform(-70, 70, (40, 2)),
    spins=random.uniform(-2, 2, 40),
    restitution=1,
    group="enemy",
)
health = np.full(len(enemies), 30)
score = 0

canvas = Canvas()
controls = Input(canvas)
worker = Worker(world)


def fire():
    """A ring of bullets, or a jet toward the pointer while it is held."""
    free = bullets[np.flatnonzero(~bullets.enabled)[:VOLLEY]]
    dx, dy = np.subtract(controls.pointer, MIDDLE)
    spread = 0.2 if controls.held("pointer") else np.pi
    angles = np.arctan2(dy, dx) + random.uniform(-spread, spread, len(free))
    free.positions = MIDDLE + 24 * headings(angles)
    free.velocities = headings(angles) * random.uniform(0.8, 1.2, (len(free), 1)) * BULLET_SPEED
    free.enabled = True


def update(dt):
    global score
    fire()
    hits = world.step(dt).between("bullet", "enemy").ids  # (n, 2): the bullet, the enemy
    spent = (np.abs(bullets.positions - MIDDLE) > MIDDLE).any(axis=1) & bullets.enabled
    spent[bullets.index(hits[:, 0])] = True
    bullets[spent].enabled = False

    np.subtract.at(health, enemies.index(hits[:, 1]), 1)
    beaten = enemies[health <= 0]
    beaten.positions = on_the_rim(len(beaten))
    health[health <= 0] = 30
    score += len(beaten)


def draw():
    canvas.fit(ARENA, margin=12)
    canvas.clear("#10131f")
    canvas.boxes(ARENA, Style(stroke="#39415f"))
    canvas.draw_world(world, STYLES)
    canvas.dots(MIDDLE, "#06d6a0", radius=9)
    canvas.text(f"Score {score}    {bullets.enabled.sum()} bullets", (24, 32), TEXT, size=18, fixed=True)
    canvas.text("Hold the mouse or a finger down to aim", (24, 58), TEXT, size=15, fixed=True)


loop = Loop(update, draw)
