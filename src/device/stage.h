// Everything that a device can run. A stage is a plain struct, and is called with the number of a thread, or
// with a warp. Each is a kernel of its own.
#pragma once

#include <variant>

#include "device/film_stages.h"
#include "device/pass_stages.h"
#include "device/shading_stages.h"

namespace raywright {

/// The stage as a plain kernel; see kPlainOnly.
template <typename Work>
struct Plain : Work {};

template <typename Work>
inline constexpr bool kIsPlain = false;
template <typename Work>
inline constexpr bool kIsPlain<Plain<Work>> = true;

/// The kinds of BSDF that most scenes are made of. Each adds some seconds to the build, for each
/// architecture.
using PlainBsdf = std::variant<Diffuse, Mirror, PbrBase, Glass, Conductor, Plastic>;

template <typename Kind>
using PlainShadeStage = Plain<ShadeStage<PathTracing, std::variant<Kind>>>;

template <typename Kinds, typename... BothWays>
struct AnyStage;

template <typename... Kinds, typename... BothWays>
struct AnyStage<std::variant<Kinds...>, BothWays...> {
  std::variant<BothWays..., Plain<BothWays>..., PlainShadeStage<Kinds>..., ShadeStage<PathTracing>,
               ShadeStage<ClassicTracing>, SortStage, ListStage, RecordStage, ReviseStage, CentreStage,
               JaggedStage, SupersampleStage>
      work;
};

struct DeviceStage
    : AnyStage<PlainBsdf, TraceStage<PathRays>, TraceStage<ShadowRays>, TraceStage<PassingRays>,
               RenewStage<PathTracing>, RenewStage<ClassicTracing>, RenewStage<SurfaceProbing>,
               EscapeStage<PathTracing>, EscapeStage<ClassicTracing>, EscapeStage<SurfaceProbing>,
               ShadeStage<SurfaceProbing>> {
  template <typename Work>
  DeviceStage(const Work& work) : AnyStage{work} {}  // NOLINT(google-explicit-constructor)
};

}  // namespace raywright
