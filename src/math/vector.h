// Points and directions. Operators work on each component.
#pragma once

#include <type_traits>

#include "math/scalar.h"

namespace raywright {

template <typename T>
struct Vec2 {
  T x{}, y{};

  bool operator==(const Vec2&) const = default;
  RW_KERNEL friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  RW_KERNEL friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  RW_KERNEL friend constexpr Vec2 operator*(Vec2 a, T s) { return {a.x * s, a.y * s}; }
};

template <typename T>
struct Vec3 {
  T x{}, y{}, z{};

  RW_KERNEL static constexpr Vec3 all(T value) { return {value, value, value}; }
  RW_KERNEL constexpr T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  RW_KERNEL constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }

  bool operator==(const Vec3&) const = default;
  RW_KERNEL friend constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
  RW_KERNEL friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  RW_KERNEL friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  RW_KERNEL friend constexpr Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
  RW_KERNEL friend constexpr Vec3 operator/(Vec3 a, Vec3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
  RW_KERNEL friend constexpr Vec3 operator*(Vec3 a, T s) { return {a.x * s, a.y * s, a.z * s}; }
  RW_KERNEL friend constexpr Vec3 operator*(T s, Vec3 a) { return a * s; }
  RW_KERNEL friend constexpr Vec3 operator/(Vec3 a, T s) { return {a.x / s, a.y / s, a.z / s}; }
  RW_KERNEL constexpr Vec3& operator+=(Vec3 b) { return *this = *this + b; }
  RW_KERNEL constexpr Vec3& operator-=(Vec3 b) { return *this = *this - b; }
  RW_KERNEL constexpr Vec3& operator*=(Vec3 b) { return *this = *this * b; }
  RW_KERNEL constexpr Vec3& operator*=(T s) { return *this = *this * s; }
};

using Vec2f = Vec2<float>;
using Vec2d = Vec2<double>;
using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

template <typename D = double>
RW_KERNEL constexpr Vec3<Like<float, D>> to_float(Vec3<D> v) {
  return {convert<float>(v.x), convert<float>(v.y), convert<float>(v.z)};
}

template <typename F = float>
RW_KERNEL constexpr Vec3<Like<double, F>> to_double(Vec3<F> v) {
  return {convert<double>(v.x), convert<double>(v.y), convert<double>(v.z)};
}

/// The same vector in every lane.
template <typename F, typename T>
RW_KERNEL constexpr Vec3<F> spread(Vec3<T> v) {
  return {v.x, v.y, v.z};
}

template <typename T>
RW_KERNEL constexpr T dot(Vec3<T> a, Vec3<T> b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <typename T>
RW_KERNEL constexpr Vec3<T> cross(Vec3<T> a, Vec3<T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <typename T>
RW_KERNEL T length(Vec3<T> v) {
  return sqrt(dot(v, v));
}

template <typename T>
RW_KERNEL Vec3<T> normalize(Vec3<T> v) {
  return v * (1 / length(v));
}

template <typename T>
RW_KERNEL Vec3<T> abs(Vec3<T> v) {
  return {abs(v.x), abs(v.y), abs(v.z)};
}

template <typename T>
RW_KERNEL constexpr Vec3<T> min(Vec3<T> a, Vec3<T> b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}

template <typename T>
RW_KERNEL constexpr Vec3<T> max(Vec3<T> a, Vec3<T> b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

template <typename T>
RW_KERNEL constexpr T min_component(Vec3<T> v) {
  return min(min(v.x, v.y), v.z);
}

template <typename T>
RW_KERNEL constexpr T max_component(Vec3<T> v) {
  return max(max(v.x, v.y), v.z);
}

/// The axis of the greatest component; the first of equals.
template <typename T>
RW_KERNEL constexpr int max_axis(Vec3<T> v) {
  return v.x >= max(v.y, v.z) ? 0 : v.y >= v.z ? 1 : 2;
}

template <typename T>
RW_KERNEL bool is_finite(Vec3<T> v) {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

/// Three perpendicular unit vectors, right-handed.
template <typename T>
struct Frame {
  Vec3<T> x, y, z;

  /// Any frame with this unit vector as z (Duff et al. 2017, "Building an orthonormal basis, revisited").
  RW_KERNEL static Frame around(Vec3<T> z) {
    const T sign = copysign(T(1), z.z);
    const T a = -1 / (sign + z.z);
    const T b = z.x * z.y * a;
    return {{1 + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
  }

  RW_KERNEL Vec3<T> to_local(Vec3<T> v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
  RW_KERNEL Vec3<T> to_world(Vec3<T> v) const { return x * v.x + y * v.y + z * v.z; }

  bool operator==(const Frame&) const = default;
};

template <typename F>
RW_KERNEL Frame<F> spread(const Frame<float>& frame) {
  return {spread<F>(frame.x), spread<F>(frame.y), spread<F>(frame.z)};
}

}  // namespace raywright
