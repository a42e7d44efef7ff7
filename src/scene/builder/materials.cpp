// The constructors of materials and textures. There is one for each kind in AnyBsdf and in AnyTexture.
#include "material/presets.h"
#include "scene/builder/constructor.h"

namespace raywright {
namespace {

void declare_surface(Schema& schema, Material& material) {
  schema.begin_section("Surface");
  schema.input({"emission", "Radiance from the front. Any shape can be a light"}, material.emission,
               kZeroOrMore);
  schema.flag({"two_sided", "Whether the back emits too"}, material.two_sided_emission);
  schema.input({"alpha", "The share of rays that meet the surface; the rest go on as if it were not there"},
               material.alpha, kZeroToOne);
  schema.number({"alpha_cutoff",
                 "Rounds that to none or all. With either key, the alpha of a `color` image multiplies it"},
                material.alpha_cutoff, kZeroToOne);
  schema.texture({"normal_map", "Normals: red along u, green along v"}, material.normal_map);
  schema.number({"normal_scale", "Multiplies their slopes"}, material.normal_map.value);
  schema.texture(
      {"bump", "Heights, whose slopes bend the normals. Nothing moves, and a sharp step does not show"},
      material.bump);
  schema.number({"bump_scale", "Multiplies them, to give the scene's units"}, material.bump.value);
}

/// Lets the alpha of a colour that is a plain image cut holes.
void mask_by_color(Material& material) {
  const TexturePtr color = material.textures[material.color].texture;
  if (!color || !color->image) return;
  const TexturePtr alpha =
      image_texture(color->image, std::get<ImageTexture>(color->node).layout, ImageTexture::Channel::kAlpha);
  material.textures.attach(material.alpha, product(material.textures[material.alpha], {1, alpha}).texture);
}

template <typename Kind>
struct MakeMaterial {
  static constexpr Heading kHeading = Kind::kHeading;
  Material material{{.bsdf = Kind{}}};

  void declare(Schema& schema) {
    schema.keep_textures_in(material.textures);
    std::get<Kind>(material.bsdf).declare(schema, material);
    declare_surface(schema, material);
  }
  MaterialPtr make(const Call& call) {
    material.uses_alpha = call["alpha"] || call["alpha_cutoff"];
    if (material.uses_alpha) mask_by_color(material);
    const size_t bytes = bytes_of(material.textures.all());
    return call.builder.hold(std::move(material), bytes);
  }
};

struct MakeBlend {
  static constexpr Heading kHeading{"blend", "Part of one material, and the rest of another"};
  MaterialPtr first, second;
  Input<float> share = 0.5F;
  TextureSlots textures;

  void declare(Schema& schema) {
    schema.keep_textures_in(textures);
    schema.required().object({"first material", "", 1}, first);
    schema.required().object({"second material", "", 2}, second);
    schema.input({"share", "Of the second"}, share, kZeroToOne);
  }
  MaterialPtr make(const Call& call) const {
    Material material = blend(first, second, textures[share]);
    const size_t bytes = material.parts.size() * (sizeof(BlendPart) + sizeof(Texture));
    return call.builder.hold(std::move(material), bytes);
  }
};

struct MakePreset {
  static constexpr Heading kHeading{"preset", "One of the studio's materials, as `--material` names them"};
  Look look;
  double size = 1;

  void declare(Schema& schema) {
    schema.required().choice({"its name", "", 1}, look.material, preset_names());
    schema.color({"color", "In place of its own"}, look.color, kZeroToOne);
    schema.number({"size", "Of what it is for, which says how deeply glass and wax are tinted"}, size,
                  kPositiveNumber);
  }
  MaterialPtr make(const Call& call) const { return call.builder.hold(preset_material(look, size)); }
};

template <typename Kind>
struct MakeTexture {
  static constexpr Heading kHeading = Kind::kHeading;
  static constexpr bool kHasImage = std::is_same_v<Kind, ImageTexture>;
  Kind node;
  TextureSlots inputs;
  std::filesystem::path file;

  void declare(Schema& schema) {
    schema.keep_textures_in(inputs);
    if (kHasImage)
      schema.required().file(
          {"the file's name", "PNG, JPEG, WebP, BMP, TGA, TIFF or KTX2; or EXR, HDR or PFM", 1}, file);
    node.declare(schema);
  }
  TexturePtr make(const Call& call) {
    const size_t bytes = bytes_of(inputs.all());
    return call.builder.hold(Texture(node, std::move(inputs), kHasImage ? call.builder.image(file) : nullptr),
                             bytes);
  }
};

template <typename... Bsdfs, typename... Textures>
Constructors constructors_for(const std::variant<Bsdfs...>& /*any*/,
                              const std::variant<Textures...>& /*any*/) {
  return {Constructor::of<MakeMaterial<Bsdfs>>("materials")..., Constructor::of<MakeBlend>("materials"),
          Constructor::of<MakePreset>("materials"), Constructor::of<MakeTexture<Textures>>("textures")...};
}

}  // namespace

Constructors material_constructors() {
  return constructors_for(AnyBsdf(), AnyTexture());
}

}  // namespace raywright
