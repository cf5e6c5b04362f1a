#include "render/debug_draw.h"

#include "model/joint_pose.h"
#include "model/placement.h"

namespace engine {
namespace {

constexpr int segmentsPerQuarter = 6;
/// A plane is drawn as a grid of one-metre squares that extends this many metres from its origin.
constexpr int planeHalfSize = 20;
/// The sizes of the markers for contact normals and joint anchors, in metres.
constexpr float normalLength = 0.15F;
constexpr float anchorHalfSize = 0.03F;

class LineWriter {
 public:
  explicit LineWriter(DebugLines& output) : output_(output) {}

  /// Sets the colour of the lines that follow, and the frame in which their points are given.
  void start(DebugColor lineColor, const Vec3& position, const Quat& rotation = Quat::identity()) {
    color_ = lineColor;
    position_ = position;
    axes_ = toMatrix(rotation);
  }

  void line(const Vec3& from, const Vec3& to) {
    complete_ = complete_ && output_.lines.reserveMore(1) && output_.colors.push(color_);
    if (complete_) output_.lines.push({position_ + axes_ * from, position_ + axes_ * to});
  }

  /// Draws a quarter of an ellipse, from `center + from` to `center + to`.
  void arc(const Vec3& center, const Vec3& from, const Vec3& to) {
    Vec3 last = center + from;
    for (int i = 1; i <= segmentsPerQuarter; ++i) {
      const SinCos<float> turn = sinCos(float(i) * (pi / 2 / segmentsPerQuarter));
      const Vec3 next = center + from * turn.cos + to * turn.sin;
      line(last, next);
      last = next;
    }
  }

  bool isComplete() const { return complete_; }

