// Writing 3MF files, and seeing what came of them.
#pragma once

#include <fmt/format.h>
#include <libdeflate.h>

#include <map>

#include "load/model_test.h"
#include "scene/contents.h"
#include "scene/inventory.h"
#include "scene/placement.h"
#include "scene/statistics.h"

namespace raywright {

using PackageParts = std::map<std::string, std::string>;

struct ZipStyle {
  /// Whether sizes are kept in ZIP64 fields, as slicers keep them.
  bool is_wide = false;
  /// What the archive says of the size of each part, if not the truth.
  std::optional<uint64_t> claimed_size{};
};

inline std::string zipped(const PackageParts& parts, ZipStyle style = {}) {
  const auto two = [](size_t value) { return bytes_of(static_cast<uint16_t>(value)); };
  const auto four = [](size_t value) { return bytes_of(static_cast<uint32_t>(value)); };
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  std::string body;
  std::string directory;
  for (const auto& [name, text] : parts) {
    std::string packed(libdeflate_deflate_compress_bound(compressor.get(), text.size()), 0);
    packed.resize(libdeflate_deflate_compress(compressor.get(), text.data(), text.size(), packed.data(),
                                              packed.size()));
    const uint64_t size = style.claimed_size.value_or(text.size());
    const std::string extra =
        style.is_wide ? two(1) + two(16) + bytes_of(size) + bytes_of<uint64_t>(packed.size()) : "";
    const std::string entry = two(45) + two(0) + two(8) + four(0) +
                              four(libdeflate_crc32(0, text.data(), text.size())) +
                              four(style.is_wide ? UINT32_MAX : packed.size()) +
                              four(style.is_wide ? UINT32_MAX : size) + two(name.size()) + two(extra.size());
    directory +=
        fmt::format("PK\1\2{}{}{}{}{}{}", two(45), entry, std::string(10, 0), four(body.size()), name, extra);
    body += fmt::format("PK\3\4{}{}{}{}", entry, name, extra, packed);
  }
  return body + directory + "PK\5\6" + four(0) + two(parts.size()) + two(parts.size()) +
         four(directory.size()) + four(body.size()) + two(0);
}

/// A mesh of cubes, each of the given side and with its lowest corner at the given place. `on_top` holds
/// attributes for the first triangle, which is (0, 0, side), (side, 0, side), (side, side, side) from there.
inline std::string cubes_xml(const std::vector<std::pair<Vec3d, double>>& cubes,
                             const std::string& on_top = "") {
  constexpr std::array<std::array<int, 4>, 6> kFaces{
      {{4, 5, 7, 6}, {0, 2, 3, 1}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}};
  std::string vertices;
  std::string triangles;
  int first = 0;
  for (const auto& [corner, side] : cubes) {
    for (int i = 0; i < 8; ++i) {
      vertices += fmt::format(R"(<vertex x="{}" y="{}" z="{}"/>)", corner.x + side * (i & 1),
                              corner.y + side * (i >> 1 & 1), corner.z + side * (i >> 2));
    }
    for (const auto& face : kFaces) {
      for (const int i : {1, 2}) {
        triangles += fmt::format(R"(<triangle v1="{}" v2="{}" v3="{}" {}/>)", first + face[0],
                                 first + face[i], first + face[i + 1], triangles.empty() ? on_top : "");
      }
    }
    first += 8;
  }
  return "<mesh><vertices>" + vertices + "</vertices>\n<triangles>" + triangles + "</triangles></mesh>";
}

inline std::string cube_object(const std::string& attributes = R"(id="1")", const std::string& on_top = "") {
  return "<object " + attributes + ">" + cubes_xml({{{}, 2}}, on_top) + "</object>";
}

inline std::string model_xml(const std::string& resources,
                             const std::string& build = R"(<item objectid="1"/>)",
                             const std::string& attributes = "") {
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<model " + attributes + "><resources>" + resources +
         "</resources><build>" + build + "</build></model>";
}

class ThreeMfTest : public ModelTest {
 protected:
  static std::string package(const std::string& model, PackageParts others = {}) {
    others["3D/3dmodel.model"] = model;
    return zipped(others);
  }

  Scene open(const std::string& model, const PackageParts& others = {}) {
    return load("a.3mf", package(model, others));
  }

  std::string refusal_of(const std::string& model, const PackageParts& others = {}) {
    return refusal("a.3mf", package(model, others));
  }

  /// The first shape, which must be a mesh.
  static Mesh first_mesh(const Scene& scene) {
    std::vector<MeshPtr> meshes;
    for_each_placement(*scene.root, [&](const Placement& placement) {
      meshes.push_back(std::get<MeshPtr>(*placement.shape));
    });
    return *meshes.at(0);
  }

  static std::vector<Color> colors_in_use(const Scene& scene) {
    std::vector<Color> colors;
    for (const Material* material : materials_in_use(scene)) colors.push_back(material->color);
    return colors;
  }
};

}  // namespace raywright
