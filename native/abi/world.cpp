#include <new>

#include "abi/abi.h"

#if defined(__wasm__) && !defined(NDEBUG)
/// The C library's version would print, and the module has no imports to print with. The trap's stack names the place.
extern "C" void __assert_fail(const char*, const char*, int, const char*) { __builtin_trap(); }
#endif

namespace engine::abi {

Instance* instance = nullptr;
ArgumentRecord argumentBuffer;

ENGINE_LOCAL(reads::nothing)
ArgumentRecord* argumentBufferAddress() { return &argumentBuffer; }
ENGINE_LOCAL(reads::nothing)
int argumentBufferLength() { return sizeof(argumentBuffer) / sizeof(double); }

ENGINE_LOCAL(reads::nothing)
void* memoryAllocate(double bytes) { return memory::allocate(uint64_t(bytes)); }
ENGINE_LOCAL(reads::nothing)
void memoryRelease(void* block) { memory::release(block); }
ENGINE_LOCAL(reads::nothing)
int memoryFailureCount() { return memory::failureCount(); }
ENGINE_LOCAL(reads::nothing)
void memoryFailAfter(int count) { memory::failAfter(count); }

ENGINE_LOCAL(reads::nothing)
void worldCreate(Method method, float timestep, double units) {
  // The instance ends with its memory, so nothing is ever destroyed.
  alignas(Instance) static unsigned char storage[sizeof(Instance)];
  Settings settings;
  settings.method = method;
  settings.timestep = timestep;
  instance = new (storage) Instance{World(settings), units};
}

/// Returns whether the step had all the memory it asked for.
ENGINE_COMMAND(reads::contacts)
bool worldStep() {
  const int failures = memory::failureCount();
  world().step();
  ENGINE_ASSERT(memory::failureCount() != failures || world().isValid());
  return memory::failureCount() == failures;
}

ENGINE_COMMAND(reads::contacts)
void worldRunStage(Stage stage) { world().runStage(stage); }

ENGINE_COMMAND(reads::vectors)
void worldSetGravity() { world().setGravity(Vec3(toMetres(argumentBuffer.vector))); }
/// The argument buffer's vector is the lower corner, and its point the upper.
ENGINE_COMMAND(reads::vectors)
void worldSetBounds() { world().setBounds(toMetres(argumentBuffer.vector), toMetres(argumentBuffer.point)); }

/// Takes the centre from the argument buffer's point, and the layers from its query.
ENGINE_COMMAND(reads::records | reads::contacts)
bool worldExplode(double radius, double impulsePerArea) {
  // An impulse over an area has one length in its denominator.
  return world().explode({toMetres(argumentBuffer.point), float(toMetres(radius)), float(toUnits(impulsePerArea)),
                          maskOf(argumentBuffer.query.collidesWith)});
}

ENGINE_COMMAND(reads::nothing)
void worldSetSubsteps(int substeps) { world().setSubsteps(substeps); }

/// A negative number stands for the default.
ENGINE_COMMAND(reads::nothing)
void worldSetSleep(bool enabled, double linearSpeed, float angularSpeed, float seconds) {
  SleepSettings sleep;
  sleep.enabled = enabled;
  if (linearSpeed >= 0) sleep.linearSpeed = float(toMetres(linearSpeed));
  if (angularSpeed >= 0) sleep.angularSpeed = angularSpeed;
  sleep.needsEquilibrium = linearSpeed < 0 && angularSpeed < 0;
  if (seconds >= 0) sleep.seconds = seconds;
  world().setSleepSettings(sleep);
}

ENGINE_COMMAND(reads::nothing)
bool worldSetPairEnabled(BodyIndex bodyA, BodyIndex bodyB, bool enabled) {
  return world().setPairEnabled(bodyA, bodyB, enabled);
}

ENGINE_QUERY(reads::nothing)
int worldBodyCount() { return world().model().bodies.count(); }
ENGINE_QUERY(reads::nothing)
int worldAwakeCount() { return world().model().awake.bodies.count(); }
ENGINE_QUERY(reads::nothing)
int worldContactCount() { return world().contactCount(); }
ENGINE_QUERY(reads::contacts)
int worldIslandCount() { return world().countIslands(); }
ENGINE_QUERY(reads::allMotions)
uint64_t worldHash() { return world().hash(); }

}  // namespace engine::abi
