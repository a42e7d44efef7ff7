#include "job/set.h"

#include "compile/tessellate.h"
#include "render/advice.h"
#include "render/expose.h"
#include "render/methods/radiosity/solution.h"
#include "render/methods/raster/rasterise.h"

namespace raywright {
namespace {

bool is_unlit(const Scene& scene, const World& world, MethodKind method) {
  const auto glows = [](const WorldMaterial& material) { return material.emission != Color{}; };
  return is_dark(scene.environment) && scene.lights.empty() && std::ranges::none_of(world.materials, glows) &&
         (scene.ambient == Color{} || !is_classic(method));
}

/// Under the physical methods a course scene's ambient light comes from a sky that the camera does not see.
void light_with_ambient_sky(Scene& scene) {
  if (!is_dark(scene.environment)) return;
  scene.environment = Room::plain(scene.ambient);
  scene.backdrop = Backdrop{};
}

bool uses_patches(const RenderSettings& settings) {
  return settings.method == MethodKind::kRadiosity && settings.pass == Pass::kPicture;
}

/// Matte shapes become meshes whose outlines are smooth in a large picture. Each triangle will be a patch at
/// least.
NodePtr meshes_for_patches(const Scene& scene) {
  constexpr size_t kMostTriangles = 8'000'000;
  const auto has_no_patches = [](const Placement& shape) {
    return shape.material != nullptr && !has_matte_part(*shape.material);
  };
  NodePtr root = tessellate(
      scene.root,
      {.viewpoint = viewpoint_of(*scene.camera, {1280, 720}), .pixels = 0.6, .keeps_exact = has_no_patches});
  size_t triangles = 0;
  for_each_placement(*root, [&](const Placement& placement) {
    if (const auto* mesh = std::get_if<MeshPtr>(placement.shape)) triangles += (*mesh)->triangle_count();
    if (triangles > kMostTriangles)
      throw Error(
          "it has more than radiosity's limit of 8 million triangles, with each instance counted; use "
          "--method path");
  });
  return root;
}

}  // namespace

Set::Set(Scene scene, const RenderSettings& settings, const WarningSink& warn)
    : settings_(settings), scene_(std::move(scene)) {
  if (scene_.from_course && !is_classic(settings.method)) light_with_ambient_sky(scene_);
  if (is_raster(settings.method)) {
    draw_list_ = std::make_unique<DrawList>(scene_, settings);
  } else if (uses_patches(settings)) {
    scene_.root = meshes_for_patches(scene_);
    compiled_ = compile(scene_, std::nullopt, /*instancing=*/false);
  } else {
    compiled_ = compile(scene_, viewpoint_of(*scene_.camera, settings.size));
  }
  if (!draw_list_) tracing_.emplace(compiled_.world, settings.patch_cap);
  scene_.root.reset();
  if (!warn || settings.pass != Pass::kPicture || settings.method == MethodKind::kWireframe) return;
  if (is_unlit(scene_, (draw_list_ ? draw_list_->lights : compiled_).world, settings.method)) {
    warn("nothing gives light, so the picture is black; add rw.environment{ color = 1 }, or use rw.studio");
  } else if (const auto advice = tracing_ ? method_advice(shot(), settings) : std::nullopt) {
    warn(*advice);
  }
}

Set::~Set() = default;

Shot Set::shot() {
  return {*tracing_, compile_view(*scene_.camera, settings_.size, compiled_.world), scene_.backdrop,
          scene_.ambient};
}

Film Set::shoot(const ProgressSink& progress) {
  if (draw_list_) return rasterise(*draw_list_, settings_, progress);
  const Shot seen = shot();
  if (!uses_patches(settings_)) return expose(seen, *make_method(seen, settings_), settings_, progress);
  const RadiositySolution& solution = radiosity(part_of(progress, 0, 0.4));
  return expose(seen, *make_radiosity_viewer(seen, settings_, solution), settings_,
                part_of(progress, 0.4, 1));
}

/// Guides are noisy where chance decides which surface they are taken from.
bool Set::has_clean_guides() const {
  return scene_.camera->aperture == 0 &&
         std::ranges::none_of(compiled_.world.materials, &MaterialValues::uses_alpha);
}

Mesh Set::lit_patches() {
  return radiosity_mesh(*tracing_, settings_, radiosity());
}

const RadiositySolution& Set::radiosity(const ProgressSink& progress) {
  if (!radiosity_) radiosity_ = std::make_unique<RadiositySolution>(*tracing_, settings_, progress);
  return *radiosity_;
}

}  // namespace raywright
