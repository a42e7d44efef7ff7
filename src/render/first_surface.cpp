#include "render/first_surface.h"

#include <deque>

#include "base/parallel.h"

namespace raywright {

SurfaceProbe::SurfaceProbe(const RenderContext& context, bool cuts_alpha)
    : view_(context.view),
      cuts_alpha_(cuts_alpha),
      walk_(context.tracing, *this, /*exact=*/true, /*from_camera=*/true) {
  walk_.ignore_media();
}

template <typename SlotOf>
std::span<const FirstSurface> SurfaceProbe::trace(const SlotOf& slot_of) {
  found_.assign(rays_.size(), {});
  eyes_.resize(rays_.size());
  for (uint32_t i = 0; i < rays_.size(); ++i) {
    eyes_[slot_of(i)] = view_.start_of(rays_[i]);
    walk_.add({.sampler = cuts_alpha_ ? Sampler(0, 0, 0) : samplers_[i], .slot = slot_of(i)}, rays_[i]);
  }
  walk_.run();
  return found_;
}

std::span<const FirstSurface> SurfaceProbe::look_at_tile(Pixel corner) {
  // Block by block, so that each packet of rays is narrow.
  pixels_.clear();
  for (int y = 0; y < kTileSide; y += kBlockSide) {
    for (int x = 0; x < kTileSide; x += kBlockSide) {
      for (int i = 0; i < kBlockPixels; ++i)
        pixels_.push_back({corner.x + x + i % kBlockSide, corner.y + y + i / kBlockSide});
    }
  }
  CameraRayGenerator{view_, pixels_, {.first = 0, .count = 1, .centred = 1}}.aim(rays_, samplers_);
  return trace([&](uint32_t i) {
    return static_cast<uint32_t>((pixels_[i].y - corner.y) * kTileSide + pixels_[i].x - corner.x);
  });
}

std::span<const FirstSurface> SurfaceProbe::look_at(std::span<const Vec2f> places) {
  rays_.clear();
  for (const Vec2f place : places) rays_.push_back(view_.ray(place));
  samplers_.assign(places.size(), Sampler(0, 0, 0));
  return trace(std::identity());
}

std::span<const FirstSurface> SurfaceProbe::look_along(const CameraRayGenerator& generator) {
  generator.aim(rays_, samplers_);
  return trace(std::identity());
}

void SurfaceProbe::at_surface(const PathState& path, const Ray& ray, const Vertex& vertex) {
  found_[path.slot] = first_surface(vertex, eyes_[path.slot], ray.direction);
}

void for_each_tile(const RenderContext& context, int overlap, bool cuts_alpha,
                   const std::function<void(SurfaceProbe&, Pixel corner)>& work) {
  const int step = SurfaceProbe::kTileSide - overlap;
  const auto tiles_along = [&](int pixels) { return (pixels + 2 - overlap + step - 1) / step; };
  const int columns = tiles_along(context.view.size.width), rows = tiles_along(context.view.size.height);
  std::deque<SurfaceProbe> probes;
  for (int i = 0; i < thread_count(); ++i) probes.emplace_back(context, cuts_alpha);
  parallel_for(static_cast<size_t>(columns) * rows, 1, [&](size_t tile) {
    const auto number = static_cast<int>(tile);
    work(probes[thread_index()], {number % columns * step - 1, number / columns * step - 1});
  });
}

}  // namespace raywright
