// The stages that make passes of first surfaces.
#pragma once

#include "device/queue.h"
#include "device/wave.h"
#include "render/pass_value.h"

namespace raywright {

/// Some rows of a picture, whose pixels' centres were probed, with a border of one pixel. Its stages run for
/// each pixel within that.
struct ProbedRows {
  int first, width;
  const FirstSurface* centres;

  RW_KERNEL int stride() const { return width + 2; }
  RW_KERNEL Pixel pixel(uint32_t i) const {
    return {static_cast<int>(i) % width, first + static_cast<int>(i) / width};
  }
  RW_KERNEL const FirstSurface& at(Pixel pixel) const {
    return centres[(pixel.y - first + 1) * stride() + pixel.x + 1];
  }
};

struct PassView {
  Pass pass;
  bool cut_out;
  Rgba* pixels;
  int width;

  RW_KERNEL Rgba& at(Pixel pixel) const { return pixels[static_cast<size_t>(pixel.y) * width + pixel.x]; }
};

struct CentreStage {
  ProbedRows rows;
  PassView picture;

  RW_KERNEL void operator()(uint32_t i) const {
    const Pixel pixel = rows.pixel(i);
    picture.at(pixel) = pass_value(picture.pass, rows.at(pixel), picture.cut_out);
  }
};

/// Lists the pixels that take more samples.
struct JaggedStage {
  ProbedRows rows;
  bool only_edges;
  Queue<Pixel> jagged;

  RW_KERNEL void operator()(uint32_t i) const {
    const Pixel pixel = rows.pixel(i);
    if (!only_edges || is_jagged(&rows.at(pixel), rows.stride())) jagged.push(pixel);
  }
};

/// For each of the wave's pixels.
struct SupersampleStage {
  Wave wave;
  const FirstSurface* samples;
  PassView picture;

  RW_KERNEL void operator()(uint32_t i) const {
    const auto count = static_cast<size_t>(wave.round.count);
    Rgba& mean = picture.at(wave.pixels[i]);
    mean = mean_with(mean, wave.round.first, {samples + i * count, count}, picture.pass, picture.cut_out);
  }
};

}  // namespace raywright
