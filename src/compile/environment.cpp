#include "compile/environment.h"

#include "base/parallel.h"

namespace raywright {
namespace {

constexpr Size kLargestGrid{2048, 1024};
constexpr size_t kRowsPerTask = 16;

float cell_brightness(const Image<Color>& image, Size grid, int column, int row) {
  const auto edge = [](int cell, int cells, int pixels) {
    return cells == pixels ? cell : static_cast<int>(int64_t{cell} * pixels / cells);
  };
  const int left = edge(column, grid.width, image.size.width),
            right = edge(column + 1, grid.width, image.size.width);
  const int top = edge(row, grid.height, image.size.height),
            bottom = edge(row + 1, grid.height, image.size.height);
  Color sum;
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) sum += image.at(x, y);
  }
  return luminance(sum) / static_cast<float>((right - left) * (bottom - top));
}

/// The coarsest grid that follows the light nearly as well. A smooth sky's tables then stay in the cache.
Image<float> coarsened(Image<float> brightness) {
  constexpr double kMostLoss = 1.1;
  constexpr int kFewestRows = 32;
  Image<float> squares = brightness;
  for (float& value : squares.pixels) value *= value;
  const auto halved = [](const Image<float>& image) {
    Image<float> half({image.size.width / 2, image.size.height / 2});
    for (int y = 0; y < image.size.height; ++y) {
      for (int x = 0; x < image.size.width; ++x) half.at(x / 2, y / 2) += image.at(x, y) / 4;
    }
    return half;
  };
  while (brightness.size.width % 2 == 0 && brightness.size.height % 2 == 0 &&
         brightness.size.height > kFewestRows) {
    Image<float> means = halved(brightness);
    squares = halved(squares);
    // The second moment of an estimate that is sampled by these means, over the least that it could be.
    double moment = 0, total = 0;
    for (size_t i = 0; i < means.pixels.size(); ++i) {
      if (means.pixels[i] > 0) moment += squares.pixels[i] / means.pixels[i];
      total += means.pixels[i];
    }
    if (!(moment < total * kMostLoss)) break;
    brightness = std::move(means);
  }
  return brightness;
}

/// Materials find the even part of the light well enough, so it is taken away and samples go to the rest
/// (Karlík et al. 2019, "MIS compensation"). A sun must not hide the rest of the sky, so the median stands in
/// for their mean.
Image<float> sampling_weights(const Image<Color>& image, const EnvironmentMapLight& light) {
  Image<float> weights(
      {std::min(image.size.width, kLargestGrid.width), std::min(image.size.height, kLargestGrid.height)});
  Size grid = weights.size;
  parallel_for(grid.height, kRowsPerTask, [&](size_t y) {
    const auto row = static_cast<int>(y);
    for (int column = 0; column < grid.width; ++column)
      weights.at(column, row) = cell_brightness(image, grid, column, row);
  });
  weights = coarsened(std::move(weights));
  grid = weights.size;
  std::vector<float> ranked = weights.pixels;
  const auto middle = ranked.begin() + std::ssize(ranked) / 2;
  std::ranges::nth_element(ranked, middle);
  for (int row = 0; row < grid.height; ++row) {
    const Vec2f place{0.5F,
                      (static_cast<float>(row) + 0.5F - light.pole_margin()) / light.rows_spanned(grid)};
    const bool is_on_pole = !(place.y > 0 && place.y < 1);
    const float solid_angle =
        is_on_pole ? 0 : solid_angle_in_map(light.mapping, direction_in_map(light.mapping, place));
    for (int column = 0; column < grid.width; ++column) {
      weights.at(column, row) = std::max(weights.at(column, row) - *middle, 0.0F) * solid_angle;
    }
  }
  return weights;
}

EnvironmentMapLight compile_environment_map(const EnvironmentMap& environment_map, Storage& storage) {
  EnvironmentMapLight light;
  adjust_environment_map(environment_map, light);
  const Image<Color>& image = storage.share(environment_map.image);
  light.pixels = image.pixels;
  light.size = image.size;

  Image<float> weights = sampling_weights(image, light);
  const auto columns = static_cast<size_t>(weights.size.width);
  std::vector<float> row_weights(weights.size.height);
  std::vector<TableCell> rows(row_weights.size() + 1);
  std::vector<TableCell> cells(row_weights.size() * (columns + 1));
  parallel_for(row_weights.size(), kRowsPerTask, [&](size_t row) {
    row_weights[row] =
        static_cast<float>(fill_table(std::span(weights.pixels).subspan(row * columns, columns),
                                      std::span(cells).subspan(row * (columns + 1), columns + 1)));
  });
  if (fill_table(row_weights, rows) > 0) {
    parallel_for(row_weights.size(), kRowsPerTask, [&](size_t row) {
      const float of_row = chance_of(rows, static_cast<uint32_t>(row));
      for (size_t i = row * columns; i < (row + 1) * columns; ++i)
        weights.pixels[i] = of_row * chance_of(cells, static_cast<uint32_t>(i + row));
    });
    light.grid = weights.size;
    light.chances = storage.keep(std::move(weights.pixels));
    light.rows = storage.keep(std::move(rows));
    light.cells = storage.keep(std::move(cells));
  }
  return light;
}

RoomLight compile_room(const Room& room, Storage& storage) {
  std::vector<RoomPanel> panels;
  float total = 0;
  for (const SoftBox& box : room.soft_boxes) {
    const auto half = [](double degrees) { return static_cast<float>(std::tan(radians(degrees / 2))); };
    const float power = luminance(box.radiance) * half(box.width) * half(box.height);
    panels.push_back({{to_float(box.axes.x), to_float(box.axes.y), to_float(box.axes.z)},
                      {half(box.width), half(box.height)},
                      box.radiance,
                      power});
    total += power;
  }
  for (RoomPanel& panel : panels) panel.chance /= total;
  return {room.floor, room.horizon, room.ceiling, storage.keep(std::move(panels))};
}

}  // namespace

void adjust_environment_map(const EnvironmentMap& environment_map, EnvironmentMapLight& light) {
  light.color = environment_map.scale;
  light.mapping = environment_map.mapping;
  const Transform turn = Transform::rotation({0, 1, 0}, environment_map.rotation);
  const auto& [x, y, z] = environment_map.axes;
  light.axes = {to_float(turn.vector(x)), to_float(turn.vector(y)), to_float(turn.vector(z))};
}

EnvironmentLight compile_environment(const Environment& environment, Storage& storage) {
  if (const auto* room = std::get_if<Room>(&environment)) return {.room = compile_room(*room, storage)};
  return {.environment_map = compile_environment_map(std::get<EnvironmentMap>(environment), storage)};
}

}  // namespace raywright
