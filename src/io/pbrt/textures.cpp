// Each type of pbrt's textures.
#include "base/words.h"
#include "io/interchange/materials.h"
#include "io/pbrt/values.h"

namespace raywright::pbrt {
namespace {

struct TextureMaker {
  const Parameters& own;
  bool is_color;
  const Transform& to_world;
  Values& values;

  Textured<Color> input(std::string_view name, float fallback) const {
    return is_color ? values.color_texture(own, name, Color::all(fallback))
                    : as_grey(values.number_texture(own, name, fallback));
  }

  TextureProjection projection(TextureProjection::Kind kind, Vec3d u = {1, 0, 0}, Vec3d v = {0, 1, 0}) const {
    const Transform to_texture = to_world.inverse();
    const Vec3d origin = to_texture.origin;
    if (!(length(to_texture.x) + length(to_texture.y) + length(to_texture.z) + length(origin) <
          kMaxCoordinate))
      throw Error("its transform flattens space");
    return {kind,
            {to_float(to_texture.transposed(u)), to_float(to_texture.transposed(v)),
             to_float(to_texture.transposed({0, 0, 1}))},
            to_float(Vec3d{dot(origin, u), dot(origin, v), origin.z})};
  }

  /// With all that it gives times `scale`.
  TextureLayout layout(float scale = 1) const {
    using Kind = TextureProjection::Kind;
    const auto kind = static_cast<Kind>(own.choice("mapping", {"uv", "planar", "spherical", "cylindrical"}));
    TextureLayout result{{scale, 0}, {0, scale}};
    if (kind == Kind::kNone) {
      result.u.x *= own.real("uscale", 1);
      result.v.y *= own.real("vscale", 1);
    } else {
      result.projection = kind == Kind::kPlanar
                              ? projection(kind, own.vector("v1", {1, 0, 0}), own.vector("v2", {0, 1, 0}))
                              : projection(kind);
    }
    if (kind <= Kind::kPlanar) result.origin = Vec2f{own.real("udelta", 0), own.real("vdelta", 0)} * scale;
    return result;
  }

  Textured<Color> constant() const { return input("value", 1); }
  Textured<Color> scale() const {
    for (const std::string_view old : {"tex1", "tex2"}) {
      if (const Parameter* found = own.find(old))
        refuse_version_3(found->place, "a 'scale' texture with " + quote(old));
    }
    return tinted(input("tex", 1), as_grey(values.number_texture(own, "scale", 1)));
  }
  Textured<Color> mix() const {
    return color_mixture(input("tex1", 0), input("tex2", 1), values.number_texture(own, "amount", 0.5F),
                         /*extrapolates=*/true);
  }

  Textured<Color> checkerboard() const {
    TextureSlots inputs;
    CheckerTexture node{inputs.add(input("tex1", 1)), inputs.add(input("tex2", 0))};
    node.is_solid = own.integer("dimension", 2, 2, 3) == 3;
    node.layout = node.is_solid ? TextureLayout{.u = {0.5F, 0},
                                                .v = {0, 0.5F},
                                                .projection = projection(TextureProjection::Kind::kPlanar)}
                                : layout(0.5F);
    return {Color::all(1), std::make_shared<Texture>(node, std::move(inputs))};
  }

  Textured<Color> bilerp() const {
    Image<Color> corners({2, 2});
    corners.pixels = {input("v01", 1).value, input("v11", 1).value, input("v00", 0).value,
                      input("v10", 0).value};
    TextureLayout place = layout(0.5F);
    place.origin = place.origin + Vec2f{0.25F, 0.25F};
    place.wrap_u = place.wrap_v = TextureLayout::Wrap::kClamp;
    return {Color::all(1), image_texture(std::make_shared<MipMap>(std::move(corners)), place)};
  }

  static bool is_png(const Parameter& file) { return lower_case(file.word()).ends_with(".png"); }

  /// It keeps the alpha of an EXR, and of a PNG that has three other channels.
  bool has_alpha_for_pbrt(const Parameter& file, const MipMap& picture) const {
    constexpr size_t kColorTypeAt = 25;
    constexpr char kRgba = 6;
    const auto* levels = std::get_if<Image<Rgba8>>(&picture.image());
    if (levels == nullptr || std::ranges::all_of(levels->pixels, [](Rgba8 pixel) { return pixel.a == 255; }))
      return false;
    if (!is_png(file)) return lower_case(file.word()).ends_with(".exr");
    const std::string bytes = values.importer().open(values.importer().find(file.word())).bytes;
    return bytes.size() > kColorTypeAt && bytes[kColorTypeAt] == kRgba;
  }

