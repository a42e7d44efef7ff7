// Finding what camera rays meet first, on the CPU.
#pragma once

#include "kernel/integrator/first_surface.h"
#include "render/walk.h"

namespace raywright {

/// One thread's. What it returns is good until the next call.
class SurfaceProbe {
 public:
  static constexpr int kTileSide = 64;

  /// With `cuts_alpha`, all rays draw the same random numbers, so that a half-clear surface is no noise.
  SurfaceProbe(const RenderContext& context, bool cuts_alpha);

  /// Through the pixels' centres, row by row. They may lie outside the picture.
  std::span<const FirstSurface> look_at_tile(Pixel corner);
  /// Places are in pixels from the top left corner.
  std::span<const FirstSurface> look_at(std::span<const Vec2f> places);
  std::span<const FirstSurface> look_along(const CameraRayGenerator& generator);

  // For the Walk.
  void at_surface(const PathState& path, const Ray& ray, const Vertex& vertex);
  static void passing(const PathState& /*path*/, const Vertex& /*vertex*/) {}
  static void in_medium(const PathState& /*path*/, Vec3f /*place*/, const Phase& /*phase*/) {}
  static void escaped(const PathState& /*path*/, const Ray& /*ray*/) {}

 private:
  /// `slot_of` says where each ray's result goes.
  template <typename SlotOf>
  std::span<const FirstSurface> trace(const SlotOf& slot_of);

  View view_;
  bool cuts_alpha_;
  Walk<SurfaceProbe, PathState> walk_;
  std::vector<Pixel> pixels_;
  std::vector<Ray> rays_;
  std::vector<Sampler> samplers_;
  std::vector<Vec3f> eyes_;
  std::vector<FirstSurface> found_;
};

/// Covers the picture with tiles that overlap by `overlap` pixels, the first of which starts a pixel outside
/// it. `work` is called from many threads.
void for_each_tile(const RenderContext& context, int overlap, bool cuts_alpha,
                   const std::function<void(SurfaceProbe&, Pixel corner)>& work);

}  // namespace raywright
