// One vector type over float, double and four SIMD lanes, so that a SIMD kernel reads like its scalar formula.
#pragma once

#include "math/scalar.h"

namespace engine {

template <class T>
struct Vector3 {
  T x, y, z;

  /// Changes precision, or copies one vector into every lane.
  template <class U>
  explicit operator Vector3<U>() const {
    return {U(x), U(y), U(z)};
  }

  T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  friend Vector3 operator+(const Vector3& a, const Vector3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vector3 operator-(const Vector3& a, const Vector3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vector3 operator-(const Vector3& a) { return {-a.x, -a.y, -a.z}; }
  friend Vector3 operator*(const Vector3& a, T s) { return {a.x * s, a.y * s, a.z * s}; }
  friend Vector3 operator*(T s, const Vector3& a) { return a * s; }
  friend Vector3 operator/(const Vector3& a, T s) { return a * (T(1) / s); }
  /// These two operators work component by component.
  friend Vector3 operator*(const Vector3& a, const Vector3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
  friend Vector3 operator/(const Vector3& a, const Vector3& b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
  Vector3& operator+=(const Vector3& b) { return *this = *this + b; }
  Vector3& operator-=(const Vector3& b) { return *this = *this - b; }
  Vector3& operator*=(T s) { return *this = *this * s; }
  friend bool operator==(const Vector3& a, const Vector3& b) requires Number<T> {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
};

using Vec3 = Vector3<float>;
/// World positions are doubles. Subtract two of them before converting to float.
using Vec3d = Vector3<double>;
using Vec3x4 = Vector3<Float4>;

template <class T>
Vector3<T> uniform(T value) {
  return {value, value, value};
}
template <class T>
T dot(const Vector3<T>& a, const Vector3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class T>
Vector3<T> cross(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class T>
T lengthSquared(const Vector3<T>& a) {
  return dot(a, a);
}
template <class T>
T length(const Vector3<T>& a) {
  return sqrt(dot(a, a));
}
/// The zero vector is returned unchanged.
template <class T>
Vector3<T> normalize(const Vector3<T>& a) {
  return a / (length(a) + T(tiny));
}
template <class T>
Vector3<T> min(const Vector3<T>& a, const Vector3<T>& b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
template <class T>
Vector3<T> max(const Vector3<T>& a, const Vector3<T>& b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}
template <class T>
Vector3<T> abs(const Vector3<T>& a) {
  return {abs(a.x), abs(a.y), abs(a.z)};
}
template <class T>
T minComponent(const Vector3<T>& a) {
  return min(a.x, min(a.y, a.z));
}
template <class T>
T maxComponent(const Vector3<T>& a) {
  return max(a.x, max(a.y, a.z));
}
template <class T, class Mask>
Vector3<T> select(Mask mask, const Vector3<T>& a, const Vector3<T>& b) {
  return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}

/// Returns the component of `v` that is perpendicular to a unit vector.
template <class T>
Vector3<T> projectOnPlane(const Vector3<T>& v, const Vector3<T>& unit) {
  return v - unit * dot(v, unit);
}

/// Returns a unit vector that is perpendicular to the unit vector `n`, without a branch (Duff et al. 2017).
template <class T>
Vector3<T> perpendicular(const Vector3<T>& n) {
  const T sign = mulSign(T(1), n.y);
  const T scale = n.x / (sign + n.y);
  return {T(1) - sign * n.x * scale, -sign * n.x, -sign * n.z * scale};
}

/// Packs a vector into the first three lanes, and `w` into the fourth.
inline Float4 pack(const Vec3& a, float w = 0) { return {a.x, a.y, a.z, w}; }
inline Vec3 xyz(Float4 a) { return {a[0], a[1], a[2]}; }
inline Vec3 lane(const Vec3x4& a, int index) { return {a.x[index], a.y[index], a.z[index]}; }

}  // namespace engine
