#include "io/mesh_assembly.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.h"
#include "io/position_table.h"
#include "scene/mesh_extractor.h"
#include "scene/model_limits.h"
#include "scene/statistics.h"

namespace raywright {
namespace {

/// More than these are particles, not parts, and trace faster as one mesh.
constexpr size_t kMostParts = 10'000;

std::span<const uint32_t> corners_of(const Mesh& mesh, size_t first_face, size_t end_face) {
  const size_t first = mesh.face_start(first_face);
  return std::span(mesh.corners).subspan(first, mesh.face_start(end_face) - first);
}

std::vector<uint32_t> usable_faces(const Mesh& mesh, size_t first_face, size_t end_face) {
  std::vector<uint32_t> faces;
  for (auto face = static_cast<uint32_t>(first_face); face < end_face; ++face) {
    if (std::ranges::all_of(mesh.corners_of(face), [&](uint32_t i) { return is_usable(mesh.positions[i]); }))
      faces.push_back(face);
  }
  return faces;
}

bool needs_every_position(const Mesh& mesh) {
  std::vector<uint8_t> used(mesh.positions.size());
  for (const uint32_t position : mesh.corners) used[position] = 1;
  return std::ranges::count(used, 0) == 0 && std::ranges::all_of(mesh.positions, is_usable);
}

struct Run {
  std::string name;
  size_t first_face, last_face;
  std::span<const FilePart> inner;
};

/// The parts that have faces and are no groups, after an unnamed one for the faces that come before them all.
std::vector<Run> runs_of(std::span<const FilePart> parts, size_t face_count) {
  std::vector<Run> runs{{"", 0, face_count, parts.first(0)}};
  for (const FilePart& part : parts) {
    if (part.is_group) {
      runs.back().inner = {runs.back().inner.data(), &part + 1};
      continue;
    }
    runs.back().last_face = part.first_face;
    runs.push_back({part.name, part.first_face, face_count, {&part + 1, 0}});
  }
  std::erase_if(runs, [](const Run& run) { return run.first_face == run.last_face; });
  return runs;
}

/// For a mesh of just these faces.
std::vector<FilePart> renumbered(std::span<const FilePart> parts, std::span<const uint32_t> faces) {
  std::vector<FilePart> own(parts.begin(), parts.end());
  for (FilePart& part : own)
    part.first_face = std::ranges::lower_bound(faces, part.first_face) - faces.begin();
  return own;
}

bool share_a_point(const Mesh& mesh, const std::vector<Run>& runs) {
  PositionTable table(mesh.positions.size());
  uint32_t point_count = 0;
  for (const Run& run : runs) {
    const uint32_t earlier_points = point_count;
    for (const uint32_t position : corners_of(mesh, run.first_face, run.last_face)) {
      const uint32_t point = table.index_of(table.key_for(mesh.positions[position]));
      if (point < earlier_points) return true;
      point_count = std::max(point_count, point + 1);
    }
  }
  return false;
}

void report_dropped(size_t dropped, size_t count, std::string_view things, const ModelFile& file) {
  const std::string fault = fmt::format("a coordinate that is NaN, infinite or beyond {}", kMaxCoordinate);
  if (dropped == count)
    throw Error(file.name(), fmt::format("no {} can be drawn: each has {}", things, fault));
  if (dropped > 0) file.warn(fmt::format("left out {} of {} {} for {}", dropped, count, things, fault));
}

void mend_uvs(Mesh& mesh) {
  for (Vec2f& uv : mesh.uvs.values) {
    if (!std::isfinite(uv.x) || !std::isfinite(uv.y)) uv = {};
  }
}

NodePtr node_of(const std::string& name, Mesh mesh) {
  return std::make_shared<Node>(Node{.name = name, .shape = std::make_shared<const Mesh>(std::move(mesh))});
}

}  // namespace

void check_limit(size_t count, size_t limit, std::string_view things, const ModelFile& file) {
  if (count > limit) naming_file(file.name(), [&] { check_limit(count, limit, things); });
}

void end_face(Mesh& mesh, size_t size, const ModelFile& file) {
  if (size != 3 && mesh.face_starts.empty()) {
    for (uint32_t start = 0; start <= mesh.corners.size() - size; start += 3)
      mesh.face_starts.push_back(start);
  }
  if (!mesh.face_starts.empty()) mesh.face_starts.push_back(static_cast<uint32_t>(mesh.corners.size()));
  check_limit(size, kMaxFaceCorners, "corners in one face", file);
  check_limit(mesh.triangle_count(), kMaxTriangles, "triangles", file);
}

void decode_colors(CornerAttribute<Color>& colors, float least_scale) {
  float greatest = 0;
  for (Color& color : colors.values) {
    color = is_finite(color) ? max(color, Color{}) : Color{};
    greatest = std::max(greatest, max_component(color));
  }
  if (greatest == 0) colors = {};
  // Interpolation and exposure push fractions a little past 1.
  const float scale = std::max(least_scale, greatest > 256 ? 65535.0F : greatest > 2 ? 255.0F : 1.0F);
  parallel_for(colors.values.size(), 1 << 14, [&](size_t i) {
    colors.values[i] = srgb_to_linear(min(colors.values[i] / scale, Color::all(1)));
  });
}

Vec3f usable_normal(Vec3d normal) {
  const Vec3d unit = normalize(normal);
  return is_finite(unit) ? to_float(unit) : Vec3f{};
}

bool has_open_edges(const NodePtr& root) {
  return statistics({.root = root}).open_edges > 0;
}

NodePtr assemble(Mesh mesh, std::span<const FilePart> parts, const ModelFile& file) {
  const size_t face_count = mesh.face_count();
  if (face_count == 0) {
    throw Error(file.name(), mesh.positions.empty() ? "the file has no faces"
                                                    : "the file has points but no faces, so nothing to draw");
  }
  mend_uvs(mesh);
  std::vector<Run> runs = runs_of(parts, face_count);
  if (runs.size() > kMostParts || (runs.size() > 1 && share_a_point(mesh, runs)))
    runs = {{"", 0, face_count, parts}};
  if (runs.size() == 1 && needs_every_position(mesh)) {
    mesh.parts.assign(runs[0].inner.begin(), runs[0].inner.end());
    return node_of(runs[0].name, std::move(mesh));
  }

  Node group;
  MeshExtractor extractor(mesh);
  size_t dropped = face_count;
  for (const Run& run : runs) {
    const std::vector<uint32_t> faces = usable_faces(mesh, run.first_face, run.last_face);
    Mesh part = extractor.extract(faces);
    part.parts = renumbered(run.inner, faces);
    dropped -= part.face_count();
    if (part.face_count() > 0) group.children.push_back(node_of(run.name, std::move(part)));
  }
  report_dropped(dropped, face_count, "faces", file);
  return runs.size() == 1 ? group.children[0] : std::make_shared<Node>(std::move(group));
}

Mesh assemble_bare(Mesh mesh, const ModelFile& file) {
  if (mesh.face_count() == 0) return {};
  mesh.materials.clear();
  mesh.face_materials = std::vector<uint16_t>();
  mend_uvs(mesh);
  if (needs_every_position(mesh)) return mesh;
  Mesh usable = MeshExtractor(mesh).extract(usable_faces(mesh, 0, mesh.face_count()));
  report_dropped(mesh.face_count() - usable.face_count(), mesh.face_count(), "faces", file);
  return usable;
}

NodePtr assemble_points(const Mesh& vertices, std::span<const Gaussian> gaussians, const ModelFile& file) {
  const auto cloud = std::make_shared<const PointCloud>(point_cloud_of(vertices, gaussians));
  report_dropped(vertices.positions.size() - cloud->points.size(), vertices.positions.size(), "points", file);
  return std::make_shared<Node>(Node{.shape = cloud});
}

}  // namespace raywright
