#include "render/passes.h"

#include "base/parallel.h"
#include "render/first_surface.h"

namespace raywright {
namespace {

constexpr int kProbedSide = SurfaceProbe::kTileSide;

class PassTracer {
 public:
  PassTracer(const RenderContext& context, const RenderSettings& settings, std::span<Picture> pictures,
             bool supersamples)
      : view_(context.view), settings_(settings), pictures_(pictures), supersamples_(supersamples) {}

  void trace_tile(SurfaceProbe& probe, Pixel corner) const {
    const std::span<const FirstSurface> centres = probe.look_at_tile(corner);
    std::vector<Pixel> jagged;
    for (int y = 1; y < std::min(kProbedSide - 1, settings_.size.height - corner.y); ++y) {
      for (int x = 1; x < std::min(kProbedSide - 1, settings_.size.width - corner.x); ++x) {
        const int i = y * kProbedSide + x;
        const Pixel pixel{corner.x + x, corner.y + y};
        for (Picture& picture : pictures_)
          picture.subject.at(pixel.x, pixel.y) = pass_value(picture.pass, centres[i], settings_.cut_out);
        if (supersamples_ && (!settings_.samples_only_edges || is_jagged(&centres[i], kProbedSide)))
          jagged.push_back(pixel);
      }
    }
    const size_t at_once = std::max(kBatchRays / settings_.samples, 1);
    for (size_t first = 0; first < jagged.size(); first += at_once)
      supersample(probe, std::span(jagged).subspan(first, std::min(at_once, jagged.size() - first)));
  }

 private:
  void supersample(SurfaceProbe& probe, std::span<const Pixel> pixels) const {
    for (int taken = 0; taken < settings_.samples; taken += kBatchRays) {
      const int count = std::min(settings_.samples - taken, kBatchRays);
      const std::span<const FirstSurface> found =
          probe.look_along({view_, pixels, {taken, count}, settings_.seed, PixelFilter::box()});
      for (Picture& picture : pictures_) {
        for (size_t i = 0; i < pixels.size() && !is_point_sampled(picture.pass); ++i) {
          Rgba& mean = picture.subject.at(pixels[i].x, pixels[i].y);
          mean = mean_with(mean, taken, found.subspan(i * count, count), picture.pass, settings_.cut_out);
        }
      }
    }
  }

  const View& view_;
  const RenderSettings& settings_;
  std::span<Picture> pictures_;
  bool supersamples_;
};

}  // namespace

std::vector<Picture> trace_passes(const RenderContext& context, const RenderSettings& settings,
                                  std::span<const Pass> passes) {
  std::vector<Picture> pictures;
  for (const Pass pass : passes) pictures.push_back({Image<Rgba>(settings.size), {}, pass});
  const PassTracer tracer(context, settings, pictures, supersamples(settings, passes));
  for_each_tile(context, 2, /*cuts_alpha=*/false,
                [&](SurfaceProbe& probe, Pixel corner) { tracer.trace_tile(probe, corner); });
  return pictures;
}

void finish_pass(Picture& picture, const Transform& from_world, bool cut_out) {
  const bool is_opaque = !cut_out || picture.pass == Pass::kMask || picture.pass == Pass::kId;
  parallel_for(picture.subject.pixels.size(), 1 << 14, [&](size_t i) {
    Rgba& pixel = picture.subject.pixels[i];
    if (picture.pass == Pass::kPosition && pixel.alpha > 0)
      pixel.color = to_float(from_world.point(to_double(pixel.color)));
    if (is_opaque) pixel.alpha = 1;
  });
}

}  // namespace raywright
