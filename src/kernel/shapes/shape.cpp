// The one place that knows every kind of exact shape.
#include "kernel/shapes/shape.h"

#include "kernel/shapes/csg.h"
#include "kernel/shapes/curve.h"
#include "kernel/shapes/flat.h"
#include "kernel/shapes/implicit.h"
#include "kernel/shapes/points.h"
#include "kernel/shapes/quadric.h"
#include "kernel/shapes/sector.h"
#include "kernel/shapes/shape_surface.h"
#include "kernel/shapes/sphere.h"
#include "kernel/shapes/torus.h"
#include "kernel/shapes/triangle.h"
#include "math/visit.h"

namespace raywright {
namespace {

[[gnu::always_inline]] RW_KERNEL Line line_in(const Geometry& geometry, uint32_t instance, const Ray& ray) {
  const Line line{to_double(ray.origin), to_double(ray.direction)};
  return instance == kNone ? line : line.through(geometry.instances[instance].to_object_at(ray.time));
}

/// All but its position, in the shape's own space, where `line` is too.
RW_KERNEL void own_surface(const World& world, const PlacedShape& shape, const Line& line,
                           const Crossing& crossing, SurfacePoint& surface) {
  const Vec3d point = line.at(crossing.t);
  const auto surface_near = [&](Vec3d place) {
    return visit_kind(
        Overloaded{[](const CsgProgram*) { return LocalSurface{}; },
                   [&](const auto& primitive) { return local_surface(primitive, place, crossing.face); }},
        shape.primitive);
  };
  const LocalSurface local = surface_near(point);
  // Transforming the line, solving and evaluating, for this ray and the next, round numbers of these sizes.
  const double sizes = max_component(abs(line.origin)) + max_component(abs(point)) +
                       max_component(abs(shape.to_object.origin)) + 1;
  surface.normal = surface.shading_normal = to_float(normalize(local.normal));
  surface.clearance = static_cast<float>(local.error + rounding_error<double>(256) * sizes);
  surface.uv = surface.second_uv = local.uv;
  surface.tint = local.tint;
  surface.material = &world.materials[shape.material];
  if (!surface.material->needs_uv_gradients()) return;

  if (local.tangent != Vec3f{} && !surface.material->is(MaterialTrait::kFiltered) &&
      !surface.material->is(MaterialTrait::kNormalMapped)) {
    surface.uv_gradients = {local.tangent, cross(surface.normal, local.tangent)};
    return;
  }

  // By differences, which serve every shape. Coordinates that go round a shape jump by one at their seam.
  const Frame<double> tangents = Frame<double>::around(normalize(local.normal));
  const double step = 0x1p-12 * std::max(max_component(abs(point)), 0x1p-4);
  for (const Vec3d tangent : {tangents.x, tangents.y}) {
    const Vec2f change = surface_near(point + tangent * step).uv - local.uv;
    surface.uv_gradients[0] += to_float(tangent / step) * (change.x - std::round(change.x));
    surface.uv_gradients[1] += to_float(tangent / step) * (change.y - std::round(change.y));
  }
}

RW_KERNEL void csg_surface(const World& world, const CsgProgram& program, const Line& line,
                           const Crossing& crossing, SurfacePoint& surface) {
  const CsgOperand& operand = program.operands[crossing.operand];
  const Line local = line.through(operand.shape.to_object);
  if (operand.mesh == NodeRef::none()) {
    own_surface(world, operand.shape, local, crossing, surface);
  } else {
    const TriangleLeaf& leaf =
        world.geometry.leaf(NodeRef::to(NodeRef::kTriangles, crossing.face / kBvhWidth));
    own_triangle_surface(triangle_of(world, world.parts[operand.part], leaf, crossing.face % kBvhWidth),
                         local, surface);
  }
  if (crossing.reversed) {
    surface.normal = -surface.normal;
    surface.shading_normal = -surface.shading_normal;
    surface.sag = -surface.sag;
  }
  surface.carry_out_of(operand.shape.to_object);
}

/// A function for each kind, so that a disk does not pay for the stack frame of a torus.
template <typename Kind>
RW_STAGE void find_crossings_of(const Kind& shape, const Line& line, CrossingList& list) {
  find_crossings(shape, line, list);
}

}  // namespace

RW_KERNEL_CALL void find_crossings(const Geometry& geometry, const Primitive& primitive, const Line& line,
                                   CrossingList& list) {
  if (const auto* const* program = std::get_if<const CsgProgram*>(&primitive)) {
    find_csg_crossings(geometry, **program, line, list);
  } else {
    find_simple_crossings(primitive, line, list);
  }
}

RW_KERNEL_CALL void find_simple_crossings(const Primitive& primitive, const Line& line, CrossingList& list) {
  visit_kind(Overloaded{[](const CsgProgram*) {},
                        [&](const auto& simple) { find_crossings_of(simple, line, list); }},
             primitive);
}

RW_KERNEL_CALL float distance_to_shape(const Geometry& geometry, uint32_t shape, uint32_t instance,
                                       const Ray& ray, float t_max) {
  const PlacedShape& placed = geometry.shapes[shape];
  const Line line = line_in(geometry, instance, ray).through(placed.to_object);
  Crossing first;
  CrossingList list({&first, 1}, 0, t_max);
  // Spheres come by the million, and cost less than finding out what else a shape is.
  if (std::holds_alternative<Sphere>(placed.primitive)) {
    find_crossings(Sphere{}, line, list);
  } else {
    find_crossings(geometry, placed.primitive, line, list);
  }
  return list.full() ? static_cast<float>(first.t) : t_max;
}

RW_KERNEL_CALL void find_crossing_surface(const World& world, const PlacedShape& shape, const Line& line,
                                          const Crossing& crossing, SurfacePoint& surface) {
  if (const auto* const* program = std::get_if<const CsgProgram*>(&shape.primitive)) {
    csg_surface(world, **program, line, crossing, surface);
  } else {
    own_surface(world, shape, line, crossing, surface);
  }
}

RW_KERNEL_CALL std::optional<SurfacePoint> shape_surface(const World& world, uint32_t shape,
                                                         uint32_t instance, const Ray& ray) {
  const Geometry& geometry = world.geometry;
  const PlacedShape& placed = geometry.shapes[shape];
  const Line line = line_in(geometry, instance, ray).through(placed.to_object);
  Crossing first;
  CrossingList list({&first, 1}, 0, ray.t_max);
  find_crossings(geometry, placed.primitive, line, list);
  // It is filled in where the caller wants it, as a copy would wait for each of its fields.
  std::optional<SurfacePoint> found;
  if (!list.full()) return found;

  SurfacePoint& surface = found.emplace();
  find_crossing_surface(world, placed, line, first, surface);
  surface.emitter = placed.emitter;
  surface.time = ray.time;
  surface.carry_out_of(placed.to_object);
  if (instance != kNone) {
    surface.carry_out_of(geometry.instances[instance].to_object_at(ray.time));
    surface.instance_emitter = geometry.instances[instance].emitter;
  }
  surface.set_position(line_in(geometry, kNone, ray).at(first.t));
  return found;
}

}  // namespace raywright
