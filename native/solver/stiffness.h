#pragma once

#include "math/scalar.h"

namespace engine {

/// How a constraint answers an error in one pass. Its impulse λ becomes scale (λ - m (velocity + rate × error)), which
/// is what an implicit step makes of a damped spring (Catto, "Solver2D", 2024).
struct Stiffness {
  float scale;
  float rate;

  static Stiffness ofSpring(float hertz, float dampingRatio, float substep) {
    const float omega = 2 * pi * hertz;
    const float damping = 2 * dampingRatio + substep * omega;
    return {1 - 1 / (1 + substep * omega * damping), omega / damping};
  }

  /// Closes the whole error in one substep.
  static Stiffness rigid(float substep) { return {1, 1 / substep}; }

  /// Stops the error from growing, and leaves it.
  static Stiffness holding() { return {1, 0}; }
};

}  // namespace engine
