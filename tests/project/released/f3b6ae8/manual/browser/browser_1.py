import pycollide as pc
from pycollide.browser import Canvas, Input, Loop, Style

world = pc.World(gravity=(0, 900))
world.add_walls((0, 0, 800, 600))
canvas = Canvas()
controls = Input(canvas)


def update(dt):
    if controls.pressed("pointer"):
        world.add(pc.Circle(0, 0, 20), controls.pointer, restitution=0.7, group="ball")
    world.step(dt)


def draw():
    canvas.fit((0, 0, 800, 600), margin=20)
    canvas.clear("white")
    canvas.draw_world(world, {"ball": Style(fill="gold", stroke="black"), "wall": "gray"})


loop = Loop(update, draw)
