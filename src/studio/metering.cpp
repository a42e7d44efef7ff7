#include "studio/metering.h"

#include "scene/surface_samples.h"

namespace raywright {

Metering meter(const Node& subject) {
  constexpr size_t kSamples = 1024;
  double all = 0, bright = 0, white = 0, dark = 0, clear = 0;
  for (const SurfaceSample& sample : sample_surface(subject, kSamples)) {
    all += sample.area;
    if (sample.is_clear) clear += sample.area;
    if (!sample.is_matte) continue;
    bright += sample.area * smoothstep(0.7F, 0.95F, max_component(sample.albedo));
    white += sample.area * smoothstep(0.35F, 0.7F, min_component(sample.albedo));
    dark += sample.area * smoothstep(0.08F, 0.02F, max_component(sample.albedo));
  }
  Metering metering;
  if (!(all > 0)) return metering;
  const auto mostly = [&](double area, double from, double to) {
    return static_cast<float>(smoothstep(from, to, area / all));
  };
  const float whiteness = mostly(white, 0.3, 0.7);
  metering.exposure =
      mix(1.0F, mix(0.78F, 0.9F, whiteness), mostly(bright, 0, 0.6)) * mix(1.0F, 1.4F, mostly(dark, 0.7, 1));
  const float paleness = std::max(whiteness, 0.75F * mostly(clear, 0.5, 0.9));
  metering.ground = mix(1.0F, 0.85F, paleness);
  metering.backdrop.top *= mix(1.0F, 0.46F, paleness);
  metering.backdrop.bottom *= mix(1.0F, 0.58F, paleness);
  return metering;
}

}  // namespace raywright
