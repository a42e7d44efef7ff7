// Progressive photon mapping (Hachisuka, Ogaki and Jensen 2008), in the form of Knaus and Zwicker (2011):
// each round has a fresh map and a smaller radius, so memory stays the same and the blur vanishes as rounds
// go on. Photons hold only light that has bounced; the path tracer adds direct light, gloss, mirrors and
// glass.
// Caustics are gathered where the eye first sees a matte surface, and all other light one bounce later.
#include <bit>
#include <deque>
#include <numeric>
#include <utility>

#include "math/unit_vector.h"
#include "render/integrators/forward/light_paths.h"
#include "render/integrators/path.h"

namespace raywright {
namespace {

/// A round has about this many paths, or one for each pixel if that is more.
constexpr size_t kPathsInRound = 1 << 20;
/// The first radius is such that, with one photon for each pixel and sample, a gather would find this many.
constexpr float kFirstGather = 16;
/// The area shrinks as the round's number to the power of minus this.
constexpr float kShrinking = 1.0F / 3;

/// Caustics are gathered this much more widely, unless that many photons lie in the cells around.
constexpr float kWidening = 3.5F;
constexpr size_t kManyPhotons = 600;

struct Photon {
  Vec3f position;
  /// Packed: towards where it came from, and the geometric normal on that side.
  uint32_t from, normal;
  Color flux;
  uint16_t bounces;
  bool caustic;
};

/// Photons sorted by a hash of their cell in a grid.
class PhotonMap {
 public:
  void rebuild(const std::vector<Photon>& photons, float radius, float samples) {
    radius_ = radius;
    scale_ = 2 / (kPi * square(radius) * samples);
    starts_.assign(std::bit_ceil(photons.size() + 1) + 1, 0);
    for (const Photon& photon : photons) ++starts_[bucket_of(cell_of(photon.position))];
    std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
    photons_.resize(photons.size());
    for (const Photon& photon : photons) photons_[--starts_[bucket_of(cell_of(photon.position))]] = photon;
  }

  Color reflected(const Vertex& vertex, const Bsdf& bsdf, int bounces) const {
    const Vec3f position = vertex.surface.position;
    const Vec3f normal = vertex.surface.normal * vertex.side;
    const Color matte = bsdf.matte();
    const bool lambertian = bsdf.is_lambertian();
    Color sum;
    for_each_near(position, [&](const Photon& photon) {
      const Vec3f offset = photon.position - position;
      const float nearness = 1 - dot(offset, offset) / square(radius_);
      if (nearness <= 0 || photon.bounces > bounces) return;
      // Light on a wall round the corner, or on the far side of this one, is not this surface's.
      const Vec3f its_normal = unpack_unit_vector(photon.normal);
      if (dot(its_normal, normal) < 0.5F) return;
      const Vec3f from = unpack_unit_vector(photon.from);
      const Vec3f in = vertex.frame.to_local(from);
      const Color lambert = matte * (std::max(in.z, 0.0F) * kInvPi);
      const float cosine = std::max(dot(from, its_normal), in.z / 4);
      if (in.z > 0)
        sum += photon.flux * (lambertian ? lambert : min(lambert, bsdf.eval(in).value)) * (nearness / cosine);
    });
    return sum * scale_;
  }

  size_t count_near(Vec3f point) const {
    size_t count = 0;
    for_each_near(point, [&](const Photon&) { ++count; });
    return count;
  }

 private:
  using Cell = std::array<uint32_t, 3>;

  /// Cells are two radii wide, so a gather touches eight.
  Cell cell_of(Vec3f point) const {
    const auto index = [&](double x) {
      return static_cast<uint32_t>(
          static_cast<int64_t>(std::clamp(std::floor(x / (2.0 * radius_)), -1e18, 1e18)));
    };
    return {index(point.x), index(point.y), index(point.z)};
  }

  uint32_t bucket_of(Cell cell) const {
    return (hash(cell[1], cell[2]) + cell[0]) & static_cast<uint32_t>(starts_.size() - 2);
  }

  template <typename Use>
  void for_each_near(Vec3f point, const Use& use) const {
    const Cell first = cell_of(point - Vec3f::all(radius_));
    std::array<uint32_t, 8> buckets;
    for (uint32_t i = 0; i < buckets.size(); ++i) {
      buckets[i] = bucket_of({first[0] + (i & 1), first[1] + (i >> 1 & 1), first[2] + (i >> 2)});
      if (std::find(buckets.begin(), buckets.begin() + i, buckets[i]) != buckets.begin() + i) continue;
      for (uint32_t k = starts_[buckets[i]]; k < starts_[buckets[i] + 1]; ++k) use(photons_[k]);
    }
  }

