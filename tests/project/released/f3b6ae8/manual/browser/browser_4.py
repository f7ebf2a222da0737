import pycollide as pc
from pycollide.browser import Worker

world = pc.World()
worker = Worker(world)
