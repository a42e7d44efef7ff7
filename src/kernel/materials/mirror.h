// The ideal mirror.
#pragma once

#include "kernel/materials/scatter.h"

namespace raywright {

struct MirrorBsdf {
  Vec3f out;
  Color color;

  RW_KERNEL static bool sharp() { return true; }
  RW_KERNEL static Color matte() { return {}; }
  RW_KERNEL static Response respond(Vec3f /*in*/) { return {}; }
  RW_KERNEL Scatter sample(Vec2f /*u*/) const { return {mirrored(out), color, kInfinity}; }
};

}  // namespace raywright
