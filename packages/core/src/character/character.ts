import type { Body } from '../bodies/body.ts';
import { type BodySpec, parseBody } from '../bodies/body-spec.ts';
import type { BodyState } from '../bodies/body-state.ts';
import { ArgumentRecord, type Exports, noId } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import { capsule } from '../shapes/primitives.ts';
import { checkNumber, checkOptions, checkVec3, readVec3 } from '../validation/checks.ts';
import { invalid, outOfMemory } from '../validation/errors.ts';
import { limits, range } from '../validation/limits.ts';
import { returnVec3, type Vec3, type XYZ, zero } from '../validation/vectors.ts';
import type { Core } from '../world/core.ts';
import { type CharacterOptions, characterKeys } from './options.ts';

export interface CharacterSettings {
  readonly stepHeight: number;
  readonly maxSlope: number;
  readonly pushForce: number;
  readonly acceleration: number;
  readonly airAcceleration: number | undefined;
  readonly grip: number;
  readonly radius: number;
  readonly height: number;
}

/** A character's settings are kept in its body's spec, so that snapshots include them. */
export interface CharacterSpec extends BodySpec {
  readonly character: Character;
  readonly settings: CharacterSettings;
}

/** Lengths are in metres. */
const defaults = { stepHeight: 0.35, maxSlope: (50 * Math.PI) / 180, mass: 80, pushPerKilogram: 10 };
const sizes = { minRadius: 0.01, maxRadius: 100, maxHeight: 1000 };
const heightRounding = 1e-6;
/** The engine takes this for an `airAcceleration` that has not been given. */
const asOnGround = -1;

function checkSize(core: EngineInstance, call: string, radius: number, height: number): void {
  const units = core.unitsPerMetre;
  checkNumber(call, 'radius', radius, range(sizes.minRadius * units, sizes.maxRadius * units));
  checkNumber(call, 'height', height, range(0, sizes.maxHeight * units));
  if (height < 2 * radius) throw invalid(call, 'height', `at least twice the radius, ${2 * radius}`, height);
}

export function checkSettings(core: EngineInstance, call: string, settings: CharacterSettings): CharacterSettings {
  const { maxSlope, airAcceleration } = settings;
  checkSize(core, call, settings.radius, settings.height);
  if (!(typeof maxSlope === 'number' && maxSlope >= 0 && maxSlope <= Math.PI / 2)) {
    throw invalid(call, 'maxSlope', 'in radians, between 0 and π/2', maxSlope);
  }
  checkNumber(call, 'stepHeight', settings.stepHeight, range(0, sizes.maxHeight * core.unitsPerMetre));
  checkNumber(call, 'pushForce', settings.pushForce, range(0, core.limits.force.max));
  checkNumber(call, 'acceleration', settings.acceleration, limits.nonNegative);
  if (airAcceleration !== undefined) checkNumber(call, 'airAcceleration', airAcceleration, limits.nonNegative);
  checkNumber(call, 'grip', settings.grip, limits.nonNegative);
  return settings;
}

export function writeSettings(wasm: Exports, bodyIndex: number, settings: CharacterSettings): void {
  const { stepHeight, maxSlope, pushForce, acceleration, airAcceleration = asOnGround, grip } = settings;
  wasm.characterSetSettings(bodyIndex, stepHeight, maxSlope, pushForce, acceleration, airAcceleration, grip);
}

/**
 * An upright capsule that walks, climbs steps, jumps and rides on whatever it stands on. The world steps the character
 * and applies gravity to it, and up is the direction against gravity. After `remove()`, only `body` and `isRemoved` can
 * be read.
 */
export class Character<B extends Body = Body> {
  readonly #state: BodyState;

  /** Characters come from `World.addCharacter()`. */
  constructor(state: BodyState, settings: CharacterSettings) {
    this.#state = state;
    this.#applySettings('World.addCharacter', settings);
  }

  /**
   * The body that stands for the character in queries, sensors and events. It is dynamic, with its origin at the feet.
   */
  get body(): B {
    return this.#state.body as B;
  }

  /** Whether the character or its body has been removed, or its world disposed of. */
  get isRemoved(): boolean {
    return this.#state.isRemoved;
  }

  /**
   * Whether the character was standing on something after the last step. It is false from a teleport until the next
   * step.
   */
  get isGrounded(): boolean {
    return this.#ground('Character.isGrounded') !== noId;
  }

