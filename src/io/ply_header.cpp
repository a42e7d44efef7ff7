#include "io/ply_header.h"

#include <array>

namespace raywright {
namespace {

struct TypeInfo {
  std::string_view name, other_name;
  size_t size;
};

/// In the order of PlyType.
constexpr std::array<TypeInfo, 10> kTypes{{{"char", "int8", 1},
                                           {"uchar", "uint8", 1},
                                           {"short", "int16", 2},
                                           {"ushort", "uint16", 2},
                                           {"int", "int32", 4},
                                           {"uint", "uint32", 4},
                                           {"long", "int64", 8},
                                           {"ulong", "uint64", 8},
                                           {"float", "float32", 4},
                                           {"double", "float64", 8}}};

struct RoleInfo {
  PlyRole role;
  std::array<std::string_view, 4> names;
};

constexpr std::array<RoleInfo, 25> kRoles{{{PlyRole::kX, {"x"}},
                                           {PlyRole::kY, {"y"}},
                                           {PlyRole::kZ, {"z"}},
                                           {PlyRole::kNormalX, {"nx", "normal_x"}},
                                           {PlyRole::kNormalY, {"ny", "normal_y"}},
                                           {PlyRole::kNormalZ, {"nz", "normal_z"}},
                                           {PlyRole::kRed, {"red", "r", "diffuse_red", "color_0"}},
                                           {PlyRole::kGreen, {"green", "g", "diffuse_green", "color_1"}},
                                           {PlyRole::kBlue, {"blue", "b", "diffuse_blue", "color_2"}},
                                           {PlyRole::kU, {"u", "s", "texture_u", "texture_s"}},
                                           {PlyRole::kV, {"v", "t", "texture_v", "texture_t"}},
                                           {PlyRole::kTexture, {"texnumber"}},
                                           {PlyRole::kHarmonicRed, {"f_dc_0"}},
                                           {PlyRole::kHarmonicGreen, {"f_dc_1"}},
                                           {PlyRole::kHarmonicBlue, {"f_dc_2"}},
                                           {PlyRole::kOpacity, {"opacity"}},
                                           {PlyRole::kScaleX, {"scale_0"}},
                                           {PlyRole::kScaleY, {"scale_1"}},
                                           {PlyRole::kScaleZ, {"scale_2"}},
                                           {PlyRole::kTurnW, {"rot_0"}},
                                           {PlyRole::kTurnX, {"rot_1"}},
                                           {PlyRole::kTurnY, {"rot_2"}},
                                           {PlyRole::kTurnZ, {"rot_3"}},
                                           {PlyRole::kIndices, {"vertex_indices", "vertex_index"}},
                                           {PlyRole::kUvs, {"texcoord"}}}};

std::string lower_word(TextScanner& text) {
  return lower_case(text.word());
}

PlyType type_named(const std::string& name, TextScanner& text) {
  for (size_t i = 0; i < kTypes.size(); ++i) {
    if (name == kTypes[i].name || name == kTypes[i].other_name) return static_cast<PlyType>(i);
  }
  text.fail("unknown property type " + quote(name));
}

void read_property(TextScanner& text, PlyElement& element) {
  PlyProperty property;
  std::string type = lower_word(text);
  if (type == "list") {
    property.length_type = type_named(lower_word(text), text);
    type = lower_word(text);
  }
  property.type = type_named(type, text);
  if (text.at_line_end()) text.fail_expecting("the property's name");
  const std::string name = lower_word(text);
  for (const auto& [role, names] : kRoles) {
    const bool fits = (role >= PlyRole::kIndices) == property.length_type.has_value();
    if (fits && std::ranges::count(names, name) > 0) property.role = role;
  }
  element.properties.push_back(property);
}

PlyElement read_element(TextScanner& text) {
  PlyElement element{lower_word(text)};
  text.at_line_end();
  const int64_t count = text.integer();
  if (count < 0) text.fail("the count of " + quote(element.name) + " is negative");
  element.count = static_cast<size_t>(count);
  return element;
}

std::optional<std::endian> read_format(TextScanner& text) {
  const std::string format = lower_word(text);
  if (format == "binary_little_endian") return std::endian::little;
  if (format == "binary_big_endian") return std::endian::big;
  if (format != "ascii") text.fail("unknown format " + quote(format));
  return std::nullopt;
}

}  // namespace

size_t size_of(PlyType type) {
  return kTypes[static_cast<size_t>(type)].size;
}

const PlyProperty* PlyElement::find(PlyRole role) const {
  const auto found = std::ranges::find(properties, role, &PlyProperty::role);
  return found == properties.end() ? nullptr : &*found;
}

PlyHeader read_ply_header(TextScanner& text) {
  if (!equals_ignoring_case(text.next_word(), "ply"))
    text.fail("this is not a PLY file, which starts with 'ply'");
  text.skip_line();
  const bool ends_lines_with_cr = text.take('\r') && !text.take('\n');

  PlyHeader header;
  for (;; text.skip_line()) {
    text.find_word();
    const std::string keyword = lower_word(text);
    if (keyword == "end_header") break;
    if (text.unread().find_first_of("\r\n") == std::string_view::npos) {
      text.fail("the file is truncated within its header");
    }
    // Other lines are remarks, which not every writer marks as comments.
    if (keyword == "format") {
      header.byte_order = read_format(text);
    } else if (keyword == "element") {
      header.elements.push_back(read_element(text));
    } else if (keyword == "property") {
      if (header.elements.empty()) text.fail("a property comes before any element");
      read_property(text, header.elements.back());
    } else if (keyword == "comment" && lower_word(text) == "texturefile") {
      header.texture_names.emplace_back(text.rest_of_line());
    }
  }
  // Exactly one line end, since binary data may start with a byte that looks like another.
  text.skip_line();
  if (!text.take('\r') || !ends_lines_with_cr) text.take('\n');
  return header;
}

}  // namespace raywright
