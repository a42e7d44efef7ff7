// All that pbrt's state gives a shape besides its place, as one material.
#pragma once

#include "io/pbrt/lights.h"
#include "io/pbrt/materials.h"

namespace raywright::pbrt {

/// A medium's name and where it was used, or no name for none.
using MediumName = std::pair<const std::string, Place>;

struct Look {
  MaterialChoice material{};
  const AreaLight* light = nullptr;
  /// Null for none.
  const MediumName *inside = nullptr, *outside = nullptr;
  /// Multiplies the light.
  float brightness = 1;
  float alpha = 1;
  std::string alpha_texture{};

  bool parts_media() const { return inside != outside; }
  auto operator<=>(const Look&) const = default;
};

/// A file may name a thing before it defines it, so materials are made at its end.
class Looks {
 public:
  explicit Looks(Values& values) : materials(values), values_(values) {}

  const AreaLight* add_light(const Parameters& parameters);
  void define_medium(const std::string& name, Parameters parameters, const Transform& to_world);
  const MediumName* medium_named(const std::string& name, const Place& place);

  /// It is filled in by `finish`.
  MaterialPtr material_for(const Look& look, const Place& place);
  /// Returns the medium of that name.
  MediumPtr finish(bool has_media, const MediumName* around_camera);

  Materials materials;

 private:
  MediumPtr medium(const MediumName* name, bool has_media);
  Material make(const Look& look, const Place& place, bool has_media);

  Values& values_;
  std::deque<AreaLight> lights_;
  std::map<std::string, Place> medium_names_;
  std::map<std::string, Definition<MediumPtr>> media_;
  std::map<Look, size_t> numbers_;
  struct Pending {
    Look look;
    Place place;
    std::shared_ptr<Material> material;
  };
  std::vector<Pending> pending_;
};

}  // namespace raywright::pbrt
