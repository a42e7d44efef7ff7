#include "render/drift.h"

#include "base/parallel.h"
#include "image/bilinear.h"

namespace raywright {
namespace {

/// Wide enough for the noise in a shadow to average away.
constexpr int kCellSide = 12;

/// The three channels' sums, and how many pixels went into them.
struct Drift {
  Color sum;
  float pixels = 0;

  friend Drift operator+(Drift a, Drift b) { return {a.sum + b.sum, a.pixels + b.pixels}; }
  friend Drift operator-(Drift a, Drift b) { return {a.sum - b.sum, a.pixels - b.pixels}; }
  friend Drift operator*(Drift a, float s) { return {a.sum * s, a.pixels * s}; }
};

Image<Drift> blurred(const Image<Drift>& cells) {
  Image<Drift> result(cells.size);
  for (int y = 0; y < cells.size.height; ++y) {
    for (int x = 0; x < cells.size.width; ++x) {
      for (int near_y = std::max(y - 1, 0); near_y <= std::min(y + 1, cells.size.height - 1); ++near_y) {
        for (int near_x = std::max(x - 1, 0); near_x <= std::min(x + 1, cells.size.width - 1); ++near_x) {
          result.at(x, y) = result.at(x, y) + cells.at(near_x, near_y) *
                                                  ((near_x == x ? 2.0F : 1.0F) * (near_y == y ? 2.0F : 1.0F));
        }
      }
    }
  }
  return result;
}

}  // namespace

void restore_background_means(Image<Color>& denoised, const Image<Color>& noisy, const Film& film) {
  const Size size = film.size;
  Image<Drift> cells({size.width / kCellSide + 1, size.height / kCellSide + 1});
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      Drift& cell = cells.at(x / kCellSide, y / kCellSide);
      if (film.at(x, y).subject_samples == 0) cell = cell + Drift{noisy.at(x, y) - denoised.at(x, y), 1};
    }
  }
  cells = blurred(cells);
  const auto between = [](int pixel, int count) {
    return PixelPair::clamped((static_cast<float>(pixel) + 0.5F) / static_cast<float>(count * kCellSide),
                              count);
  };
  parallel_for(size.height, 16, [&](size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < size.width; ++x) {
      const FilmPixel& pixel = film.at(x, y);
      const Drift drift = bilinear(between(x, cells.size.width), between(y, cells.size.height),
                                   [&](int column, int line) { return cells.at(column, line); });
      // A few pixels seen through a hole say more about their own noise than about the drift.
      const float trust =
          (1 - pixel.subject_samples / pixel.samples) / std::max(drift.pixels, 4.0F * square(kCellSide));
      denoised.at(x, y) = max(denoised.at(x, y) + drift.sum * trust, Color{});
    }
  });
}

}  // namespace raywright
