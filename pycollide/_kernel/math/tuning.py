"""Every tunable number of motion, with its unit and its reason.

Lengths are shares of a body's minimum extent, about the radius of the largest disc in it, so that pixels and
metres behave alike.
"""

# Contacts, in minimum extents

# A gap or an overlap that is as good as touching. Resting pairs keep this overlap, so `detect` sees them.
LINEAR_SLOP = 0.001
# How far out of line two pieces may be and still make one surface. It is also a lone body's contact margin.
SEAM_SLACK = 0.01
# A crowd's speculative distance grows with speed in steps of this size, so that it seldom changes.
SPECULATIVE_STEP = 0.125
# The longest speculative distance. Past it a contact is a poor guess, and a sweep finds the true one.
MOST_SPECULATIVE = 2.0
# A round surface that falls away by less than this under an edge is taken to be flat there.
FLAT_SAGITTA = 0.03
# From this depth, contacts of single pieces that disagree give way to the way out of the whole shapes.
TANGLED_ALONE = 0.04
# The same in a crowd, whose weight presses its members a little way into each other.
TANGLED_IN_CROWD = 0.25
# From this depth in a static body they always do, as another wall may stand where their way out ends.
BURIED = 0.25
# A body that is deeper than this in a one-way body came from its open side.
ONE_WAY_ARRIVING = 0.06
# The same for one that stood on a one-way body, and may have been pressed into it.
ONE_WAY_STANDING = 0.3

# A piece with no thickness could slip along a seam or change sides, so it is given a skin.
SKIN_TOLERANCES = 4096.0  # in tolerances
SKIN_SHARE = 1.0 / 4096.0  # or of its body's reach, if that is more

# In pixels: the widest smoothing. Its cost grows with the square, and a wider one hides the shape itself.
WIDEST_SMOOTHING = 32.0

# The solver

# An island gets passes until one changes this share of what the first did, or until its work runs out.
CONVERGED = 1e-7
CONVERGED_WITH_JOINTS = 1e-3  # each of its passes is a direct solve, and projection closes what is left
# As a share of the speed that gravity adds in a step: a change of speed that is too small to matter.
SPEED_PRECISION = 1e-7
FEWEST_PATH_PASSES = 8  # with fewer in either solve, a large pile never comes to rest
FEWEST_PASSES = 12
MOST_PASSES = 120
ISLAND_WORK = 12000  # passes times constraints
WALL_PASSES = 4  # at the end, over the static contacts alone, so that walls have the last word
# A kinematic body pushes with at most this many times the impulse that would carry the whole island along.
# So a crush, in which not every contact can be met, has a solution: the kinematic body gives way.
STRONGEST_PUSH = 16.0
FEWEST_BOUNCE_ROUNDS = 8  # each carries a shock one body further
BOUNCE_ROUNDS_A_CONTACT = 4
MOST_BOUNCE_ROUNDS = 64
# In steps of falling: a pair that meets slower than this is standing, and does not bounce.
SLOWEST_BOUNCE = 2.0

# Depenetration

# In bodies. A larger island is a pile, which is too dear to solve again for each hit or shallow overlap.
SMALL_ISLAND = 24
# In minimum extents: a pile's overlaps up to this are eased out within its velocity solve.
EASED_OVERLAP = 0.5
BAUMGARTE = 0.2  # the share of such an overlap that one step takes out
HELD_GAP = 0.1  # in minimum extents: a pile holds a loaded gap up to this,
CALM_SPEED = 0.1  # until its body is slower than this share of the speed that gravity adds in a step.
HELD_CLOSING = 0.1  # Each step then closes this share of it,
KEPT_GAP = 0.01  # down to this many minimum extents
# In radians: the most that pushing apart turns a body, beyond which its contacts are no longer as they were.
MOST_PUSHED_TURN = 0.2
LIKE_MASSES = 16.0  # the greatest ratio of masses in a push that has failed with the true ones
WAY_OUT_ROUNDS = 16  # each widens the search for a buried body's way out

# Joints

