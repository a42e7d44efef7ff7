#include "render/edges.h"

#include "base/parallel.h"

namespace raywright {
namespace {

/// In units of a display's range: five levels of 255. A smaller step is off by half of that at most.
constexpr float kVisibleStep = 0.02F;

/// Roughly as shown, with what is covered as a fourth channel.
Rgba look_of(const FilmPixel& pixel, float exposure) {
  const float open = luminance(pixel.unshadowed);
  const Color light =
      (pixel.subject + pixel.background * (open > 0 ? luminance(pixel.caught) / open : 1)) * exposure;
  const auto shown = [](float value) { return std::sqrt(std::min(std::abs(value), 1.5F)); };
  return {{shown(light.x), shown(light.y), shown(light.z)}, pixel.subject_samples};
}

}  // namespace

Image<uint8_t> find_edges(const Film& film, float exposure) {
  constexpr size_t kRowsPerTask = 16;
  const int width = film.size.width;
  const int height = film.size.height;
  Image<uint8_t> edges(film.size);
  parallel_chunks(height, kRowsPerTask, [&](size_t begin, size_t end) {
    // These rows, with one more on each side.
    const int top = static_cast<int>(begin) - 1;
    Image<Rgba> looks({width, static_cast<int>(end - begin) + 2});
    for (int y = 0; y < looks.size.height; ++y) {
      for (int x = 0; x < width; ++x)
        looks.at(x, y) = look_of(film.at(x, std::clamp(top + y, 0, height - 1)), exposure);
    }
    for (int y = 1; y + 1 < looks.size.height; ++y) {
      for (int x = 0; x < width; ++x) {
        // A second difference, so that a steady slope, which one sample gets right, does not count.
        const auto bends = [here = looks.at(x, y)](Rgba before, Rgba after) {
          const Rgba bend = (before - here) + (after - here);
          return std::max(max_component(abs(bend.color)), std::abs(bend.alpha)) > kVisibleStep;
        };
        edges.at(x, top + y) = static_cast<uint8_t>(
            film.at(x, top + y).sample_variance() > FilmPixel::kUnseenVariance / 2 ||
            bends(looks.at(std::max(x - 1, 0), y), looks.at(std::min(x + 1, width - 1), y)) ||
            bends(looks.at(x, y - 1), looks.at(x, y + 1)));
      }
    }
  });
  return edges;
}

}  // namespace raywright
