// Ray casts against convex shapes. Spheres and boxes, which most rays meet, have routines of their own. For any other
// shape, the ray is transformed into the frame where the shape has unit size, and is clipped to each surface that
// bounds the shape. Doubles keep a centimetre ball round from ten kilometres away.
#include "collide/cast.h"
#include "collide/core.h"

namespace engine {
namespace {

/// The interval of a ray that is inside every surface clipped so far, and the normal where the ray enters it.
struct RayInterval {
  Vec3d origin, direction;
  double enter = -infinity;
  double leave = infinity;
  Vec3d normal{};

  Vec3d at(double t) const { return origin + direction * t; }
  void miss() { leave = -infinity; }

  /// Keeps dot(outward, x) <= offset.
  void clipToHalfSpace(const Vec3d& outward, double offset) {
    const double room = offset - dot(outward, origin);
    const double rate = dot(outward, direction);
    if (rate > 0) {
      leave = min(leave, room / rate);
    } else if (rate == 0) {
      if (room < 0) miss();
    } else if (room / rate > enter) {
      enter = room / rate;
      normal = outward;
    }
  }

  /// Keeps -1 <= y <= 1.
  void clipToCaps() {
    clipToHalfSpace({0, 1, 0}, 1);
    clipToHalfSpace({0, -1, 0}, 1);
  }

  /// Keeps dot(p * weights, p) <= level, where p = x - center. For a double cone, it keeps the lower half.
  void clipToQuadric(const Vec3d& center, const Vec3d& weights, double level) {
    const Vec3d from = origin - center;
    const double a = dot(direction * weights, direction);
    const double b = dot(direction * weights, from);
    const double c = dot(from * weights, from) - level;
    // The discriminant b² - ac comes from Lagrange's identity, which leaves no large terms to cancel.
    const Vec3d moment = cross(from, direction);
    const Vec3d cofactors{weights.y * weights.z, weights.x * weights.z, weights.x * weights.y};
    const double discriminant = a * level - dot(moment * cofactors, moment);
    if (a == 0 && b == 0) {
      if (c > 0) miss();
      return;
    }
    if (discriminant < 0 && a >= 0) return miss();

    // Find the roots where the ray enters and leaves the quadric, each in a form that has no cancellation.
    const double root = sqrt(max(discriminant, 0.0));
    const double q = b < 0 ? root - b : -root - b;
    const double small = q == 0 ? 0 : c / q;
    const double large = a == 0 ? -b * infinity : q / a;
    const double in = b < 0 ? small : large;
    const double out = b < 0 ? large : small;
    // A line steeper than a cone passes through both halves, and only one root belongs to the lower.
    if (a >= 0 || direction.y > 0) leave = min(leave, out);
    if ((a >= 0 || direction.y < 0) && in > enter) {
      enter = in;
      normal = (at(in) - center) * weights;
      // The tip of a cone has no normal of its own.
      if (lengthSquared(normal) < tiny) normal = {0, 1, 0};
    }
  }

  /// Keeps what is inside a capsule of unit radius along y.
  void clipToCapsule(double halfHeight) {
    double level = 0;
    if (halfHeight > 0) {
      clipToQuadric({}, {1, 0, 1}, 1);
      if (enter > leave) return;
      level = enter > -infinity ? at(enter).y : -direction.y * infinity;
      if (abs(level) <= halfHeight) return;
    }
    clipToQuadric({0, clamp(level, -halfHeight, halfHeight), 0}, {1, 1, 1}, 1);
  }

