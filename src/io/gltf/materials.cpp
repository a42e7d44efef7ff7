#include "io/gltf/materials.h"

#include <algorithm>

namespace raywright::gltf {
namespace {

using Channel = ImageTexture::Channel;

constexpr double kGreatestFactor = 1e9;
/// An index of refraction at which the gloss is all of the specular colour. glTF writes it as 0.
constexpr float kMirrorIor = 1000;

float factor_of(const Json& number, double fallback, double greatest = 1) {
  return static_cast<float>(std::clamp(number.number(fallback), 0.0, greatest));
}

class MaterialReader {
 public:
  MaterialReader(Document& document, Textures& textures, Json source)
      : document_(document), textures_(textures), source_(std::move(source)) {}

  BoundMaterial read(std::vector<size_t> uv_sets = {}) {
    uv_sets_ = std::move(uv_sets);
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
      read_anisotropy();
      read_layers();
      read_iridescence();
      read_volume();
      read_emission();
    }
    material_.one_sided = !source_["doubleSided"].flag() && !material_.refracts();
    material_.two_sided_emission = !material_.one_sided || material_.is_unlit;
    return {owned_, uv_sets_, needs_tangents_};
  }

 private:
  /// `use` is called once images are decoded, and gets null if this one cannot be had.
  void request(const Json& info, Channel channel, const std::function<void(Material&, TexturePtr)>& use) {
    if (!info) return;
    const size_t set = info.extension("KHR_texture_transform")["texCoord"].whole(info["texCoord"].whole(0));
    if (std::ranges::count(uv_sets_, set) == 0) {
      if (uv_sets_.size() == 2) return document_.leave_out("maps on a third set of texture coordinates");
      uv_sets_.push_back(set);
    }
    TextureLayout layout = layout_of(info);
    layout.second_uvs = set != uv_sets_.front();
    textures_.request(info, [=, material = owned_](const MipMapPtr& image) {
      use(*material, image_texture(image, layout, channel));
    });
  }

  /// Some factors are usually 1 and leave all to their map. Alone, they would make a surface all glow or
  /// mirror, so they have a value `without` it.
  template <typename T>
  void map(const Json& info, Input<T>& input, Channel channel = Channel::kAll,
           std::optional<std::type_identity_t<T>> without = {}) {
    request(info, channel, [&input, without](Material& material, TexturePtr texture) {
      if (!texture && without) input.value = *without;
      material.textures.attach(input, std::move(texture));
    });
  }

  void read_color(const Json& factor, const Json& texture) {
    material_.color = color_of(factor, 1);
    material_.alpha = factor_of(factor.item(3), 1);
    map(texture, material_.color);
    if (material_.uses_alpha) map(texture, material_.alpha, Channel::kAlpha);
  }

  void read_normal_maps() {
    const Json normal = source_["normalTexture"];
    const Json coat = source_.extension("KHR_materials_clearcoat")["clearcoatNormalTexture"];
    needs_tangents_ = normal || coat || source_.extension("KHR_materials_anisotropy");
    map(normal, material_.normal_map);
    map(coat, pbr_.clear_coat_normal_map);
    material_.normal_map = static_cast<float>(
        std::clamp((normal ? normal : coat)["scale"].number(1), -kGreatestFactor, kGreatestFactor));
  }

  void read_base() {
    if (const Json old = source_.extension("KHR_materials_pbrSpecularGlossiness")) return read_glossy(old);
    const Json base = source_["pbrMetallicRoughness"];
    read_color(base["baseColorFactor"], base["baseColorTexture"]);
    pbr_.base.metallic = factor_of(base["metallicFactor"], 1);
    pbr_.base.roughness = factor_of(base["roughnessFactor"], 1);
    map(base["metallicRoughnessTexture"], pbr_.base.metallic, Channel::kBlue, 0);
    map(base["metallicRoughnessTexture"], pbr_.base.roughness, Channel::kGreen);

    const float ior = factor_of(source_.extension("KHR_materials_ior")["ior"], 1.5, kMirrorIor);
    material_.ior = ior == 0 ? kMirrorIor : std::max(ior, 1.0F);
    const Json specular = source_.extension("KHR_materials_specular");
    pbr_.base.specular = factor_of(specular["specularFactor"], 1);
    pbr_.base.specular_color = color_of(specular["specularColorFactor"], 1, kGreatestFactor);
    map(specular["specularTexture"], pbr_.base.specular, Channel::kAlpha);
    map(specular["specularColorTexture"], pbr_.base.specular_color);
  }

