// A character goes by the index of its body.
#include "abi/abi.h"

namespace engine::abi {
namespace {

/// A sheer wall is never a floor, since no height on it could be found from a place below.
constexpr float leastSlopeCosine = 0.01F;

}  // namespace

ENGINE_COMMAND(reads::motion)
bool characterAdd(BodyIndex bodyIndex) { return world().characters().add(bodyIndex); }

ENGINE_COMMAND(reads::motion)
void characterSetSettings(BodyIndex bodyIndex, double stepHeight, float maxSlope, double pushForce, double acceleration,
                          double airAcceleration, float grip) {
  world().characters().setSettings(
      bodyIndex, {float(toMetres(stepHeight)), max(sinCos(maxSlope).cos, leastSlopeCosine), float(toMetres(pushForce)),
                  float(toMetres(acceleration)), float(toMetres(airAcceleration)), grip});
}
ENGINE_COMMAND(reads::motion | reads::derivedData)
void characterSetHeight(BodyIndex bodyIndex, double height) {
  world().applyEdits();
  world().characters().setHeight(bodyIndex, float(toMetres(height)));
}

/// Takes the velocity from the argument buffer's vector.
ENGINE_COMMAND(reads::vectors | reads::motion)
void characterSetWalk(BodyIndex bodyIndex) {
  world().characters().setWalk(bodyIndex, Vec3(toMetres(argumentBuffer.vector)));
}
ENGINE_COMMAND(reads::motion)
void characterJump(BodyIndex bodyIndex, double speed) { world().characters().jump(bodyIndex, float(toMetres(speed))); }
ENGINE_COMMAND(reads::motion)
void characterDropThrough(BodyIndex bodyIndex) { world().characters().dropThrough(bodyIndex); }

/// Returns the body that the character stands on, or noId. The normal there, or zero, is left in the argument buffer's
/// vector.
ENGINE_QUERY(reads::motion)
Id characterGround(BodyIndex bodyIndex) {
  const GroundInfo ground = world().characters().groundOf(bodyIndex);
  argumentBuffer.vector = Vec3d(ground.normal);
  return ground.body;
}
ENGINE_QUERY(reads::motion)
int characterSurface(BodyIndex bodyIndex) { return world().characters().groundOf(bodyIndex).surface; }
ENGINE_QUERY(reads::motion)
float characterGroundFriction(BodyIndex bodyIndex) { return world().characters().groundOf(bodyIndex).friction; }
ENGINE_QUERY(reads::motion)
double characterHeight(BodyIndex bodyIndex) { return toUnits(double(world().characters().heightOf(bodyIndex))); }
ENGINE_QUERY(reads::motion)
double characterWaterDepth(BodyIndex bodyIndex) {
  return toUnits(double(world().characters().waterDepthOf(bodyIndex)));
}

}  // namespace engine::abi
