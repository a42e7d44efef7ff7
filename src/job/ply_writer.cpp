#include "job/ply_writer.h"

#include <fmt/format.h>

#include <bit>

#include "image/levels.h"
#include "image/tone_map.h"

namespace raywright {

std::string encode_lit_ply(const Mesh& mesh) {
  std::string bytes = fmt::format(
      "ply\nformat binary_{}_endian 1.0\ncomment a radiosity solution by Raywright\n"
      "element vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\n"
      "element face {}\nproperty list uchar uint vertex_indices\nend_header\n",
      std::endian::native == std::endian::little ? "little" : "big", mesh.positions.size(),
      mesh.face_count());
  const auto append = [&](auto value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); };
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    append(to_float(mesh.positions[i]));
    const Color shown = linear_to_srgb(pbr_neutral(mesh.colors.values[i]));
    for (int channel = 0; channel < 3; ++channel) append(to_level(shown[channel]));
  }
  for (size_t i = 0; i < mesh.corners.size(); ++i) {
    if (i % 3 == 0) append(uint8_t{3});
    append(mesh.corners[i]);
  }
  return bytes;
}

}  // namespace raywright
