// Scaling a shape keeps a plane a plane, and multiplies every volume alike. So each shape is cut in its unit form, in
// which an ellipsoid is a ball and every cylinder is round.
#include "water/submerged.h"

#include "math/gather.h"

namespace engine {
namespace {

/// Sums over four triangles or four slices at once.
struct Sums {
  Float4 volume = 0;
  Vec3x4 moment{};
  Float4 area = 0;

  Submerged total() const {
    return {sumAcross(volume)[0],
            {sumAcross(moment.x)[0], sumAcross(moment.y)[0], sumAcross(moment.z)[0]},
            sumAcross(area)[0]};
  }
};

/// Cuts a polyhedron as the tetrahedra between its triangles and an apex on the plane. The cut itself then adds no
/// volume, and need not be found.
class PolyhedronCut {
 public:
  PolyhedronCut(const Vec3& up, float level) : up_(up), apex_(up * level) {}

  /// Adds four triangles that are anticlockwise from outside.
  void add(Vec3x4 a, Vec3x4 b, Vec3x4 c) {
    const Vec3x4 up(up_), apex(apex_);
    a -= apex;
    b -= apex;
    c -= apex;
    const Vec3x4 doubleArea = cross(b - a, c - a);
    const Float4 whole = dot(a, doubleArea) * (1.0F / 6);

    // A plane that cuts a triangle parts one corner, the tip, from the other two.
    const Mask4 wetA = dot(a, up) < 0, wetB = dot(b, up) < 0, wetC = dot(c, up) < 0;
    const Mask4 mostlyWet = (wetA & wetB) | (wetC & (wetA | wetB));
    const auto isTip = [&](Mask4 wet) { return (wet & !mostlyWet) | (mostlyWet & !wet); };
    const Mask4 tipIsB = isTip(wetB), tipIsC = isTip(wetC);
    const Vec3x4 tip = select(tipIsB, b, select(tipIsC, c, a));
    const Vec3x4 first = select(tipIsB, a, b) - tip;
    const Vec3x4 second = select(tipIsC, a, c) - tip;
    const Mask4 isCut = isTip(wetA) | tipIsB | tipIsC;
    const auto shareOf = [&](const Vec3x4& edge) { return keep(isCut, min(1, abs(dot(tip, up) / dot(edge, up)))); };
    const Float4 s = shareOf(first), t = shareOf(second);

    // What is under water is the tip's small triangle, or else the whole triangle less that.
    const Float4 wholeShare = keep(mostlyWet, 1);
    const Float4 tipShare = select(mostlyWet, -s * t, s * t);
    sums_.volume += whole * (wholeShare + tipShare);
    sums_.moment += ((a + b + c) * wholeShare + (tip * Float4(3) + first * s + second * t) * tipShare) * (whole / 4);
    sums_.area -= dot(doubleArea, up) * (wholeShare + tipShare) / 2;
  }

  Submerged total() const {
    Submerged part = sums_.total();
    part.moment += apex_ * part.volume;
    return part;
  }

