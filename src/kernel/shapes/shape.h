// An exact shape in its place.
#pragma once

#include <variant>

#include "kernel/ray.h"
#include "kernel/shapes/crossing.h"
#include "scene/shapes.h"

namespace raywright {

struct CurveView;
struct ImplicitView;
struct CsgProgram;
struct PointRun;

using Primitive = std::variant<Sphere, Box, Disk, Quad, Cone, Torus, Sector, const Quadric*,
                               const ImplicitView*, const CurveView*, const PointRun*, const CsgProgram*>;

struct alignas(NodeRef::kLineBytes) PlacedShape {
  /// From the space of the BVH that holds it.
  Transform to_object;
  Primitive primitive;
  uint32_t material;
  /// Which of the world's emitters it is, if any.
  uint32_t emitter = kNone;
};

/// `line` is in the primitive's own space.
RW_KERNEL_CALL void find_crossings(const Geometry& geometry, const Primitive& primitive, const Line& line,
                                   CrossingList& list);

/// For any primitive but a CSG program. Programs do not nest, so nothing recurs, and a GPU can size its
/// stack.
RW_KERNEL_CALL void find_simple_crossings(const Primitive& primitive, const Line& line, CrossingList& list);

/// Where a ray first meets a shape, if that is before `t_max`; else `t_max`. The ray is in world space, and
/// `instance` may be kNone.
RW_KERNEL_CALL float distance_to_shape(const Geometry& geometry, uint32_t shape, uint32_t instance,
                                       const Ray& ray, float t_max);

}  // namespace raywright
