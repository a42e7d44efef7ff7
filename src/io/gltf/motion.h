// Where a glTF node is, and the keyframes that change that or any other property.
#pragma once

#include "io/gltf/document.h"
#include "math/transform.h"

namespace raywright::gltf {

struct Pose {
  Vec3d translation{};
  /// A quaternion of any length, with its real part last.
  std::array<double, 4> rotation{0, 0, 0, 1};
  Vec3d scale{1, 1, 1};
  /// If set, it stands in place of those three.
  std::optional<Transform> matrix{};
  /// Of the morph targets of the node's mesh.
  std::vector<double> weights{};
  /// If not, neither is anything under it.
  bool visible = true;

  /// A node's own.
  static Pose of(const Json& node);
  Transform transform() const;
};

/// One property, over time.
struct Track {
  /// Those of a node's pose, and then any of a material, a light or a camera.
  enum class Property : uint8_t {
    kTranslation,
    kRotation,
    kScale,
    kWeights,
    kVisible,
    kMaterial,
    kLight,
    kCamera
  };
  enum class Interpolation : uint8_t { kStep, kLinear, kCubic };

  /// The index of the node, or of one of those others.
  size_t owner;
  Property property;
  /// How many numbers a value has.
  size_t width;
  /// Which of a node's weights is the first that it sets.
  size_t first_weight = 0;
  /// Where the file has the property.
  std::vector<std::string> steps{};
  Interpolation interpolation = Interpolation::kLinear;
  /// At least one, and never falling.
  std::vector<double> times{};
  /// A value for each time. In a cubic track, each lies between the slopes into it and out of it.
  std::vector<float> numbers{};

  bool is_of_node() const { return property < Property::kMaterial; }
  /// Before the first time and after the last, the value there holds.
  std::vector<double> value_at(double seconds) const;
  /// For a node's track.
  void apply(double seconds, Pose& pose) const;
};

/// The tracks of the given animation. Without one: those of the first, and of each later one that changes
/// only other things, since some exporters write one for each object.
///
/// The materials, lights and cameras that they change are left in the document at their greatest values. So
/// meshes are then read with all that any frame needs, such as the coordinates of a glow that starts dark.
std::vector<Track> read_tracks(Document& document, std::optional<size_t> animation);

}  // namespace raywright::gltf
