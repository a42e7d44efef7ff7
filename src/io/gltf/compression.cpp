#include "io/gltf/compression.h"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include "base/words.h"

namespace raywright::gltf {
namespace {

constexpr bool kHasMeshoptimizer1 = MESHOPTIMIZER_VERSION >= 1000;

[[noreturn]] void refuse_for_want_of_meshoptimizer(const Json& place) {
  place.fail("needs meshoptimizer 1.0, and this build has an older one; docs/install.md says how to get it");
}

void undo_filter(const Json& filter, std::string& bytes, size_t count, size_t stride) {
  const std::string_view name = filter.text("NONE");
  if (name == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (name == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (name == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else if (name == "COLOR" && (stride == 4 || stride == 8)) {
#if MESHOPTIMIZER_VERSION >= 1000
    meshopt_decodeFilterColor(bytes.data(), count, stride);
#else
    refuse_for_want_of_meshoptimizer(filter);
#endif
  } else if (name != "NONE") {
    filter.fail("is unknown, or does not fit the stride");
  }
}

Accessor unpack_attribute(draco::PointAttribute& attribute, bool normalised, uint32_t points,
                          const Json& extension) {
  const size_t width = attribute.num_components();
  if (width == 0 || width > 4) extension.fail("is damaged: an attribute has no type that glTF has");
  attribute.set_normalized(normalised);
  std::vector<float> numbers(points * width);
  for (uint32_t point = 0; point < points; ++point) {
    const draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(point));
    if (value.value() >= attribute.size() || !attribute.ConvertValue(value, &numbers[point * width]))
      extension.fail("is damaged: an attribute cannot be read");
  }
  return {std::move(numbers), width};
}

}  // namespace

std::string unpack_meshopt(const Json& extension, std::string_view packed) {
  const bool is_version_1 = packed.starts_with('\xa1');
  if (is_version_1 && !kHasMeshoptimizer1) refuse_for_want_of_meshoptimizer(extension);
  // The codecs spend at least two bits on 16 bytes; version 1 of that for attributes, on 256.
  const size_t greatest_ratio = is_version_1 ? 1024 : 64;
  const size_t count = extension["count"].whole(), stride = extension["byteStride"].whole();
  const std::string_view mode = extension["mode"].text();
  const bool holds_indices = stride == 2 || stride == 4;
  auto* decode = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES" && holds_indices && count % 3 == 0) {
    decode = meshopt_decodeIndexBuffer;
  } else if (mode == "INDICES" && holds_indices) {
    decode = meshopt_decodeIndexSequence;
  } else if (mode != "ATTRIBUTES" || stride == 0 || stride > 256 || stride % 4 != 0) {
    extension["mode"].fail("is unknown, or does not fit the stride and count");
  }
  if (count * stride > greatest_ratio * packed.size()) extension.fail("is truncated");

  std::string bytes(count * stride, 0);
  if (decode(bytes.data(), count, stride, reinterpret_cast<const uint8_t*>(packed.data()), packed.size()) !=
      0)
    extension.fail("is damaged: it cannot be unpacked");
  undo_filter(extension["filter"], bytes, count, stride);
  return bytes;
}

DracoMesh unpack_draco(Document& document, const Json& primitive, std::span<const std::string> attributes) {
  const Json extension = primitive.extension("KHR_draco_mesh_compression");
  const std::string_view packed = document.view(extension["bufferView"]);
  draco::DecoderBuffer buffer;
  buffer.Init(packed.data(), packed.size());
  draco::Mesh mesh;
  try {
    const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh);
    if (!status.ok()) extension.fail("is damaged: Draco says " + quote(status.error_msg_string()));
  } catch (const std::length_error&) {
    extension.fail("is damaged: its sizes are impossible");
  } catch (const std::bad_alloc&) {
    extension.fail("is damaged, or too large for the memory");
  }

  DracoMesh result;
  result.corners.reserve(3 * size_t{mesh.num_faces()});
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& point : mesh.face(face)) {
      if (point.value() >= mesh.num_points()) extension.fail("is damaged: an index is out of range");
      result.corners.push_back(point.value());
    }
  }
  for (const std::string& name : attributes) {
    const Json id = extension["attributes"][name];
    if (!id) continue;
    const int number = mesh.GetAttributeIdByUniqueId(static_cast<uint32_t>(id.whole()));
    if (number < 0) id.fail("is not in the compressed mesh");
    const bool normalised = primitive["attributes"][name].follow("accessors")["normalized"].flag();
    result.attributes.emplace(
        name, unpack_attribute(*mesh.attribute(number), normalised, mesh.num_points(), extension));
  }
  return result;
}

}  // namespace raywright::gltf
