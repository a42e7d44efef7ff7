// Rays from the eye, and points back to the picture.
#pragma once

#include <optional>

#include "image/image.h"
#include "kernel/ray.h"
#include "math/warp.h"

namespace raywright {

/// A CameraMotion, in the view's own axes.
struct ViewMotion {
  Vec3f travel{}, axis{};
  float turns = 0, reach = 0;

  RW_KERNEL bool moves() const { return turns != 0 || travel != Vec3f{}; }

  template <typename F>
  RW_KERNEL void carry(Vec3<F>& point, Vec3<F>& direction, F time) const {
    const Vec2<F> angle = on_circle(time * turns);
    const Vec3<F> pole = spread<F>(axis), pivot{0, 0, -reach};
    const auto change = [&](Vec3<F> v) {
      return cross(pole, v) * angle.y + cross(pole, cross(pole, v)) * (1 - angle.x);
    };
    point += change(point - pivot) + spread<F>(travel) * time;
    direction += change(direction);
  }
};

/// A camera and a picture size, in a world's coordinates.
struct View {
  Vec3f eye;
  /// To the picture's right, to its top, and back towards the eye.
  Frame<float> axes;
  Size size;
  /// A pixel's width: one unit ahead, or anywhere if the view is orthographic.
  float pixel;
  bool orthographic;
  float lens_radius, focus;
  /// Only what lies between these depths is seen.
  float near = 0, far = kInfinity;
  /// The place in the picture that is straight ahead.
  Vec2f middle{0.5F * static_cast<float>(size.width), 0.5F * static_cast<float>(size.height)};
  ViewMotion motion{};
  /// Whether rays are spread over the time that the shutter is open. If not, all have time 0.
  bool is_blurred = false;

  /// `place` is in pixels from the top left corner, and `lens` in the unit disk. The direction has unit
  /// length.
  template <typename F = float>
  RW_KERNEL RayOf<F> ray(Vec2<F> place, Vec2<F> lens = {}, std::type_identity_t<F> time = 0) const {
    const Vec3<F> off_axis{(place.x - middle.x) * pixel, (middle.y - place.y) * pixel, 0};
    const Vec3<F> on_lens{lens.x * lens_radius, lens.y * lens_radius, 0};
    const Vec3<F> slope = (orthographic ? Vec3<F>{} : off_axis) - on_lens * (1 / focus);
    Vec3<F> start = (orthographic ? off_axis : Vec3<F>{}) + on_lens, own_step{slope.x, slope.y, -1};
    if (is_blurred && motion.moves()) motion.carry(start, own_step, time);
    const Frame<F> frame = spread<F>(axes);
    const Vec3<F> step = frame.to_world(own_step);
    return {spread<F>(eye) + frame.to_world(start) + step * near, (far - near) * length(step),
            normalize(step), time};
  }

  /// Where one of those rays would have left the lens, but for the near plane.
  RW_KERNEL Vec3f start_of(const Ray& ray) const {
    return ray.origin + ray.direction * (near / dot(ray.direction, axes.z));
  }

  struct Projected {
    Vec2f place;
    /// Where its light meets the near plane.
    Vec3f eye;
    /// From the point's intensity towards the eye to what that adds to the pixel.
    float importance;
  };

  /// The inverse of `ray`. Nothing for a point that is too near or too far.
  RW_KERNEL std::optional<Projected> project(Vec3f point, Vec2f lens) const {
    const Vec3f local = axes.to_local(point - eye);
    const float depth = -local.z;
    if (!(depth > near && depth < far)) return std::nullopt;
    const Vec2f on_lens = lens * lens_radius;
    const Vec2f shifted = Vec2f{local.x, local.y} - on_lens * (1 - depth / focus);
    const Vec2f off_axis = orthographic ? shifted : shifted * (1 / depth);
    const Vec2f start = orthographic ? off_axis + on_lens : on_lens;
    const float secant = length(local - Vec3f{start.x, start.y, 0}) / depth;
    return Projected{{middle.x + off_axis.x / pixel, middle.y - off_axis.y / pixel},
                     mix(eye + axes.to_world({start.x, start.y, 0}), point, near / depth),
                     secant / square(orthographic ? pixel : pixel * depth)};
  }
};

}  // namespace raywright
