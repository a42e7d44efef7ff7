#include "triangle_suite.h"

#include <fmt/format.h>

#include "base/parallel.h"
#include "compile/bvh.h"
#include "compile/compile.h"
#include "ray_race.h"

namespace raywright::bench {
namespace {

/// Both sides' BVHs over one scene.
class Contest {
 public:
  Contest(const TriangleScene& scene, const Traversal& traversal, int runs)
      : scene_(scene), traversal_(traversal), runs_(runs), embree_(scene, traversal) {}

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

  std::vector<Result> race_tracing() const {
    const auto normal_at = [&](const Ray& /*ray*/, const Hit& hit) {
      return geometry_.leaf(hit.leaf).normal_at(hit.lane);
    };
    return race_rays(
        {scene_.name, scene_.camera, length(scene_.bounds().size()), geometry_, normal_at, embree_},
        traversal_, runs_);
  }

 private:
  double build() {
    block_ = {};
    const BvhTriangles mesh{scene_.positions, scene_.triangles, 0};
    return seconds_of([&] {
      geometry_.root = build_bvh({&mesh, 1}, {}, block_, {}, CompileOptions().rays).root;
      geometry_.block = block_.data();
    });
  }

  const TriangleScene& scene_;
  const Traversal& traversal_;
  int runs_;
  EmbreeScene embree_;
  LargeBlock block_;
  Geometry geometry_;
};

}  // namespace

std::string run_triangle_suite(const std::vector<TriangleScene>& scenes, const Traversal& traversal, int runs,
                               bool as_json) {
  std::vector<Result> results;
  for (const TriangleScene& scene : scenes) {
    Contest contest(scene, traversal, runs);
    const Result building = contest.race_building();
    std::ranges::copy(contest.race_tracing(), std::back_inserter(results));
    results.push_back(building);
  }
  if (as_json) return results_json(EmbreeScene::version(), results);
  return fmt::format(
      "{} traversal against Embree {}; rays on one thread, building on {}; best of {} runs.\n\n{}",
      traversal.name, EmbreeScene::version(), thread_count(), runs, results_table("Embree", results));
}

}  // namespace raywright::bench
