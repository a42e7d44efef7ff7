#include "bind/cli/reports.h"

#include "image/levels.h"
#include "query/survey.h"
#include "scene/inventory.h"
#include "scene/parts.h"

namespace raywright {
namespace {

Json as_json(Vec3d v) {
  return {v.x, v.y, v.z};
}

}  // namespace

InfoReport::InfoReport(const Scene& scene)
    : facts(survey(scene)),
      contents(scene.contents ? *scene.contents : Contents{}),
      parts(part_names(*scene.root)),
      materials(materials_in_use(scene)) {}

Json as_json(const InfoReport& report) {
  const auto& [facts, contents, parts, materials] = report;
  const Bounds3d box = facts.bounds.empty() ? Bounds3d{{}, {}} : facts.bounds;
  Json json{{"triangles", facts.triangles},
            {"points", facts.points},
            {"other_shapes", facts.other_shapes},
            {"unit", contents.unit.empty() ? Json() : Json(contents.unit)},
            {"size", as_json(box.size())},
            {"bounds", {{"min", as_json(box.lower)}, {"max", as_json(box.upper)}}},
            {"area", facts.area},
            {"closed", facts.closed},
            {"volume", facts.volume ? Json(*facts.volume) : Json()},
            {"open_edges", facts.open_edges},
            {"non_manifold_edges", facts.non_manifold_edges},
            {"parts", parts},
            {"materials", Json::array()},
            {"plate", contents.shown_plate ? Json(*contents.shown_plate) : Json()},
            {"plates", Json::array()},
            {"cameras", contents.cameras},
            {"animations", contents.animations},
            {"variants", contents.variants}};
  for (const Material* material : materials) {
    json["materials"].push_back({{"name", material->name},
                                 {"color", hex_code(material->color.value)},
                                 {"textured", material->color.is_textured()}});
  }
  for (const Plate& plate : contents.plates)
    json["plates"].push_back({{"name", plate.name}, {"parts", plate.parts}});
  return json;
}

Json as_json(const Measurement& measurement) {
  return {{"volume", measurement.volume},
          {"standard_error", measurement.standard_error},
          {"center_of_mass", measurement.volume > 0 ? as_json(measurement.center_of_mass) : Json()},
          {"open_shapes", measurement.open_shapes}};
}

}  // namespace raywright
