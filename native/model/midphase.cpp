#include "model/midphase.h"

#include "geometry/tolerances.h"

namespace engine {
namespace {

/// A gap is reduced by this share of the lengths that went into it, which covers their rounding.
constexpr float rounding = 16 * epsilon;

ENGINE_INLINE float maxOfThree(Float4 a) { return max(a, max(splat<1>(a), splat<2>(a)))[0]; }

}  // namespace

Midphase::Columns Midphase::columnsOf(const Quat& rotation) {
  const Mat3 matrix = toMatrix(rotation);
  return {pack(matrix.x), pack(matrix.y), pack(matrix.z)};
}

Midphase::Midphase(const Model& model, const Body& a, const Body& b) : model_(model), a_(a) {
  fromWorld_ = columnsOf(conjugate(a.rotation));
  toB_ = toA_ = columnsOf(conjugate(a.rotation) * b.rotation);
  Float4 spare = 0;
  transpose(toB_.x, toB_.y, toB_.z, spare);
  spanInA_ = {abs(toA_.x), abs(toA_.y), abs(toA_.z)};
  spanInB_ = {abs(toB_.x), abs(toB_.y), abs(toB_.z)};
  offset_ = fromWorld_ * difference(&b.position.x, &a.position.x);
}

void Midphase::sweep(const Collider& ofB, const Vec3& from, const Vec3& to, float margin) {
  const Float4 center = ofB.aabb.center();
  const Float4 halfSize = ofB.aabb.halfSize();
  center_ = offset_ + toA_ * center + fromWorld_ * pack(from);
  inB_.halfSize = halfSize + rounding * maxOfThree(abs(offset_) + abs(center) + halfSize);
  inA_ = {spanInA_ * inB_.halfSize, fromWorld_ * pack(to - from) * 0.5F};
  inB_.halfMove = toB_ * inA_.halfMove;
  margin_ = margin;
}

bool Midphase::isInSweep(const Collider& ofA) {
  const Float4 halfSize = ofA.aabb.halfSize() * (1 + rounding);
  const Float4 deltaInA = ofA.aabb.center() - center_;
  const Float4 deltaInB = toB_ * deltaInA;
  const Float4 reachInA = inA_.halfSize + halfSize;
  const Float4 reachInB = inB_.halfSize + spanInB_ * halfSize;
  const auto sweptGaps = [](Float4 delta, Float4 halfMove) { return abs(delta - halfMove) - abs(halfMove); };
  const Float4 gaps = max(sweptGaps(deltaInA, inA_.halfMove) - reachInA, sweptGaps(deltaInB, inB_.halfMove) - reachInB);
  deltaInA_ = deltaInA;
  gapsInA_ = abs(deltaInA) - reachInA;
  gapsInB_ = abs(deltaInB) - reachInB;
  const bool isApart = (bits(gaps > margin_) & 0b111) != 0;
  leastGap_ = min(leastGap_, isApart ? maxOfThree(max(gapsInA_, gapsInB_)) : infinity);
  return !isApart;
}

Vec3 Midphase::likelyNormal() const {
  const float gapInA = maxOfThree(gapsInA_);
  const float gapInB = maxOfThree(gapsInB_);
  const int widest = bits(gapInA >= gapInB ? gapsInA_ == gapInA : gapsInB_ == gapInB);
  const Float4 unit = keep(Float4(0, 1, 2, 3) == float(__builtin_ctz(unsigned(widest | 0b100))), 1);
  const Vec3 axis = xyz(gapInA >= gapInB ? unit : toA_ * unit);
  return rotate(a_.rotation, axis * mulSign(-1, dot(axis, xyz(deltaInA_))));
}

// The tree does not tell how far away the rest is, so the search is wider by a gap that is worth knowing.
Aabb Midphase::sweptAabb() {
  const float reach = margin_ + speculativeDistance;
  leastGap_ = min(leastGap_, reach);
  return Aabb::around(xyz(center_ + inA_.halfMove), xyz(inA_.halfSize + abs(inA_.halfMove) + reach));
}

}  // namespace engine
