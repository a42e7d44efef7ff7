// The BSDF of any material.
#pragma once

#include <variant>

#include "kernel/materials/diffuse.h"
#include "kernel/materials/layered.h"
#include "kernel/materials/mirror.h"
#include "kernel/materials/phong.h"
#include "kernel/vertex.h"

namespace raywright {

class Bsdf {
 public:
  RW_KERNEL_CALL Bsdf(const World& world, const Vertex& vertex);

  /// Whether all its lobes are perfectly sharp, so that sampling lights is of no use.
  RW_KERNEL bool sharp() const {
    return std::visit([](const auto& kind) { return kind.sharp(); }, kind_);
  }

  /// The albedo of the part that is as good as Lambertian.
  RW_KERNEL Color matte() const {
    return std::visit([](const auto& kind) { return kind.matte(); }, kind_);
  }

  RW_KERNEL_CALL Response respond(Vec3f in) const;
  RW_KERNEL_CALL Scatter sample(Vec2f u) const;

 private:
  using Kind =
      std::variant<DiffuseBsdf, PbrBsdf, GlassBsdf, MirrorBsdf, TranslucentBsdf, PhongBsdf, LayeredBsdf>;

  RW_KERNEL_CALL static Kind kind_at(const World& world, const Vertex& vertex);

  Kind kind_;
};

}  // namespace raywright
