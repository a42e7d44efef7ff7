#include "render/integrators/raster/surface_reader.h"

#include "kernel/shapes/triangle.h"
#include "math/sobol.h"

namespace raywright {
namespace {

template <typename Value>
std::array<Value, 3> at_corners(const CornerAttribute<Value>& attribute, const DrawnMesh& mesh,
                                uint32_t triangle) {
  return attribute.at(mesh.corners(triangle), mesh.vertices(triangle));
}

}  // namespace

void SurfaceReader::load(DrawnTriangle drawn) {
  loaded_ = drawn;
  const DrawnPlacement& placement = list_.placements[drawn.placement];
  const DrawnMesh& drawn_mesh = *placement.mesh;
  const Mesh& mesh = *drawn_mesh.mesh;
  const auto [a, b, c] = drawn_mesh.points(drawn.triangle, placement.to_world);
  first_corner_ = a;
  edge1_ = b - a;
  edge2_ = c - a;
  flat_.material = &list_.material_of(drawn);
  flat_.normal = to_float(normalize(cross(edge1_, edge2_)));
  if (flat_.material->is(MaterialTrait::kTextured)) {
    uvs_ = mesh.uvs.empty() ? std::array<Vec2f, 3>{{{0, 0}, {1, 0}, {0, 1}}}
                            : at_corners(mesh.uvs, drawn_mesh, drawn.triangle);
    second_uvs_ = mesh.second_uvs.empty() ? uvs_ : at_corners(mesh.second_uvs, drawn_mesh, drawn.triangle);
  }
  if (flat_.material->needs_uv_gradients())
    flat_.uv_gradients = uv_gradients_of(uvs_, edge1_, edge2_, flat_.normal);
  if (placement.to_world.determinant() < 0) flat_.normal = -flat_.normal;
  colors_.reset();
  if (!mesh.colors.empty() && !placement.replaces_materials)
    colors_ = at_corners(mesh.colors, drawn_mesh, drawn.triangle);
  alphas_.reset();
  if (colors_ && !mesh.alphas.empty()) alphas_ = at_corners(mesh.alphas, drawn_mesh, drawn.triangle);
  tangents_.reset();
  if (flat_.material->needs_uv_gradients() && !mesh.tangents.empty()) {
    tangents_ = {at_corners(mesh.tangents, drawn_mesh, drawn.triangle),
                 at_corners(mesh.bitangents, drawn_mesh, drawn.triangle)};
    for (std::array<Vec3f, 3>& corners : *tangents_) {
      for (Vec3f& tangent : corners) tangent = to_float(placement.to_world.vector(to_double(tangent)));
    }
  }
  load_normals(drawn_mesh, drawn.triangle, placement.to_world);
  flat_.shading_normal = flat_.normal;
}

void SurfaceReader::load_normals(const DrawnMesh& drawn_mesh, uint32_t triangle, const Transform& to_world) {
  const Mesh& mesh = *drawn_mesh.mesh;
  normals_.reset();
  std::array<Vec3f, 3> own;
  if (!drawn_mesh.shading.normals.empty()) {
    if (drawn_mesh.shading.normals[triangle][0] == kNoUnitVector) return;
    own = unpack_corner_normals(drawn_mesh.shading.normals[triangle]);
  } else if (!mesh.normals.empty() && mesh.crease_angle > 0) {
    own = at_corners(mesh.normals, drawn_mesh, triangle);
  } else {
    return;
  }
  const Transform carry = to_world.cofactors();
  const double side =
      std::copysign(1.0, dot(carry.vector(to_double(own[0] + own[1] + own[2])), to_double(flat_.normal)));
  std::ranges::transform(own, normals_.emplace().begin(),
                         [&](Vec3f normal) { return carry.vector(to_double(normal)) * side; });
}

Vertex SurfaceReader::read(DrawnTriangle drawn, Vec2d place) {
  if (drawn != loaded_) load(drawn);
  const Line line = list_.projection.line_through(place);
  const Vec2d along = barycentrics(line.origin - first_corner_, line.direction, edge1_, edge2_);
  const Vec3f weights = to_float({1 - along.x - along.y, along.x, along.y});
  SurfacePoint surface = flat_;
  surface.position =
      to_float(first_corner_ + edge1_ * along.x + edge2_ * along.y - list_.lights.world.origin);
  if (surface.material->is(MaterialTrait::kTextured)) {
    surface.uv = interpolate(uvs_, weights);
    surface.second_uv = interpolate(second_uvs_, weights);
  }
  if (colors_) surface.tint = interpolate(*colors_, weights);
  if (alphas_) surface.tint_alpha = interpolate(*alphas_, weights);
  if (tangents_)
    take_own_tangents<float>({interpolate((*tangents_)[0], weights), interpolate((*tangents_)[1], weights)},
                             true, surface);
  if (normals_) {
    const Vec3f blended = to_float(normalize(interpolate(*normals_, weights)));
    if (dot(blended, surface.normal) > 0) surface.shading_normal = blended;
  }
  return {list_.surfaces, surface, to_float(line.direction)};
}

bool SurfaceReader::is_masked_out(DrawnTriangle drawn, const Strip& strip, int column, int line) {
  const int samples = strip.pattern.count();
  const Sampler sampler((strip.first_row + line / samples) * strip.width + column, line % samples, seed_);
  return read(drawn, strip.place(column, line))
      .lets_pass(sampler.number(hash(drawn.placement, drawn.triangle)));
}

Vec3f SurfaceReader::eye(Vec2d place) const {
  return to_float(list_.projection.line_through(place).origin - list_.lights.world.origin);
}

}  // namespace raywright
