"""Flippers are kinematic bodies: `move_to` turns them, and the ball takes the speed of the turn."""

import math

import pycollide as pc
from web.scenes.scene import TUMBLING, PadButton, Scene, named

WIDTH, HEIGHT = 400, 640
SERVE = (330, 130)
GRIP = 0.6  # for the shapes that are dropped in; the ball has no friction, so it feels none
FLIP_SPEED = 14  # radians a second
# By name: its key, its hinge, and its angles at rest and raised.
FLIPPERS = {
    "left flipper": ("ArrowLeft", (112, 548), 0.5, -0.45),
    "right flipper": ("ArrowRight", (288, 548), math.pi - 0.5, math.pi + 0.45),
}


class Pinball(Scene):
    sentence = "Keep the ball up. It leaves a flipper's tip much faster than its hinge."
    hint = "Left and right arrows flip. Up or Space flips both."
    bounds = (-20, -20, WIDTH + 20, HEIGHT + 20)
    plays = is_game = True
    pad = (
        PadButton("ArrowLeft", "Left", "Left flipper"),
        PadButton("ArrowUp", "Both", "Both flippers", starts_group=True),
        PadButton("ArrowRight", "Right", "Right flipper", starts_group=True),
    )
    new_settings = TUMBLING
    shows_hits = False
    tints = (("bumper", "violet"), ("ball", "gold"))

    def build(self) -> pc.World:
        world = pc.World(gravity=(0, 700))
        turns = [math.pi * n / 24 for n in range(25)]
        arch = [(200 - 200 * math.cos(turn), 200 - 200 * math.sin(turn)) for turn in turns]
        outline = pc.Chain([(115, 538), (0, 460), *arch, (WIDTH, 460), (285, 538)])
        rim = world.add(outline, kind="static", friction=GRIP, name="rim")
        bumpers = [(130, 200), (270, 200), (200, 300)]
        world.add_many(
            pc.Circle(0, 0, 26), bumpers, kind="static", restitution=1.2, friction=GRIP, group="bumper"
        )
        bat = pc.Polygon([(0, -4), (70, 0), (0, 4)], radius=6)
        for name, (_, hinge, rest, _) in FLIPPERS.items():
            flipper = world.add(bat, hinge, angle=rest, kind="kinematic", friction=GRIP, name=name)
            world.ignore(flipper, rim)  # they overlap at the hinge
        ball = pc.Circle(0, 0, 10)
        world.add(
            ball, SERVE, velocity=(-200, -300), restitution=0.25, damping=0.1, group="ball", name="ball"
        )
        return world

    def attach(self, world: pc.World) -> None:
        self.score = self.lost = 0

    def update(self, world: pc.World, dt: float) -> pc.Contacts:
        for name, (key, _, rest, raised) in FLIPPERS.items():
            if flipper := named(world, name, "kinematic"):
                goal = raised if self.editor.keys & {key, "ArrowUp", " "} else rest
                turn = min(max(goal - flipper.angle, -FLIP_SPEED * dt), FLIP_SPEED * dt)
                flipper.move_to(flipper.position, flipper.angle + turn)
        contacts = world.step(dt)
        self.score += 10 * len(contacts.began.between("ball", "bumper"))
        ball = named(world, "ball")
        if ball and ball.position[1] > HEIGHT + 100:
            self.lost += 1
            ball.position, ball.velocity = SERVE, (-200 - 30 * (self.lost % 7), -300)
        return contacts

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        return [("Score", f"{self.score:,}"), ("Balls lost", f"{self.lost:,}")]
