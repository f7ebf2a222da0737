"""A throw, judged by a bounding circle and by where the ball's path crosses the rim."""

from __future__ import annotations

import itertools
import math
from typing import TYPE_CHECKING

import pycollide as pc
from web.model.bodies import Vec, minus, plus, turned
from web.model.fields import Field
from web.scenes.scene import Scene, named

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.model.pointer import Drag, Pointer
    from web.view.theme import Theme

HAND, RADIUS, GRAVITY = (110, 400), 14, 700
MOUTH = 56  # half the width between the rims; the bucket's (0, 0) is the middle of that line
WALLS = [(-64, 0), (-MOUTH, 0), (-40, 102), (40, 102), (MOUTH, 0), (64, 0), (47, 110), (-47, 110)]
PULL = 6  # speed for each unit that the ball is pulled back
SHOWN_THROWS = [(60, 630), (60, 590)]  # one that goes in, and one that only comes close
FLIGHT_SECONDS = 2.8


class Bucket(Scene):
    sentence = (
        "Pull the ball back and let go. A bounding circle counts a near miss as in; "
        "the point where its path crosses the rim line does not."
    )
    hint = "Drag back from the ball and let go to throw it."
    bounds = (0, 60, 820, 580)
    plays = True
    shows_hits = False
    angle, speed = 60.0, 630.0

    def build(self) -> pc.World:
        world = pc.World(gravity=(0, GRAVITY))
        world.add(pc.Circle(0, 0, RADIUS), HAND, name="ball", restitution=0.3, friction=0.3, gravity_scale=0)
        world.add(pc.Polygon(WALLS), (600, 400), kind="static", name="bucket", friction=0.5)
        world.add(pc.Rect(-390, 0, 780, 24), (410, 510), kind="static", name="ground", friction=0.5)
        return world

    def attach(self, world: pc.World) -> None:
        self._showing: itertools.cycle[tuple[int, int]] | None = itertools.cycle(SHOWN_THROWS)
        self._flight: float | None = None
        self.trail: list[Vec] = []
        self.by_circle = self.by_ray = "-"

    def throw(self, *, by_user: bool = True) -> None:
        if by_user:
            self._showing = None
            self.editor.playing = True
        if ball := named(self.editor.world, "ball"):
            self.editor.document.run()
            ball.position, ball.velocity, ball.gravity_scale = HAND, self._launch(), 1
            self.editor.document.touch()
            self._flight, self.trail = 0.0, []
            self.by_circle = self.by_ray = "…"

    def _launch(self) -> Vec:
        return turned((self.speed, 0), -math.radians(self.angle))

    def update(self, world: pc.World, dt: float) -> pc.Contacts:
        ball, bucket = named(world, "ball"), named(world, "bucket")
        if self._flight is None and self._showing:
            self.angle, self.speed = next(self._showing)
            self.throw(by_user=False)
        if not (ball and bucket) or self._flight is None:
            return world.step(dt)
        self._flight += dt
        self.trail.append(start := ball.position)
        # Swept, as a ball that clips the rim is out of the circle again by the end of the step.
        if pc.sweep(ball.placed, plus((0, 0), ball.velocity, dt), bucket.placed.bounding_circle):
            self.by_circle = "In"
        contacts = world.step(dt)
        self._judge(bucket, start, ball.position)
        if bucket.to_local(ball.position)[1] < 0:  # a high throw is waited for
            self._flight = min(self._flight, FLIGHT_SECONDS - 0.5)
        if self._flight > FLIGHT_SECONDS or len(self.trail) * dt > 3 * FLIGHT_SECONDS:
            self._take_back(ball)
        return contacts

    def _take_back(self, ball: pc.Body) -> None:
        ball.position, ball.velocity, ball.gravity_scale, self._flight = HAND, (0, 0), 0, None
        self.by_circle, self.by_ray = (
            verdict.replace("…", "Out") for verdict in (self.by_circle, self.by_ray)
        )

    def _judge(self, bucket: pc.Body, start: Vec, end: Vec) -> None:
        """By the path that the ball took in this step. A ray further ahead would not foresee a rim bounce."""
        motion = minus(end, start)
        if any(motion) and (hit := pc.raycast(_rim_line(bucket), start, motion, math.hypot(*motion))):
            is_falling = bucket.to_local(end)[1] > bucket.to_local(start)[1]
            is_between_rims = abs(bucket.to_local(hit.point)[0]) < MOUTH
            self.by_ray = "…" if not is_falling else "In" if is_between_rims else "Out"

    def grab(self, pointer: Pointer) -> Drag | None:
        ball = named(self.editor.world, "ball")
        if ball is None or math.dist(pointer.point, HAND) > RADIUS + pointer.reach * 2:
            return None
        self.editor.document.run()
        self._take_back(ball)
        self._showing = None
        self.editor.document.touch()

        def aim(pointer: Pointer) -> None:
            x, y = minus(HAND, pointer.point)
            self.angle, self.speed = (
                round(math.degrees(math.atan2(-y, x))),
                round(min(math.hypot(x, y) * PULL, 900)),
            )

        return aim

    def let_go(self) -> None:
        self.throw()

    def fields(self) -> list[Field]:
        def setter(name: str, label: str, limits: tuple[float, float, float]) -> Field:
            def write(value: float) -> None:
                setattr(self, name, value)
                self._showing = None

            return Field(label, "slider", getattr(self, name), write, limits=limits)

        throw = Field("Throw", "button", write=lambda _: self.throw(), wide=True)
        return [setter("angle", "Angle", (0, 90, 1)), setter("speed", "Speed", (0, 900, 5)), throw]

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        return [("By bounding circle", self.by_circle), ("By ray and rim line", self.by_ray)]

    def draw_under(self, canvas: Canvas, theme: Theme) -> None:
        ball, bucket = named(self.editor.world, "ball"), named(self.editor.world, "bucket")
        canvas.dots(self.trail[::3], theme.fills["grey"], radius=1.5)
        canvas.draw(pc.Circle(*HAND, RADIUS + 6), theme.guide)
        if self._flight is None:
            canvas.arrows(HAND, plus(HAND, self._launch(), 1 / PULL), theme.ray)
        if not (ball and bucket):
            return
        circle, rim = bucket.placed.bounding_circle, _rim_line(bucket)
        canvas.draw(circle, theme.bounds)
        canvas.draw(rim, theme.guide)
        canvas.lines(bucket.to_world((-MOUTH, 0)), bucket.to_world((MOUTH, 0)), theme.gap)
        canvas.text("rim line", rim.a, theme.faint_label, size=12, offset=(0, -10))
        if crossing := _crossing(ball, bucket):
            canvas.lines(ball.position, crossing, theme.ray)
            canvas.dots(crossing, theme.contact, radius=4)


def _rim_line(bucket: pc.Body) -> pc.Segment:
    return pc.Segment(bucket.to_world((-380, 0)), bucket.to_world((200, 0)))


def _crossing(ball: pc.Body, bucket: pc.Body) -> Vec | None:
    """Where a falling ball's velocity ray meets the rim line."""
    hit = pc.raycast(_rim_line(bucket), ball.position, ball.velocity) if ball.velocity[1] > 0 else None
    return hit.point if hit else None
