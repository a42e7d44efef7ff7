#include "io/interchange/meshes.h"

#include <fmt/core.h>

#include <unordered_map>

#include "base/error.h"
#include "base/parallel.h"
#include "io/mesh_assembly.h"
#include "scene/shape_nodes.h"
#include "scene/triangulation.h"
#include "texture/program.h"

namespace raywright::interchange {
namespace {

void reverse_face(Mesh& mesh, size_t face) {
  const auto first = static_cast<ptrdiff_t>(mesh.face_start(face)),
             end = static_cast<ptrdiff_t>(mesh.face_start(face + 1));
  const auto reverse = [&](std::vector<uint32_t>& indices) {
    if (!indices.empty()) std::reverse(indices.begin() + first + 1, indices.begin() + end);
  };
  reverse(mesh.corners);
  Mesh::for_each_attribute([&](auto attribute) { reverse((mesh.*attribute).indices); });
}

/// Splits the longest edge, at a vertex that the triangle across it gets too.
class EdgeSplitter {
 public:
  EdgeSplitter(Mesh& mesh, double edge_length, const Transform& to_world)
      : mesh_(mesh), edge_length_(edge_length), to_world_(to_world) {}

  void add(Triangle triangle) {
    constexpr size_t kMostTriangles = 50'000'000;
    for (std::vector<Triangle> stack{triangle}; !stack.empty();) {
      triangle = stack.back();
      stack.pop_back();
      const auto edge = [&](int i) {
        return length(
            to_world_.vector(mesh_.positions[triangle[i]] - mesh_.positions[triangle[(i + 1) % 3]]));
      };
      const int longest = max_axis(Vec3d{edge(0), edge(1), edge(2)});
      if (square(edge(longest) / edge_length_) > kMostTriangles || mesh_.corners.size() > 3 * kMostTriangles)
        throw Error(
            "displacing it would take more than the limit of 50 million triangles; raise 'edgelength'");
      if (edge(longest) < edge_length_) {
        mesh_.corners.insert(mesh_.corners.end(), triangle.begin(), triangle.end());
        continue;
      }
      std::ranges::rotate(triangle, triangle.begin() + longest);
      const uint32_t middle = middle_of(triangle[0], triangle[1]);
      stack.insert(stack.end(), {{triangle[0], middle, triangle[2]}, {middle, triangle[1], triangle[2]}});
    }
  }

 private:
  uint32_t middle_of(uint32_t a, uint32_t b) {
    const auto [entry, is_new] =
        middles_.try_emplace(edge_key(a, b), static_cast<uint32_t>(mesh_.positions.size()));
    if (is_new) {
      std::vector<Vec3f>& normals = mesh_.normals.values;
      mesh_.positions.push_back((mesh_.positions[a] + mesh_.positions[b]) / 2.0);
      normals.push_back(usable_normal(to_double(normals[a] + normals[b])));
      mesh_.uvs.values.push_back((mesh_.uvs.values[a] + mesh_.uvs.values[b]) * 0.5F);
    }
    return entry->second;
  }

