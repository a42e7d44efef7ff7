#include "scenes.h"

#include <functional>

#include "io/load.h"
#include "scene/placement.h"

namespace raywright::bench {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

TriangleScene seen_from_outside(TriangleScene scene) {
  const Bounds3f box = scene.bounds();
  scene.camera = camera_outside({to_double(box.lower), to_double(box.upper)});
  return scene;
}

/// Adds a grid of quads, with corners at `point(u, v)` for u and v from 0 to 1.
void add_surface(TriangleScene& scene, uint32_t columns, uint32_t rows,
                 const std::function<Vec3d(double, double)>& point) {
  for (uint32_t row = 0; row <= rows; ++row) {
    for (uint32_t column = 0; column <= columns; ++column) {
      const auto corner = static_cast<uint32_t>(scene.positions.size());
      scene.positions.push_back(to_float(point(1.0 * column / columns, 1.0 * row / rows)));
      if (row == rows || column == columns) continue;
      scene.triangles.push_back({corner, corner + 1, corner + columns + 2});
      scene.triangles.push_back({corner, corner + columns + 2, corner + columns + 1});
    }
  }
}

/// Two storeys of columns and arches between large, plain walls.
TriangleScene arcade() {
  TriangleScene scene{"arcade"};
  const auto add_wall = [&](Vec3d corner, Vec3d across, Vec3d up) {
    add_surface(scene, 4, 4, [&](double u, double v) { return corner + across * u + up * v; });
  };
  add_wall({-15, 0, -6}, {30, 0, 0}, {0, 0, 12});
  for (const double side : {-1.0, 1.0}) {
    add_wall({-15, 0, 6 * side}, {30, 0, 0}, {0, 10, 0});
    add_wall({15 * side, 0, -6}, {0, 0, 12}, {0, 10, 0});
    for (const double floor : {0.0, 5.0}) {
      add_wall({-15, floor + 5, 2.5 * side}, {30, 0, 0}, {0, 0, 3.5 * side});
      for (int bay = 0; bay < 10; ++bay) {
        const Vec3d foot{3.0 * bay - 15, floor, 3 * side};
        add_surface(scene, 48, 12, [&](double u, double v) {
          const double radius = 0.3 + 0.02 * std::cos(12 * kTurn * u) + 0.2 * std::pow(2 * v - 1, 8);
          return foot + Vec3d{radius * std::cos(kTurn * u), 3.2 * v, radius * std::sin(kTurn * u)};
        });
        add_surface(scene, 20, 12, [&](double u, double v) {
          const double radius = 1.5 + 0.3 * std::cos(kTurn * v);
          return foot + Vec3d{1.5 + radius * std::cos(kTurn * u / 2), 3.2 + radius * std::sin(kTurn * u / 2),
                              0.3 * std::sin(kTurn * v)};
        });
      }
    }
  }
  return seen_from_inside(scene, {13, 2, 0.5}, {-10, 4, 0});
}

}  // namespace

Bounds3f TriangleScene::bounds() const {
  Bounds3f box;
  for (const Vec3f position : positions) box.extend(position);
  return box;
}

Camera camera_outside(const Bounds3d& box) {
  return {.from = box.center() + normalize(Vec3d{-0.4, 0.35, 1}) * (1.3 * length(box.size())),
          .to = box.center()};
}

TriangleScene load_scene(const std::filesystem::path& path) {
  TriangleScene scene{(path.stem() == "scene" ? path.parent_path().filename() : path.stem()).string()};
  const Scene model = raywright::load_scene(path);
  for_each_placement(*model.root, [&](const Placement& placement) {
    if (!std::holds_alternative<MeshPtr>(*placement.shape)) return;
    const Mesh& mesh = *std::get<MeshPtr>(*placement.shape);
    const auto first = static_cast<uint32_t>(scene.positions.size());
    for (const Vec3d p : mesh.positions) scene.positions.push_back(to_float(placement.to_world.point(p)));
    for (size_t face = 0; face < mesh.face_count(); ++face) {
      const auto corner = [&](size_t i) { return first + mesh.corners[mesh.face_start(face) + i]; };
      for (size_t i = 2; i < mesh.face_size(face); ++i)
        scene.triangles.push_back({corner(0), corner(i - 1), corner(i)});
    }
  });
  if (!model.camera) return seen_from_outside(scene);
  scene.camera = *model.camera;
  return scene;
}

TriangleScene seen_from_inside(TriangleScene scene, Vec3d from, Vec3d to) {
  scene.name += " from inside";
  scene.camera = {.from = from, .to = to, .fov = 60};
  return scene;
}

TriangleScene grid_of(const TriangleScene& scene, int side) {
  const int copies = side * side * side;
  TriangleScene grid{scene.name + " x " + std::to_string(copies)};
  const Vec3f pitch = scene.bounds().size() * 1.1F;
  for (int copy = 0; copy < copies; ++copy) {
    const Vec3<int> cell{copy % side, copy / side % side, copy / side / side};
    const Vec3f offset =
        pitch * Vec3f{static_cast<float>(cell.x), static_cast<float>(cell.y), static_cast<float>(cell.z)};
    const auto first = static_cast<uint32_t>(grid.positions.size());
    for (const Vec3f position : scene.positions) grid.positions.push_back(position + offset);
    for (const auto [a, b, c] : scene.triangles) grid.triangles.push_back({first + a, first + b, first + c});
  }
  return seen_from_outside(std::move(grid));
}

TriangleScene knot() {
  TriangleScene scene{"knot"};
  const auto spine = [](double u) {
    const double radius = 2 + std::cos(3 * kTurn * u);
    return Vec3d{radius * std::cos(2 * kTurn * u), radius * std::sin(2 * kTurn * u),
                 1.5 * std::sin(3 * kTurn * u)};
  };
  add_surface(scene, 640, 54, [&](double u, double v) {
    const Vec3d along = spine(u + 1e-4) - spine(u);
    const Vec3d side = normalize(cross(along, Vec3d{0, 0, 1}));
    const double radius = 0.7 + 0.06 * std::sin(40 * kTurn * u) * std::sin(5 * kTurn * v);
    return spine(u) +
           (side * std::cos(kTurn * v) + normalize(cross(along, side)) * std::sin(kTurn * v)) * radius;
  });
  return seen_from_outside(scene);
}

std::vector<TriangleScene> generated_scenes() {
  return {knot(), arcade(), grid_of(knot(), 4)};
}

}  // namespace raywright::bench
