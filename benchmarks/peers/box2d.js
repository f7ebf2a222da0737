import start from "../vendor/box2d.mjs";

const B = await start({ pthreadCount: 0 });

// Box2D is tuned for bodies of about one unit.
const UNIT = 15;
const SUB_STEPS = 4;

const vector = (x, y) => new B.b2Vec2(x / UNIT, y / UNIT);

export class Box2dPile {
  constructor({ bodies, walls, pins, hub, spin, gravity, friction, dt }) {
    const settings = B.b2DefaultWorldDef();
    settings.gravity = vector(0, gravity);
    settings.enableSleep = false;
    this.world = B.b2CreateWorld(settings);
    this.dt = dt;
    const material = B.b2DefaultShapeDef();
    material.material.friction = friction;
    if (!walls.length) material.filter.maskBits = 0;
    const ground = this.add(spin ? B.b2BodyType.b2_kinematicBody : B.b2BodyType.b2_staticBody, ...hub, 0);
    B.b2Body_SetAngularVelocity(ground, spin);
    for (const [x, y, width, height] of walls) {
      const centre = vector(x + width / 2, y + height / 2);
      const box = B.b2MakeOffsetBox(width / 2 / UNIT, height / 2 / UNIT, centre, B.b2MakeRot(0));
      B.b2CreatePolygonShape(ground, material, box);
    }
    this.bodies = bodies.map(([pose, radius, outline]) => {
      const body = this.add(B.b2BodyType.b2_dynamicBody, ...pose);
      if (outline) {
        const hull = B.b2ComputeHull(outline.map((corner) => vector(...corner)));
        B.b2CreatePolygonShape(body, material, B.b2MakePolygon(hull, 0));
      } else {
        const circle = new B.b2Circle();
        circle.center = vector(0, 0);
        circle.radius = radius / UNIT;
        B.b2CreateCircleShape(body, material, circle);
      }
      return body;
    });
    for (const [a, b, point, limit] of pins) this.pin(b === null ? ground : this.bodies[b], this.bodies[a], point, limit);
  }

  pin(base, body, point, limit) {
    const settings = B.b2DefaultRevoluteJointDef();
    settings.base.bodyIdA = base;
    settings.base.bodyIdB = body;
    settings.base.localFrameA.p = B.b2Body_GetLocalPoint(base, vector(...point));
    settings.base.localFrameB.p = B.b2Body_GetLocalPoint(body, vector(...point));
    if (limit !== null) Object.assign(settings, { enableLimit: true, lowerAngle: -limit, upperAngle: limit });
    B.b2CreateRevoluteJoint(this.world, settings);
  }

  add(type, x, y, angle) {
    const settings = B.b2DefaultBodyDef();
    settings.type = type;
    settings.position = vector(x, y);
    settings.rotation = B.b2MakeRot(angle);
    return B.b2CreateBody(this.world, settings);
  }

  step() {
    B.b2World_Step(this.world, this.dt, SUB_STEPS);
  }

  poses() {
    return this.bodies.flatMap((body) => {
      const position = B.b2Body_GetPosition(body);
      const turn = B.b2Body_GetRotation(body);
      return [position.x * UNIT, position.y * UNIT, Math.atan2(turn.s, turn.c)];
    });
  }

  free() {
    B.b2DestroyWorld(this.world);
  }
}