  Mesh& mesh_;
  double edge_length_;
  Transform to_world_;
  std::unordered_map<uint64_t, uint32_t> middles_;
};

int cells_for_patches(const Mesh& patches) {
  constexpr double kTolerance = 1e-3, kMostCells = 2e6;
  double cells = 1;
  for (size_t face = 0; face < patches.face_count(); ++face) {
    const auto corner = [&](size_t i) { return patches.positions[patches.corners_of(face)[i]]; };
    const double twist = length(corner(0) - corner(1) - corner(2) + corner(3));
    if (twist > 0) cells = std::max(cells, twist / (4 * kTolerance * length(patches.bounds_of(face).size())));
  }
  return static_cast<int>(
      std::ceil(std::sqrt(std::min(cells, kMostCells / static_cast<double>(patches.face_count())))));
}

}  // namespace

void settle_sides(Mesh& mesh, bool is_reversed) {
  mesh.is_verbatim = true;
  mesh.fills_in_normals = false;
  if (mesh.normals.empty()) mesh.crease_angle = 0;
  if (mesh.normals.empty() && !is_reversed) return;
  for (Vec3f& normal : mesh.normals.values) normal = is_reversed ? -normal : normal;
  parallel_for(mesh.face_count(), size_t{1} << 14, [&](size_t face) {
    Vec3f sum;
    for (size_t i = mesh.face_start(face); !mesh.normals.empty() && i < mesh.face_start(face + 1); ++i)
      sum += mesh.normals.at(i, mesh.corners[i]);
    const double agreement = dot(to_double(sum), mesh.area_vector_of(face));
    if (agreement < 0 || (agreement == 0 && is_reversed)) reverse_face(mesh, face);
  });
}

void add_vertex_normals(Mesh& mesh) {
  std::vector<Vec3d> sums(mesh.positions.size());
  for (size_t face = 0; face < mesh.face_count(); ++face) {
    const std::span<const uint32_t> corners = mesh.corners_of(face);
    const Vec3d normal = to_double(usable_normal(mesh.area_vector_of(face)));
    for (size_t i = 0; i < corners.size(); ++i) {
      const Vec3d here = mesh.positions[corners[i]];
      const Vec3d next = mesh.positions[corners[(i + 1) % corners.size()]] - here;
      const Vec3d last = mesh.positions[corners[(i + corners.size() - 1) % corners.size()]] - here;
      sums[corners[i]] += normal * std::atan2(length(cross(next, last)), dot(next, last));
    }
  }
  mesh.normals = {std::vector<Vec3f>(sums.size()), {}};
  std::ranges::transform(sums, mesh.normals.values.begin(), usable_normal);
}

Mesh tessellated_patches(const Mesh& patches) {
  const auto cells = static_cast<uint32_t>(cells_for_patches(patches));
  Mesh mesh;
  for (size_t face = 0; face < patches.face_count(); ++face) {
    const std::span<const uint32_t> own = patches.corners_of(face);
    const auto at = [&](const auto& values, auto u, auto v) {
      return mix(mix(values[own[0]], values[own[1]], u), mix(values[own[2]], values[own[3]], u), v);
    };
    for (uint32_t row = 0; row <= cells; ++row) {
      for (uint32_t column = 0; column <= cells; ++column) {
        const double u = 1.0 * column / cells, v = 1.0 * row / cells;
        const Vec2f uv{static_cast<float>(u), static_cast<float>(v)};
        const auto point = [&](double s, double t) { return at(patches.positions, s, t); };
        const auto first = static_cast<uint32_t>(mesh.positions.size()), above = first + cells + 1;
        if (row < cells && column < cells)
          mesh.corners.insert(mesh.corners.end(), {first, first + 1, above + 1, first, above + 1, above});
        mesh.positions.push_back(point(u, v));
        mesh.uvs.values.push_back(patches.uvs.empty() ? uv : at(patches.uvs.values, uv.x, uv.y));
        mesh.normals.values.push_back(usable_normal(
            patches.normals.empty() ? cross(point(1, v) - point(0, v), point(u, 1) - point(u, 0))
                                    : to_double(at(patches.normals.values, uv.x, uv.y))));
      }
    }
  }
  return mesh;
}

Mesh displaced(Mesh mesh, const Textured<float>& height, double edge_length, const Transform& to_world) {
  if (mesh.uvs.empty() || !mesh.uvs.indices.empty())
    throw Error("to be displaced, a mesh needs a (u, v) at each vertex");
  if (mesh.normals.empty()) add_vertex_normals(mesh);
  const std::vector<Triangle> triangles = corners_to_positions(mesh, triangulate(mesh));
  mesh.corners.clear();
  mesh.face_starts.clear();
  EdgeSplitter splitter(mesh, edge_length, to_world);
  for (const Triangle& triangle : triangles) splitter.add(triangle);

  std::vector<TextureStep> steps;
  if (height.texture) append_program({height.texture, false}, steps);
  parallel_for(mesh.positions.size(), size_t{1} << 12, [&](size_t i) {
    const TexturePointOf<float> point{mesh.uvs.values[i], {}, to_float(mesh.positions[i])};
    const double lift = height.value * (steps.empty() ? 1 : run_texture(steps.data(), point).y);
    if (std::abs(lift) < kMaxCoordinate) mesh.positions[i] += to_double(mesh.normals.values[i]) * lift;
  });
  add_vertex_normals(mesh);
  return mesh;
}

std::shared_ptr<Curve> curve_through(std::vector<Curve::Control> controls, int degree, bool is_bezier) {
  const auto count = static_cast<int>(controls.size());
  if (count <= degree || (is_bezier && (count - 1) % degree != 0))
    throw Error(fmt::format("a {} curve of degree {} cannot have {} points",
                            is_bezier ? "Bézier" : "B-spline", degree, count));
  return std::make_shared<Curve>(Curve{degree, std::move(controls), even_knots(count, degree, is_bezier)});
}

double area_of(const Node& node) {
  const Transform carry = node.transform.cofactors();
  if (const auto* mesh = std::get_if<MeshPtr>(&node.shape)) {
    double area = 0;
    for (size_t face = 0; face < (*mesh)->face_count(); ++face)
      area += length(carry.vector((*mesh)->area_vector_of(face)));
    return area;
  }
  const auto* own = std::get_if<Sector>(&node.shape);
  const Sector sector = own != nullptr ? *own : Sector{};
  const double turn = 2 * std::numbers::pi * sector.turns;
  return sector.of == Sector::Of::kDisk ? turn / 2 * (1 - square(sector.lower)) * length(carry.y)
                                        : turn * (sector.upper - sector.lower) * length(carry.x);
}

}  // namespace raywright::interchange
