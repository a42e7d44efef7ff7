// The ideal mirror. A surface that only glows is a black one.
#pragma once

#include "kernel/bsdf/lobe.h"
#include "scene/material.h"

namespace raywright {

template <typename F>
class MirrorBsdf {
 public:
  static bool is_for(const MaterialValues& material) {
    return material.kind == Material::Kind::kMirror || material.kind == Material::Kind::kUnlit;
  }

  RW_KERNEL explicit MirrorBsdf(const VertexOf<F>& vertex)
      : out_(vertex.out),
        color_(vertex.color * vertex.surface.of_material([](const MaterialValues& material) {
          return material.kind == Material::Kind::kMirror ? 1.0F : 0.0F;
        })) {}

  RW_KERNEL static MaskOf<F> is_delta() { return true; }
  RW_KERNEL static Vec3<F> matte() { return {}; }
  RW_KERNEL static BsdfEvalOf<F> eval(Vec3<F> /*in*/) { return {}; }
  RW_KERNEL BsdfSampleOf<F> sample(Vec2<F> /*u*/) const { return {mirrored(out_), color_, kInfinity}; }

 private:
  Vec3<F> out_, color_;
};

}  // namespace raywright
