// Looking at a radiosity solution: through the path tracer, or as a mesh.
#include <map>

#include "base/parallel.h"
#include "kernel/shapes/triangle.h"
#include "render/methods/radiosity/solution.h"

namespace raywright {
namespace {

class PatchLight final : public StoredLight {
 public:
  explicit PatchLight(const RadiositySolution& solution) : solution_(solution) {}

  std::optional<Color> reflected(const Walker& /*path*/, const Vertex& vertex, const Bsdf& bsdf,
                                 int bounces) override {
    // With few bounces allowed, the solution holds more than a path that has used some may take.
    if (bounces + 1 < solution_.passes() && solution_.passes() <= kFewPasses) return std::nullopt;
    const std::optional<Color> radiance = solution_.radiance_at(vertex);
    return radiance ? std::optional(*radiance * bsdf.matte()) : std::nullopt;
  }

 private:
  static constexpr int kFewPasses = 8;

  const RadiositySolution& solution_;
};

std::unique_ptr<PathTracer> make_tracer(Tracing& tracing, const RenderSettings& settings,
                                        const RadiositySolution& solution) {
  return std::make_unique<PathTracer>(tracing, PathOptions::of(settings),
                                      std::make_unique<PatchLight>(solution));
}

/// Draws the patches' edges over another shader's samples.
class PatchOutliner final : public Shader {
 public:
  PatchOutliner(const Shot& shot, const Patches& patches, std::unique_ptr<Shader> shader)
      : view_(shot.view), patches_(patches), tracer_(shot.tracing), shader_(std::move(shader)) {}

  void shade(const CameraRays& camera, std::span<Sample> samples) override {
    constexpr float kInk = 0.3F;
    shader_->shade(camera, samples);
    const std::span<const Hit> hits = tracer_.nearest_coherent(camera.rays);
    for (size_t i = 0; i < samples.size(); ++i) {
      if (!hits[i].found() || !on_an_edge(camera.rays[i], hits[i])) continue;
      samples[i].light *= kInk;
      samples[i].albedo *= kInk;
    }
  }

 private:
  bool on_an_edge(const Ray& ray, const Hit& hit) const {
    constexpr float kHalfWidth = 0.35F;
    const SurfacePoint surface = tracer_.surface(ray, hit);
    const std::optional<Patches::Place> place = patches_.locate(surface);
    if (!place) return false;
    const std::array<Vec3f, 3> corners = patches_.corners_of(patches_.leaf(place->leaf));
    for (int i = 0; i < 3; ++i) {
      const Vec3f across = normalize(cross(corners[(i + 1) % 3] - corners[i], ray.direction));
      if (std::abs(dot(surface.position - corners[i], across)) <
          kHalfWidth * view_.pixel * (view_.orthographic ? 1 : hit.t))
        return true;
    }
    return false;
  }

  View view_;
  const Patches& patches_;
  Tracer tracer_;
  std::unique_ptr<Shader> shader_;
};

class RadiosityViewer final : public Method {
 public:
  RadiosityViewer(const Shot& shot, const RenderSettings& settings, const RadiositySolution& solution)
      : shot_(shot), settings_(settings), solution_(solution) {}

  std::unique_ptr<Shader> make_shader() override {
    std::unique_ptr<Shader> tracer = make_tracer(shot_.tracing, settings_, solution_);
    if (!settings_.shows_patches) return tracer;
    return std::make_unique<PatchOutliner>(shot_, solution_.patches(), std::move(tracer));
  }

 private:
  const Shot& shot_;
  const RenderSettings& settings_;
  const RadiositySolution& solution_;
};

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
std::vector<Color> corner_colors(Tracing& tracing, const RenderSettings& settings,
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
    make_tracer(tracing, settings, solution)->shade({rays, samplers}, samples);
    for (size_t k = 0; k < samples.size(); ++k)
      colors[begin + k / kSamples] += samples[k].light * (settings.exposure / kSamples);
  });
  return colors;
}

}  // namespace

std::unique_ptr<Method> make_radiosity_viewer(const Shot& shot, const RenderSettings& settings,
                                              const RadiositySolution& solution) {
  return std::make_unique<RadiosityViewer>(shot, settings, solution);
}

Mesh radiosity_mesh(Tracing& tracing, const RenderSettings& settings, const RadiositySolution& solution) {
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
