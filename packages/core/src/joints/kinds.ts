// For each type of joint, this file lists its options and builds its constraint parts. A joint's axis is x in its
// frame.

import { JointCoordinate } from '../generated/abi.ts';
import type { JointOptions, Spring } from './options.ts';
import { type ConstraintParts, Lock } from './parts.ts';
import type { JointSettings } from './settings.ts';

export interface Kind {
  /** The options that can change after creation. */
  readonly settings: readonly (keyof JointSettings)[];
  /** All the options that this type accepts. */
  readonly keys: ReadonlySet<string>;
  /** Writes the locks and rows that a joint of this type has with these settings. */
  build(parts: ConstraintParts, settings: JointSettings): void;
}

function kind(frames: string[], own: (keyof JointSettings)[], build: Kind['build']): Kind {
  const settings = [...own, 'collideConnected', 'breakForce', 'breakTorque'] as const;
  return { settings, keys: new Set(['type', 'body', 'base', 'userData', 'anchor', ...frames, ...settings]), build };
}

const axisSettings: (keyof JointSettings)[] = ['limits', 'motor', 'spring', 'friction'];
const sixAxes = ['x', 'y', 'z', 'rotationX', 'rotationY', 'rotationZ'] as const;

/** A drag joint's default springs. A body trails its target by speed / (π hertz), so one that is carried is held stiffly. */
const dragging = { hertz: 5 };
const carrying = { hertz: 15 };

/** Returns the angular spring that a linear one makes at the end of an arm. */
function onArm(spring: Spring, length: number): Spring {
  if ('hertz' in spring || spring.perMass) return spring;
  return { stiffness: spring.stiffness * length * length, damping: (spring.damping ?? 0) * length * length };
}

export const kinds: Record<JointOptions['type'], Kind> = {
  ball: kind(['axis'], ['swingLimit', 'twistLimits', 'drive', 'friction'], (parts, settings) => {
    const { swingLimit, twistLimits, drive, friction } = settings;
    parts.lock(swingLimit === 0 ? Lock.linear | Lock.swing : Lock.linear);
    parts.orientation(drive, friction);
    parts.limit(JointCoordinate.twist, 0, twistLimits);
    if (swingLimit) parts.limit(JointCoordinate.swing, 0, [0, swingLimit]);
  }),

  hinge: kind(['axis'], axisSettings, (parts, settings) => {
    parts.lock(Lock.linear | Lock.swing);
    parts.axis(JointCoordinate.twist, 0, settings);
  }),

  slider: kind(['axis'], axisSettings, (parts, settings) => {
    parts.lock(Lock.y | Lock.z | Lock.angular);
    parts.axis(JointCoordinate.slide, 0, settings);
  }),

  weld: kind([], ['linearSpring', 'angularSpring'], (parts, { linearSpring, angularSpring }) => {
    if (linearSpring) parts.vectorSpring(JointCoordinate.slide, linearSpring);
    else parts.lock(Lock.linear);
    if (angularSpring) parts.vectorSpring(JointCoordinate.orientation, angularSpring);
    else parts.lock(Lock.angular);
  }),

  distance: kind(
    ['baseAnchor'],
    ['length', 'minLength', 'maxLength', 'spring', 'motor', 'friction'],
    (parts, settings) => {
      const { length = 0, minLength, maxLength, spring, motor } = settings;
      const isRod = !spring && !motor && minLength === undefined && maxLength === undefined;
      const [min, max] = isRod ? [length, length] : [minLength ?? 0, maxLength ?? Infinity];
      if (max === 0) return parts.lock(Lock.linear);
      // A spring of no length has no direction at rest, so it acts along all three axes.
      if (spring && length === 0) parts.vectorSpring(JointCoordinate.slide, spring);
      parts.drives(JointCoordinate.distance, 0, length === 0 ? { ...settings, spring: undefined } : settings, length);
      if (min > 0 || max < Infinity) parts.limit(JointCoordinate.distance, 0, [min, max]);
    },
  ),

  // The suspension is the y axis of the translation frame.
  wheel: kind(['axis', 'suspensionAxis'], ['spring', 'limits', 'motor', 'brake', 'steering'], (parts, settings) => {
    const { spring, limits, motor, brake } = settings;
    parts.lock(Lock.x | Lock.z | Lock.swing | (spring || limits ? 0 : Lock.y));
    parts.drives(JointCoordinate.twist, 0, { motor });
    parts.drives(JointCoordinate.twist, 0, { friction: brake });
    parts.axis(JointCoordinate.slide, 1, { spring, limits });
  }),

  drag: kind(
    [],
    ['spring', 'maxForce'],
    (parts, { gripRadius, spring = gripRadius ? carrying : dragging, maxForce = Infinity }) => {
      parts.vectorSpring(JointCoordinate.slide, spring, maxForce);
      if (!gripRadius) return;
      parts.vectorSpring(JointCoordinate.orientation, onArm(spring, gripRadius / 2), maxForce * gripRadius);
    },
  ),

  generic: kind(
    ['quaternion', 'baseAnchor', 'baseQuaternion'],
    [...sixAxes, 'coupledLimits', 'drive'],
    (parts, settings) => {
      const axes = sixAxes.map((name, i) => ({
        options: settings[name],
        coordinate: i < 3 ? JointCoordinate.slide : JointCoordinate.twist,
      }));
      for (const [i, { options }] of axes.entries()) if (options === 'locked') parts.lock(1 << i);
      for (const limit of settings.coupledLimits ?? []) parts.coupledLock(limit);
      parts.orientation(settings.drive);
      for (const [i, { options, coordinate }] of axes.entries()) {
        if (typeof options === 'object') parts.drives(coordinate, i % 3, options);
      }
      for (const [i, { options, coordinate }] of axes.entries()) {
        if (typeof options === 'object') parts.limit(coordinate, i % 3, options.limits);
      }
      for (const limit of settings.coupledLimits ?? []) parts.coupledLimit(limit);
    },
  ),
};
