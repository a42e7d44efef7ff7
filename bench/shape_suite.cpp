#include "shape_suite.h"

#include <fmt/format.h>

#include "compile/compile.h"
#include "kernel/shapes/shape_surface.h"
#include "kernel/shapes/triangle.h"
#include "ray_race.h"
#include "rays.h"
#include "scene/extent.h"
#include "scene/shape_nodes.h"

namespace raywright::bench {
namespace {

Vec3f in_unit_ball(Random& random) {
  const float radius = std::cbrt(random.next_float());
  return to_float(random_direction(random)) * radius;
}

Scene described(const ShapeScene& scene) {
  Node root;
  const auto add = [&](Node node) { root.children.push_back(std::make_shared<Node>(std::move(node))); };
  for (const auto [center, radius] : scene.spheres) add(sphere_node(to_double(center), radius));
  for (size_t first = 0; first < scene.hairs.size(); first += 4) {
    Curve hair{3, {}, {0, 0, 0, 0, 1, 1, 1, 1}};
    for (const auto [point, radius] : std::span(scene.hairs).subspan(first, 4))
      hair.controls.push_back({to_double(point), radius});
    add({.shape = std::make_shared<const Curve>(std::move(hair))});
  }
  const auto mesh = std::make_shared<Mesh>();
  for (const Vec3f position : scene.mesh.positions) mesh->positions.push_back(to_double(position));
  for (const Triangle& corners : scene.mesh.triangles)
    std::ranges::copy(corners, std::back_inserter(mesh->corners));
  for (const Transform& transform : scene.instances) add({.transform = transform, .shape = mesh});
  return {.root = std::make_shared<Node>(std::move(root))};
}

std::vector<Result> race_shapes(const ShapeScene& shapes, const Traversal& traversal, int runs) {
  const Scene scene = described(shapes);
  CompiledWorld compiled;
  const double our_seconds = seconds_of([&] { compiled = compile(scene); });
  const World& world = compiled.world;
  EmbreeScene embree(shapes, world.origin, traversal);
  const double default_seconds = embree.build(false);
  const double robust_seconds = embree.build(true);

  const Bounds3d box = BoundsCache().of(*scene.root);
  const auto normal_at = [&](const Ray& ray, const Hit& hit) {
    if (hit.leaf.kind() == NodeRef::kTriangles) return triangle_surface(world, ray, hit).normal;
    return shape_surface(world, hit.leaf.index(), hit.instance, ray).value_or(SurfacePoint{}).normal;
  };
  std::vector<Result> results =
      race_rays({shapes.name, camera_outside({box.lower - world.origin, box.upper - world.origin}),
                 static_cast<float>(length(box.size())), world.geometry, normal_at, embree},
                traversal, runs);
  results.push_back({"Compiling", shapes.name, scene.root->children.size(), our_seconds,
                     std::min(default_seconds, robust_seconds),
                     default_seconds < robust_seconds ? "default" : "robust"});
  return results;
}

}  // namespace

ShapeScene cloud_of_spheres() {
  ShapeScene scene{"spheres"};
  Random random(2);
  scene.spheres.resize(1'000'000);
  for (FloatBall& sphere : scene.spheres)
    sphere = {in_unit_ball(random), mix(0.002F, 0.005F, random.next_float())};
  return scene;
}

ShapeScene ball_of_fur() {
  ShapeScene scene{"hairs"};
  Random random(3);
  for (int hair = 0; hair < 100'000; ++hair) {
    Vec3f point = to_float(random_direction(random));
    Vec3f heading = point;
    for (const float radius : {0.002F, 0.0016F, 0.0011F, 0.0004F}) {
      scene.hairs.push_back({point, radius});
      heading = normalize(heading + to_float(random_direction(random)) * 0.3F + Vec3f{0, -0.3F, 0});
      point += heading * 0.1F;
    }
  }
  return scene;
}

ShapeScene crowd_of(TriangleScene mesh) {
  const Bounds3f box = mesh.bounds();
  const Transform shrink = Transform::scaling(Vec3d::all(0.08 / length(box.size()))) *
                           Transform::translation(-to_double(box.center()));
  ShapeScene scene{"instances of " + mesh.name};
  scene.mesh = std::move(mesh);
  Random random(4);
  scene.instances.resize(10'000);
  for (Transform& instance : scene.instances) {
    const Vec3d axis = random_direction(random);
    instance = Transform::rotation(axis, random.between(0, 360)) * shrink;
    instance.origin += to_double(in_unit_ball(random));
  }
  return scene;
}

std::string run_shape_suite(const std::vector<ShapeScene>& scenes, const Traversal& traversal, int runs) {
  std::vector<Result> results;
  for (const ShapeScene& scene : scenes)
    std::ranges::copy(race_shapes(scene, traversal, runs), std::back_inserter(results));
  return fmt::format("{} traversal against Embree {}; rays on one thread; best of {} runs.\n\n{}",
                     traversal.name, EmbreeScene::version(), runs, results_table("Embree", results));
}

}  // namespace raywright::bench
