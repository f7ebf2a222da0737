"""What the rest of the library may use, from the uncompiled files. The compiled module has the same names."""

from pycollide._kernel.geometry.geometry import Geometry, geometry_of
from pycollide._kernel.geometry.grids import empty_grid, packed_cells, with_cells
from pycollide._kernel.geometry.plane.affine import cosine_and_sine, uniform_scale
from pycollide._kernel.geometry.wholes.cells import cells_touching, painted
from pycollide._kernel.geometry.wholes.figures import Figure, figure_of
from pycollide._kernel.geometry.wholes.measure import area_and_centroid
from pycollide._kernel.geometry.wholes.questions import (
    figure_raycast,
    figures_axes,
    figures_collision,
    figures_distance,
    figures_overlap,
    figures_sweep,
)
from pycollide._kernel.motion.bodies.batches import Batch, add_bodies
from pycollide._kernel.motion.bodies.choices import Choice
from pycollide._kernel.motion.bodies.handles import (
    add_body,
    read_angle,
    read_enabled,
    read_position,
    read_spin,
    read_velocity,
    ticket_of,
    write_angle,
    write_enabled,
    write_position,
    write_spin,
    write_traits,
    write_velocity,
)
from pycollide._kernel.motion.bodies.table import BodyTable
from pycollide._kernel.motion.bodies.traits import Ticket, Traits
from pycollide._kernel.motion.characters.walking import Walker
from pycollide._kernel.motion.contacts.selections import Selection
from pycollide._kernel.motion.queries.places import (
    all_bodies,
    bodies_touching,
    moving_partition,
    nearest_body,
    pairs_within,
)
from pycollide._kernel.motion.queries.rays import HitRecord, cast_figure, cast_ray, cast_rays
from pycollide._kernel.motion.queries.sight import visible_outline
from pycollide._kernel.motion.queries.views import bodies_in_box, shown_in_box
from pycollide._kernel.motion.replay import (
    listed_memory,
    recall_footing,
    recall_interruption,
    recall_load,
    recall_touch,
    recall_trail,
)
from pycollide._kernel.motion.response.step import Stepper
from pycollide._kernel.motion.simulation import Simulation
from pycollide._kernel.motion.snapshots import Archivist, Moment
from pycollide._kernel.outlines.decomposition import convex_loops
from pycollide._kernel.outlines.edge_cleaner import untangled_edges
from pycollide._kernel.outlines.hull import convex_hull
from pycollide._kernel.outlines.simplification import traced_islands
from pycollide._kernel.search.methods import (
    all_within_limits,
    box_pairs,
    box_partition,
    first_inverted,
    layered_box_pairs,
    octree_of,
)
from pycollide._kernel.search.roles import Role

__all__ = [
    "Archivist",
    "Batch",
    "BodyTable",
    "Choice",
    "Figure",
    "Geometry",
    "HitRecord",
    "Moment",
    "Role",
    "Selection",
    "Simulation",
    "Stepper",
    "Ticket",
    "Traits",
    "Walker",
    "add_bodies",
    "add_body",
    "all_bodies",
    "all_within_limits",
    "area_and_centroid",
    "bodies_in_box",
    "bodies_touching",
    "box_pairs",
    "box_partition",
    "cast_figure",
    "cast_ray",
    "cast_rays",
    "cells_touching",
    "convex_hull",
    "convex_loops",
    "cosine_and_sine",
    "empty_grid",
    "figure_of",
    "figure_raycast",
    "figures_axes",
    "figures_collision",
    "figures_distance",
    "figures_overlap",
    "figures_sweep",
    "first_inverted",
    "geometry_of",
    "layered_box_pairs",
    "listed_memory",
    "moving_partition",
    "nearest_body",
    "octree_of",
    "packed_cells",
    "painted",
    "pairs_within",
    "read_angle",
    "read_enabled",
    "read_position",
    "read_spin",
    "read_velocity",
    "recall_footing",
    "recall_interruption",
    "recall_load",
    "recall_touch",
    "recall_trail",
    "shown_in_box",
    "ticket_of",
    "traced_islands",
    "uniform_scale",
    "untangled_edges",
    "visible_outline",
    "with_cells",
    "write_angle",
    "write_enabled",
    "write_position",
    "write_spin",
    "write_traits",
    "write_velocity",
]