 private:
  DebugLines& output_;
  DebugColor color_ = DebugColor::awake;
  Vec3 position_{};
  Mat3 axes_ = Mat3::identity();
  bool complete_ = true;
};

void drawBox(LineWriter& writer, const Vec3& halfSize) {
  const auto corner = [&](int bits) {
    return halfSize * Vec3{float((bits & 1) * 2 - 1), float((bits & 2) - 1), float((bits >> 1 & 2) - 1)};
  };
  for (int bits = 0; bits < 8; ++bits) {
    for (int bit = 1; bit < 8; bit *= 2) {
      if ((bits & bit) == 0) writer.line(corner(bits), corner(bits | bit));
    }
  }
}

/// Draws a sphere, capsule, ellipsoid, cylinder or cone, one quadrant about its y axis at a time.
void drawRound(LineWriter& writer, const Shape& shape) {
  const bool domed = shape.type <= ShapeType::ellipsoid;
  const bool pointed = shape.type == ShapeType::cone;
  const Vec3 top{0, domed ? shape.halfHeight : shape.size.y, 0};
  const Vec3 dome{0, shape.size.y, 0};
  Vec3 spoke{shape.size.x, 0, 0};
  Vec3 next{0, 0, shape.size.z};
  for (int quarter = 0; quarter < 4; ++quarter) {
    writer.arc(-top, spoke, next);
    if (top.y != 0) writer.line(spoke - top, pointed ? top : spoke + top);
    if (top.y != 0 && !pointed) writer.arc(top, spoke, next);
    if (domed) {
      writer.arc(top, spoke, dome);
      writer.arc(-top, spoke, -dome);
    }
    spoke = std::exchange(next, -spoke);
  }
}

void drawHull(LineWriter& writer, const Hull& hull, const Vec3& scale) {
  for (const HullFace& face : hull.faces) {
    int from = hull.faceCorners[face.first + face.count - 1];
    for (int i = 0; i < face.count; ++i) {
      const int to = hull.faceCorners[face.first + i];
      // Two faces share each edge and traverse it in opposite directions, so this draws it once.
      if (from < to) writer.line(hull.corners[from] * scale, hull.corners[to] * scale);
      from = to;
    }
  }
}

void drawMesh(LineWriter& writer, const TriangleMesh& mesh, const Vec3& scale) {
  for (Id leaf = 0; leaf < mesh.leafCount(); ++leaf) {
    const Trianglex4 triangles = mesh.trianglesOf(leaf);
    for (int lanes = mesh.usedLanes(leaf); lanes != 0;) {
      const int i = popLane(lanes);
      const Vec3 corners[] = {laneAt(triangles.a, i), laneAt(triangles.b, i), laneAt(triangles.c, i)};
      for (int edge = 0; edge < 3; ++edge) writer.line(corners[edge] * scale, corners[(edge + 1) % 3] * scale);
    }
  }
}

void drawPlane(LineWriter& writer) {
  for (int i = -planeHalfSize; i <= planeHalfSize; ++i) {
    writer.line({float(i), 0, -planeHalfSize}, {float(i), 0, planeHalfSize});
    writer.line({-planeHalfSize, 0, float(i)}, {planeHalfSize, 0, float(i)});
  }
}

void drawCollider(LineWriter& writer, const Placed& placed) {
  const Shape& shape = placed.shape;
  switch (shape.type) {
    case ShapeType::box:
      return drawBox(writer, shape.size);
    case ShapeType::hull:
      return drawHull(writer, *shape.hull, shape.size);
    case ShapeType::mesh:
      return drawMesh(writer, *placed.mesh, shape.size);
    case ShapeType::plane:
      return drawPlane(writer);
    default:
      return drawRound(writer, shape);
  }
}

DebugColor colorOf(const Model& model, Id bodyIndex) {
  const BodyType type = model.bodies[bodyIndex].type;
  if (type == BodyType::dynamic) return model.isAwake(bodyIndex) ? DebugColor::awake : DebugColor::asleep;
  return type == BodyType::staticBody ? DebugColor::staticBody : DebugColor::kinematic;
}

void drawContacts(LineWriter& writer, const Model& model, const Vec3d& origin) {
  for (const Constraint& constraint : model.awake.constraints) {
    const Manifold& manifold = model.manifolds[constraint.manifold];
    writer.start(DebugColor::contact, Vec3(model.bodies[manifold.bodyB].worldCenter() - origin) + manifold.anchorB);
    for (int i = 0; i < manifold.pointCount; ++i) {
      writer.line(manifold.offsetOf(i), manifold.offsetOf(i) + manifold.normal * normalLength);
    }
  }
}

/// Draws a small box at each anchor, with lines to its body's centre of mass and to the other anchor.
void drawJoints(LineWriter& writer, const Model& model, const Vec3d& origin) {
  for (Id jointIndex = 0; jointIndex < model.joints.idLimit(); ++jointIndex) {
    const Joint& joint = model.joints[jointIndex];
    if (joint.generation == 0) continue;
    const JointFrames frames(model, joint);
    for (int side = 0; side < 2; ++side) {
      const Vec3d& anchor = frames.anchors[side];
      const Id body = joint.ends[side].body;
      writer.start(DebugColor::joint, Vec3(anchor - origin), frames.rotations[side]);
      drawBox(writer, uniform(anchorHalfSize));
      writer.start(DebugColor::joint, Vec3(anchor - origin));
      if (body != noId) writer.line({}, Vec3(model.bodies[body].worldCenter() - anchor));
    }
    writer.line({}, Vec3(frames.anchors[0] - frames.anchors[1]));
  }
}

void drawBody(LineWriter& writer, const Model& model, Id bodyIndex, DebugLayer layer, const Vec3d& origin) {
  const Body& body = model.bodies[bodyIndex];
  if (!body.inUse || !body.enabled || (body.type == BodyType::staticBody) != (layer == DebugLayer::staticColliders))
    return;
  if (layer == DebugLayer::bounds) {
    const Aabb bounds = boundsOf(model, body);
    writer.start(DebugColor::bounds, Vec3(body.position - origin) + bounds.center());
    return drawBox(writer, bounds.halfSize());
  }
  model.forEachCollider(body, [&](Id, const Collider& collider) {
    const Placed placed = place(model, body, collider, origin);
    writer.start(collider.sensor ? DebugColor::sensor : colorOf(model, bodyIndex), Vec3(placed.position),
                 placed.rotation);
    drawCollider(writer, placed);
  });
}

void drawWheels(LineWriter& writer, const Model& model, const Vehicles& vehicles, const Vec3d& origin) {
  // This turns a cylinder's axis from y to x, which is a vehicle's axle.
  constexpr Quat onItsSide{0.5F, 0.5F, 0.5F, -0.5F};
  for (const Vehicle& vehicle : vehicles.all()) {
    const Body& chassis = model.bodies[vehicle.body];
    for (int wheel = 0; chassis.enabled && wheel < vehicle.wheelCount; ++wheel) {
      const Vehicles::WheelPose pose = vehicles.poseOf(vehicle, wheel, 1);
      const WheelSet& set = vehicles.setOf(vehicle, wheel);
      const float radius = laneAt(set.radius, wheel % laneCount);
      writer.start(colorOf(model, vehicle.body),
                   Vec3(chassis.position - origin) + rotate(chassis.rotation, pose.position),
                   chassis.rotation * pose.rotation * vehicle.settings.axes * onItsSide);
      drawRound(writer, {ShapeType::cylinder, {radius, laneAt(set.halfWidth, wheel % laneCount), radius}, 0, {}});
    }
  }
}

/// Adds the bytes of a value to an FNV-1a hash. The value must have no padding.
template <class T>
void mix(uint32_t& hash, const T& value) {
  for (const std::byte byte : std::as_bytes(std::span(&value, 1))) hash = (hash ^ uint32_t(byte)) * 16777619;
}

}  // namespace

bool drawLayer(const Model& model, const Vehicles& vehicles, DebugLayer layer, const Vec3d& origin,
               DebugLines& output) {
  output.lines.clear();
  output.colors.clear();
  LineWriter writer(output);
  if (layer == DebugLayer::contacts) {
    drawContacts(writer, model, origin);
  } else if (layer == DebugLayer::joints) {
    drawJoints(writer, model, origin);
  } else {
    for (Id bodyIndex = 0; bodyIndex < model.bodies.idLimit(); ++bodyIndex)
      drawBody(writer, model, bodyIndex, layer, origin);
    if (layer == DebugLayer::movingColliders) drawWheels(writer, model, vehicles, origin);
  }
  return writer.isComplete();
}

uint32_t staticFingerprint(const Model& model) {
  uint32_t hash = 2166136261;
  for (Id bodyIndex = 0; bodyIndex < model.bodies.idLimit(); ++bodyIndex) {
    const Body& body = model.bodies[bodyIndex];
    if (!body.inUse || !body.enabled || body.type != BodyType::staticBody) continue;
    mix(hash, body.generation);
    model.forEachCollider(body, [&](Id, const Collider& collider) {
      const Placed placed = place(model, body, collider, {});
      const uint32_t geometry = collider.geometry == noId ? 0 : model.geometry.generation(collider.geometry);
      mix(hash, placed.position);
      mix(hash, pack(placed.shape.size, placed.shape.halfHeight));
      mix(hash, placed.rotation);
      mix(hash, geometry << 8 | uint32_t(collider.type) << 1 | uint32_t(collider.sensor));
    });
  }
  return hash;
}

}  // namespace engine
