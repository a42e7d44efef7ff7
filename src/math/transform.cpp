#include "math/transform.h"

namespace raywright {

template <typename T>
TransformOf<T> TransformOf<T>::rotation(Vec3<T> axis, T degrees) {
  const bool quarter_turns = std::fmod(degrees, 90) == 0;
  const auto snapped = [&](double value) { return quarter_turns ? std::round(value) : value; };
  const double sine = snapped(std::sin(radians(degrees)));
  const double cosine = snapped(std::cos(radians(degrees)));
  const Vec3d k = normalize(axis);
  const auto turned = [&](Vec3d v) {
    return v * cosine + cross(k, v) * sine + k * (dot(k, v) * (1 - cosine));
  };
  return {turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1})};
}

template <typename T>
TransformOf<T> TransformOf<T>::euler_rotation(Vec3<T> degrees) {
  return rotation({0, 0, 1}, degrees.z) * rotation({0, 1, 0}, degrees.y) * rotation({1, 0, 0}, degrees.x);
}

template <typename T>
Bounds<T> TransformOf<T>::bounds(const Bounds<T>& box) const {
  Bounds3d result;
  if (box.empty()) return result;
  for (int corner = 0; corner < 8; ++corner) result.extend(point(box.corner(corner)));
  return result;
}

template struct TransformOf<double>;

}  // namespace raywright
