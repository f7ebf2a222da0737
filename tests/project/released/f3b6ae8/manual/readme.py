import pycollide as pc

notch = pc.Polygon([(0, 0), (30, 0), (30, 40), (70, 40), (70, 0), (100, 0), (100, 90), (0, 90)])
print(pc.collide(pc.Rect(25, -20, 50, 50), notch).depth)  # 30.0: too wide, so the way out is up

world = pc.World(gravity=(0, 900))
world.add(notch, kind="static", name="the notch")
world.add(pc.Circle(0, 0, 10), (50, -200), name="the ball")
for frame in range(60):
    for contact in world.step(1 / 60).began:
        print(contact.b.name, "lands in", contact.a.name)
