#include "raywright/render.h"

#include <cstring>

#include "base/file.h"
#include "base/parallel.h"
#include "bind/cpp/inside.h"
#include "job/finish.h"
#include "job/frame_renderer.h"
#include "job/input.h"
#include "scene/camera_path.h"

namespace rw {

struct Picture::Data {
  core::Picture picture;
  core::Finish finish;
};

namespace {

constexpr double kHuge = 1e30;

/// The public enumerations stand in the order of the library's own.
template <auto CoreLast, auto Last>
auto to_core(std::string_view name, decltype(Last) value) {
  static_assert(static_cast<int>(CoreLast) == static_cast<int>(Last));
  check_range(name, static_cast<int>(value), 0, static_cast<int>(Last));
  return static_cast<decltype(CoreLast)>(value);
}

core::Color to_core(std::string_view name, Color color) {
  for (const float channel : {color.r, color.g, color.b}) check_range(name, channel, 0, 1);
  return {color.r, color.g, color.b};
}

core::Background to_core(const std::variant<Background, Color>& background) {
  using Kind = core::Background::Kind;
  if (const auto* color = std::get_if<Color>(&background))
    return {Kind::kColor, to_core("background", *color)};
  return {
      to_core<Kind::kTransparent, Background::kTransparent>("background", std::get<Background>(background))};
}

core::Camera to_core(const Camera& camera, core::Axis up) {
  check_range("the camera's fov", camera.fov, 0.001, 179);
  core::Camera result{rw::to_core(camera.from), rw::to_core(camera.to), {}, camera.fov};
  const core::Vec3d ahead = result.to - result.from;
  if (!is_finite(normalize(ahead))) throw Error("the camera's from and to must be finite, and differ");
  result.up[static_cast<int>(up)] = 1;
  result.up = camera.up ? rw::to_core(*camera.up) : core::usable_up(ahead, result.up);
  if (!is_finite(core::camera_axes(result).x))
    throw Error("the camera's up must be finite, and not along its line of sight");
  return result;
}

void set_effort(const RenderOptions& options, core::Request& request) {
  check_range("samples", options.samples.value_or(1), 1, core::kMaxSamples);
  check_range("seconds", options.seconds.value_or(1), 0.001, core::kMaxSeconds);
  check_range("bounces", options.bounces.value_or(1), 0, core::kMaxBounces);
  request.quality = to_core<core::Quality::kFinal, Quality::kFinal>("quality", options.quality);
  request.samples = options.samples;
  request.seconds = options.seconds;
  request.bounces = options.bounces;
  request.raw = options.raw;
  request.seed = options.seed;
}

void set_studio(const RenderOptions& options, core::StudioOptions& studio) {
  check_range("zoom", options.zoom, core::kMinZoom, core::kMaxZoom);
  if (const auto* view = options.camera ? std::get_if<View>(&*options.camera) : nullptr) {
    for (const double angle : {view->azimuth, view->elevation}) check_range("a view", angle, -kHuge, kHuge);
    studio.view = {view->azimuth, view->elevation};
  }
  studio.zoom = options.zoom;
  if (options.up) studio.up = to_core<core::Axis::kZ, Axis::kZ>("up", *options.up);
  studio.material = options.material;
  if (options.color) studio.color = to_core("color", *options.color);
  studio.lighting = options.lighting;
  studio.ground = options.ground;
}

core::Request request_for(const Scene::Data::Source& source, const RenderOptions& options) {
  core::Request request{.input = source.file, .load = {.warn = source.warn}};
  if (const auto& size = options.size) {
    for (const int side : {size->width, size->height}) check_range("size", side, 1, core::kMaxSide);
    request.size = {size->width, size->height};
  }
  if (options.method)
    request.method = to_core<core::MethodKind::kWireframe, Method::kWireframe>("method", *options.method);
  request.pass = to_core<core::Pass::kDepth, Pass::kDepth>("pass", options.pass);
  check_range("exposure", options.exposure, -core::kMaxExposure, core::kMaxExposure);
  request.exposure = options.exposure;
  request.background = to_core(options.background);
  request.environment = options.environment;
  set_effort(options, request);
  set_studio(options, request.studio);
  return request;
}

template <typename Channel, typename Pixel>
std::vector<Channel> channels_of(const core::Image<Pixel>& image) {
  static_assert(sizeof(Pixel) == 4 * sizeof(Channel));
  std::vector<Channel> channels(4 * image.pixels.size());
  std::memcpy(channels.data(), image.pixels.data(), image.pixels.size() * sizeof(Pixel));
  return channels;
}

}  // namespace

Size Picture::size() const {
  return {data_->picture.subject.size.width, data_->picture.subject.size.height};
}

std::vector<uint8_t> Picture::srgb() const {
  const auto& [background, pass, as_is] = data_->finish;
  return channels_of<uint8_t>(core::finish_for_display(data_->picture, background, pass, as_is));
}

std::vector<float> Picture::linear() const {
  return channels_of<float>(core::finish_linear(data_->picture, data_->finish.background));
}

void Picture::save(const std::filesystem::path& file) const {
  with_public_errors([&] {
    const core::ImageFormat format = core::image_format_for(file);
    core::write_file(file, core::naming_file(file.string(), [&] {
                       data_->finish.check(data_->picture.subject.size, format);
                       return data_->finish.encode(data_->picture, format);
                     }));
  });
}

Picture render(const Scene& scene, const RenderOptions& options) {
  check_range("threads", options.threads, 0, core::kMaxThreads);
  const core::Request request = request_for(*scene.data().source, options);
  core::Scene still = scene.data().still;
  if (const auto* camera = options.camera ? std::get_if<Camera>(&*options.camera) : nullptr) {
    still.up = request.studio.up.value_or(still.up);
    still.camera = to_core(*camera, still.up);
  }
  const auto result = std::make_shared<Picture::Data>();
  const auto shoot = [&] {
    core::StudioOptions studio = core::studio_for(request);
    if (options.environment) {
      studio.environment =
          std::make_shared<const core::Image<core::Color>>(core::read_radiance_image(*options.environment));
    }
    core::FrameRenderer renderer(request, std::move(still), studio, core::ImageFormat::kPng,
                                 /*moving=*/false);
    *result = {renderer.render(0, options.progress), renderer.finish()};
  };
  // What each thread works with is not to be shared with another run of a caller's parallel loop.
  with_public_errors([&] { core::with_threads(options.threads, [&] { core::in_isolation(shoot); }); });
  return Picture(result);
}

bool has_denoiser() {
  return core::denoiser_available();
}

}  // namespace rw
