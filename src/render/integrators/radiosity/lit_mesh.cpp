#include "render/integrators/radiosity/lit_mesh.h"

#include <map>

#include "base/parallel.h"
#include "render/integrators/radiosity/viewer.h"

namespace raywright {
namespace {

/// A file's face has one colour, so each part shows the side on which more light bounces: a room's inside,
/// and a solid's outside.
std::vector<uint32_t> sides_to_show(const RadiositySolution& solution) {
  const Patches& patches = solution.patches();
  const auto leaves = static_cast<uint32_t>(patches.leaves().size());
  std::map<uint32_t, float> backs_lead;
  for (uint32_t i = 0; i < leaves; ++i) {
    const float lead = luminance(solution.mean_radiance(2 * i + 1) - solution.mean_radiance(2 * i));
    backs_lead[patches.root_of(patches.leaf(i)).part] += lead * patches.area_of(patches.leaf(i));
  }
  std::vector<uint32_t> sides;
  for (uint32_t i = 0; i < leaves; ++i) {
    const Patches::Root& root = patches.root_of(patches.leaf(i));
    if (!root.catches_shadows) sides.push_back(2 * i + (backs_lead[root.part] > 0 ? 1 : 0));
  }
  return sides;
}

/// Three for each side, as an eye just above each corner sees them.
std::vector<Color> corner_colors(TraceContext& tracing, const RenderSettings& settings,
                                 const RadiositySolution& solution, std::span<const uint32_t> sides) {
  constexpr uint32_t kSamples = 8;
  constexpr float kInset = 0.05F;
  std::vector<Color> colors(3 * sides.size());
  parallel_chunks(colors.size(), kBatchRays, [&](size_t begin, size_t end) {
    std::vector<Ray> rays;
    std::vector<Sampler> samplers;
    for (size_t i = begin; i < end; ++i) {
      const uint32_t side = sides[i / 3];
      Vec3f weights = Vec3f::all(kInset);
      weights[static_cast<int>(i % 3)] = 1 - 2 * kInset;
      const Vec3f normal = solution.normal_of(side);
      const float height = std::sqrt(solution.patches().area_of(solution.patches().leaf(side / 2))) / 1024;
      for (uint32_t k = 0; k < kSamples; ++k) {
        rays.push_back({solution.point_on(side, weights) + normal * height, kInfinity, -normal});
        samplers.emplace_back(static_cast<uint32_t>(i), k, settings.seed);
      }
    }
    std::vector<Sample> samples(rays.size());
    make_patch_tracer(tracing, settings, solution)->shade({rays, samplers}, samples);
    for (size_t k = 0; k < samples.size(); ++k)
      colors[begin + k / kSamples] += samples[k].light * (settings.exposure / kSamples);
  });
  return colors;
}

}  // namespace

Mesh radiosity_mesh(TraceContext& tracing, const RenderSettings& settings,
                    const RadiositySolution& solution) {
  const Patches& patches = solution.patches();
  const std::vector<uint32_t> sides = sides_to_show(solution);
  const std::vector<Color> colors = corner_colors(tracing, settings, solution, sides);

  // Corners share a vertex if they are the same point of the same part, and face nearly the same way.
  struct Copy {
    uint32_t vertex, part;
    Vec3f normal;
  };
  std::vector<std::vector<Copy>> copies(patches.point_count());
  std::vector<float> counts;
  Mesh mesh;
  for (size_t i = 0; i < sides.size(); ++i) {
    const Patches::Patch& patch = patches.leaf(sides[i] / 2);
    const Copy wanted{0, patches.root_of(patch).part, solution.normal_of(sides[i])};
    for (const int corner : sides[i] % 2 == 0 ? std::array{0, 1, 2} : std::array{0, 2, 1}) {
      std::vector<Copy>& known = copies[patch.corners[corner]];
      auto copy = std::ranges::find_if(known, [&](const Copy& other) {
        return other.part == wanted.part && dot(other.normal, wanted.normal) > 0.8F;
      });
      if (copy == known.end()) {
        copy = known.insert(copy, {static_cast<uint32_t>(counts.size()), wanted.part, wanted.normal});
        mesh.positions.push_back(tracing.world.origin + to_double(patches.corners_of(patch)[corner]));
        mesh.colors.values.emplace_back();
        counts.push_back(0);
      }
      Color& mean = mesh.colors.values[copy->vertex];
      mean = mix(mean, colors[3 * i + corner], 1 / ++counts[copy->vertex]);
      mesh.corners.push_back(copy->vertex);
    }
  }
  return mesh;
}

}  // namespace raywright
