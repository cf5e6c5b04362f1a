// Scaling a shape keeps a plane a plane, and multiplies every volume alike. So each shape is cut in its unit form, in
// which an ellipsoid is a ball and every cylinder is round.
#include "water/submerged.h"

namespace engine {
namespace {

/// Sums over four triangles or four slices at once.
struct Sums {
  Float4 volume = 0;
  Vec3x4 moment{};
  Float4 area = 0;

  ENGINE_INLINE Submerged total() const {
    return {sumAcross(volume)[0],
            {sumAcross(moment.x)[0], sumAcross(moment.y)[0], sumAcross(moment.z)[0]},
            sumAcross(area)[0]};
  }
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

/// Cuts a hull as the tetrahedra between its triangles and an apex on the plane. The cut itself then adds no volume,
/// and need not be found.
Submerged cutHull(std::span<const TriangleBatch> triangles, const Vec3& up, float level) {
  Sums sums;
  for (const auto& [corners, normal, offset] : triangles) {
    const auto heightOf = [&](const Vec3x4& corner) { return dot(corner, Vec3x4(up)) - level; };
    const Float4 a = heightOf(corners[0]), b = heightOf(corners[1]), c = heightOf(corners[2]);

    // The plane parts one corner, the tip, from the other two. What is under water is the tip's small triangle, or else
    // the whole triangle less that. The heights are flipped so that the tip's is the negative one.
    const Float4 middle = max(min(a, b), min(max(a, b), c));
    const Float4 wholeShare = keep(mulSign(1, middle) < 0, 1);
    const Vec3x4 heights{mulSign(a, middle), mulSign(b, middle), mulSign(c, middle)};
    const Float4 tip = min(minComponent(heights), 0);
    // These are the shares s and t of the tip's two edges that are on its side, and 1 for the tip itself.
    const auto shareTo = [&](Float4 height) { return tip / (tip - max(height, tiny)); };
    const Vec3x4 shares{shareTo(heights.x), shareTo(heights.y), shareTo(heights.z)};
    const Float4 tipShare = mulSign(shares.x * shares.y * shares.z, middle);
    const Float4 shadow = dot(normal, Vec3x4(up));
    const Float4 determinant = offset - shadow * level;
    const Float4 whole = determinant * wholeShare, small = determinant * tipShare;
    sums.volume += whole + small;
    sums.area -= shadow * (wholeShare + tipShare);

    // The small triangle's corners sum to s p + t q + (3 - s - t) tip.
    const Float4 rest = 3 - (shares.x + shares.y + shares.z);
    const auto weightOf = [&](Float4 share, Float4 height) { return whole + small * (share + keep(height < 0, rest)); };
    sums.moment += corners[0] * weightOf(shares.x, heights.x) + corners[1] * weightOf(shares.y, heights.y) +
                   corners[2] * weightOf(shares.z, heights.z);
  }
  const Submerged part = sums.total();
  const float volume = part.volume * (1.0F / 6);
  return {volume, part.moment * (1.0F / 24) + up * (level * volume / 4), part.area / 2};
}

Submerged cutBall(const Vec3& up, float level) {
  const float depth = clamp(1 + level, 0, 2);
  const float squaredRadius = depth * (2 - depth);
  return {pi * square(depth) * (1 - depth / 3), up * (-pi / 4 * square(squaredRadius)), pi * squaredRadius};
}

/// Cuts a solid of revolution about y: a frustum of radius 1 + taper (y + 1) from -halfHeight to halfHeight, with a
/// half ball on each end if `capRadius` is 1 and not 0. It is taken as a stack of discs, of each of which the plane
/// leaves a circular segment. The stack is divided at the caps, and where the plane begins and ceases to cut the discs,
/// so Gauss's rule meets no kink.
Submerged cutRound(float halfHeight, float taper, float capRadius, const Vec3& up, float level) {
  // An upright shape is taken to tilt by this sine, so that its waterplane cuts some discs.
  constexpr float leastTilt = 1e-4F;
  const float tilt = max(sqrt(square(up.x) + square(up.z)), leastTilt), inverseTilt = 1 / tilt;

  // The plane meets the outline twice: on the frustum's two sides, or else on the cap that lies beyond.
  const Float4 sides = Float4(-1, 1, -1, 1) * tilt;
  const Float4 slopes = up.y + sides * taper;
  Float4 kinks = clamp((level - sides * (1 + taper)) / (slopes + mulSign(tiny, slopes)), -halfHeight, halfHeight);
  const Float4 distances = clamp(level - kinks * up.y, -1, 1);
  kinks += (distances * up.y - mulSign(sides, slopes) * sqrt(1 - square(distances))) * capRadius;
  const float low = min(kinks[0], kinks[1]), high = max(kinks[0], kinks[1]), top = halfHeight + capRadius;
  const float inner[] = {max(low, -halfHeight), min(high, halfHeight)};
  const float ends[] = {
      -top, min(low, -halfHeight), min(inner[0], inner[1]), max(inner[0], inner[1]), max(high, halfHeight), top};

  Sums sums;
  for (const float* from = ends; from != std::end(ends) - 1; ++from) {
    const float span = from[1] - from[0];
    if (!(span > 0)) continue;
    const Float4 y = from[0] + Float4(0.06943184F, 0.33000948F, 0.66999052F, 0.93056816F) * span;
    const Float4 weights = Float4(0.17392742F, 0.32607258F, 0.32607258F, 0.17392742F) * span;
    const Float4 squaredRadius = max(square(1 + taper * (y + 1)) - square(max(abs(y) - halfHeight, 0)), 0);
    const Float4 s = (level - up.y * y) * inverseTilt;
    Float4 areas = keep(mulSign(1, s) > 0, pi * squaredRadius);
    if (any(squaredRadius > square(s))) {
      // A disc of radius r that is wet up to s from its centre has a chord of 2 c, with c = sqrt(r² - s²). Its lesser
      // segment has the first moment 2 c³ / 3, and a centroid whose distance is nearly linear in s, from 4 r / 3 π to
      // r. A parabola gives that within 0.1%, and so the area without an arc cosine.
      const Float4 r = sqrt(squaredRadius), c = sqrt(max(squaredRadius - square(s), 0));
      const Float4 moments = c * c * c * (2.0F / 3);
      areas -=
          mulSign(moments * r / (0.424413F * squaredRadius + abs(s) * (0.5462F * r + 0.029387F * abs(s)) + tiny), s);
      sums.moment.x -= moments * weights;
      sums.area += c * weights;
    }
    sums.volume += areas * weights;
    sums.moment.y += areas * weights * y;
  }
  const Submerged part = sums.total();
  const float across = part.moment.x * inverseTilt;
  return {part.volume, {across * up.x, part.moment.y, across * up.z}, part.area * 2 * inverseTilt};
}

Submerged cutUnitShape(const Shape& shape, const Vec3& up, float level, HullTriangles& hulls) {
  if (shape.type == ShapeType::box) return cutCube(up, level);
  if (shape.type == ShapeType::hull) return cutHull(hulls.of(*shape.hull), up, level);
  const bool isFrustum = shape.type == ShapeType::cylinder || shape.type == ShapeType::cone;
  if (!isFrustum && shape.halfHeight == 0) return cutBall(up, level);
  if (shape.type == ShapeType::cylinder && abs(level) + sqrt(square(up.x) + square(up.z)) <= abs(up.y))
    return cutWalls({0, mulSign(1, up.y), 0}, pi, 0.25F, up, level);
  return cutRound(isFrustum ? 1 : shape.halfHeight / shape.size.y, shape.type == ShapeType::cone ? -0.5F : 0,
                  isFrustum ? 0 : 1, up, level);
}

}  // namespace

Submerged submergedPart(const Shape& shape, const Vec3& up, float level, HullTriangles& hulls) {
  const Vec3 gradient = up * shape.size;
  const float shrink = 1 / length(gradient);
  const Submerged unit = cutUnitShape(shape, gradient * shrink, level * shrink, hulls);
  const float scale = abs(shape.size.x * shape.size.y * shape.size.z);
  return {unit.volume * scale, unit.moment * shape.size * scale, unit.area * scale * shrink};
}

}  // namespace engine