  Textured<Color> imagemap() const {
    const Parameter& file = own.need("filename");
    TextureLayout place = layout();
    const size_t wrap = own.choice("wrap", {"repeat", "clamp", "black", "octahedralsphere"});
    if (wrap > 1)
      values.importer().approximate(own.place, "the wrap " + quote(own.word("wrap")), "by 'clamp'");
    if (wrap > 0) place.wrap_u = place.wrap_v = TextureLayout::Wrap::kClamp;
    place.nearest = own.word("filter") == "point";
    own.ignore({"maxanisotropy"});
    // Whatever the file says, pbrt takes other pictures than PNG to be sRGB.
    const std::string encoding = lower_case(own.word("encoding", "srgb"));
    const bool is_srgb = encoding == "srgb" || !is_png(file);
    TexturePtr texture =
        values.image(file, is_srgb ? ImageTexture::Encoding::kSrgb : ImageTexture::Encoding::kLinear, place);
    if (!is_color && has_alpha_for_pbrt(file, *texture->image)) {
      // pbrt decodes a PNG's alpha as it does its colours.
      const ImageTexture alpha{.layout = place,
                               .channel = ImageTexture::Channel::kAlpha,
                               .has_srgb_alpha = is_srgb && is_png(file)};
      texture = std::make_shared<Texture>(alpha, TextureSlots(), texture->image);
    } else if (!is_color) {
      texture = interchange::grey_of(texture, Color::all(1.0F / 3));
    }
    if (!is_srgb && encoding.starts_with("gamma ")) {
      const std::vector<double> gamma = interchange::numbers_in(encoding.substr(6));
      if (gamma.size() != 1 || gamma[0] < 0.01 || gamma[0] > 100)
        own.need("encoding").fail("must have one gamma, from 0.01 to 100");
      texture = power({1, texture}, static_cast<float>(gamma[0])).texture;
    }
    const float scale = own.real("scale", 1);
    if (!own.flag("invert", false)) return {Color::all(scale), texture};
    TextureSlots inputs;
    const MixTexture inverse{Color::all(1), Color{}, inputs.add(Textured<float>{scale, texture})};
    if (is_color) values.importer().approximate(own.place, "'invert' on a spectrum texture", "by a grey");
    return {Color::all(1), std::make_shared<Texture>(inverse, std::move(inputs))};
  }

  Textured<Color> noise(float least, float most, double size) const {
    NoiseTexture node{Color::all(least), Color::all(most)};
    node.size =
        static_cast<float>(std::clamp(size * std::cbrt(std::abs(to_world.determinant())), 1e-12, 1e12));
    node.octaves = std::clamp(own.integer("octaves", 8, 0, 1000), 1, 8);
    node.gain = std::clamp(own.real("roughness", 0.5), 0.0F, 1.0F);
    values.importer().approximate(own, "by our own noise");
    return {Color::all(1), std::make_shared<Texture>(node)};
  }
  Textured<Color> fbm() const { return noise(-0.5F, 0.5F, 1); }
  Textured<Color> wrinkled() const { return noise(0.1F, 0.8F, 0.7); }
  Textured<Color> windy() const { return noise(-0.12F, 0.12F, 1); }
  Textured<Color> marble() const { return noise(0.4F, 0.9F, 1 / own.number("scale", 1, kPositiveNumber)); }

  Textured<Color> even_mix(const Textured<Color>& first, const Textured<Color>& second, float share) const {
    values.importer().approximate(own, "by its mean");
    return color_mixture(first, second, {share});
  }
  Textured<Color> dots() const { return even_mix(input("outside", 0), input("inside", 1), 0.19F); }
  Textured<Color> directionmix() const { return even_mix(input("tex1", 0), input("tex2", 1), 0.5F); }
  Textured<Color> ptex() const {
    values.importer().approximate(own, "by a grey");
    return {Color::all(0.5F)};
  }
};

struct TextureType {
  std::string_view name;
  Textured<Color> (TextureMaker::*make)() const;
};

constexpr auto kTextureTypes = std::to_array<TextureType>({{"imagemap", &TextureMaker::imagemap},
                                                           {"constant", &TextureMaker::constant},
                                                           {"scale", &TextureMaker::scale},
                                                           {"mix", &TextureMaker::mix},
                                                           {"checkerboard", &TextureMaker::checkerboard},
                                                           {"bilerp", &TextureMaker::bilerp},
                                                           {"fbm", &TextureMaker::fbm},
                                                           {"wrinkled", &TextureMaker::wrinkled},
                                                           {"windy", &TextureMaker::windy},
                                                           {"marble", &TextureMaker::marble},
                                                           {"dots", &TextureMaker::dots},
                                                           {"directionmix", &TextureMaker::directionmix},
                                                           {"ptex", &TextureMaker::ptex}});

}  // namespace

void check_texture_type(const Parameters& parameters) {
  entry_for(parameters, kTextureTypes);
}

Textured<Color> make_texture(const Parameters& parameters, bool is_color, const Transform& to_world,
                             Values& values) {
  return (TextureMaker{parameters, is_color, to_world, values}.*entry_for(parameters, kTextureTypes).make)();
}

}  // namespace raywright::pbrt
