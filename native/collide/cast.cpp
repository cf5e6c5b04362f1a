// Shape casts and time of impact, both by conservative advancement along separating planes (van den Bergen 2004; Catto
// 2013). The shapes cannot meet before the gap along the current normal has closed, so they advance to that time and
// GJK finds the normal again.
#include "collide/cast.h"

#include "collide/core.h"
#include "collide/round_distance.h"

namespace engine {
namespace {

/// Shapes that are this near, in metres, have met. It is a few times the error of GJK.
constexpr float touchDistance = 1e-5F;
/// A cosine below this is the rounding error of a normal at right angles to the motion.
constexpr float leastApproach = 1e-6F;
/// The limit on calls of GJK. A hit takes two to five. A graze takes more, and one in a few thousand reaches the limit.
constexpr int maxNormals = 64;
/// The limit on gaps measured in one sweep, which is enough for some twenty turns right beside the other shape.
constexpr int maxSamples = 512;
/// The most rotation, in radians, between two samples. Any spacing is safe, but wider samples prove little.
constexpr float longestTurn = 0.5F;

/// Returns a bound on the distance from the sweep's centre to any point of the core.
float boundingRadiusOf(const Sweep& sweep) {
  const Shape& shape = sweep.start.shape;
  if (shape.type == ShapeType::plane) return infinity;
  return length(sweep.start.position - sweep.center) + outerRadius(shape) - coreRadius(shape);
}

/// Returns the share of an interval over which a function certainly stays positive. `first`, which is positive, and
/// `last` are its values at the ends. At share s, the function is at most `sag` s (1 - s) below the line between them.
float safeShare(float first, float last, float sag) {
  const float fall = first - last + sag;
  const float discriminant = fall * fall - 4 * sag * first;
  return fall <= 0 || discriminant < 0 ? 1 : min(2 * first / (fall + sqrt(discriminant)), 1.0F);
}

Vec3 turned(const Vec3& vector, const Vec3& rotation) {
  return rotation == Vec3{} ? vector : rotate(turnBy(rotation), vector);
}

/// Finds a time of impact. It follows the gap along a normal that rotates with A, the larger shape, so that only B's
/// support point changes.
class ConservativeAdvancement {
 public:
  ConservativeAdvancement(const Sweep& a, const Sweep& b, float radiusB, float tolerance)
      : a_(a),
        b_(b),
        coreB_(b.start),
        radiusB_(radiusB),
        tolerance_(tolerance),
        velocity_(b.translation - a.translation) {
    const float spinA = length(a.rotation);
    const float spin = spinA + length(b.rotation);
    const float speed = length(velocity_);
    const float apart = length(b.center - a.center) + speed;
    turnsA_ = spinA > 0;
    longestSpan_ = longestTurn / max(spin, longestTurn);
    fastest_ = speed + spin * radiusB + spinA * apart;
    curvature_ = square(spin) * radiusB + spinA * (spinA * apart + 2 * speed);
  }

  /// Returns the first hit, whose point and normal are on A, or on B if `onB` is set.
  CastHit firstHit(bool onB, Vec3 guess) {
    // A direction that separates the shapes for the whole sweep spares GJK altogether.
    if (guess != Vec3{} && a_.start.shape.type != ShapeType::plane && b_.start.shape.type != ShapeType::plane) {
      const float gap = float(gapAlong(Core(a_.start), coreB_, Vec3d(guess)));
      if (gap > tolerance_ && !advance(guess, gap)) return {};
    }
    for (int round = 0;; ++round) {
      const Convex a = a_.at(t_);
      const Convex b = b_.at(t_);
      const float limit = fastest_ * (1 - t_) + tolerance_;
      const Separation nearest = separation(a, b, limit, guess);
      if (nearest.distance > limit) return {};
      if (nearest.distance <= tolerance_ || round == maxNormals || samples_ >= maxSamples) {
        return onB ? CastHit{t_, nearest.pointB, -nearest.normal} : CastHit{t_, nearest.pointA, nearest.normal};
      }
      if (t_ >= 1 || !advance(turned(nearest.normal, a_.rotation * -t_), nearest.distance)) return {};
      guess = nearest.normal;
    }
  }

 private:
  /// The heights along the normal, above A's centre, of B's centre and of the lowest point of B's core.
  struct Heights {
    float center, lowest;
  };

  Heights heightsAt(float t, const Vec3& axis) {
    ++samples_;
    // Turning the normal back is far cheaper than turning B.
    const Vec3 normal = turned(axis, a_.rotation * t);
    const Vec3d up(turned(normal, b_.rotation * -t));
    const double center = dot(Vec3d(normal), Vec3d(b_.center) - Vec3d(a_.center) + Vec3d(velocity_) * double(t));
    return {float(center), float(center + dot(up, coreB_.support(-up) - Vec3d(b_.center)))};
  }

