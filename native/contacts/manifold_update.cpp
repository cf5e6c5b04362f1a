#include "contacts/manifold_update.h"

namespace engine {
namespace {

float combine(float a, float b, CombineRule rule) {
  switch (rule) {
    case CombineRule::multiply:
      return a * b;
    case CombineRule::maximum:
      return max(a, b);
    case CombineRule::minimum:
      return min(a, b);
    case CombineRule::average:
      return (a + b) / 2;
    default:
      return sqrt(a * b);
  }
}

CombineRule ruleOf(CombineRule a, CombineRule b, CombineRule fallback) {
  const CombineRule rule = a < b ? b : a;
  return rule == CombineRule::byDefault ? fallback : rule;
}

/// Returns the radius that rolling resistance is proportional to. An ellipsoid comes to rest on its flattest side,
/// where its radius of curvature is a² / b for the longest and shortest semi-axes. That is capped for the sake of a
/// lens.
float resistingRadius(const Shape& shape) {
  if (shape.type != ShapeType::ellipsoid) return rollingRadius(shape);
  const float longest = maxComponent(shape.size);
  return longest * min(longest / minComponent(shape.size), 2.0F);
}

/// Returns the lever arm of rolling resistance, in metres. The greater of the two resistances slows a round shape, but
/// a faceted shape is slowed only by its own.
float rollingArm(const Material& a, const Shape& shapeA, const Material& b, const Shape& shapeB) {
  const float resistance = max(a.rollingResistance, b.rollingResistance);
  if (resistance == 0) return 0;
  const float roundA = shapeA.type == ShapeType::mesh ? 0 : resistingRadius(shapeA);
  const float roundB = resistingRadius(shapeB);
  if (roundA > 0 && roundB > 0) return resistance * min(roundA, roundB);
  if (roundB > 0) return resistance * roundB;
  const float ownLever = b.rollingResistance > 0 ? b.rollingResistance * innerBall(shapeB).radius : 0;
  return roundA > 0 ? resistance * min(roundA, outerRadius(shapeB)) : ownLever;
}

Vec3x4 pointsOf(const Manifold& manifold) {
  const Vec3x4 tangent(manifold.tangent);
  const Vec3x4 bitangent(cross(manifold.normal, manifold.tangent));
  return Vec3x4(manifold.anchorB) + bitangent * manifold.tangentJacobians - tangent * manifold.bitangentJacobians;
}

/// Returns the weighted mean of four points, in every lane.
Vec3x4 meanOf(const Vec3x4& points, Float4 weights) {
  const Vec3x4 weighted = points * (weights / sumAcross(weights));
  return {sumAcross(weighted.x), sumAcross(weighted.y), sumAcross(weighted.z)};
}

/// Returns the normal forces for the new points `to`. Each old force goes to the nearest, or is shared in a tie.
Float4 transferForces(const Manifold& from, const Vec3x4& to, Mask4 used) {
  Float4 forces = 0;
  const Vec3x4 points = pointsOf(from);
  for (int loaded = bits(from.normalForces > 0); loaded != 0;) {
    const int i = popLane(loaded);
    const Float4 distances = select(used, lengthSquared(to - Vec3x4(lane(points, i))), infinity);
    const Float4 nearest = keep(distances == minAcross(distances), 1);
    forces += nearest * from.normalForces[i] / sumAcross(nearest);
  }
  return forces;
}

}  // namespace

float combinedFriction(const Material& a, const Material& b) {
  return combine(a.friction, b.friction, ruleOf(a.frictionRule, b.frictionRule, CombineRule::geometricMean));
}

void setMaterial(Manifold& manifold, const Material& a, const Shape& shapeA, const Material& b, const Shape& shapeB) {
  manifold.friction = combinedFriction(a, b);
  manifold.restitution =
      combine(a.restitution, b.restitution, ruleOf(a.restitutionRule, b.restitutionRule, CombineRule::maximum));
  manifold.rollingArm = rollingArm(a, shapeA, b, shapeB);
}

void setGeometry(Manifold& manifold, const ContactPatch& patch, const Vec3& centerA, const Vec3& centerB,
                 float pairSlop, bool isSliding) {
  Float4 rows[maxPatchPoints];
  for (int i = 0; i < maxPatchPoints; ++i) rows[i] = Float4::load(&patch.points[i < patch.count ? i : 0].position.x);
  transpose(rows[0], rows[1], rows[2], rows[3]);
  const Mask4 used = Float4(0, 1, 2, 3) < float(patch.count);
  const Vec3x4 points = Vec3x4{rows[0], rows[1], rows[2]} - Vec3x4(centerB);
  const Float4 separations = select(used, rows[3], unusedSeparation);

  // Friction acts at the centre of the points that touch. Speculative points that are well apart get no weight.
  const Float4 gaps = separations - max(minAcross(separations), 0);
  Vec3x4 center = meanOf(points, clamp(1 - gaps / pairSlop, 0, 1));
  // In a slide it must act at the centre of pressure, or it would turn a body whose weight is off the middle.
  // Test: "slides straight", in tests/physics/sliding.test.js.
  if (isSliding && patch.count > 1 && any(manifold.normalForces > 0)) {
    const Vec3x4 normal(patch.normal);
    const Vec3x4 shift = meanOf(pointsOf(manifold), manifold.normalForces) - center;
    center += shift - normal * dot(shift, normal);
  }

  manifold.normalForces =
      patch.count == 1 ? keep(used, sumAcross(manifold.normalForces)) : transferForces(manifold, points, used);
  manifold.normal = patch.normal;
  manifold.tangent = perpendicular(patch.normal);
  manifold.anchorB = lane(center, 0);
  manifold.anchorA = manifold.anchorB + (centerB - centerA);
  manifold.tangentJacobians = dot(points - center, Vec3x4(cross(manifold.normal, manifold.tangent)));
  manifold.bitangentJacobians = dot(center - points, Vec3x4(manifold.tangent));
  manifold.separations = separations;
  manifold.pointCount = int16_t(patch.count);
}

}  // namespace engine
