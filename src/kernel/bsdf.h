// The BSDF of any material at a vertex. material/bsdf/lobe.h says what its functions mean.
#pragma once

#include "kernel/vertex.h"
#include "math/visit.h"

namespace raywright {

inline constexpr uint32_t kBsdfKinds = std::variant_size_v<AnyBsdf>;

/// A GPU's kernel for one kind of BSDF leaves the other kinds out.
template <typename F, typename Kinds = AnyBsdf>
class BsdfOf;

template <typename F, typename... Kinds>
class BsdfOf<F, std::variant<Kinds...>> {
 public:
  /// The materials of all lanes must have the same kind of BSDF.
  RW_KERNEL explicit BsdfOf(const VertexOf<F>& vertex) : any_(make(vertex)), is_black_(vertex.is_black()) {}

  RW_KERNEL bool is_lambertian() const { return std::holds_alternative<Diffuse::Bsdf<F>>(any_); }
  RW_KERNEL F matte_chance() const {
    return visit_kind(
        [](const auto& bsdf) {
          if constexpr (requires { bsdf.matte_chance(); }) return bsdf.matte_chance();
          return F(0);
        },
        any_);
  }
  RW_KERNEL MaskOf<F> is_delta() const {
    return visit_kind([](const auto& bsdf) { return bsdf.is_delta(); }, any_);
  }
  RW_KERNEL MaskOf<F> is_clear() const {
    return visit_kind([](const auto& bsdf) { return bsdf.is_clear(); }, any_);
  }
  RW_KERNEL Vec3<F> matte() const {
    return visit_kind([](const auto& bsdf) { return bsdf.matte(); }, any_);
  }
  RW_STAGE_CALL BsdfEvalOf<F> eval(const Vec3<F>& in) const {
    const BsdfEvalOf<F> own = visit_kind([&](const auto& bsdf) { return bsdf.eval(in); }, any_);
    return any(is_black_) ? pick(is_black_, BsdfEvalOf<F>{}, own) : own;
  }
  RW_STAGE_CALL BsdfSampleOf<F> sample(const Vec2<F>& u) const {
    const BsdfSampleOf<F> own = visit_kind([&](const auto& bsdf) { return bsdf.sample(u); }, any_);
    return any(is_black_) ? pick(is_black_, BsdfSampleOf<F>{}, own) : own;
  }

 private:
  using Any = std::variant<typename Kinds::template Bsdf<F>...>;

  RW_STAGE_CALL static Any make(const VertexOf<F>& vertex) {
    return make<Kinds...>(lane_of(vertex.surface.material, 0)->bsdf, vertex);
  }

  template <typename First, typename... Others>
  RW_KERNEL static Any make(const AnyBsdf& bsdf, const VertexOf<F>& vertex) {
    if constexpr (sizeof...(Others) > 0) {
      if (!std::holds_alternative<First>(bsdf)) return make<Others...>(bsdf, vertex);
    }
    return typename First::template Bsdf<F>(vertex);
  }

  Any any_;
  MaskOf<F> is_black_;
};
using Bsdf = BsdfOf<float>;

}  // namespace raywright