  float radius_ = 1;
  /// From a sum under Epanechnikov's kernel to radiance.
  float scale_ = 0;
  std::vector<uint32_t> starts_{0, 0};
  std::vector<Photon> photons_;
};

struct PhotonMaps {
  /// The wide ones are for where photons are few.
  PhotonMap sharp_caustics, wide_caustics, all;
};

class PhotonGatherer final : public StoredLight {
 public:
  explicit PhotonGatherer(const PhotonMaps& maps) : maps_(maps) {}

  std::optional<Color> reflected(const PathState& /*path*/, const Vertex& vertex, const Bsdf& bsdf,
                                 int bounces) override {
    return maps_.all.reflected(vertex, bsdf, bounces);
  }
  std::optional<Color> caustics(const Vertex& vertex, const Bsdf& bsdf, int bounces) override {
    const bool few = maps_.wide_caustics.count_near(vertex.surface.position) < kManyPhotons;
    return (few ? maps_.wide_caustics : maps_.sharp_caustics).reflected(vertex, bsdf, bounces);
  }

 private:
  const PhotonMaps& maps_;
};

/// One thread's light paths.
class PhotonShooter {
 public:
  PhotonShooter(TraceContext& tracing, const LightSources& sources, const RenderSettings& settings)
      : paths_(
            tracing, sources, settings,
            {[this](const LightPaths::Path& path, Vec3f direction, const Vertex& vertex, const Bsdf& bsdf) {
               if (path.bounces == 0 || bsdf.matte() == Color{}) return;
               photons_.push_back({vertex.surface.position, pack_unit_vector(-direction),
                                   pack_unit_vector(vertex.surface.normal * vertex.side), path.flux(),
                                   static_cast<uint16_t>(path.bounces), path.caustic});
             },
             {}}) {}

  std::vector<Photon> trace(uint32_t sample, uint32_t first, uint32_t end) {
    paths_.trace(sample, first, end);
    return std::exchange(photons_, {});
  }

 private:
  LightPaths paths_;
  std::vector<Photon> photons_;
};

class PhotonMapper final : public Integrator {
 public:
  PhotonMapper(const RenderContext& context, const RenderSettings& settings)
      : tracing_(context.tracing),
        settings_(settings),
        view_probe_(probe_view(context)),
        sources_(context.tracing.world, view_probe_) {
    for (int i = 0; i < thread_count(); ++i) shooters_.emplace_back(tracing_, sources_, settings);
  }

  std::unique_ptr<IntegratorState> make_state() override {
    PathOptions options = PathOptions::of(settings_);
    options.lights_pass_glass = false;
    return make_path_state(tracing_, options, std::make_unique<PhotonGatherer>(maps_));
  }

  int largest_round() const override {
    return static_cast<int>(std::bit_floor(std::max<size_t>(kPathsInRound / settings_.size.area(), 1)));
  }

  void begin_round(Round round) override {
    if (view_probe_.pixel_size == 0) return;
    photons_.clear();
    for_each_batch(
        round, settings_.size,
        [&](uint32_t sample, uint32_t first, uint32_t end) {
          return shooters_[thread_index()].trace(sample, first, end);
        },
        [&](const std::vector<Photon>& more) { photons_.insert(photons_.end(), more.begin(), more.end()); });
    const auto samples = static_cast<float>(round.count);
    const float area = square(view_probe_.pixel_size) * kFirstGather / samples *
                       std::pow(static_cast<float>(round.first) / samples + 1, -kShrinking);
    const float radius = std::sqrt(area * kInvPi);
    maps_.all.rebuild(photons_, radius, samples);
    std::erase_if(photons_, [](const Photon& photon) { return !photon.caustic; });
    maps_.sharp_caustics.rebuild(photons_, radius, samples);
    maps_.wide_caustics.rebuild(photons_, kWidening * radius, samples);
  }

 private:
  TraceContext& tracing_;
  const RenderSettings& settings_;
  ViewProbe view_probe_;
  LightSources sources_;
  std::deque<PhotonShooter> shooters_;
  std::vector<Photon> photons_;
  PhotonMaps maps_;
};

}  // namespace

std::unique_ptr<Integrator> make_photon_mapper(const RenderContext& context, const RenderSettings& settings) {
  return std::make_unique<PhotonMapper>(context, settings);
}

}  // namespace raywright
