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
    mesh.normals.values.push_back(own.is_exact ? Vec3f{} : corner.normal);
  }
  for (const Triangle& triangle : own.triangles) {
    for (const uint32_t corner : triangle) {
      const uint32_t vertex = own.corners[corner].vertex;
      mesh.corners.push_back(vertex < first_own_vertex ? vertex : vertex + shift);
      mesh.uvs.indices.push_back(first_value + corner);
    }
  }
  facets.surfaces.resize(mesh.face_count(), own.is_exact ? kNone : face.surface);
  if (mesh.materials.size() > 1) mesh.face_materials.resize(mesh.face_count(), face.material);
  facets.area += own.area;
  if (!own.triangles.empty())
    facets.extra_volumes.emplace_back(mesh.face_count() - own.triangles.size(), own.extra_volume);
}

bool edges_all_join(const Body& body, std::span<const Polyline> polylines) {
  // Faces may each have their own copy of a straight edge.
  std::vector<uint64_t> keys;
  for (const Face& face : body.faces) {
    for (const auto& [number, sense, places] : face.edges) {
      const Edge& edge = body.edges[number];
      const bool is_point = edge.vertices[0] == edge.vertices[1] && polylines[number].size() == 2;
      if (sense != 0 && !is_point)
        keys.push_back(is_straight(edge) ? edge_key(edge.vertices[0], edge.vertices[1])
                                         : edge_key(number, kNone));
    }
  }
  std::ranges::sort(keys);
  for (size_t i = 0; i < keys.size(); i += 2) {
    if (i + 1 == keys.size() || keys[i] != keys[i + 1]) return false;
  }
  return true;
}

/// Exporters differ on which way a void faces, and some call a solid beside the first one a void. So this
/// goes by the shells' volumes and boxes.
void orient_shells(const Body& body, std::span<const Vec3d> vertices, std::span<FaceMesh> meshes) {
  struct Extent {
    double volume = 0;
    Bounds3d box;
  };
  std::vector<Extent> shells(1);
  const Vec3d apex = vertices.empty() ? Vec3d{} : vertices.front();
  for (size_t i = 0; i < meshes.size(); ++i) {
    const FaceMesh& own = meshes[i];
    const auto point = [&](uint32_t corner) {
      const uint32_t vertex = own.corners[corner].vertex;
      return (vertex < vertices.size() ? vertices[vertex] : own.own_vertices[vertex - vertices.size()]) -
             apex;
    };
    shells.resize(std::max<size_t>(shells.size(), body.faces[i].shell + 1));
    Extent& shell = shells[body.faces[i].shell];
    for (const auto [a, b, c] : own.triangles) {
      shell.volume += dot(point(a), cross(point(b), point(c)));
      shell.box.extend(point(a));
    }
  }
  for (size_t i = 0; i < meshes.size(); ++i) {
    const Extent &own = shells[body.faces[i].shell], &outer = shells[0];
    const bool is_void = &own != &outer && outer.box.distance_to(own.box.center()) == 0;
    if (&own != &outer && is_void == (own.volume * outer.volume > 0)) meshes[i].reverse();
  }
}

/// Two faces may each have a triangle on the same three points of their edge. Such a fin encloses nothing,
/// and its tip has no other triangle.
void remove_fins(std::span<FaceMesh> meshes, uint32_t vertex_count) {
  struct Use {
    uint32_t count = 0;
    /// The sum of the triangles' numbers, and the last of them.
    size_t sum = 0, last = 0;
  };
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    std::vector<Use> uses(vertex_count);
    for (size_t face = 0; face < meshes.size(); ++face) {
      for (size_t i = 0; i < meshes[face].triangles.size(); ++i) {
        for (const uint32_t vertex : meshes[face].vertices_of(i)) {
          if (vertex < vertex_count)
            uses[vertex] = {uses[vertex].count + 1, uses[vertex].sum + (face << 32 | i), face << 32 | i};
        }
      }
    }
    for (const Use& use : uses) {
      if (use.count != 2) continue;
      FaceMesh &one = meshes[use.last >> 32], &other = meshes[(use.sum - use.last) >> 32];
      const size_t i = use.last & UINT32_MAX, j = (use.sum - use.last) & UINT32_MAX;
      if (one.triangles[i] == Triangle{} || other.triangles[j] == Triangle{}) continue;
      const Triangle own = one.vertices_of(i);
      if (std::ranges::max(own) >= vertex_count || !std::ranges::is_permutation(own, other.vertices_of(j)))
        continue;
      one.triangles[i] = other.triangles[j] = {};
      has_changed = true;
    }
    for (FaceMesh& mesh : meshes.first(has_changed ? meshes.size() : 0))
      std::erase(mesh.triangles, Triangle{});
  }
}

}  // namespace

Mesh mesh_of(std::shared_ptr<const Body> body, const Fineness& fineness, const FaceFaultSink& on_fault) {
  Mesh mesh;
  mesh.positions = body->vertices;
  mesh.materials = body->materials;
  const Tolerance tolerance(fineness, rough_size(*body));
  const MeshContext context{*body, tolerance, polylines_of(*body, tolerance, mesh.positions),
                            std::vector<SurfaceSamples>(body->surfaces.size()),
                            static_cast<uint32_t>(mesh.positions.size())};
  std::vector<FaceMesh> faces(body->faces.size());
  std::vector<std::string> faults(faces.size());
  std::atomic<size_t> triangles = 0, corners = 0;
  parallel_for(faces.size(), 4, [&](size_t i) {
    try {
      faces[i] = mesh_face(context, body->faces[i]);
    } catch (const Error& error) {
      faults[i] = error.what();
    }
    corners += faces[i].corners.size();
    check_limit(triangles += faces[i].triangles.size(), kMaxTriangles, "triangles");
  });

  orient_shells(*body, mesh.positions, faces);
  remove_fins(faces, context.first_own_vertex);

  Facets facets{.body = body, .surfaces = {}};
  for (std::vector<uint32_t>* indices : {&mesh.corners, &mesh.uvs.indices}) indices->reserve(3 * triangles);
  mesh.uvs.values.reserve(corners);
  mesh.normals.values.reserve(corners);
  for (size_t i = 0; i < faces.size(); ++i) {
    facets.faces_left_out += faults[i].empty() ? 0 : 1;
    if (!faults[i].empty() && on_fault) on_fault(i, faults[i]);
    append(std::exchange(faces[i], {}), body->faces[i], context.first_own_vertex, mesh, facets);
    facets.faces.resize(mesh.face_count(), static_cast<uint32_t>(i));
  }
  mesh.normals.indices = mesh.uvs.indices;
  facets.is_closed = facets.faces_left_out == 0 && edges_all_join(*body, context.polylines);
  facets.is_flat = std::ranges::all_of(body->edges, is_straight) &&
                   std::ranges::count(facets.surfaces, kNone) == std::ssize(facets.surfaces);
  Bounds3d box;
  for (const Vec3d position : mesh.positions) box.extend(position);
  facets.size = box.empty() ? 0 : length(box.size());
  // In a picture, what the triangles may be off by does not show.
  facets.precision = fineness.is_precise ? 0x1p-30 * facets.size : std::ldexp(facets.size, -fineness.level);
  for (const Sight& sight : fineness.sights)
    facets.precision = std::min(
        facets.precision, std::max(sight.error_within(box.center(), facets.size / 2), 0x1p-30 * facets.size));
  mesh.exact = std::make_shared<const Facets>(std::move(facets));
  return mesh;
}

}  // namespace raywright::brep