  /// Intersects the ray with either side of a triangle (Möller and Trumbore 1997).
  void clipToTriangle(const Vec3* corners) {
    const Vec3d first(corners[0]);
    const Vec3d ab = Vec3d(corners[1]) - first;
    const Vec3d ac = Vec3d(corners[2]) - first;
    const Vec3d face = cross(ab, ac);
    const Vec3d moment = cross(origin - first, direction);
    const double rate = dot(face, direction);
    const double u = -dot(moment, ac) / rate;
    const double v = dot(moment, ab) / rate;
    if (!(u >= 0 && v >= 0 && u + v <= 1)) return miss();
    enter = dot(face, first - origin) / rate;
    normal = rate < 0 ? face : -face;
  }
};

/// Each of these returns the distance at which a ray enters the shape, and sets `normal` if it does. The result is
/// negative or infinite if it does not. `from` is the ray's origin, relative to the shape's position.
double enterSphere(double radius, const Vec3d& from, const Vec3d& direction, Vec3d& normal) {
  const double closing = -dot(from, direction);
  const double discriminant = lengthSquared(direction) * square(radius) - lengthSquared(cross(from, direction));
  if (min(closing, discriminant) < 0) return infinity;
  const double t = (lengthSquared(from) - square(radius)) / (sqrt(discriminant) + closing);
  normal = from + direction * t;
  return t;
}

double enterBox(const Vec3d& halfSize, const Matrix3<double>& axes, const Vec3d& from, const Vec3d& direction,
                Vec3d& normal) {
  const Vec3d rate = mulTransposed(axes, direction);
  // The box is mirrored so that the ray runs up each axis, which leaves nothing to branch on.
  const Vec3d signs{mulSign(1, float(rate.x)), mulSign(1, float(rate.y)), mulSign(1, float(rate.z))};
  const Vec3d start = mulTransposed(axes, from) * signs;
  const Vec3d in = (-halfSize - start) / abs(rate);
  const Vec3d out = (halfSize - start) / abs(rate);
  // A ray that lies in the plane of a face makes a NaN, which min() and max() ignore.
  const double t = max(max(max(-1.0, in.x), in.y), in.z);
  if (t > min(min(min(double(infinity), out.x), out.y), out.z)) return infinity;
  const int axis = in.x == t ? 0 : in.y == t ? 1 : 2;
  normal = axes[axis] * -signs[axis];
  return t;
}

double enterByClipping(const Shape& shape, const Matrix3<double>& axes, const Vec3d& from, const Vec3d& direction,
                       Vec3d& normal) {
  const bool sized = shape.type != ShapeType::triangle && shape.type != ShapeType::plane;
  const Vec3d shrink = sized ? uniform(1.0) / Vec3d(shape.size) : uniform(1.0);
  RayInterval ray{mulTransposed(axes, from) * shrink, mulTransposed(axes, direction) * shrink};
  switch (shape.type) {
    case ShapeType::cylinder:
      ray.clipToCaps();
      ray.clipToQuadric({}, {1, 0, 1}, 1);
      break;
    case ShapeType::cone:
      ray.clipToCaps();
      ray.clipToQuadric({0, 1, 0}, {1, -0.25, 1}, 0);
      break;
    case ShapeType::hull:
      for (const HullFace& face : shape.hull->faces) {
        ray.clipToHalfSpace(Vec3d(face.normal), face.offset);
        if (ray.enter > ray.leave) break;
      }
      break;
    case ShapeType::plane:
      ray.clipToHalfSpace({0, shape.size.y, 0}, 0);
      break;
    case ShapeType::triangle:
      ray.clipToTriangle(shape.corners);
      break;
    default:
      ray.clipToCapsule(shape.halfHeight * abs(shrink.y));
  }
  if (!(ray.enter <= ray.leave)) return infinity;
  normal = axes * (ray.normal * shrink);
  return ray.enter;
}

}  // namespace

CastHit castRay(const Convex& target, const Vec3& origin, const Vec3& direction, float maxDistance) {
  const Shape& shape = target.shape;
  if (shape.type < ShapeType::plane && minComponent(abs(shape.size)) == 0) return {};
  const Matrix3<double> axes{Vec3d(target.rotation.x), Vec3d(target.rotation.y), Vec3d(target.rotation.z)};
  const Vec3d from = Vec3d(origin) - Vec3d(target.position);
  const Vec3d along(direction);
  Vec3d normal{};
  const double t = shape.type == ShapeType::sphere ? enterSphere(shape.size.x, from, along, normal)
                   : shape.type == ShapeType::box  ? enterBox(Vec3d(shape.size), axes, from, along, normal)
                                                   : enterByClipping(shape, axes, from, along, normal);
  if (!(t >= 0 && t <= maxDistance && t < infinity)) return {};
  return {float(t), Vec3(Vec3d(origin) + along * t), Vec3(normalize(normal))};
}

}  // namespace engine