  /// The specular-glossiness model is a diffuse base under gloss of any colour, so no metal need be guessed.
  void read_glossy(const Json& glossy) {
    read_color(glossy["diffuseFactor"], glossy["diffuseTexture"]);
    material_.ior = kMirrorIor;
    pbr_.base.specular_color = color_of(glossy["specularFactor"], 1);
    const float glossiness = factor_of(glossy["glossinessFactor"], 1);
    const Json texture = glossy["specularGlossinessTexture"];
    pbr_.base.roughness = texture ? 1 : 1 - glossiness;
    request(texture, Channel::kAll, [&base = pbr_.base](Material& material, TexturePtr map) {
      if (!map) material.ior = MaterialValues().ior;
      material.textures.attach(base.specular_color, std::move(map));
    });
    request(texture, Channel::kAlpha,
            [&base = pbr_.base, glossiness](Material& material, const TexturePtr& map) {
              if (map) base.roughness = material.textures.add(mixture({1}, {1 - glossiness}, {1, map}));
            });
  }

  void read_anisotropy() {
    const Json anisotropy = source_.extension("KHR_materials_anisotropy");
    pbr_.anisotropy = factor_of(anisotropy["anisotropyStrength"], 0);
    if (pbr_.anisotropy == 0) return;
    material_.anisotropy_rotation =
        static_cast<float>(std::fmod(anisotropy["anisotropyRotation"].number(0) / radians(1), 360));
    map(anisotropy["anisotropyTexture"], material_.anisotropy_map);
    map(anisotropy["anisotropyTexture"], pbr_.anisotropy, Channel::kBlue);
    if (uv_sets_.empty()) uv_sets_.push_back(0);
  }

  void read_iridescence() {
    const Json film = source_.extension("KHR_materials_iridescence");
    pbr_.iridescence = factor_of(film["iridescenceFactor"], 0);
    pbr_.iridescence_ior = std::max(factor_of(film["iridescenceIor"], 1.3, kMirrorIor), 1.0F);
    map(film["iridescenceTexture"], pbr_.iridescence, Channel::kRed);
    const float from = factor_of(film["iridescenceThicknessMinimum"], 100, kGreatestFactor);
    const float to = factor_of(film["iridescenceThicknessMaximum"], 400, kGreatestFactor);
    pbr_.iridescence_thickness = to;
    request(film["iridescenceThicknessTexture"], Channel::kGreen,
            [&thickness = pbr_.iridescence_thickness, from, to](Material& material, const TexturePtr& map) {
              // A texture gives at most 1.
              const float most = std::max({from, to, 1.0F});
              if (map)
                thickness = material.textures.add(
                    Textured<float>{most, mixture({from / most}, {to / most}, {1, map}).texture});
            });
  }

  void read_layers() {
    const Json sheen = source_.extension("KHR_materials_sheen");
    pbr_.sheen = color_of(sheen["sheenColorFactor"], 0);
    pbr_.sheen_roughness = factor_of(sheen["sheenRoughnessFactor"], 0);
    map(sheen["sheenColorTexture"], pbr_.sheen);
    map(sheen["sheenRoughnessTexture"], pbr_.sheen_roughness, Channel::kAlpha);

    const Json coat = source_.extension("KHR_materials_clearcoat");
    pbr_.clear_coat = factor_of(coat["clearcoatFactor"], 0);
    pbr_.clear_coat_roughness = factor_of(coat["clearcoatRoughnessFactor"], 0);
    map(coat["clearcoatTexture"], pbr_.clear_coat, Channel::kRed);
    map(coat["clearcoatRoughnessTexture"], pbr_.clear_coat_roughness, Channel::kGreen);
  }

