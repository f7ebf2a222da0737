"""What the rest of the library may use, from the uncompiled files. The compiled module has the same names."""

from pycollide._kernel.bodies.access import (
    add_body,
    handle_of,
    read_angle,
    read_asleep,
    read_blended,
    read_enabled,
    read_position,
    read_spin,
    read_velocity,
    read_velocity_at,
    removed_handle,
    write_angle,
    write_enabled,
    write_position,
    write_spin,
    write_traits,
    write_velocity,
)
from pycollide._kernel.bodies.batches import Batch, add_bodies
from pycollide._kernel.bodies.joints import JointHandle
from pycollide._kernel.bodies.query_filters import QueryFilter
from pycollide._kernel.bodies.table import BodyTable
from pycollide._kernel.bodies.traits import Handle, Traits
from pycollide._kernel.broad_phase.filters import CollisionFilter
from pycollide._kernel.broad_phase.methods import (
    all_within_limits,
    box_pairs,
    box_partition,
    first_inverted,
    layered_box_pairs,
    octree_of,
)
from pycollide._kernel.characters.walking import Walker
from pycollide._kernel.composite.cells import cells_touching, painted
from pycollide._kernel.composite.figures import Figure, figure_of
from pycollide._kernel.composite.measure import area_and_centroid
from pycollide._kernel.composite.questions import (
    figure_raycast,
    figures_axes,
    figures_collision,
    figures_distance,
    figures_overlap,
)
from pycollide._kernel.contacts.selections import Selection
from pycollide._kernel.dynamics.step import Stepper
from pycollide._kernel.geometry.geometry import Geometry, geometry_of
from pycollide._kernel.geometry.grids import empty_grid, packed_cells, with_cells
from pycollide._kernel.math.affine import cosine_and_sine, uniform_scale
from pycollide._kernel.math.python_vectors import make_vectors_with
from pycollide._kernel.outlines.decomposition import convex_loops
from pycollide._kernel.outlines.edge_cleaner import untangled_edges
from pycollide._kernel.outlines.hull import convex_hull
from pycollide._kernel.outlines.simplification import traced_islands
from pycollide._kernel.queries.moved_into import figures_sweep
from pycollide._kernel.queries.places import (
    all_bodies,
    bodies_touching,
    moving_partition,
    nearest_body,
    pairs_within,
)
from pycollide._kernel.queries.rays import HitRecord, cast_figure, cast_ray, cast_rays
from pycollide._kernel.queries.sight import visible_outline
from pycollide._kernel.queries.views import bodies_in_box, shown_in_box
from pycollide._kernel.worlds.joint_access import (
    attach_joint,
    is_joint_alive,
    joint_forces,
    joint_handle_of,
    joint_handles,
    joint_kind,
    joint_name,
    joint_values,
    new_joint_handle,
    next_joint_id,
    recall_joint_forces,
    remove_joint,
    skip_joint_ids,
    write_joint,
)
from pycollide._kernel.worlds.replay import (
    forget_replay,
    listed_activities,
    listed_contacts,
    listed_memory,
    recall_activity,
    recall_contact,
    recall_footing,
    recall_interruption,
    recall_touch,
    recall_trail,
)
from pycollide._kernel.worlds.simulation import Simulation
from pycollide._kernel.worlds.snapshots import SavedWorld, SnapshotStore

__all__ = [
    "Batch",
    "BodyTable",
    "CollisionFilter",
    "Figure",
    "Geometry",
    "Handle",
    "HitRecord",
    "JointHandle",
    "QueryFilter",
    "SavedWorld",
    "Selection",
    "Simulation",
    "SnapshotStore",
    "Stepper",
    "Traits",
    "Walker",
    "add_bodies",
    "add_body",
    "all_bodies",
    "all_within_limits",
    "area_and_centroid",
    "attach_joint",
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
    "forget_replay",
    "geometry_of",
    "handle_of",
    "is_joint_alive",
    "joint_forces",
    "joint_handle_of",
    "joint_handles",
    "joint_kind",
    "joint_name",
    "joint_values",
    "layered_box_pairs",
    "listed_activities",
    "listed_contacts",
    "listed_memory",
    "make_vectors_with",
    "moving_partition",
    "nearest_body",
    "new_joint_handle",
    "next_joint_id",
    "octree_of",
    "packed_cells",
    "painted",
    "pairs_within",
    "read_angle",
    "read_asleep",
    "read_blended",
    "read_enabled",
    "read_position",
    "read_spin",
    "read_velocity",
    "read_velocity_at",
    "recall_activity",
    "recall_contact",
    "recall_footing",
    "recall_interruption",
    "recall_joint_forces",
    "recall_touch",
    "recall_trail",
    "remove_joint",
    "removed_handle",
    "shown_in_box",
    "skip_joint_ids",
    "traced_islands",
    "uniform_scale",
    "untangled_edges",
    "visible_outline",
    "with_cells",
    "write_angle",
    "write_enabled",
    "write_joint",
    "write_position",
    "write_spin",
    "write_traits",
    "write_velocity",
]
