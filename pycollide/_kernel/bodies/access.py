"""One body at a time, as Python reads and writes it."""

from typing import Any

from pycollide._kernel.bodies.batches import blended_pose, new_handle
from pycollide._kernel.bodies.table import BodyTable
from pycollide._kernel.bodies.traits import Handle, State, Traits, point_velocity
from pycollide._kernel.dialect import Int64, exported
from pycollide._kernel.math.python_vectors import exact_pair_of, pair_of
from pycollide._kernel.math.vectors import Vec


@exported
def add_body(
    table: BodyTable,
    traits: Traits,
    x: float,
    y: float,
    angle: float,
    vx: float,
    vy: float,
    spin: float,
    enabled: bool,
) -> Handle:
    handle = new_handle(table.next_id, traits)
    table.make_room(1)
    table.admit(table.free_row(), handle, State(Vec(x, y), angle, Vec(vx, vy), spin), enabled)
    table.next_id += 1
    table.disturb(handle.row)
    return handle


@exported
def handle_of(table: BodyTable, body_id: Int64) -> Any:
    row = table.row_of(body_id)
    return None if row < 0 else table.handles[row]


@exported
def read_position(table: BodyTable, handle: Handle) -> Any:
    return exact_pair_of(table.state_of(handle).position)


@exported
def read_blended(table: BodyTable, handle: Handle, fraction: float) -> Any:
    pose = blended_pose(table, handle, fraction)
    return exact_pair_of(pose.position), pose.angle


@exported
def removed_handle(
    traits: Traits,
    body_id: Int64,
    x: float,
    y: float,
    angle: float,
    vx: float,
    vy: float,
    spin: float,
    enabled: bool,
) -> Handle:
    """A handle with no row, for copying or unpickling a body that was removed from its world."""
    handle = new_handle(body_id, traits)
    handle.last, handle.was_enabled = State(Vec(x, y), angle, Vec(vx, vy), spin), enabled
    return handle


@exported
def read_velocity(table: BodyTable, handle: Handle) -> Any:
    return exact_pair_of(table.state_of(handle).velocity)


@exported
def read_angle(table: BodyTable, handle: Handle) -> float:
    return table.state_of(handle).angle


@exported
def read_spin(table: BodyTable, handle: Handle) -> float:
    return table.state_of(handle).spin


@exported
def read_enabled(table: BodyTable, handle: Handle) -> bool:
    return table.is_enabled(handle)


@exported
def read_velocity_at(table: BodyTable, handle: Handle, x: float, y: float) -> Any:
    state, traits = table.state_of(handle), handle.traits
    traits.measure()
    return pair_of(point_velocity(traits, state, Vec(x, y)))


@exported
def read_asleep(table: BodyTable, handle: Handle) -> bool:
    return handle.row >= 0 and table.activities[handle.row].is_asleep


@exported
def write_position(table: BodyTable, handle: Handle, x: float, y: float) -> None:
    row = table.living_row(handle)
    table.jump(row, Vec(x, y), table.states[row].angle)


@exported
def write_velocity(table: BodyTable, handle: Handle, x: float, y: float) -> None:
    row = table.living_row(handle)
    table.set_motion(row, Vec(x, y), table.states[row].spin)


@exported
def write_angle(table: BodyTable, handle: Handle, angle: float) -> None:
    row = table.living_row(handle)
    table.jump(row, table.states[row].position, angle)


@exported
def write_spin(table: BodyTable, handle: Handle, spin: float) -> None:
    row = table.living_row(handle)
    table.set_motion(row, table.states[row].velocity, spin)


@exported
def write_enabled(table: BodyTable, handle: Handle, enabled: bool) -> None:
    table.enable(table.living_row(handle), enabled)


@exported
def write_traits(table: BodyTable, handle: Handle, traits: Traits) -> Traits:
    """Replace a body's traits and return the old ones.

    The caller frees those afterwards, so that no finalizer of a user's runs in the middle of the write.
    """
    row, before = table.living_row(handle), handle.traits
    table.disturb(row)
    table.set_traits(row, traits)
    table.disturb(row)
    return before
