// An open glTF file, whose materials, lights and cameras an animation may change (KHR_animation_pointer).
//
// A frame's values are written into the JSON, and what they touch is read again. So whatever is read can be
// animated, and a frame is just what a file with those values would give.
#pragma once

#include "io/gltf/rig.h"

namespace raywright::gltf {

class Asset {
 public:
  explicit Asset(ModelFile file) : file_(std::move(file)) {}
  Asset(const Asset&) = delete;
  Asset& operator=(const Asset&) = delete;
  ~Asset() = default;

  Document& document() { return document_; }
  Materials& materials() { return materials_; }

  /// Plays those of the rig's tracks that are not of nodes. Returns the meshes that now have other materials.
  std::set<size_t> play(double seconds, Rig& rig);

 private:
  std::set<size_t> change_materials(const std::set<size_t>& indices, Rig& rig);
  void change_lights(const std::set<size_t>& indices, Rig& rig);

  ModelFile file_;
  Document document_{file_};
  Materials materials_{document_};
  /// For each track, the value that the rig has.
  std::vector<std::vector<double>> values_;
};

}  // namespace raywright::gltf
