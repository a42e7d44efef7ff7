// The colours, textures and materials that a model part defines.
#pragma once

#include <array>

#include "io/plastic.h"
#include "io/threemf/xml.h"

namespace raywright::threemf {

inline constexpr uint32_t kNoId = UINT32_MAX;

/// An entry of a property group for each corner of a triangle.
struct Property {
  uint32_t group = kNoId;
  std::array<uint32_t, 3> entries{};

  bool operator==(const Property&) const = default;
};

struct PropertyGroup {
  enum class Kind : uint8_t { kMaterials, kColors, kCoordinates, kLayers };

  struct Entry {
    Rgba color;
    /// Its own display properties, or else its group's.
    uint32_t display = kNoId;
  };

  Kind kind;
  /// Of materials, which include composites, and of colours. Only materials have names.
  std::vector<Entry> entries{};
  std::vector<std::string> names{};

  /// Of coordinates.
  std::vector<Vec2f> uvs{};
  uint32_t texture = kNoId, display = kNoId;

  /// Of layers, from the bottom up: their groups, whether each multiplies those below, and for each entry,
  /// the entry of each layer's group. Missing ones are 0.
  std::vector<uint32_t> layers{};
  std::vector<bool> multiplies{};
  std::vector<std::vector<uint32_t>> stacks{};

  size_t size() const { return entries.size() + uvs.size() + stacks.size(); }
};

struct TextureSource {
  std::string part;
  TextureLayout layout;
  /// Along u and v, whether there is nothing outside 0..1.
  std::array<bool, 2> is_cut_off;
};

/// How a material reflects light. Its colour multiplies that of the entry that it goes with.
struct Display {
  std::vector<MaterialValues> values{};
  /// Textures.
  uint32_t metallic = kNoId, roughness = kNoId, specular = kNoId, glossiness = kNoId;
};

/// By id.
struct Resources {
  std::map<uint32_t, PropertyGroup> groups;
  std::map<uint32_t, TextureSource> textures;
  std::map<uint32_t, Display> displays;
};

/// Takes any child of <resources> but an object. `unit` is the model's, in metres.
Children read_resource(const Element& element, double unit, Resources& resources);

}  // namespace raywright::threemf
