import type { Body } from '../bodies/body.ts';
import type { Vec3 } from '../validation/vectors.ts';

/** One wheel of a vehicle. */
export interface WheelOptions {
  /** The wheel's centre in world space, as it would be with the vehicle at rest where the chassis is now. */
  position: Vec3;
  /** The radius in metres, from 0.001 to 100. */
  radius: number;
  /** The width of the tread in metres. The default is 0.6 of the radius. */
  width?: number;
  /** Whether `steering` turns the wheel. Unless some wheel is given `true`, the front ones are steered. */
  steered?: boolean;
  /** Whether the engine drives the wheel. Unless some wheel is given `true`, all are driven. */
  driven?: boolean;
  /** The tyre's friction, which is combined with the ground's as that of a collider is. The default is 1. */
  friction?: number;
}

/** The springs and dampers. They are given for the whole vehicle, and each wheel's follow from the load on it. */
export interface SuspensionOptions {
  /** The frequency at which the chassis bounces. The default follows from the vehicle's size, and is 1.6 for a car. */
  hertz?: number;
  /** At 1 the chassis settles without a bounce. The default is 0.5. */
  dampingRatio?: number;
  /** How far a wheel can rise before it meets its bump stop, in metres. The default is 0.75 of the wheels' radius. */
  travel?: number;
  /** The stiffness that the anti-roll bars add against roll, as a share of the springs' own. The default is 1. */
  antiRoll?: number;
}

/** The engine, its automatic gearbox and the differentials. */
export interface EngineOptions {
  /** The engine's torque in N·m. By default it pushes with 0.7 of the vehicle's weight in first gear. */
  torque?: number;
  /**
   * From 1 to 16 shares of `torque`, at evenly spaced engine speeds from zero to `maxRpm`. The default is
   * `[0.8, 0.9, 1, 1, 0.85]`.
   */
  torqueCurve?: readonly number[];
  /** The engine's greatest speed, in revolutions a minute. The default is 6,500. */
  maxRpm?: number;
  /**
   * The speed at `maxRpm` in the highest of the five default gears, in m/s. The default is 60, and less for wheels with
   * a radius below 0.3 m. It cannot be given with `gears`.
   */
  topSpeed?: number;
  /**
   * From 1 to 16 ratios, in descending order: the turns of the engine for one turn of the wheels, with the final drive.
   * Reverse has the ratio of the first.
   */
  gears?: readonly number[];
  /** From 0 for open differentials to 1 for locked ones. The default is 0.4, which is a limited slip. */
  differentialLock?: number;
}

/** The options of `World.addVehicle()`. The defaults follow from the chassis's mass and from where its wheels are. */
export interface VehicleOptions {
  /** The chassis: a dynamic body that has no wheels yet. Its mass is that of the whole vehicle. */
  body: Body;
  /** From 1 to 64 wheels. */
  wheels: readonly WheelOptions[];
  /**
   * The direction of travel, in world space. The default is the chassis's own +z. If that is `up`, it is the world's
   * +z, and if that is too, the chassis's +x.
   */
  forward?: Vec3;
  /**
   * The direction in which the wheels rise on their springs, in world space. The default is whichever of the chassis's
   * own axes, ±x, ±y or ±z, is nearest to the opposite of its gravity.
   */
  up?: Vec3;
  /** The springs and dampers. */
  suspension?: SuspensionOptions;
  /** The engine, the gearbox and the differentials. */
  engine?: EngineOptions;
  /** The torque of each wheel's brake, in N·m. By default it is a little more than the tyre can pass on. */
  brakeTorque?: number;
  /** Whether there are anti-lock brakes, traction control and stability control. The default is true. */
  assists?: boolean;
  /**
   * Whether the grip of the tyres alone can overturn a tall vehicle, as it would a real one. By default it cannot, and
   * the vehicle slides first.
   */
  canRollOver?: boolean;
}
