#include "render/methods/raster/bins.h"

#include "base/parallel.h"

namespace raywright {

StripBins::StripBins(const DrawList& list, int rows, double margin)
    : list_(list),
      rows_(rows),
      margin_(margin),
      strip_count_((list.projection.size.height + rows - 1) / rows) {
  constexpr size_t kLeastBatch = 1 << 15;
  constexpr size_t kMostBatches = 128;
  std::vector<size_t> starts{0};
  for (const DrawnPlacement& placement : list.placements)
    starts.push_back(starts.back() + placement.mesh->mesh->triangle_count());
  const size_t batch = std::max(kLeastBatch, starts.back() / kMostBatches);
  batches_.assign((starts.back() + batch - 1) / batch, Bins(strip_count_));
  parallel_chunks(starts.back(), batch, [&](size_t begin, size_t end) {
    for (size_t i = std::ranges::upper_bound(starts, begin) - starts.begin() - 1; starts[i] < end; ++i) {
      sort_into(batches_[begin / batch],
                {static_cast<uint32_t>(i), static_cast<uint32_t>(std::max(begin, starts[i]) - starts[i]),
                 static_cast<uint32_t>(std::min(end, starts[i + 1]) - starts[i])});
    }
  });
}

void StripBins::sort_into(Bins& bins, const TriangleRun& run) const {
  const Projection& projection = list_.projection;
  const DrawnPlacement& placement = list_.placements[run.placement];
  const Transform to_clip = projection.to_clip * placement.to_world;
  const std::optional<Vec2d> whole = projection.vertical_extent(placement.mesh->box, to_clip);
  if (!whole) return;
  if (whole->y - whole->x <= rows_) return add_to(bins, run, *whole);
  for (uint32_t triangle = run.begin; triangle < run.end; ++triangle) {
    if (const auto extent = projection.vertical_extent(placement.mesh->points(triangle, to_clip)))
      add_to(bins, {run.placement, triangle, triangle + 1}, *extent);
  }
}

void StripBins::add_to(Bins& bins, const TriangleRun& run, Vec2d extent) const {
  const auto strip_at = [&](double y) {
    return static_cast<size_t>(std::min(std::max(0.0, y / rows_), static_cast<double>(strip_count_ - 1)));
  };
  const size_t last = strip_at(extent.y + margin_);
  for (size_t strip = strip_at(extent.x - margin_); strip <= last; ++strip) {
    std::vector<TriangleRun>& runs = bins[strip];
    if (!runs.empty() && runs.back().placement == run.placement && runs.back().end == run.begin) {
      runs.back().end = run.end;
    } else {
      runs.push_back(run);
    }
  }
}

}  // namespace raywright
