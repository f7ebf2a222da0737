import pycollide as pc

left, right = pc.Rect(0, 0, 10, 10), pc.Rect(10, 0, 10, 10)
assert pc.overlaps(left, right)
assert not pc.overlaps(left, right, touching=False)
