// Mitsuba's scenes: the sensor and the integrator, and what holds the rest together.
#include "io/interchange/camera.h"
#include "io/mitsuba/emitters.h"
#include "io/mitsuba/shapes.h"

namespace raywright::mitsuba {
namespace {

using interchange::FileCamera;
using interchange::FileFilm;

PixelFilter read_filter(const Plugin& own, Importer& importer) {
  using Kind = PixelFilter::Kind;
  if (own.type == "box") return {Kind::kBox, own.real("radius", 0.5, interchange::kFilterRadius)};
  if (own.type == "tent") return {Kind::kTent, own.real("radius", 1, interchange::kFilterRadius)};
  if (own.type == "gaussian") {
    const float sigma = own.real("stddev", 0.5, interchange::kFilterRadius);
    return {Kind::kGaussian, 4 * sigma, sigma};
  }
  const std::vector<std::string> known{"box", "tent", "gaussian", "mitchell", "catmullrom", "lanczos"};
  if (std::ranges::count(known, own.type) == 0) own.refuse_type(known);
  importer.approximate(own, "by a tent");
  return {};
}

FileFilm read_film(const Plugin& own, Document& document, RenderWishes& wishes) {
  const Size size{own.integer("width", 768, 1, interchange::kMaxFilmSide),
                  own.integer("height", 576, 1, interchange::kMaxFilmSide)};
  const int left = own.integer("crop_offset_x", 0, 0, size.width - 1),
            top = own.integer("crop_offset_y", 0, 0, size.height - 1);
  if (const Plugin* filter = document.child(own, "rfilter"))
    wishes.filter = document.within(*filter, [&] { return read_filter(*filter, document.importer()); });
  if (own.type == "ldrfilm") wishes.exposure = std::exp2(own.real("exposure", 0, {-64, 64}));
  own.ignore({"file_format", "pixel_format", "component_format", "sample_border", "compensate", "banner",
              "gamma", "tonemap_method", "high_quality_edges", "attach_log", "key", "burn", "channel_names"});
  return {size,
          left,
          top,
          {own.integer("crop_width", size.width - left, 1, size.width - left),
           own.integer("crop_height", size.height - top, 1, size.height - top)}};
}

FileCamera read_lens(const Plugin& own, const FileFilm& film, Importer& importer) {
  using Span = Camera::Span;
  FileCamera camera{.is_orthographic = own.type == "orthographic" || own.type == "telecentric",
                    .span = Span::kWidth};
  camera.near = own.number("near_clip", 0.01, kZeroOrMore);
  camera.far = own.number("far_clip", 1e4, kPositiveNumber);
  if (camera.far <= camera.near) throw Error("'far_clip' must be more than 'near_clip'");
  camera.focus = std::max(own.number("focus_distance", camera.far, kZeroOrMore), 1e-9);
  if (own.type == "thinlens" || own.type == "telecentric")
    camera.lens_radius = own.number("aperture_radius", 0, kZeroOrMore);
  if (camera.is_orthographic) return camera;
  constexpr std::array kSpans{Span::kWidth, Span::kHeight, Span::kDiagonal, Span::kShorterSide,
                              Span::kLongerSide};
  camera.span = kSpans[own.choice("fov_axis", {"x", "y", "diagonal", "smaller", "larger"})];
  if (const Parameter* fov = own.find("fov")) {
    camera.extent = 2 * std::tan(radians(fov->number(interchange::kFieldOfView)) / 2);
  } else {
    const std::string text = own.word("focal_length", "50mm");
    const std::vector<double> length = interchange::numbers_in(text.substr(0, text.find('m')));
    if (length.size() != 1 || length[0] <= 0) own.need("focal_length").fail("must be a length, as in '50mm'");
    camera.span = Span::kDiagonal;
    camera.extent = std::hypot(36, 24) / length[0];
  }
  const Camera plain = spanning_height({.height = camera.extent, .span = camera.span}, film.size.aspect());
  camera.center = Vec2d{own.number("principal_point_offset_x", 0) * film.size.aspect(),
                        -own.number("principal_point_offset_y", 0)} *
                  view_height(plain);
  const std::vector<std::string> known{"perspective",     "thinlens",          "orthographic",
                                       "spherical",       "perspective_rdist", "radiancemeter",
                                       "irradiancemeter", "fluencemeter",      "distant"};
  if (std::ranges::count(known, own.type) == 0) own.refuse_type(known);
  if (own.type != "perspective" && own.type != "thinlens") importer.approximate(own, "by a perspective one");
  return camera;
}

std::array<double, 2> shutter_of(const Plugin* sensor) {
  return sensor != nullptr ? std::array{sensor->number("shutter_open", 0), sensor->number("shutter_close", 0)}
                           : std::array{0.0, 0.0};
}

void read_sensor(const Plugin& own, Document& document, Scene& scene) {
  scene.wishes.filter = PixelFilter{PixelFilter::Kind::kGaussian, 2, 0.5F};
  FileFilm film{{768, 576}};
  if (const Plugin* plugin = document.child(own, "film"))
    film = document.within(*plugin, [&] { return read_film(*plugin, document, scene.wishes); });
  if (const Plugin* sampler = document.child(own, "sampler");
      sampler != nullptr && sampler->find("sample_count") != nullptr)
    scene.wishes.samples = sampler->integer("sample_count", 1, 1, interchange::kMaxFileSamples);
  FileCamera camera = read_lens(own, film, document.importer());
  const auto [open, close] = shutter_of(&own);
  // Its own +x points left.
  camera.to_world = own.transform("to_world", open) * Transform::scaling({-1, 1, 1});
  camera.to_world_later = own.transform("to_world", std::max(open, close)) * Transform::scaling({-1, 1, 1});
  interchange::set_camera(camera, film, own.place, document.importer(), scene);
}

/// Of those that hold others, the innermost. Null if there is none.
const Plugin* light_integrator(const Document& document) {
  const Plugin* own = document.child(document.scene(), "integrator");
  for (size_t depth = 0; own != nullptr && depth < interchange::kMaxNesting; ++depth) {
    const Plugin* inner = document.child(*own, "integrator");
    if (inner == nullptr) break;
    own = inner;
  }
  return own;
}

bool heeds_media(const Plugin* integrator) {
  if (integrator == nullptr) return false;
  const std::string& type = integrator->type;
  return type.find("vol") != std::string::npos ||
         (integrator->is_old && type != "path" && type != "direct" && type != "ao" && !type.ends_with("ppm"));
}

void read_integrator(const Plugin& own, Importer& importer, Scene& scene) {
  const int depth = own.type.starts_with("direct") ? 2 : own.integer("max_depth", -1, -1, INT32_MAX);
  if (depth >= 0) scene.wishes.bounces = std::clamp(depth - 1, 0, interchange::kMaxFileBounces);
  if (!own.flag("hide_emitters", false)) return;
  scene.backdrop = Backdrop{};
  importer.approximate(own.place, "'hide_emitters'", "by hiding the environment alone");
}

}  // namespace
}  // namespace raywright::mitsuba

raywright::Scene raywright::read_mitsuba(ModelFile file) {
  using namespace mitsuba;
  Importer importer(file);
  Document document(std::move(file.bytes), importer);
  const Plugin& root = document.scene();
  const Plugin *sensor = document.child(root, "sensor"), *integrator = light_integrator(document);
  Values values(document);
  MediumList media(values, heeds_media(integrator));
  Scene scene{.root = Shapes(values, media, shutter_of(sensor)).read(root)};
  for (const Plugin* emitter : document.children(root, "emitter")) add_emitter(*emitter, values, scene);
  if (integrator != nullptr) read_integrator(*integrator, importer, scene);
  importer.finish_files();
  // A file of shapes alone is a model.
  scene.wants_studio = sensor == nullptr;
  if (sensor == nullptr && scene.root->children.empty())
    root.place.fail("the file has no sensor and no shapes");
  if (sensor != nullptr) {
    scene.ray_offset = 1500 * 0x1p-24F;  // its RayEpsilon
    scene.medium = document.within(*sensor, [&] {
      read_sensor(*sensor, document, scene);
      return media.of(document.child(*sensor, "medium"));
    });
  }
  return scene;
}
