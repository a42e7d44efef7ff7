// What the names of real materials stand for.
#pragma once

#include <string_view>

#include "image/color.h"

namespace raywright::interchange {

struct MeasuredMetal {
  std::string_view name;
  Color eta, k;
};

struct MeasuredMedium {
  std::string_view name;
  /// For each millimetre. The first is reduced: it stands for scattering evenly in all directions.
  Color scattering, absorption;
};

/// Names may have any case. Each throws for one that it does not know.
const MeasuredMetal& metal_named(std::string_view name);
const MeasuredMedium& medium_named(std::string_view name);
/// Of a gas, a liquid or a solid.
float index_named(std::string_view name);

/// The absorption of hair that has so much of each pigment (d'Eon et al. 2011).
inline Color hair_absorption(float eumelanin, float pheomelanin) {
  return Color{0.419F, 0.697F, 1.37F} * eumelanin + Color{0.187F, 0.4F, 1.05F} * pheomelanin;
}

}  // namespace raywright::interchange
