// Making a mesh of some of another's faces.
#pragma once

#include <span>

#include "scene/mesh.h"

namespace raywright {

/// Each mesh takes time in proportion to its own size, and has only the values that it uses.
class MeshExtractor {
 public:
  /// The mesh must outlive this.
  explicit MeshExtractor(const Mesh& whole);

  Mesh extract(std::span<const uint32_t> faces);

 private:
  /// Numbers the values of an array as they are first asked for.
  class Gatherer {
   public:
    explicit Gatherer(size_t count) : new_indices_(count, kNone) {}

    uint32_t new_index(uint32_t index);
    /// The values asked for since the last call.
    template <typename Value>
    std::vector<Value> take(const std::vector<Value>& from);

   private:
    std::vector<uint32_t> new_indices_;
    std::vector<uint32_t> gathered_;
  };

  template <typename Value>
  CornerAttribute<Value> extract(const CornerAttribute<Value>& from, Gatherer& values,
                                 std::span<const uint32_t> faces) const;

  const Mesh& whole_;
  Gatherer positions_, materials_;
  std::vector<Gatherer> attributes_;
};

}  // namespace raywright
