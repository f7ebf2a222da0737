from pycollide.broad import find_pairs, partition

boxes = [(0, 0, 10, 10), (50, 50, 60, 60), (10, 5, 20, 15)]  # xmin, ymin, xmax, ymax
assert find_pairs(boxes).tolist() == [[0, 2]]

cubes = [(0, 0, 0, 1, 1, 1), (0, 0, 5, 1, 1, 6), (1, 1, 1, 2, 2, 2)]
assert find_pairs(cubes, method="octree").tolist() == [[0, 2]]

assert partition(boxes, method="bvh").tolist() == [[0, 0, 60, 60]]
