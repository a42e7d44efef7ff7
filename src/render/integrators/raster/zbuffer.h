// Visibility by a depth buffer (Catmull 1974): each sample keeps the nearest triangle so far.
#pragma once

#include "render/integrators/raster/surface_reader.h"

namespace raywright {

/// Fills in what a strip sees as the trapezoids come. Of two that are as near, the earlier in the list
/// wins, whichever comes first.
class DepthBuffer final : public TrapezoidSink {
 public:
  DepthBuffer(Strip& strip, SurfaceReader& surfaces) : strip_(strip), surfaces_(surfaces) {}

  void clear() { nearness_.assign(strip_.seen.size(), -kInfinity); }
  void add(const Trapezoid& trapezoid) override;

  float nearness(size_t sample) const { return nearness_[sample]; }
  std::span<const float> line(int number) const {
    return std::span(nearness_).subspan(strip_.index(0, number), strip_.width);
  }

 private:
  Strip& strip_;
  SurfaceReader& surfaces_;
  std::vector<float> nearness_;
};

inline void DepthBuffer::add(const Trapezoid& trapezoid) {
  for (int line = trapezoid.first_line; line < trapezoid.end_line; ++line) {
    const Vec2d start = strip_.starts[line];
    const auto [begin, end] = trapezoid.span(line, start.x, strip_.width);
    for (int column = begin; column < end; ++column) {
      const size_t sample = strip_.index(column, line);
      const float nearness = trapezoid.nearness.at({column + start.x, start.y});
      if (nearness < nearness_[sample] ||
          (nearness == nearness_[sample] && strip_.seen[sample] < trapezoid.drawn))
        continue;
      if (trapezoid.has_masks && surfaces_.is_masked_out(trapezoid.drawn, strip_, column, line)) continue;
      nearness_[sample] = nearness;
      strip_.seen[sample] = trapezoid.drawn;
    }
  }
}

}  // namespace raywright
