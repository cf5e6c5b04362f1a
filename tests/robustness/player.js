// Random use of one world, beside a model of it: which bodies, colliders, joints and particles there should be.
import { EngineError } from '@engine/core';
import { coreOf, show } from '@engine/core/internal';
import { callerOf, worldCalls } from './calls.js';
import { misplacings, mistakesFor, pathsIn, valueAt, withValue } from './mistakes.js';
import { check, Dice, fingerprintOf, isFiniteVector, isWhole } from './support.js';
import { jointTypes } from './valid.js';

const required = new Set([
  ...'type shape body anchor baseAnchor axis suspensionAxis radius height position'.split(' '),
  ...'positions indices spacing capacity min max wheels'.split(' '),
]);
/** The pool for what each of these calls makes. */
const makers = {
  'world.addInstances': 'instances',
  'world.addCharacter': 'character',
  'world.addVehicle': 'vehicle',
  addScenery: 'scenery',
  addRagdoll: 'ragdoll',
  addGLTF: 'gltfPhysics',
  addCloth: 'cloth',
  addRope: 'cloth',
  addFluid: 'fluid',
  PhysicsHelper: 'helper',
};
const poolNames = new Set([
  'body',
  'collider',
  'terrain',
  'rayHits',
  'stop',
  'tyre',
  ...Object.values(makers),
  ...jointTypes,
]);

/** Above this many bodies, they are removed as fast as they are made. */
const crowd = 60;
/** Likewise for cloths and fluids. */
const mostSystems = 5;

/** Which calls are chosen from, by the roll of 0 to 100 that each lies below. */
const families = [
  [28, /^world\.(update|fixedStep)/],
  [40, /^(world\.)?add(?!GLTF)/],
  [48, /^(cloth|fluid|vehicle)\.(?!remove)/],
  [100, /./],
];

class ListenerError extends Error {}
class NothingToUse extends Error {}

const bodiesOf = (thing) => {
  if (thing.getContacts) return [thing];
  if (thing.jump) return [thing.body];
  return thing.spawn ? [...thing] : (thing.bodies ?? []);
};

/** A stage for the calls, which chooses afresh each time that it is asked for something. */
export class Player extends Dice {
  /** The calls so far, for a failure's message. */
  log = [];
  #pools = Object.fromEntries(Array.from(poolNames, (name) => [name, []]));
  /** The model. Joints and colliders stay in it when they go with their bodies. */
  #live = new Set();
  /** The cloths and fluids that are there, each with its number of particles. */
  #systems = new Map();
  #moments = [];
  #joints = [];
  #isMeddling = false;
  #meddlings = 0;

