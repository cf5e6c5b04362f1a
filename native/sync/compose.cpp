#include "sync/compose.h"

#include "math/gather.h"

namespace engine {
namespace {

ENGINE_INLINE void putColumn(int column, const Rows& rows, Matrix4* matrices) {
  scatter(rows, [&](int lane, Float4 value) { matrices[lane].columns[column] = value; });
}

/// What the origin is displaced by when a body turns from one rotation to another about its centre of mass.
template <class T>
Vector3<T> swingAbout(const Vector3<T>& center, const Quaternion<T>& from, const Quaternion<T>& to) {
  return rotate(from, center) - rotate(to, center);
}

bool isIdentity(const Mat3& m) {
  const Mat3 identity = Mat3::identity();
  return m.x == identity.x && m.y == identity.y && m.z == identity.z;
}

/// Where the members of a body's Motion lie.
struct Source {
  const Vec3d* position;
  const Quat *rotation, *previous;
  const Vec3 *shift, *scale, *center;
};

ENGINE_INLINE Source sourceOf(const Model& model, const Motions& motions, Id id) {
  if (const int place = motions.placeOf(id); place >= 0) {
    const Motion& motion = motions.stretch[place - motions.firstPlace];
    return {&motion.position, &motion.rotation, &motion.previousRotation, &motion.shift, &motion.scale, &motion.center};
  }
  const AwakeBodies& awake = model.awake.bodies;
  const Body& body = model.bodies[id];
  const int slot = awake.slotOf(id);
  const Quat* previous = slot != 0 ? &awake.records[slot].previousRotation : &body.rotation;
  return {&body.position, &body.rotation, previous, &awake.travels[slot].shift, &body.scale, &body.center};
}

}  // namespace

DrawnPose drawnPose(const Model& model, Id id, float alpha) {
  const Body& body = model.bodies[id];
  const AwakeBodies& awake = model.awake.bodies;
  const int slot = awake.slotOf(id);
  if (slot == 0 || alpha == 1) return {body.position, body.rotation};
  const Quat rotation = nlerp(awake.records[slot].previousRotation, body.rotation, alpha);
  const Vec3 lag = swingAbout(body.center, body.rotation, rotation) - awake.travels[slot].shift * (1 - alpha);
  return {body.position + Vec3d(lag), rotation};
}

Extent compose(const Model& model, std::span<const Id> bodies, const Frame& frame, float alpha, Matrix4* matrices,
               const Motions& motions) {
  const bool transformed = !isIdentity(frame.linear);
  const Matrix3<Float4> linear{Vec3x4(frame.linear.x), Vec3x4(frame.linear.y), Vec3x4(frame.linear.z)};
  const Vec3d origin = frame.origin;
  const Float4 units = frame.units;
  const int count = int(bodies.size());
  Vec3x4 lower = uniform(Float4(infinity));
  Vec3x4 upper = -lower;
  Float4 largestScale = 0;

  for (int first = 0; first < count; first += laneCount, matrices += laneCount) {
    Source from[laneCount];
    for (int lane = 0; lane < laneCount; ++lane)
      from[lane] = sourceOf(model, motions, bodies[min(first + lane, count - 1)]);
    const auto relative = [&](int axis) {
      const auto of = [&](int lane) { return float((*from[lane].position)[axis] - origin[axis]); };
      return Float4(of(0), of(1), of(2), of(3));
    };

    const Quatx4 current = gather([&](int lane) { return loadRow(*from[lane].rotation); }).quaternion();
    const Quatx4 rotation =
        nlerp(gather([&](int lane) { return loadRow(*from[lane].previous); }).quaternion(), current, Float4(alpha));

    Vec3x4 position{relative(0), relative(1), relative(2)};
    position -= gather([&](int lane) { return loadRow(*from[lane].shift); }).xyz * Float4(1 - alpha);
    const Vec3x4 center = gather([&](int lane) { return loadRow(*from[lane].center); }).xyz;
    if (any(lengthSquared(center) > 0)) position += swingAbout(center, current, rotation);
    position *= units;
    if (transformed) position = linear * position;
    lower = min(lower, position);
    upper = max(upper, position);
    putColumn(3, {position, 1}, matrices);

    const Vec3x4 scale = gather([&](int lane) { return loadRow(*from[lane].scale); }).xyz;
    largestScale = max(largestScale, maxComponent(abs(scale)));
    Matrix3<Float4> axes = toMatrix(rotation);
    axes = {axes.x * scale.x, axes.y * scale.y, axes.z * scale.z};
    if (transformed) axes = linear * axes;
    putColumn(0, {axes.x, 0}, matrices);
    putColumn(1, {axes.y, 0}, matrices);
    putColumn(2, {axes.z, 0}, matrices);
  }

  const Vec3x4 least{minAcross(lower.x), minAcross(lower.y), minAcross(lower.z)};
  const Vec3x4 most{maxAcross(upper.x), maxAcross(upper.y), maxAcross(upper.z)};
  return {{lane(least, 0), lane(most, 0)}, maxAcross(largestScale)[0]};
}

}  // namespace engine
