// Takes a vehicle's positions and directions from world space to the frame of its chassis.
import type { BodyState } from '../bodies/body-state.ts';
import { ArgumentRecord } from '../generated/abi.ts';
import { checkDirection, expressInFrame } from '../joints/frames.ts';
import { checkVec3, type Quadruple, type Triple } from '../validation/checks.ts';
import { EngineError, invalid } from '../validation/errors.ts';
import type { XYZ } from '../validation/vectors.ts';
import type { VehicleOptions } from './options.ts';

const ownAxes: readonly Triple[] = [
  [0, 1, 0],
  [0, -1, 0],
  [0, 0, 1],
  [0, 0, -1],
  [1, 0, 0],
  [-1, 0, 0],
];
/** No wheel may be further than this from its chassis, in metres. */
const greatestArm = 1000;

export const dot = (a: Triple, b: Triple): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

const cross = ([ax, ay, az]: Triple, [bx, by, bz]: Triple): Triple => [
  ay * bz - az * by,
  az * bx - ax * bz,
  ax * by - ay * bx,
];

const tripleOf = ({ x, y, z }: XYZ): Triple => [x, y, z];
const minus = (a: Triple, b: Triple): Triple => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const divided = ([x, y, z]: Triple, divisor: number): Triple => [x / divisor, y / divisor, z / divisor];
const lengthOf = (vector: Triple): number => Math.sqrt(dot(vector, vector));

function unit(vector: Triple): Triple {
  const scaled = divided(vector, Math.max(...vector.map(Math.abs)));
  return divided(scaled, lengthOf(scaled));
}

/**
 * Returns a multiple of the quaternion that takes y to `up`, and z as near as it can to `forward`. Each row below is
 * such a multiple, and the one with the greatest diagonal entry is the most precise (Shepperd, 1978).
 */
export function axesOf(forward: Triple, up: Triple): number[] {
  const [x, y] = [unit(cross(up, forward)), up];
  const z = cross(x, y);
  const rows = [
    [1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]],
    [x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
    [z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]],
    [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]],
  ];
  const diagonal = rows.map((row, i) => row[i]);
  return rows[diagonal.indexOf(Math.max(...diagonal))];
}

/** The pose that a chassis has now. Its methods check values in world space, and return them in the chassis's frame. */
export class ChassisFrame {
  readonly #call: string;
  readonly #chassis: BodyState;
  readonly #origin: Triple;
  readonly #rotation: Quadruple;

  constructor(call: string, chassis: BodyState) {
    const { x, y, z, w } = chassis.body.getQuaternion();
    this.#call = call;
    this.#chassis = chassis;
    this.#origin = tripleOf(chassis.body.getPosition());
    this.#rotation = [x, y, z, w];
  }

  point(name: string, value: unknown): Triple {
    return this.#unrotate(
      minus(checkVec3(this.#call, name, value, this.#chassis.core.limits.coordinate), this.#origin),
    );
  }

  /** Returns two unit vectors that are not parallel. */
  directions(options: VehicleOptions): { forward: Triple; up: Triple } {
    const up = options.up === undefined ? this.#defaultUp() : this.#direction('up', options.up);
    const choices: Triple[] =
      options.forward === undefined
        ? [[0, 0, 1], this.#unrotate([0, 0, 1]), [1, 0, 0]]
        : [this.#direction('forward', options.forward)];
    const forward = choices.find((choice) => Math.abs(dot(choice, up)) <= 0.99);
    if (!forward) throw invalid(this.#call, 'forward', "across the vehicle's up", options.forward);
    return { forward, up };
  }

  /**
   * Throws if the wheels are plainly somewhere else, as they are when positions on the chassis were given by mistake.
   * Their middle may be as far from the centre of mass as the chassis or the wheels spread, plus a wheel's diameter.
   */
  checkNear(wheels: readonly { position: Triple; radius: number }[]): void {
    const { core, bodyIndex } = this.#chassis;
    const size = core.wasm.vehicleChassisBounds(bodyIndex);
    const [x, y, z] = core.memory.argumentBuffer.subarray(ArgumentRecord.point);
    const center = this.#unrotate(minus([x, y, z], this.#origin));
    const sumAlong = (axis: number): number => wheels.reduce((sum, { position }) => sum + position[axis], 0);
    const middle = divided([sumAlong(0), sumAlong(1), sumAlong(2)], wheels.length);
    const spread = Math.max(size, ...wheels.map(({ position }) => lengthOf(minus(position, middle))));
    const diameter = 2 * Math.max(...wheels.map(({ radius }) => radius));
    const distances = wheels.map(({ position }) => lengthOf(minus(position, center)));
    const farthest = Math.max(...distances);
    if (lengthOf(minus(middle, center)) <= spread + diameter && farthest <= greatestArm * core.unitsPerMetre) return;
    throw new EngineError(
      'invalid-argument',
      `${this.#call}: wheels[${distances.indexOf(farthest)}].position is ${Number(farthest.toPrecision(3))} away from ` +
        `the chassis, which is at [${this.#origin.join(', ')}]. The positions of wheels are in world space, not in ` +
        "the chassis's frame.",
    );
  }

  /** Returns the chassis's own axis that is nearest to the opposite of its gravity, which is +y without any. */
  #defaultUp(): Triple {
    const { body } = this.#chassis;
    const against = divided(this.#unrotate(tripleOf(body.getGravity())), body.gravityScale < 0 ? 1 : -1);
    return ownAxes.reduce((best, axis) => (dot(axis, against) > dot(best, against) ? axis : best));
  }

  #direction(name: string, value: unknown): Triple {
    return unit(this.#unrotate(unit(checkDirection(this.#call, name, value))));
  }

  #unrotate(vector: Triple): Triple {
    const out = Float64Array.from(vector);
    expressInFrame(this.#rotation, 1, out, 0);
    return [out[0], out[1], out[2]];
  }
}
