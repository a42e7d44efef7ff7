#include "render/integrators/radiosity/solution.h"

#include <atomic>
#include <bit>
#include <deque>
#include <numeric>

#include "base/parallel.h"
#include "kernel/shapes/triangle.h"
#include "render/integrators/path.h"

namespace raywright {
namespace {

/// The first solution only shows where to divide, and makes do with this share of the rays.
constexpr double kFirstEffort = 0.25;
constexpr double kFewestRays = 4;
constexpr float kLinkUnit = 1.0F / 8192;
/// Passes end when one adds less than this share of the light.
constexpr double kStable = 2e-4;

Vec3f middle_of(const std::array<Vec3f, 3>& corners) {
  return interpolate(corners, Vec3f::all(1.0F / 3));
}

/// The parts of the scene, less those that dwarf the typical one.
Bounds3f focus_of(const Patches& patches) {
  std::vector<Bounds3f> parts;
  for (const uint32_t leaf : patches.leaves()) {
    const Patches::Root& root = patches.root_of(patches[leaf]);
    if (parts.size() <= root.part) parts.resize(root.part + 1);
    if (root.catches_shadows) continue;
    for (const Vec3f corner : patches.corners_of(patches[leaf])) parts[root.part].extend(corner);
  }
  std::erase_if(parts, [](const Bounds3f& box) { return box.empty(); });
  const auto size_of = [](const Bounds3f& box) { return length(box.size()); };
  std::ranges::sort(parts, {}, size_of);
  constexpr float kDwarfing = 8;
  Bounds3f focus;
  for (size_t i = 0;
       i < parts.size() && (2 * i < parts.size() || size_of(parts[i]) < kDwarfing * size_of(focus)); ++i)
    focus.extend(parts[i]);
  return focus;
}

}  // namespace

/// One thread's means of casting the rays of sides. The path tracer gives the light that their ends have
/// straight from the emitters, and this notes which sides those ends are.
class RadiositySolution::Gatherer {
 public:
  explicit Gatherer(RadiositySolution& solution)
      : solution_(solution),
        tracer_(make_path_state(solution.tracing_, options_for(solution.settings_),
                                std::make_unique<LinkWriter>(*this))) {}

  void gather(LinkBatch& batch) {
    rays_.clear();
    samplers_.clear();
    owners_.clear();
    for (uint32_t side = batch.first; side < batch.end; ++side) {
      const Frame<float> frame = Frame<float>::around(solution_.normal_of(side));
      for (uint32_t i = solution_.rays_[side]; i-- > 0;) {
        const Sampler& sampler = samplers_.emplace_back(side, i, ~solution_.settings_.seed);
        rays_.push_back({solution_.point_on(side, sample_triangle(sampler.pair(0))), kInfinity,
                         frame.to_world(sample_cosine_hemisphere(sampler.pair(1)))});
        owners_.push_back(static_cast<uint16_t>(side - batch.first));
      }
    }
    samples_.assign(rays_.size(), {});
    links_.clear();
    tracer_->shade({rays_, samplers_}, samples_);
    batch.links = links_;
    for (size_t i = 0; i < samples_.size(); ++i)
      solution_.radiance_[batch.first + owners_[i]] += samples_[i].light;
  }

 private:
  class LinkWriter final : public StoredLight {
   public:
    explicit LinkWriter(Gatherer& owner) : owner_(owner) {}

    std::optional<Color> reflected(const PathState& path, const Vertex& vertex, const Bsdf& bsdf,
                                   int /*bounces*/) override {
      const auto side = owner_.solution_.side_at(vertex);
      if (!side) return std::nullopt;
      const Color weight =
          min(path.throughput * bsdf.matte() / kLinkUnit + Color::all(0.5F), Color::all(UINT16_MAX));
      owner_.links_.push_back({side->first,
                               owner_.owners_[path.slot],
                               {static_cast<uint16_t>(weight.x), static_cast<uint16_t>(weight.y),
                                static_cast<uint16_t>(weight.z)}});
      return Color{};
    }

   private:
    Gatherer& owner_;
  };

  static PathOptions options_for(const RenderSettings& settings) {
    PathOptions options = PathOptions::of(settings);
    options.bounces -= 1;
    options.gathers = true;
    // A firefly on a patch is a blotch, so they are held lower.
    options.exposure *= 4;
    return options;
  }

