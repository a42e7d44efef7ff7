// From first surfaces to the pixels of a pass.
#pragma once

#include "kernel/integrator/first_surface.h"
#include "render/settings.h"

namespace raywright {

/// Multiplied by its alpha. A position is in the world's coordinates.
RW_KERNEL Rgba pass_value(Pass pass, const FirstSurface& surface, bool cut_out) {
  using enum FirstSurface::Kind;
  const bool is_subject = surface.kind == kSubject;
  if (pass == Pass::kMask) return {Color::all(is_subject ? 1 : 0)};
  if (pass == Pass::kId) return {Color::all(is_subject ? static_cast<float>(surface.part_id) : 0)};
  if (surface.kind == kNothing || (surface.kind == kShadowCatcher && cut_out)) return {{}, 0};
  switch (pass) {
    case Pass::kNormal: return {surface.normal};
    case Pass::kDepth: return {Color::all(surface.depth)};
    case Pass::kPosition: return {surface.position};
    default: return {surface.albedo};
  }
}

/// Of a pixel that has had `taken` samples, and now has those.
RW_KERNEL Rgba mean_with(Rgba mean, int taken, std::span<const FirstSurface> samples, Pass pass,
                         bool cut_out) {
  Rgba sum{{}, 0};
  for (const FirstSurface& one : samples) sum = sum + pass_value(pass, one, cut_out);
  const auto before = static_cast<float>(taken), all = before + static_cast<float>(samples.size());
  return {(mean.color * before + sum.color) / all, (mean.alpha * before + sum.alpha) / all};
}

/// A steady slope does not count.
RW_KERNEL bool bends(const FirstSurface& before, const FirstSurface& here, const FirstSurface& after) {
  constexpr float kVisibleStep = 0.02F;
  const auto bend = [&](Vec3f FirstSurface::*value) {
    return max_component(abs(before.*value + after.*value - here.*value * 2));
  };
  return before.kind != here.kind || after.kind != here.kind ||
         (here.kind == FirstSurface::Kind::kSubject &&
          std::max(bend(&FirstSurface::albedo), bend(&FirstSurface::normal) / 4) > kVisibleStep);
}

/// Whether one sample would show as a jagged edge there. The centre lies among its neighbours', in rows of
/// that length.
RW_KERNEL bool is_jagged(const FirstSurface* centre, int row) {
  return bends(centre[-1], *centre, centre[1]) || bends(centre[-row], *centre, centre[row]);
}

/// Whether any of the passes takes more than the pixels' centres.
inline bool supersamples(const RenderSettings& settings, std::span<const Pass> passes) {
  return settings.samples > 1 && !std::ranges::all_of(passes, is_point_sampled);
}

}  // namespace raywright
