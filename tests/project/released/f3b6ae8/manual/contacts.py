import pycollide as pc

world = pc.World()
floor = world.add(pc.Rect(-50, 0, 100, 20), kind="static", group="wall")
ball = world.add(pc.Circle(0, 0, 10), (0, -7), group="ball")

(contact,) = world.detect().between("ball", "wall")
assert (contact.a, contact.depth, contact.normal, contact.mtv) == (ball, 3, (0, 1), (0, -3))

ball.position = 0, -30
contacts = world.detect()
assert len(contacts) == 0 and contacts.ended.between("ball")[0].b is floor
