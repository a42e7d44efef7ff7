// The XML of a part, element by element as it is unpacked.
#pragma once

#include <optional>
#include <vector>

#include "image/color.h"
#include "io/threemf/namespaces.h"
#include "io/threemf/package.h"

namespace raywright::threemf {

inline constexpr size_t kMaxXmlDepth = 256;
inline constexpr size_t kMaxTagBytes = size_t{16} << 20;

/// "#RRGGBB" or "#RRGGBBAA" in sRGB.
std::optional<Rgba> parse_hex_color(std::string_view text);

/// The pieces of a list that are not empty.
std::vector<std::string_view> split_list(std::string_view list, std::string_view separators = " \t\r\n");

/// A start tag. Names go without their prefixes, which some writers never declare, and other programs'
/// attributes are not found. An attribute that is malformed, or missing with no fallback, is an error.
class Element {
 public:
  /// `attributes` holds names and values in turn, and then null.
  Element(std::string_view name, const char** attributes, const Namespaces& namespaces);

  std::string_view name() const { return name_; }
  size_t attribute_count() const;
  /// Null if it is missing.
  const char* find(std::string_view attribute) const;

  std::string_view text(std::string_view attribute, std::string_view fallback = {}) const;
  /// Below 2^31.
  uint32_t index(std::string_view attribute, std::optional<uint32_t> fallback = {}) const;
  std::vector<uint32_t> indices(std::string_view attribute) const;
  /// May be infinite or NaN.
  double real(std::string_view attribute) const;
  /// These are finite.
  double number(std::string_view attribute, std::optional<double> fallback = {}) const;
  std::vector<double> numbers(std::string_view attribute) const;
  Rgba color(std::string_view attribute, Rgba fallback) const;

  [[noreturn]] void refuse(std::string_view attribute, std::string_view expected) const;

 private:
  std::string_view name_;
  const char** attributes_;
  const Namespaces& namespaces_;
};

/// Takes each child of one element, and returns what is to take that child's children: {} skips them.
struct Children {
  std::function<Children(const Element&)> take{};
};

/// Hands the part's root element to `document`. Other programs' elements are skipped. What the takers throw
/// gains the part and the line.
void read_xml(const Package& package, std::string_view part, Children document);

}  // namespace raywright::threemf
