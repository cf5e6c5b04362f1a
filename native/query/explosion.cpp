#include "query/explosion.h"

#include "collide/cast.h"
#include "collide/distance.h"
#include "model/placement.h"

namespace engine {
namespace {

/// A silhouette is the polygon of the support points in this many directions, which is 0.6% short for a circle.
constexpr int silhouetteCorners = 32;
/// The grid has this many samples across a collider that is as wide as the radius, or wider. A narrower one has fewer,
/// down to two. The number is always even, so that a symmetric collider gets no spin.
constexpr int mostSamples = 12;

/// Returns the area of a shape's silhouette on the plane of two unit vectors, by the shoelace formula.
float silhouetteArea(Convex convex, const Vec3& u, const Vec3& v) {
  convex.position = {};
  const auto turn = sinCos(2 * pi / silhouetteCorners);
  const Vec3 normal = cross(u, v);
  Vec3 direction = u;
  const Vec3 first = support(convex, direction);
  Vec3 last = first, twiceArea{};
  for (int i = 1; i < silhouetteCorners; ++i) {
    direction = direction * turn.cos + cross(normal, direction) * turn.sin;
    const Vec3 corner = support(convex, direction);
    twiceArea += cross(last, corner);
    last = corner;
  }
  return dot(twiceArea + cross(last, first), normal) / 2;
}

QueryScope sceneryOf(const Model& model, const Broadphase& broadphase) {
  return {model, broadphase, {.excluded = {}, .sceneryOnly = true}};
}

/// Positions are relative to the explosion's centre.
class Blast {
 public:
  Blast(const Model& model, const Broadphase& broadphase, const Explosion& explosion, const Vec3& eye, const Body& body)
      : scenery_(sceneryOf(model, broadphase)), explosion_(explosion), eye_(eye), body_(body) {}

  void addBlow(const Collider& collider, Blow& blow) const;

 private:
  bool isPushed(const Collider& collider) const {
    return !collider.sensor && (collider.filter.groups & explosion_.layers) != 0;
  }
  Convex convexOf(const Collider& collider) const {
    return place(scenery_.model, body_, collider, explosion_.center).asConvex();
  }
  /// Returns the share of the impulse per area that reaches a point on the collider along the beam.
  float strengthAt(const Collider& collider, const Vec3& point, const Vec3& beam) const;

  const QueryScope scenery_;
  const Explosion& explosion_;
  const Vec3 eye_;
  const Body& body_;
};

float Blast::strengthAt(const Collider& collider, const Vec3& point, const Vec3& beam) const {
  const float distance = length(point);
  if (distance >= explosion_.radius) return 0;
  // The centre and the point may each lie on the ground. So the ray starts clear of the one, and ends just inside the
  // collider, which is behind a sheet that it rests on.
  const Vec3 end = point + normalize(centerOf(convexOf(collider)) - point) * slop;
  const Vec3 direction = normalize(end - eye_);
  const float clearance = length(end - eye_) - slop;
  if (clearance > 0 && castRay(scenery_, {explosion_.center + Vec3d(eye_ + direction * slop), direction, clearance}))
    return 0;

  const float depth = max(dot(point, beam), 0.0F);
  bool isHidden = false;
  forEachColliderNear(
      scenery_.model, body_, explosion_.center,
      [&] {
        return stretch(Aabb{point, point}, beam * -depth);
      },
      [&](Id, const Collider& other) {
        if (isHidden || &other == &collider || !isPushed(other)) return;
        // Of two colliders with a common face, the first takes the blow.
        const float reach = depth + (&other < &collider ? touchingDepth : -touchingDepth);
        isHidden = bool(castRay(convexOf(other), point - beam * depth, beam, max(reach, 0.0F)));
      });
  return isHidden ? 0 : 1 - distance / explosion_.radius;
}

void Blast::addBlow(const Collider& collider, Blow& blow) const {
  if (!isPushed(collider)) return;
  const float radius = explosion_.radius;
  const Convex convex = convexOf(collider);
  const float size = outerRadius(convex.shape);
  Vec3 beam = normalize(centerOf(convex));
  if (length(convex.position) < 2 * size) {
    const Separation nearest = separation(ballAt({}, 0), convex);
    const float farness = clamp(nearest.distance / size, 0, 1);
    beam = normalize(nearest.normal * (1 - farness) + beam * farness);
  }

  // The grid follows the collider's own axes, and covers as much of the silhouette as is within the radius.
  const Mat3& axes = convex.rotation;
  const Vec3 u = normalize(cross(abs(dot(axes.y, beam)) < 0.9F ? axes.y : axes.x, beam));
  const Vec3 sides[] = {u, cross(beam, u)};
  float starts[2], widths[2];
  bool isWhole = true;
  for (int i = 0; i < 2; ++i) {
    const float low = dot(support(convex, -sides[i]), sides[i]), high = dot(support(convex, sides[i]), sides[i]);
    isWhole &= low > -radius && high < radius;
    starts[i] = max(low, -radius);
    widths[i] = min(high, radius) - starts[i];
  }
  const int count = 2 + 2 * int(clamp(max(widths[0], widths[1]) / radius, 0, 1) * (mostSamples - 2) / 2);
  const Vec3 start = beam * (dot(convex.position, beam) - 2 * size);
  const Vec3 centerOfMass(body_.worldCenter() - explosion_.center);

  int hitCount = 0;
  float strength = 0;
  Vec3 moment{};
  const auto addSample = [&](Vec3 point) {
    // If the centre is inside the collider, the blast acts where it is.
    point -= beam * min(dot(point, beam), 0.0F);
    const float share = strengthAt(collider, point, beam);
    ++hitCount;
    strength += share;
    moment += (point - centerOfMass) * share;
  };
  for (int cell = 0; cell < count * count; ++cell) {
    const int row = cell / count, column = cell % count;
    const Vec3 origin = start + sides[0] * (starts[0] + widths[0] * (float(row) + 0.5F) / float(count)) +
                        sides[1] * (starts[1] + widths[1] * (float(column) + 0.5F) / float(count));
    if (const CastHit hit = castRay(convex, origin, beam, 4 * size)) addSample(origin + beam * hit.t);
  }
  const float area = isWhole ? silhouetteArea(convex, sides[0], sides[1])
                             : widths[0] * widths[1] * float(hitCount) / float(count * count);
  // A thin, slanting shape may pass between all the samples.
  if (hitCount == 0) addSample(centerOf(convex));
  const Vec3 impulse = beam * (explosion_.impulsePerArea * area / float(hitCount));
  blow.linear += impulse * strength;
  blow.angular += cross(moment, impulse);
}

}  // namespace

Vec3 eyeOf(const Model& model, const Broadphase& broadphase, const Explosion& explosion) {
  const Hit nearest = closestPoint(sceneryOf(model, broadphase), explosion.center, slop);
  // Rounding decides which side of a triangle a point on it is, so a mesh is left to the gap at the ray's start.
  return nearest && nearest.triangle == noId ? nearest.normal * (2 * slop) : Vec3{};
}

Blow blowOf(const Model& model, const Broadphase& broadphase, const Explosion& explosion, const Vec3& eye,
            const Body& body) {
  Blow blow;
  if (length(body.worldCenter() - explosion.center) > explosion.radius + body.boundingRadius) return blow;
  const Blast blast(model, broadphase, explosion, eye, body);
  model.forEachCollider(body, [&](Id, const Collider& collider) { blast.addBlow(collider, blow); });
  return blow;
}

}  // namespace engine
