"""The examples. Each is a module that is imported when it is first opened."""

from importlib import import_module
from typing import NamedTuple

from web.model.document import Document
from web.scenes.scene import Scene


class Example(NamedTuple):
    title: str
    summary: str


# By the name in the address, which is also that of the module and, capitalised, of its class.
EXAMPLES = {
    "start": Example("Starting scene", "A few shapes, two of them overlapping"),
    "gallery": Example("Shape gallery", "Every kind of shape, against every other"),
    "sat": Example("SAT step by step", "Separating axes, one at a time"),
    "sprites": Example("Pixel-perfect sprites", "Masks that touch only where pixels do"),
    "bounce": Example("Bouncing balls", "Elastic bounces off the walls"),
    "ledge": Example("Landing on a ledge", "Tunnelling, with look-ahead on and off"),
    "bucket": Example("Ball in a bucket", "Two ways to judge a throw"),
    "tower": Example("Toppling tower", "Blocks that stand, and turn as they fall"),
    "bridge": Example("Bridge", "Planks on pins that carry a load, or break"),
    "car": Example("Car", "Sprung wheels with motors, on a hill of tiles"),
    "ragdoll": Example("Ragdoll", "Pins with limits, to throw down the stairs"),
    "pinball": Example("Pinball", "Flippers that give the ball their speed"),
    "sword": Example("A sword's arc", "A fast swing that misses nothing"),
    "crowd": Example("A crowd", "200 chasers, and walls that hold"),
    "sight": Example("Line of sight", "All that an eye can see, as a polygon"),
    "terrain": Example("Destructible ground", "Dig into a mask, and fill it in"),
    "shooter": Example("Shooter", "Groups, and a pool of bullets"),
    "platformer": Example("Platformer", "Slopes, stairs, a lift, a crate and a press"),
    "culling": Example("A large world", "Test and draw only what is in view"),
    "matter": Example("Driven by Matter.js", "Another engine moves the bodies"),
    "stress": Example("Stress test", "Up to 50,000 moving bodies"),
}


def create(name: str) -> Scene:
    if name not in EXAMPLES:
        raise ValueError(f"there is no example called {name!r:.60}.")
    scene: Scene = getattr(import_module(f"web.scenes.{name}"), name.title())()
    return scene


def build_document(name: str, scene: Scene) -> Document:
    document = Document(scene.build(), EXAMPLES[name].title, example=name)
    document.pictures = scene.pictures(document.world)
    return document


def script_for(name: str) -> Scene:
    """What drives a saved copy of an example. Any other scene has the plain script."""
    return create(name) if name in EXAMPLES else Scene()
