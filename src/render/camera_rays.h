// The camera rays of a round's samples.
#pragma once

#include "image/pixel_filter.h"
#include "kernel/camera.h"
#include "kernel/integrator/sample.h"
#include "math/sobol.h"

namespace raywright {

struct Pixel {
  int x, y;
};

/// Samples `first` to `first + count - 1` of each pixel.
struct Round {
  int first, count;
  /// If 1, rays go through the middle of the pixel and of the lens.
  int centred = 0;

  bool operator==(const Round&) const = default;
};

/// Each of the pixels in turn gets all its rays.
struct CameraRayGenerator {
  const View& view;
  std::span<const Pixel> pixels;
  Round round;
  uint32_t seed = 0;
  PixelFilter filter{};
  /// Whether neighbouring pixels take neighbouring parts of one sequence, so that their errors cancel when
  /// they are averaged (Ahmed and Wonka 2020). Then each round has a sequence of its own.
  bool dithered = false;

  void aim(std::vector<Ray>& rays, std::vector<Sampler>& samplers) const;

  /// Samples are spread like the filter, so each counts for one pixel, in full (Ernst et al. 2006).
  template <typename F>
  RW_KERNEL RayOf<F> ray(Like<int, F> x, Like<int, F> y, Like<uint32_t, F> sample,
                         SamplerOf<F>& sampler) const {
    sampler = {convert<uint32_t>(y * view.size.width + x), sample, seed};
    if (dithered) {
      const auto spaced = [](auto bits) {
        bits = (bits & 0x0fU) | (bits & 0xf0U) << 4;
        bits = (bits | bits << 2) & 0x3333U;
        return (bits | bits << 1) & 0x5555U;
      };
      const auto in_square = spaced(convert<uint32_t>(x)) | spaced(convert<uint32_t>(y)) << 1;
      sampler = {convert<uint32_t>(((y >> 8) << 8) + (x >> 8)),
                 in_square * round.count + (sample - round.first), hash(seed, round.first)};
    }
    const Vec2<F> centre{convert<float>(x) + 0.5F, convert<float>(y) + 0.5F};
    if (round.centred != 0) return view.ray(centre);
    return view.ray(centre + filter.sample(sampler.pair(kPixelDimension)),
                    view.lens_radius == 0 ? Vec2<F>{} : sample_disk(sampler.pair(kLensDimension)),
                    view.is_blurred ? sampler.number(kTimeDimension) : F(0));
  }
};

}  // namespace raywright
