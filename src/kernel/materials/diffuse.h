// Lambert's ideal matte surface.
#pragma once

#include "kernel/materials/scatter.h"
#include "math/warp.h"

namespace raywright {

struct DiffuseBsdf {
  Color color;

  RW_KERNEL static bool sharp() { return false; }

  RW_KERNEL Response respond(Vec3f in) const {
    const float density = std::max(in.z, 0.0F) * kInvPi;
    return {color * density, density};
  }

  RW_KERNEL Scatter sample(Vec2f u) const {
    const Vec3f in = sample_cosine_hemisphere(u);
    return {in, color, in.z * kInvPi};
  }
};

}  // namespace raywright
