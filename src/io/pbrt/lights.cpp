#include "io/pbrt/lights.h"

#include "io/interchange/camera.h"
#include "io/interchange/materials.h"

namespace raywright::pbrt {
namespace {

using interchange::checked_light;

/// Of the half of the sky that is around the map's +z. pbrt takes that for twice as many pixels as it has.
double map_illuminance(const Image<Color>& map) {
  const auto [width, height] = map.size;
  double sum = 0;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const Vec2f place{(static_cast<float>(x) + 0.5F) / static_cast<float>(width),
                        (static_cast<float>(y) + 0.5F) / static_cast<float>(height)};
      sum += luminance(map.at(x, y)) * std::max(direction_in_map(SphereMapping::kEqualArea, place).z, 0.0F);
    }
  }
  return sum * 2 * std::numbers::pi / static_cast<double>(map.size.area());
}

struct LightMaker {
  const Parameters& own;
  const Transform& to_world;
  Values& values;
  Scene& scene;

  /// `measure` names a parameter that may set its strength, which is otherwise `own_measure`.
  Color strength(std::string_view color, std::string_view measure, double own_measure) const {
    const double wanted = own.number(measure, 0);
    const double scale = own.number("scale", 1) * (wanted > 0 && own_measure > 0 ? wanted / own_measure : 1);
    return checked_light(values.light(own, color) * static_cast<float>(std::min(scale, 1e30)));
  }

  Vec3d direction() const {
    const Vec3d way = to_world.vector(own.vector("to", {0, 0, 1}) - own.vector("from"));
    if (!is_finite(normalize(way))) throw Error("'from' and 'to' must differ");
    return way;
  }

  void point() const {
    scene.lights.emplace_back(
        PointLight{to_world.point(own.vector("from")), strength("I", "power", 4 * std::numbers::pi)});
  }

  void add_spot(double angle, double fade) const {
    const double solid_angle =
        std::numbers::pi * (2 - std::cos(radians(angle - fade)) - std::cos(radians(angle)));
    scene.lights.emplace_back(PointLight{to_world.point(own.vector("from")),
                                         strength("I", "power", solid_angle), direction(), angle,
                                         fade / angle});
  }
  void spot() const {
    const double angle = own.number("coneangle", 30, {kLeastPositive, 180, "an angle over 0 and up to 180"});
    add_spot(angle, std::clamp(own.number("conedeltaangle", 5), 0.0, angle));
  }

  void goniometric() const {
    point();
    values.importer().approximate(own, "by a point light");
  }
  void projection() const {
    add_spot(own.number("fov", 90, interchange::kFieldOfView) / 2, 0);
    values.importer().approximate(own, "by a white spot light");
  }

  void distant() const { scene.lights.emplace_back(Sun{direction(), strength("L", "illuminance", 1)}); }

  void infinite() const {
    if (own.find("mapname") != nullptr) refuse_version_3(own.place, "'mapname'");
    if (own.find("portal") != nullptr)
      values.importer().approximate(own.place, "a light's 'portal'", "by light from all around");
    const Parameter* file = own.find("filename");
    if (file == nullptr) return add(Room::plain(strength("L", "illuminance", std::numbers::pi)));
    const Shared<Image<Color>> image =
        file->place.naming([&] { return values.importer().radiance_image(file->word()); });
    if (image->size.width != image->size.height)
      file->fail(
          "must be a square of equal area; `imgtool makeequiarea` makes one of a panorama, as pbrt-v3 had "
          "them");
    const double illuminance = own.find("illuminance") != nullptr ? map_illuminance(*image) : 1;
    add(EnvironmentMap{image, strength("L", "illuminance", illuminance), 0, SphereMapping::kEqualArea,
                       interchange::axes_of(to_world)});
  }

  /// To what is there.
  void add(Environment added) const {
    if (std::holds_alternative<EnvironmentMap>(added) && std::holds_alternative<Room>(scene.environment))
      std::swap(added, scene.environment);
    const auto* even = std::get_if<Room>(&added);
    if (even == nullptr) return values.importer().warn(own.place, "a second environment map is left out");
    if (is_dark(added)) return;
    if (const auto* room = std::get_if<Room>(&scene.environment)) {
      scene.environment = Room::plain(room->horizon + even->horizon);
      return;
    }
    auto& map = std::get<EnvironmentMap>(scene.environment);
    Image<Color> sum = *map.image;
    for (Color& pixel : sum.pixels) pixel = pixel * map.scale + even->horizon;
    map.image = std::make_shared<const Image<Color>>(std::move(sum));
    map.scale = Color::all(1);
  }
};

struct LightType {
  std::string_view name;
  void (LightMaker::*add)() const;
};

constexpr auto kLightTypes = std::to_array<LightType>({{"point", &LightMaker::point},
                                                       {"spot", &LightMaker::spot},
                                                       {"distant", &LightMaker::distant},
                                                       {"infinite", &LightMaker::infinite},
                                                       {"goniometric", &LightMaker::goniometric},
                                                       {"projection", &LightMaker::projection}});

}  // namespace

void add_light(const Parameters& parameters, const Transform& to_world, Values& values, Scene& scene) {
  (LightMaker{parameters, to_world, values, scene}.*entry_for(parameters, kLightTypes).add)();
}

AreaLight make_area_light(const Parameters& parameters, Values& values) {
  if (parameters.type != "diffuse") parameters.refuse_type(std::array{std::string("diffuse")});
  AreaLight light{{checked_light(values.light(parameters, "L") * parameters.real("scale", 1))},
                  parameters.flag("twosided", false),
                  parameters.number("power", 0)};
  if (light.power <= 0) light.power.reset();
  const Parameter* file = parameters.find("filename");
  if (file == nullptr) return light;
  light.radiance.texture = values.image(*file, ImageTexture::Encoding::kSrgb);
  if (light.power) {
    const Image<Color> picture = radiance_of(light.radiance.texture->image->image());
    double sum = 0;
    for (const Color pixel : picture.pixels) sum += luminance(pixel);
    *light.power *= static_cast<double>(picture.size.area()) / sum;
  }
  return light;
}

}  // namespace raywright::pbrt
