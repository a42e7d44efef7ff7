// The stages that list a wave's pixels, and add its samples to the film.
#pragma once

#include "device/wave.h"
#include "render/adapt.h"
#include "render/background.h"

namespace raywright {

/// Lists each block's pixels.
struct ListStage {
  const Block* blocks;
  const uint32_t* starts;
  Size size;
  Pixel* pixels;

  RW_KERNEL void operator()(uint32_t i) const {
    uint32_t next = starts[i];
    for_each_pixel(blocks[i], size, [&](Pixel pixel, uint64_t) { pixels[next++] = pixel; });
  }
};

/// Adds each pixel's samples to the film.
struct RecordStage {
  World world;
  std::optional<Backdrop> backdrop;
  RenderSettings settings;
  Wave wave;
  const Sample* samples;
  FilmView film;

  RW_KERNEL void operator()(uint32_t i) const {
    const Pixel pixel = wave.pixels[i];
    const auto count = static_cast<uint32_t>(wave.round.count);
    const auto direction_of = [&](uint32_t sample) {
      Sampler sampler;
      return wave.ray(i * count + sample, sampler).direction;
    };
    film.at(pixel.x, pixel.y) += sum_of_samples(world, backdrop, settings, pixel.y,
                                                {samples + size_t{i} * count, count}, direction_of);
  }
};

struct ReviseStage {
  Block* blocks;
  FilmView film;
  RenderSettings settings;
  int taken;

  RW_KERNEL void operator()(uint32_t i) const { revise_needs(blocks[i], film, settings, taken); }
};

}  // namespace raywright
