// Each strip of the picture first finds the triangle that each of its samples sees, and only then is shaded:
// once for each triangle in each pixel, at the middle of the samples that it won.
#include "render/integrators/raster/rasterise.h"

#include <mutex>

#include "base/parallel.h"
#include "render/background.h"
#include "render/integrators/classic/lighting.h"
#include "render/integrators/raster/occlusion.h"
#include "render/integrators/raster/scanline.h"
#include "render/integrators/raster/wireframe.h"
#include "render/passes.h"

namespace raywright {
namespace {

/// A strip's samples then fit the L2 cache.
constexpr int kLinesInStrip = 64;
constexpr int kMostRowsInStrip = 16;
/// A texture has edges within a triangle, so it is shaded about once for this many samples.
constexpr double kSamplesPerTextureCell = 4;

/// What all threads share.
struct RasterPlan {
  RasterPlan(const DrawList& list, const RenderSettings& settings)
      : list(list),
        settings(settings),
        pattern(is_point_sampled(settings.pass) ? 1 : std::min(settings.samples, kMostRasterSamples)),
        rows(std::clamp(kLinesInStrip / pattern.count(), 1, kMostRowsInStrip)),
        draws_lines(settings.method == MethodKind::kWireframe && settings.pass == Pass::kPicture),
        line_reach(draws_lines ? line_width(settings.size) / 2 : 0),
        has_masks(std::ranges::any_of(list.surfaces.materials, &MaterialValues::uses_alpha)),
        culls(!draws_lines && list.surfaces.geometry.one_sided != nullptr),
        has_maps(std::ranges::any_of(
            list.surfaces.materials,
            [](const WorldMaterial& material) { return material.is(MaterialTrait::kTextured); })),
        bins(list, rows, line_reach),
        lights(classic_lights(list.lights.world, list.ambient, !settings.raw, storage)),
        style(list, settings) {
    const double side = std::max(std::floor(std::sqrt(pattern.count() / kSamplesPerTextureCell)), 1.0);
    for (int i = 0; i < pattern.count(); ++i) {
      const Vec2d cell = pattern.offset(i) * side;
      texture_cells.push_back(static_cast<uint8_t>(std::floor(cell.y) * side + cell.x));
    }
  }

  const DrawList& list;
  const RenderSettings& settings;
  SamplePattern pattern;
  int rows;
  bool draws_lines;
  double line_reach;
  bool has_masks, culls, has_maps;
  StripBins bins;
  Storage storage;
  ClassicLights lights;
  WireframeStyle style;
  /// For each sample, the part of the pixel that it is in.
  std::vector<uint8_t> texture_cells;
};

/// One thread's share of the work.
class StripRenderer {
 public:
  explicit StripRenderer(const RasterPlan& plan)
      : plan_(plan),
        strip_(plan.pattern, plan.settings.size.width),
        surfaces_(plan.list, plan.settings.seed),
        depths_(strip_, surfaces_),
        culler_(strip_, depths_),
        edges_(strip_, surfaces_),
        ink_(plan.list.projection, strip_, depths_, plan.settings.hidden_lines) {}

  void paint(size_t strip, Film& film) {
    const int first_row = static_cast<int>(strip) * plan_.rows;
    const int rows = std::min(plan_.rows, film.size.height - first_row);
    strip_.start(first_row, rows);
    plan_.bins.gather(strip, runs_);
    if (plan_.settings.method == MethodKind::kScanline) {
      edges_.clear();
      draw_faces(runs_, edges_);
      edges_.sweep();
    } else {
      depths_.clear();
      culler_.draw_unhidden(runs_, [&](std::span<const TriangleRun> runs) { draw_faces(runs, depths_); });
    }
    if (plan_.draws_lines) draw_lines();
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < film.size.width; ++column)
        resolve(column, row, film.at(column, first_row + row));
    }
  }

 private:
  /// The samples of a pixel that are shaded as one.
  struct Fragment {
    DrawnTriangle drawn;
    uint8_t cell;
    Ink ink;
    int count = 0;
    Vec2d offsets{};
  };

  bool is_culled(DrawnTriangle drawn, const std::array<Vec3d, 3>& corners) const {
    const DrawList& list = plan_.list;
    const bool is_mirrored = list.placements[drawn.placement].to_world.determinant() < 0;
    return list.material_of(drawn).one_sided && list.projection.shows_back(corners) != is_mirrored;
  }

  void draw_faces(std::span<const TriangleRun> runs, TrapezoidSink& sink) {
    plan_.bins.for_each_triangle(runs, [&](DrawnTriangle drawn, const std::array<Vec3d, 3>& corners) {
      if (plan_.culls && is_culled(drawn, corners)) return;
      set_up_triangle(plan_.list.projection, corners, 1.5 * plan_.line_reach, drawn,
                      plan_.has_masks && !plan_.draws_lines && plan_.list.material_of(drawn).uses_alpha,
                      strip_, sink);
    });
  }

