#include "render/matrices.h"

#include "math/gather.h"

namespace engine {
namespace {

/// Bodies are processed in chunks of this many, whose poses and matrices fit in the L1 cache.
constexpr int chunkSize = 32;

ENGINE_INLINE void putColumn(int column, const Rows& rows, Matrix4* matrices) {
  scatter(rows, [&](int lane, Float4 value) { matrices[lane].columns[column] = value; });
}

/// Returns the displacement of a body's origin when the body rotates about its centre of mass from `from` to `to`.
template <class T>
Vector3<T> originShift(const Vector3<T>& center, const Quaternion<T>& from, const Quaternion<T>& to) {
  return rotate(from, center) - rotate(to, center);
}

bool isIdentity(const Mat3& m) {
  const Mat3 identity = Mat3::identity();
  return m.x == identity.x && m.y == identity.y && m.z == identity.z;
}

/// The inputs to one body's matrix. `position` is already interpolated, in metres from the target space's origin, and
/// still needs originShift() if the centre of mass is off the body's origin.
struct PoseRows {
  Float4 position, rotation, previousRotation, scale, center;
};

/// Copies the bodies' poses to `next`, and returns whether any body's centre of mass is off its origin. It is kept out
/// of line for speed, so that its loop does not compete for registers with those of its caller.
[[gnu::noinline]] bool gatherPoses(const Model& model, const Motions& motions, std::span<const Id> bodies, Vec3d origin,
                                   float alpha, PoseRows* next) {
  const MotionIndices motionIndices = motions.indices();
  const Motion* const motionData = motions.motions.data();
  const AwakeListEntry* const awakeList = motions.awakeList.data();
  const AwakeBodies& awake = model.awake.bodies;
  const Float4 lag = 1 - alpha;
  Int4 centers = 0;
  const auto add = [&](const auto& body, const auto& properties, const Quat& previous, const Vec3& translation) {
    next->position = difference(&body.position.x, &origin.x) - loadRow(translation) * lag;
    next->rotation = loadRow(body.rotation);
    next->previousRotation = loadRow(previous);
    next->scale = loadRow(properties.scale);
    next->center = loadRow(properties.center);
    centers = centers | bitsOf(next->center);
    ++next;
  };
  for (const Id bodyIndex : bodies) {
    if (const int motionIndex = motionIndices.of(bodyIndex); motionIndex >= 0) {
      const Motion& motion = motionData[motionIndex];
      add(motion, awakeList[motionIndex], motion.previousRotation, motion.translation);
    } else {
      const Body& body = model.bodies[bodyIndex];
      const int awakeIndex = awake.indexOf(bodyIndex);
      add(body, body, awakeIndex != 0 ? awake.records[awakeIndex].previousRotation : body.rotation,
          awake.deltas[awakeIndex].translation);
    }
  }
  return ((centers.raw[0] | centers.raw[1] | centers.raw[2]) & INT32_MAX) != 0;
}

/// Moves each gathered pose by its body's lead, if it has one.
[[gnu::noinline, gnu::cold]] void applyLeads(const Leads& leads, std::span<const Id> bodies, Vec3d origin,
                                             PoseRows* next) {
  for (const Id bodyIndex : bodies) {
    PoseRows& pose = *next++;
    Lead lead{origin + Vec3d(xyz(pose.position))};
    if (!leads.find(bodyIndex, lead)) continue;
    pose.position = pose.position + pack(lead.translation);
    for (Float4* const row : {&pose.rotation, &pose.previousRotation}) {
      *row = loadRow(lead.turn({(*row)[0], (*row)[1], (*row)[2], (*row)[3]}));
    }
  }
}

}  // namespace

InterpolatedPose interpolatedPose(const Model& model, Id bodyIndex, float alpha) {
  const Body& body = model.bodies[bodyIndex];
  const AwakeBodies& awake = model.awake.bodies;
  const int awakeIndex = awake.indexOf(bodyIndex);
  if (awakeIndex == 0 || alpha == 1) return {body.position, body.rotation};
  const Quat rotation = nlerp(awake.records[awakeIndex].previousRotation, body.rotation, alpha);
  const Vec3 lag =
      originShift(body.center, body.rotation, rotation) - awake.deltas[awakeIndex].translation * (1 - alpha);
  return {body.position + Vec3d(lag), rotation};
}

// The work is split into several loops so that each fits in the sixteen SIMD registers that V8 has on x64, and is short
// enough for the processor to overlap its iterations.
MatrixBounds composeMatrices(const Model& model, std::span<const Id> bodies, const TargetSpace& space, float alpha,
                             Matrix4* matrices, const Motions& motions, const Leads& leads) {
  const bool isTransformed = !isIdentity(space.linear);
  const Matrix3<Float4> linear{Vec3x4(space.linear.x), Vec3x4(space.linear.y), Vec3x4(space.linear.z)};
  const Float4 units = space.units;
  Vec3x4 lower = uniform(Float4(infinity));
  Vec3x4 upper = -lower;
  Float4 largestScale = 0;

  PoseRows poses[chunkSize];
  Quatx4 rotations[chunkSize / laneCount];
  const auto lanesOf = [&](int first, Float4 PoseRows::*row) {
    const PoseRows* const four = poses + first;
    return gather([&](int lane) { return four[lane].*row; });
  };
  for (; !bodies.empty(); matrices += chunkSize) {
    const int count = min(int(bodies.size()), chunkSize);
    const bool hasOffsetCenters = gatherPoses(model, motions, bodies.first(size_t(count)), space.origin, alpha, poses);
    if (!leads.isEmpty()) applyLeads(leads, bodies.first(size_t(count)), space.origin, poses);
    bodies = bodies.subspan(size_t(count));
    // Pad the last group of four lanes.
#pragma GCC unroll 1
    for (int i = count; i % laneCount != 0; ++i) poses[i] = poses[0];

    for (int i = 0; i < count; i += laneCount) {
      rotations[unsigned(i) / laneCount] = nlerp(lanesOf(i, &PoseRows::previousRotation).quaternion(),
                                                 lanesOf(i, &PoseRows::rotation).quaternion(), Float4(alpha));
    }

    for (int i = 0; i < count; i += laneCount) {
      const Vec3x4 scale = lanesOf(i, &PoseRows::scale).xyz;
      largestScale = max(largestScale, maxComponent(abs(scale)));
      Matrix3<Float4> axes = toMatrix(rotations[unsigned(i) / laneCount]);
      axes = {axes.x * scale.x, axes.y * scale.y, axes.z * scale.z};
      if (isTransformed) axes = linear * axes;
      putColumn(0, {axes.x, 0}, matrices + i);
      putColumn(1, {axes.y, 0}, matrices + i);
      putColumn(2, {axes.z, 0}, matrices + i);
    }

    for (int i = 0; i < count; i += laneCount) {
      Vec3x4 position = lanesOf(i, &PoseRows::position).xyz;
      if (hasOffsetCenters) {
        position += originShift(lanesOf(i, &PoseRows::center).xyz, lanesOf(i, &PoseRows::rotation).quaternion(),
                                rotations[unsigned(i) / laneCount]);
      }
      position *= units;
      if (isTransformed) position = linear * position;
      lower = min(lower, position);
      upper = max(upper, position);
      putColumn(3, {position, 1}, matrices + i);
    }
  }

  const Vec3x4 least{minAcross(lower.x), minAcross(lower.y), minAcross(lower.z)};
  const Vec3x4 most{maxAcross(upper.x), maxAcross(upper.y), maxAcross(upper.z)};
  return {{lane(least, 0), lane(most, 0)}, maxAcross(largestScale)[0]};
}

}  // namespace engine
