#include "render/decoupled/baseline.h"

#include <algorithm>

namespace raywright {

Baseline::Baseline(const RoomLight& room) : below_(room.floor), above_((room.horizon + room.ceiling) * 0.5F) {
  constexpr float kBouncedShare = 0.1F, kSpreadForSteradian = 0.15F;
  for (const RoomPanel& panel : room.panels) {
    const auto [x, y] = panel.half_size;
    const float solid_angle = 4 * x * y / std::sqrt((1 + x * x) * (1 + y * y));
    sources_.push_back(
        {panel.axes.z, panel.radiance * (solid_angle * kInvPi), solid_angle * kSpreadForSteradian});
  }
  for (const Source& source : sources_) even_ += source.light * kBouncedShare;
}

Color Baseline::operator()(const ClassicTerms& terms, Vec3f normal, Vec3f out) const {
  // The inverse of ClassicTerms::with_gloss.
  const float alpha_squared = 1 / (2 * terms.shininess);
  const Color f0 = min(terms.highlight * (4 * alpha_squared), Color::all(1));
  // What is divided by it must not blow up where the surface is black.
  const Color albedo = terms.diffuse + terms.mirror + terms.clear + terms.emission + Color::all(0.01F);
  if (sources_.empty()) return albedo;

  // A soft box sets slowly, while the cosine is within this of 0.
  constexpr float kSetting = 0.3F;
  const float facing = std::clamp(dot(normal, out), 0.0F, 1.0F);
  Color matte = even_ + mix(below_, above_, 0.5F + 0.5F * normal.y), gloss;
  for (const Source& source : sources_) {
    const float cosine = dot(normal, source.direction);
    if (cosine <= -kSetting) continue;
    const float risen = std::min((cosine + kSetting) * (0.5F / kSetting), 1.0F);
    matte += source.light * std::max(cosine, kSetting * square(risen));
    if (f0 == Color{}) continue;
    // GGX with twice its exponent, as a soft box has no long tail, and so wider to match.
    const float width = std::min(2.5F * alpha_squared + source.spread, 1.0F);
    const float halfway = 2.001F + 2 * dot(out, source.direction);
    const float peak = halfway / std::max(halfway - square(cosine + facing) * (1 - width), halfway * width);
    gloss += source.light * mix(f0, Color::all(1), schlick_weight(0.5F * std::sqrt(halfway))) *
             (risen * 3 * width * square(width) * square(square(peak)));
  }
  return albedo * matte + gloss * (0.25F / (facing + 0.1F));
}

}  // namespace raywright
