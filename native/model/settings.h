#pragma once

#include "math/vector.h"

namespace engine {

/// Speeds are held to these, in m/s and rad/s, so that no product of them overflows.
constexpr float maxLinearSpeed = 10000;
constexpr float maxAngularSpeed = 500;

struct SleepSettings {
  bool enabled = true;
  float linearSpeed = 0.05F;
  /// Negative to judge turning by the speed of the body's farthest point, which suits every size of body.
  float angularSpeed = -1;
  float seconds = 0.5F;

  bool operator==(const SleepSettings&) const = default;
};

enum class Method : uint8_t { softStep, xpbd };

struct Settings {
  Method method = Method::softStep;
  Vec3 gravity{0, -9.81F, 0};
  float timestep = 1 / 60.0F;
  int substeps = 4;
  SleepSettings sleep;
  /// A step then frees no id, since the replica would not know: a joint that breaks holds nothing, but stays.
  bool hasReplica = false;

  float substep() const { return timestep / float(substeps); }
};

}  // namespace engine
