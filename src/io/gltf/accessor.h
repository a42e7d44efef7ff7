// Typed arrays in a glTF file's buffers. They are checked when made, and read where they lie.
#pragma once

#include "io/gltf/document.h"
#include "math/vector.h"

namespace raywright::gltf {

class Accessor {
 public:
  /// The accessor that `index` refers to, whose elements must have at least `width` numbers, and be at least
  /// `count`. Any further ones are ignored.
  Accessor(Document& document, const Json& index, size_t width, std::optional<size_t> count = {});
  /// Over numbers that have been unpacked.
  Accessor(std::vector<float> numbers, size_t width);

  size_t size() const { return size_; }
  size_t width() const { return width_; }

  /// One of the numbers of an element. It may be NaN or infinite.
  double raw(size_t element, size_t part = 0) const;
  /// With 0 for those.
  double at(size_t element, size_t part = 0) const;
  Vec3d vector(size_t element, size_t first_part = 0) const {
    return {at(element, first_part), at(element, first_part + 1), at(element, first_part + 2)};
  }

 private:
  struct Component {
    size_t size;
    double (*read)(const char* bytes);
    /// What stands for 1 if it is normalised.
    double one;
  };

  static Component component_of(const Json& type);
  void read_sparse(Document& document, const Json& sparse);

  Component component_;
  bool normalised_ = false;
  size_t size_, width_, stride_;
  /// Without any, all that is not replaced is 0.
  const char* bytes_ = nullptr;
  /// The elements that are replaced, in order, and their new bytes.
  std::vector<std::pair<size_t, const char*>> replaced_;
  std::shared_ptr<const std::vector<float>> unpacked_;
};

}  // namespace raywright::gltf
