import RAPIER from "../vendor/rapier.js";

await RAPIER.init();
export { RAPIER };
const { ActiveCollisionTypes, ColliderDesc, Ray, RigidBodyDesc, World } = RAPIER;

// Kinematic bodies, so that a step solves nothing. Colliders with no body would report no pairs.
// The setting says how they get their poses: a step moves them, or they are placed before it, awake or asleep.
export class Rapier {
  constructor({ bodies, moving, setting }) {
    this.places = setting === "place" || setting === "place asleep";
    this.wakes = setting !== "place asleep";
    this.world = newWorld(0);
    this.world.numSolverIterations = 1;
    this.world.maxCcdSubsteps = 0;
    this.members = bodies.map(([[x, y, angle], radius, outline], number) => {
      const kind = number < moving ? RigidBodyDesc.kinematicPositionBased() : RigidBodyDesc.fixed();
      kind.setSleeping(!this.wakes);
      const body = this.world.createRigidBody(kind.setTranslation(x, y).setRotation(angle).setUserData(number));
      const shape = colliderFor(radius, outline).setActiveCollisionTypes(
        ActiveCollisionTypes.KINEMATIC_KINEMATIC | ActiveCollisionTypes.KINEMATIC_FIXED,
      );
      return { body, collider: this.world.createCollider(shape, body), turns: outline !== null };
    });
    this.world.step(); // ray casts use the index that a step builds
  }

  play(poses) {
    const position = { x: 0, y: 0 };
    for (let i = 0; 3 * i < poses.length; i++) {
      const { body, turns } = this.members[i];
      position.x = poses[3 * i];
      position.y = poses[3 * i + 1];
      if (this.places) {
        body.setTranslation(position, this.wakes);
        if (turns) body.setRotation(poses[3 * i + 2], this.wakes);
      } else {
        body.setNextKinematicTranslation(position);
        if (turns) body.setNextKinematicRotation(poses[3 * i + 2]);
      }
    }
    this.world.step();
  }

  // Not timed: this takes several calls into WebAssembly for each pair.
  pairs() {
    if (!this.places) this.world.step(); // a step finds contacts before it moves the bodies
    const ids = [];
    this.members.forEach(({ collider }, number) => {
      this.world.contactPairsWith(collider, (other) => {
        const otherNumber = other.parent().userData;
        if (otherNumber < number) return;
        this.world.contactPair(collider, other, (manifold) => {
          for (let i = 0; i < manifold.numContacts(); i++) {
            if (manifold.contactDist(i) <= 0) return void ids.push(number, otherNumber);
          }
        });
      });
    });
    return ids;
  }

  cast(rays, length) {
    this.distances = new Float64Array(rays.length / 4);
    const ray = new Ray({ x: 0, y: 0 }, { x: 0, y: 0 });
    for (let i = 0; i < this.distances.length; i++) {
      ray.origin.x = rays[4 * i];
      ray.origin.y = rays[4 * i + 1];
      ray.dir.x = rays[4 * i + 2];
      ray.dir.y = rays[4 * i + 3];
      this.distances[i] = this.world.castRayAndGetNormal(ray, length, true)?.timeOfImpact ?? Infinity;
    }
  }

  free() {
    this.world.free();
  }
}

export function newWorld(gravity) {
  const world = new World({ x: 0, y: gravity });
  world.lengthUnit = 15;
  return world;
}

export function colliderFor(radius, outline) {
  if (!outline) return ColliderDesc.ball(radius);
  // A cuboid has faster routines than a general polygon.
  const [first, second, third] = outline;
  if (outline.length === 4 && first[1] === second[1]) return ColliderDesc.cuboid(...third);
  return ColliderDesc.convexPolyline(new Float32Array(outline.flat()));
}
