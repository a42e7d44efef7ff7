#include "io/gltf/materials.h"

#include <algorithm>

namespace raywright::gltf {
namespace {

constexpr double kGreatestFactor = 1e9;

float factor_of(const Json& number, double fallback, double greatest = 1) {
  return static_cast<float>(std::clamp(number.number(fallback), 0.0, greatest));
}

class MaterialReader {
 public:
  MaterialReader(Document& document, Textures& textures, Json source)
      : document_(document), textures_(textures), source_(std::move(source)) {}

  Finish read() {
    material_.kind = Material::Kind::kPbr;
    material_.name = source_["name"].text("");
    const std::string_view mode = source_["alphaMode"].text("OPAQUE");
    if (mode == "MASK") material_.alpha_cutoff = factor_of(source_["alphaCutoff"], 0.5, 2);
    material_.uses_alpha = mode == "BLEND" || material_.alpha_cutoff > 0;

    if (source_.extension("KHR_materials_unlit")) {
      read_unlit();
    } else {
      // Normal maps come first, as they share one set of coordinates.
      read_normal_maps();
      read_base();
      read_layers();
      read_volume();
      read_emission();
    }
    material_.one_sided = !source_["doubleSided"].flag() && !material_.refracts();
    material_.two_sided_emission = !material_.one_sided || material_.kind == Material::Kind::kUnlit;
    return {owned_, uv_sets_};
  }

 private:
  void map(const Json& info, MapSlot slot, std::optional<float> glossiness = {}) {
    if (!info) return;
    const size_t set = info.extension("KHR_texture_transform")["texCoord"].whole(info["texCoord"].whole(0));
    if (std::ranges::count(uv_sets_, set) == 0) {
      if (uv_sets_.size() == 2) return document_.leave_out("maps on a third set of texture coordinates");
      uv_sets_.push_back(set);
    }
    material_.maps[slot].layout = layout_of(info);
    material_.maps[slot].layout.second_uvs = set != uv_sets_.front();
    textures_.request(info, material_, slot, glossiness);
  }

  void read_color(const Json& factor, const Json& texture) {
    material_.color = color_of(factor, 1);
    material_.alpha = factor_of(factor.item(3), 1);
    map(texture, kColorMap);
  }

  void read_normal_maps() {
    const Json normal = source_["normalTexture"];
    const Json coat = source_.extension("KHR_materials_clearcoat")["clearcoatNormalTexture"];
    map(normal, kNormalMap);
    map(coat, kClearCoatNormalMap);
    material_.normal_scale = static_cast<float>(
        std::clamp((normal ? normal : coat)["scale"].number(1), -kGreatestFactor, kGreatestFactor));
  }

  void read_base() {
    if (const Json old = source_.extension("KHR_materials_pbrSpecularGlossiness")) return read_glossy(old);
    const Json base = source_["pbrMetallicRoughness"];
    read_color(base["baseColorFactor"], base["baseColorTexture"]);
    material_.metallic = factor_of(base["metallicFactor"], 1);
    material_.roughness = factor_of(base["roughnessFactor"], 1);
    map(base["metallicRoughnessTexture"], kMetallicMap);
    map(base["metallicRoughnessTexture"], kRoughnessMap);

    const float ior = factor_of(source_.extension("KHR_materials_ior")["ior"], 1.5, kMirrorIor);
    material_.ior = ior == 0 ? kMirrorIor : std::max(ior, 1.0F);
    const Json specular = source_.extension("KHR_materials_specular");
    material_.specular = factor_of(specular["specularFactor"], 1);
    material_.specular_color = color_of(specular["specularColorFactor"], 1, kGreatestFactor);
    map(specular["specularTexture"], kSpecularMap);
    map(specular["specularColorTexture"], kSpecularColorMap);
  }

  /// The specular-glossiness model is a diffuse base under gloss of any colour, so no metal need be guessed.
  void read_glossy(const Json& glossy) {
    read_color(glossy["diffuseFactor"], glossy["diffuseTexture"]);
    material_.ior = kMirrorIor;
    material_.specular_color = color_of(glossy["specularFactor"], 1);
    const float glossiness = factor_of(glossy["glossinessFactor"], 1);
    const Json texture = glossy["specularGlossinessTexture"];
    material_.roughness = texture ? 1 : 1 - glossiness;
    map(texture, kSpecularColorMap);
    map(texture, kRoughnessMap, glossiness);
  }

  void read_layers() {
    const Json sheen = source_.extension("KHR_materials_sheen");
    material_.sheen = color_of(sheen["sheenColorFactor"], 0);
    material_.sheen_roughness = factor_of(sheen["sheenRoughnessFactor"], 0);
    map(sheen["sheenColorTexture"], kSheenMap);
    map(sheen["sheenRoughnessTexture"], kSheenRoughnessMap);

    const Json coat = source_.extension("KHR_materials_clearcoat");
    material_.clear_coat = factor_of(coat["clearcoatFactor"], 0);
    material_.clear_coat_roughness = factor_of(coat["clearcoatRoughnessFactor"], 0);
    map(coat["clearcoatTexture"], kClearCoatMap);
    map(coat["clearcoatRoughnessTexture"], kClearCoatRoughnessMap);
  }

  /// A thickness says only that there is an inside: rays find how thick that is.
  void read_volume() {
    const Json transmission = source_.extension("KHR_materials_transmission");
    material_.transmission = factor_of(transmission["transmissionFactor"], 0);
    map(transmission["transmissionTexture"], kTransmissionMap);

    const Json volume = source_.extension("KHR_materials_volume");
    material_.solid = volume["thicknessFactor"].number(0) > 0;
    const double distance = volume["attenuationDistance"].number(0);
    if (!material_.solid || distance <= 0) return;
    const Color left = color_of(volume["attenuationColor"], 1);
    for (int i = 0; i < 3; ++i) {
      material_.absorption[i] =
          static_cast<float>(std::min(-std::log(std::max(left[i], 1e-6F)) / distance, kGreatestFactor));
    }
  }

  void read_emission() {
    const Json strength = source_.extension("KHR_materials_emissive_strength")["emissiveStrength"];
    material_.emission =
        color_of(source_["emissiveFactor"], 0, kGreatestFactor) * factor_of(strength, 1, kGreatestFactor);
    if (material_.emission != Color{}) map(source_["emissiveTexture"], kEmissionMap);
  }

  /// Its colour still gives its alpha, and guides the denoiser.
  void read_unlit() {
    const Json base = source_["pbrMetallicRoughness"];
    material_.kind = Material::Kind::kUnlit;
    read_color(base["baseColorFactor"], base["baseColorTexture"]);
    material_.emission = material_.color;
    map(base["baseColorTexture"], kEmissionMap);
  }

  Document& document_;
  Textures& textures_;
  Json source_;
  std::shared_ptr<Material> owned_ = std::make_shared<Material>();
  Material& material_ = *owned_;
  std::vector<size_t> uv_sets_;
};

}  // namespace

Color color_of(const Json& numbers, double fallback, double greatest) {
  const auto [red, green, blue] = numbers.numbers<3>({fallback, fallback, fallback});
  return to_float(min(max(Vec3d{red, green, blue}, Vec3d{}), Vec3d::all(greatest)));
}

const Finish& Materials::of(const Json& primitive) {
  const Json index = primitive["material"];
  if (!index) return none_;
  const Json source = index.follow("materials");
  Finish& finish = known_[index.whole()];
  if (!finish.material) finish = MaterialReader(document_, textures_, source).read();
  return finish;
}

}  // namespace raywright::gltf
