"""One body at a time, as Python reads and writes it."""

from typing import Any

from pycollide._kernel.dialect import Int64, exported
from pycollide._kernel.geometry.plane.vectors import Vec
from pycollide._kernel.motion.bodies.batches import new_ticket
from pycollide._kernel.motion.bodies.table import BodyTable
from pycollide._kernel.motion.bodies.traits import State, Ticket, Traits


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
) -> Ticket:
    ticket = new_ticket(table.next_id, traits)
    table.make_room(1)
    table.admit(table.free_row(), ticket, State(Vec(x, y), angle, Vec(vx, vy), spin), enabled)
    table.next_id += 1
    return ticket


@exported
def ticket_of(table: BodyTable, body_id: Int64) -> Any:
    row = table.row_of(body_id)
    return None if row < 0 else table.tickets[row]


@exported
def read_position(table: BodyTable, ticket: Ticket) -> Any:
    position = table.state_of(ticket).position
    return position.x, position.y


@exported
def read_velocity(table: BodyTable, ticket: Ticket) -> Any:
    velocity = table.state_of(ticket).velocity
    return velocity.x, velocity.y


@exported
def read_angle(table: BodyTable, ticket: Ticket) -> float:
    return table.state_of(ticket).angle


@exported
def read_spin(table: BodyTable, ticket: Ticket) -> float:
    return table.state_of(ticket).spin


@exported
def read_enabled(table: BodyTable, ticket: Ticket) -> bool:
    return table.is_enabled(ticket)


@exported
def write_position(table: BodyTable, ticket: Ticket, x: float, y: float) -> None:
    row = table.living_row(ticket)
    table.move(row, Vec(x, y), table.states[row].angle)


@exported
def write_velocity(table: BodyTable, ticket: Ticket, x: float, y: float) -> None:
    row = table.living_row(ticket)
    table.set_motion(row, Vec(x, y), table.states[row].spin)


@exported
def write_angle(table: BodyTable, ticket: Ticket, angle: float) -> None:
    row = table.living_row(ticket)
    table.move(row, table.states[row].position, angle)


@exported
def write_spin(table: BodyTable, ticket: Ticket, spin: float) -> None:
    row = table.living_row(ticket)
    table.set_motion(row, table.states[row].velocity, spin)


@exported
def write_enabled(table: BodyTable, ticket: Ticket, enabled: bool) -> None:
    table.enable(table.living_row(ticket), enabled)


@exported
def write_traits(table: BodyTable, ticket: Ticket, traits: Traits) -> Traits:
    """Returns the old ones, so that no object of a user's is freed before the write is whole."""
    row, before = table.living_row(ticket), ticket.traits
    table.set_traits(row, traits)
    return before
