// The sums of a picture's samples.
#pragma once

#include "image/image.h"

namespace raywright {

struct Sample {
  enum class Seen : uint8_t { kBackground, kShadowCatcher, kSubject };

  Seen seen = Seen::kBackground;
  /// From the surface that was seen.
  Color light{};
  /// For a shadow catcher: what `light` would have been with nothing in the way.
  Color unshadowed{};
  /// To guide the denoiser.
  Color albedo{};
  Vec3f normal{};
  /// Whether it met glass, whose faint reflections a few samples may all miss and so seem to agree.
  bool met_glass = false;
};

/// Three layers: the subject, the background behind it, and the shadows that lie on the background.
/// Checkpoints hold these as they are.
struct FilmPixel {
  float samples = 0, subject_samples = 0, catcher_samples = 0;
  Color subject, background;
  /// The light on a shadow catcher, and what it would have been with nothing in the way.
  Color caught, unshadowed;
  Color albedo;
  Vec3f normal;
  /// Of the samples' brightness on a display, to tell how noisy the pixel still is.
  float brightness = 0, brightness_squared = 0;

  /// `behind` is the background along the sample's ray.
  void add(const Sample& sample, Color behind, float exposure);
  FilmPixel& operator+=(const FilmPixel& other);

  /// Of one sample's brightness.
  float sample_variance() const { return brightness_squared / samples - square(brightness / samples); }
};

using Film = Image<FilmPixel>;

inline void FilmPixel::add(const Sample& sample, Color behind, float exposure) {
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
  constexpr float kUnseenVariance = 0.07F;
  brightness_squared += square(shown) + (sample.met_glass ? kUnseenVariance : 0);
}

inline FilmPixel& FilmPixel::operator+=(const FilmPixel& other) {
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
