#include "render/passes.h"

#include "base/parallel.h"

namespace raywright {
namespace {

constexpr int kProbedSide = SurfaceProbe::kTileSide;

/// Whether one sample would show as a jagged edge there. A steady slope does not count.
bool bends(const FirstSurface& before, const FirstSurface& here, const FirstSurface& after) {
  constexpr float kVisibleStep = 0.02F;
  const auto bend = [&](Vec3f FirstSurface::*value) {
    return max_component(abs(before.*value + after.*value - here.*value * 2));
  };
  return before.kind != here.kind || after.kind != here.kind ||
         (here.kind == FirstSurface::Kind::kSubject &&
          std::max(bend(&FirstSurface::albedo), bend(&FirstSurface::normal) / 4) > kVisibleStep);
}

class PassTracer {
 public:
  PassTracer(const RenderContext& context, const RenderSettings& settings, std::span<Picture> pictures)
      : view_(context.view),
        settings_(settings),
        pictures_(pictures),
        supersamples_(settings.samples > 1 &&
                      !std::ranges::all_of(pictures, is_point_sampled, &Picture::pass)) {}

  void trace_tile(SurfaceProbe& probe, Pixel corner) const {
    const std::span<const FirstSurface> centres = probe.look_at_tile(corner);
    std::vector<Pixel> jagged;
    for (int y = 1; y < std::min(kProbedSide - 1, settings_.size.height - corner.y); ++y) {
      for (int x = 1; x < std::min(kProbedSide - 1, settings_.size.width - corner.x); ++x) {
        const int i = y * kProbedSide + x;
        const Pixel pixel{corner.x + x, corner.y + y};
        for (Picture& picture : pictures_)
          picture.subject.at(pixel.x, pixel.y) = pass_value(picture.pass, centres[i], settings_.cut_out);
        if (supersamples_ &&
            (!settings_.samples_only_edges || bends(centres[i - 1], centres[i], centres[i + 1]) ||
             bends(centres[i - kProbedSide], centres[i], centres[i + kProbedSide])))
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
          Rgba sum{{}, 0};
          for (const FirstSurface& one : found.subspan(i * count, count))
            sum = sum + pass_value(picture.pass, one, settings_.cut_out);
          Rgba& mean = picture.subject.at(pixels[i].x, pixels[i].y);
          const auto before = static_cast<float>(taken), all = static_cast<float>(taken + count);
          mean = {(mean.color * before + sum.color) / all, (mean.alpha * before + sum.alpha) / all};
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

Rgba pass_value(Pass pass, const FirstSurface& surface, bool cut_out) {
  using enum FirstSurface::Kind;
  const bool is_subject = surface.kind == kSubject;
  if (pass == Pass::kMask) return {Color::all(is_subject ? 1 : 0)};
  if (pass == Pass::kId) return {Color::all(is_subject ? static_cast<float>(surface.part_id) : 0)};
  if (surface.kind == kNothing || (surface.kind == kShadowCatcher && cut_out)) return {{}, 0};
  switch (pass) {
    case Pass::kNormal: return {surface.normal};
    case Pass::kDepth: return {Color::all(surface.depth)};
    case Pass::kPosition: return {surface.position};
    default: return {surface.albedo};
  }
}

std::vector<Picture> trace_passes(const RenderContext& context, const RenderSettings& settings,
                                  std::span<const Pass> passes) {
  std::vector<Picture> pictures;
  for (const Pass pass : passes) pictures.push_back({Image<Rgba>(settings.size), {}, pass});
  const PassTracer tracer(context, settings, pictures);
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
