// Random walks from the eye leave links from cell to cell. Passing light along those, as radiosity does,
// tells what each link is worth with far less noise than the walks' own luck would (Dahm and Keller 2017).
#include "render/guide.h"

#include <utility>

#include "base/parallel.h"
#include "render/integrators/path.h"
#include "render/view_probe.h"

namespace raywright {
namespace {

constexpr int kTrainingPathBounces = 4;
constexpr size_t kMostTrainingPaths = 1 << 19;

struct GuideLink {
  uint16_t from, bin, to;
  /// What comes back along it is `direct`, plus `albedo` times the light that reaches the cell `to`.
  float direct, albedo;
};

int bin_of(Vec2f u) {
  constexpr int kBits = Guide::kLevels / 2;
  const int x = static_cast<int>(u.x * (1 << kBits)), y = static_cast<int>(u.y * (1 << kBits));
  int bin = 0;
  for (int bit = kBits - 1; bit >= 0; --bit) bin = bin << 2 | (x >> bit & 1) << 1 | (y >> bit & 1);
  return bin;
}

/// One batch of walks.
std::vector<GuideLink> training_path(const RenderContext& context, const Guide& guide, uint32_t batch,
                                     uint32_t seed) {
  const World& world = context.tracing.world;
  Tracer tracer(context.tracing);
  std::unique_ptr<IntegratorState> direct;
  if (world.environment.sampled() || !world.suns.lights.empty() || !world.emitters.emitters.empty())
    direct = make_path_state(
        context.tracing,
        PathOptions{{.bounces = 1, .raw = true, .exposure = 1, .lights_pass_glass = true, .gathers = true}});
  std::vector<Ray> rays;
  std::vector<Sampler> samplers;
  for (uint32_t i = 0; i < kBatchRays; ++i) {
    const Vec2f u = samplers.emplace_back(kNone, batch * kBatchRays + i, seed).pair(0);
    rays.push_back(context.view.ray({u.x * static_cast<float>(context.view.size.width),
                                     u.y * static_cast<float>(context.view.size.height)}));
  }
  std::vector<GuideLink> links;
  std::vector<Sample> lit;
  for (int bounce = 0; bounce <= kTrainingPathBounces && !rays.empty(); ++bounce) {
    lit.assign(rays.size(), {});
    if (direct && bounce > 0) direct->shade({rays, samplers}, lit);
    const std::span<const Hit> hits = tracer.nearest(rays);
    const size_t first_link = links.size() - (bounce > 0 ? rays.size() : 0);
    size_t kept = 0;
    for (size_t i = 0; i < rays.size(); ++i) {
      if (!hits[i].found()) {
        const LightSample sky = world.environment.along(rays[i].direction);
        if (bounce > 0) links[first_link + i].direct = luminance(sky.radiance) * mis_weight(kInvPi, sky.pdf);
        continue;
      }
      const Vertex vertex(world, tracer.surface(rays[i], hits[i]), rays[i].direction);
      const auto slot = static_cast<uint16_t>(guide.slot_of(vertex.surface.position, vertex.frame.z));
      if (bounce > 0) {
        GuideLink& link = links[first_link + i];
        link = {link.from, link.bin, slot, luminance(lit[i].light), std::min(luminance(vertex.color), 1.0F)};
      }
      if (bounce == kTrainingPathBounces) continue;
      const Vec2f u = samplers[i].pair(1 + bounce);
      const Vec3f in = sample_cosine_hemisphere(u);
      links.push_back({slot, static_cast<uint16_t>(bin_of(u)), 0, 0, 0});
      rays[kept] = vertex.leave(in, vertex.frame.to_world(in));
      samplers[kept++] = samplers[i];
    }
    rays.resize(kept);
    samplers.resize(kept);
  }
  return links;
}

/// Whether a few directions bring most of the light.
bool is_hard_to_find(std::span<const GuideLink> links) {
  constexpr double kUneven = 6;
  // A few sharp caustics say nothing of the whole, and cannot be learnt.
  std::vector<float> lights;
  for (const GuideLink& link : links) lights.push_back(link.direct);
  std::ranges::sort(lights);
  double sum = 0, squares = 0;
  for (const double light : std::span(lights).first(lights.size() - lights.size() / 256)) {
    sum += light;
    squares += square(light);
  }
  return squares * static_cast<double>(links.size()) >= kUneven * square(sum);
}

class GuideBuilder {
 public:
  explicit GuideBuilder(std::span<const std::vector<GuideLink>> batches) : batches_(batches) {
    for_each_link([&](const GuideLink& link) { counts_[link.from] += 1; });
    for (int pass = 0; pass < kTrainingPathBounces; ++pass) {
      std::vector<float> gathered(Guide::kSlots);
      for_each_link([&](const GuideLink& link) { gathered[link.from] += worth(link); });
      for (size_t slot = 0; slot < gathered.size(); ++slot)
        arriving_[slot] = gathered[slot] / std::max(counts_[slot], 1.0F);
    }
  }

