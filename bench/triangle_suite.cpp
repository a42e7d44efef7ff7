#include "triangle_suite.h"

#include <fmt/format.h>

#include "base/parallel.h"
#include "compile/tree.h"
#include "embree.h"
#include "rays.h"

namespace raywright::bench {
namespace {

/// Embree's modes are tried on one batch in this many.
constexpr size_t kTrialStride = 17;

/// Both sides' trees over one scene.
class Contest {
 public:
  Contest(const TriangleScene& scene, int runs) : scene_(scene), runs_(runs), embree_(scene) {}

  const Geometry& geometry() const { return geometry_; }

  /// Must come first.
  Result race_building() {
    const auto times = best_times(
        {[&] { return build(); }, [&] { return embree_.build(false); }, [&] { return embree_.build(true); }},
        runs_);
    return {"Tree building",
            scene_.name,
            scene_.triangles.size(),
            times[0],
            std::min(times[1], times[2]),
            times[1] < times[2] ? "default" : "robust"};
  }

  template <typename Answer>
  Result race_tracing(const std::string& task, std::span<const Ray> rays,
                      void (*trace)(const Geometry&, std::span<const Ray>, std::span<Answer>)) const {
    constexpr Query kQuery = std::is_same_v<Answer, Hit> ? Query::kNearest : Query::kOccluded;
    std::vector<Answer> answers(rays.size());
    const TimedRun ours = [&] {
      return in_batches(rays, [&](size_t first, std::span<const Ray> batch) {
        const std::vector<Ray> cached_rays(batch.begin(), batch.end());
        std::vector<Answer> cached_answers(batch.size());
        const double seconds = seconds_of([&] { trace(geometry_, cached_rays, cached_answers); });
        std::ranges::copy(cached_answers, &answers[first]);
        return seconds;
      });
    };
    const EmbreeMode mode = fastest_mode(kQuery, rays);
    std::vector<float> distances(rays.size());
    const auto times =
        best_times({ours, [&] { return embree_.trace(mode, kQuery, rays, distances); }}, runs_);
    size_t differences = 0;
    for (size_t i = 0; i < rays.size(); ++i) differences += agree(answers[i], distances[i]) ? 0 : 1;
    return {task, scene_.name, rays.size(), times[0], times[1], mode.name(), std::to_string(differences)};
  }

 private:
  double build() {
    block_ = {};
    const TreeTriangles mesh{scene_.positions, scene_.triangles, 0};
    return seconds_of([&] {
      geometry_.root = build_tree({&mesh, 1}, {}, block_).root;
      geometry_.block = block_.data();
    });
  }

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
      runners.emplace_back([&, mode] { return embree_.trace(mode, query, sample, distances); });
    }
    const std::vector<double> times = best_times(runners, runs_);
    return modes[static_cast<size_t>(std::ranges::min_element(times) - times.begin())];
  }

  /// Distances are compared, not triangles, as a model may have two in one place.
  bool agree(const Hit& hit, float distance) const {
    return hit.t == distance || std::abs(hit.t - distance) <= tolerance_;
  }

  static bool agree(uint8_t blocked, float distance) { return (blocked != 0) == (distance == 0); }

  const TriangleScene& scene_;
  int runs_;
  float tolerance_ = 1e-5F * length(scene_.bounds().size());
  EmbreeScene embree_;
  LargeBlock block_;
  Geometry geometry_;
};

}  // namespace

std::string run_triangle_suite(const std::vector<TriangleScene>& scenes, const Traversal& traversal,
                               int runs) {
  std::vector<Result> results;
  for (const TriangleScene& scene : scenes) {
    Contest contest(scene, runs);
    const Result building = contest.race_building();
    const RaySets rays = cast_rays(scene, contest.geometry());
    const auto race = [&](const std::string& task, const std::vector<Ray>& set, auto trace) {
      if (!set.empty()) results.push_back(contest.race_tracing(task, set, trace));
    };
    race("Bounce rays", rays.bounce, traversal.nearest);
    race("Shadow rays", rays.shadow, traversal.occluded);
    race("Camera rays", rays.camera, traversal.nearest_coherent);
    results.push_back(building);
  }
  return fmt::format(
      "{} traversal against Embree {}; rays on one thread, building on {}; best of {} runs.\n\n{}",
      traversal.name, EmbreeScene::version(), thread_count(), runs, results_table("Embree", results));
}

}  // namespace raywright::bench
