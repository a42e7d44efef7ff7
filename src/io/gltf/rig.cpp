#include "io/gltf/rig.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/gltf/accessor.h"
#include "io/gltf/optics.h"
#include "scene/model_limits.h"

namespace raywright::gltf {
namespace {

void link_nodes(const Json& sources, Rig& rig) {
  for (size_t i = 0; i < rig.nodes.size(); ++i) {
    for (const Json& index : sources.item(i)["children"].items()) {
      const size_t child = index.index_in("nodes");
      std::optional<size_t>& parent = rig.nodes[child].parent;
      if (parent == i) continue;
      if (parent)
        sources.item(child).fail("has two parents: nodes must form trees, with no cycle or sharing");
      parent = i;
      rig.nodes[i].children.push_back(child);
    }
  }
}

void order_nodes(const Json& sources, Rig& rig) {
  // The scene adds levels of its own above and below.
  constexpr size_t kDeepest = 4000;
  static_assert(kDeepest + 8 < kMaxNodeDepth);
  std::vector<size_t> depths(rig.nodes.size());
  for (size_t i = 0; i < rig.nodes.size(); ++i) {
    if (rig.nodes[i].parent) continue;
    rig.order.push_back(i);
    depths[i] = 1;
  }
  for (size_t next = 0; next < rig.order.size(); ++next) {
    const size_t parent = rig.order[next];
    check_limit(depths[parent], kDeepest, "levels of nodes");
    for (const size_t child : rig.nodes[parent].children) {
      depths[child] = depths[parent] + 1;
      rig.order.push_back(child);
    }
  }
  if (const auto lost = std::ranges::find(depths, 0); lost != depths.end())
    sources.item(lost - depths.begin()).fail("is in a cycle of nodes, or under one");
}

/// A file without scenes shows all its nodes.
void mark_shown(Document& document, Rig& rig) {
  const Json root = document.root();
  const Json scene = root["scene"] ? root["scene"].follow("scenes") : root["scenes"].item(0);
  if (root["scenes"].size() > 1) document.leave_out("scenes other than the default one");
  for (const Json& index : scene["nodes"].items()) rig.nodes[index.index_in("nodes")].shown = true;
  for (const size_t index : rig.order) {
    RigNode& node = rig.nodes[index];
    node.shown |= node.parent ? rig.nodes[*node.parent].shown : !scene;
  }
}

std::vector<Transform> read_instances(Document& document, const Json& attributes, LimitCounter& allowance) {
  std::optional<size_t> count;
  const auto open = [&](std::string_view name, size_t width) {
    std::optional<Accessor> accessor;
    if (attributes[name]) count = accessor.emplace(document, attributes[name], width, count).size();
    return accessor;
  };
  const auto translations = open("TRANSLATION", 3), rotations = open("ROTATION", 4),
             scales = open("SCALE", 3);
  allowance.spend(count.value_or(0));
  std::vector<Transform> instances(count.value_or(0));
  for (size_t i = 0; i < instances.size(); ++i) {
    Pose pose;
    if (translations) pose.translation = translations->vector(i);
    for (size_t part = 0; rotations && part < 4; ++part) pose.rotation[part] = rotations->at(i, part);
    if (scales) pose.scale = scales->vector(i);
    instances[i] = pose.transform();
  }
  return instances;
}

std::vector<Joint> read_skin(Document& document, const Json& skin) {
  std::vector<Joint> joints;
  for (const Json& node : skin["joints"].items()) joints.push_back({node.index_in("nodes"), {}});
  if (const Json index = skin["inverseBindMatrices"]) {
    const Accessor matrices(document, index, 16, joints.size());
    for (size_t i = 0; i < joints.size(); ++i) {
      joints[i].inverse_bind = {matrices.vector(i, 0), matrices.vector(i, 4), matrices.vector(i, 8),
                                matrices.vector(i, 12)};
    }
  }
  return joints;
}

/// How many joints a skin needs for this mesh.
size_t joints_needed(const MeshParts& parts) {
  size_t count = 0;
  for (const DeformableMesh& part : parts) {
    for (const DeformableMesh::JointWeight& bond : part.bonds)
      count = std::max(count, size_t{bond.joint} + 1);
  }
  return count;
}

void attach_skins(Document& document, Rig& rig) {
  std::vector<size_t> needed(rig.meshes.size());
  std::ranges::transform(rig.meshes, needed.begin(), joints_needed);
  rig.skins.resize(document.root()["skins"].size());
  for (size_t i = 0; i < rig.nodes.size(); ++i) {
    RigNode& node = rig.nodes[i];
    const Json index = document.root()["nodes"].item(i)["skin"];
    if (!index || !node.mesh || needed[*node.mesh] == 0) continue;
    node.skin = index.index_in("skins");
    std::vector<Joint>& joints = rig.skins[*node.skin];
    if (joints.empty()) joints = read_skin(document, index.follow("skins"));
    if (needed[*node.mesh] > joints.size()) {
      index.fail(fmt::format("has {} joints, and its mesh has the joint index {}, which is out of range",
                             joints.size(), needed[*node.mesh] - 1));
    }
  }
}

}  // namespace

Rig read_rig(Document& document, Materials& materials, std::vector<Track> tracks) {
  const Json sources = document.root()["nodes"];
  Rig rig{.nodes = std::vector<RigNode>(sources.size()), .tracks = std::move(tracks)};
  link_nodes(sources, rig);
  order_nodes(sources, rig);
  mark_shown(document, rig);

  std::set<size_t> meshes;
  std::vector<bool> hidden(rig.nodes.size()), may_appear(rig.nodes.size());
  for (const Track& track : rig.tracks) {
    if (track.property == Track::Property::kVisible) may_appear[track.owner] = true;
  }
  LimitCounter instances(kMaxInstances, "instances"), weights(kMaxKeyNumbers, "weights of morph targets");
  for (const size_t index : rig.order) {
    RigNode& node = rig.nodes[index];
    const Json source = sources.item(index);
    node.name = source["name"].text("");
    node.pose = Pose::of(source);
    weights.spend(node.pose.weights.size());
    hidden[index] = !(node.pose.visible || may_appear[index]) || (node.parent && hidden[*node.parent]);
    if (!node.shown || hidden[index]) continue;
    node.light = light_of(document, source);
    if (!source["mesh"]) continue;
    meshes.insert(*(node.mesh = source["mesh"].index_in("meshes")));
    if (node.name.empty()) node.name = source["mesh"].follow("meshes")["name"].text("");
    node.instances =
        read_instances(document, source.extension("EXT_mesh_gpu_instancing")["attributes"], instances);
  }
  rig.meshes = read_meshes(document, materials, meshes);

  LimitCounter placements(kMaxPlacements, "placed meshes");
  for (const RigNode& node : rig.nodes) {
    if (node.mesh)
      placements.spend(std::max<size_t>(node.instances.size(), 1) * rig.meshes[*node.mesh].size());
  }
  attach_skins(document, rig);
  return rig;
}

}  // namespace raywright::gltf
