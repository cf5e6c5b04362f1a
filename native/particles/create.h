// Makes and destroys single objects with the engine's allocator, whose failure is a null pointer.
#pragma once

#include <new>
#include <utility>

#include "base/memory.h"

namespace engine::particles {

template <class T, class... Arguments>
T* create(Arguments&... arguments) {
  void* const block = memory::allocate(sizeof(T));
  return block != nullptr ? new (block) T(arguments...) : nullptr;
}

/// Sets the pointer to null, which it may be already.
template <class T>
void destroy(T*& object) {
  if (object != nullptr) object->~T();
  memory::release(std::exchange(object, nullptr));
}

}  // namespace engine::particles