 private:
  Vec3 up_, apex_;
  Sums sums_;
};

/// Cuts a prism from -1 to 1 along the unit vector `axis`, by a plane that meets only its walls. The cross-section has
/// the given area, and the same mean square `spread` along every line across the axis.
Submerged cutWalls(const Vec3& axis, float area, float spread, const Vec3& up, float level) {
  const float secant = 1 / dot(up, axis);
  const float height = level * secant;
  const Vec3 slope = axis - up * secant;
  const float alongAxis = (square(height) + spread * lengthSquared(slope) - 1) / 2;
  return {area * (1 + height), (slope * spread + axis * alongAxis) * area, area * secant};
}

/// Cuts the cube by inclusion and exclusion, for a plane with a positive normal n that is not above the centre. A
/// corner v at the depth t adds or takes away a tetrahedron of volume t³ / (6 n₁ n₂ n₃), whose centroid is
/// vᵢ + t / (4 nᵢ). The terms nearly cancel if n is close to a face, so the sums are in doubles.
Submerged cutCorners(const Vec3& normal, float level) {
  constexpr float leastComponent = 1e-5F;
  const Vec3d n(max(normal, uniform(leastComponent)));
  double squares = 0, cubes = 0, fourths = 0;
  Vec3d corners{};
  // The highest corner is always dry.
  for (int i = 0; i < 7; ++i) {
    const Vec3d corner{double(2 * (i & 1) - 1), double((i & 2) - 1), double((i >> 1 & 2) - 1)};
    const double depth = level - dot(n, corner);
    if (depth <= 0) continue;
    const double term = -corner.x * corner.y * corner.z * depth * depth;
    squares += term;
    cubes += term * depth;
    fourths += term * depth * depth;
    corners += corner * (term * depth);
  }
  const double inverse = 1 / (n.x * n.y * n.z);
  const Vec3d moment = corners + Vec3d{n.y * n.z, n.z * n.x, n.x * n.y} * (fourths * inverse / 4);
  const double scale = inverse * (1.0 / 6);
  return {float(cubes * scale), Vec3(moment * scale), float(3 * squares * scale)};
}

Submerged cutCube(const Vec3& up, float level) {
  const Vec3 normal = abs(up);
  const Vec3 signs = xyz(mulSign(Float4(1), pack(up)));
  const float most = maxComponent(normal);
  if (abs(level) + normal.x + normal.y + normal.z <= 2 * most) {
    const Vec3 axis = normal.x == most ? Vec3{1, 0, 0} : normal.y == most ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
    return cutWalls(axis * signs, 4, 1.0F / 3, up, level);
  }
  // What is dry above a plane mirrors what is wet below the opposite one, so the two wet parts have the same moment.
  const Submerged lesser = cutCorners(normal, -abs(level));
  return {level > 0 ? 8 - lesser.volume : lesser.volume, lesser.moment * signs, lesser.area};
}

Submerged cutHull(const Hull& hull, const Vec3& up, float level) {
  PolyhedronCut cut(up, level);
  bool isWet[maxHullCorners + 1];
  for (int i = 0; i < hull.cornerLanes.size(); ++i) {
    const int wet = bits(dot(hull.cornerLanes[i], Vec3x4(up)) < level);
    for (int lane = 0; lane < laneCount; ++lane) isWet[laneCount * i + lane] = (wet >> lane & 1) != 0;
  }
  // A lane that has no triangle holds corner 0 three times, which has no area.
  uint8_t triangles[laneCount][3] = {};
  int count = 0;
  const auto flush = [&] {
    const auto cornersAt = [&](int k) {
      return gather([&](int i) { return pack(hull.corners[triangles[i][k]]); }).xyz;
    };
    cut.add(cornersAt(0), cornersAt(1), cornersAt(2));
    std::memset(triangles, 0, sizeof triangles);
    count = 0;
  };
  for (const HullFace& face : hull.faces) {
    const uint8_t* corners = &hull.faceCorners[face.first];
    for (int i = 2; i < face.count; ++i) {
      if (!(isWet[corners[0]] || isWet[corners[i - 1]] || isWet[corners[i]])) continue;
      triangles[count][0] = corners[0];
      triangles[count][1] = corners[i - 1];
      triangles[count][2] = corners[i];
      if (++count == laneCount) flush();
    }
  }
  if (count > 0) flush();
  return cut.total();
}

Submerged cutBall(const Vec3& up, float level) {
  const float depth = clamp(1 + level, 0, 2);
  const float squaredRadius = depth * (2 - depth);
  return {pi * square(depth) * (1 - depth / 3), up * (-pi / 4 * square(squaredRadius)), pi * squaredRadius};
}

/// Cuts a solid of revolution about y as a stack of discs, of each of which the plane leaves a circular segment. The
/// stack is divided where the plane begins and ceases to cut the discs, so Gauss's rule meets no kink.
class RoundCut {
 public:
  RoundCut(const Vec3& up, float level)
      : up_(up), tilt_(max(sqrt(square(up.x) + square(up.z)), leastTilt)), inverseTilt_(1 / tilt_), level_(level) {}

  /// Adds the frustum from y = -halfHeight to halfHeight, whose radius is `radius + taper * y`.
  void addFrustum(float halfHeight, float radius, float taper) {
    const auto crossing = [&](float side) {
      const float slope = up_.y + side * tilt_ * taper;
      return (level_ - side * tilt_ * radius) / (slope + mulSign(tiny, slope));
    };
    add(-halfHeight, halfHeight, crossing(-1), crossing(1), {0, square(radius), 2 * radius * taper, square(taper)});
  }

