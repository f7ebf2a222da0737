"""The one tolerance, and the limits that keep arithmetic finite."""

# Two shapes touch when their gap is at most this share of their largest coordinate: 256 rounding steps.
TOLERANCE = 1.0 / 17592186044416.0

# The share of a coordinate that rounding alone can account for: 8 rounding steps.
ROUNDING = TOLERANCE / 32.0

# Products of four such numbers still fit in a float, so no formula overflows.
LARGEST = 1e60

# In tolerances: a height this small is rounding, and says nothing about which side a point is on.
NOISE = 0.125

# In tolerances: what surely touches after both of two things that touch have been rounded once more.
LEEWAY = 2.0

# In tolerances: how near two places of contact must be to be one, as each may be off by the leeway.
SAME_PLACE = 2.0 * LEEWAY