  /** The body that the character stands on, or undefined if it is not grounded. */
  get ground(): B | undefined {
    const bodyIndex = this.#ground('Character.ground');
    return bodyIndex === noId ? undefined : (this.#state.core.bodies.at(bodyIndex) as B);
  }

  /** The surface index of the triangle underfoot, or undefined in the air or if the shape has no `surfaceIndices`. */
  get surface(): number | undefined {
    const surface = this.#state.enter('Character.surface').characterSurface(this.#state.bodyIndex);
    return surface === noId ? undefined : surface;
  }

  /** The friction of the collider or the surface underfoot, or 0 in the air. */
  get groundFriction(): number {
    return this.#state.enter('Character.groundFriction').characterGroundFriction(this.#state.bodyIndex);
  }

  /** How far the feet were below the surface of water after the last step, in metres. It is 0 out of water. */
  get waterDepth(): number {
    return this.#state.enter('Character.waterDepth').characterWaterDepth(this.#state.bodyIndex);
  }

  /**
   * The height that the capsule is to have, in metres. The feet stay where they are. The capsule shrinks in the next
   * step, and grows in the first step in which there is room above it. See `currentHeight`.
   */
  get height(): number {
    return this.#read('height');
  }
  set height(height: number) {
    this.#applySettings('Character.height', { ...this.#settings, height });
    this.#state.core.wasm.characterSetHeight(this.#state.bodyIndex, height);
  }

  /** The height that the capsule has, in metres. It is less than `height` while a ceiling keeps the character down. */
  get currentHeight(): number {
    const current = this.#state.enter('Character.currentHeight').characterHeight(this.#state.bodyIndex);
    // The engine rounds to single precision, and `currentHeight < height` must not be true for that.
    const { height } = this.#settings;
    return Math.abs(current - height) <= heightRounding * height ? height : current;
  }

  /** The highest step that the character walks up, or down without leaving the ground, in metres. */
  get stepHeight(): number {
    return this.#read('stepHeight');
  }
  set stepHeight(stepHeight: number) {
    this.#applySettings('Character.stepHeight', { ...this.#settings, stepHeight });
  }

  /** The steepest slope that the character can stand on, in radians. */
  get maxSlope(): number {
    return this.#read('maxSlope');
  }
  set maxSlope(maxSlope: number) {
    this.#applySettings('Character.maxSlope', { ...this.#settings, maxSlope });
  }

  /** The largest force with which the character pushes a dynamic body or pulls on a joint, in newtons. */
  get pushForce(): number {
    return this.#read('pushForce');
  }
  set pushForce(pushForce: number) {
    this.#applySettings('Character.pushForce', { ...this.#settings, pushForce });
  }

  /** How fast the character takes up a new walking velocity on the ground, in m/s². Infinity is at once. */
  get acceleration(): number {
    return this.#read('acceleration');
  }
  set acceleration(acceleration: number) {
    this.#applySettings('Character.acceleration', { ...this.#settings, acceleration });
  }

  /**
   * The same in the air, where 0 allows no steering. Until it is given it equals `acceleration`, and is limited by the
   * `grip` on the ground that the character left.
   */
  get airAcceleration(): number {
    return this.#read('airAcceleration') ?? this.#settings.acceleration;
  }
  set airAcceleration(airAcceleration: number | undefined) {
    this.#applySettings('Character.airAcceleration', { ...this.#settings, airAcceleration });
  }

  /** The friction of the feet, as a multiple of the ground's. With Infinity the character never slides. */
  get grip(): number {
    return this.#read('grip');
  }
  set grip(grip: number) {
    this.#applySettings('Character.grip', { ...this.#settings, grip });
  }

  /** Returns the position of the feet in metres, as of the last step. */
  getPosition<T extends XYZ = XYZ>(target?: T): T {
    const call = 'Character.getPosition';
    this.#state.enter(call).bodyGetPosition(this.#state.bodyIndex);
    return this.#readVector(call, target);
  }

  /** Returns the character's actual velocity in the last step, in m/s, including any fall or ride. */
  getVelocity<T extends XYZ = XYZ>(target?: T): T {
    const call = 'Character.getVelocity';
    this.#state.enter(call).bodyGetVelocity(this.#state.bodyIndex);
    return this.#readVector(call, target);
  }

  /** Returns the unit normal of the surface that the character stands on, or zero in the air. */
  getGroundNormal<T extends XYZ = XYZ>(target?: T): T {
    const call = 'Character.getGroundNormal';
    this.#ground(call);
    return this.#readVector(call, target);
  }

  /** Teleports the feet to a position in metres, and ends any jump or fall. The walking velocity is kept. */
  setPosition(position: Vec3): void {
    const call = 'Character.setPosition';
    this.#state.enter(call);
    this.body.setPosition(checkVec3(call, 'position', position, this.#state.core.limits.coordinate));
    this.body.setVelocity(zero);
  }

  /**
   * Sets the walking velocity relative to the ground, in m/s. It holds until it is changed, and steers the character in
   * the air too. The vertical part counts only if the character feels no gravity.
   */
  setVelocity(walk: Vec3): void {
    const call = 'Character.setVelocity';
    const { core, bodyIndex } = this.#state;
    const wasm = this.#state.enter(call);
    readVec3(call, 'walk', walk, core.limits.speed, core.memory.argumentBuffer, ArgumentRecord.vector);
    wasm.characterSetWalk(bodyIndex);
  }

  /** Jumps in the next step at `speed` m/s, to a height of speed² / 2g. The call does nothing in the air. */
  jump(speed: number): void {
    const call = 'Character.jump';
    const { core, bodyIndex } = this.#state;
    this.#state
      .enter(call)
      .characterJump(bodyIndex, checkNumber(call, 'speed', speed, range(0, core.limits.speed.max)));
  }

  /** Drops through the one-way collider that the character stands on, in the next step. Elsewhere it does nothing. */
  dropThrough(): void {
    this.#state.enter('Character.dropThrough').characterDropThrough(this.#state.bodyIndex);
  }

  /** Removes the character and its body from the world, as `body.remove()` does. A second call does nothing. */
  remove(): void {
    this.body.remove();
  }

  get #settings(): CharacterSettings {
    return (this.#state.spec as CharacterSpec).settings;
  }

  #ground(call: string): number {
    return this.#state.enter(call).characterGround(this.#state.bodyIndex);
  }

  #readVector<T extends XYZ>(call: string, target: T | undefined): T {
    return returnVec3(call, this.#state.core.memory.argumentBuffer, ArgumentRecord.vector, target);
  }

  #read<K extends keyof CharacterSettings>(key: K): CharacterSettings[K] {
    this.#state.enter(`Character.${key}`);
    return this.#settings[key];
  }

  #applySettings(call: string, settings: CharacterSettings): void {
    const { core, bodyIndex } = this.#state;
    const wasm = this.#state.enter(call);
    const spec: CharacterSpec = { ...this.#state.spec, character: this, settings: checkSettings(core, call, settings) };
    this.#state.spec = spec;
    writeSettings(wasm, bodyIndex, settings);
  }
}

/** Adds a character to a world. `onAdded` is given the new bodyIndex before the body's object is made. */
export function addCharacter<B extends Body>(
  core: Core,
  options: CharacterOptions,
  onAdded?: (bodyIndex: number) => void,
): Character<B> {
  const call = 'World.addCharacter';
  const wasm = core.enter(call);
  const units = core.unitsPerMetre;
  checkOptions(call, 'options', options, characterKeys);
  const { radius, height, position, groups, collidesWith, ignores, userData, mass = defaults.mass } = options;
  checkNumber(call, 'mass', mass, limits.mass);
  const {
    stepHeight = defaults.stepHeight * units,
    maxSlope = defaults.maxSlope,
    pushForce = defaults.pushPerKilogram * units * mass,
    acceleration = Infinity,
    airAcceleration,
    grip = Infinity,
  } = options;
  const settings = checkSettings(core, call, {
    radius,
    height,
    stepHeight,
    maxSlope,
    pushForce,
    acceleration,
    airAcceleration,
    grip,
  });

  const straight = height - 2 * radius;
  const spec = parseBody(core, call, {
    shape: capsule(radius, straight < limits.shapeLength.min ? 0 : straight),
    offset: [0, height / 2, 0],
    lockRotation: 'xyz',
    friction: 0,
    rollingResistance: 0,
    // The character never bounces, whatever the restitution of the other collider.
    restitutionCombine: 'min',
    position,
    mass,
    groups,
    collidesWith,
    ignores,
    userData,
  });
  const bodyIndex = core.change(() => {
    const added = core.bodies.add(call, spec);
    if (wasm.characterAdd(added)) return added;
    core.bodies.remove(added);
    throw outOfMemory(call);
  });
  onAdded?.(bodyIndex);
  return new Character(core.bodies.stateAt(bodyIndex), settings);
}
