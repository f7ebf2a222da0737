// The JavaScript engines behind one interface, for benchmarks/js_peers.py.
//
// A class is built from {bodies: [[[x, y, angle], radius, outline or null], ...], ...}. One that only detects
// has play(poses), pairs() and perhaps cast(rays, length), and does not turn its circles. A pile has step()
// and poses().
import { Box2dPile } from "./box2d.js";
import { Check2d } from "./check2d.js";
import { Matter } from "./matter.js";
import { Rapier } from "./rapier.js";
import { RapierGame, RapierPile } from "./rapier_motion.js";

const classes = { Box2dPile, Check2d, Matter, Rapier, RapierGame, RapierPile };

export function create(name, description) {
  return new classes[name](JSON.parse(description));
}

export function time(engine, method, ...values) {
  const start = performance.now();
  engine[method](...values);
  return performance.now() - start;
}

export function close(engine) {
  engine.free?.();
}