  void build(Guide& guide) const {
    constexpr float kFewLinks = 32;
    guide.tree_starts.assign(Guide::kSlots, 0);
    int end = Guide::kBins;
    for (size_t slot = 0; slot < counts_.size(); ++slot) {
      if (counts_[slot] >= kFewLinks && arriving_[slot] > 0)
        guide.tree_starts[slot] = std::exchange(end, end + Guide::kBins);
    }
    std::vector<Tally> bins(end);
    for_each_link([&](const GuideLink& link) {
      Tally& bin = bins[guide.tree_starts[link.from] + link.bin];
      bin = {bin.squares + square(static_cast<double>(worth(link))), bin.count + 1};
    });
    guide.lower_chances.assign(end, 0.5F);
    parallel_for(end / Guide::kBins - 1, 64, [&](size_t tree) {
      const size_t start = (tree + 1) * Guide::kBins;
      fill_tree(std::span(bins).subspan(start, Guide::kBins),
                std::span(guide.lower_chances).subspan(start, Guide::kBins));
    });
  }

 private:
  struct Tally {
    double squares = 0, count = 0;
  };

  float worth(const GuideLink& link) const { return link.direct + link.albedo * arriving_[link.to]; }

  template <typename Visit>
  void for_each_link(const Visit& visit) const {
    for (const std::vector<GuideLink>& batch : batches_) std::ranges::for_each(batch, visit);
  }

  /// The best pdf is the root of the mean square. A bin with few links borrows that from those around it.
  static void fill_tree(std::span<const Tally> bins, std::span<float> chances) {
    constexpr double kBorrowedLinks = 2, kEvenShare = 0.35;
    constexpr size_t kBins = Guide::kBins;
    std::array<Tally, 2 * kBins> nodes;
    std::ranges::copy(bins, nodes.begin() + kBins);
    for (size_t i = kBins - 1; i > 0; --i)
      nodes[i] = {nodes[2 * i].squares + nodes[2 * i + 1].squares,
                  nodes[2 * i].count + nodes[2 * i + 1].count};
    std::array<double, 2 * kBins> weights{0, nodes[1].squares / nodes[1].count};
    if (!(weights[1] > 0 && std::isfinite(weights[1]))) return;
    for (size_t i = 2; i < 2 * kBins; ++i)
      weights[i] = (nodes[i].squares + kBorrowedLinks * weights[i / 2]) / (nodes[i].count + kBorrowedLinks);
    double total = 0;
    for (size_t i = kBins; i < 2 * kBins; ++i) total += weights[i] = std::sqrt(weights[i]);
    for (size_t i = kBins; i < 2 * kBins; ++i) weights[i] = mix(weights[i], total / kBins, kEvenShare);
    for (size_t i = kBins - 1; i > 0; --i) {
      weights[i] = weights[2 * i] + weights[2 * i + 1];
      chances[i] = static_cast<float>(weights[2 * i] / weights[i]);
    }
  }

  std::span<const std::vector<GuideLink>> batches_;
  /// For each slot: its links, and the mean radiance that they bring.
  std::vector<float> counts_ = std::vector<float>(Guide::kSlots), arriving_ = counts_;
};

}  // namespace

std::optional<Guide> learn_guide(const RenderContext& context, const RenderSettings& settings) {
  constexpr size_t kSamplesPerTrainingPath = 32;
  constexpr size_t kFewestTrainingPaths = 8 * kBatchRays;
  // A render by the clock does not know its samples.
  constexpr double kTrainingPathsPerSecond = 20'000;
  const auto affordable = static_cast<size_t>(settings.seconds ? *settings.seconds * kTrainingPathsPerSecond
                                                               : kMostTrainingPaths);
  const size_t training_paths = std::min(
      {settings.size.area() * settings.samples / kSamplesPerTrainingPath, affordable, kMostTrainingPaths});
  const auto is_matte = [](const WorldMaterial& material) {
    return std::holds_alternative<Diffuse>(material.bsdf) && !material.uses_alpha && !material.emits() &&
           !material.catches_shadows;
  };
  if (training_paths < kFewestTrainingPaths ||
      std::ranges::none_of(context.tracing.world.materials, is_matte))
    return std::nullopt;
  const float radius = probe_view(context).seen.radius;
  if (!(radius > 0)) return std::nullopt;
  // More walks can fill more cells.
  constexpr float kRootOfTrainingPathsPerCell = 128;
  Guide guide{std::sqrt(static_cast<float>(training_paths)) / (kRootOfTrainingPathsPerCell * radius)};
  std::vector<std::vector<GuideLink>> batches(training_paths / kBatchRays);
  batches.front() = training_path(context, guide, 0, settings.seed);
  if (!is_hard_to_find(batches.front())) return std::nullopt;
  parallel_for(batches.size() - 1, 1, [&](size_t i) {
    batches[i + 1] = training_path(context, guide, static_cast<uint32_t>(i + 1), settings.seed);
  });
  GuideBuilder(batches).build(guide);
  return guide;
}

}  // namespace raywright
