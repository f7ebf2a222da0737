import { colliderFor, newWorld, RAPIER } from "./rapier.js";

const { ActiveEvents, CoefficientCombineRule, ColliderDesc, EventQueue, QueryFilterFlags, RigidBodyDesc } = RAPIER;

const cuboid = ([x, y, width, height]) =>
  ColliderDesc.cuboid(width / 2, height / 2).setTranslation(x + width / 2, y + height / 2);

export class RapierPile {
  constructor({ bodies, walls, gravity, friction, dt }) {
    this.world = newWorld(gravity);
    this.world.timestep = dt;
    for (const wall of walls) this.world.createCollider(cuboid(wall).setFriction(friction));
    this.bodies = bodies.map(([[x, y, angle], radius, outline]) => {
      const kind = RigidBodyDesc.dynamic().setTranslation(x, y).setRotation(angle).setCanSleep(false);
      const body = this.world.createRigidBody(kind);
      this.world.createCollider(colliderFor(radius, outline).setFriction(friction), body);
      return body;
    });
  }

  step() {
    this.world.step();
  }

  poses() {
    return this.bodies.flatMap((body) => [body.translation().x, body.translation().y, body.rotation()]);
  }

  free() {
    this.world.free();
  }
}

// The same frame as `game` in characters.py.
export class RapierGame {
  constructor({ bodies, velocities, walls, hero, dt }) {
    this.world = newWorld(0);
    this.world.timestep = dt;
    for (const wall of walls) this.world.createCollider(cuboid(wall).setFriction(0));
    bodies.forEach(([[x, y], radius, outline], number) => {
      const kind = RigidBodyDesc.dynamic().setTranslation(x, y).setLinvel(...velocities[number]).lockRotations();
      const shape = colliderFor(radius, outline).setMass(1).setFriction(0).setRestitution(1);
      shape.setRestitutionCombineRule(CoefficientCombineRule.Max).setActiveEvents(ActiveEvents.COLLISION_EVENTS);
      this.world.createCollider(shape, this.world.createRigidBody(kind));
    });
    const [x, y, width, height] = hero;
    const gap = 0.1;
    this.hero = this.world.createRigidBody(
      RigidBodyDesc.kinematicPositionBased().setTranslation(x + width / 2, y + height / 2 - gap),
    );
    this.figure = this.world.createCollider(ColliderDesc.cuboid(width / 2, height / 2), this.hero);
    this.controller = this.world.createCharacterController(gap);
    this.controller.setUp({ x: 0, y: -1 });
    this.events = new EventQueue(true);
    this.world.step(); // the controller uses the index that a step builds
    Object.assign(this, { fall: 0, hits: 0, grounded: 0 });
  }

  frame(pace, jump, gravity) {
    const { controller, hero, world } = this;
    const dt = world.timestep;
    controller.computeColliderMovement(this.figure, { x: pace * dt, y: this.fall * dt }, QueryFilterFlags.ONLY_FIXED);
    const from = hero.translation();
    const move = controller.computedMovement();
    // Placed, as move_and_slide places it. With a velocity it would bat the bodies ever faster.
    hero.setTranslation({ x: from.x + move.x, y: from.y + move.y }, false);
    if (controller.computedGrounded()) {
      this.grounded++;
      this.fall = Math.abs(move.x) < Math.abs(pace * dt) / 2 ? -jump : 0;
    }
    this.fall += gravity * dt;
    world.step(this.events);
    this.events.drainCollisionEvents((a, b, began) => {
      if (began) this.hits++;
    });
  }

  free() {
    this.events.free();
    this.world.free();
  }
}
