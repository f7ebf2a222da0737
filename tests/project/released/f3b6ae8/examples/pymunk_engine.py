"""pymunk supplies torque and a joint; pycollide splits the shapes and answers queries.

Needs `pip install pymunk`. Run `python examples/pymunk_engine.py`.
"""

import pymunk

import pycollide as pc

space = pymunk.Space()
space.gravity = 0, 900
world = pc.World()
twins = []  # each of our bodies, and the pymunk body that moves it


def pymunk_part(twin, part):
    if isinstance(part, pc.Circle):
        return pymunk.Circle(twin, part.radius, part.centroid)
    if isinstance(part, pc.Capsule):
        return pymunk.Segment(twin, part.a, part.b, part.radius)
    return pymunk.Poly(twin, part.points, radius=part.radius)


def add(shape, position, name, static=False):
    twin = pymunk.Body(body_type=pymunk.Body.STATIC if static else pymunk.Body.DYNAMIC)
    twin.position = position
    parts = [pymunk_part(twin, part) for part in shape.convex_parts()]
    for part in parts:
        part.density, part.friction = 0.01, 0.8
    space.add(twin, *parts)
    twins.append((world.add(shape, position, kind="kinematic", name=name), twin))
    return twin


def step(dt):
    space.step(dt)
    for body, twin in twins:
        body.position, body.angle = twin.position, twin.angle


add(pc.Rect(0, 0, 800, 40), (0, 400), "floor", static=True)
# Its arm reaches past its foot, so it topples.
add(pc.Polygon([(0, 0), (120, 0), (120, 20), (20, 20), (20, 100), (0, 100)]), (200, 280), "gallows")
pendulum = add(pc.Compound([pc.Capsule((0, 0), (100, 0), 4), pc.Circle(120, 0, 20)]), (600, 100), "pendulum")
space.add(pymunk.PivotJoint(space.static_body, pendulum, (600, 100)))

if __name__ == "__main__":
    for second in range(1, 5):
        for _ in range(120):
            step(1 / 120)
        hit = world.raycast((250, 0), (0, 1))
        turned = world.find(name="gallows")[0].angle
        print(f"{second} s: turned {turned:.2f} rad; a ray hits the {hit.body.name} at {hit.point[1]:.0f}")
