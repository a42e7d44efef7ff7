// Finding an emitter from its numbers, be it the world's own or within an instance.
#pragma once

#include "kernel/light/shape_emitter.h"
#include "kernel/shapes/triangle.h"

namespace raywright {

/// As in a SurfacePoint.
template <typename F>
struct EmitterRefOf {
  using U = Like<uint32_t, F>;

  U emitter, instance_emitter;
  F time = 0;

  RW_KERNEL MaskOf<F> is_instanced() const { return instance_emitter != kNone; }

  /// `value_of(emitter)`, in those lanes.
  template <typename ValueOf>
  RW_KERNEL auto of_emitter(const World& world, MaskOf<F> lanes, const ValueOf& value_of) const {
    const auto count = static_cast<uint32_t>(world.emitters.emitters.size());
    return look_up(filled(lanes, pick(is_instanced(), emitter + count, emitter)), [&](uint32_t key) {
      return value_of(key < count ? world.emitters.emitters[key]
                                  : world.instanced_emitters.emitters[key - count]);
    });
  }

  /// In which of those lanes it is of this kind.
  template <typename Kind>
  RW_KERNEL MaskOf<F> is(const World& world, MaskOf<F> lanes) const {
    if (!any(lanes)) return false;
    return lanes &&
           of_emitter(world, lanes, [](const Emitter& own) { return std::holds_alternative<Kind>(own); });
  }

  /// For lanes whose emitters are all of this kind.
  template <typename Kind, typename ValueOf>
  RW_KERNEL auto of(const World& world, MaskOf<F> lanes, const ValueOf& value_of) const {
    return of_emitter(world, lanes, [&](const Emitter& own) { return value_of(*std::get_if<Kind>(&own)); });
  }

  /// For a lane that is instanced.
  RW_KERNEL const InstanceEmitter& holder(const World& world, int lane) const {
    return *std::get_if<InstanceEmitter>(&world.emitters.emitters[lane_of(instance_emitter, lane)]);
  }

  /// Its number, or kNone.
  RW_KERNEL uint32_t instance(const World& world, int lane) const {
    return lane_of(instance_emitter, lane) == kNone ? kNone : holder(world, lane).instance;
  }

  /// The instance's transforms, for a lane that is instanced.
  RW_KERNEL Transform to_world(const World& world, int lane) const {
    return world.geometry.instances[holder(world, lane).instance].to_world_at(lane_of(time, lane));
  }
  RW_KERNEL Transform to_object(const World& world, int lane) const {
    return world.geometry.instances[holder(world, lane).instance].to_object_at(lane_of(time, lane));
  }

  /// Of the instance's tree, in lanes that are instanced.
  RW_KERNEL U root(const World& world, MaskOf<F> lanes) const {
    return per_lane(lanes, [&](int lane) { return holder(world, lane).root; });
  }

  /// Where a point of the world is in the space of that tree.
  RW_KERNEL Vec3<F> within(const World& world, const Vec3<F>& point, MaskOf<F> lanes) const {
    return per_lane(lanes, [&](int lane) {
      return to_float(to_object(world, lane).point(to_double(lane_of(point, lane))));
    });
  }

  /// A lane's emitter, which must be of this kind.
  template <typename Kind>
  RW_KERNEL const Kind& in_lane(const World& world, int lane) const {
    const LightBvh& list =
        lane_of(instance_emitter, lane) == kNone ? world.emitters : world.instanced_emitters;
    return *std::get_if<Kind>(&list.emitters[lane_of(emitter, lane)]);
  }

  /// In the world's space.
  RW_KERNEL ShapeEmitter shape(const World& world, int lane) const {
    const ShapeEmitter& own = in_lane<ShapeEmitter>(world, lane);
    return instance(world, lane) == kNone ? own : transformed(own, to_world(world, lane));
  }

  /// Likewise, for lanes that are shapes. Its radius is 0 unless it is round.
  RW_KERNEL BallOf<F> ball(const World& world, MaskOf<F> lanes) const {
    const auto ball_of = [](const ShapeEmitter& own) { return BallOf<float>{own.corner, own.radius}; };
    BallOf<F> found = of<ShapeEmitter>(world, lanes, ball_of);
    for_each_lane(lanes && is_instanced(),
                  [&](int lane) { set_lane(found, lane, ball_of(shape(world, lane))); });
    return found;
  }

  /// In its own space.
  RW_KERNEL TriangleOf<F> triangle(const World& world, MaskOf<F> lanes) const {
    const auto triangle_in = [&](uint32_t first_part, const TriangleEmitter& own) {
      return triangle_of(world, world.parts[first_part + own.part], own.triangle, own.corners, own.normal);
    };
    const MaskOf<F> instanced = lanes && is_instanced(), direct = lanes && !instanced;
    TriangleOf<F> found{};
    if (any(direct))
      found =
          of<TriangleEmitter>(world, direct, [&](const TriangleEmitter& own) { return triangle_in(0, own); });
    for_each_lane(instanced, [&](int lane) {
      set_lane(found, lane,
               triangle_in(world.geometry.instances[holder(world, lane).instance].first_part,
                           in_lane<TriangleEmitter>(world, lane)));
    });
    return any(direct) ? found : filled(instanced, found);
  }

  /// Of a triangle that has this normal in the world.
  RW_KERNEL F area(const World& world, const Vec3<F>& normal, MaskOf<F> lanes) const {
    F area = of<TriangleEmitter>(world, lanes, [](const TriangleEmitter& own) { return own.area; });
    for_each_lane(lanes && is_instanced(), [&](int lane) {
      const Transform placing = to_world(world, lane);
      const double stretch =
          std::abs(placing.determinant()) / length(placing.transposed(to_double(lane_of(normal, lane))));
      set_lane(area, lane, static_cast<float>(lane_of(area, lane) * stretch));
    });
    return area;
  }
};

using EmitterRef = EmitterRefOf<float>;

}  // namespace raywright
