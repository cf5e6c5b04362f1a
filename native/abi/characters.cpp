// A character goes by the id of its body.
#include "abi/abi.h"

namespace engine::abi {

ENGINE_EXPORT bool characterAdd(Id body) { return world().addCharacter(body); }

ENGINE_EXPORT void characterSetTuning(Id body, double stepHeight, float maxSlope, double pushForce) {
  world().setCharacterTuning(body, {float(toMetres(stepHeight)), sinCos(maxSlope).cos, float(toMetres(pushForce))});
}

/// From the exchange's vector.
ENGINE_EXPORT void characterSetWalk(Id body) { world().setWalk(body, Vec3(toMetres(exchange.vector))); }
ENGINE_EXPORT void characterJump(Id body, double speed) { world().jump(body, float(toMetres(speed))); }

/// The body that it stands on, or noId. The normal there, or zero, is left in the exchange's vector.
ENGINE_EXPORT Id characterGround(Id body) {
  const Footing footing = world().footingOf(body);
  exchange.vector = Vec3d(footing.normal);
  return footing.body;
}

}  // namespace engine::abi
