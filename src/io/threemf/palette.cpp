#include "io/threemf/palette.h"

#include <fmt/format.h>

#include <unordered_map>

#include "image/image_file.h"
#include "io/threemf/layers.h"
#include "scene/model_limits.h"

namespace raywright::threemf {
namespace {

using Kind = PropertyGroup::Kind;

/// The colours of a larger group are those of a scan, and go with corners rather than make materials.
constexpr size_t kMostColorMaterials = 256;
constexpr size_t kMaxTexturePixels = size_t{1} << 29;

template <typename Value>
void set_corners(CornerAttribute<Value>& attribute, size_t triangle, const std::array<Value, 3>& values,
                 Value elsewhere, const Mesh& mesh) {
  if (attribute.empty()) attribute = {{elsewhere}, std::vector<uint32_t>(mesh.corners.size())};
  for (size_t i = 0; i < 3; ++i) {
    if (values[i] != attribute.values.back()) attribute.values.push_back(values[i]);
    attribute.indices[3 * triangle + i] = static_cast<uint32_t>(attribute.values.size() - 1);
  }
}

std::array<Vec2f, 3> uvs_of(const PropertyGroup& group, const Property& property) {
  return {group.uvs[property.entries[0]], group.uvs[property.entries[1]], group.uvs[property.entries[2]]};
}

/// In sRGB, in which the format blends them.
std::array<Color, 3> colors_of(const PropertyGroup& group, const Property& property) {
  const auto color = [&](int corner) {
    return linear_to_srgb(group.entries[property.entries[corner]].color.color);
  };
  return {color(0), color(1), color(2)};
}

bool needs_corner_colors(const PropertyGroup& group, const Property& property) {
  if (group.kind != Kind::kColors) return false;
  const std::array<Color, 3> colors = colors_of(group, property);
  return group.size() > kMostColorMaterials || colors[0] != colors[1] || colors[0] != colors[2];
}

}  // namespace

void Palette::apply_materials(Mesh& mesh, const Object& object, size_t first_triangle) {
  if (object.properties.empty() && object.property.group == kNoId) return;
  std::unordered_map<MaterialPtr, uint16_t> slots;
  Appearance appearance;
  for (size_t i = 0; i < mesh.face_count(); ++i) {
    const Property& property = object.property_of(first_triangle + i);
    if (i == 0 || property != object.property_of(first_triangle + i - 1))
      appearance = appearance_of(property, object.property);
    const auto [slot, is_new] = slots.try_emplace(appearance.material, static_cast<uint16_t>(slots.size()));
    if (is_new) mesh.materials.push_back(appearance.material);
    naming_file(part_.place, [&] { check_limit(slots.size(), kMaxMaterials, "materials"); });
    mesh.face_materials.push_back(slot->second);
    if (appearance.colors) set_corners(mesh.colors, i, *appearance.colors, Color::all(1), mesh);
    if (appearance.uvs) set_corners(mesh.uvs, i, *appearance.uvs, Vec2f{}, mesh);
  }
  if (mesh.materials.size() == 1) mesh.face_materials = std::vector<uint16_t>();
  // Among corner colours, a face with no material would be white.
  if (!mesh.colors.empty()) {
    std::ranges::replace(mesh.materials, MaterialPtr{},
                         std::make_shared<const Material>(plastic_of(Material{}.color.value)));
  }
}

MaterialPtr Palette::plain_material(const Property& property) {
  const PropertyGroup* group = group_of(property);
  if (group != nullptr && !group->entries.empty())
    return material_for({{property.group, property.entries[0], false}});
  return appearance_of(property, {}).material;
}

Palette::Appearance Palette::appearance_of(const Property& property, const Property& of_object) {
  const PropertyGroup* group = group_of(property);
  if (group == nullptr) return {};
  if (group->kind == Kind::kLayers) return layered_appearance(*group, property);
  if (needs_corner_colors(*group, property))
    return {.material = material_for({{property.group, kNoId, false}}),
            .colors = colors_of(*group, property)};
  if (group->kind != Kind::kCoordinates)
    return {material_for({{property.group, property.entries[0], false}})};

  if (!texture(group->texture) && property.group != of_object.group)
    return appearance_of(of_object, of_object);
  return {.material = material_for({{property.group, kNoId, false}}), .uvs = uvs_of(*group, property)};
}

Palette::Appearance Palette::layered_appearance(const PropertyGroup& group, const Property& property) {
  Appearance appearance;
  LayerStack stack;
  for (size_t layer = group.layers.size(); layer-- > 0;) {
    Property own{group.layers[layer]};
    for (size_t corner = 0; corner < 3; ++corner) {
      const std::vector<uint32_t>& stack = group.stacks[property.entries[corner]];
      own.entries[corner] = layer < stack.size() ? stack[layer] : 0;
    }
    const PropertyGroup* source = group_of(own);
    if (source == nullptr || source->kind == Kind::kLayers) continue;
    LayerSource layer_source{own.group, own.entries[0], group.multiplies[layer]};
    if (source->kind == Kind::kCoordinates) {
      layer_source.entry = kNoId;
      if (!appearance.uvs) appearance.uvs = uvs_of(*source, own);
      if (appearance.uvs != uvs_of(*source, own)) {
        warn_once("textures that lie under another, with other coordinates, are left out");
        continue;
      }
    } else if (needs_corner_colors(*source, own) && source->entries[own.entries[0]].color.alpha == 1 &&
               std::ranges::all_of(stack, &LayerSource::multiplies)) {
      // Nothing is mixed over these colours, so they can multiply the finished material.
      layer_source.entry = kNoId;
      appearance.colors = colors_of(*source, own);
    }
    stack.insert(stack.begin(), layer_source);
  }
  if (!stack.empty()) appearance.material = material_for(stack);
  return appearance;
}

const PropertyGroup* Palette::group_of(const Property& property) {
  if (property.group == kNoId) return nullptr;
  const auto found = part_.resources.groups.find(property.group);
  if (found != part_.resources.groups.end() && std::ranges::max(property.entries) < found->second.size())
    return &found->second;
  warn_once("some faces name a colour or material that is not defined, and show without it");
  return nullptr;
}

Material Palette::base_material(uint32_t group_id, uint32_t entry) const {
  const PropertyGroup& group = part_.resources.groups.at(group_id);
  const bool has_entry = entry != kNoId;
  Material material{kPrintedPlastic};
  const auto display =
      part_.resources.displays.find(has_entry ? group.entries[entry].display : group.display);
  if (display != part_.resources.displays.end() && !display->second.values.empty()) {
    const std::vector<MaterialValues>& values = display->second.values;
    material = {values[entry < values.size() ? entry : 0]};
  }
  if (has_entry && !material.refracts()) material.color.value *= group.entries[entry].color.color;
  if (entry < group.names.size()) material.name = group.names[entry];
  return material;
}

MaterialPtr Palette::material_for(const LayerStack& stack) {
  MaterialPtr& known = materials_[stack];
  if (known) return known;
  Material material = base_material(stack[0].group, stack[0].entry);
  std::vector<Layer> layers;
  MipMapPtr top;
  TextureLayout layout;
  const PropertyGroup* top_group = nullptr;
  for (const LayerSource& layer_source : stack) {
    const PropertyGroup& group = part_.resources.groups.at(layer_source.group);
    const bool is_first = &layer_source == stack.data();
    if (group.kind == Kind::kCoordinates) {
      const MipMapPtr image = texture(group.texture);
      if (!image) continue;
      const TextureSource& source = part_.resources.textures.at(group.texture);
      top = image;
      layout = source.layout;
      top_group = &group;
      // The tile style "none" works by alpha, which the first layer lacks.
      layers.push_back({{},
                        &std::get<Image<Rgba8>>(image->image()),
                        is_first ? std::array<bool, 2>{} : source.is_cut_off,
                        layer_source.multiplies,
                        is_first});
    } else if (group.kind == Kind::kColors && stack.size() > 1) {
      const Rgba color =
          layer_source.entry == kNoId ? Rgba{Color::all(1)} : group.entries[layer_source.entry].color;
      layers.push_back({.color = color, .multiplies = layer_source.multiplies, .is_opaque = is_first});
    }
  }
  const size_t cost = coat_size(layers).area();
  const bool is_affordable = pixels_ + cost <= kMaxTexturePixels;
  if (top && (!is_affordable || hides_all_below(layers.back()))) {
    if (!is_affordable && layers.size() > 1)
      warn_once("there are too many blends of textures; the rest show their top one alone");
    material = {kPrintedPlastic};
    material.textures.attach(material.color, image_texture(top, layout));
  } else {
    pixels_ += cost;
    coat(material, layers, layout);
  }
  if (top_group != nullptr) add_textured_display(*top_group, layout, material);
  material.has_srgb_tint = std::ranges::any_of(stack, [&](const LayerSource& layer) {
    return layer.entry == kNoId && part_.resources.groups.at(layer.group).kind == Kind::kColors;
  });
  return known = std::make_shared<Material>(std::move(material));
}

void Palette::add_textured_display(const PropertyGroup& group, const TextureLayout& layout,
                                   Material& material) {
  const auto found = part_.resources.displays.find(group.display);
  if (found == part_.resources.displays.end() || found->second.values.empty()) return;
  const Display& display = found->second;
  const Textured<Color> color{display.values[0].color.value, material.textures[material.color].texture};
  material = {display.values[0], material.name};
  material.color = material.textures.add(color);

  using Channel = ImageTexture::Channel;
  const auto map = [&](uint32_t id, Channel channel) {
    return id == kNoId ? nullptr : image_texture(texture(id), layout, channel);
  };
  PbrBase& base = std::get<Pbr>(material.bsdf).base;
  // Each is in red, unless it shares its texture with the other of its pair.
  material.textures.attach(base.roughness, map(display.roughness, Channel::kRed));
  material.textures.attach(
      base.metallic,
      map(display.metallic, display.metallic == display.roughness ? Channel::kGreen : Channel::kRed));
  if (const TexturePtr glossiness =
          map(display.glossiness, display.glossiness == display.specular ? Channel::kAlpha : Channel::kRed))
    base.roughness = material.textures.add(mixture({1}, {base.roughness.value}, {1, glossiness}));
  material.textures.attach(base.specular_color, map(display.specular, Channel::kAll));
}

MipMapPtr Palette::texture(uint32_t id) {
  const auto source = part_.resources.textures.find(id);
  if (source == part_.resources.textures.end()) {
    warn_once("some faces name a texture that is not defined, and show without it");
    return nullptr;
  }
  const std::string& name = source->second.part;
  const auto [entry, is_new] = textures_.try_emplace(part_key(name));
  if (!is_new) return entry->second;
  try {
    if (pixels_ > kMaxTexturePixels)
      throw Error(package_.place(name),
                  fmt::format("the limit of {} pixels in all is passed", kMaxTexturePixels));
    Image<Rgba8> image = decode_image(package_.read(name), package_.place(name));
    pixels_ += image.size.area();
    entry->second = std::make_shared<MipMap>(std::move(image));
  } catch (const Error& error) {
    warn_(fmt::format("{}; this texture is left out", error.what()));
  }
  return entry->second;
}

void Palette::warn_once(const std::string& cause) {
  if (warnings_.insert(cause).second) warn_(part_.place + ": " + cause);
}

}  // namespace raywright::threemf
