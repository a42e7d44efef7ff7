#include "scene/brep/body_mesh.h"

#include <atomic>

#include "base/parallel.h"
#include "scene/brep/face_mesh.h"
#include "scene/model_limits.h"

namespace raywright::brep {
namespace {

bool is_straight(const Edge& edge) {
  const auto* conic = std::get_if<Conic>(&edge.curve);
  return conic != nullptr && conic->kind == Conic::Kind::kLine;
}

/// Of its edges. A face that bulges far beyond them makes up for that itself.
double rough_size(const Body& body) {
  Bounds3d box;
  for (const Edge& edge : body.edges) {
    for (const uint32_t vertex : edge.vertices) box.extend(body.vertices[vertex]);
    if (is_straight(edge)) continue;
    for (const double share : {0.25, 0.5, 0.75})
      box.extend(jet_at(edge.curve, mix(edge.ends[0], edge.ends[1], share)).point);
  }
  // Nothing is finer than its coordinates.
  return box.empty() ? 0 : std::max(length(box.size()), 0x1p-24 * box.reach_from({}));
}

/// Gives their inner points new vertices.
std::vector<Polyline> polylines_of(const Body& body, const Tolerance& tolerance,
                                   std::vector<Vec3d>& vertices) {
  // A spline's parameters may wander along an edge that is straight in space.
  constexpr int kFewestOnSpline = 3;
  std::vector<int> fewest(body.edges.size(), 1);
  for (const Face& face : body.faces) {
    if (!std::holds_alternative<SplineSurface>(body.surfaces[face.surface])) continue;
    for (const EdgeUse& use : face.edges) fewest[use.edge] = kFewestOnSpline;
  }
  std::vector<Polyline> polylines(body.edges.size());
  parallel_for(polylines.size(), 256,
               [&](size_t i) { polylines[i] = polyline_of(body, body.edges[i], tolerance, fewest[i]); });
  for (Polyline& polyline : polylines) {
    for (PolylinePoint& point : std::span(polyline).subspan(1, polyline.size() - 2)) {
      point.vertex = static_cast<uint32_t>(vertices.size());
      vertices.push_back(point.position);
    }
  }
  return polylines;
}

void append(const FaceMesh& own, const Face& face, uint32_t first_own_vertex, Mesh& mesh, Facets& facets) {
  const auto shift = static_cast<uint32_t>(mesh.positions.size()) - first_own_vertex;
  const auto first_value = static_cast<uint32_t>(mesh.uvs.values.size());
  mesh.positions.insert(mesh.positions.end(), own.own_vertices.begin(), own.own_vertices.end());
  for (const FaceMesh::Corner& corner : own.corners) {
    mesh.uvs.values.push_back(corner.uv);
    mesh.normals.values.push_back(own.is_flat ? Vec3f{} : corner.normal);
  }
  for (const Triangle& triangle : own.triangles) {
    for (const uint32_t corner : triangle) {
      const uint32_t vertex = own.corners[corner].vertex;
      mesh.corners.push_back(vertex < first_own_vertex ? vertex : vertex + shift);
      mesh.uvs.indices.push_back(first_value + corner);
    }
  }
  facets.surfaces.resize(mesh.face_count(), own.is_flat ? kNone : face.surface);
  if (mesh.materials.size() > 1) mesh.face_materials.resize(mesh.face_count(), face.material);
  facets.area += own.area;
  facets.extra_volume += own.extra_volume;
}

double signed_volume(const Mesh& mesh) {
  double sum = 0;
  for (size_t face = 0; face < mesh.face_count(); ++face)
    sum += dot(mesh.positions[mesh.corners[3 * face]] - mesh.positions[mesh.corners[0]],
               mesh.area_vector_of(face));
  return sum / 3;
}

}  // namespace

Mesh mesh_of(std::shared_ptr<const Body> body, const Fineness& fineness, const FaceFaultSink& on_fault) {
  Mesh mesh;
  mesh.positions = body->vertices;
  mesh.materials = body->materials;
  Tolerance tolerance(fineness, rough_size(*body));
  const std::vector<Polyline> polylines = polylines_of(*body, tolerance, mesh.positions);
  const auto first_own_vertex = static_cast<uint32_t>(mesh.positions.size());
  std::vector<FaceMesh> faces(body->faces.size());
  std::vector<std::string> faults(faces.size());
  std::atomic<size_t> triangles = 0, corners = 0;
  parallel_for(faces.size(), 4, [&](size_t i) {
    try {
      faces[i] = mesh_face(*body, body->faces[i], polylines, tolerance, first_own_vertex);
    } catch (const Error& error) {
      faults[i] = error.what();
    }
    corners += faces[i].corners.size();
    check_limit(triangles += faces[i].triangles.size(), kMaxTriangles, "triangles");
  });

  Facets facets{.body = body, .surfaces = {}};
  for (std::vector<uint32_t>* indices : {&mesh.corners, &mesh.uvs.indices}) indices->reserve(3 * triangles);
  mesh.uvs.values.reserve(corners);
  mesh.normals.values.reserve(corners);
  for (size_t i = 0; i < faces.size(); ++i) {
    facets.faces_left_out += faults[i].empty() ? 0 : 1;
    if (!faults[i].empty() && on_fault) on_fault(i, faults[i]);
    append(std::exchange(faces[i], {}), body->faces[i], first_own_vertex, mesh, facets);
  }
  mesh.normals.indices = mesh.uvs.indices;
  facets.is_flat = std::ranges::all_of(body->edges, is_straight) &&
                   std::ranges::count(facets.surfaces, kNone) == std::ssize(facets.surfaces);
  Bounds3d box;
  for (const Vec3d position : mesh.positions) box.extend(position);
  facets.size = box.empty() ? 0 : length(box.size());
  // In a picture, a fraction of what the triangles may be off by does not show.
  facets.precision =
      fineness.is_precise ? 0x1p-30 * facets.size : std::ldexp(facets.size, -fineness.level - 2);
  for (const Sight& sight : fineness.sights)
    facets.precision =
        std::min(facets.precision,
                 std::max(sight.error_within(box.center(), facets.size / 2) / 4, 0x1p-30 * facets.size));
  if (signed_volume(mesh) < 0) facets.extra_volume = -facets.extra_volume;
  mesh.exact = std::make_shared<const Facets>(std::move(facets));
  return mesh;
}

}  // namespace raywright::brep
