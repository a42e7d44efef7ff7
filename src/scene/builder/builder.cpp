#include "scene/builder/builder.h"

#include <algorithm>
#include <unordered_map>

#include "base/error.h"
#include "scene/placement.h"
#include "scene/sameness.h"

namespace raywright {
namespace {

/// The same for every name of a file.
std::filesystem::path identity_of(const std::filesystem::path& path) {
  std::error_code failure;
  std::filesystem::path real = canonical(path, failure);
  if (failure) throw Error(path.string(), failure.message());
  if (!is_regular_file(real, failure)) throw Error(path.string(), "this is a folder or a device, not a file");
  return real;
}

struct MeshReplacer {
  Builder& builder;
  const std::function<Shape(const MeshPtr&)>& replace;
  std::unordered_map<const Node*, NodePtr> nodes{};
  std::unordered_map<const Mesh*, Shape> shapes{};

  NodePtr copy(const Node& original) {
    NodePtr& result = nodes[&original];
    if (result) return result;
    Node node = original;
    if (const auto* mesh = std::get_if<MeshPtr>(&original.shape)) {
      const auto [entry, is_new] = shapes.try_emplace(mesh->get());
      if (is_new) entry->second = replace(*mesh);
      node.shape = entry->second;
    } else if (!std::holds_alternative<std::monostate>(original.shape)) {
      throw Error("it takes meshes and models, and no other shape");
    }
    for (NodePtr& child : node.children) child = copy(*child);
    const size_t bytes = bytes_of(node.children) + node.name.size();
    return result = builder.hold(std::move(node), bytes);
  }
};

}  // namespace

SceneItem Builder::model(const std::filesystem::path& path, std::optional<double> crease_angle) {
  const std::filesystem::path file = identity_of(path);
  SceneItem& item = models_[{file, crease_angle}];
  if (item.node) return item;
  if (!crease_angle) {
    NodePtr root = read_model(path);
    const UnfoldedSize size = UnfoldedSize::of(*root);
    return item = {.node = std::move(root), .size = size};
  }
  SceneItem shaded = model(path, std::nullopt);
  shaded.node = replace_meshes(shaded.node, [&](const MeshPtr& original) {
    Mesh mesh = *original;
    mesh.normals = {};
    mesh.exact = nullptr;
    mesh.crease_angle = *crease_angle;
    // There is only one flat copy of a file, but no end of other angles.
    const size_t bytes = *crease_angle > 0 ? bytes_of(mesh) : 0;
    return hold(std::move(mesh), bytes);
  });
  return item = shaded;
}

MipMapPtr Builder::image(const std::filesystem::path& path) {
  MipMapPtr& image = images_[identity_of(path)];
  if (!image) image = std::make_shared<MipMap>(read_image(path));
  return image;
}

Shared<Image<Color>> Builder::environment_map(const std::filesystem::path& path) {
  Shared<Image<Color>>& image = environment_maps_[identity_of(path)];
  if (!image) image = std::make_shared<Image<Color>>(radiance_of(read_image(path)));
  return image;
}

Shared<Image<Color>> Builder::sky_map(const Sky& sky) {
  if (sky_.second && sky_.first == sky) return sky_.second;
  Image<Color> image = sky_image(sky);
  const size_t bytes = bytes_of(image.pixels);
  return (sky_ = {sky, hold(std::move(image), bytes)}).second;
}

Volume Builder::volume(const std::filesystem::path& path, const std::string& grid_name) {
  Volume& volume = volumes_[{identity_of(path), grid_name}];
  if (!volume.grid) volume = read_volume(path, grid_name);
  return volume;
}

std::span<const Shard> Builder::shards(const Breakage& how) {
  constexpr size_t kMostKept = 64;
  const auto known = std::ranges::find_if(shards_, [&](const auto& entry) {
    const Breakage& other = entry.first;
    return other.fragments == how.fragments && other.seed == how.seed &&
           are_alike(other.inside, how.inside) && are_alike(other.whole, how.whole);
  });
  if (known != shards_.end()) {
    shards_.splice(shards_.begin(), shards_, known);
    return shards_.front().second;
  }
  if (shards_.size() == kMostKept) shards_.pop_back();
  std::vector<Shard> shards = how.fragments == 0
                                  ? own_parts(how.whole)
                                  : voronoi_fragments(how.whole, how.fragments, how.seed, how.inside);
  for (Shard& shard : shards) {
    size_t bytes = bytes_of(shard.hull);
    for_each_placement(*shard.node, [&](const Placement& part) {
      if (const auto* mesh = std::get_if<MeshPtr>(part.shape); mesh != nullptr && mesh->use_count() == 1)
        bytes += bytes_of(**mesh);
    });
    shard.node = hold(*shard.node, bytes);
  }
  return shards_.emplace_front(how, std::move(shards)).second;
}

std::optional<std::string> Builder::why_not_solid(const NodePtr& node) {
  if (auto fault = solids_.fault_of(node->shape)) return fault;
  if (node->children.empty() || solid_groups_.contains(node)) return std::nullopt;
  for (const NodePtr& child : node->children) {
    if (auto fault = why_not_solid(child)) return fault;
  }
  solid_groups_.insert(node);
  return std::nullopt;
}

NodePtr Builder::replace_meshes(const NodePtr& root, const std::function<Shape(const MeshPtr&)>& replace) {
  return MeshReplacer{*this, replace}.copy(*root);
}

size_t bytes_of(const Mesh& mesh) {
  size_t bytes = bytes_of(mesh.positions) + bytes_of(mesh.corners) + bytes_of(mesh.face_starts);
  Mesh::for_each_attribute([&](auto attribute) {
    bytes += bytes_of((mesh.*attribute).values) + bytes_of((mesh.*attribute).indices);
  });
  return bytes;
}

}  // namespace raywright
