#include "sync/compose.h"

namespace engine {
namespace {

/// Four floats from each of four places, a field to a vector.
ENGINE_INLINE Quatx4 gather(const float* a, const float* b, const float* c, const float* d) {
  Quatx4 fields{Float4::load(a), Float4::load(b), Float4::load(c), Float4::load(d)};
  transpose(fields.x, fields.y, fields.z, fields.w);
  return fields;
}

template <class Address>
ENGINE_INLINE Quatx4 gather(Address&& address) {
  return gather(address(0), address(1), address(2), address(3));
}

ENGINE_INLINE void scatter(Vec3x4 v, Float4 w, int column, Matrix4* matrices) {
  transpose(v.x, v.y, v.z, w);
  matrices[0].columns[column] = v.x;
  matrices[1].columns[column] = v.y;
  matrices[2].columns[column] = v.z;
  matrices[3].columns[column] = w;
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

Extent compose(const Model& model, std::span<const Id> bodies, const Frame& frame, float alpha, Matrix4* matrices) {
  const AwakeBodies& awake = model.awake.bodies;
  const bool transformed = !isIdentity(frame.linear);
  const Matrix3<Float4> linear{Vec3x4(frame.linear.x), Vec3x4(frame.linear.y), Vec3x4(frame.linear.z)};
  const Vec3d origin = frame.origin;
  const Float4 units = frame.units;
  const int count = int(bodies.size());
  Vec3x4 lower = uniform(Float4(infinity));
  Vec3x4 upper = -lower;
  Float4 largestScale = 0;

  for (int first = 0; first < count; first += laneCount, matrices += laneCount) {
    const Body* body[laneCount];
    const float* previous[laneCount];
    const float* shift[laneCount];
    for (int lane = 0; lane < laneCount; ++lane) {
      const Id id = bodies[min(first + lane, count - 1)];
      const int slot = awake.slotOf(id);
      body[lane] = &model.bodies[id];
      previous[lane] = slot != 0 ? &awake.records[slot].previousRotation.x : &body[lane]->rotation.x;
      shift[lane] = &awake.travels[slot].shift.x;
    }
    const auto relative = [&](int axis) {
      const auto of = [&](int lane) { return float(body[lane]->position[axis] - origin[axis]); };
      return Float4(of(0), of(1), of(2), of(3));
    };

    const Quatx4 current = gather([&](int lane) { return &body[lane]->rotation.x; });
    const Quatx4 rotation = nlerp(gather([&](int lane) { return previous[lane]; }), current, Float4(alpha));

    Vec3x4 position{relative(0), relative(1), relative(2)};
    position -= gather([&](int lane) { return shift[lane]; }).vector() * Float4(1 - alpha);
    const Vec3x4 center = gather([&](int lane) { return &body[lane]->center.x; }).vector();
    if (any(lengthSquared(center) > 0)) position += swingAbout(center, current, rotation);
    position *= units;
    if (transformed) position = linear * position;
    lower = min(lower, position);
    upper = max(upper, position);
    scatter(position, 1, 3, matrices);

    // The fourth field beside a scale is an id, which must not be computed with: as a float it is denormal.
    const Vec3x4 scale = gather([&](int lane) { return &body[lane]->scale.x; }).vector();
    largestScale = max(largestScale, maxComponent(abs(scale)));
    Matrix3<Float4> axes = toMatrix(rotation);
    axes = {axes.x * scale.x, axes.y * scale.y, axes.z * scale.z};
    if (transformed) axes = linear * axes;
    scatter(axes.x, 0, 0, matrices);
    scatter(axes.y, 0, 1, matrices);
    scatter(axes.z, 0, 2, matrices);
  }

  const Vec3x4 least{minAcross(lower.x), minAcross(lower.y), minAcross(lower.z)};
  const Vec3x4 most{maxAcross(upper.x), maxAcross(upper.y), maxAcross(upper.z)};
  return {{lane(least, 0), lane(most, 0)}, maxAcross(largestScale)[0]};
}

}  // namespace engine
