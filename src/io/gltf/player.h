// From a rig to its scene at some time.
#pragma once

#include "io/gltf/asset.h"

namespace raywright::gltf {

/// Keeps what it made last, so that the next scene shares every node and mesh that has not changed.
class Player {
 public:
  /// The asset that the rig was read from is kept only if its tracks need that.
  Player(Rig rig, std::shared_ptr<Asset> asset);

  /// How long the tracks last.
  double seconds() const;
  Scene scene_at(double seconds);

 private:
  /// A mesh, a skin and weights.
  using FigureKey = std::tuple<size_t, std::optional<size_t>, std::vector<double>>;

  /// A mesh, deformed.
  struct PosedMesh {
    Deformation deformation;
    std::vector<MeshPtr> parts;
  };

  /// What a node of the rig last became.
  struct Made {
    std::vector<MeshPtr> parts;
    /// Its mesh or its instances, and then the node with its children too. Null if there is nothing to draw.
    NodePtr body, node;
  };

  /// With the materials, lights and camera that the rig has.
  Scene posed_at(double seconds);
  std::vector<Light> lights(bool hidden_too) const;
  void pose_nodes(double seconds);
  const PosedMesh& figure_of(const RigNode& node, LimitCounter& vertices);
  void make_node(size_t index, LimitCounter& vertices);

  Rig rig_;
  std::shared_ptr<Asset> asset_;
  std::vector<Transform> to_world_;
  std::vector<bool> visible_;
  std::map<FigureKey, PosedMesh> figures_, earlier_figures_;
  std::vector<Made> made_;
  NodePtr root_;
  /// As the rig was read, with each animated number at its greatest.
  std::vector<Light> brightest_lights_;
};

}  // namespace raywright::gltf
