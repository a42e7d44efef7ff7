// The colours and textures that Mitsuba's parameters stand for.
#pragma once

#include "io/mitsuba/document.h"

namespace raywright::mitsuba {

class Values {
 public:
  enum class Use : uint8_t { kReflectance, kLight, kNumber };

  explicit Values(Document& document) : document(document), importer(document.importer()) {}

  Textured<Color> color_texture(const Plugin& owner, std::string_view name, Color fallback,
                                Use use = Use::kReflectance);
  /// Of a colour, its luminance.
  Textured<float> number_texture(const Plugin& owner, std::string_view name, float fallback);
  /// For what cannot vary over a surface here.
  Color color(const Plugin& owner, std::string_view name, Color fallback, Use use = Use::kReflectance);
  /// A texture or a spectrum.
  Textured<Color> texture_of(const Plugin& plugin, Use use = Use::kReflectance);
  static Textured<float> luminance_of(const Textured<Color>& color);

  /// Whether a texture has asked for a mesh's own colours since the last call.
  bool take_use_of_vertex_colors() { return std::exchange(uses_vertex_colors_, false); }

  Document& document;
  Importer& importer;

 private:
  struct Made {
    Textured<Color> texture;
    bool uses_vertex_colors = false;
  };

  Color plain_color(const Parameter& parameter, bool is_old, Use use) const;
  Textured<Color> make_texture(const Plugin& own, Use use);
  Color make_spectrum(const Plugin& own, Use use);
  Textured<Color> bitmap(const Plugin& own);

  std::array<std::map<const Plugin*, Made>, 3> textures_;
  bool uses_vertex_colors_ = false;
};

}  // namespace raywright::mitsuba
