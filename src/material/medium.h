// What fills a solid, or surrounds it.
#pragma once

#include "base/declaration.h"
#include "image/color.h"

namespace raywright {

inline constexpr NumberRange kRefractiveIndex{0.01, 100};

/// The same throughout. It scatters evenly in all directions.
struct Medium {
  Color absorption{}, scattering{};
  int priority = 0;
  float ior = 1;

  /// But for the index, which a material that refracts has of its own.
  void declare(auto& schema) {
    schema.color({"absorption", "For each unit of length inside"}, absorption, kZeroOrMore);
    schema.color({"scattering", "For each unit of length inside"}, scattering, kZeroOrMore);
    schema.integer({"priority", "Where solids overlap, the higher one has the space"}, priority, -1000, 1000);
  }

  bool operator==(const Medium&) const = default;
};

/// Null for air.
template <typename F>
using MediumOf = Like<const Medium*, F>;

template <typename F>
RW_KERNEL F ior_of(const MediumOf<F>& medium) {
  return look_up(medium, [](const Medium* own) { return own != nullptr ? own->ior : 1.0F; });
}

}  // namespace raywright