  RadiositySolution& solution_;
  std::unique_ptr<IntegratorState> tracer_;
  std::vector<Ray> rays_;
  std::vector<Sampler> samplers_;
  std::vector<uint16_t> owners_;
  std::vector<Sample> samples_;
  std::vector<Link> links_;
};

RadiositySolution::RadiositySolution(TraceContext& tracing, const RenderSettings& settings,
                                     const ProgressSink& progress)
    : tracing_(tracing), settings_(settings), patches_(tracing.world), focus_(focus_of(patches_)) {
  // Half of the patches are spread evenly. A first solution then shows where the rest are needed.
  divide_evenly(patches_.root_count() + settings.patches / 2);
  solve(kFirstEffort, part_of(progress, 0, 0.2));
  divide_where_light_changes(patches_.root_count() + settings.patches);
  solve(1, part_of(progress, 0.2, 1));
}

float RadiositySolution::edge_near(Vec3f point) const {
  const float distance = length(max(max(focus_.lower - point, point - focus_.upper), Vec3f{}));
  return even_edge_ * (1 + 6 * distance / length(focus_.size()));
}

void RadiositySolution::divide_evenly(size_t count) {
  // Only a shadow catcher is matte.
  if (focus_.empty())
    focus_ = {tracing_.world.bounds.center() - tracing_.world.bounds.size() / 512,
              tracing_.world.bounds.center() + tracing_.world.bounds.size() / 512};
  const auto too_large = [&](uint32_t patch) {
    const auto [a, b, c] = patches_.corners_of(patches_[patch]);
    const float longest = std::max({length(b - a), length(c - b), length(a - c)});
    // Measured from its nearest point, as far as that is easily known.
    const Vec3f middle = middle_of({a, b, c});
    const Vec3f nearer =
        middle + (focus_.center() - middle) * std::min(longest / 2 / length(focus_.center() - middle), 1.0F);
    return longest > edge_near(is_finite(nearer) ? nearer : middle);
  };
  constexpr int kMostSteps = 200;
  even_edge_ = length(focus_.size());
  for (int step = 0; step < kMostSteps && !patches_.leaves().empty() && patches_.leaves().size() < count;
       ++step) {
    even_edge_ *= 0.9F;
    patches_.refine(too_large, count);
  }
}

void RadiositySolution::divide_where_light_changes(size_t count) {
  const size_t leaves = patches_.leaves().size();
  double sum = 0;
  for (const Color radiance : radiance_) sum += luminance(radiance);
  const auto dim = static_cast<float>(sum / static_cast<double>(radiance_.size() + 1) / 4) +
                   std::numeric_limits<float>::min();
  const auto contrast = [&](size_t side) {
    constexpr float kOfCrossedSide = 0.25F;
    if (crossed_[side] != 0) return kOfCrossedSide;
    const auto& [a, b, c] = corner_radiance_[side];
    const auto [least, most] = std::minmax({luminance(a), luminance(b), luminance(c)});
    return (most - least) / (most + dim);
  };
  std::vector<std::pair<float, uint32_t>> needs;
  for (size_t i = 0; i < leaves; ++i) {
    needs.emplace_back(size_of(i) * std::max(contrast(2 * i), contrast(2 * i + 1)), patches_.leaves()[i]);
  }
  std::ranges::sort(needs, std::greater());
  // Splitting a patch splits about one neighbour too.
  needs.resize(std::min(leaves, (std::max(count, leaves) - leaves) / 2));
  std::vector<bool> wanted(2 * leaves);
  for (const auto& [need, patch] : needs) wanted[patch] = need > 0;
  patches_.refine([&](uint32_t patch) { return patch < wanted.size() && wanted[patch]; }, count);
}

void RadiositySolution::solve(double effort, const ProgressSink& progress) {
  const auto sides = static_cast<uint32_t>(2 * patches_.leaves().size());
  share_out_rays(effort);
  radiance_.assign(sides, {});
  passes_ = 1;
  if (settings_.bounces > 1) {
    std::vector<LinkBatch> batches;
    for (uint32_t side = 0, rays = 0; side < sides; ++side) {
      if (batches.empty() || rays >= kBatchRays || side - batches.back().first == UINT16_MAX) {
        batches.push_back({side, side});
        rays = 0;
      }
      rays += rays_[side];
      ++batches.back().end;
    }
    std::deque<Gatherer> gatherers;
    for (int i = 0; i < thread_count(); ++i) gatherers.emplace_back(*this);
    std::atomic<size_t> done = 0;
    parallel_for(batches.size(), 1, [&](size_t i) {
      gatherers[thread_index()].gather(batches[i]);
      const double share = static_cast<double>(++done) / static_cast<double>(batches.size());
      if (progress && thread_index() == 0) progress(share);
    });
    pass_light(batches);
  }
  // Going to the corners and back once more evens out most of the rays' noise.
  spread_to_corners();
  for (uint32_t side = 0; side < sides; ++side) radiance_[side] = middle_of(corner_radiance_[side]);
  spread_to_corners();
}

/// Three rays run round each side, a little above it and a little outside its edges.
void RadiositySolution::find_crossed_sides() {
  constexpr float kOutside = 0.01F;
  constexpr float kAbove = 0.04F;
  crossed_ = huge_page_vector<uint8_t>(2 * patches_.leaves().size());
  parallel_chunks(crossed_.size(), kBatchRays / 3, [&](size_t begin, size_t end) {
    std::vector<Ray> rays;
    for (auto side = static_cast<uint32_t>(begin); side < end; ++side) {
      const Vec3f lift = normal_of(side) * (kAbove * std::sqrt(patches_.area_of(patches_.leaf(side / 2))));
      const auto corner = [&](int which) {
        Vec3f weights = Vec3f::all(-kOutside);
        weights[which % 3] = 1 + 2 * kOutside;
        return point_on(side, weights) + lift;
      };
      for (int i = 0; i < 3; ++i) rays.push_back({corner(i), 1, corner(i + 1) - corner(i)});
    }
    Tracer tracer(tracing_);
    const std::span<const Hit> hits = tracer.any(rays);
    for (size_t i = 0; i < end - begin; ++i)
      crossed_[begin + i] = std::ranges::any_of(hits.subspan(3 * i, 3), &Hit::found) ? 1 : 0;
  });
}

/// Each pass carries the light that the last one added one bounce further (Jacobi's method).
void RadiositySolution::pass_light(const std::vector<LinkBatch>& batches) {
  const auto sides = static_cast<uint32_t>(radiance_.size());
  std::vector<float> ray_shares(sides);
  std::vector<float> areas(sides);
  for (uint32_t side = 0; side < sides; ++side) {
    ray_shares[side] = 1.0F / static_cast<float>(std::max<int>(rays_[side], 1));
    areas[side] = size_of(side / 2);
    radiance_[side] *= ray_shares[side];
  }
  const auto total_of = [&](const std::vector<Color>& light) {
    return std::transform_reduce(light.begin(), light.end(), areas.begin(), 0.0, std::plus(),
                                 [](Color color, float area) { return max_component(color) * area; });
  };
  std::vector<Color> fresh = huge_page_vector<Color>(sides);
  std::vector<Color> next = huge_page_vector<Color>(sides);
  std::ranges::copy(radiance_, fresh.begin());
  double total = total_of(fresh);
  double added = total;
  for (passes_ = 2; passes_ < settings_.bounces && added > kStable * total; ++passes_) {
    parallel_for(batches.size(), 16, [&](size_t i) {
      const auto& [first, end, links] = batches[i];
      std::fill(next.begin() + first, next.begin() + end, Color{});
      for (const auto& [to, from, weight] : links) {
        next[first + from] += fresh[to] * Color{static_cast<float>(weight[0]), static_cast<float>(weight[1]),
                                                static_cast<float>(weight[2])};
      }
      for (uint32_t side = first; side < end; ++side)
        radiance_[side] += next[side] *= ray_shares[side] * kLinkUnit;
    });
    fresh.swap(next);
    added = total_of(fresh);
    total += added;
  }
}

/// A corner has the mean of the sides around it that face nearly its own way.
void RadiositySolution::spread_to_corners() {
  constexpr float kSameWay = 0.8F;
  const size_t leaves = patches_.leaves().size();
  std::vector<uint32_t> starts(patches_.point_count() + 1);
  for (size_t i = 0; i < leaves; ++i) {
    for (const uint32_t point : patches_.leaf(i).corners) ++starts[point];
  }
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  std::vector<uint32_t> around(3 * leaves);
  for (uint32_t i = 0; i < leaves; ++i) {
    for (const uint32_t point : patches_.leaf(i).corners) around[--starts[point]] = i;
  }
  corner_radiance_.assign(2 * leaves, {});
  parallel_for(2 * leaves, 1024, [&](size_t side) {
    if (crossed_[side] != 0) return;
    const Vec3f normal = normal_of(static_cast<uint32_t>(side));
    for (int corner = 0; corner < 3; ++corner) {
      const uint32_t point = patches_.leaf(side / 2).corners[corner];
      Color sum;
      float weights = 0;
      for (const uint32_t leaf :
           std::span(around).subspan(starts[point], starts[point + 1] - starts[point])) {
        const float cosine = dot(normal, normal_of(2 * leaf));
        const uint32_t other = 2 * leaf + (cosine > 0 ? 0 : 1);
        if (std::abs(cosine) < kSameWay || crossed_[other] != 0) continue;
        const float weight =
            std::max(patches_.area_of(patches_.leaf(leaf)), std::numeric_limits<float>::min());
        weights += weight;
        sum = mix(sum, radiance_[other], weight / weights);
      }
      corner_radiance_[side][corner] = sum;
    }
  });
}

/// A patch whose longest edge is just short enough has about a quarter of its square for area.
float RadiositySolution::size_of(size_t leaf) const {
  const Patches::Patch& patch = patches_.leaf(leaf);
  return 4 * patches_.area_of(patch) / square(edge_near(middle_of(patches_.corners_of(patch))));
}

/// A fine mesh has far more patches than were asked for. They share the same rays, as they also share the
/// picture.
void RadiositySolution::share_out_rays(double effort) {
  const size_t leaves = patches_.leaves().size();
  std::vector<float> sizes(leaves);
  parallel_for(leaves, 4096, [&](size_t i) { sizes[i] = std::min(size_of(i), 1.0F); });
  const double total = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  double most = settings_.patch_rays * std::min(static_cast<double>(settings_.patches) / total, 1.0);
  find_crossed_sides();
  rays_.resize(2 * leaves);
  // Patches come in few sizes, so rounding up to powers of two may nearly double all the work at once.
  constexpr double kUsualShare = 0.55, kLess = 0.9;
  constexpr int kMostTries = 7;
  const double budget = kUsualShare * effort * settings_.patch_rays * 2 *
                        static_cast<double>(std::max(settings_.patches, leaves));
  for (int tries = 0; tries < kMostTries; ++tries, most *= kLess) {
    parallel_for(rays_.size(), 4096, [&](size_t side) {
      const auto rays = static_cast<uint16_t>(effort * std::max(kFewestRays, most * sizes[side / 2]));
      rays_[side] = crossed_[side] != 0 ? 0 : std::bit_ceil(rays);
    });
    if (std::accumulate(rays_.begin(), rays_.end(), 0.0) <= budget) break;
  }
}

Vec3f RadiositySolution::point_on(uint32_t side, Vec3f weights) const {
  const Patches::Patch& patch = patches_.leaf(side / 2);
  return interpolate(patches_.corners_of(patch), weights) +
         normal_of(side) * patches_.root_of(patch).clearance;
}

std::optional<std::pair<uint32_t, Vec3f>> RadiositySolution::side_at(const Vertex& vertex) const {
  const std::optional<Patches::Place> place = patches_.locate(vertex.surface);
  if (!place) return std::nullopt;
  const uint32_t side = 2 * place->leaf + (vertex.side > 0 ? 0 : 1);
  return crossed_[side] != 0 ? std::nullopt : std::optional(std::pair(side, place->weights));
}

std::optional<Color> RadiositySolution::radiance_at(const Vertex& vertex) const {
  const auto side = side_at(vertex);
  return side ? std::optional(interpolate(corner_radiance_[side->first], side->second)) : std::nullopt;
}

}  // namespace raywright
