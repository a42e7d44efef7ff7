// Writing 3MF files, and seeing what came of them.
#pragma once

#include <fmt/format.h>

#include "io/model_test.h"
#include "scene/contents.h"
#include "scene/inventory.h"
#include "scene/placement.h"
#include "scene/statistics.h"
#include "support/zip.h"

namespace raywright {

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
    for (const Material* material : materials_in_use(scene)) colors.push_back(material->color.value);
    return colors;
  }
};

}  // namespace raywright
