#include "io/threemf/namespaces.h"

#include <algorithm>
#include <array>
#include <optional>

namespace raywright::threemf {
namespace {

std::string_view prefix_of(std::string_view name) {
  const size_t colon = name.find(':');
  return name.substr(0, colon == std::string_view::npos ? 0 : colon);
}

/// The prefix that an attribute of this name declares. The default namespace's is empty.
std::optional<std::string_view> declared_prefix(const char* attribute) {
  // Most attributes are ruled out here, before their length is taken.
  if (attribute[0] != 'x' || attribute[1] != 'm') return std::nullopt;
  const std::string_view name = attribute;
  if (name == "xmlns") return "";
  return prefix_of(name) == "xmlns" ? std::optional(name.substr(name.find(':') + 1)) : std::nullopt;
}

}  // namespace

bool is_known_namespace(std::string_view address) {
  // Slices and sets of triangles change nothing in a picture. The last is for PrusaSlicer's paint.
  constexpr auto kKnown = std::to_array<std::string_view>(
      {"/3dmanufacturing/core/", "/3dmanufacturing/material/", "/3dmanufacturing/production/",
       "/3dmanufacturing/beamlattice/", "/3dmanufacturing/booleanoperations/", "/3dmanufacturing/slice/",
       "/3dmanufacturing/trianglesets/", "schemas.slic3r.org/"});
  return address.empty() || std::ranges::any_of(kKnown, [&](std::string_view part) {
           return address.find(part) != std::string_view::npos;
         });
}

void Namespaces::open(std::string_view element, const char** attributes) {
  ++depth_;
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    const std::optional<std::string_view> prefix = declared_prefix(pair[0]);
    if (!prefix) continue;
    if (depth_ == 1 && *prefix == prefix_of(element)) root_address_ = pair[1];
    const auto binding = bindings_.try_emplace(std::string(*prefix)).first;
    binding->second.push_back(pair[1] != root_address_ && !is_known_namespace(pair[1]));
    declared_.emplace_back(binding, depth_);
  }
}

void Namespaces::close() {
  for (; !declared_.empty() && declared_.back().second == depth_; declared_.pop_back())
    declared_.back().first->second.pop_back();
  --depth_;
}

bool Namespaces::is_foreign(std::string_view name) const {
  const auto binding = bindings_.find(prefix_of(name));
  return binding != bindings_.end() && !binding->second.empty() && binding->second.back();
}

}  // namespace raywright::threemf
