#include "io/pbrt/media.h"

#include <fmt/core.h>

#include "io/interchange/materials.h"
#include "io/interchange/measured.h"
#include "io/volume.h"
#include "texture/noise.h"

namespace raywright::pbrt {
namespace {

using interchange::checked_light;

struct MediumMaker {
  const Parameters& own;
  const Values& values;

  Medium coefficients(Color absorption, Color scattering) const {
    const float scale = own.real("scale", 1, kZeroOrMore);
    return {.absorption = checked_light(absorption * scale),
            .scattering = checked_light(scattering * scale),
            .anisotropy = std::clamp(own.real("g", 0), -0.99F, 0.99F),
            .is_unbounded = true,
            .counts_bounces = true};
  }
  Medium coefficients() const {
    return coefficients(values.color(own, "sigma_a", Color::all(1)),
                        values.color(own, "sigma_s", Color::all(1)));
  }

  Voxel size() const {
    return {own.integer("nx", 1, 1, INT32_MAX), own.integer("ny", 1, 1, INT32_MAX),
            own.integer("nz", 1, 1, INT32_MAX)};
  }

  Bounds3d box() const {
    Bounds3d corners;
    corners.extend(own.vector("p0"));
    corners.extend(own.vector("p1", Vec3d::all(1)));
    if (!(min_component(corners.size()) > 1 / kMaxCoordinate))
      throw Error("'p0' and 'p1' must differ on every axis");
    return corners;
  }

  /// Empty if it is missing.
  std::span<const double> voxels(std::string_view name, int channels) const {
    const std::span<const double> all = own.list(name);
    const auto [x, y, z] = size();
    if (const double wanted = 1.0 * x * y * z * channels;
        !all.empty() && static_cast<double>(all.size()) != wanted)
      own.need(name).fail(fmt::format("has {} numbers, but a grid of {} by {} by {} needs {:.0f}", all.size(),
                                      x, y, z, wanted));
    return all;
  }

  Volume volume(int channels, bool clamps, const std::function<double(size_t)>& value_at) const {
    return Volume::filling(
        make_dense_grid(size(), channels, clamps, [&](size_t i) { return static_cast<float>(value_at(i)); }),
        box());
  }
  /// It has no grid if that is missing.
  Volume volume(std::string_view name, int channels) const {
    const std::span<const double> all = voxels(name, channels);
    return all.empty() ? Volume{} : volume(channels, false, [&](size_t i) { return all[i]; });
  }

  /// From temperatures to the colours of black bodies.
  Volume glow_of(const Volume& temperatures) const {
    constexpr double kStep = 20, kColdest = 100, kHottest = 40'000;
    const double offset = own.number("temperatureoffset", own.number("temperaturecutoff", 0));
    const double scale = own.number("temperaturescale", 1);
    if (!temperatures.grid) return {};
    std::vector<std::optional<Color>> known(static_cast<size_t>(kHottest / kStep) + 2);
    const auto color_at = [&](size_t step) {
      if (!known[step])
        known[step] =
            interchange::light_color(interchange::unit_blackbody(static_cast<double>(step) * kStep));
      return *known[step] * interchange::kLuminousWidth;
    };
    return {recolored(*temperatures.grid,
                      [&](float value) {
                        const double place = std::min((value - offset) * scale, kHottest) / kStep;
                        if (place * kStep <= kColdest) return Color{};
                        const auto step = static_cast<size_t>(place);
                        return mix(color_at(step), color_at(step + 1),
                                   static_cast<float>(place - std::floor(place)));
                      }),
            temperatures.to_grid};
  }

  MediumPtr homogeneous() const {
    Medium medium = coefficients();
    if (const Parameter* name = own.find("preset")) {
      const interchange::MeasuredMedium& preset = interchange::medium_named(name->word());
      medium = coefficients(preset.absorption, preset.scattering);
    }
    medium.emission = checked_light(values.light(own, "Le", {}) * own.real("Lescale", 1));
    return std::make_shared<Medium>(medium);
  }

  MediumPtr uniform_grid() const {
    if (own.need("density").numbers.empty()) own.need("density").fail("must have some numbers");
    Medium medium = coefficients();
    Volume glow = glow_of(volume("temperature", 1));
    medium.emission = checked_light(values.light(own, "Le", Color::all(glow.grid ? 1 : 0)));
    const Volume scales = volume("Lescale", 1);
    if (glow.grid && scales.grid)
      values.importer().approximate(own.place, "'Lescale' beside 'temperature'", "by ones");
    // Even a plain glow fades towards the edges.
    if (!glow.grid)
      glow = scales.grid
                 ? scales
                 : Volume::filling(make_dense_grid({1, 1, 1}, 1, false, [](size_t) { return 1.0F; }), box());
    return with_volumes(medium, volume("density", 1), {}, glow);
  }

