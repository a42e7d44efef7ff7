// The box, triangle and capsule tests for one ray. kernel/bvh/cpu/intersect.h has them for eight lanes, with
// the reasons for their arithmetic; a triangle gives the same bits here as there.
#pragma once

#include "kernel/bvh/gpu/compressed_bvh.h"
#include "kernel/ray.h"

namespace raywright {

class RayProbe {
 public:
  /// Returns false for a ray that is not finite or has no direction, and so must not be traced.
  RW_KERNEL bool set(const Ray& ray) {
    origin_ = ray.origin;
    direction_ = ray.direction;
    z_ = max_axis(abs(direction_));
    const float least = std::abs(ray.direction[z_]) * kLeastSlope;
    const auto invert = [&](float x) { return 1 / std::copysign(std::fmax(std::abs(x), least), x); };
    inverse_ = {invert(direction_.x), invert(direction_.y), invert(direction_.z)};
    forwards_ = (inverse_.x > 0 ? 1U : 0U) | (inverse_.y > 0 ? 2U : 0U) | (inverse_.z > 0 ? 4U : 0U);
    inverse_z_ = turned(inverse_).z;
    const Vec3f shear = -turned(direction_) * inverse_z_;
    shear_ = {shear.x, shear.y};
    return is_finite(shear) && is_finite(origin_) && std::isfinite(turned(origin_).z * inverse_z_);
  }

  /// The slot of the inner child that has this bit in a mask of hits.
  RW_KERNEL uint32_t slot_of(int bit) const {
    return static_cast<uint32_t>(bit - CompressedNode::kFirstInnerBit) ^ forwards_;
  }

  /// A mask of the children that the ray enters. The nearer an inner child, the higher its bit.
  RW_KERNEL uint32_t enter(const CompressedNode& node, float t_max) const {
    const Slabs x = slabs_of(node, 0), y = slabs_of(node, 1), z = slabs_of(node, 2);
    const SlotBytes bits = node.mark_bits(), places = node.mark_places(forwards_);
    uint32_t hits = 0;
    RW_UNROLL
    for (int slot = 0; slot < kBvhWidth; ++slot) {
      const float near = std::fmax(std::fmax(x.near(slot), y.near(slot)), std::fmax(z.near(slot), 0.0F));
      const float far = std::fmin(std::fmin(x.far(slot), y.far(slot)), std::fmin(z.far(slot), t_max));
      if (near <= far * kFarSlack) hits |= bits[slot] << places[slot] % 32;
    }
    return hits;
  }

  /// Relative to the ray's origin, with z the direction's largest axis.
  RW_KERNEL std::array<Vec3f, 3> seen(const std::array<Vec3f, 3>& corners) const {
    return {turned(corners[0] - origin_), turned(corners[1] - origin_), turned(corners[2] - origin_)};
  }

  RW_KERNEL bool pierces(const std::array<Vec3f, 3>& seen) const {
    const auto sheared = [&](Vec3f p) {
      return Vec2f{std::fma(shear_.x, p.z, p.x), std::fma(shear_.y, p.z, p.y)};
    };
    const auto edge = [](Vec2f from, Vec2f to) { return to.x * from.y - to.y * from.x; };
    const Vec2f a = sheared(seen[0]), b = sheared(seen[1]), c = sheared(seen[2]);
    const Vec3f sides{edge(b, c), edge(c, a), edge(a, b)};
    return (min_component(sides) >= 0) != (max_component(sides) <= 0);
  }

  struct Meeting {
    float t;
    bool from_front;
  };

  /// For a triangle that it pierces.
  RW_KERNEL Meeting meet(const std::array<Vec3f, 3>& seen, Vec3f normal) const {
    const Vec3f n = turned(normal);
    const float height = std::fma(seen[0].x, n.x, std::fma(seen[0].y, n.y, seen[0].z * n.z));
    const float slope = n.z - std::fma(shear_.x, n.x, shear_.y * n.y);
    const Vec3f depths{seen[0].z, seen[1].z, seen[2].z};
    return {std::fmin(std::fmax(height / slope, min_component(depths)), max_component(depths)) * inverse_z_,
            slope * inverse_z_ <= 0};
  }

  /// Whether its line comes within `radius` of the one from `start` to `start + axis`.
  RW_KERNEL bool passes_near(Vec3f start, Vec3f axis, float radius) const {
    const Vec3f unit = normalize(direction_ * inverse_z_);
    const float depth = dot(start - origin_, unit);
    const Vec3f from = start - origin_ - unit * depth;
    const Vec3f along = axis - unit * dot(axis, unit);
    const Vec3f gap = from + along * std::fmin(std::fmax(-dot(from, along) / dot(along, along), 0.0F), 1.0F);
    const float sizes = std::abs(depth) + max_component(abs(origin_));
    return dot(gap, gap) <= square(radius + sizes * rounding_error<float>(16));
  }

 private:
  /// The distances to a node's planes across one axis.
  struct Slabs {
    SlotBytes near_planes, far_planes;
    float per_step, near_offset, far_offset;

    RW_KERNEL float near(int slot) const {
      return std::fma(near_planes.as_float(slot), per_step, near_offset);
    }
    RW_KERNEL float far(int slot) const { return std::fma(far_planes.as_float(slot), per_step, far_offset); }
  };

  RW_KERNEL Slabs slabs_of(const CompressedNode& node, int axis) const {
    const float inverse = inverse_[axis];
    const float offset = (node.origin[axis] - origin_[axis]) * inverse;
    const float slack = (std::abs(offset) + std::abs(origin_[axis] * inverse)) * kOriginSlack;
    const SlotBytes lower = node.planes[2 * static_cast<size_t>(axis)];
    const SlotBytes upper = node.planes[2 * static_cast<size_t>(axis) + 1];
    const auto by_sign = [&](SlotBytes forwards, SlotBytes backwards) {
      return SlotBytes{{pick(inverse > 0, forwards.words[0], backwards.words[0]),
                        pick(inverse > 0, forwards.words[1], backwards.words[1])}};
    };
    return {by_sign(lower, upper), by_sign(upper, lower), node.step(axis) * inverse, offset - slack,
            offset + slack};
  }

  RW_KERNEL Vec3f turned(Vec3f v) const {
    const auto by_axis = [&](float x, float y, float z) { return pick(z_ == 0, x, pick(z_ == 1, y, z)); };
    return {by_axis(v.y, v.z, v.x), by_axis(v.z, v.x, v.y), by_axis(v.x, v.y, v.z)};
  }

  Vec3f origin_, direction_, inverse_;
  Vec2f shear_;
  float inverse_z_ = 0;
  int z_ = 0;
  /// A bit for each axis that the ray goes up.
  uint32_t forwards_ = 0;
};

}  // namespace raywright
