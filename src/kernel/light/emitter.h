// The lights that have a place: points and spots, and the triangles, shapes and instances that glow.
#pragma once

#include <array>
#include <variant>

#include "image/color.h"
#include "kernel/light/light_sample.h"

namespace raywright {

template <typename F>
struct EmitterSampleOf {
  LightSampleOf<F> light{};
  /// Where the shadow ray ends: on the near side of the emitter's surface, and clear of it.
  Vec3<F> target{};
  /// Which of the world's it is.
  Like<int, F> emitter = 0;
};

using EmitterSample = EmitterSampleOf<float>;

template <typename F>
struct PointEmitterOf {
  /// A cosine that every direction passes.
  static constexpr float kAllRound = -2;

  Vec3<F> position;
  Vec3<F> intensity;
  /// The spot's axis, and the cosines at which it starts to fade and is gone.
  Vec3<F> axis{0, 1, 0};
  F cos_full = kAllRound, cos_edge = kAllRound;
  Vec3<F> falloff{0, 0, 1};
  F inverse_range = 0;
  /// 1 if the spot fades evenly with the angle.
  F fades_evenly = 0;

  RW_KERNEL F divisor_at(F distance) const {
    return (falloff.x + distance * (falloff.y + distance * falloff.z)) /
           max(1 - square(square(distance * inverse_range)), F(0));
  }
  /// Of the part of the sphere that it lights.
  RW_KERNEL F cap_depth() const { return min(1 - cos_edge, F(2)); }

  RW_KERNEL EmitterSampleOf<F> shine_on(Vec3<F> point) const {
    const F distance = length(position - point);
    const MaskOf<F> is_apart = distance > 0;
    const Vec3<F> direction = (position - point) / pick(is_apart, distance, F(1));
    // A light that was put on a wall must not be shadowed by it.
    const F margin = rounding_error<float>(64) * (distance + max_component(abs(position)));
    return {{direction, intensity_towards(-direction) / pick(is_apart, divisor_at(distance), F(kInfinity)),
             pick(is_apart, F(kInfinity), F(0))},
            position - direction * margin};
  }

  RW_KERNEL Vec3<F> intensity_towards(Vec3<F> direction) const {
    const F cosine = dot(direction, axis);
    if (!any(cosine < cos_full)) return intensity;
    F share = smoothstep(cos_edge, cos_full, cosine);
    if (any(fades_evenly > 0)) {
      const auto angle = [](F own) { return turns_of(safe_sqrt(1 - square(own)), own); };
      share = pick(fades_evenly > 0, (angle(cos_edge) - angle(cosine)) / (angle(cos_edge) - angle(cos_full)),
                   share);
    }
    return intensity *
           pick(cosine >= cos_full, F(1), pick(cosine > cos_edge, min(max(F(0), share), F(1)), F(0)));
  }
};

using PointEmitter = PointEmitterOf<float>;

struct TriangleEmitter {
  std::array<Vec3f, 3> corners;
  /// In an instance, the part counts from its first.
  uint32_t part, triangle;
  /// EmitterList works these out.
  Vec3f normal{};
  float area = 0;
};

/// Any shape can glow. Rays are aimed at something simple around it, and those that miss the shape bring no
/// light.
struct ShapeEmitter {
  uint32_t shape;
  /// If the shape is a round sphere, its radius, with `corner` as its centre. Otherwise 0.
  float radius;
  /// A box around the shape, which may be skewed.
  Vec3f corner;
  std::array<Vec3f, 3> edges;
};

/// All that glows in an instance: triangles and shapes, which have a tree that its copies share.
struct InstanceEmitter {
  uint32_t instance;
  /// Among the nodes of World::instanced_emitters.
  uint32_t root;
};

using Emitter = std::variant<PointEmitter, TriangleEmitter, ShapeEmitter, InstanceEmitter>;

}  // namespace raywright
