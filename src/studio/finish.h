// Changing how rough materials are, and not their colours.
#pragma once

#include <optional>
#include <unordered_map>

#include "scene/scene.h"

namespace raywright {

struct Finish {
  enum class Kind : uint8_t { kMatte, kSatin, kGloss, kSilk };

  std::optional<Kind> kind{};
  /// In place of the kind's own.
  std::optional<float> roughness{};

  bool operator==(const Finish&) const = default;
};

/// What glows or only bounds a medium stays as it is.
Material refinished(Material material, const Finish& finish, const PrintLayers& layers);

/// Does that to every material under a node. What it has done once it does not do again, so the frames of an
/// animation go on sharing what they shared.
class Refinisher {
 public:
  Refinisher(const Finish& finish, const PrintLayers& layers) : finish_(finish), layers_(layers) {}

  NodePtr operator()(const NodePtr& root);

 private:
  template <typename T>
  using Copies = std::unordered_map<Shared<T>, Shared<T>>;

  MaterialPtr copy_of(const MaterialPtr& material);
  MeshPtr copy_of(const MeshPtr& mesh);

  Finish finish_;
  PrintLayers layers_;
  Copies<Material> materials_;
  Copies<Mesh> meshes_;
};

}  // namespace raywright
