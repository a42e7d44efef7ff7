#include "io/mitsuba/emitters.h"

#include "io/interchange/camera.h"
#include "io/interchange/materials.h"

namespace raywright::mitsuba {
namespace {

using interchange::checked_light;

/// Towards the sun, with z up and y to the north, from the place and the time (Cooper 1969).
Vec3d sun_by_clock(const Plugin& own) {
  const double day = 30.44 * (own.number("month", 7) - 1) + own.number("day", 10);
  const double hours = own.number("hour", 15) + own.number("minute", 0) / 60 - own.number("timezone", 9);
  const double angle = radians(15 * (hours - 12) + own.number("longitude", 139.6917));
  const double latitude = radians(own.number("latitude", 35.6894));
  const double declination = radians(23.45) * std::sin(radians(360 * (284 + day) / 365));
  const double outwards = std::cos(declination) * std::cos(angle), polar = std::sin(declination);
  return {-std::cos(declination) * std::sin(angle),
          polar * std::cos(latitude) - outwards * std::sin(latitude),
          polar * std::sin(latitude) + outwards * std::cos(latitude)};
}

struct EmitterMaker {
  const Plugin& own;
  Values& values;
  Scene& scene;
  Transform to_world = own.transform("to_world");

  Color light(std::string_view name) const {
    return checked_light(values.color(own, name, Color::all(1), Values::Use::kLight));
  }
  Vec3d direction(Vec3d way) const {
    if (!is_finite(normalize(way))) throw Error(own.title() + " has no direction");
    return normalize(way);
  }
  void set_environment(Environment environment) const {
    if (!is_dark(scene.environment))
      return values.importer.warn(own.place, "a second environment is left out");
    scene.environment = std::move(environment);
  }

  void point() const {
    scene.lights.emplace_back(PointLight{own.vector("position", to_world.origin), light("intensity")});
  }

  void spot() const {
    const double angle =
        own.number("cutoff_angle", 20, {kLeastPositive, 180, "an angle over 0 and up to 180"});
    if (own.find("texture") != nullptr)
      values.importer.approximate(own.place, "a spot's 'texture'", "by white");
    scene.lights.emplace_back(
        PointLight{.position = to_world.origin,
                   .intensity = light("intensity"),
                   .direction = direction(to_world.z),
                   .angle = angle,
                   .softness = std::clamp(1 - own.number("beam_width", 0.75 * angle) / angle, 0.0, 1.0),
                   .fades_evenly = true});
  }

  void projector() const {
    const Color color = checked_light(values.color_texture(own, "irradiance", Color::all(1)).value *
                                      (kPi * own.real("scale", 1)));
    scene.lights.emplace_back(PointLight{to_world.origin, color, direction(to_world.z),
                                         own.number("fov", 40, interchange::kFieldOfView) / 2});
    values.importer.approximate(own, "by a plain spot light");
  }

  void directional() const {
    scene.lights.emplace_back(Sun{direction(own.vector("direction", to_world.z)), light("irradiance")});
  }
  void constant() const { set_environment(Room::plain(light("radiance"))); }

  void environment_map() const {
    const Parameter& file = own.need("filename");
    own.ignore({"mis_compensation", "gamma", "cache"});
    // Its middle is at +z.
    set_environment(
        EnvironmentMap{file.place.naming([&] { return values.importer.radiance_image(file.word()); }),
                       checked_light(Color::all(own.real("scale", 1))), 0,
                       own.is_old ? SphereMapping::kEquirectangular : SphereMapping::kPoleToPole,
                       interchange::axes_of(to_world * Transform::scaling({-1, 1, -1}))});
  }

  /// A sun that the air reddens, in a sky that pales towards the horizon. The numbers are of a clear day, in
  /// Mitsuba's units.
  void sun_and_sky() const {
    constexpr Color kSunInSpace{1.70F, 1.56F, 1.46F}, kAirDepth{0.088F, 0.165F, 0.335F};
    constexpr Color kZenith{0.03F, 0.054F, 0.108F}, kHorizon{0.092F, 0.137F, 0.198F};
    constexpr Size kSkySize{4, 64};
    // The north is at +x. Mitsuba 0.6 has it at -z, and y up.
    const Transform upright =
        to_world * Transform::rotation(own.is_old ? Vec3d{1, 0, 0} : Vec3d{0, 0, 1}, -90);
    const Vec3d towards = direction(own.vector("sun_direction", upright.vector(sun_by_clock(own))));
    const auto height = static_cast<float>(dot(towards, direction(upright.z)));
    const float scale = own.real("scale", 1);
    if (own.type != "sky" && height > 0) {
      const Color left =
          transmittance_of(kAirDepth * (own.real("turbidity", 3, {1, 100}) / 3 / (height + 0.01F)));
      const double angle =
          own.number("sun_aperture", 0.5358, {0, 90}) * own.number("sun_radius_scale", 1, {0, 100});
      scene.lights.emplace_back(Sun{-towards,
                                    checked_light(kSunInSpace * left * (scale * own.real("sun_scale", 1))),
                                    std::min(angle, 90.0)});
    }
    if (own.type != "sun") {
      Image<Color> sky(kSkySize);
      for (int y = 0; y < kSkySize.height / 2; ++y) {
        const float down = square(2 * (static_cast<float>(y) + 0.5F) / kSkySize.height);
        std::fill_n(&sky.at(0, y), kSkySize.width,
                    mix(kZenith, kHorizon, down) * safe_sqrt(std::min(2 * height, 1.0F)));
      }
      set_environment(
          EnvironmentMap{.image = std::make_shared<Image<Color>>(std::move(sky)),
                         .scale = checked_light(Color::all(scale * own.real("sky_scale", 1))),
                         .axes = interchange::axes_of(upright * Transform::rotation({1, 0, 0}, 90))});
    }
    values.importer.approximate(own, "by a sun and a plain blue sky");
  }
  static Color transmittance_of(Color depth) {
    return {std::exp(-depth.x), std::exp(-depth.y), std::exp(-depth.z)};
  }

  void other() const { values.importer.leave_out(own); }
};

struct EmitterType {
  std::string_view name;
  void (EmitterMaker::*add)() const;
};

constexpr auto kEmitterTypes = std::to_array<EmitterType>({{"point", &EmitterMaker::point},
                                                           {"spot", &EmitterMaker::spot},
                                                           {"directional", &EmitterMaker::directional},
                                                           {"constant", &EmitterMaker::constant},
                                                           {"envmap", &EmitterMaker::environment_map},
                                                           {"projector", &EmitterMaker::projector},
                                                           {"sunsky", &EmitterMaker::sun_and_sky},
                                                           {"timed_sunsky", &EmitterMaker::sun_and_sky},
                                                           {"sun", &EmitterMaker::sun_and_sky},
                                                           {"sky", &EmitterMaker::sun_and_sky},
                                                           {"collimated", &EmitterMaker::other}});

}  // namespace

void add_emitter(const Plugin& plugin, Values& values, Scene& scene) {
  // A shape refers to it.
  if (plugin.type == "area") return;
  values.document.within(plugin, [&] {
    (EmitterMaker{plugin, values, scene}.*entry_for(plugin, kEmitterTypes).add)();
    plugin.ignore({"sampling_weight"});
    return values.document.child(plugin, "medium");
  });
}

}  // namespace raywright::mitsuba
