// Lines along the edges of polygons, over faces that are filled in as plain paper.
#pragma once

#include "render/integrators/raster/zbuffer.h"

namespace raywright {

enum class Ink : uint8_t { kBlank, kHidden, kVisible };

/// In pixels.
inline double line_width(Size size) {
  return std::max(1.1, size.height / 600.0);
}

/// The lines in a strip. Each is drawn as a thin rectangle, and tested against the faces in the depth buffer.
class InkLayer final : public TrapezoidSink {
 public:
  InkLayer(const Projection& projection, const Strip& strip, const DepthBuffer& depths, bool shows_hidden)
      : projection_(projection),
        strip_(strip),
        depths_(depths),
        hidden_(shows_hidden ? Ink::kHidden : Ink::kBlank) {}

  void clear() { ink_.assign(strip_.seen.size(), Ink::kBlank); }
  /// `corners` are in clip space.
  void outline(const DrawnMesh& mesh, uint32_t triangle, const std::array<Vec3d, 3>& corners);
  void add(const Trapezoid& trapezoid) override;

  Ink at(size_t sample) const { return ink_[sample]; }

 private:
  void draw_line(Vec3d from, Vec3d to, double width);

  const Projection& projection_;
  const Strip& strip_;
  const DepthBuffer& depths_;
  Ink hidden_;
  std::vector<Ink> ink_;
};

/// Dark lines on light paper; or, in front of a dark background, the reverse. Both take on a little of the
/// surface's colour.
class WireframeStyle {
 public:
  WireframeStyle(const DrawList& list, const RenderSettings& settings);

  Color on_surface(const Vertex& vertex, Ink ink) const;
  /// For the outer half of an outline.
  Color on_background(Color behind, Ink ink) const;

 private:
  bool dark_;
  Vec3f towards_light_;
};

}  // namespace raywright
