#include "render/postprocess.h"

#include <span>

#include "base/parallel.h"
#include "render/camera_rays.h"
#include "render/drift.h"

namespace raywright {
namespace {

constexpr size_t kPixelsPerTask = 1 << 14;

template <typename ValueOf>
auto layer(const Film& film, const ValueOf& value_of) {
  Image<decltype(value_of(FilmPixel()))> image(film.size);
  parallel_for(film.pixels.size(), kPixelsPerTask,
               [&](size_t i) { image.pixels[i] = value_of(film.pixels[i]); });
  return image;
}

/// Tells how much of the background's light a pixel's shadow catcher leaves.
class ShadowMeter {
 public:
  ShadowMeter(const Film& film, bool raw) : raw_(raw) {
    std::vector<std::pair<Vec3d, double>> parts(film.pixels.size() / kPixelsPerTask + 1);
    parallel_chunks(film.pixels.size(), kPixelsPerTask, [&](size_t begin, size_t end) {
      std::pair<Vec3d, double> part;
      for (const FilmPixel& pixel : std::span(film.pixels).subspan(begin, end - begin))
        part = {part.first + to_double(pixel.unshadowed), part.second + pixel.catcher_samples};
      parts[begin / kPixelsPerTask] = part;
    });
    Vec3d sum;
    for (const auto& [unshadowed, samples] : parts) {
      sum += unshadowed;
      samples_ += samples;
    }
    mean_unshadowed_ = to_float(sum / std::max(samples_, 1.0));
  }

  bool any() const { return samples_ > 0; }

  /// The ratio of two estimates from the same samples has no noise in full light or in full shadow (Heitz,
  /// Hill and McGuire 2018). It is slightly biased, so a raw picture divides by the mean of all pixels.
  Color operator()(const FilmPixel& pixel) const {
    if (pixel.catcher_samples == 0) return Color::all(1);
    const Color unshadowed = raw_ ? mean_unshadowed_ * pixel.catcher_samples : pixel.unshadowed;
    Color left = Color::all(1);
    for (int channel = 0; channel < 3; ++channel) {
      if (unshadowed[channel] > 0) left[channel] = pixel.caught[channel] / unshadowed[channel];
    }
    return mix(Color::all(1), left, pixel.catcher_samples / (pixel.samples - pixel.subject_samples));
  }

 private:
  bool raw_;
  double samples_ = 0;
  Color mean_unshadowed_;
};

/// Gives the pixels that the subject covers the shadow of their neighbours, and the like, so that the
/// denoiser sees no edge where one layer merely ends. `known` says which pixels have a value of their own.
template <typename Known>
void spread_over_edges(Image<Color>& image, const Film& film, const Known& known) {
  constexpr int kReach = 3;
  const Size size = image.size;
  parallel_for(size.height, 16, [&](size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < size.width; ++x) {
      if (known(film.at(x, y))) continue;
      Color sum;
      float count = 0;
      for (int near_y = std::max(y - kReach, 0); near_y <= std::min(y + kReach, size.height - 1); ++near_y) {
        for (int near_x = std::max(x - kReach, 0); near_x <= std::min(x + kReach, size.width - 1); ++near_x) {
          if (!known(film.at(near_x, near_y))) continue;
          sum += image.at(near_x, near_y);
          count += 1;
        }
      }
      if (count > 0) image.at(x, y) = sum / count;
    }
  });
}

/// The pixels around which more are partly covered than an edge would explain.
std::vector<size_t> partly_covered_areas(const Image<float>& alpha) {
  constexpr int kReach = 3, kMostOnAnEdge = 16;
  const auto [width, height] = alpha.size;
  Image<uint8_t> counts(alpha.size);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (alpha.at(x, y) == 0 || alpha.at(x, y) == 1) continue;
      for (int near_y = std::max(y - kReach, 0); near_y <= std::min(y + kReach, height - 1); ++near_y) {
        for (int near_x = std::max(x - kReach, 0); near_x <= std::min(x + kReach, width - 1); ++near_x)
          ++counts.at(near_x, near_y);
      }
    }
  }
  std::vector<size_t> pixels;
  for (size_t i = 0; i < counts.pixels.size(); ++i) {
    if (counts.pixels[i] > kMostOnAnEdge) pixels.push_back(i);
  }
  return pixels;
}

class Postprocessor {
 public:
  Postprocessor(const Film& film, const RenderSettings& settings, Denoiser* denoiser)
      : film_(film),
        settings_(settings),
        shadow_of_(film, settings.raw && !is_classic(settings.method)),
        denoiser_(denoiser) {}

  Picture whole() {
    Image<Color> color = layer(film_, [&](const FilmPixel& pixel) {
      return (pixel.subject + pixel.background * shadow_of_(pixel)) * (settings_.exposure / pixel.samples);
    });
    denoise_with_background(color);
    return {with_alpha(color, [](size_t) { return 1.0F; }), {}};
  }

