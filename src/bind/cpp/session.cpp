#include "bind/cpp/session.h"

#include "job/resources.h"
#include "scene/camera_path.h"

namespace rw {
namespace {

core::Literal literal_of(Color color) {
  return core::Literal::numbers({color.r, color.g, color.b});
}

core::Camera camera_for(const Camera& camera, core::Axis up) {
  check_range("the camera's fov", camera.fov, 0.001, 179);
  core::Camera result{to_core(camera.from), to_core(camera.to), {}, camera.fov};
  const core::Vec3d ahead = result.to - result.from;
  if (!is_finite(normalize(ahead))) throw Error("the camera's from and to must be finite, and differ");
  result.up[static_cast<int>(up)] = 1;
  result.up = camera.up ? to_core(*camera.up) : core::usable_up(ahead, result.up);
  if (!is_finite(core::camera_axes(result).x))
    throw Error("the camera's up must be finite, and not along its line of sight");
  return result;
}

}  // namespace

core::Request request_for(const Scene& scene, const RenderOptions& options) {
  const Scene::Data::Source& source = *scene.data().source;
  core::Request request{
      .input = source.file, .environment = options.environment, .load = {.warn = source.warn}};
  const OptionSetter set(request);
  if (const auto& size = options.size)
    set("size", "size",
        core::Literal::numbers({static_cast<double>(size->width), static_cast<double>(size->height)}));
  set("method", "method", options.method);
  set("pass", "pass", std::vector{options.pass});
  set("pass", "more_passes", options.more_passes);
  set("quality", "quality", options.quality);
  set("spp", "samples", options.samples);
  set("time", "seconds", options.seconds);
  set("bounces", "bounces", options.bounces);
  set("raw", "raw", options.raw);
  set("seed", "seed", options.seed);
  if (const auto* view = options.camera ? std::get_if<View>(&*options.camera) : nullptr)
    set("view", "view", *view);
  set("zoom", "zoom", options.zoom);
  set("up", "up", options.up);
  set("material", "material", options.material);
  if (options.color) set("color", "color", literal_of(*options.color));
  set("lighting", "lighting", options.lighting);
  set("ground", "ground", options.ground);
  if (const auto* color = std::get_if<Color>(&options.background)) {
    set("background", "background", literal_of(*color));
  } else if (const Background kind = std::get<Background>(options.background); kind != Background::kDefault) {
    set("background", "background", static_cast<Background>(static_cast<int>(kind) - 1));
  }
  set("exposure", "exposure", options.exposure);
  set("device", "device", options.device);
  set("part", "parts", options.parts);
  set("finish", "finish", options.finish);
  set("roughness", "roughness", options.roughness);
  set("layers", "layers", options.layers);
  set("edges", "edges", options.edges);
  set("section", "section", options.section);
  set("views", "views", options.views);
  set("ortho", "orthographic", options.orthographic);
  set("fov", "fov", options.fov);
  set("aperture", "aperture", options.aperture);
  set("sun", "sun", options.sun);
  set("environment-rotate", "environment_rotation", options.environment_rotation);
  set("floor", "floor", options.floor);
  if (const auto* camera = options.camera ? std::get_if<Camera>(&*options.camera) : nullptr)
    request.studio.camera = camera_for(*camera, request.studio.up.value_or(scene.data().still.up));
  return request;
}

void with_session(const core::Request& request, core::Scene scene, core::Session::Kind kind,
                  const RenderOptions& options, const std::function<void(core::Session&)>& use) {
  check_range("threads", options.threads, 0, core::kMaxThreads);
  with_public_errors([&] {
    core::with_resources(request, options.threads, [&] {
      core::Session session(request, std::move(scene), kind);
      use(session);
    });
  });
}

Picture render_frame(core::Session& session, int frame, const core::ProgressSink& progress) {
  const auto run = std::make_shared<core::Layers>(core::render_layers(session, frame, progress));
  return Picture(std::make_shared<Picture::Data>(Picture::Data{run, run->pictures.front()}));
}

}  // namespace rw
