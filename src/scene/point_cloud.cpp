#include "scene/point_cloud.h"

#include <algorithm>

#include "base/parallel.h"
#include "image/levels.h"
#include "scene/model_limits.h"

namespace raywright {
namespace {

constexpr size_t kRunsPerTask = 1024;

/// A position, and a size as a fourth coordinate, so that large Gaussians do not share runs with small ones.
struct PointKey {
  std::array<float, 4> place;
  uint32_t vertex;
};

/// Into the order of a k-d tree whose leaves are runs.
void sort_into_runs(std::span<PointKey> keys) {
  constexpr size_t kRun = PointCloud::kRunLength;
  if (keys.size() <= kRun) return;
  std::array<float, 4> lower = keys[0].place, upper = lower;
  for (const PointKey& key : keys) {
    for (size_t i = 0; i < 4; ++i) {
      lower[i] = std::min(lower[i], key.place[i]);
      upper[i] = std::max(upper[i], key.place[i]);
    }
  }
  const size_t axis = std::ranges::max({0, 1, 2, 3}, {}, [&](int i) { return upper[i] - lower[i]; });
  const size_t half = (keys.size() + kRun - 1) / kRun / 2 * kRun;
  std::ranges::nth_element(keys, keys.begin() + static_cast<ptrdiff_t>(half), {},
                           [axis](const PointKey& key) { return key.place[axis]; });
  const std::array halves{keys.first(half), keys.subspan(half)};
  if (keys.size() < kRun * kRunsPerTask) {
    std::ranges::for_each(halves, sort_into_runs);
  } else {
    parallel_for(2, 1, [&](size_t i) { sort_into_runs(halves[i]); });
  }
}

template <typename T>
T median_among(std::span<T> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// Of a sample, so that no outlier moves it.
Vec3d middle_of_points(std::span<const Vec3d> positions) {
  constexpr size_t kSampled = 1000;
  Vec3d middle;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> sample;
    for (size_t i = 0; i < positions.size(); i += positions.size() / kSampled + 1) {
      if (is_usable(positions[i])) sample.push_back(positions[i][axis]);
    }
    if (!sample.empty()) middle[axis] = median_among<double>(sample);
  }
  return middle;
}

/// How far its typical point is from its third nearest neighbour. Disks of that radius cover a square grid,
/// and all but e^-3 of a plane that is sampled at random. It is 0 if the run does not tell.
float spacing_of(std::span<const CloudPoint> run) {
  std::array<float, PointCloud::kRunLength> spacings{};
  for (size_t i = 0; i < run.size(); ++i) {
    std::array nearest{kInfinity, kInfinity, kInfinity};
    for (const CloudPoint& other : run) {
      const Vec3f way = other.position - run[i].position;
      float squared = way == Vec3f{} ? kInfinity : dot(way, way);
      for (float& known : nearest)
        squared = std::max(squared, std::exchange(known, std::min(known, squared)));
    }
    spacings[i] = nearest.back() < kInfinity ? std::sqrt(nearest.back()) : 0;
  }
  return median_among(std::span(spacings).first(run.size()));
}

void choose_radii(PointCloud& cloud) {
  // Outliers and the points of a sparse cloud stay dots.
  constexpr float kMostOfTypical = 3, kMostOfWhole = 0.01F;
  std::vector<float> spacings((cloud.points.size() + PointCloud::kRunLength - 1) / PointCloud::kRunLength);
  parallel_for(spacings.size(), kRunsPerTask,
               [&](size_t i) { spacings[i] = spacing_of(PointCloud::run_of(cloud.points, i)); });
  Bounds3f all;
  for (const CloudPoint& point : cloud.points) all.extend(point.position);
  float greatest =
      all.size() == Vec3f{} ? 1 : kMostOfWhole * static_cast<float>(length(to_double(all.size())));
  std::vector<float> known = spacings;
  std::erase(known, 0.0F);
  const float typical = known.empty() ? greatest : median_among<float>(known);
  greatest = std::min(greatest, kMostOfTypical * typical);
  for (size_t i = 0; i < cloud.points.size(); ++i) {
    const float spacing = spacings[i / PointCloud::kRunLength];
    cloud.points[i].radius = std::min(spacing > 0 ? spacing : typical, greatest);
  }
}

/// How far a point reaches from its middle.
double reach_of_point(const PointCloud& cloud, size_t point, Vec3d direction) {
  if (cloud.gaussians.empty()) return cloud.points[point].radius * length(direction);
  const auto along = [&](int axis) { return dot(to_double(cloud.gaussians[point].axis(axis)), direction); };
  return Gaussian::kReach * length(Vec3d{along(0), along(1), along(2)});
}

void find_boxes(PointCloud& cloud) {
  cloud.boxes.resize((cloud.points.size() + PointCloud::kRunLength - 1) / PointCloud::kRunLength);
  parallel_for(cloud.boxes.size(), kRunsPerTask, [&](size_t run) {
    Bounds3d box;
    size_t i = run * PointCloud::kRunLength;
    for (const CloudPoint& point : PointCloud::run_of(cloud.points, run)) {
      const Vec3d reach{reach_of_point(cloud, i, {1, 0, 0}), reach_of_point(cloud, i, {0, 1, 0}),
                        reach_of_point(cloud, i, {0, 0, 1})};
      box.extend({to_double(point.position) - reach, to_double(point.position) + reach});
      ++i;
    }
    cloud.boxes[run] = round_outwards(box);
  });
  for (const Bounds3f& box : cloud.boxes)
    cloud.bounds.extend({cloud.origin + to_double(box.lower), cloud.origin + to_double(box.upper)});
}

}  // namespace

double PointCloud::reach(Vec3d direction, double floor) const {
  const double offset = dot(origin, direction);
  // Runs lie in order through space. Striding through them finds a far one early, which rules out most
  // others.
  constexpr size_t kStride = 61;
  for (const size_t stride : {kStride, size_t{1}}) {
    for (size_t run = 0; run < boxes.size(); run += stride) {
      const Bounds3f& box = boxes[run];
      if (offset + dot(to_double(box.center()), direction) + dot(to_double(box.size()), abs(direction)) / 2 <=
          floor)
        continue;
      for (size_t i = run * kRunLength; i < std::min((run + 1) * kRunLength, points.size()); ++i)
        floor = std::max(floor, offset + dot(to_double(points[i].position), direction) +
                                    reach_of_point(*this, i, direction));
    }
  }
  return floor;
}

PointCloud PointCloud::only(const std::vector<bool>& marked) const {
  PointCloud part{.origin = origin, .has_colors = has_colors, .material = material};
  part.points.reserve(std::ranges::count(marked, true));
  for (size_t i = 0; i < points.size(); ++i) {
    if (!marked[i]) continue;
    part.points.push_back(points[i]);
    if (!gaussians.empty()) part.gaussians.push_back(gaussians[i]);
  }
  find_boxes(part);
  return part;
}

PointCloud point_cloud_of(const Mesh& vertices, std::span<const Gaussian> gaussians) {
  PointCloud cloud{.origin = middle_of_points(vertices.positions),
                   .has_colors = !vertices.colors.empty(),
                   .material = vertices.materials.empty() ? nullptr : vertices.materials.front()};
  if (cloud.has_colors && !cloud.material)
    cloud.material = std::make_shared<Material>(Material{{.color = Color::all(1)}});
  std::vector<PointKey> keys;
  keys.reserve(vertices.positions.size());
  for (uint32_t i = 0; i < vertices.positions.size(); ++i) {
    const auto [x, y, z] = to_float(vertices.positions[i] - cloud.origin);
    const float radius = gaussians.empty() ? 0 : Gaussian::kReach / length(gaussians[i].inverse_axes[0]);
    if (is_usable(vertices.positions[i]) && radius <= kMaxCoordinate) keys.push_back({{x, y, z, radius}, i});
  }
  if (keys.empty()) return cloud;
  sort_into_runs(keys);
  cloud.points.resize(keys.size());
  cloud.gaussians.resize(gaussians.empty() ? 0 : keys.size());
  parallel_for(keys.size(), kRunsPerTask * PointCloud::kRunLength, [&](size_t i) {
    const auto& [place, vertex] = keys[i];
    const Color color = cloud.has_colors ? linear_to_srgb(vertices.colors.values[vertex]) : Color::all(1);
    cloud.points[i] = {{place[0], place[1], place[2]},
                       place[3],
                       to_levels(color, vertices.alphas.empty() ? 1 : vertices.alphas.values[vertex])};
    if (!gaussians.empty()) cloud.gaussians[i] = gaussians[vertex];
  });
  if (gaussians.empty()) choose_radii(cloud);
  find_boxes(cloud);
  return cloud;
}

}  // namespace raywright
