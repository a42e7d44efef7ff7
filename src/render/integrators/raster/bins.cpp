#include "render/integrators/raster/bins.h"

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
  batches_.resize((starts.back() + batch - 1) / batch);
  std::vector<Bins> scratch(thread_count(), Bins(strip_count_));
  parallel_chunks(starts.back(), batch, [&](size_t begin, size_t end) {
    Bins& bins = scratch[thread_index()];
    for (size_t i = std::ranges::upper_bound(starts, begin) - starts.begin() - 1; starts[i] < end; ++i) {
      sort_into(bins, static_cast<uint32_t>(i), static_cast<uint32_t>(std::max(begin, starts[i]) - starts[i]),
                static_cast<uint32_t>(std::min(end, starts[i + 1]) - starts[i]));
    }
    Batch& packed = batches_[begin / batch];
    packed.starts = {0};
    for (const std::vector<TriangleRun>& runs : bins)
      packed.starts.push_back(packed.starts.back() + runs.size());
    packed.runs.reserve(packed.starts.back());
    for (std::vector<TriangleRun>& runs : bins) {
      packed.runs.insert(packed.runs.end(), runs.begin(), runs.end());
      runs.clear();
    }
  });
}

void StripBins::gather(size_t strip, std::vector<TriangleRun>& runs) const {
  runs.clear();
  for (const Batch& batch : batches_)
    runs.insert(runs.end(), batch.runs.data() + batch.starts[strip],
                batch.runs.data() + batch.starts[strip + 1]);
}

[[gnu::flatten]] void StripBins::sort_into(Bins& bins, uint32_t placement, uint32_t begin,
                                           uint32_t end) const {
  const Projection& projection = list_.projection;
  const DrawnMesh& mesh = *list_.placements[placement].mesh;
  const Transform to_clip = projection.to_clip * list_.placements[placement].to_world;
  const std::optional<Footprint> whole = projection.footprint(mesh.box, to_clip);
  if (!whole || begin == end) return;
  if (whole->bottom - whole->top <= rows_) return add_to(bins, placement, begin, end, *whole);
  for (uint32_t triangle = begin; triangle < end; ++triangle) {
    if (const std::optional<Footprint> footprint = projection.footprint(mesh.points(triangle, to_clip)))
      add_to(bins, placement, triangle, triangle + 1, *footprint);
  }
}

void StripBins::add_to(Bins& bins, uint32_t placement, uint32_t begin, uint32_t end,
                       const Footprint& footprint) const {
  // Longer runs take less memory, but are less often hidden as a whole.
  constexpr int kMostCellsInRun = 4;
  // A sample's nearness comes from the triangle's plane, with rounding errors of its own.
  constexpr double kSlack = 1e-6;
  const auto bin_at = [](double place, int width, size_t last) {
    return static_cast<int>(std::min(std::max(0.0, place * (1.0 / width)), static_cast<double>(last)));
  };
  const size_t last_cell = std::min((list_.projection.size.width - 1) / kColumnsInCell, UINT16_MAX);
  const TriangleRun run{placement,
                        begin,
                        end,
                        static_cast<float>(footprint.nearness + kSlack * std::abs(footprint.nearness)),
                        static_cast<uint16_t>(bin_at(footprint.left, kColumnsInCell, last_cell)),
                        static_cast<uint16_t>(bin_at(footprint.right, kColumnsInCell, last_cell))};
  const int last_strip = bin_at(footprint.bottom + margin_, rows_, strip_count_ - 1);
  for (int strip = bin_at(footprint.top - margin_, rows_, strip_count_ - 1); strip <= last_strip; ++strip) {
    std::vector<TriangleRun>& runs = bins[strip];
    if (!runs.empty() && runs.back().end == begin && runs.back().placement == placement) {
      TriangleRun& last = runs.back();
      const TriangleRun both{placement,
                             last.begin,
                             end,
                             std::max(last.nearness, run.nearness),
                             std::min(last.first_cell, run.first_cell),
                             std::max(last.last_cell, run.last_cell)};
      if (both.last_cell - both.first_cell < kMostCellsInRun) {
        last = both;
        continue;
      }
    }
    runs.push_back(run);
  }
}

}  // namespace raywright
