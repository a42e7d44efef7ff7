// The BSDF of any material. lobe.h says what its functions mean.
#pragma once

#include <variant>

#include "kernel/bsdf/diffuse.h"
#include "kernel/bsdf/layered.h"
#include "kernel/bsdf/mirror.h"
#include "kernel/bsdf/phong.h"
#include "kernel/bsdf/translucent.h"
#include "kernel/vertex.h"

namespace raywright {

/// The one list of them. A material has the first that is for it.
template <typename F>
using AnyBsdf = std::variant<DiffuseBsdf<F>, LayeredBsdf<F>, PbrBsdf<F>, GlassBsdf<F>, MirrorBsdf<F>,
                             TranslucentBsdf<F>, PhongBsdf<F>>;

inline constexpr uint32_t kBsdfKinds = std::variant_size_v<AnyBsdf<float>>;
inline constexpr uint32_t kDiffuseBsdf = 0;

/// Its place in the list.
template <uint32_t kFirst = 0>
uint32_t bsdf_kind_for(const MaterialValues& material) {
  if constexpr (kFirst + 1 < kBsdfKinds) {
    if (!std::variant_alternative_t<kFirst, AnyBsdf<float>>::is_for(material))
      return bsdf_kind_for<kFirst + 1>(material);
  }
  return kFirst;
}

template <typename F>
class BsdfOf {
 public:
  /// The materials of all lanes must have the same kind of BSDF.
  RW_KERNEL explicit BsdfOf(const VertexOf<F>& vertex) : any_(make(vertex)) {}

  RW_KERNEL uint32_t kind() const { return any_.index(); }

  RW_KERNEL MaskOf<F> is_delta() const {
    return std::visit([](const auto& bsdf) { return bsdf.is_delta(); }, any_);
  }
  RW_KERNEL Vec3<F> matte() const {
    return std::visit([](const auto& bsdf) { return bsdf.matte(); }, any_);
  }
  RW_STAGE_CALL BsdfEvalOf<F> eval(const Vec3<F>& in) const {
    return std::visit([&](const auto& bsdf) { return bsdf.eval(in); }, any_);
  }
  RW_STAGE_CALL BsdfSampleOf<F> sample(const Vec2<F>& u) const {
    return std::visit([&](const auto& bsdf) { return bsdf.sample(u); }, any_);
  }

 private:
  RW_STAGE_CALL static AnyBsdf<F> make(const VertexOf<F>& vertex) {
    return make<0>(lane_of(vertex.surface.material, 0)->bsdf_kind, vertex);
  }

  template <uint32_t kFirst>
  RW_KERNEL static AnyBsdf<F> make(uint32_t kind, const VertexOf<F>& vertex) {
    if constexpr (kFirst + 1 < kBsdfKinds) {
      if (kind != kFirst) return make<kFirst + 1>(kind, vertex);
    }
    return std::variant_alternative_t<kFirst, AnyBsdf<F>>(vertex);
  }

  AnyBsdf<F> any_;
};

using Bsdf = BsdfOf<float>;

}  // namespace raywright
