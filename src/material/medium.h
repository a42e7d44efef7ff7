// What fills a solid, or surrounds it.
#pragma once

#include "base/declaration.h"
#include "material/voxel_grid.h"

namespace raywright {

inline constexpr NumberRange kRefractiveIndex{0.01, 100};

/// A Volume as the kernel sees it. It may be empty.
struct PlacedGrid {
  VoxelGrid grid{};
  Transform to_grid{};

  RW_KERNEL Color at(Vec3d point) const { return grid.interpolated(to_grid.point(point)); }
};

/// How a medium varies. It ends where the first one's box does.
struct MediumGrids {
  /// Multiplies both coefficients.
  PlacedGrid density;
  /// Unless empty, the share of their sum that is scattering.
  PlacedGrid albedo{};
  /// Unless empty, multiplies the emission.
  PlacedGrid glow{};
};

struct Medium {
  Color absorption{}, scattering{};
  int priority = 0;
  float ior = 1;
  /// The radiance of what absorbs: that of a thick layer, if nothing scatters.
  Color emission{};
  /// The mean cosine of Henyey and Greenstein's phase function.
  float anisotropy = 0;
  /// Null if it is the same throughout. They lie in the space of the node that has the material.
  const MediumGrids* grids = nullptr;
  /// Whether a ray that meets nothing stays in it. If not, such a ray has leaked from its solid.
  bool is_unbounded = false;
  /// Whether scattering in it uses up a bounce.
  bool counts_bounces = false;
  /// Compiling sets this where the way out bends light, so that shadow rays are of little use.
  bool is_enclosed = false;

  /// But for the index, which a material that refracts has of its own.
  void declare(auto& schema) {
    schema.color({"absorption", "For each unit of length inside"}, absorption, kZeroOrMore);
    schema.color({"scattering", "For each unit of length inside"}, scattering, kZeroOrMore);
    schema.integer({"priority", "Where solids overlap, the higher one has the space"}, priority, -1000, 1000);
  }

  bool operator==(const Medium&) const = default;
};

/// The pointer keeps the medium's grids alive.
using MediumPtr = std::shared_ptr<const Medium>;

/// All but the density may lack a grid.
MediumPtr with_volumes(const Medium& medium, const Volume& density, const Volume& albedo, const Volume& glow);

/// With its grids carried along. One that has none stays as it is, and so does null.
MediumPtr transformed(const MediumPtr& medium, const Transform& transform);

/// Null for air.
template <typename F>
using MediumOf = Like<const Medium*, F>;

/// A member of each lane's medium, or zero for air.
template <typename F, typename T>
RW_KERNEL Like<T, F> of_medium(const MediumOf<F>& medium, T Medium::*member) {
  return look_up(medium, [&](const Medium* own) { return own != nullptr ? own->*member : T{}; });
}

template <typename F>
RW_KERNEL F ior_of(const MediumOf<F>& medium) {
  return look_up(medium, [](const Medium* own) { return own != nullptr ? own->ior : 1.0F; });
}

}  // namespace raywright
