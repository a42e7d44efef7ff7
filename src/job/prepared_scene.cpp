#include "job/prepared_scene.h"

#include "compile/tessellate.h"
#include "device/device_integrator.h"
#include "kernel/shapes/points.h"
#include "render/advice.h"
#include "render/decoupled/decoupled.h"
#include "render/integrators/radiosity/lit_mesh.h"
#include "render/integrators/radiosity/viewer.h"
#include "render/integrators/raster/rasterise.h"
#include "render/passes.h"
#include "render/scheduler.h"
#include "scene/sameness.h"

namespace raywright {
namespace {

bool is_black(const Environment& environment) {
  const auto* environment_map = std::get_if<EnvironmentMap>(&environment);
  if (environment_map == nullptr) return is_dark(environment);
  return std::ranges::all_of(environment_map->image->pixels,
                             [&](Color pixel) { return pixel * environment_map->scale == Color{}; });
}

bool is_unlit(const Scene& scene, const World& world, MethodKind integrator) {
  const auto shines = [](const SunLight& sun) { return sun.irradiance != Color{}; };
  const auto glows = [](const WorldMaterial& material) {
    return material.emits() || material.interior.emission != Color{};
  };
  return world.emitters.emitters.empty() && !(scene.medium && scene.medium->emission != Color{}) &&
         std::ranges::none_of(world.suns.lights, shines) && std::ranges::none_of(world.materials, glows) &&
         (scene.ambient == Color{} || !is_classic(integrator)) && is_black(scene.environment);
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
NodePtr meshes_for_patches(const Scene& scene, const Camera& camera) {
  constexpr size_t kMostTriangles = 8'000'000;
  const auto has_no_patches = [](const Placement& shape) {
    return shape.material != nullptr && !shape.material->has_matte_lobe();
  };
  NodePtr root = tessellate(
      scene.root,
      {.viewpoint = viewpoint_of(camera, {1280, 720}), .pixels = 0.6, .keeps_exact = has_no_patches});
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

Picture rasterise_pass(const DrawList& list, const RenderSettings& settings) {
  const Film film = rasterise(list, settings, {});
  Picture picture{Image<Rgba>(film.size), {}, settings.pass};
  std::ranges::transform(film.pixels, picture.subject.pixels.begin(), [](const FilmPixel& pixel) {
    return Rgba{pixel.subject / pixel.samples, pixel.subject_samples / pixel.samples};
  });
  return picture;
}

}  // namespace

PreparedScene::PreparedScene(Scene scene, const RenderSettings& settings, const WarningSink& warn,
                             std::optional<Series> series, Device* device)
    : settings_(settings), device_(device), series_(series) {
  change_to(std::move(scene), settings);
  if (!series_ && !draw_list_) scene_.root.reset();
  if (!warn || settings.pass != Pass::kPicture || settings.method == MethodKind::kWireframe) return;
  if (settings.decoupled && settings.decoupled->is_forced && !can_decouple(*context_))
    warn(has_no_effect("--decoupled on", "the scene has alpha, a fog, depth of field or motion blur"));
  if (is_unlit(scene_, (draw_list_ ? draw_list_->lights : compiled_).world, settings.method)) {
    warn("nothing gives light, so the picture is black; add rw.environment{ color = 1 }, or use rw.studio");
  } else if (const auto advice = tracing_ ? method_advice(*context_, settings) : std::nullopt) {
    warn(*advice);
  }
}

PreparedScene::~PreparedScene() = default;

void PreparedScene::change_to(Scene scene, const RenderSettings& settings) {
  if (device_ != nullptr) check_suits_device(settings.method);
  const bool device_is_ready =
      device_integrator_ && is_classic(settings.method) == is_classic(settings_.method);
  integrator_.reset();
  settings_ = settings;
  if (device_ != nullptr && !device_is_ready)
    device_integrator_ = make_device_integrator(*device_, settings_);

  if (scene.from_course && !is_classic(settings_.method)) light_with_ambient_sky(scene);
  const bool same_shapes = are_alike(scene.root, scene_.root);
  const bool same_light = scene.lights == scene_.lights && scene.environment == scene_.environment;
  scene_ = std::move(scene);
  if (is_raster(settings_.method)) {
    draw_list_ = std::make_unique<DrawList>(scene_, settings_);
    context_.reset();
    return;
  }
  const bool kept = same_shapes && relight(compiled_, scene_, viewpoint_of(*scene_.camera, settings_.size));
  if (!kept || !same_light) radiosity_.reset();
  if (!kept) compile_shapes();
  const bool has_glass = std::ranges::any_of(compiled_.world.materials, &MaterialValues::refracts);
  if (has_glass) settings_.bounces = settings.bounces_with_glass.value_or(settings.bounces);
  make_context();
  if (device_integrator_) device_integrator_->change_to(compiled_, scene_.ambient, kept && device_is_ready);
}

void PreparedScene::make_context() {
  tracing_.emplace(compiled_.world, settings_.patch_cap);
  View view = compile_view(*scene_.camera, settings_.size, compiled_.world);
  view.is_blurred = view.is_blurred && blurs_motion(settings_.method);
  if (view.is_blurred) settings_.samples_only_edges = false;
  context_.emplace(RenderContext{*tracing_, view, scene_.backdrop, scene_.ambient});
}

const RenderContext& PreparedScene::context_for_rays() {
  if (!context_) {
    compile_shapes();
    make_context();
  }
  return *context_;
}

void PreparedScene::compile_shapes() {
  const Viewpoint viewpoint = viewpoint_of(*scene_.camera, settings_.size);
  // A camera ray, a bounce or two, and their shadow rays. Adaptive sampling takes few of the samples that it
  // may.
  constexpr double kRaysPerSample = 4, kRaysPerSecond = 2e7;
  const double rays = settings_.seconds ? *settings_.seconds * kRaysPerSecond
                                        : static_cast<double>(settings_.size.area()) *
                                              (settings_.noise_target > 0 || settings_.samples_only_edges
                                                   ? settings_.samples / 4.0
                                                   : settings_.samples) *
                                              kRaysPerSample;
  // A series may go on with other settings.
  const CompileOptions options{
      .dices_ahead = device_integrator_ != nullptr, .rays = rays, .filters = series_ || !settings_.raw};
  if (uses_patches(settings_)) {
    Scene meshes = scene_;
    meshes.root = meshes_for_patches(scene_, series_ ? series_->first_camera : *scene_.camera);
    compiled_ = compile(meshes, std::nullopt, {.instancing = false});
  } else if (series_ && series_->moves_shapes) {
    compiled_ = compile_moving(scene_, viewpoint, std::move(compiled_), options);
  } else {
    compiled_ = compile(scene_, viewpoint, options);
  }
}

Integrator& PreparedScene::integrator(const ProgressSink& progress) {
  if (device_integrator_) return *device_integrator_;
  if (!integrator_) {
    integrator_ = uses_patches(settings_) ? make_radiosity_viewer(*context_, settings_, radiosity(progress))
                                          : make_integrator(*context_, settings_);
  }
  return *integrator_;
}

double PreparedScene::share_of_integrator() const {
  return uses_patches(settings_) ? 0.4 : 0;
}

Film PreparedScene::render(const ProgressSink& progress) {
  if (draw_list_) return rasterise(*draw_list_, settings_, progress);
  const double share = share_of_integrator();
  return render_film(*context_, integrator(part_of(progress, 0, share)), settings_,
                     part_of(progress, share, 1));
}

std::vector<Picture> PreparedScene::render_passes(std::span<const Pass> passes, RenderSettings settings,
                                                  const Transform& to_model) {
  std::vector<Picture> pictures;
  Vec3d origin = compiled_.world.origin;
  if (draw_list_) {
    // A picture's list lacks the ground. One list serves all other passes.
    std::optional<DrawList> own;
    for (const Pass pass : passes) {
      settings.pass = pass;
      if (settings_.pass == Pass::kPicture && !own) own.emplace(scene_, settings);
      const DrawList& list = own ? *own : *draw_list_;
      origin = list.surfaces.origin;
      pictures.push_back(rasterise_pass(list, settings));
    }
  } else {
    settings.samples_only_edges = settings.samples_only_edges && !context_->view.is_blurred;
    pictures = device_integrator_ ? device_integrator_->trace_passes(context_->view, settings, passes)
                                  : trace_passes(*context_, settings, passes);
  }
  for (Picture& picture : pictures)
    finish_pass(picture, to_model * Transform::translation(origin), settings.cut_out);
  return pictures;
}

/// Guides are noisy where chance decides which surface they are taken from.
bool PreparedScene::has_clean_guides() const {
  const auto is_splats = [](const PlacedShape& shape) {
    const auto* const* run = std::get_if<const PointRun*>(&shape.primitive);
    return run != nullptr && !(*run)->gaussians.empty();
  };
  const Geometry& geometry = compiled_.world.geometry;
  return scene_.camera->aperture == 0 && !(context_ && context_->view.is_blurred) && !scene_.medium &&
         std::ranges::none_of(std::span(geometry.shapes, geometry.shape_count), is_splats) &&
         std::ranges::none_of(compiled_.world.materials, [](const WorldMaterial& material) {
           return material.uses_alpha || material.is(MaterialTrait::kBlend) ||
                  material.is(MaterialTrait::kDispersive);
         });
}

Mesh PreparedScene::lit_patches() {
  return radiosity_mesh(*tracing_, settings_, radiosity());
}

const RadiositySolution& PreparedScene::radiosity(const ProgressSink& progress) {
  if (!radiosity_) radiosity_ = std::make_unique<RadiositySolution>(*tracing_, settings_, progress);
  return *radiosity_;
}

}  // namespace raywright
