"""The broad phases by name."""

# In the order of the kernel's numbers for them.
METHODS = ("auto", "grid", "quadtree", "bvh", "sweep", "brute")
