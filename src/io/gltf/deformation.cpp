#include "io/gltf/deformation.h"

#include <algorithm>
#include <span>

#include "base/error.h"
#include "base/parallel.h"
#include "scene/model_limits.h"

namespace raywright::gltf {
namespace {

/// Zero, which shades flat, for what has no direction.
Vec3f unit_or_zero(Vec3d normal) {
  const Vec3d unit = normalize(normal);
  return is_finite(unit) ? to_float(unit) : Vec3f{};
}

Transform blend(std::span<const DeformableMesh::JointWeight> bonds, std::span<const Transform> joints) {
  // What is bound to nothing goes with the first joint, and so stays with the body.
  if (bonds.empty()) return joints.front();
  Transform sum = Transform::scaling({});
  for (const auto [index, share] : bonds) {
    const Transform& joint = joints[index];
    sum = {sum.x + joint.x * share, sum.y + joint.y * share, sum.z + joint.z * share,
           sum.origin + joint.origin * share};
  }
  return sum;
}

}  // namespace

MeshPtr deform(const DeformableMesh& mesh, const Deformation& deformation) {
  const auto& [weights, joints] = deformation;
  const bool morphs = !mesh.offsets.empty() && std::ranges::any_of(weights, [](double w) { return w != 0; });
  if (!morphs && joints.empty()) return mesh.rest;

  Mesh bent = *mesh.rest;
  std::vector<Vec3d> normals(bent.normals.values.size());
  std::ranges::transform(bent.normals.values, normals.begin(), to_double<float>);
  for (const DeformableMesh::Offset& offset : mesh.offsets) {
    if (offset.target >= weights.size()) continue;
    bent.positions[offset.vertex] += to_double(offset.position) * weights[offset.target];
    if (!normals.empty()) normals[offset.vertex] += to_double(offset.normal) * weights[offset.target];
  }
  parallel_for(bent.positions.size(), size_t{1} << 14, [&](size_t i) {
    Transform skin;
    if (!deformation.joints.empty()) {
      std::span<const DeformableMesh::JointWeight> bonds = mesh.bonds;
      if (!bonds.empty()) bonds = bonds.first(mesh.bond_ends[i]).subspan(i == 0 ? 0 : mesh.bond_ends[i - 1]);
      skin = blend(bonds, deformation.joints);
    }
    bent.positions[i] = skin.point(bent.positions[i]);
    // By the cofactors, so that normals follow the winding even where a joint mirrors.
    if (!normals.empty()) bent.normals.values[i] = unit_or_zero(skin.cofactors().vector(normals[i]));
    for (CornerAttribute<Vec3f>* tangents : {&bent.tangents, &bent.bitangents}) {
      if (!tangents->empty()) tangents->values[i] = unit_or_zero(skin.vector(to_double(tangents->values[i])));
    }
  });
  if (!std::ranges::all_of(bent.positions, is_usable))
    throw Error("a skin or morph target moves a vertex beyond the limit of coordinates");
  return std::make_shared<const Mesh>(std::move(bent));
}

}  // namespace raywright::gltf
