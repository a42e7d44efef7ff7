#include "io/mitsuba/media.h"

#include "io/interchange/materials.h"
#include "io/interchange/measured.h"
#include "io/volume.h"

namespace raywright::mitsuba {

using interchange::checked_light;

MediumPtr MediumList::of(const Plugin* plugin) {
  if (plugin == nullptr) return nullptr;
  if (plugin->family != "medium") plugin->place.fail(plugin->title() + " is no medium");
  if (is_heeded_) return values_.document.once(known_, *plugin, [&] { return make(*plugin); });
  values_.importer.warn(plugin->place,
                        "media are left out, as the file's integrator does; 'volpath' shows them");
  return nullptr;
}

MediumList::Field MediumList::field(const Plugin& owner, std::string_view name, float fallback) {
  const Parameter* found = owner.find(name);
  const Plugin* own = found != nullptr ? values_.document.plugin_of(*found) : nullptr;
  if (own == nullptr || own->family != "volume") return {values_.color(owner, name, Color::all(fallback))};
  return values_.document.once(fields_, *own, [&]() -> Field {
    const Transform to_world = own->transform("to_world");
    if (own->type == "constvolume") return {values_.color(*own, "value", Color::all(1))};
    if (own->type != "gridvolume") own->refuse_type(std::vector<std::string>{"constvolume", "gridvolume"});
    if (own->word("filter_type") == "nearest")
      values_.importer.approximate(own->place, "a grid's 'nearest' filter", "by 'trilinear'");
    if (own->word("wrap_mode", "clamp") != "clamp")
      values_.importer.approximate(own->place, "a grid that repeats", "by one that is clamped");
    own->ignore({"raw", "accel", "max_value", "send_data"});
    const ModelFile file = values_.importer.open(values_.importer.find(own->need("filename").word()));
    Volume volume = decode_volume(file.bytes, "density", file.name());
    if (!own->flag("use_grid_bbox", own->is_old)) volume = Volume::filling(volume.grid, {{}, Vec3d::all(1)});
    if (own->find("min") != nullptr)
      volume = Volume::filling(volume.grid, {own->vector("min"), own->vector("max")});
    volume.to_grid = volume.to_grid * to_world.inverse();
    if (!is_finite(volume.to_grid.inverse().origin)) throw Error("its box has no volume");
    return {Color::all(1), volume};
  });
}

float MediumList::anisotropy(const Plugin& own) {
  const Plugin* phase = values_.document.child(own, "phase");
  if (phase == nullptr) return 0;
  return values_.document.within(*phase, [&] {
    if (phase->type == "hg") return std::clamp(phase->real("g", 0.8), -0.99F, 0.99F);
    if (phase->type != "isotropic") values_.importer.approximate(*phase, "by 'isotropic'");
    return 0.0F;
  });
}

Medium MediumList::old_coefficients(const Plugin& own) {
  const interchange::MeasuredMedium& preset = interchange::medium_named(own.word("material", "Skin1"));
  Medium medium{values_.color(own, "sigma_a", preset.absorption),
                values_.color(own, "sigma_s", preset.scattering)};
  if (own.find("sigma_t") != nullptr) {
    const Color extinction = values_.color(own, "sigma_t", {});
    medium.scattering = extinction * min(values_.color(own, "albedo", {}), Color::all(1));
    medium.absorption = extinction - medium.scattering;
  }
  const float scale = own.real("scale", 1);
  return {checked_light(medium.absorption * scale), checked_light(medium.scattering * scale)};
}

MediumPtr MediumList::make(const Plugin& own) {
  if (own.type != "homogeneous" && own.type != "heterogeneous")
    own.refuse_type(std::vector<std::string>{"homogeneous", "heterogeneous"});
  Medium medium;
  Field density{}, albedo{};
  if (own.is_old && own.type == "homogeneous") {
    medium = old_coefficients(own);
  } else {
    density = field(own, own.is_old ? "density" : "sigma_t", 1);
    albedo = field(own, "albedo", 0.75F);
    const Color extinction = checked_light(density.value * own.real("scale", 1));
    medium.scattering = extinction * min(checked_light(albedo.value), Color::all(1));
    medium.absorption = extinction - medium.scattering;
  }
  medium.anisotropy = anisotropy(own);
  medium.is_unbounded = medium.counts_bounces = true;
  own.ignore({"sample_emitters", "has_spectral_extinction", "method", "strategy", "step_size"});
  if (!density.volume.grid && !albedo.volume.grid) return std::make_shared<Medium>(medium);
  if (!density.volume.grid) {
    // It goes on far beyond the albedo's box.
    const Transform to_albedo = albedo.volume.to_grid;
    density.volume = Volume::filling(make_dense_grid({1, 1, 1}, 1, true, [](size_t) { return 1.0F; }),
                                     {Vec3d::all(-1e6), Vec3d::all(1e6)});
    density.volume.to_grid = density.volume.to_grid * to_albedo;
  }
  return with_volumes(medium, density.volume, albedo.volume, {});
}

}  // namespace raywright::mitsuba
