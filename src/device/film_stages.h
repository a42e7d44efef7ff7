// The stages that start samples, and add them to the film.
#pragma once

#include "device/queue.h"
#include "kernel/medium/medium.h"
#include "render/adapt.h"
#include "render/background.h"

namespace raywright {

struct ClearStage {
  FilmPixel* pixels;

  RW_KERNEL void operator()(uint32_t i) const { pixels[i] = {}; }
};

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

/// A round's samples of some pixels. Each of those in turn has all of its own.
struct Wave {
  View view;
  const Pixel* pixels;
  Round round;
  uint32_t seed;
  PixelFilter filter;

  RW_KERNEL Ray ray(uint32_t slot, Sampler& sampler) const {
    const Pixel pixel = pixels[slot / round.count];
    return CameraRayGenerator{view, {}, round, seed, filter}.ray<float>(
        pixel.x, pixel.y, round.first + slot % round.count, sampler);
  }
};

/// Starts a path for each sample.
template <typename Path>
struct AimStage {
  World world;
  Wave wave;
  Queue<Path> paths;
  Sample* samples;

  RW_KERNEL void operator()(uint32_t i) const {
    Path path;
    const Ray ray = wave.ray(i, path.sampler);
    path.slot = i;
    path.medium = medium_at(world, ray.origin);
    paths.put(i, path, ray);
    paths.numbers[i] = i;
    samples[i] = {};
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