# A rigid joint gives by this share of a step's fall under the weight of all that it is joined to.
JOINT_COMPLIANCE = 1e-3
SWAY_DAMPING = 0.3  # the share that a step takes from a swing which is too fast for it to show
SHAKE_ROUNDS = 3  # each corrects the targets for the arcs on which the anchors go
DIRECT_WORK = 2000.0  # multiplications a row: an articulation that costs more to factor is a mesh
MOST_FACTORINGS = 8  # in one solve. After them, rows no longer join an active set
JOINT_SLOP = 0.005  # in minimum extents: the gap that is left in a joint,
JOINT_SLOP_IN_PILE = 0.05  # the same in a pile, whose solve has not converged,
MESH_GAP = 4.0  # and the most in a mesh that is only eased out
STRONGEST_PULL = 4.0  # as STRONGEST_PUSH, through a joint
# A mesh's joints are springs: their softness as a share of a row's response, the share of a gap that a step
# takes out, and the share of the last load that they bear for nothing. Stiffer ones do not converge, and
# ring.
MESH_SOFTNESS = 0.04
MESH_EASING = 0.5
MESH_MEMORY = 0.5
MESH_PASSES = 8
STUCK_JOINT_GAP = 0.25  # in minimum extents: a joint that projection leaves wider than this cannot be met
# A solve is made again from nothing if it adds this share to the kinetic energy, on top of the energy of
# travelling this many minimum extents a step.
TOLERATED_GAIN = 0.05
TOLERATED_TRAVEL = 0.1
PROJECTION_ROUNDS = 8
PROJECTION_PRECISION = 1e-2  # as a share of the widest gap: a move that is too small to matter in a round
SHORTEST_JOINT_STEP = 1e-30  # seconds. A shorter step only pushes overlaps apart
MOST_PROJECTED_TURN = 0.5  # radians a round, beyond which the rows are no longer as they were
TURN_DAMPING = 8.0  # how many times as hard to turn the bodies are made after a round that has overshot
LARGEST_HIT_ARTICULATION = 64  # bodies. In a larger one, the next step passes a hit on

# Continuous collision

FAST_TRAVEL = 0.5  # in minimum extents a step: a body that moves farther is fast
# In a piece's thickness: how far one that already touches may sink in a step before that is a hit,
SINKING = 0.05
DEEPEST_SINKING = 0.125  # how deep it may ever sink,
PILE_SINKING = 0.25  # how far within a pile, whose solve has not converged,
EMBEDDED = 0.5  # and from what depth it is taken to have been put there, and is left to depenetration
LONGEST_SWEPT_TURN = 2.0  # radians at a time, as a sweep's cost grows with its turn
# The most hits that one body takes in a step. After them it waits, or goes along with a kinematic body.
MOST_STATIC_HITS = 256
MOST_KINEMATIC_HITS = 24
MOST_DYNAMIC_HITS = 48
LIFTED_SHARE = 1.0 / 16.0  # of a step: how long a pair that keeps sinking in is sent apart for
PINCHED_HIT = 8  # a hit whose bounces did not come to an end counts as this many
MOST_SLOW_HITS = 8  # after these, a slow pair is left to overlap a little until the next step
# In sweeps of two pieces: once a step has made this many, whatever is about to hit something waits.
SWEEP_BUDGET = 40000.0
SWEEP_BUDGET_A_BODY = 200.0

# Sleep

STILL_SPEED = 0.05  # in minimum extents a second
TIME_TO_SLEEP = 0.5  # seconds
LONGEST_COUNTED_STEP = 1.0 / 60.0  # so that a program that counts time in frames still waits 30 of them
STILL_SHARE_OF_FALL = 0.1  # nothing is still at this share of the speed that gravity adds in a step
PILE_NOISE = 1e-3  # as a share of the same: a speed that a pile's unconverged solves do not tell from none
# A body that rocks on a round one in a pile loses nothing, and would keep the whole pile awake. So while its
# spin slows, below this many minimum extents a second, it is also damped at this rate a second.
ROCKING_SPEED = 2.0
ROCKING_DAMPING = 12.0
STEADY_LOSS = 0.04  # motion that loses less than this share of its speed in a second is steady

# Limits, past which a step is refused

MOST_SOLID_PAIRS = 250000
MOST_SOLID_PAIRS_A_BODY = 16  # on top of that, so that a pile of any size is within the limit
MOST_CONTACTS = 250000.0  # of the pieces of composite shapes
MOST_CONTACTS_A_BODY = 64.0
MOST_PIECE_PAIRS = 20000  # between one body and its neighbours
