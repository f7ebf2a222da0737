"""Jointed things, built in pixels and scaled to a world's unit."""

import itertools
import math

import numpy as np
import pytest

import pycollide as pc

GRAVITY = 900

every_scale = pytest.mark.parametrize(("unit", "rate"), [(1, 60), (1, 30), (0.01, 60), (0.01, 240)])


class Rig:
    def __init__(self, unit=1, rate=60, gravity=GRAVITY):
        self.unit, self.rate, self.world = unit, rate, pc.World(gravity=(0, gravity * unit))

    def at(self, *point):
        return np.multiply(point, self.unit)

    def add(self, shape, x=0, y=0, velocity=(0, 0), **options):
        options = {"rotates": True, "velocity": self.at(*velocity)} | options
        return self.world.add(shape.transformed(scale=self.unit), self.at(x, y), **options)

    def box(self, x, y, width=20, height=20, **options):
        return self.add(pc.Rect(-width / 2, -height / 2, width, height), x, y, **options)

    def ball(self, x, y, radius=5, **options):
        return self.add(pc.Circle(0, 0, radius), x, y, **options)

    def steps(self, seconds):
        for _ in range(round(seconds * self.rate)):
            yield self.world.step(1 / self.rate)

    def run(self, seconds):
        return list(self.steps(seconds))

    def place_of(self, body):
        return np.divide(body.position, self.unit)

    def gaps(self):
        return [gap_of(joint) / self.unit for joint in self.world.joints]

    def energy(self):
        """With heights taken at the middle of the step, as the velocities are."""
        total = 0
        for body in self.world:
            if body.kind == "dynamic":
                (vx, vy), y = body.velocity, body.world_center[1]
                total += (body.mass * (vx * vx + vy * vy) + body.moment * body.spin**2) / 2
                total -= body.mass * self.world.gravity[1] * (y - vy / self.rate / 2)
        return total / self.unit**2

    def chain(self, count=30, last_mass=1, x=0, y=0):
        links = [self.box(x + 5 + 10 * index, y, 10, 2, collides_with=["wall"]) for index in range(count)]
        links[-1].mass = last_mass
        for index, link in enumerate(links):
            self.world.pin(link, links[index - 1] if index else None, self.at(x + 10 * index, y))
        return links

    def bridge(self, count=15, sag=0):
        ends = [(20 * index, sag * math.sin(math.pi * index / count)) for index in range(count + 1)]
        planks = []
        for (x0, y0), (x1, y1) in itertools.pairwise(ends):
            angle = math.atan2(y1 - y0, x1 - x0)
            planks.append(
                self.box((x0 + x1) / 2, (y0 + y1) / 2, 20, 6, angle=angle, friction=0.8, damping=0.5)
            )
        for a, b, end in zip([*planks, planks[-1]], [None, *planks[:-1], None], ends, strict=True):
            self.world.pin(a, b, self.at(*end))
        return planks

    def ragdoll(self, x, y, **options):
        """Its joints have a little friction, or a limb that dangles would swing for ever."""
        options, stiff = {"friction": 0.6} | options, {"max_torque": 100 * self.unit**2}
        trunk = self.box(x, y, 12, 30, mass=6, **options)
        parts = [trunk, self.ball(x, y - 22, 6, mass=2, **options)]
        self.world.pin(parts[1], trunk, self.at(x, y - 15), limits=(-0.5, 0.5), **stiff)
        for side in (-1, 1):
            for start, step in (((6 * side, -12), (14 * side, 0)), ((4 * side, 15), (0, 16))):
                parent = trunk
                for index in range(2):
                    joint = np.add((x, y), start) + np.multiply(step, index)
                    half = np.multiply(step, 0.4)
                    parts.append(
                        self.add(pc.Capsule(-half, half, 2.5), *joint + np.divide(step, 2), **options)
                    )
                    self.world.pin(parts[-1], parent, self.at(*joint), limits=(-1.2, 1.2), **stiff)
                    parent = parts[-1]
        return parts


def gap_of(joint):
    """By how much its rigid part is not met."""
    offset = np.subtract(*joint.anchors)
    if joint.kind in ("slider", "wheel"):
        return abs(offset[0] * joint.axis[1] - offset[1] * joint.axis[0])
    stretch = math.hypot(*offset) - joint.options.get("length", 0)
    return (
        0 if joint.kind in ("spring", "grab") else max(stretch, 0) if joint.kind == "rope" else abs(stretch)
    )


def period_of(values, rate):
    """From the first and last times at which they rise through zero."""
    values = np.array(values)
    before = np.flatnonzero((values[:-1] < 0) & (values[1:] >= 0))
    times = (before - values[before] / (values[before + 1] - values[before])) / rate
    return (times[-1] - times[0]) / (len(times) - 1)
