#include "io/gltf/accessor.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/bytes.h"
#include "scene/model_limits.h"

namespace raywright::gltf {
namespace {

template <typename T>
double read_component(const char* bytes) {
  return number_at<T>(bytes);
}

double read_native_float(const char* bytes) {
  return number_at<float>(bytes, std::endian::native);
}

size_t width_of(const Json& type) {
  constexpr std::array<std::pair<std::string_view, size_t>, 5> kWidths{
      {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}}};
  for (const auto& [name, width] : kWidths) {
    if (type.text() == name) return width;
  }
  type.fail("must be SCALAR, VEC2, VEC3, VEC4 or MAT4");
}

/// The first of `count` elements, all of which lie within the buffer view of `source`.
const char* first_element(Document& document, const Json& source, size_t count, size_t size, size_t stride) {
  const std::string_view bytes = document.view(source["bufferView"]);
  const size_t offset = source["byteOffset"].whole(0);
  if (const size_t end = offset + (count == 0 ? 0 : (count - 1) * stride + size); end > bytes.size()) {
    source.fail(fmt::format("is truncated: its {} elements need {} bytes, and its buffer view has {}", count,
                            end, bytes.size()));
  }
  return bytes.data() + offset;
}

}  // namespace

Accessor::Accessor(Document& document, const Json& index, size_t width, std::optional<size_t> count) {
  constexpr size_t kWidestStride = 4096;
  const Json accessor = index.follow("accessors");
  component_ = component_of(accessor["componentType"]);
  normalised_ = accessor["normalized"].flag() && component_.one != 1;
  size_ = accessor["count"].whole();
  width_ = width_of(accessor["type"]);
  stride_ = width_ * component_.size;
  if (width_ < width) index.fail(fmt::format("has elements of {} numbers, and needs {}", width_, width));
  if (size_ < count.value_or(0)) index.fail(fmt::format("has {} elements, and needs {}", size_, *count));

  if (const Json view = accessor["bufferView"]) {
    const size_t element_size = stride_;
    const Json stride = view.follow("bufferViews")["byteStride"];
    if (stride.whole(0) != 0) stride_ = stride.whole();
    if (stride_ < element_size || stride_ > kWidestStride) stride.fail("does not fit the elements");
    bytes_ = first_element(document, accessor, size_, element_size, stride_);
  } else if (!count && size_ > kMaxUnstoredElements) {
    accessor.fail(fmt::format("has no buffer view, and more elements than the limit of {} for that",
                              kMaxUnstoredElements));
  }
  if (const Json sparse = accessor["sparse"]) read_sparse(document, sparse);
  size_ = count.value_or(size_);
}

Accessor::Accessor(std::vector<float> numbers, size_t width)
    : component_{sizeof(float), read_native_float, 1},
      size_(numbers.size() / width),
      width_(width),
      stride_(width * sizeof(float)),
      unpacked_(std::make_shared<const std::vector<float>>(std::move(numbers))) {
  bytes_ = reinterpret_cast<const char*>(unpacked_->data());
}

double Accessor::raw(size_t element, size_t part) const {
  const char* bytes = bytes_ == nullptr ? nullptr : bytes_ + element * stride_;
  if (!replaced_.empty()) {
    const auto found =
        std::ranges::lower_bound(replaced_, element, {}, [](auto entry) { return entry.first; });
    if (found != replaced_.end() && found->first == element) bytes = found->second;
  }
  if (bytes == nullptr) return 0;
  const double value = component_.read(bytes + part * component_.size);
  return normalised_ ? std::max(value / component_.one, -1.0) : value;
}

double Accessor::at(size_t element, size_t part) const {
  const double value = raw(element, part);
  return std::isfinite(value) ? value : 0;
}

Accessor::Component Accessor::component_of(const Json& type) {
  switch (type.whole()) {
    case 5120: return {1, read_component<int8_t>, INT8_MAX};
    case 5121: return {1, read_component<uint8_t>, UINT8_MAX};
    case 5122: return {2, read_component<int16_t>, INT16_MAX};
    case 5123: return {2, read_component<uint16_t>, UINT16_MAX};
    case 5124: return {4, read_component<int32_t>, INT32_MAX};  // not in the standard, but in some files
    case 5125: return {4, read_component<uint32_t>, UINT32_MAX};
    case 5126: return {4, read_component<float>, 1};
    default: type.fail("is not a type of number that glTF has");
  }
}

void Accessor::read_sparse(Document& document, const Json& sparse) {
  const size_t count = sparse["count"].whole(), size = width_ * component_.size;
  const Component type = component_of(sparse["indices"]["componentType"]);
  const char* indices = first_element(document, sparse["indices"], count, type.size, type.size);
  const char* values = first_element(document, sparse["values"], count, size, size);
  replaced_.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    const double element = type.read(indices + i * type.size);
    if (!(element >= 0 && element < static_cast<double>(size_)))
      sparse.fail(
          fmt::format("has the index {}, which is out of range: there are {} elements", element, size_));
    replaced_.emplace_back(static_cast<size_t>(element), values + i * size);
  }
  std::ranges::sort(replaced_);
}

}  // namespace raywright::gltf
