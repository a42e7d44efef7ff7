// A few rows of pixels, as the samples that triangles cover.
#pragma once

#include <vector>

#include "render/integrators/raster/draw_list.h"

namespace raywright {

/// Each of a pixel's samples has a height of its own. So the same sample of every pixel in a row lies on one
/// scan line, and a picture is simply that many times as many lines.
class SamplePattern {
 public:
  /// Hammersley's points with Zaremba's shift: four make the rotated grid, and one is the centre.
  explicit SamplePattern(int count);

  int count() const { return static_cast<int>(offsets_.size()); }
  /// From the pixel's top left corner.
  Vec2d offset(int sample) const { return offsets_[sample]; }

 private:
  std::vector<Vec2d> offsets_;
};

/// Grows towards the eye, and is linear across the picture: the inverse of the depth, or in an orthographic
/// view its negative.
struct NearnessPlane {
  Vec2d slope;
  double constant;

  /// Rounding to a float lets the first of two faces in one plane win, where they would flicker.
  float at(Vec2d place) const {
    return static_cast<float>(slope.x * place.x + (slope.y * place.y + constant));
  }
};

/// The columns from `begin` up to `end` of one scan line.
struct ScanSpan {
  int begin, end;
};

/// The part of a triangle between two scan lines and two of its edges.
struct Trapezoid {
  /// Set up from its upper end, so that it gives the same bits to the triangles on both sides.
  struct Edge {
    double x, line, slope;

    double at(int scan_line) const { return x + (scan_line - line) * slope; }
  };

  /// A sample on an edge belongs to the side on the left. `offset` is how far across its pixel each lies.
  ScanSpan span(int line, double offset, int width) const {
    const double a = one.at(line);
    const double b = other.at(line);
    const auto column = [&](double x) {
      return static_cast<int>(std::min(std::max(0.0, x + (1 - offset)), 1.0 * width));
    };
    return {column(std::min(a, b)), column(std::max(a, b))};
  }

  Edge one, other;
  int first_line, end_line;
  NearnessPlane nearness;
  DrawnTriangle drawn;
  /// Whether alpha may cut holes in it.
  bool has_masks;
};

/// Scan lines count from the strip's top.
struct Strip {
  Strip(const SamplePattern& pattern, int width) : pattern(pattern), width(width) {}

  /// Moves to other rows of pixels, in which nothing is seen yet.
  void start(int first, int rows);

  int lines() const { return static_cast<int>(starts.size()); }
  size_t index(int column, int line) const { return static_cast<size_t>(line) * width + column; }
  Vec2d place(int column, int line) const { return {column + starts[line].x, starts[line].y}; }

  const SamplePattern& pattern;
  int width;
  int first_row = 0;
  /// The place of each line's first sample.
  std::vector<Vec2d> starts;
  std::vector<DrawnTriangle> seen;
};

class TrapezoidSink {
 public:
  TrapezoidSink() = default;
  TrapezoidSink(const TrapezoidSink&) = delete;
  TrapezoidSink& operator=(const TrapezoidSink&) = delete;
  virtual ~TrapezoidSink() = default;

  virtual void add(const Trapezoid& trapezoid) = 0;
};

/// Cuts a convex polygon, given in pixels, into the trapezoids that lie in the strip. They are like `model`
/// but for their edges and lines.
void scan_convert(std::span<const Vec2d> polygon, Trapezoid model, const Strip& strip, TrapezoidSink& sink);

/// Clips, projects and converts a triangle of clip space. With `set_back`, it counts as far enough behind its
/// true place to hide nothing that lies on it within that many pixels.
void set_up_triangle(const Projection& projection, const std::array<Vec3d, 3>& corners, double set_back,
                     DrawnTriangle drawn, bool has_masks, const Strip& strip, TrapezoidSink& sink);

}  // namespace raywright
