#include "io/pbrt/options.h"

#include "base/words.h"
#include "io/interchange/camera.h"

namespace raywright::pbrt {
namespace {

using interchange::FileCamera;
using interchange::FileFilm;

void check_type(const Parameters& own, const std::vector<std::string>& known) {
  if (std::ranges::count(known, own.type) == 0) own.refuse_type(known);
}

FileFilm read_film(const Parameters& own, Importer& importer) {
  FileFilm film{{own.integer("xresolution", 1280, 1, interchange::kMaxFilmSide),
                 own.integer("yresolution", 720, 1, interchange::kMaxFilmSide)}};
  const Parameter *window = own.find("cropwindow"), *pixels = own.find("pixelbounds");
  if (const Parameter* crop = window != nullptr ? window : pixels) {
    std::array<int, 4> edges{};
    for (size_t i = 0; i < edges.size(); ++i) {
      const double side = i < 2 ? film.size.width : film.size.height, edge = crop->exactly(4)[i];
      // pbrt multiplies in single precision.
      edges[i] = static_cast<int>(std::clamp<double>(
          crop == window ? std::ceil(static_cast<float>(edge) * static_cast<float>(side)) : edge, 0, side));
    }
    film = {film.size,
            std::min(edges[0], edges[1]),
            std::min(edges[2], edges[3]),
            {std::abs(edges[1] - edges[0]), std::abs(edges[3] - edges[2])}};
    if (film.crop.area() == 0) crop->fail("leaves no pixels");
  }
  if (const std::string sensor = own.word("sensor", "cie1931"); sensor != "cie1931")
    importer.approximate(own.place, "the sensor " + quote(sensor), "by the standard observer");
  if (const double white = own.number("whitebalance", 0); white != 0 && white != 6500)
    importer.approximate(own.place, "the film's 'whitebalance'", "by that for daylight");
  own.ignore({"filename", "diagonal", "savefp16", "maxcomponentvalue", "coordinatesystem", "nbuckets",
              "lambdamin", "lambdamax"});
  return film;
}

PixelFilter read_filter(const Parameters& own, Importer& importer) {
  using Kind = PixelFilter::Kind;
  const auto radius = [&](double fallback) {
    return (own.real("xradius", fallback, interchange::kFilterRadius) +
            own.real("yradius", fallback, interchange::kFilterRadius)) /
           2;
  };
  if (own.type == "box") return {Kind::kBox, radius(0.5)};
  if (own.type == "triangle") return {Kind::kTent, radius(2)};
  if (own.type == "gaussian")
    return {Kind::kGaussian, radius(1.5), own.real("sigma", 0.5, interchange::kFilterRadius)};
  check_type(own, {"box", "triangle", "gaussian", "mitchell", "sinc"});
  const PixelFilter tent{Kind::kTent, own.type == "mitchell" ? radius(2) / 2 : 1};
  importer.approximate(own, "by a tent");
  return tent;
}

FileCamera read_camera(const Parameters& own, const FileFilm& film, Importer& importer) {
  check_type(own, {"perspective", "orthographic", "realistic", "spherical"});
  FileCamera camera{.is_orthographic = own.type == "orthographic"};
  const double scale =
      camera.is_orthographic ? 1 : std::tan(radians(own.number("fov", 90, interchange::kFieldOfView)) / 2);
  camera.extent = 2 * scale;
  if (const double aspect = own.number("frameaspectratio", film.size.aspect(), {1e-6, 1e6});
      aspect != film.size.aspect()) {
    camera.aspect = aspect;
    camera.span = aspect > 1 ? Camera::Span::kHeight : Camera::Span::kWidth;
  }
  if (const Parameter* window = own.find("screenwindow")) {
    const std::span<const double> edges = window->exactly(4);
    if (!(edges[0] < edges[1] && edges[2] < edges[3]))
      window->fail("must be left, right, bottom and top, in rising pairs");
    camera.span = Camera::Span::kHeight;
    camera.extent = (edges[3] - edges[2]) * scale;
    camera.center = Vec2d{edges[0] + edges[1], edges[2] + edges[3]} * (scale / 2);
    camera.aspect = (edges[1] - edges[0]) / (edges[3] - edges[2]);
  }
  camera.lens_radius = own.number("lensradius", 0, kZeroOrMore);
  camera.focus = own.number("focaldistance", 1e6, {1e-9, kMaxCoordinate, "a positive number"});
  if (own.type == "realistic") {
    // A normal lens is as long as the film's diagonal.
    camera.span = Camera::Span::kDiagonal;
    camera.extent = 1;
    camera.lens_radius = own.number("aperturediameter", 1, kZeroOrMore) / 2000;
    camera.focus = own.number("focusdistance", 10, {1e-9, kMaxCoordinate, "a positive number"});
  }
  if (own.type == "realistic" || own.type == "spherical") importer.approximate(own, "by a perspective one");
  return camera;
}

}  // namespace

Options::Options(Importer& importer, const Place& start) : importer_(importer) {
  const auto set_default = [&](Parameters& own, const char* family, const char* type) {
    own.family = family;
    own.type = type;
    own.place = start;
  };
  set_default(camera_, "camera", "perspective");
  set_default(film_, "film", "rgb");
  set_default(filter_, "filter", "gaussian");
  set_default(sampler_, "sampler", "zsobol");
  set_default(integrator_, "integrator", "volpath");
}

void Options::set(std::string_view directive, const Parameters& parameters) {
  if (directive == "Accelerator") return;
  Parameters& own = directive == "Camera"        ? camera_
                    : directive == "Film"        ? film_
                    : directive == "PixelFilter" ? filter_
                    : directive == "Sampler"     ? sampler_
                                                 : integrator_;
  own.family = std::exchange(own, parameters).family;
  if (&own == &film_ && own.type == "image") refuse_version_3(own.place, own.title());
  if (&own != &camera_) return;
  shutter_ = {own.number("shutteropen", 0), own.number("shutterclose", 1)};
  std::ranges::sort(shutter_);
}

std::vector<Transform> Options::while_open(const TransformPair& transforms) const {
  if (transforms[0] == transforms[1]) return {transforms[0]};
  // It stands still before the first time and after the second.
  const int steps = shutter_[0] >= times_[0] && shutter_[1] <= times_[1] ? 1 : 32;
  std::vector<Transform> keys;
  for (int i = 0; i <= steps; ++i) {
    const double time = mix(shutter_[0], shutter_[1], 1.0 * i / steps);
    const double share = time <= times_[0]   ? 0
                         : time >= times_[1] ? 1
                                             : (time - times_[0]) / (times_[1] - times_[0]);
    keys.push_back(between(transforms[0], transforms[1], share));
  }
  return keys;
}

bool Options::has_media() const {
  return std::ranges::none_of(
      std::array{"path", "simplepath", "sppm", "lightpath", "randomwalk", "ambientocclusion"},
      [&](const char* type) { return integrator_.type == type; });
}

void Options::apply_to(Scene& scene) const {
  check_type(film_, {"rgb", "gbuffer", "spectral"});
  const FileFilm film = read_film(film_, importer_);
  FileCamera camera = read_camera(camera_, film, importer_);
  const std::vector<Transform> poses = while_open(camera_to_world_);
  camera.to_world = poses.front();
  camera.to_world_later = poses.back();
  interchange::set_camera(camera, film, camera_.place, importer_, scene);

  constexpr int kMostSide = 4096;
  const int samples =
      sampler_.type == "stratified"
          ? sampler_.integer("xsamples", 4, 1, kMostSide) * sampler_.integer("ysamples", 4, 1, kMostSide)
          : sampler_.integer("pixelsamples", sampler_.type == "independent" ? 4 : 16, 1,
                             interchange::kMaxFileSamples);
  // The integrators that sample in their own ways leave the sampler at next to nothing.
  const bool counts_samples = integrator_.type != "sppm" && integrator_.type != "mlt";
  scene.wishes = {
      counts_samples ? std::optional(samples) : std::nullopt,
      std::min(integrator_.integer("maxdepth", 5, 0, INT32_MAX), interchange::kMaxFileBounces),
      read_filter(filter_, importer_),
      static_cast<float>(std::min((shutter_[1] - shutter_[0]) * film_.number("iso", 100, kZeroOrMore) / 100,
                                  kMaxCoordinate))};
  sampler_.ignore({"seed", "jitter", "randomization", "pixelsamples"});
  integrator_.ignore({"lightsampler", "regularize", "samplelights", "samplebsdf", "radius",
                      "photonsperiteration", "seed", "bootstrapsamples", "chains", "mutationsperpixel",
                      "largestepprobability", "sigma", "visualizestrategies", "visualizeweights", "cossample",
                      "maxdistance"});
  for (const Parameters* own : {&camera_, &film_, &filter_, &sampler_, &integrator_})
    importer_.report_unread(*own);
}

}  // namespace raywright::pbrt
