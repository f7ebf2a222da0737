import pycollide as pc

notch = pc.Polygon([(0, 0), (20, 0), (20, 60), (60, 60), (60, 0), (80, 0), (80, 80), (0, 80)])
box = pc.Rect(15, -10, 50, 40)  # too wide for the notch

hit = pc.collide(box, notch)
assert (hit.depth, hit.mtv) == (30, (0, -30))
assert pc.collide(box.transformed(hit.mtv), notch).depth == 0

assert pc.Circle(0, 0, 5).transformed((1, 2), scale=(2, 1)) == pc.Ellipse(1, 2, 10, 5)
assert pc.Circle(0, 0, 5).to_dict() == {"type": "circle", "x": 0, "y": 0, "radius": 5}

ring = pc.Mask([[1, 1, 1], [1, 0, 1], [1, 1, 1]], origin=(1.5, 1.5))
assert not pc.overlaps(ring.transformed(angle=0.3, scale=10), pc.Circle(0, 0, 4.9))
assert len(ring.outline().holes) == 1

slope = pc.Polygon([(0, 16), (16, 0), (16, 16)])
level = pc.TileMap([[0, 0, 2], [1, 1, 1]], 16, shapes={2: slope})
assert pc.raycast(level, (16, 0), (0, 1)).point == (16, 16)

assert pc.collide(pc.Rect(20, 10, 40, 30), notch).depth == 0
assert pc.collide(pc.Rect(21, 10, 40, 30), notch).mtv == (-1, 0)

bullet, wall = pc.Circle(0, 0, 2), pc.Segment((100, -50), (100, 50))
assert pc.sweep(bullet, (1000, 0), wall) == (0.098, (100, 0), (-1, 0))
assert pc.raycast(notch, (10, 30), (1, 0), skip_start=True).point == (60, 30)

import math

sword, post = pc.Segment((0, 0), (60, 0)), pc.Circle(0, 40, 20)
assert round(pc.sweep(sword, (0, 0), post, turn=math.pi).time * 180) == 60  # degrees

axes = pc.explain(pc.Circle(43, 44, 4.5), pc.Rect(0, 0, 40, 40)).axes
assert [(axis.source, round(axis.overlap, 9)) for axis in axes] == [("b", 0.5), ("b", 1.5), ("corner", -0.5)]