  /// Adds the half of the unit ball about y = center that lies on one side of it. `side` is 1 or -1.
  void addCap(float center, float side) {
    const float distance = clamp(level_ - up_.y * center, -1, 1);
    const float middle = center + distance * up_.y;
    const float reach = tilt_ * sqrt(1 - square(distance));
    add(min(center, center + side), max(center, center + side), middle - reach, middle + reach, {center, 1, 0, -1});
  }

  Submerged total() const { return sums_.total(); }

 private:
  /// An upright shape is taken to tilt by this sine, so that its waterplane cuts some discs.
  static constexpr float leastTilt = 1e-4F;

  /// The squared radius at y = origin + u is constant + linear u + quadratic u².
  struct Profile {
    float origin, constant, linear, quadratic;
  };

  void add(float bottom, float top, float kink, float otherKink, const Profile& profile) {
    const float ends[] = {bottom, clamp(min(kink, otherKink), bottom, top), clamp(max(kink, otherKink), bottom, top),
                          top};
    for (int i = 0; i < 3; ++i) {
      if (ends[i] < ends[i + 1]) addDiscs(ends[i], ends[i + 1], profile);
    }
  }

  /// A disc of radius r that is wet up to s from its centre, with c = sqrt(r² - s²), has a segment of area
  /// r² atan2(c, -s) + s c, and of first moment -2 c³ / 3.
  void addDiscs(float from, float to, const Profile& profile) {
    const Float4 nodes(0.06943184F, 0.33000948F, 0.66999052F, 0.93056816F);
    const Float4 weights = Float4(0.17392742F, 0.32607258F, 0.32607258F, 0.17392742F) * (to - from);
    const Float4 y = from + nodes * (to - from);
    const Float4 u = y - profile.origin;
    const Float4 squaredRadius = max(0, profile.constant + u * (profile.linear + u * profile.quadratic));
    const Float4 s = (level_ - up_.y * y) * inverseTilt_;
    Float4 volumes = keep(s > 0, pi * squaredRadius * weights);
    if (any(squaredRadius > square(s))) {
      const Float4 c = sqrt(max(0, squaredRadius - square(s)));
      const Float4 areas = c * weights * (2 * inverseTilt_);
      const Float4 across = c * c * areas * (-1.0F / 3);
      volumes = (squaredRadius * atan2(c, -s) + s * c) * weights;
      sums_.moment.x += across * up_.x;
      sums_.moment.z += across * up_.z;
      sums_.area += areas;
    }
    sums_.volume += volumes;
    sums_.moment.y += volumes * y;
  }

  Vec3 up_;
  float tilt_, inverseTilt_, level_;
  Sums sums_;
};

Submerged cutUnitShape(const Shape& shape, const Vec3& up, float level) {
  if (shape.type == ShapeType::box) return cutCube(up, level);
  if (shape.type == ShapeType::hull) return cutHull(*shape.hull, up, level);
  const bool isFrustum = shape.type == ShapeType::cylinder || shape.type == ShapeType::cone;
  if (!isFrustum && shape.halfHeight == 0) return cutBall(up, level);
  if (shape.type == ShapeType::cylinder && abs(level) + sqrt(square(up.x) + square(up.z)) <= abs(up.y))
    return cutWalls({0, mulSign(1, up.y), 0}, pi, 0.25F, up, level);
  RoundCut cut(up, level);
  const float halfHeight = isFrustum ? 1 : shape.halfHeight / shape.size.y;
  const float taper = shape.type == ShapeType::cone ? -0.5F : 0;
  cut.addFrustum(halfHeight, 1 + taper, taper);
  if (!isFrustum) {
    for (const float side : {-1.0F, 1.0F}) cut.addCap(side * halfHeight, side);
  }
  return cut.total();
}

}  // namespace

Submerged submergedPart(const Shape& shape, const Vec3& up, float level) {
  const Vec3 gradient = up * shape.size;
  const float shrink = 1 / length(gradient);
  const Submerged unit = cutUnitShape(shape, gradient * shrink, level * shrink);
  const float scale = abs(shape.size.x * shape.size.y * shape.size.z);
  return {unit.volume * scale, unit.moment * shape.size * scale, unit.area * scale * shrink};
}

}  // namespace engine
