// Whitted's recursive ray tracing (1980), with each level of the recursion as one batch; and ray casting
// (Appel 1968), which is its first level without the shadows.
#include "kernel/media.h"
#include "render/method.h"
#include "render/methods/classic/lighting.h"
#include "render/shadow_queue.h"

namespace raywright {
namespace {

/// A ray that carries less than this does not fork but takes one way by chance, so that glass cannot make the
/// tree of rays explode. One that carries less than the second ends.
constexpr float kLeastToFork = 1.0F / 64;
constexpr float kLeastToGoOn = 1.0F / 2048;
constexpr int kMostHoles = 256;
constexpr size_t kMostBundledLights = 8;

class ClassicTracer final : public Shader {
 public:
  ClassicTracer(Tracing& tracing, const RenderSettings& settings, const ClassicLighting& lighting)
      : world_(tracing.world), settings_(settings), lighting_(lighting), tracer_(tracing) {
    const auto receive = [this](std::span<const ShadowQueue::Light> arrived) {
      for (const ShadowQueue::Light& light : arrived) samples_[light.slot].light += light.color;
    };
    const size_t bundled = lighting.count() <= kMostBundledLights ? lighting.count() : 0;
    shadows_.reserve(bundled + 1);
    for (size_t i = 0; i <= bundled; ++i) shadows_.emplace_back(tracing, receive, i < bundled);
  }

  void shade(const CameraRays& camera, std::span<Sample> samples) override {
    samplers_ = camera.samplers;
    samples_ = samples;
    const WorldMaterial* medium = medium_at(world_, camera.rays.front().origin);
    const std::span<const Hit> first = tracer_.nearest_coherent(camera.rays);
    for (uint32_t i = 0; i < samples.size(); ++i) {
      if (first[i].found()) arrive({.sample = i, .medium = medium}, camera.rays[i], first[i]);
    }
    for (int level = 0; !next_branches_.empty() && level < settings_.bounces + kMostHoles; ++level) {
      branches_.swap(next_branches_);
      rays_.swap(next_rays_);
      next_branches_.clear();
      next_rays_.clear();
      const std::span<const Hit> hits = tracer_.nearest(rays_);
      for (size_t i = 0; i < hits.size(); ++i) {
        if (hits[i].found()) {
          arrive(branches_[i], rays_[i], hits[i]);
        } else if (Sample& sample = samples_[branches_[i].sample]; sample.seen != Sample::Seen::kBackground) {
          const Vec3f direction = rays_[i].direction;
          sample.light += branches_[i].weight * (world_.environment.along(direction).radiance +
                                                 world_.suns.along(direction, kInfinity));
        }
      }
    }
    next_branches_.clear();
    next_rays_.clear();
    for (ShadowQueue& queue : shadows_) queue.flush();
  }

 private:
  struct Branch {
    Color weight = Color::all(1);
    uint32_t sample = 0;
    const WorldMaterial* medium = nullptr;
    int bounces = 0;
    /// Tells the branches of one sample apart.
    uint32_t key = 0;
  };

  float random_number(Branch& branch) const {
    return samplers_[branch.sample].number(CameraRays::kFirstFree + branch.key++);
  }

  void arrive(Branch branch, const Ray& ray, const Hit& hit) {
    Vertex vertex(world_, tracer_.surface(ray, hit), ray.direction, branch.medium);
    if (settings_.raw) vertex.surface.sag = 0;
    if (vertex.medium != nullptr) branch.weight *= transmittance(vertex.medium->absorption, hit.t);
    if (vertex.may_let_pass() && vertex.lets_pass(random_number(branch))) {
      branch.medium = vertex.beyond;
      return follow(branch, vertex.surface.ray_through(ray.direction));
    }
    Sample& sample = samples_[branch.sample];
    const bool first = sample.seen == Sample::Seen::kBackground;
    if (first)
      sample.seen =
          vertex.surface.material->catches_shadows ? Sample::Seen::kShadowCatcher : Sample::Seen::kSubject;
    if (settings_.method == MethodKind::kRaycast) {
      sample.light = sample.unshadowed = lighting_.shade_alone(vertex);
      return;
    }
    if (branch.bounces == settings_.bounces) {
      sample.light += branch.weight * vertex.surface.emission(world_, -ray.direction);
      return;
    }
    const ClassicTerms terms(vertex);
    const Color unshadowed = light(branch, vertex, terms, sample);
    if (first) sample.unshadowed = unshadowed;
    if (terms.mirror != Color{} || terms.clear != Color{}) fork(branch, vertex, terms);
  }

