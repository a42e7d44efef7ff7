// Deciding which pixels need more samples.
#pragma once

#include "math/bounds.h"
#include "render/block.h"
#include "render/film.h"
#include "render/settings.h"

namespace raywright {

/// The denoiser trusts its guides, so where those change they must be well anti-aliased.
RW_KERNEL bool has_edge(const Block& pixels, FilmView film) {
  constexpr float kVisibleChange = 0.1F;
  Bounds3f albedos;
  Bounds3f normals;
  for_each_pixel(pixels, film.size, [&](Pixel place, uint64_t) {
    const FilmPixel& pixel = film.at(place.x, place.y);
    albedos.extend(pixel.albedo * (2 / pixel.samples));
    normals.extend(pixel.normal / pixel.samples);
  });
  return max_component(max(albedos.size(), normals.size())) > kVisibleChange;
}

/// Sets the block's needs from the noise that `taken` samples have left, and drops the pixels that are done.
///
/// A block's noise is known far better than a pixel's, so the block speaks for all. But a thin edge is lost
/// in its mean, so each two by two pixels may also go on alone if they are much noisier or hold an edge.
RW_KERNEL void revise_needs(Block& block, FilmView film, const RenderSettings& settings, int taken) {
  constexpr uint64_t kFirstQuad = 0xf;
  constexpr float kQuadTolerance = 2;
  // With under a dozen, even a draft's outlines are ragged.
  const int on_edges = std::max(settings.samples, std::min(settings.most_samples, 12));
  const auto needs_of = [&](const Block& pixels, float tolerance) {
    float variance = 0;
    float count = 0;
    for_each_pixel(pixels, film.size, [&](Pixel pixel, uint64_t) {
      variance += film.at(pixel.x, pixel.y).sample_variance();
      count += 1;
    });
    const double needs = std::ceil(
        std::max(0.0, static_cast<double>(variance / count / square(settings.noise_target) / tolerance)));
    return static_cast<int>(std::max(std::min<double>(needs, settings.samples),
                                     std::min<double>(needs / 2, settings.most_samples)));
  };
  block.needs = needs_of({block.corner}, 1);
  if (block.needs > taken) return;
  for (uint64_t quad = kFirstQuad; quad != 0; quad <<= 4) {
    const Block pixels{.corner = block.corner, .pixels = block.pixels & quad};
    const int needs = std::max(needs_of(pixels, kQuadTolerance), has_edge(pixels, film) ? on_edges : 0);
    if (needs <= taken) block.pixels &= ~quad;
    block.needs = std::max(block.needs, needs);
  }
}

/// After one sample at each centre, keeps only the pixels that differ from a neighbour. Those start afresh,
/// as their centres would count for too much.
void keep_only_edges(std::vector<Block>& blocks, Film& film, float exposure);

}  // namespace raywright
