// Making glTF files for tests.
#pragma once

#include <nlohmann/json.hpp>

#include "io/model_test.h"
#include "scene/placement.h"

namespace raywright {

/// At first, one node with one triangle, whose positions are accessor 0.
class GltfFile {
 public:
  GltfFile() { add<float>("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}); }

  /// Sets the value at a JSON pointer. Primitive 0 of mesh 0 is "/meshes/0/primitives/0", or "@" for short.
  GltfFile& set(const std::string& place, std::string_view value) {
    return set_value(place, nlohmann::json::parse(value));
  }
  GltfFile& set(const std::string& place, size_t value) { return set_value(place, value); }

  size_t add_view(std::string_view bytes) {
    json_["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}});
    binary += bytes;
    binary.resize((binary.size() + 3) / 4 * 4);
    json_["buffers"][0]["byteLength"] = binary.size();
    return json_["bufferViews"].size() - 1;
  }

  /// Returns the index of the new accessor, which is also that of its view if each so far has one.
  template <typename T>
  size_t add(const std::string& type, const std::vector<T>& numbers, bool normalised = false) {
    std::string bytes;
    for (const T number : numbers) bytes += bytes_of(number);
    const size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    const int code = std::is_floating_point_v<T> ? 5126 : 5118 + 2 * sizeof(T) + std::is_unsigned_v<T>;
    json_["accessors"].push_back({{"bufferView", add_view(bytes)},
                                  {"componentType", code},
                                  {"normalized", normalised},
                                  {"type", type},
                                  {"count", numbers.size() / width}});
    return json_["accessors"].size() - 1;
  }

  /// Adds a texture of one row of pixels.
  void add_texture(const std::vector<Rgba8>& pixels, ImageFormat format = ImageFormat::kPng) {
    Image<Rgba8> image({static_cast<int>(pixels.size()), 1});
    image.pixels = pixels;
    json_["textures"].push_back({{"source", json_["images"].size()}});
    json_["images"].push_back({{"bufferView", add_view(encode_image(image, format))}});
  }

  void animate(size_t animation, size_t node, const std::string& path, const std::string& interpolation,
               const std::vector<float>& times, const std::vector<float>& values) {
    add_channel(animation, {{"node", node}, {"path", path}}, interpolation, times,
                add(path == "weights"    ? "SCALAR"
                    : path == "rotation" ? "VEC4"
                                         : "VEC3",
                    values));
  }

  /// With keys at 0 and 1 seconds, whose values are those of the accessor `output`.
  void animate_pointer(size_t animation, const std::string& pointer, size_t output,
                       const std::string& interpolation = "LINEAR") {
    add_channel(animation,
                {{"path", "pointer"}, {"extensions", {{"KHR_animation_pointer", {{"pointer", pointer}}}}}},
                interpolation, {0, 1}, output);
  }

  std::string text() const { return json_.dump(1); }

  std::string glb() const {
    std::string json = text();
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const std::string body = bytes_of<uint32_t>(json.size()) + "JSON" + json +
                             bytes_of<uint32_t>(binary.size()) + std::string("BIN\0", 4) + binary;
    return "glTF" + bytes_of<uint32_t>(2) + bytes_of<uint32_t>(12 + body.size()) + body;
  }

  std::string binary;

 private:
  void add_channel(size_t animation, const nlohmann::json& target, const std::string& interpolation,
                   const std::vector<float>& times, size_t output) {
    const size_t input = add("SCALAR", times);
    nlohmann::json& entry = json_["animations"][animation];
    entry["channels"].push_back({{"sampler", entry["samplers"].size()}, {"target", target}});
    entry["samplers"].push_back({{"input", input}, {"output", output}, {"interpolation", interpolation}});
  }

  GltfFile& set_value(const std::string& place, nlohmann::json value) {
    json_[nlohmann::json::json_pointer(replaced(place, "@", "/meshes/0/primitives/0"))] = std::move(value);
    return *this;
  }

  nlohmann::json json_ = nlohmann::json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
};

inline std::vector<MeshPtr> meshes_in(const Scene& scene) {
  std::vector<MeshPtr> meshes;
  for_each_placement(*scene.root,
                     [&](const Placement& placed) { meshes.push_back(std::get<MeshPtr>(*placed.shape)); });
  return meshes;
}

/// The corners of all the triangles, in the world.
inline Polygon corners_in(const Scene& scene) {
  Polygon corners;
  for_each_placement(*scene.root, [&](const Placement& placed) {
    const Mesh& mesh = *std::get<MeshPtr>(*placed.shape);
    for (const uint32_t corner : mesh.corners)
      corners.push_back(placed.to_world.point(mesh.positions.at(corner)));
  });
  return corners;
}

inline testing::Matcher<Vec3d> at_point(double x, double y, double z) {
  const auto near = [](double value) { return testing::DoubleNear(value, 1e-6); };
  return testing::FieldsAre(near(x), near(y), near(z));
}

class GltfTest : public ModelTest {
 protected:
  Scene scene() { return load("a.glb", file_.glb()); }
  Mesh mesh() { return *meshes_in(scene()).at(0); }

  /// Gives the triangle this material, and coordinates for its textures.
  Material material(std::string_view json) {
    file_.set("@/attributes/TEXCOORD_0", file_.add<float>("VEC2", {0, 0, 1, 0, 0, 1}));
    file_.set("@/material", 0).set("/materials/0", json);
    return *mesh().materials.at(0);
  }

  GltfFile file_;
};

}  // namespace raywright
