#include "io/step/styles.h"

#include <map>

#include "io/plastic.h"
#include "scene/model_limits.h"

namespace raywright::step {
namespace {

/// In sRGB.
std::optional<Color> color_of(const Entity& entity) {
  // Each has the bits of its index for its red, green and blue.
  constexpr std::array kNames{"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"};
  if (entity.is("COLOUR_RGB")) {
    const Entity own = entity.as("COLOUR_RGB", 1);
    const Vec3d values{own[0].number(), own[1].number(), own[2].number()};
    return to_float(min(max(values, Vec3d{}), Vec3d::all(1)));
  }
  if (!entity.is("DRAUGHTING_PRE_DEFINED_COLOUR")) return std::nullopt;
  const std::string name = lower_case(entity.as("PRE_DEFINED_ITEM", 0)[0].text());
  const auto index = std::ranges::find(kNames, name) - kNames.begin();
  if (index == std::ssize(kNames)) return std::nullopt;
  return Color{static_cast<float>(index & 1), static_cast<float>(index >> 1 & 1),
               static_cast<float>(index >> 2)};
}

/// Of each entity in a list that has this type, until `find` gives one.
template <typename Find>
std::optional<Color> first_color(const Value& list, std::initializer_list<std::string_view> types,
                                 const Find& find) {
  std::optional<Color> color;
  list.each([&](const Value& item) {
    if (!color && item.is_reference() && item.entity().is_any_of(types)) color = find(item.entity());
  });
  return color;
}

std::optional<Color> color_of_side(const Entity& side) {
  const std::optional<Color> fill = first_color(side[1], {"SURFACE_STYLE_FILL_AREA"}, [](const Entity& area) {
    return first_color(area[0].entity()[1], {"FILL_AREA_STYLE_COLOUR"},
                       [](const Entity& own) { return color_of(own[1].entity()); });
  });
  if (fill) return fill;
  return first_color(side[1], {"SURFACE_STYLE_RENDERING", "SURFACE_STYLE_RENDERING_WITH_PROPERTIES"},
                     [](const Entity& rendering) { return color_of(rendering[1].entity()); });
}

constexpr std::string_view kInContext = "CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM";

/// What places the one use of a part that a style is for. 0 if it is for a face, or for a use within another.
uint64_t occurrence_of(const Entity& style) {
  std::vector<uint64_t> path;
  style.as(kInContext, 4)[0].each([&](const Value& step) { path.push_back(step.id()); });
  return path.size() == 1 && !style.as("STYLED_ITEM", 1)[1].entity().is("ADVANCED_FACE") ? path.front() : 0;
}

/// Styles of curves and points do not count.
std::optional<Color> surface_color(const Entity& assignment) {
  return first_color(assignment[0], {"SURFACE_STYLE_USAGE"},
                     [](const Entity& usage) { return color_of_side(usage[1].entity()); });
}

}  // namespace

Styles::Styles(const ExchangeFile& file, const WarningSink& warn) {
  std::vector<Entity> items = file.all_of({"STYLED_ITEM", "OVER_RIDING_STYLED_ITEM", kInContext});
  std::ranges::stable_partition(items,
                                [](const Entity& item) { return !item.is("OVER_RIDING_STYLED_ITEM"); });
  std::map<std::array<float, 3>, MaterialPtr> known;
  std::unordered_map<uint64_t, std::optional<Color>> assigned;
  const auto color_from = [&](const Entity& assignment) {
    const auto [entry, is_new] = assigned.try_emplace(assignment.id());
    if (is_new) entry->second = surface_color(assignment);
    return entry->second;
  };
  bool has_warned = false;
  for (const Entity& item : items) {
    try {
      const Entity own = item.as("STYLED_ITEM", 1);
      const auto color =
          first_color(own[0], {"PRESENTATION_STYLE_ASSIGNMENT", "PRESENTATION_STYLE_BY_CONTEXT"}, color_from);
      if (!color || !own[1].is_reference()) continue;
      MaterialPtr& material = known[{color->x, color->y, color->z}];
      if (!material) material = std::make_shared<const Material>(plastic_of(srgb_to_linear(*color)));
      if (const uint64_t styled = item.is(kInContext) ? occurrence_of(item) : own[1].id())
        materials_[styled] = material;
    } catch (const Error& error) {
      if (!std::exchange(has_warned, true))
        warn(std::string(error.what()) + "; so some colours are left out");
    }
  }
}

uint16_t MaterialSlots::slot_for(const MaterialPtr& material, const Entity& face) {
  const auto [entry, is_new] = slots_.try_emplace(material.get(), materials_.size());
  if (is_new) materials_.push_back(material);
  if (materials_.size() > kMaxMaterials) face.fail("its body has more colours than the limit of 65,535");
  return entry->second;
}

}  // namespace raywright::step
