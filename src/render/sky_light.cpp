#include "render/sky_light.h"

#include "math/sobol.h"

namespace raywright {

Color sky_light(const EnvironmentLight& environment, Vec3f normal) {
  const uint32_t samples = environment.sampled() ? 4096 : 256;
  const Frame<float> frame = Frame<float>::around(normal);
  Color sum;
  for (uint32_t i = 0; i < samples; ++i) {
    const Vec2f u = Sampler(0, i, 0).pair(0);
    const Vec3f in = sample_cosine_hemisphere(u);
    const LightSample found = environment.along(frame.to_world(in));
    sum += found.radiance * mis_weight(in.z * kInvPi, found.pdf);
    if (!environment.sampled()) continue;
    const LightSample sampled = environment.sample(u);
    const float lambert = std::max(dot(sampled.direction, normal), 0.0F) * kInvPi;
    if (sampled.pdf > 0) sum += sampled.radiance * (lambert * mis_weight(sampled.pdf, lambert) / sampled.pdf);
  }
  return sum / static_cast<float>(samples);
}

}  // namespace raywright
