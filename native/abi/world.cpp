#include <new>

#include "abi/abi.h"

#if defined(__wasm__) && !defined(NDEBUG)
/// The C library's would print, and the module has no imports to print with. The trap's stack names the place.
extern "C" void __assert_fail(const char*, const char*, int, const char*) { __builtin_trap(); }
#endif

namespace engine::abi {

Instance* instance = nullptr;
ExchangeRecord exchange;

ENGINE_EXPORT ExchangeRecord* exchangeAddress() { return &exchange; }
ENGINE_EXPORT int exchangeLength() { return sizeof(exchange) / sizeof(double); }

ENGINE_EXPORT void* memoryAllocate(double bytes) { return memory::allocate(uint64_t(bytes)); }
ENGINE_EXPORT void memoryRelease(void* block) { memory::release(block); }
ENGINE_EXPORT int memoryRefusals() { return memory::refusals(); }
ENGINE_EXPORT void memoryRefuseAfter(int count) { memory::refuseAfter(count); }

ENGINE_EXPORT void worldCreate(Method method, float timestep, double units) {
  // The instance ends with its memory, so nothing is ever destroyed.
  alignas(Instance) static unsigned char storage[sizeof(Instance)];
  Settings settings;
  settings.method = method;
  settings.timestep = timestep;
  instance = new (storage) Instance{World(settings), units, {}, {}};
}

/// Returns whether it had all the memory it asked for.
ENGINE_EXPORT bool worldStep() {
  const int refusals = memory::refusals();
  world().step();
  ENGINE_ASSERT(memory::refusals() != refusals || world().isValid());
  return memory::refusals() == refusals;
}

ENGINE_EXPORT void worldRunStage(Stage stage) { world().runStage(stage); }

ENGINE_EXPORT void worldSetGravity() { world().setGravity(Vec3(toMetres(exchange.vector))); }
ENGINE_EXPORT void worldSetSubsteps(int substeps) { world().setSubsteps(substeps); }

/// A negative number stands for the default.
ENGINE_EXPORT void worldSetSleep(bool enabled, double linearSpeed, float angularSpeed, float seconds) {
  SleepSettings sleep;
  sleep.enabled = enabled;
  if (linearSpeed >= 0) sleep.linearSpeed = float(toMetres(linearSpeed));
  if (angularSpeed >= 0) sleep.angularSpeed = angularSpeed;
  if (seconds >= 0) sleep.seconds = seconds;
  world().setSleepSettings(sleep);
}

ENGINE_EXPORT bool worldSetPairEnabled(Id a, Id b, bool enabled) { return world().setPairEnabled(a, b, enabled); }

ENGINE_EXPORT int worldBodyCount() { return world().model().bodies.count(); }
ENGINE_EXPORT int worldAwakeCount() { return world().model().awake.bodies.count(); }
ENGINE_EXPORT int worldContactCount() { return world().contactCount(); }
ENGINE_EXPORT int worldIslandCount() { return world().countIslands(); }
ENGINE_EXPORT uint64_t worldHash() { return world().hash(); }

}  // namespace engine::abi