  constructor(world, props) {
    super();
    Object.assign(this, { world }, props);
    for (const name of poolNames) Object.defineProperty(this, name, { get: () => this.#choose(this.#pools[name]) });
    world.on('bodyFault', ({ body }) => check(false, `the motion of body ${body.id} is finite`));
    world.on('jointBreak', ({ joint }) => check(joint.isRemoved, 'a broken joint is removed'));
  }

  get other() {
    return this.body;
  }
  get lift() {
    return this.#choose(this.#pools.body.filter((body) => !body.isRemoved && body.type === 'kinematic'));
  }

  /** What every listener, behaviour, plugin and filter does: now and then it makes a call, or throws. */
  meddle() {
    if (this.#isMeddling || this.chance(0.9)) return this.chance(0.8);
    this.#meddlings++;
    if (this.chance(0.1)) throw new ListenerError();
    this.#isMeddling = true;
    try {
      this.#act();
    } finally {
      this.#isMeddling = false;
    }
    return true;
  }

  /** Does one thing and checks the world. Resolves to whether that was a refused call and no more. */
  async play(seed, { grants = -1 } = {}) {
    this.seed(seed);
    const { wasm } = coreOf(this.world);
    wasm.memoryFailAfter(grants);
    const wasRefused = await this.#act();
    wasm.memoryFailAfter(-1);
    this.#checkWorld();
    this.#checkParticles();
    return wasRefused === true;
  }

  /** Mostly something that is still there. */
  #choose(pool) {
    const choices = this.chance(0.95)
      ? pool.filter((thing) => !thing.isRemoved && !(thing.spawn && thing.count === 0))
      : pool;
    if (choices.length === 0) throw new NothingToUse();
    return this.pick(choices);
  }

  #act() {
    const roll = this.number(0, 100);
    try {
      if (roll < 3) return this.#travel();
      if (roll < 7) return this.stop();
      if (roll < 10) return this.#moveObject();
      if (this.world.bodyCount > crowd) return this.#call('body.remove', () => []);
      if (this.#systems.size > mostSystems) return this.#call(this.pick(['cloth.remove', 'fluid.remove']), () => []);
      const [, family] = families.find(([below]) => roll < below);
      const [name, argsOf] = this.pick(worldCalls.filter(([name]) => family.test(name)));
      if (/addJoint|addRagdoll/.test(name) && !this.hasJoints) return false;
      if (name === 'world.restore' || (name === 'addGLTF' && this.#isMeddling)) return false;
      return this.#call(name, argsOf);
    } catch (error) {
      const isExpected = error instanceof NothingToUse || error instanceof EngineError;
      if (!isExpected) throw error;
    }
  }

  #call(name, argsOf) {
    let args = argsOf(this).map((value) => (value?.constructor === Object ? this.#thinned(value) : value));
    let note = '';
    if (args.length > 0 && this.chance(0.2)) {
      const path = this.pick(pathsIn(args));
      const mistake = this.pick(mistakesFor(this, valueAt(args, path)));
      args = withValue(args, path, mistake);
      note = ` with ${path.join('.')} = ${show(mistake)}`;
    }
    const { target, invoke } = callerOf(this, name);
    const leaving = name.endsWith('.remove') ? [target, ...bodiesOf(target)] : [];
    const fitted = name === 'body.refit' && !target.isRemoved ? target.colliders : undefined;
    const [before, meddlings] = [fingerprintOf(this.world), this.#meddlings];
    const who = target?.id ?? target?.body?.id;
    this.log.push(`${this.#isMeddling ? '  ' : ''}${name}${who ? ` on ${who}` : ''}${note}`);

    const succeed = (result) => {
      for (const thing of leaving) this.#live.delete(thing);
      // A new fit replaces the colliders of the old one.
      for (const collider of fitted ?? []) if (!target.colliders.includes(collider)) this.#live.delete(collider);
      if (name.endsWith('.remove')) this.#systems.delete(target);
      if (/fluid\.(emit|fill|drain)/.test(name)) {
        this.#systems.set(target, this.#systems.get(target) + (name === 'fluid.drain' ? -result : Number(result)));
      }
      if (/add|spawn|Helper|\.on$|\.use$|castRays/.test(name)) this.#adopt(name, result);
      else if (/cast|closest|overlap/.test(name) && meddlings === this.#meddlings) this.#checkFound(result);
    };
    const fail = (error) => {
      this.log.push(`    ${error.message}`);
      if (!(error instanceof EngineError || error instanceof ListenerError)) throw error;
      // A step goes on to its end, whatever it has to report.
      if (meddlings !== this.#meddlings || /update|fixedStep/.test(name)) return false;
      const after = fingerprintOf(this.world);
      check(after === before, `a refused call changes nothing: ${before} became ${after}`);
      return true;
    };
    let result;
    try {
      result = invoke(args);
    } catch (error) {
      return fail(error);
    }
    return result instanceof Promise ? result.then(succeed, fail) : succeed(result);
  }

  #thinned(options) {
    if ('parser' in options || 'column' in options) return options;
    return Object.fromEntries(Object.entries(options).filter(([key]) => required.has(key) || this.chance(0.5)));
  }

  #adopt(name, made) {
    const pools = this.#pools;
    if (typeof made === 'function') return pools.stop.push(made);
    if (made.bodyAt) return pools.rayHits.splice(0, 1, made);
    if (made.getForce) {
      this.#joints.push(made);
      return pools[made.type].push(made);
    }
    if (made.setShape) {
      this.#live.add(made);
      return pools.collider.push(made);
    }
    pools[makers[name]]?.push(made);
    if (made.wheels) pools.tyre.push(...made.wheels);
    if (made.positions) this.#systems.set(made, made.count);
    for (const body of bodiesOf(made)) {
      for (const thing of [body, ...body.colliders]) this.#live.add(thing);
      pools.body.push(body);
      pools.collider.push(...body.colliders);
      pools.terrain.push(...body.colliders.filter(({ shape }) => shape.kind === 'heightfield'));
    }
  }

  #travel() {
    const { world } = this;
    if (this.#moments.length === 0 || this.chance(0.6)) {
      const slot = Math.min(this.pick([0, 1, 2]), this.#moments.length);
      this.log.push(`world.snapshot to ${slot}`);
      const snapshot = world.snapshot(this.#moments[slot]?.snapshot);
      this.#moments[slot] = {
        snapshot,
        live: new Set(this.#live),
        systems: new Map(this.#systems),
        hash: world.hash(),
      };
      return;
    }
    const moment = this.pick(this.#moments);
    this.log.push(`world.restore from ${this.#moments.indexOf(moment)}`);
    world.restore(moment.snapshot);
    this.#live = new Set(moment.live);
    this.#systems = new Map(moment.systems);
    check(world.hash() === moment.hash, 'a restore brings back the hash');
  }

  /** Behind the engine's back, and sometimes to where nothing can be. */
  #moveObject() {
    const { object, id } = this.body;
    if (!object || object.isBone) return;
    const misplace = this.chance(0.3) ? this.pick(misplacings) : undefined;
    this.log.push(`the object of ${id} is moved: ${misplace ?? 'well'}`);
    object.position.fromArray(this.place());
    object.quaternion.identity();
    object.scale.setScalar(1);
    misplace?.(object);
  }

  #checkFound(found) {
    if (typeof found === 'boolean') return;
    for (const item of [found ?? []].flat()) {
      const body = item.body ?? item;
      check(this.#live.has(body) && body.enabled, 'a query finds only bodies that are there');
      if (item === body) continue;
      check(body.colliders.includes(item.collider), "a hit's collider is its body's");
      check(item.distance >= 0 && [item.point, item.normal].every(isFiniteVector), 'a hit is finite');
    }
  }

  #checkParticles() {
    for (const system of [...this.#pools.cloth, ...this.#pools.fluid]) {
      check(system.isRemoved !== this.#systems.has(system), 'cloths and fluids go only when they are removed');
    }
    for (const [system, count] of this.#systems) {
      check(system.count === count && system.positions.length === 3 * count, 'every particle is counted');
      check(count <= (system.capacity ?? count), 'a fluid keeps to its capacity');
      check(isWhole(system), 'particles are finite');
    }
  }

  #checkWorld() {
    const { world } = this;
    const live = this.#live;
    const known = this.#pools.body;
    const bodies = known.filter((body) => live.has(body));
    check(
      known.every((body) => body.isRemoved !== live.has(body)),
      'bodies go only when they are removed',
    );
    check(world.bodyCount === bodies.length, 'every body is counted');
    check(new Set(bodies.map(({ id }) => id)).size === bodies.length, 'ids differ');
    const awake = bodies.filter((body) => body.type !== 'static' && body.enabled && !body.isSleeping);
    check(world.awakeCount === awake.length, 'every body that is awake is counted');
    for (const collider of this.#pools.collider) {
      const isThere = live.has(collider) && live.has(collider.body);
      check(collider.isRemoved !== isThere, 'colliders go only when they or their bodies are removed');
      check(!isThere || collider.body.colliders.includes(collider), 'a body lists its colliders');
    }

    const joints = new Set(bodies.flatMap((body) => body.getJoints()));
    check(world.jointCount === joints.size, 'every joint is counted');
    check(
      this.#joints.every((joint) => joint.isRemoved !== joints.has(joint)),
      'bodies list their joints',
    );
    for (const joint of joints) {
      check(live.has(joint.body) && (!joint.base || live.has(joint.base)), "a joint's bodies are there");
      check(isFiniteVector(joint.getForce()), "a joint's force is finite");
    }

    for (const body of bodies) {
      check(isWhole(body) && body.mass > 0, `body ${body.id} is finite`);
      check(Math.abs(Math.hypot(...Object.values(body.getQuaternion())) - 1) < 1e-4, 'a quaternion has unit length');
      if (body.object) check(world.bodyOf(body.object, body.instanceId) === body, 'an object leads to its body');
    }
    for (const instances of this.#pools.instances) {
      for (const [id, body] of [...instances].entries()) {
        check(live.has(body) && instances.at(id) === body && body.instanceId === id, 'instances keep their bodies');
        check(body.object.count === instances.count, 'a mesh draws as many instances as there are');
      }
    }
  }
}
