"""Matter.js supplies torque and a joint; pycollide still answers queries.

Run `pycollide serve examples/matter`.
"""

import js
import numpy as np
from pyodide.ffi import to_js

import pycollide as pc
from pycollide.browser import Canvas, Input, Loop, Style, load_script

await load_script("runtime/matter.min.js")
Matter = js.Matter
engine = Matter.Engine.create()
world = pc.World()
twins = []  # each of our bodies, and the Matter body that moves it


def options(**values):
    return to_js(values, dict_converter=js.Object.fromEntries)


def vector(point):
    return options(x=point[0], y=point[1])


def matter_part(part):
    if isinstance(part, pc.Circle):
        return Matter.Bodies.circle(part.x, part.y, part.radius)
    vertices = [vector(point) for point in part.points]
    return Matter.Body.create(options(position=vector(part.centroid), vertices=vertices))


def add(shape, position, angle=0, name=None, static=False):
    # Matter turns a body about its centroid and pycollide about (0, 0), so make them the same point.
    shape = shape.transformed(np.negative(shape.centroid))
    twin = Matter.Body.create(options(parts=[matter_part(part) for part in shape.convex_parts()]))
    Matter.Body.setPosition(twin, vector(position))
    Matter.Body.setAngle(twin, angle)
    Matter.Body.setStatic(twin, static)
    Matter.Composite.add(engine.world, twin)
    twins.append((world.add(shape, position, angle=angle, kind="kinematic", name=name), twin))
    return twin


ell = pc.Polygon([(0, 0), (30, 0), (30, 90), (80, 90), (80, 120), (0, 120)])
tray = pc.Polygon([(0, 0), (30, 0), (30, 130), (730, 130), (730, 0), (760, 0), (760, 170), (0, 170)])
add(tray, (400, 540), name="tray", static=True)
seesaw = add(pc.Rect(0, 0, 320, 16), (400, 440), name="seesaw")
Matter.Composite.add(engine.world, Matter.Constraint.create(options(pointA=vector((400, 440)), bodyB=seesaw)))
add(ell, (500, 250), angle=0.5, name="ell")
add(ell, (170, 120), angle=2, name="other ell")
add(pc.Circle(0, 0, 24), (320, 20), name="ball")

canvas = Canvas()
controls = Input(canvas)
EYE = (400, 20)


def update(dt):
    Matter.Engine.update(engine, dt * 1000)
    for body, twin in twins:
        body.position, body.angle = (twin.position.x, twin.position.y), twin.angle


def draw():
    canvas.fit((0, 0, 800, 600), margin=16)
    canvas.clear("#f7f7f2")
    canvas.draw_world(world)
    aim = np.subtract(controls.pointer, EYE)
    if aim.any() and (hit := world.raycast(EYE, aim)):
        canvas.draw(hit.body, Style(fill="#ffb70388", stroke="#d97706", width=2))
        canvas.arrows(EYE, hit.point, Style(stroke="#d97706", width=2))
        canvas.text(f"{hit.body.name}, {hit.distance:.0f} away", EYE, "#222", offset=(12, 0))
    canvas.text("Aim the ray with the pointer", (20, 28), "#222", size=16, fixed=True)


loop = Loop(update, draw)
