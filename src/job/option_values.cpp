#include "job/option_values.h"

#include <array>

#include "base/words.h"
#include "studio/lighting.h"

namespace raywright {
namespace {

struct NamedView {
  std::string_view name;
  ViewAngles angles;
};

/// The last looks along a cube's diagonal.
constexpr auto kNamedViews = std::to_array<NamedView>({{"front", {0, 0}},
                                                       {"back", {180, 0}},
                                                       {"left", {-90, 0}},
                                                       {"right", {90, 0}},
                                                       {"top", {0, 90}},
                                                       {"bottom", {0, -90}},
                                                       {"iso", {45, 35.264389682754654}}});

}  // namespace

const std::vector<std::string>& pass_names() {
  static const std::vector<std::string> kNames{"color", "albedo", "normal",  "depth",
                                               "mask",  "id",     "position"};
  return kNames;
}

const std::vector<std::string>& view_names() {
  static const std::vector<std::string> kNames = names_in(kNamedViews);
  return kNames;
}

const std::vector<std::string>& surroundings_names() {
  static const std::vector<std::string> kNames = [] {
    std::vector<std::string> names = lighting_names();
    names.emplace_back("sky");
    return names;
  }();
  return kNames;
}

const std::vector<std::string>& axis_names() {
  static const std::vector<std::string> kNames{"x", "y", "z", "-x", "-y", "-z"};
  return kNames;
}

Vec3d axis_direction(size_t index) {
  Vec3d direction{};
  direction[static_cast<int>(index % 3)] = index < 3 ? 1 : -1;
  return direction;
}

ViewAngles read_angles(const Value& value) {
  std::array<double, 2> angles{};
  value.read(angles);
  return {angles[0], angles[1]};
}

ViewAngles read_view(const Value& value) {
  return value.type() == Value::Type::kText ? kNamedViews[value.choice(view_names())].angles
                                            : read_angles(value);
}

PartLook read_part_look(const Value& value) {
  // A part's name may hold an equals sign, and a look cannot.
  const std::string text(value.text());
  const size_t sign = text.rfind('=');
  if (sign == 0 || sign == std::string::npos)
    throw Error("expected parts and their look, as in 'lid*=glass' or 'body=matte,#e8641b', not " +
                quote(text));
  return {text.substr(0, sign), parse_look(text.substr(sign + 1))};
}

Section read_section(const Value& value) {
  const std::string text = lower_case(value.text());
  const size_t sign = text.find('=');
  const std::string name = text.substr(0, sign);
  const std::vector<std::string>& axes = axis_names();
  const auto axis = static_cast<size_t>(std::ranges::find(axes, name) - axes.begin());
  Section section{{}, sign != std::string::npos ? parse_number_in(text.substr(sign + 1)) : std::nullopt};
  if (axis == axes.size() || (sign != std::string::npos && !section.place))
    throw Error("expected an axis and perhaps a value, as in z, -x or y=2.5, not " + quote(value.text()));
  section.normal = axis_direction(axis);
  return section;
}

void add_parameter(const Value& value, std::map<std::string, std::string>& parameters) {
  const std::string text(value.text());
  const size_t sign = text.find('=');
  if (sign == 0 || sign == std::string::npos) throw Error("expected NAME=VALUE, not " + quote(text));
  const auto [entry, is_new] = parameters.emplace(text.substr(0, sign), text.substr(sign + 1));
  if (entry->second != text.substr(sign + 1)) throw Error(quote(entry->first) + " is given two values");
}

}  // namespace raywright
