#include "ray_race.h"

#include "rays.h"

namespace raywright::bench {
namespace {

/// Embree's modes are tried on one batch in this many.
constexpr size_t kTrialStride = 17;

/// As a share of the scene's size. Embree's default test needs more room than the renderer's own offsets
/// leave.
constexpr float kTolerance = 1e-5F;

class RayRace {
 public:
  RayRace(const RaceTrack& track, int runs) : track_(track), runs_(runs) {}

  Result run(const std::string& task, std::span<const Ray> rays, decltype(Traversal::any) trace,
             Query query) const {
    std::vector<Hit> answers(rays.size());
    const TimedRun ours = [&] {
      return in_batches(rays, [&](size_t first, std::span<const Ray> batch) {
        const std::vector<Ray> cached_rays(batch.begin(), batch.end());
        std::vector<Hit> cached_answers(batch.size());
        const double seconds = seconds_of([&] { trace(track_.geometry, cached_rays, cached_answers); });
        std::ranges::copy(cached_answers, &answers[first]);
        return seconds;
      });
    };
    const EmbreeMode mode = fastest_mode(query, rays);
    std::vector<float> distances(rays.size());
    const auto times =
        best_times({ours, [&] { return track_.embree.trace(mode, query, rays, distances); }}, runs_);
    size_t differences = 0;
    for (size_t i = 0; i < rays.size(); ++i) differences += agree(query, answers[i], distances[i]) ? 0 : 1;
    return {task, track_.name, rays.size(), times[0], times[1], mode.name(), std::to_string(differences)};
  }

 private:
  EmbreeMode fastest_mode(Query query, std::span<const Ray> rays) const {
    std::vector<Ray> sample;
    for (size_t i = 0; i < rays.size(); ++i) {
      if (i / kBatch % kTrialStride == 0) sample.push_back(rays[i]);
    }
    std::vector<float> distances(sample.size());
    const std::vector<EmbreeMode> modes = EmbreeMode::all();
    std::vector<TimedRun> runners;
    runners.reserve(modes.size());
    for (const EmbreeMode mode : modes) {
      runners.emplace_back([&, mode] { return track_.embree.trace(mode, query, sample, distances); });
    }
    const std::vector<double> times = best_times(runners, runs_);
    return modes[static_cast<size_t>(std::ranges::min_element(times) - times.begin())];
  }

  /// Distances are compared, not triangles, as a model may have two in one place.
  bool agree(Query query, const Hit& hit, float distance) const {
    if (query == Query::kOccluded) return hit.found() == (distance == 0);
    return hit.t == distance || std::abs(hit.t - distance) <= kTolerance * track_.size;
  }

  const RaceTrack& track_;
  int runs_;
};

}  // namespace

std::vector<Result> race_rays(const RaceTrack& track, const Traversal& traversal, int runs) {
  const RaySets rays = cast_rays(track.camera, track.geometry, kTolerance * track.size, track.normal_at);
  std::vector<Result> results;
  const auto race = [&](const std::string& task, const std::vector<Ray>& set, auto trace,
                        Query query = Query::kNearest) {
    if (!set.empty()) results.push_back(RayRace(track, runs).run(task, set, trace, query));
  };
  race("Bounce rays", rays.bounce, traversal.nearest);
  race("Shadow rays", rays.shadow, traversal.any, Query::kOccluded);
  race("Camera rays", rays.camera, traversal.nearest_coherent);
  return results;
}

}  // namespace raywright::bench
