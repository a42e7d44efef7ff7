// Where a glTF node is, and the keyframes that change that.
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

  /// A node's own.
  static Pose of(const Json& node);
  Transform transform() const;
};

/// One property of one node, over time.
struct Track {
  enum class Property : uint8_t { kTranslation, kRotation, kScale, kWeights };
  enum class Interpolation : uint8_t { kStep, kLinear, kCubic };

  size_t node;
  Property property;
  Interpolation interpolation;
  /// How many numbers a value has.
  size_t width;
  /// At least one, and never falling.
  std::vector<double> times{};
  /// A value for each time. In a cubic track, each lies between the slopes into it and out of it.
  std::vector<float> numbers{};

  /// Before the first time and after the last, the value there holds.
  void apply(double seconds, Pose& pose) const;
};

/// The tracks of the given animation. Without one: those of the first, and of each later one that moves only
/// other nodes, since some exporters write one for each object.
std::vector<Track> read_tracks(Document& document, std::optional<size_t> animation);

}  // namespace raywright::gltf
