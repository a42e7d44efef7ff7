#include "io/gltf/primitive.h"

#include <fmt/format.h>

#include "io/gltf/compression.h"
#include "scene/model_limits.h"

namespace raywright::gltf {
namespace {

/// Those between are lines.
constexpr size_t kPointMode = 0, kListMode = 4, kStripMode = 5, kFanMode = 6;

size_t mode_of(const Json& primitive) {
  const size_t mode = primitive["mode"].whole(kListMode);
  if (mode > kFanMode) primitive["mode"].fail("must be from 0 to 6");
  return mode;
}

size_t declared_indices(const Json& primitive) {
  const Json positions = primitive["attributes"]["POSITION"], indices = primitive["indices"];
  return positions ? (indices ? indices : positions).follow("accessors")["count"].whole() : 0;
}

}  // namespace

size_t declared_triangles(const Json& primitive) {
  const size_t mode = mode_of(primitive);
  if (mode < kListMode) return 0;
  return mode == kListMode ? declared_indices(primitive) / 3
                           : std::max<size_t>(declared_indices(primitive), 2) - 2;
}

size_t declared_points(const Json& primitive) {
  return mode_of(primitive) == kPointMode ? declared_indices(primitive) : 0;
}

Primitive::Primitive(Document& document, Json source, std::vector<std::string> attributes)
    : document_(document), source_(std::move(source)) {
  if (const Json draco = source_.extension("KHR_draco_mesh_compression")) {
    attributes.emplace_back("POSITION");
    DracoMesh mesh = unpack_draco(document, source_, attributes);
    unpacked_ = std::move(mesh.attributes);
    corners_ = std::move(mesh.corners);
    if (!unpacked_.contains("POSITION")) draco.fail("has no positions");
    positions_ = attribute("POSITION", 3);
  } else {
    positions_.emplace(document, source_["attributes"]["POSITION"], 3);
    check_limit(positions_->size(), kMaxVertices, "vertices");
    read_corners();
  }
}

std::optional<Accessor> Primitive::attribute(const std::string& name, size_t width) const {
  const Json index = source_["attributes"][name];
  if (!index) return std::nullopt;
  const auto found = unpacked_.find(name);
  if (found == unpacked_.end()) return Accessor(document_, index, width, positions_->size());
  if (found->second.width() < width) index.fail("has too few numbers in the compressed mesh");
  return found->second;
}

void Primitive::read_corners() {
  std::optional<Accessor> indices;
  if (source_["indices"]) indices.emplace(document_, source_["indices"], 1);
  const auto vertex = [&](size_t i) {
    const double index = indices ? indices->raw(i) : static_cast<double>(i);
    if (!(index >= 0 && index < static_cast<double>(positions_->size()))) {
      source_.fail(fmt::format("has the vertex index {}, which is out of range: there are {} vertices", index,
                               positions_->size()));
    }
    return static_cast<uint32_t>(index);
  };

  for (size_t i = 0, points = declared_points(source_); i < points; ++i) corners_.push_back(vertex(i));
  const size_t mode = mode_of(source_), count = declared_triangles(source_);
  corners_.reserve(3 * count);
  for (size_t i = 0; i < count; ++i) {
    std::array<size_t, 3> places{3 * i, 3 * i + 1, 3 * i + 2};
    if (mode == kStripMode) places = {i, i + 1 + i % 2, i + 2 - i % 2};
    if (mode == kFanMode) places = {i + 1, i + 2, 0};
    const uint32_t a = vertex(places[0]), b = vertex(places[1]), c = vertex(places[2]);
    // Strips are joined by repeating vertices.
    if (mode == kListMode || (a != b && b != c && c != a)) corners_.insert(corners_.end(), {a, b, c});
  }
}

}  // namespace raywright::gltf
