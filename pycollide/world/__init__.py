"""Bodies, groups, events, queries and scene files."""

from pycollide.world.batches import Bodies
from pycollide.world.body import Body, Tiles
from pycollide.world.contacts import Contact, Contacts
from pycollide.world.joints import Joint
from pycollide.world.results import Move, Nearest, Neighbours, RayHits, Stats, WorldRayHit, WorldSweepHit
from pycollide.world.rules import PairSettings
from pycollide.world.world import Snapshot, World

__all__ = [
    "Bodies",
    "Body",
    "Contact",
    "Contacts",
    "Joint",
    "Move",
    "Nearest",
    "Neighbours",
    "PairSettings",
    "RayHits",
    "Snapshot",
    "Stats",
    "Tiles",
    "World",
    "WorldRayHit",
    "WorldSweepHit",
]