  void draw_lines() {
    ink_.clear();
    plan_.bins.for_each_triangle(runs_, [&](DrawnTriangle drawn, const std::array<Vec3d, 3>& corners) {
      ink_.outline(*plan_.list.placements[drawn.placement].mesh, drawn.triangle, corners);
    });
  }

  /// Whether all of a pixel's samples make one fragment, as most do.
  bool is_plain(size_t first) const {
    const DrawnTriangle drawn = strip_.seen[first];
    const size_t end = first + strip_.index(0, plan_.pattern.count());
    for (size_t sample = first; sample < end; sample += strip_.width) {
      if (strip_.seen[sample] != drawn || (plan_.draws_lines && ink_.at(sample) != Ink::kBlank)) return false;
    }
    return !is_textured(drawn);
  }

  bool is_textured(DrawnTriangle drawn) const {
    return plan_.has_maps && drawn.found() && plan_.list.material_of(drawn).is(MaterialTrait::kTextured);
  }

  void resolve(int column, int row, FilmPixel& pixel) {
    const size_t first = strip_.index(column, row * plan_.pattern.count());
    const Vec2d corner{1.0 * column, 1.0 * (strip_.first_row + row)};
    if (is_plain(first)) {
      pixel = shade(strip_.seen[first], Ink::kBlank, corner + Vec2d{0.5, 0.5});
      return;
    }
    fragments_.clear();
    for (int i = 0; i < plan_.pattern.count(); ++i) {
      const size_t sample = first + strip_.index(0, i);
      const DrawnTriangle drawn = strip_.seen[sample];
      const Fragment own{drawn, is_textured(drawn) ? plan_.texture_cells[i] : uint8_t{0},
                         plan_.draws_lines ? ink_.at(sample) : Ink::kBlank};
      const auto same = std::ranges::find_if(fragments_, [&](const Fragment& other) {
        return other.drawn == own.drawn && other.cell == own.cell && other.ink == own.ink;
      });
      Fragment& fragment = same != fragments_.end() ? *same : fragments_.emplace_back(own);
      fragment.count += 1;
      fragment.offsets = fragment.offsets + plan_.pattern.offset(i);
    }
    for (const Fragment& fragment : fragments_) {
      if (fragment.drawn.found()) plan_.list.prefetch(fragment.drawn);
    }
    for (const Fragment& fragment : fragments_) {
      const FilmPixel one =
          shade(fragment.drawn, fragment.ink, corner + fragment.offsets * (1.0 / fragment.count));
      for (int i = 0; i < fragment.count; ++i) pixel += one;
    }
  }

  /// As a pixel with that one sample.
  FilmPixel shade(DrawnTriangle drawn, Ink ink, Vec2d place) {
    const DrawList& list = plan_.list;
    Sample sample;
    Color behind;
    if (drawn.found()) {
      sample = shade_surface(surfaces_.read(drawn, place), ink, place);
    } else {
      behind = background_of(list.lights.world, list.backdrop, plan_.settings, static_cast<int>(place.y),
                             to_float(list.projection.line_through(place).direction));
      if (ink != Ink::kBlank) sample = {Sample::Seen::kSubject, plan_.style.on_background(behind, ink)};
    }
    FilmPixel pixel;
    pixel.add(sample, behind, plan_.settings.exposure);
    return pixel;
  }

  Sample shade_surface(const Vertex& vertex, Ink ink, Vec2d place) const {
    if (const RenderSettings& settings = plan_.settings; settings.pass != Pass::kPicture) {
      const Rgba value =
          pass_value(settings.pass, first_surface(vertex, surfaces_.eye(place)), settings.cut_out);
      return value.alpha > 0 ? Sample{Sample::Seen::kSubject, value.color} : Sample{};
    }
    return {Sample::Seen::kSubject,
            plan_.draws_lines ? plan_.style.on_surface(vertex, ink) : plan_.lights.shade_alone(vertex)};
  }

  const RasterPlan& plan_;
  Strip strip_;
  SurfaceReader surfaces_;
  DepthBuffer depths_;
  OcclusionCuller culler_;
  EdgeTable edges_;
  InkLayer ink_;
  std::vector<TriangleRun> runs_;
  std::vector<Fragment> fragments_;
};

}  // namespace

Film rasterise(const DrawList& list, const RenderSettings& settings, const ProgressSink& progress) {
  const RasterPlan plan(list, settings);
  Film film(settings.size);
  std::deque<StripRenderer> painters;
  for (int i = 0; i < thread_count(); ++i) painters.emplace_back(plan);
  std::mutex reporting;
  double finished = 0;
  parallel_for(plan.bins.strip_count(), 1, [&](size_t strip) {
    painters[thread_index()].paint(strip, film);
    const std::lock_guard lock(reporting);
    if (progress) progress(++finished / static_cast<double>(plan.bins.strip_count()));
  });
  return film;
}

}  // namespace raywright
