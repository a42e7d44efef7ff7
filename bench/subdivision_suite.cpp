#include "subdivision_suite.h"

#include <fmt/format.h>

#include "compile/compile.h"
#include "compile/subdivision/patches.h"
#include "compile/subdivision/refine.h"
#include "io/load.h"
#include "race.h"
#include "render/scheduler.h"
#include "scene/placement.h"

namespace raywright::bench {
namespace {

constexpr RenderSettings kSubdivisionSettings{.size = {1280, 720}, .samples = 4, .bounces = 4, .raw = true};

/// A ring of 24 by 8 quads that swells and shrinks.
MeshPtr knobbly_ring() {
  constexpr uint32_t kAround = 24;
  constexpr uint32_t kAcross = 8;
  Mesh mesh;
  mesh.face_starts.push_back(0);
  for (uint32_t i = 0; i < kAround; ++i) {
    for (uint32_t j = 0; j < kAcross; ++j) {
      const Vec3d spoke =
          Transform::rotation({0, 0, 1}, 360.0 * j / kAcross).point({(i + j) % 3 == 0 ? 0.5 : 0.3, 0, 0});
      mesh.positions.push_back(
          Transform::rotation({0, 1, 0}, 360.0 * i / kAround).point(spoke + Vec3d{1, 0, 0}));
      const auto vertex = [&](uint32_t di, uint32_t dj) {
        return (i + di) % kAround * kAcross + (j + dj) % kAcross;
      };
      mesh.corners.insert(mesh.corners.end(), {vertex(0, 0), vertex(1, 0), vertex(1, 1), vertex(0, 1)});
      mesh.face_starts.push_back(static_cast<uint32_t>(mesh.corners.size()));
    }
  }
  return std::make_shared<const Mesh>(std::move(mesh));
}

MeshPtr first_mesh_in(const std::string& file) {
  MeshPtr first;
  for_each_placement(*load_model(file).root, [&](const Placement& placement) {
    if (const auto* mesh = std::get_if<MeshPtr>(placement.shape); mesh != nullptr && !first) first = *mesh;
  });
  if (!first) throw Error(file, "holds no mesh");
  return first;
}

/// Compiles and renders a shape under a white sky.
struct SubdivisionRun {
  SubdivisionRun(const Shape& shape, const Camera& camera) {
    const Size size = kSubdivisionSettings.size;
    CompiledWorld compiled;
    prepare_seconds = seconds_of([&] {
      compiled = compile(
          {.root = std::make_shared<Node>(Node{.shape = shape}), .environment = Room::plain(Color::all(1))},
          viewpoint_of(camera, size));
    });
    const World& world = compiled.world;
    TraceContext tracing(world);
    const RenderContext context{tracing, compile_view(camera, size, world)};
    render_seconds = seconds_of(
        [&] { render_film(context, *make_integrator(context, kSubdivisionSettings), kSubdivisionSettings); });
    bytes = compiled.bvhs.size() + world.parts[0].normals.size_bytes() + world.parts[0].uvs.size_bytes();
    if (world.patches != nullptr) bytes += tracing.patches.arena()->diced_bytes();
  }

  double prepare_seconds, render_seconds;
  size_t bytes;
};

std::string compare_view(const char* name, const Shared<Subdivision>& surface, const Mesh& outline,
                         const Camera& camera, int runs) {
  // The same fineness is the least error that the camera asks of any point that it looks at.
  const Viewpoint viewpoint = viewpoint_of(camera, kSubdivisionSettings.size);
  Bounds3d box;
  for (const Vec3d point : outline.positions) box.extend(point);
  const double error =
      Fineness::seen_from(viewpoint, std::array{Transform{}}, box).error_at(camera.to, camera.to);
  MeshPtr mesh;
  const double refining = seconds_of(
      [&] { mesh = std::make_shared<const Mesh>(refine(*surface, error / LimitSurface(*surface).size())); });

  std::string rows;
  for (const Shape& shape : {Shape(surface), Shape(mesh)}) {
    const bool ahead = std::holds_alternative<MeshPtr>(shape);
    SubdivisionRun best(shape, camera);
    for (int run = 1; run < runs; ++run) {
      const SubdivisionRun next(shape, camera);
      best.prepare_seconds = std::min(best.prepare_seconds, next.prepare_seconds);
      best.render_seconds = std::min(best.render_seconds, next.render_seconds);
    }
    rows += fmt::format("| {} | {} | {:.1f} | {:.2f} | {:.2f} |\n", name,
                        ahead ? fmt::format("ahead, {} triangles", mesh->triangle_count()) : "on demand",
                        static_cast<double>(best.bytes) / 1e6, best.prepare_seconds + (ahead ? refining : 0),
                        best.render_seconds);
  }
  return rows;
}

}  // namespace

std::string run_subdivision_suite(const std::string& cage_file, int runs) {
  const auto surface = std::make_shared<const Subdivision>(
      Subdivision{.cage = cage_file.empty() ? knobbly_ring() : first_mesh_in(cage_file)});
  const Mesh outline = refine(*surface, 1e-3);
  const double size = LimitSurface(*surface).size();
  const Vec3d back = normalize(Vec3d{1, 0.6, -0.8});
  const Vec3d nearest =
      std::ranges::max(outline.positions, {}, [&](Vec3d point) { return dot(point, back); });
  const auto from = [&](double sizes) {
    return Camera{.from = nearest + back * (sizes * size), .to = nearest};
  };
  return "| View | Refined | Geometry, MB | Preparing, s | Rendering, s |\n|---|---|--:|--:|--:|\n" +
         compare_view("whole", surface, outline, from(1.5), runs) +
         compare_view("close-up", surface, outline, from(0.03), runs);
}

}  // namespace raywright::bench
