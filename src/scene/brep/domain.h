// The parameters that a surface takes, and finding those of a point.
#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "math/bounds.h"
#include "scene/brep/exact_surface.h"

namespace raywright::brep {

/// Of one parameter.
struct Range {
  std::array<double, 2> ends{-kInfinityOf<double>, kInfinityOf<double>};
  bool is_periodic = false;
  /// Where the surface shrinks to a point at either end.
  std::array<std::optional<Vec3d>, 2> poles{};
  /// Whether a face holds such a point only if its edges leave no other way.
  bool avoids_poles = false;

  double span() const { return ends[1] - ends[0]; }
  /// The short way round, if it is periodic.
  double difference(double from, double to) const {
    return is_periodic ? std::remainder(to - from, span()) : to - from;
  }
};

using Domain = std::array<Range, 2>;

Domain domain_of(const ExactSurface& surface);

/// A point of a surface, and its parameters.
struct Place {
  Uv uv;
  Jet jet;
};

/// About a place for each control of a spline, none of them on a side. They are made when first wanted, by
/// any thread, and serve all of its faces.
class SurfaceSamples {
 public:
  /// In the order of u.
  std::span<const Place> of(const SplineSurface& surface) const;

 private:
  mutable std::once_flag once_;
  mutable std::vector<Place> places_;
};

/// Finds the points of a surface that are nearest to others, each close to the last.
class Projector {
 public:
  /// A place within `tolerance` is taken without looking for a nearer one.
  Projector(const ExactSurface& surface, const Domain& domain, const SurfaceSamples& samples,
            double tolerance)
      : surface_(surface), domain_(domain), samples_(samples), tolerance_(tolerance) {}

  /// `near` may be null.
  Place project(Vec3d point, const Uv* near);

 private:
  Place descend(Vec3d point, Uv uv) const;
  Place search(Vec3d point) const;

  const ExactSurface& surface_;
  const Domain& domain_;
  const SurfaceSamples& samples_;
  double tolerance_;
};

}  // namespace raywright::brep
