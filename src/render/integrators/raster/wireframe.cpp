#include "render/integrators/raster/wireframe.h"

#include "render/background.h"

namespace raywright {
namespace {

constexpr Color kDarkInk{0.035F, 0.045F, 0.075F};
constexpr Color kLightInk{0.72F, 0.80F, 0.90F};
constexpr Color kLightPaper{0.80F, 0.80F, 0.80F};
constexpr Color kDarkPaper{0.065F, 0.075F, 0.10F};

bool has_dark_background(const DrawList& list, const RenderSettings& settings) {
  constexpr int kLooks = 8;
  constexpr float kDarkest = 0.12F;
  float sum = 0;
  for (int i = 0; i < kLooks; ++i) {
    const Vec2d place = Vec2d{1.0 * settings.size.width, 1.0 * settings.size.height} * ((i + 0.5) / kLooks);
    const Vec3f direction = to_float(list.projection.line_through(place).direction);
    sum += luminance(
        background_of(list.lights.world, list.backdrop, settings, static_cast<int>(place.y), direction));
  }
  return !settings.cut_out && sum < kDarkest * kLooks;
}

Color inked(Color paper, Color line, Ink ink, bool dark) {
  const float faint = dark ? 0.22F : 0.33F;
  return mix(paper, line, ink == Ink::kVisible ? 1 : ink == Ink::kHidden ? faint : 0);
}

}  // namespace

void InkLayer::outline(const DrawnMesh& mesh, uint32_t triangle, const std::array<Vec3d, 3>& corners) {
  // Narrow polygons get thinner lines, so that a dense mesh stays a tone and is not blotted out.
  constexpr double kInkedShare = 0.16;
  double width = line_width(projection_.size);
  const double nearest =
      std::min({projection_.w(corners[0]), projection_.w(corners[1]), projection_.w(corners[2])});
  if (nearest > 0) {
    const Vec3d one = projection_.unsheared(corners[1] - corners[0]);
    const Vec3d other = projection_.unsheared(corners[2] - corners[0]);
    const double longest_squared =
        std::max({dot(one, one), dot(other, other), dot(other - one, other - one)});
    const double breadth = length(cross(one, other)) / (std::sqrt(longest_squared) * nearest);
    width = std::min(width, kInkedShare * breadth * mesh.refinement);
  }
  for (size_t k = 0; k < 3; ++k) {
    if (mesh.lined_sides.empty() || (mesh.lined_sides[triangle] >> k & 1) != 0)
      draw_line(corners[k], corners[(k + 1) % 3], width);
  }
}

void InkLayer::draw_line(Vec3d from, Vec3d to, double width) {
  if ((projection_.outside(from) | projection_.outside(to)) != 0) {
    ClippedPolygon line{{from, to}, 2};
    projection_.clip(line);
    if (line.count < 2) return;
    from = line.corners[0];
    to = line.corners[1];
  }
  const Vec2d start = projection_.place(from);
  const Vec2d end = projection_.place(to);
  const Vec2d along = end - start;
  const double length_squared = square(along.x) + square(along.y);
  if (!(length_squared > 0)) return;

  const auto nearness = [&](Vec3d point) { return projection_.orthographic ? -point.z : 1 / point.z; };
  const Vec2d slope = along * ((nearness(to) - nearness(from)) / length_squared);
  Trapezoid model{};
  model.nearness = {slope, nearness(from) - slope.x * start.x - slope.y * start.y};
  const Vec2d aside = Vec2d{-along.y, along.x} * (width / 2 / std::sqrt(length_squared));
  scan_convert(std::array{start - aside, end - aside, end + aside, start + aside}, model, strip_, *this);
}

void InkLayer::add(const Trapezoid& trapezoid) {
  for (int line = trapezoid.first_line; line < trapezoid.end_line; ++line) {
    const auto [begin, end] = trapezoid.span(line, strip_.starts[line].x, strip_.width);
    for (int column = begin; column < end; ++column) {
      const size_t sample = strip_.index(column, line);
      const bool visible = trapezoid.nearness.at(strip_.place(column, line)) >= depths_.nearness(sample);
      ink_[sample] = std::max(ink_[sample], visible ? Ink::kVisible : hidden_);
    }
  }
}

WireframeStyle::WireframeStyle(const DrawList& list, const RenderSettings& settings)
    : dark_(has_dark_background(list, settings)),
      towards_light_(to_float(list.projection.axes.to_world(normalize(Vec3d{-0.45, 0.65, 0.6})))) {}

Color WireframeStyle::on_surface(const Vertex& vertex, Ink ink) const {
  const Color hue = (vertex.color + Color::all(0.02F)) / (max_component(vertex.color) + 0.02F);
  const float facing = 0.5F + 0.5F * dot(vertex.frame.z, towards_light_);
  const Color paper =
      (dark_ ? kDarkPaper : kLightPaper) * mix(Color::all(1), hue, 0.25F) * mix(0.42F, 1.0F, facing);
  return inked(paper, dark_ ? kLightInk * mix(Color::all(1), hue, 0.6F) : kDarkInk, ink, dark_);
}

Color WireframeStyle::on_background(Color behind, Ink ink) const {
  return inked(behind, dark_ ? kLightInk : kDarkInk, ink, dark_);
}

}  // namespace raywright
