// One lane of a BSDF, at any width, while the other lanes are busy with another material and other
// directions.
#pragma once

#include <memory>
#include <string_view>

#include "kernel/bsdf.h"

namespace raywright {

class BsdfProbe {
 public:
  BsdfProbe() = default;
  BsdfProbe(const BsdfProbe&) = delete;
  BsdfProbe& operator=(const BsdfProbe&) = delete;
  /// Not inline, or each instruction set would have a type of its own by this name.
  virtual ~BsdfProbe();

  /// Each call uses another lane.
  virtual BsdfEval eval(Vec3f in) = 0;
  virtual BsdfSample sample(Vec2f u) = 0;
};

template <typename F>
class BsdfProbeOf final : public BsdfProbe {
 public:
  /// Even lanes have the surface's material, and odd ones the world's next.
  static std::unique_ptr<BsdfProbe> make(const World& world, const SurfacePoint& surface,
                                         const Vec3f& direction) {
    const auto surfaces = per_lane(MaskOf<F>(true), [&](int lane) {
      SurfacePoint own = surface;
      own.material += lane % 2;
      return own;
    });
    const auto directions =
        per_lane(MaskOf<F>(true), [&](int lane) { return lane % 2 == 0 ? direction : -direction; });
    return std::make_unique<BsdfProbeOf>(VertexOf<F>(world, surfaces, directions));
  }

  explicit BsdfProbeOf(const VertexOf<F>& vertex) : bsdf_(vertex) {}

  BsdfEval eval(Vec3f in) override {
    Vec3<F> all = spread<F>(-in);
    set_lane(all, next_lane(), in);
    return lane_of(bsdf_.eval(all), lane_);
  }

  BsdfSample sample(Vec2f u) override {
    Vec2<F> all{u.y, u.x};
    set_lane(all, next_lane(), u);
    return lane_of(bsdf_.sample(all), lane_);
  }

 private:
  int next_lane() { return lane_ = (lane_ + 2) % kLanesOf<F>; }

  BsdfOf<F> bsdf_;
  int lane_ = 0;
};

/// What the tests need of one instruction set.
struct WidthProbes {
  std::string_view name;
  std::unique_ptr<BsdfProbe> (*make_bsdf)(const World& world, const SurfacePoint& surface,
                                          const Vec3f& direction);
  /// e^x, e^x - 1, the logarithm of |x|, and |x|^y.
  std::array<float, 4> (*functions)(float x, float y);
};

template <typename F>
WidthProbes probes_for(std::string_view name) {
  const auto functions = [](float x, float y) {
    return lane_of(std::array<F, 4>{exp(F(x)), expm1(F(x)), log(abs(F(x))), pow(abs(F(x)), F(y))},
                   kLanesOf<F> - 1);
  };
  return {name, BsdfProbeOf<F>::make, functions};
}

/// For each that this processor can run, and for one lane.
std::vector<WidthProbes> supported_probes();

}  // namespace raywright
