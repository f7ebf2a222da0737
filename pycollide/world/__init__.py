"""Bodies, groups, events, queries and scene files."""

from pycollide.world.batches import Bodies
from pycollide.world.body import Body
from pycollide.world.contacts import Contact, Contacts
from pycollide.world.joints import Joint
from pycollide.world.world import World

__all__ = ["Bodies", "Body", "Contact", "Contacts", "Joint", "World"]