  /// Advances t until the gap along `axis`, which is given at t = 0 and turns with A, has nearly closed. Returns false
  /// if it never does.
  bool advance(const Vec3& axis, float gap) {
    const Heights start = heightsAt(t_, axis);
    // `room` is how much the gap can shrink before it reaches half the tolerance.
    float room = gap - tolerance_ / 2;
    const float floor = start.lowest - room;

    // However B spins, it stays within its bounding sphere, so first advance until that sphere meets the plane.
    const float ballRoom = start.center - radiusB_ - floor;
    if (!turnsA_ && ballRoom > 0) {
      const float closing = -dot(axis, velocity_);
      if (ballRoom > closing * (1 - t_)) return false;
      t_ = min(t_ + ballRoom / closing, 1.0F);
      room = heightsAt(t_, axis).lowest - floor;
    }

    for (float span = longestSpan_; room > tolerance_ / 4 && samples_ < maxSamples;) {
      if (t_ >= 1) return room <= tolerance_ / 2;
      const float end = min(t_ + span, 1.0F);
      const float roomAtEnd = heightsAt(end, axis).lowest - floor;
      const float share = safeShare(room, roomAtEnd, curvature_ * square(end - t_) / 2);
      if (share >= 1) {
        t_ = end;
        room = roomAtEnd;
        span = min(2 * span, longestSpan_);
      } else {
        span = (end - t_) * max(share, 1 - share) / 2;
        t_ += (end - t_) * share;
        room = heightsAt(t_, axis).lowest - floor;
      }
    }
    return true;
  }

  const Sweep& a_;
  const Sweep& b_;
  /// B as it starts.
  const Core coreB_;
  float radiusB_;
  float tolerance_;
  Vec3 velocity_;
  bool turnsA_;
  float longestSpan_;
  /// These bound the first and second derivatives of the height of any point of B.
  float fastest_, curvature_;
  float t_ = 0;
  int samples_ = 0;
};

/// Returns the distance to just before the last plane of a box's faces that `moving` must cross, and sets `face` to
/// that plane's normal. A box is mostly hit on a face, so GJK ends at once if it starts there.
double distanceToLastFace(const Core& box, const Core& moving, const Vec3& direction, Vec3& face) {
  double last = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const float along = dot(box.convex.rotation[axis], direction);
    if (abs(along) < leastApproach) continue;
    const Vec3 normal = box.convex.rotation[axis] * mulSign(-1, along);
    const double ahead = (gapAlong(box, moving, Vec3d(normal)) - touchDistance / 2) / double(abs(along));
    if (ahead <= last) continue;
    last = ahead;
    face = normal;
  }
  return last;
}

}  // namespace

CastHit castShape(const Convex& target, const Convex& moving, const Vec3& direction, float maxDistance) {
  const float farthest = min(maxDistance, std::numeric_limits<float>::max());
  double t = 0;
  Vec3 guess{};
  if (target.shape.type == ShapeType::box && moving.shape.type != ShapeType::plane && !isRound(moving.shape))
    t = distanceToLastFace(Core(target), Core(moving), direction, guess);

  SimplexCache cache;
  for (int round = 0;; ++round) {
    if (!(t <= farthest)) return {};
    const Vec3d position = Vec3d(moving.position) + Vec3d(direction) * t;
    const float limit = float(maxDistance - t) + touchDistance;
    Separation nearest;
    if (!separationOfEnd(target, moving, position, nearest)) {
      Core moved(moving);
      moved.position = position;
      nearest = separation(Core(target), moved, limit, guess, &cache);
    }
    const float approach = -dot(nearest.normal, direction);
    if (t == 0 && nearest.distance < -touchDistance) return {0, nearest.pointA, nearest.normal};
    if (nearest.distance > limit || approach < leastApproach) return {};

    // Each step stops just short of contact, where GJK is cheapest and its normal is best. The last step covers the
    // rest.
    const bool met = nearest.distance < touchDistance || round == maxNormals;
    t += (met ? max(nearest.distance, 0.0F) : nearest.distance - touchDistance / 2) / double(approach);
    if (met && t <= farthest) return {float(t), nearest.pointA, nearest.normal};
    guess = nearest.normal;
  }
}

Convex shrunk(Convex convex, float inset) {
  Shape& shape = convex.shape;
  if (shape.type == ShapeType::plane) {
    convex.position -= planeNormal(convex) * inset;
  } else if (shape.type == ShapeType::hull || shape.type == ShapeType::cone) {
    // Scaling about the centre moves the nearest face in by `inset`, and the others by more. A hull that is long along
    // one of its own axes is scaled less along that one.
    const Ball inner = innerBall(shape);
    const Vec3 halfSize =
        shape.type == ShapeType::hull ? shape.hull->bounds.halfSize() * abs(shape.size) : uniform(1.0F);
    const Vec3 lost = uniform(inset / inner.radius * minComponent(halfSize)) / halfSize;
    shape.size -= shape.size * lost;
    convex.position += convex.rotation * (inner.center * lost);
  } else {
    shape.size -= uniform(inset);
  }
  return convex;
}

// The quaternion is normalised because the sine and cosine of a very large angle are only approximate.
Quat turnBy(const Vec3& rotation) {
  return rotation == Vec3{} ? Quat::identity() : normalize(fromRotationVector(rotation));
}

Convex Sweep::at(float t) const {
  Convex moved = start;
  if (rotation != Vec3{} && t > 0) {
    const Mat3 turn = toMatrix(turnBy(rotation * t));
    moved.rotation = turn * start.rotation;
    moved.position = center + turn * (start.position - center);
  }
  moved.position += translation * t;
  return moved;
}

CastHit timeOfImpact(const Sweep& target, const Sweep& moving, float tolerance, const Vec3& guess) {
  const float targetRadius = boundingRadiusOf(target);
  const float movingRadius = boundingRadiusOf(moving);
  const bool reversed = movingRadius > targetRadius &&
                        (target.rotation != Vec3{} || moving.rotation == Vec3{} || movingRadius == infinity);
  return ConservativeAdvancement(reversed ? moving : target, reversed ? target : moving,
                                 reversed ? targetRadius : movingRadius, max(tolerance, touchDistance))
      .firstHit(reversed, reversed ? -guess : guess);
}

}  // namespace engine