  /// Returns what the surface would show with no shadows.
  Color light(const Branch& branch, const Vertex& vertex, const ClassicTerms& terms, Sample& sample) {
    Color total = branch.weight * lighting_.ambient_shade(vertex, terms);
    sample.light += total;
    lighting_.for_each_light(vertex.surface.position, [&](const ClassicLighting::Light& light) {
      const Vec3f in = vertex.frame.to_local(light.direction);
      const Color color = branch.weight * light.irradiance * terms.reflected(vertex.out, in);
      if (color == Color{}) return;
      total += color;
      if (!light.casts_shadows) {
        sample.light += color;
        return;
      }
      const Ray ray = vertex.leave(in, light.direction);
      ShadowQueue& queue =
          shadows_[std::min(branch.bounces == 0 ? light.number : SIZE_MAX, shadows_.size() - 1)];
      queue.add(light.target ? ray_to(*light.target, ray) : ray,
                {color, branch.sample, vertex.medium_towards(in), !settings_.raw, light.stands_in});
    });
    return total;
  }

  void fork(Branch branch, const Vertex& vertex, const ClassicTerms& terms) {
    const Refraction bent = terms.clear == Color{} ? Refraction{1, 0} : refraction(vertex.out.z, vertex.eta);
    Color reflected = branch.weight * (terms.mirror + terms.clear * bent.reflectance);
    Color refracted = branch.weight * terms.clear * (1 - bent.reflectance);
    if (refracted != Color{} && max_component(branch.weight) < kLeastToFork) {
      const float chance = share_of(max_component(reflected), max_component(refracted));
      const bool reflects = random_number(branch) < chance;
      reflected = reflects ? reflected / chance : Color{};
      refracted = reflects ? Color{} : refracted / (1 - chance);
    }
    const auto go = [&](Color weight, Vec3f in, uint32_t way) {
      if (max_component(weight) < kLeastToGoOn) return;
      follow({weight, branch.sample, vertex.medium_towards(in), branch.bounces + 1, hash(branch.key, way)},
             vertex.leave(in, vertex.frame.to_world(in)));
    };
    go(reflected, mirrored(vertex.out), 1);
    go(refracted, bent.direction(vertex.out, {0, 0, 1}, vertex.eta), 2);
  }

  void follow(const Branch& branch, const Ray& ray) {
    next_branches_.push_back(branch);
    next_rays_.push_back(ray);
  }

  const World& world_;
  const RenderSettings& settings_;
  const ClassicLighting& lighting_;
  Tracer tracer_;
  /// From first surfaces to one light, rays make bundles, so each light has a queue. The last is for the
  /// rest.
  std::vector<ShadowQueue> shadows_;
  std::span<const Sampler> samplers_;
  std::span<Sample> samples_;
  std::vector<Branch> branches_, next_branches_;
  std::vector<Ray> rays_, next_rays_;
};

class ClassicMethod final : public Method {
 public:
  ClassicMethod(const Shot& shot, const RenderSettings& settings)
      : tracing_(shot.tracing),
        settings_(settings),
        lighting_(shot.tracing.world, shot.ambient, !settings.raw) {}

  std::unique_ptr<Shader> make_shader() override {
    return std::make_unique<ClassicTracer>(tracing_, settings_, lighting_);
  }

 private:
  Tracing& tracing_;
  const RenderSettings& settings_;
  ClassicLighting lighting_;
};

}  // namespace

std::unique_ptr<Method> make_classic_tracer(const Shot& shot, const RenderSettings& settings) {
  return std::make_unique<ClassicMethod>(shot, settings);
}

}  // namespace raywright
