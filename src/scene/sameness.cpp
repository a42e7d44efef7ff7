#include "scene/sameness.h"

#include <algorithm>
#include <set>

namespace raywright {
namespace {

class Comparison {
 public:
  explicit Comparison(bool ignores_materials = false) : ignores_materials_(ignores_materials) {}

  template <typename T>
  bool alike(const Shared<T>& a, const Shared<T>& b) {
    if (std::is_same_v<T, Material> && ignores_materials_) return true;
    if (a == b || !a || !b) return a == b;
    // One difference ends it all, so a pair that was met before is alike.
    const bool may_recur = a.use_count() > 1 && b.use_count() > 1;
    return (may_recur && !met_.emplace(a.get(), b.get()).second) || alike(*a, *b);
  }

 private:
  template <typename T>
  bool alike(const T& a, const T& b) {
    return a == b;
  }

  template <typename List>
  bool all_alike(const List& a, const List& b) {
    return std::ranges::equal(a, b, [this](const auto& x, const auto& y) { return this->alike(x, y); });
  }

  bool alike(const TextureSlots::Slot& a, const TextureSlots::Slot& b) { return alike(a.texture, b.texture); }

  bool alike(const Texture& a, const Texture& b) {
    return a.node == b.node && alike(a.image, b.image) && all_alike(a.inputs.all(), b.inputs.all());
  }

  bool alike(const BlendPart& a, const BlendPart& b) {
    return a.weight == b.weight && a.side == b.side && alike(a.material, b.material);
  }

  bool alike(const Material& a, const Material& b) {
    return alike<MaterialValues>(a, b) && all_alike(a.textures.all(), b.textures.all()) &&
           all_alike(a.parts, b.parts);
  }

  bool alike(const Mesh& a, const Mesh& b) {
    const auto values = [](const Mesh& mesh) {
      return std::tie(mesh.positions, mesh.corners, mesh.face_starts, mesh.face_materials, mesh.crease_angle,
                      mesh.fills_in_normals, mesh.is_verbatim);
    };
    bool same = values(a) == values(b);
    Mesh::for_each_attribute([&](auto attribute) { same = same && a.*attribute == b.*attribute; });
    return same && all_alike(a.materials, b.materials);
  }

  bool alike(const Subdivision& a, const Subdivision& b) {
    return a.scheme == b.scheme && a.levels == b.levels && a.rounds_corners == b.rounds_corners &&
           a.creases == b.creases && alike(a.cage, b.cage);
  }

  bool alike(const Csg& a, const Csg& b) {
    return a.operation == b.operation && all_alike(a.operands, b.operands);
  }

  bool alike(const Node& a, const Node& b) {
    const auto same_shape = [&]<typename Kind>(const Kind& shape) {
      const Kind* other = std::get_if<Kind>(&b.shape);
      return other != nullptr && alike(shape, *other);
    };
    return a.transform == b.transform && a.replaces_materials == b.replaces_materials &&
           a.precedence == b.precedence && a.part_id == b.part_id && alike(a.trajectory, b.trajectory) &&
           alike(a.material, b.material) && std::visit(same_shape, a.shape) &&
           all_alike(a.children, b.children);
  }

  bool ignores_materials_;
  std::set<std::pair<const void*, const void*>> met_;
};

}  // namespace

bool are_alike(const NodePtr& one, const NodePtr& other) {
  return Comparison().alike(one, other);
}

bool are_alike(const MaterialPtr& one, const MaterialPtr& other) {
  return Comparison().alike(one, other);
}

bool have_same_geometry(const NodePtr& one, const NodePtr& other) {
  return Comparison(/*ignores_materials=*/true).alike(one, other);
}

bool have_same_geometry(const MeshPtr& one, const MeshPtr& other) {
  return Comparison(/*ignores_materials=*/true).alike(one, other);
}

bool are_alike(const Scene& one, const Scene& other) {
  return one.camera == other.camera && one.lights == other.lights && one.environment == other.environment &&
         one.ambient == other.ambient && are_alike(one.root, other.root);
}

}  // namespace raywright
