import type { Vec3 } from '../validation/vectors.ts';

/** The options of `World.addCharacter()`. The defaults suit a person, and follow the world's `unitsPerMetre`. */
export interface CharacterOptions {
  /** The radius of the capsule in metres, from 0.01 to 100. */
  radius: number;
  /** The height of the whole capsule in metres, from twice the radius to 1,000. */
  height: number;
  /** The position of the feet in metres. The default is the origin. */
  position?: Vec3;
  /** The highest step that the character walks up, or down without leaving the ground. The default is 0.35 m. */
  stepHeight?: number;
  /** The steepest slope that the character can stand on, in radians from 0 to π/2. The default equals 50°. */
  maxSlope?: number;
  /** The mass in kg, which loads the ground and counts in collisions. The default is 80. */
  mass?: number;
  /**
   * The largest force with which the character pushes a dynamic body or pulls on a joint, in newtons. The default is 10
   * for each kg of its mass.
   */
  pushForce?: number;
  /** How fast the character takes up a new walking velocity on the ground, in m/s². The default is Infinity. */
  acceleration?: number;
  /**
   * The same in the air, where 0 allows no steering. By default it equals `acceleration`, and is limited by the `grip`
   * on the ground that the character left.
   */
  airAcceleration?: number;
  /**
   * The friction of the feet, as a multiple of the ground's. They speed up and brake the character by at most
   * `grip` × friction × g, so 8 is sure-footed on an ordinary floor and slides on ice. The default, Infinity, never slides.
   */
  grip?: number;
  /** The layers that the character is in. The default is `['default']`. */
  groups?: readonly string[];
  /** The layers that the character collides with. The default is all of them. */
  collidesWith?: readonly string[];
  /** The layers to take out of `collidesWith`. The default is none. */
  ignores?: readonly string[];
  /** The initial `userData` of the character's body. */
  userData?: unknown;
}

export const characterKeys: ReadonlySet<string> = new Set<keyof CharacterOptions>([
  'radius',
  'height',
  'position',
  'stepHeight',
  'maxSlope',
  'mass',
  'pushForce',
  'acceleration',
  'airAcceleration',
  'grip',
  'groups',
  'collidesWith',
  'ignores',
  'userData',
]);