  MediumPtr rgb_grid() const {
    const std::span<const double> absorption = voxels("sigma_a", 3), scattering = voxels("sigma_s", 3);
    if (absorption.empty() && scattering.empty()) throw Error("it needs 'sigma_a' or 'sigma_s'");
    const auto scattered = [&](size_t i) { return scattering.empty() ? 1 : scattering[i]; };
    const auto total = [&](size_t i) { return (absorption.empty() ? 1 : absorption[i]) + scattered(i); };
    Medium medium = coefficients(Color::all(1), {});
    const Volume glow = volume("Le", 3);
    // Unlike a light's, this is not scaled to a luminance of 1.
    medium.emission =
        checked_light(Color::all(own.real("Lescale", 1) * (glow.grid ? interchange::kLuminousWidth : 0)));
    // Where there is nothing, the albedo of what is near must not be dragged down.
    double all_scattered = 0, all = 0;
    for (size_t i = 0; i < std::max(absorption.size(), scattering.size()); ++i) {
      all_scattered += scattered(i);
      all += total(i);
    }
    const auto albedo = [&](size_t i) {
      return total(i) > 0 ? scattered(i) / total(i) : all > 0 ? all_scattered / all : 0;
    };
    return with_volumes(medium, volume(3, false, total),
                        volume(3, true, [&](size_t i) { return std::clamp(albedo(i), 0.0, 1.0); }), glow);
  }

  MediumPtr nanovdb() const {
    const ModelFile file = values.importer().open(values.importer().find(own.need("filename").word()));
    const Volume density = decode_volume(file.bytes, own.word("gridname", "density"), file.name());
    const Volume glow = glow_of(naming_file(
        file.name(), [&] { return decode_nanovdb(file.bytes, own.word("temperaturename", "temperature")); }));
    Medium medium = coefficients();
    medium.emission = checked_light(Color::all(own.real("Lescale", 1) * (glow.grid ? 1.0F : 0.0F)));
    return with_volumes(medium, density, {}, glow);
  }

  MediumPtr cloud() const {
    constexpr int kSide = 64, kOctaves = 4;
    const Bounds3d corners = box();
    const float density = own.real("density", 1), frequency = own.real("frequency", 5, {0, 1e6});
    const auto value_at = [&](size_t i) {
      const auto share = [&](size_t step) { return (static_cast<double>(i / step % kSide) + 0.5) / kSide; };
      const Vec3f point = to_float(
          corners.lower + corners.size() * Vec3d{share(1), share(kSide), share(size_t{kSide} * kSide)});
      float sum = 0;
      for (int octave = 0; octave < kOctaves; ++octave)
        sum += std::ldexp(gradient_noise(point * std::ldexp(frequency, octave), octave), -1 - octave);
      return std::min(
          std::clamp((1 - point.y) * 4.5F * density * sum, 0.0F, 1.0F) + 2 * std::max(0.5F - point.y, 0.0F),
          1.0F);
    };
    const Medium medium = coefficients();
    values.importer().approximate(own, "by our own noise");
    return with_volumes(
        medium, Volume::filling(make_dense_grid(Voxel::all(kSide), 1, true, value_at), corners), {}, {});
  }
};

struct MediumType {
  std::string_view name;
  MediumPtr (MediumMaker::*make)() const;
};

constexpr auto kMediumTypes = std::to_array<MediumType>({{"homogeneous", &MediumMaker::homogeneous},
                                                         {"uniformgrid", &MediumMaker::uniform_grid},
                                                         {"rgbgrid", &MediumMaker::rgb_grid},
                                                         {"nanovdb", &MediumMaker::nanovdb},
                                                         {"cloud", &MediumMaker::cloud}});

}  // namespace

MediumPtr make_medium(const Parameters& parameters, const Transform& to_world, const Values& values) {
  if (parameters.type == "heterogeneous") refuse_version_3(parameters.place, parameters.title());
  const MediumPtr medium = (MediumMaker{parameters, values}.*entry_for(parameters, kMediumTypes).make)();
  if (medium->grids != nullptr && !is_finite(to_world.inverse().origin))
    throw Error("its transform flattens space");
  return transformed(medium, to_world);
}

}  // namespace raywright::pbrt
