// The colours and textures that pbrt's parameters stand for.
#pragma once

#include "io/interchange/importer.h"
#include "io/interchange/spectra.h"
#include "io/pbrt/tokenizer.h"

namespace raywright::pbrt {

using interchange::Importer;

/// Something that is made only if it is used, since it may be named before it is defined.
template <typename Made>
struct Definition {
  Parameters parameters;
  Transform to_world{};
  std::optional<Made> made{};
  bool is_being_made = false;

  /// `depth` counts the things that are being made.
  template <typename Make>
  const Made& get(size_t& depth, const Make& make) {
    if (made) return *made;
    if (std::exchange(is_being_made, true))
      parameters.place.fail(parameters.title() + " is made of itself, in a cycle");
    if (++depth > interchange::kMaxNesting)
      parameters.place.fail("things name one another more deeply than the limit");
    made = parameters.place.naming(make);
    --depth;
    return *made;
  }
};

/// Turns those that are RGB in a colour space into sRGB.
void convert_colors(Parameters& parameters, const Transform& to_srgb);
Transform color_space_named(const std::string& name);

class Values {
 public:
  explicit Values(Importer& importer) : importer_(importer) {}

  void define_texture(const std::string& name, bool is_color, Parameters parameters,
                      const Transform& to_world);

  /// A reflectance or a coefficient.
  Color color(const Parameters& owner, std::string_view name, Color fallback) const;
  /// RGB keeps its value, and any other spectrum has a luminance of 1.
  Color light(const Parameters& owner, std::string_view name, Color fallback = Color::all(1)) const;
  /// Sets a dielectric's index, and its dispersion.
  void read_index(const Parameters& owner, std::string_view name, MaterialValues& material) const;

  Textured<Color> color_texture(const Parameters& owner, std::string_view name, Color fallback);
  Textured<float> number_texture(const Parameters& owner, std::string_view name, float fallback);
  Textured<Color> texture_named(const std::string& name, bool is_color, const Place& place);
  /// With v = 1 at its top.
  TexturePtr image(const Parameter& file, ImageTexture::Encoding encoding, const TextureLayout& layout = {});

  Importer& importer() const { return importer_; }

 private:
  using TextureDefinition = Definition<Textured<Color>>;

  interchange::Spectrum spectrum(const Parameter& parameter) const;

  Importer& importer_;
  /// By whether they are colours, and by name.
  std::map<std::pair<bool, std::string>, TextureDefinition> textures_;
  size_t depth_ = 0;
};

/// A texture of numbers is a grey.
Textured<Color> make_texture(const Parameters& parameters, bool is_color, const Transform& to_world,
                             Values& values);
/// Throws unless pbrt-v4 has that type.
void check_texture_type(const Parameters& parameters);

}  // namespace raywright::pbrt
