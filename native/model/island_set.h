// Whole islands that are stepped together. No constraint leads out of the set to a dynamic body, so the solver needs
// nothing else, and could give one set more substeps than another.
#pragma once

#include "model/awake_bodies.h"

namespace engine {

/// The colours of the constraint graph. No two constraints of one colour move the same body, so they can be solved
/// together in SIMD lanes and on several threads. A group solves the colours in ascending order, so the one-body
/// colours, whose other body is static or kinematic, have the last word. A constraint that finds no free colour gets an
/// overflow colour, whose constraints are solved one at a time.
namespace color {
constexpr int twoBodyOverflow = 0;
constexpr int firstTwoBody = 1;
constexpr int oneBodyOverflow = 23;
constexpr int firstOneBody = 24;
constexpr int count = 32;

/// A bit for each colour of a two-body constraint.
constexpr uint32_t twoBodyBits = (1U << oneBodyOverflow) - (1U << firstTwoBody);

inline bool isOverflow(int color) { return color == twoBodyOverflow || color == oneBodyOverflow; }
}  // namespace color

struct Constraint {
  Id manifold;
  /// A copy of the manifold's bodies, so that finding the islands reads no manifold.
  Id bodyA, bodyB;
  uint8_t color;
  uint8_t pointCount;
  /// Whether both bodies are dynamic and their masses are uneven, and whether the solver has yet to look at that pair.
  bool isUneven, isNew;
};

/// At this ratio of masses, a cube sinks by 1.7 mm into a lighter one at the default number of substeps.
constexpr float unevenMassRatio = 5;

inline bool areUneven(const Body& a, const Body& b) {
  return max(a.mass, b.mass) > unevenMassRatio * min(a.mass, b.mass);
}

struct JointConstraint {
  /// A copy of Joint::batchKey.
  uint64_t batchKey;
  Id joint;
  uint8_t color;
  /// The solver sets `driving` if a motor runs within its force limit or a servo is on its way, and `broken` if the
  /// load exceeds the joint's breaking force or torque.
  bool driving, broken;
  /// Whether the joint is solved with the rest of its assembly in this step. See solver/direct/choice.h.
  bool isDirect;
};

/// Ties a body to another's island without a manifold or a joint, as a wheel ties its chassis to what it stands on.
struct Coupling {
  Id body, other;

  bool operator==(const Coupling&) const = default;
};

struct IslandSet {
  AwakeBodies bodies;
  Array<Constraint> constraints;
  Array<JointConstraint> joints;
  /// Each coupling twice, once from either end, sorted by `body`. Those of sleeping bodies are included.
  Array<Coupling> couplings;
  /// Whether `joints` is sorted by colour and then by batch key. Joints change seldom, so they are sorted only after a
  /// change.
  bool jointsAreSorted = true;
  /// The version of the joints and of their bodies' masses, which works as AwakeBodies::topologyVersion does.
  uint64_t assemblyVersion = 0;
  /// Whether some body may need more substeps than the least. See solver/partition/substeps.h.
  bool hasExtraSubsteps = false;
  int stepsSinceAssessment = 0;

  /// Has the next step work out again how many substeps each island needs.
  void expireAssessment() { stepsSinceAssessment = INT16_MAX; }
};

}  // namespace engine
