#include "render/integrators/raster/occlusion.h"

#include <cstring>
#include <numeric>

#include "math/four_lanes.h"

namespace raywright {
namespace {

constexpr size_t kDepthSlices = 256;
/// The samples are looked over again once a triangle has been drawn for each this many of them. That keeps
/// the looking to about a tenth of the time.
constexpr size_t kSamplesPerTriangle = 256;

}  // namespace

void OcclusionCuller::draw_unhidden(std::span<const TriangleRun> runs,
                                    const std::function<void(std::span<const TriangleRun>)>& draw) {
  const size_t enough = 1 + strip_.seen.size() / kSamplesPerTriangle;
  if (runs.size() <= enough) return draw(runs);
  sort_front_to_back(runs);
  farthest_.assign((strip_.width + kColumnsInCell - 1) / kColumnsInCell, -kInfinity);
  unhidden_.clear();
  size_t triangles = 0;
  for (const TriangleRun& run : sorted_) {
    if (is_hidden(run)) continue;
    unhidden_.push_back(run);
    triangles += run.end - run.begin;
    if (triangles < enough) continue;
    draw(unhidden_);
    find_farthest();
    unhidden_.clear();
    triangles = 0;
  }
  draw(unhidden_);
}

/// A counting sort into slices of nearness.
void OcclusionCuller::sort_front_to_back(std::span<const TriangleRun> runs) {
  float nearest = -kInfinity;
  float farthest = kInfinity;
  for (const TriangleRun& run : runs) {
    if (run.nearness < kInfinity) nearest = std::max(nearest, run.nearness);
    farthest = std::min(farthest, run.nearness);
  }
  const float scale = kDepthSlices / (nearest - farthest);
  const auto slice_of = [&](const TriangleRun& run) {
    return static_cast<uint32_t>(
        std::min(std::max(0.0F, (nearest - run.nearness) * scale), kDepthSlices - 1.0F));
  };
  std::array<size_t, kDepthSlices> next{};
  for (const TriangleRun& run : runs) ++next[slice_of(run)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), size_t{0});
  sorted_.resize(runs.size());
  for (const TriangleRun& run : runs) sorted_[next[slice_of(run)]++] = run;
}

void OcclusionCuller::find_farthest() {
  static_assert(kColumnsInCell * sizeof(float) == sizeof(Float4));
  // A last cell that is not whole hides nothing.
  for (size_t cell = 0; cell < static_cast<size_t>(strip_.width / kColumnsInCell); ++cell) {
    Float4 least = Float4{} + kInfinity;
    for (int line = 0; line < strip_.lines() && least[0] > -kInfinity; ++line) {
      Float4 samples;
      std::memcpy(&samples, &depths_.line(line)[cell * kColumnsInCell], sizeof samples);
      least = min(least, samples);
    }
    farthest_[cell] = std::min({least[0], least[1], least[2], least[3]});
  }
}

bool OcclusionCuller::is_hidden(const TriangleRun& run) const {
  for (int cell = run.first_cell; cell <= run.last_cell; ++cell) {
    if (run.nearness >= farthest_[cell]) return false;
  }
  return true;
}

}  // namespace raywright
