// Visibility by spans (Watkins 1970): each scan line is cut where edges cross it, and each piece goes whole
// to its nearest triangle. No depths are stored.
#pragma once

#include "render/integrators/raster/surface_reader.h"

namespace raywright {

class EdgeTable final : public TrapezoidSink {
 public:
  EdgeTable(Strip& strip, SurfaceReader& surfaces) : strip_(strip), surfaces_(surfaces) {}

  void clear();
  void add(const Trapezoid& trapezoid) override;

  /// Fills in what the strip sees. Of two trapezoids that are as near, the first wins.
  void sweep();

 private:
  /// A trapezoid on the current line.
  struct ActiveSpan {
    ScanSpan columns;
    uint32_t trapezoid;
  };

  void sweep_line(int line);
  void fill(int line, ScanSpan columns, uint32_t nearest_at_begin, uint32_t nearest_at_end);
  /// Of the open spans; kNone if all have holes there.
  uint32_t nearest_at(int column, int line);

  Strip& strip_;
  SurfaceReader& surfaces_;
  /// Each is a pair of edges.
  std::vector<Trapezoid> trapezoids_;
  /// Those that start on each line, and those that cross the current one.
  std::vector<std::vector<uint32_t>> starting_;
  std::vector<uint32_t> active_;
  /// Those of the current line, from left to right; and those over the current piece of it.
  std::vector<ActiveSpan> spans_, open_;
};

}  // namespace raywright
