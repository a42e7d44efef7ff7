#include "render/decoupled/shading_guess.h"

namespace raywright {
namespace {

/// Schlick's, for plastic.
float plastic_reflectance(float cosine) {
  return 0.04F + 0.96F * square(square(1 - cosine)) * (1 - cosine);
}

}  // namespace

ShadingGuess::ShadingGuess(const RoomLight& room)
    : below_(room.floor), above_((room.horizon + room.ceiling) * 0.5F) {
  constexpr float kBouncedShare = 0.1F, kSpreadForSteradian = 0.15F;
  for (const RoomPanel& panel : room.panels) {
    const auto [x, y] = panel.half_size;
    const float solid_angle = 4 * x * y / std::sqrt((1 + x * x) * (1 + y * y));
    panels_.push_back(
        {panel.axes.z, panel.radiance * (solid_angle * kInvPi), solid_angle * kSpreadForSteradian});
    even_ += panels_.back().light * kBouncedShare;
  }
}

Color ShadingGuess::operator()(const WorldMaterial& material, Color albedo, Vec3f normal, Vec3f out) const {
  // For the gloss that even black has.
  const Color tint = albedo + Color::all(0.03F);
  if (panels_.empty()) return tint;

  // A soft box sets slowly, while the cosine is within this of 0.
  constexpr float kSetting = 0.3F;
  const float facing = std::clamp(dot(normal, out), 0.0F, 1.0F);
  const bool is_glossy = !std::holds_alternative<Diffuse>(material.bsdf);
  Color matte = even_ + mix(below_, above_, 0.5F + 0.5F * normal.y), gloss;
  for (const Panel& panel : panels_) {
    const float cosine = dot(normal, panel.direction);
    if (cosine <= -kSetting) continue;
    const float risen = std::min((cosine + kSetting) * (0.5F / kSetting), 1.0F);
    matte += panel.light * std::max(cosine, kSetting * square(risen));
    if (!is_glossy) continue;
    // GGX with twice its exponent, as a soft box has no long tail, and so wider to match.
    const float width =
        std::min(2.5F * square(square(material.bsdf_traits().roughness.value)) + panel.spread, 1.0F);
    const float halfway = 2.001F + 2 * dot(out, panel.direction);
    const float peak = halfway / std::max(halfway - square(cosine + facing) * (1 - width), halfway * width);
    gloss += panel.light * (risen * plastic_reflectance(0.5F * std::sqrt(halfway)) * 3 * width *
                            square(width) * square(square(peak)));
  }
  return tint * matte + gloss * (0.25F / (facing + 0.1F));
}

}  // namespace raywright