  Picture cut_out() {
    const Image<float> alpha = coverage();
    Image<Color> color = layer(film_, [&](const FilmPixel& pixel) {
      return pixel.subject * (settings_.exposure / std::max(pixel.subject_samples, 1.0F));
    });
    if (denoiser_ != nullptr)
      spread_over_edges(color, film_, [](const FilmPixel& pixel) { return pixel.subject_samples > 0; });
    denoise(color);
    return {with_alpha(color, [&](size_t i) { return alpha.pixels[i]; }),
            shadow_of_.any() ? shadow() : Image<Color>{}};
  }

 private:
  /// Where chance decides whether a ray meets the subject, that is as noisy as its light.
  Image<float> coverage() {
    const auto share = [](const FilmPixel& pixel) { return pixel.subject_samples / pixel.samples; };
    Image<float> alpha = layer(film_, share);
    if (denoiser_ == nullptr || settings_.clean_guides) return alpha;
    const std::vector<size_t> veiled = partly_covered_areas(alpha);
    if (veiled.empty()) return alpha;
    Image<Color> smooth = layer(film_, [&](const FilmPixel& pixel) { return Color::all(share(pixel)); });
    denoise(smooth);
    for (const size_t i : veiled) alpha.pixels[i] = std::clamp(luminance(smooth.pixels[i]), 0.0F, 1.0F);
    return alpha;
  }

  Image<Color> shadow() {
    Image<Color> shadow = layer(film_, shadow_of_);
    if (denoiser_ != nullptr) {
      spread_over_edges(shadow, film_,
                        [](const FilmPixel& pixel) { return pixel.subject_samples < pixel.samples; });
      denoise_with_background(shadow);
    }

    return shadow;
  }

  void denoise_with_background(Image<Color>& color) {
    if (denoiser_ == nullptr) return;
    const Image<Color> noisy = color;
    denoise(color);
    restore_background_means(color, noisy, film_);
  }

  void denoise(Image<Color>& color) {
    if (denoiser_ == nullptr) return;
    denoiser_->denoise(color,
                       layer(film_, [](const FilmPixel& pixel) { return pixel.albedo / pixel.samples; }),
                       layer(film_, [](const FilmPixel& pixel) { return pixel.normal / pixel.samples; }),
                       *settings_.denoise, settings_.clean_guides);
  }

  template <typename AlphaOf>
  static Image<Rgba> with_alpha(const Image<Color>& color, const AlphaOf& alpha_of) {
    Image<Rgba> image(color.size);
    parallel_for(image.pixels.size(), kPixelsPerTask, [&](size_t i) {
      const float alpha = alpha_of(i);
      image.pixels[i] = {color.pixels[i] * alpha, alpha};
    });
    return image;
  }

  const Film& film_;
  const RenderSettings& settings_;
  ShadowMeter shadow_of_;
  Denoiser* denoiser_;
};

}  // namespace

void fade_shadow(Picture& picture) {
  constexpr float kLeastMargin = 0.08F;
  constexpr float kFaintest = 0.02F;
  Image<Color>& shadow = picture.shadow;
  const int width = shadow.size.width, height = shadow.size.height;
  Pixel first{width, height}, last{0, 0};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (picture.subject.at(x, y).alpha == 0) continue;
      first = {std::min(first.x, x), std::min(first.y, y)};
      last = {std::max(last.x, x), std::max(last.y, y)};
    }
  }
  // It fades all the way from the subject to the border, since a short fade would show as an edge.
  const auto outwards = [least = kLeastMargin * static_cast<float>(std::min(width, height))](int place,
                                                                                             int room) {
    return 1 - std::min(static_cast<float>(place) / std::max(static_cast<float>(room), least), 1.0F);
  };
  parallel_for(height, 16, [&](size_t row) {
    const auto y = static_cast<int>(row);
    const float down = std::max(outwards(y, first.y), outwards(height - 1 - y, height - 1 - last.y));
    for (int x = 0; x < width; ++x) {
      const float across = std::max(outwards(x, first.x), outwards(width - 1 - x, width - 1 - last.x));
      const Color left = min(shadow.at(x, y) / (1 - kFaintest), Color::all(1));
      shadow.at(x, y) =
          mix(left, Color::all(1), smoothstep(0.0F, 1.0F, std::sqrt(square(across) + square(down))));
    }
  });
}

Picture postprocess(const Film& film, const RenderSettings& settings, Denoiser* denoiser) {
  std::optional<Denoiser> own;
  if (settings.denoise && denoiser == nullptr) denoiser = &own.emplace();
  Postprocessor postprocessor(film, settings, settings.denoise ? denoiser : nullptr);
  Picture picture = settings.cut_out ? postprocessor.cut_out() : postprocessor.whole();
  if (!settings.raw) fade_shadow(picture);
  return picture;
}

}  // namespace raywright