  /// A thickness says only that there is an inside: rays find how thick that is.
  void read_volume() {
    const Json transmission = source_.extension("KHR_materials_transmission");
    pbr_.transmission = factor_of(transmission["transmissionFactor"], 0);
    map(transmission["transmissionTexture"], pbr_.transmission, Channel::kRed);

    const Json diffuse = source_.extension("KHR_materials_diffuse_transmission");
    pbr_.diffuse_transmission = factor_of(diffuse["diffuseTransmissionFactor"], 0);
    pbr_.diffuse_transmission_color = color_of(diffuse["diffuseTransmissionColorFactor"], 1);
    map(diffuse["diffuseTransmissionTexture"], pbr_.diffuse_transmission, Channel::kAlpha);
    map(diffuse["diffuseTransmissionColorTexture"], pbr_.diffuse_transmission_color);

    material_.dispersion =
        factor_of(source_.extension("KHR_materials_dispersion")["dispersion"], 0, kGreatestFactor);
    const Json volume = source_.extension("KHR_materials_volume");
    pbr_.solid = volume["thicknessFactor"].number(0) > 0;
    const double distance = volume["attenuationDistance"].number(0);
    if (!pbr_.solid || distance <= 0) return;
    const Color left = color_of(volume["attenuationColor"], 1);
    for (int i = 0; i < 3; ++i) {
      material_.interior.absorption[i] =
          static_cast<float>(std::min(-std::log(std::max(left[i], 1e-6F)) / distance, kGreatestFactor));
    }
  }

  void read_emission() {
    const Json strength = source_.extension("KHR_materials_emissive_strength")["emissiveStrength"];
    material_.emission =
        color_of(source_["emissiveFactor"], 0, kGreatestFactor) * factor_of(strength, 1, kGreatestFactor);
    if (material_.emits()) map(source_["emissiveTexture"], material_.emission, Channel::kAll, Color{});
  }

  /// Its colour still gives its alpha, and guides the denoiser.
  void read_unlit() {
    const Json base = source_["pbrMetallicRoughness"];
    material_.bsdf = Mirror{};
    material_.is_unlit = true;
    read_color(base["baseColorFactor"], base["baseColorTexture"]);
    material_.emission = material_.color.value;
    map(base["baseColorTexture"], material_.emission);
  }

  Document& document_;
  Textures& textures_;
  Json source_;
  std::shared_ptr<Material> owned_ = std::make_shared<Material>();
  Material& material_ = *owned_;
  /// Unless it turns out to be unlit.
  Pbr& pbr_ = material_.bsdf.emplace<Pbr>();
  std::vector<size_t> uv_sets_;
  bool needs_tangents_ = false;
};

}  // namespace

Color color_of(const Json& numbers, double fallback, double greatest) {
  const auto [red, green, blue] = numbers.numbers<3>({fallback, fallback, fallback});
  return to_float(min(max(Vec3d{red, green, blue}, Vec3d{}), Vec3d::all(greatest)));
}

const BoundMaterial& Materials::of(const Json& primitive) {
  Json index = primitive["material"];
  for (const Json& mapping : primitive.extension("KHR_materials_variants")["mappings"].items()) {
    const auto is_chosen = [&](const Json& number) { return variant && number.whole() == *variant; };
    if (std::ranges::any_of(mapping["variants"].items(), is_chosen)) index = mapping["material"];
  }
  if (!index) return none_;
  const Json source = index.follow("materials");
  BoundMaterial& finish = known_[index.whole()];
  if (!finish.material) finish = MaterialReader(document_, textures_, source).read();
  return finish;
}

std::pair<MaterialPtr, MaterialPtr> Materials::read_again(size_t index) {
  const auto known = known_.find(index);
  if (known == known_.end()) return {};
  BoundMaterial& bound = known->second;
  const MaterialPtr earlier = bound.material;
  bound = MaterialReader(document_, textures_, document_.root()["materials"].item(index)).read(bound.uv_sets);
  return {earlier, bound.material};
}

}  // namespace raywright::gltf
