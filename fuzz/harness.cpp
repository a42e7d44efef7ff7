#include "harness.h"

#include <tbb/global_control.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "base/temp_folder.h"
#include "io/readers.h"
#include "scene/animation.h"
#include "scene/shading_mesh.h"

namespace raywright {
namespace {

const std::filesystem::path& model_folder() {
  static const TempFolder folder;
  return folder.path();
}

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

template <typename Index>
bool all_below(const std::vector<Index>& indices, size_t count) {
  return std::ranges::all_of(indices, [&](Index index) { return index < count; });
}

template <typename Value>
bool covers(const CornerAttribute<Value>& attribute, const Mesh& mesh) {
  if (attribute.empty()) return true;
  if (attribute.indices.empty()) return attribute.values.size() == mesh.positions.size();
  return attribute.indices.size() == mesh.corners.size() &&
         all_below(attribute.indices, attribute.values.size());
}

void check(const Mesh& mesh) {
  require(std::ranges::all_of(mesh.positions, [](Vec3d p) { return is_finite(p); }), "positions are finite");
  require(all_below(mesh.corners, mesh.positions.size()), "corners are in range");
  require(mesh.face_start(mesh.face_count()) == mesh.corners.size(), "every corner is in a face");
  for (size_t face = 0; face < mesh.face_count(); ++face)
    require(mesh.face_size(face) >= 3, "faces have three corners or more");
  Mesh::for_each_attribute(
      [&](auto attribute) { require(covers(mesh.*attribute, mesh), "attributes cover all corners"); });
  require(mesh.face_materials.empty() || mesh.face_materials.size() == mesh.face_count(),
          "all faces have materials, or none");
  require(all_below(mesh.face_materials, mesh.materials.size()), "materials are in range");
  prepare_for_shading(mesh);
}

void check(const PointCloud& cloud) {
  require(cloud.gaussians.empty() || cloud.gaussians.size() == cloud.points.size(),
          "all points have Gaussians, or none");
  for (const CloudPoint& point : cloud.points)
    require(is_finite(point.position) && point.radius > 0 && point.radius < kInfinity,
            "points have a place and a size");
}

void check(const Node& node, std::set<const Node*>& seen) {
  if (!seen.insert(&node).second) return;
  if (const auto* mesh = std::get_if<MeshPtr>(&node.shape)) check(**mesh);
  if (const auto* cloud = std::get_if<Shared<PointCloud>>(&node.shape)) check(**cloud);
  for (const NodePtr& child : node.children) check(*child, seen);
}

}  // namespace

void try_model(Scene (*read)(ModelFile), std::string bytes) {
  if (bytes.empty()) return;
  const Scene scene = read({model_folder() / "model", std::move(bytes), {}});
  std::set<const Node*> seen;
  check(*scene.root, seen);
  if (!scene.animation) return;
  const Scene later = scene.animation->scene_at(0.4 * scene.animation->seconds);
  check(*later.root, seen);
}

void write_beside_model(const std::string& name, std::string_view bytes) {
  std::ofstream(model_folder() / name, std::ios::binary) << bytes;
}

}  // namespace raywright

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  try {
    raywright::fuzz({data, size});
  } catch (const raywright::Error&) {
    return 0;
  }
  return 0;
}
