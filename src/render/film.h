// The sums of a picture's samples.
#pragma once

#include "image/image.h"
#include "kernel/integrator/sample.h"

namespace raywright {

/// Three layers: the subject, the background behind it, and the shadows that lie on the background.
struct FilmPixel {
  /// What a sample that is noisy adds to its variance.
  static constexpr float kUnseenVariance = 0.07F;

  float samples = 0, subject_samples = 0, catcher_samples = 0;
  Color subject, background;
  /// The light on a shadow catcher, and what it would have been with nothing in the way.
  Color caught, unshadowed;
  Color albedo;
  Vec3f normal;
  /// Of the samples' brightness on a display, to tell how noisy the pixel still is.
  float brightness = 0, brightness_squared = 0;

  /// `behind` is the background along the sample's ray.
  RW_KERNEL void add(const Sample& sample, Color behind, float exposure);
  RW_KERNEL FilmPixel& operator+=(const FilmPixel& other);

  /// Of one sample's brightness.
  RW_KERNEL float sample_variance() const {
    return brightness_squared / samples - square(brightness / samples);
  }
};

using Film = Image<FilmPixel>;

/// A film's pixels, wherever they lie.
struct FilmView {
  FilmPixel* pixels;
  Size size;

  RW_KERNEL FilmPixel& at(int x, int y) const { return pixels[static_cast<size_t>(y) * size.width + x]; }
};

RW_KERNEL void FilmPixel::add(const Sample& sample, Color behind, float exposure) {
  samples += 1;
  albedo += sample.albedo;
  normal += sample.normal;
  float light = luminance(sample.light);
  if (sample.seen == Sample::Seen::kSubject) {
    subject_samples += 1;
    subject += sample.light;
  } else if (sample.seen == Sample::Seen::kShadowCatcher) {
    catcher_samples += 1;
    background += behind;
    caught += sample.light;
    unshadowed += sample.unshadowed;
    const float open = luminance(sample.unshadowed);
    light = luminance(behind) * (open > 0 ? light / open : 1);
  } else {
    background += behind;
    albedo += min(behind, Color::all(1));
    light = luminance(behind);
  }
  // Roughly the tone mapper and then sRGB.
  const float shown = std::sqrt(std::clamp(light * exposure, 0.0F, 2.0F));
  brightness += shown;
  brightness_squared += square(shown) + (sample.is_noisy ? kUnseenVariance : 0);
}

RW_KERNEL FilmPixel& FilmPixel::operator+=(const FilmPixel& other) {
  samples += other.samples;
  subject_samples += other.subject_samples;
  catcher_samples += other.catcher_samples;
  subject += other.subject;
  background += other.background;
  caught += other.caught;
  unshadowed += other.unshadowed;
  albedo += other.albedo;
  normal += other.normal;
  brightness += other.brightness;
  brightness_squared += other.brightness_squared;
  return *this;
}

}  // namespace raywright
