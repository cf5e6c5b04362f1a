// Jolt's CharacterVirtual, which takes stairs and keeps to the floor in ExtendedUpdate().

import { timestep } from '../scenes/parts.mjs';

export function addCharacter(Jolt, jolt, layer, { radius, height, stepHeight, maxSlope, position }) {
  const system = jolt.GetPhysicsSystem();
  const settings = new Jolt.CharacterVirtualSettings();
  settings.mShape = new Jolt.CapsuleShape(height / 2 - radius, radius);
  settings.mShapeOffset.Set(0, height / 2, 0);
  settings.mMaxSlopeAngle = maxSlope;
  settings.mSupportingVolume = new Jolt.Plane(new Jolt.Vec3(0, 1, 0), -radius);
  const character = new Jolt.CharacterVirtual(settings, new Jolt.RVec3(...position), new Jolt.Quat(0, 0, 0, 1), system);

  const stairs = new Jolt.ExtendedUpdateSettings();
  stairs.mWalkStairsStepUp.Set(0, stepHeight, 0);
  stairs.mStickToFloorStepDown.Set(0, -stepHeight, 0);
  const trees = new Jolt.DefaultBroadPhaseLayerFilter(jolt.GetObjectVsBroadPhaseLayerFilter(), layer);
  const layers = new Jolt.DefaultObjectLayerFilter(jolt.GetObjectLayerPairFilter(), layer);
  const [bodies, shapes, allocator] = [new Jolt.BodyFilter(), new Jolt.ShapeFilter(), jolt.GetTempAllocator()];
  const g = system.GetGravity().GetY();
  const [gravity, velocity] = [new Jolt.Vec3(0, g, 0), new Jolt.Vec3()];
  let rise = 0;
  return {
    walk(x, z) {
      rise = (character.IsSupported() ? 0 : rise) + g * timestep;
      velocity.Set(x, rise, z);
      character.SetLinearVelocity(velocity);
      character.ExtendedUpdate(timestep, gravity, stairs, trees, layers, bodies, shapes, allocator);
    },
    feet() {
      const feet = character.GetPosition();
      return [feet.GetX(), feet.GetY(), feet.GetZ()];
    },
  };
}
