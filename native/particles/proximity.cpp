#include "particles/proximity.h"

namespace engine::particles {
namespace {

ENGINE_INLINE Proximity withOffset(Float4 w0, Float4 w1, Float4 w2, Float4 w3, const Vec3x4& offset) {
  const Float4 distance = length(offset);
  return {{w0, w1, w2, w3}, offset / (distance + tiny), distance};
}

// The triangle's points are a + s u + t v. The nearest is the projection on its plane if that is inside, and otherwise
// the nearest point of one of its edges.
Proximity vertexToFace(const Vec3x4& vertex, const Vec3x4& a, const Vec3x4& b, const Vec3x4& c) {
  const Vec3x4 u = b - a, v = c - a, p = vertex - a;
  const Float4 uu = dot(u, u), uv = dot(u, v), vv = dot(v, v), up = dot(u, p), vp = dot(v, p);

  // This is the squared distance, less |p|².
  const auto costOf = [&](Float4 s, Float4 t) { return s * (s * uu + 2 * (t * uv - up)) + t * (t * vv - 2 * vp); };
  Float4 s = clamp(up / (uu + tiny), 0, 1), t = 0, cost = costOf(s, t);
  const auto consider = [&](Float4 otherS, Float4 otherT) {
    const Float4 otherCost = costOf(otherS, otherT);
    s = select(otherCost < cost, otherS, s);
    t = select(otherCost < cost, otherT, t);
    cost = min(cost, otherCost);
  };
  consider(0, clamp(vp / (vv + tiny), 0, 1));
  const Float4 along = clamp((vp - up + uu - uv) / (uu + vv - 2 * uv + tiny), 0, 1);
  consider(1 - along, along);

  const Float4 determinant = uu * vv - uv * uv, scaledS = vv * up - uv * vp, scaledT = uu * vp - uv * up;
  const Mask4 isInside = (min(scaledS, scaledT) > 0) & (scaledS + scaledT < determinant);
  s = select(isInside, scaledS / determinant, s);
  t = select(isInside, scaledT / determinant, t);
  return withOffset(1, s + t - 1, -s, -t, p - u * s - v * t);
}

// The edges' points are a + s u and c + t v. The closest points of the two lines give s, and each parameter is then
// clamped and the other found again. Parallel edges start from the middle.
Proximity edgeToEdge(const Vec3x4& a, const Vec3x4& b, const Vec3x4& c, const Vec3x4& d) {
  const Vec3x4 u = b - a, v = d - c, p = a - c;
  const Float4 uu = dot(u, u) + tiny, uv = dot(u, v), vv = dot(v, v) + tiny, up = dot(u, p), vp = dot(v, p);
  const Float4 determinant = uu * vv - uv * uv;
  const Mask4 isSkew = determinant > 16 * epsilon * uu * vv;
  const Float4 onLine = select(isSkew, clamp((uv * vp - vv * up) / determinant, 0, 1), 0.5F);
  const Float4 t = clamp((uv * onLine + vp) / vv, 0, 1);
  const Float4 s = clamp((uv * t - up) / uu, 0, 1);
  return withOffset(1 - s, s, t - 1, -t, p + u * s - v * t);
}

}  // namespace

Proximity proximityOf(PairKind kind, const Vec3x4 (&points)[4]) {
  const auto& [x0, x1, x2, x3] = points;
  return kind == PairKind::vertexFace ? vertexToFace(x0, x1, x2, x3) : edgeToEdge(x0, x1, x2, x3);
}

}  // namespace engine::particles
