// Telling a model from the litter that exporters leave far away from it: a stray triangle, a marker at the
// origin, a speck of a scan.
#pragma once

#include "scene/scene.h"

namespace raywright {

struct ModelAndStrays {
  NodePtr model;
  /// Null if there are none; `model` is then the whole, as it was.
  NodePtr strays{};
};

/// Strays lie over three times as far from the middle as all the rest. They are a lone triangle or a spike,
/// or else have at most a fifth of the surface and are too small to see from there. Each mesh and each group
/// is judged by itself, and sharing is kept.
ModelAndStrays split_off_strays(const NodePtr& whole);

/// Whether a picture of the whole model, this many pixels across, would show no more than specks.
bool is_too_sparse_to_see(const Node& model, const Bounds3d& bounds, int pixels);

}  // namespace raywright
