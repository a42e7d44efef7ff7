#include "io/pbrt/looks.h"

#include "base/words.h"
#include "io/interchange/materials.h"
#include "io/pbrt/media.h"

namespace raywright::pbrt {

const AreaLight* Looks::add_light(const Parameters& parameters) {
  return &lights_.emplace_back(make_area_light(parameters, values_));
}

void Looks::define_medium(const std::string& name, Parameters parameters, const Transform& to_world) {
  if (!media_.try_emplace(name, Definition<MediumPtr>{std::move(parameters), to_world}).second)
    throw Error("the medium " + quote(name) + " is defined twice");
}

const MediumName* Looks::medium_named(const std::string& name, const Place& place) {
  return name.empty() ? nullptr : &*medium_names_.try_emplace(name, place).first;
}

MaterialPtr Looks::material_for(const Look& look, const Place& place) {
  if (const auto* made = std::get_if<MaterialPtr>(&look.material);
      made != nullptr && *made && look == Look{*made})
    return *made;
  const auto [entry, is_new] = numbers_.try_emplace(look, pending_.size());
  if (is_new) pending_.push_back({look, place, std::make_shared<Material>()});
  return pending_[entry->second].material;
}

MediumPtr Looks::medium(const MediumName* name, bool has_media) {
  if (name == nullptr) return nullptr;
  const auto entry = media_.find(name->first);
  if (entry == media_.end()) name->second.fail("no medium is named " + quote(name->first));
  Definition<MediumPtr>& own = entry->second;
  if (!has_media) {
    values_.importer().warn(own.parameters.place,
                            "media are left out, as the file's integrator does; 'volpath' shows them");
    return nullptr;
  }
  size_t depth = 0;
  return own.get(depth, [&] {
    MediumPtr made = make_medium(own.parameters, own.to_world, values_);
    values_.importer().report_unread(own.parameters);
    return made;
  });
}

Material Looks::make(const Look& look, const Place& place, bool has_media) {
  const auto* waiting = std::get_if<MaterialDefinition*>(&look.material);
  const MaterialPtr& chosen =
      waiting != nullptr ? materials.made(**waiting) : std::get<MaterialPtr>(look.material);
  Material material = chosen ? *chosen : interchange::diffuse_material({Color::all(0.5F)});
  material.has_pbrt_uvs = true;
  Textured<float> alpha{look.alpha};
  if (!look.alpha_texture.empty()) alpha = green_of(values_.texture_named(look.alpha_texture, false, place));
  if (look.light != nullptr && material.alpha == 0) {
    values_.importer().warn(place, "a lamp that has no material is left out, as in pbrt");
  } else if (look.light != nullptr) {
    const bool is_unseen = alpha.value == 0 && !alpha.texture;
    if (is_unseen) material = interchange::diffuse_material({});
    material.shines_unseen = is_unseen;
    material = interchange::with_emission(std::move(material),
                                          tinted(look.light->radiance, {Color::all(look.brightness)}),
                                          look.light->is_two_sided);
  }
  material = interchange::with_alpha(std::move(material), alpha);
  if (!look.parts_media()) return material;
  return with_media(&material, medium(look.inside, has_media), medium(look.outside, has_media));
}

MediumPtr Looks::finish(bool has_media, const MediumName* around_camera) {
  for (const Pending& own : pending_)
    *own.material = own.place.naming([&] { return make(own.look, own.place, has_media); });
  return medium(around_camera, has_media);
}

}  // namespace raywright::pbrt
