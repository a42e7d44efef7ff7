#include "io/gltf/asset.h"

#include <algorithm>
#include <utility>

#include "io/gltf/optics.h"

namespace raywright::gltf {

std::set<size_t> Asset::play(double seconds, Rig& rig) {
  // If this throws, nothing is known of the rig's values.
  std::vector<std::vector<double>> values = std::exchange(values_, {});
  values.resize(rig.tracks.size());
  std::map<Track::Property, std::set<size_t>> touched;
  for (size_t i = 0; i < values.size(); ++i) {
    const Track& track = rig.tracks[i];
    if (track.is_of_node()) continue;
    const std::vector<double> earlier = std::exchange(values[i], track.value_at(seconds));
    document_.write(track.steps, values[i]);
    if (values[i] != earlier) touched[track.property].insert(track.owner);
  }
  if (rig.camera && touched.contains(Track::Property::kCamera))
    rig.camera = camera_of(document_, rig.camera->node);
  change_lights(touched[Track::Property::kLight], rig);
  std::set<size_t> meshes = change_materials(touched[Track::Property::kMaterial], rig);
  values_ = std::move(values);
  return meshes;
}

void Asset::change_lights(const std::set<size_t>& indices, Rig& rig) {
  if (indices.empty()) return;
  for (size_t i = 0; i < rig.nodes.size(); ++i) {
    const Json node = document_.root()["nodes"].item(i);
    const Json light = node.extension("KHR_lights_punctual")["light"];
    if (light && rig.nodes[i].shown && indices.contains(light.whole()))
      rig.nodes[i].light = light_of(document_, node);
  }
}

std::set<size_t> Asset::change_materials(const std::set<size_t>& indices, Rig& rig) {
  std::map<MaterialPtr, MaterialPtr> successors;
  for (const size_t index : indices) {
    const auto [earlier, later] = materials_.read_again(index);
    if (earlier) successors.emplace(earlier, later);
  }
  materials_.finish();
  std::set<size_t> changed;
  const auto is_replaced = [&](const MaterialPtr& material) { return successors.contains(material); };
  for (size_t i = 0; i < rig.meshes.size(); ++i) {
    for (DeformableMesh& part : rig.meshes[i]) {
      if (std::ranges::none_of(part.rest->materials, is_replaced)) continue;
      Mesh mesh = *part.rest;
      for (MaterialPtr& material : mesh.materials) {
        if (is_replaced(material)) material = successors[material];
      }
      part.rest = std::make_shared<const Mesh>(std::move(mesh));
      changed.insert(i);
    }
  }
  return changed;
}

}  // namespace raywright::gltf
