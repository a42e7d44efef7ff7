#include "io/gltf/meshes.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/gltf/materials.h"
#include "io/gltf/primitive.h"
#include "scene/model_limits.h"

namespace raywright::gltf {
namespace {

struct GrowingPart {
  Mesh mesh;
  DeformableMesh deformable;
  std::map<const Material*, uint16_t> slots;
};

/// Primitives that lack an attribute which others have get `filler`.
template <typename Value>
void fill_up(CornerAttribute<Value>& attribute, size_t count, Value filler = {}) {
  if (!attribute.empty()) attribute.values.resize(count, filler);
}

class MeshReader {
 public:
  MeshReader(Document& document, Materials& materials) : document_(document), materials_(materials) {}

  MeshParts read(const Json& source) {
    std::vector<GrowingPart> parts;
    // Each solid is a part of its own, and so are the points of each material.
    std::map<std::pair<const Material*, bool>, size_t> part_numbers;
    for (const Json& primitive : source["primitives"].items()) {
      const bool is_points = declared_points(primitive) > 0;
      if (!is_points && declared_triangles(primitive) == 0) {
        if (const size_t mode = primitive["mode"].whole(4); mode > 0 && mode < 4)
          document_.leave_out("lines");
        continue;
      }
      const BoundMaterial& finish = materials_.of(primitive);
      const bool is_apart = is_points || (finish.material && finish.material->refracts());
      const auto [entry, is_new] =
          part_numbers.try_emplace({is_apart ? finish.material.get() : nullptr, is_points}, parts.size());
      if (is_new) parts.emplace_back();
      add(primitive, finish, parts[entry->second]);
    }
    MeshParts finished;
    for (GrowingPart& part : parts) {
      if (!part.mesh.positions.empty()) finished.push_back(complete(std::move(part)));
    }
    return finished;
  }

  void finish() {
    materials_.finish();
    if (dropped_faces_ == 0) return;
    document_.leave_out(fmt::format("{} faces for a coordinate that is NaN, infinite or beyond {}",
                                    dropped_faces_, kMaxCoordinate));
  }

 private:
  static constexpr uint32_t kUnused = UINT32_MAX;

  void add(const Json& source, const BoundMaterial& finish, GrowingPart& part) {
    std::vector<std::string> uv_names, names{"NORMAL", "COLOR_0"};
    for (const size_t set : finish.uv_sets) uv_names.push_back(fmt::format("TEXCOORD_{}", set));
    names.insert(names.end(), uv_names.begin(), uv_names.end());
    if (finish.needs_tangents) names.emplace_back("TANGENT");
    size_t joint_sets = 0;
    for (; source["attributes"][fmt::format("JOINTS_{}", joint_sets)]; ++joint_sets) {
      names.push_back(fmt::format("JOINTS_{}", joint_sets));
      names.push_back(fmt::format("WEIGHTS_{}", joint_sets));
    }
    const Primitive primitive(document_, source, std::move(names));

    Mesh& mesh = part.mesh;
    first_vertex_ = mesh.positions.size();
    add_elements(primitive, declared_points(source) > 0 ? 1 : 3, mesh);
    add_material(finish.material, part);
    append(primitive.attribute("NORMAL", 3), mesh.normals, {},
           [](const Accessor& normals, size_t i) { return to_float(normals.vector(i)); });
    if (finish.needs_tangents) add_tangents(primitive, mesh);
    add_colors(primitive.attribute("COLOR_0", 3), finish.material, mesh);
    for (size_t i = 0; i < uv_names.size(); ++i) {
      append(primitive.attribute(uv_names[i], 2), i == 0 ? mesh.uvs : mesh.second_uvs, {0, 1},
             [](const Accessor& uvs, size_t k) {
               return Vec2f{static_cast<float>(uvs.at(k, 0)), static_cast<float>(1 - uvs.at(k, 1))};
             });
    }
    add_offsets(source["targets"], primitive.positions().size(), part.deformable);
    if (joint_sets > 0) add_bonds(primitive, joint_sets, source, part.deformable);
  }

  /// Of points or triangles, by their number of corners. It takes only the vertices in use: many primitives
  /// may each have a few of one long array.
  void add_elements(const Primitive& primitive, size_t size, Mesh& mesh) {
    const Accessor& positions = primitive.positions();
    const auto position = [&](uint32_t i) {
      return Vec3d{positions.raw(i, 0), positions.raw(i, 1), positions.raw(i, 2)};
    };
    for (const uint32_t vertex : used_) new_indices_[vertex] = kUnused;
    used_.clear();
    if (new_indices_.size() < positions.size()) new_indices_.resize(positions.size(), kUnused);

    const std::vector<uint32_t>& corners = primitive.corners();
    triangles_.spend(corners.size() / size);
    if (mesh.corners.empty() && size > 1) mesh.corners.reserve(corners.size());
    for (size_t first = 0; first < corners.size(); first += size) {
      const auto element = std::span(corners).subspan(first, size);
      if (!std::ranges::all_of(
              element, [&](uint32_t i) { return new_indices_[i] != kUnused || is_usable(position(i)); })) {
        ++dropped_faces_;
        continue;
      }
      for (const uint32_t vertex : element) {
        if (new_indices_[vertex] == kUnused) {
          new_indices_[vertex] = static_cast<uint32_t>(first_vertex_ + used_.size());
          used_.push_back(vertex);
        }
        if (size > 1) mesh.corners.push_back(new_indices_[vertex]);
      }
    }
    mesh.positions.resize(first_vertex_ + used_.size());
    for (size_t i = 0; i < used_.size(); ++i) mesh.positions[first_vertex_ + i] = position(used_[i]);
  }

  static void add_material(const MaterialPtr& material, GrowingPart& part) {
    Mesh& mesh = part.mesh;
    const auto [entry, is_new] =
        part.slots.try_emplace(material.get(), static_cast<uint16_t>(mesh.materials.size()));
    if (is_new) mesh.materials.push_back(material);
    check_limit(mesh.materials.size(), kMaxMaterials, "materials in one mesh");
    mesh.face_materials.resize(mesh.face_count(), entry->second);
  }

  template <typename Value, typename Read>
  void append(const std::optional<Accessor>& from, CornerAttribute<Value>& to, Value filler,
              const Read& read) {
    if (!from) return;
    to.values.resize(first_vertex_ + used_.size(), filler);
    for (size_t i = 0; i < used_.size(); ++i) to.values[first_vertex_ + i] = read(*from, used_[i]);
  }

  void add_colors(const std::optional<Accessor>& colors, const MaterialPtr& material, Mesh& mesh) {
    append(colors, mesh.colors, Color::all(1), [](const Accessor& from, size_t i) {
      return min(max(to_float(from.vector(i)), Color{}), Color::all(1));
    });
    if (colors && colors->width() == 4 && material && material->uses_alpha) {
      append(colors, mesh.alphas, 1.0F, [](const Accessor& from, size_t i) {
        return std::min(std::max(0.0F, static_cast<float>(from.at(i, 3))), 1.0F);
      });
    }
  }

  /// The format ignores tangents that come without normals.
  void add_tangents(const Primitive& primitive, Mesh& mesh) {
    const std::optional<Accessor> normals = primitive.attribute("NORMAL", 3),
                                  tangents = primitive.attribute("TANGENT", 3);
    if (!normals) return;
    append(tangents, mesh.tangents, {},
           [](const Accessor& from, size_t i) { return to_float(from.vector(i)); });
    append(tangents, mesh.bitangents, {}, [&](const Accessor& from, size_t i) {
      return to_float(cross(normals->vector(i), from.vector(i)) *
                      (from.width() == 4 && from.at(i, 3) < 0 ? -1.0 : 1.0));
    });
  }

  void add_offsets(const Json& targets, size_t vertex_count, DeformableMesh& mesh) {
    for (uint32_t target = 0; target < targets.size(); ++target) {
      deformers_.spend(used_.size());
      const auto open = [&](std::string_view name) {
        const Json index = targets.item(target)[name];
        return index ? std::optional(Accessor(document_, index, 3, vertex_count)) : std::nullopt;
      };
      const std::optional<Accessor> positions = open("POSITION"), normals = open("NORMAL");
      for (const uint32_t vertex : used_) {
        const Vec3f position = positions ? to_float(positions->vector(vertex)) : Vec3f{};
        const Vec3f normal = normals ? to_float(normals->vector(vertex)) : Vec3f{};
        if (position != Vec3f{} || normal != Vec3f{})
          mesh.offsets.push_back({new_indices_[vertex], target, position, normal});
      }
    }
  }

  void add_bonds(const Primitive& primitive, size_t set_count, const Json& source, DeformableMesh& mesh) {
    std::vector<std::pair<Accessor, Accessor>> sets;
    for (size_t set = 0; set < set_count; ++set) {
      deformers_.spend(used_.size());
      const std::string name = fmt::format("WEIGHTS_{}", set);
      std::optional<Accessor> weights = primitive.attribute(name, 4);
      if (!weights) source["attributes"][name].fail("is missing");
      sets.emplace_back(*primitive.attribute(fmt::format("JOINTS_{}", set), 4), std::move(*weights));
    }
    mesh.bond_ends.resize(first_vertex_, mesh.bonds.size());
    for (const uint32_t vertex : used_) {
      const size_t first = mesh.bonds.size();
      double total = 0;
      for (const auto& [joints, weights] : sets) {
        for (size_t i = 0; i < 4; ++i) {
          const double weight = weights.at(vertex, i);
          if (weight <= 0) continue;
          const double joint = std::min<double>(std::abs(joints.at(vertex, i)), UINT32_MAX);
          mesh.bonds.push_back({static_cast<uint32_t>(joint), static_cast<float>(weight)});
          total += weight;
        }
      }
      for (DeformableMesh::JointWeight& bond : std::span(mesh.bonds).subspan(first))
        bond.share = static_cast<float>(bond.share / total);
      mesh.bond_ends.push_back(mesh.bonds.size());
    }
  }

  static DeformableMesh complete(GrowingPart part) {
    Mesh& mesh = part.mesh;
    const size_t count = mesh.positions.size();
    fill_up(mesh.normals, count);
    fill_up(mesh.tangents, count);
    fill_up(mesh.bitangents, count);
    fill_up(mesh.alphas, count, 1.0F);
    fill_up(mesh.uvs, count, {0, 1});
    fill_up(mesh.second_uvs, count, {0, 1});
    fill_up(mesh.colors, count, Color::all(1));
    // The format asks for flat shading where there are no normals.
    if (mesh.normals.empty()) mesh.crease_angle = 0;
    if (mesh.materials.size() == 1) mesh.face_materials = std::vector<uint16_t>();
    if (mesh.materials.size() == 1 && !mesh.materials.front()) mesh.materials.clear();

    DeformableMesh result = std::move(part.deformable);
    result.bond_ends.resize(result.bonds.empty() ? 0 : count, result.bonds.size());
    result.rest = std::make_shared<const Mesh>(std::move(mesh));
    return result;
  }

  Document& document_;
  Materials& materials_;
  LimitCounter triangles_{kMaxTriangles, "triangles"};
  LimitCounter deformers_{kMaxVertices, "vertices of morph targets and skins"};
  size_t dropped_faces_ = 0;

  /// Of the current primitive: where its vertices start in the mesh, those in use, and where each went.
  size_t first_vertex_ = 0;
  std::vector<uint32_t> used_, new_indices_;
};

}  // namespace

std::vector<MeshParts> read_meshes(Document& document, Materials& materials, const std::set<size_t>& wanted) {
  const Json sources = document.root()["meshes"];
  // A small file can use one array many times over.
  LimitCounter declared(kMaxTriangles, "triangles");
  for (const size_t index : wanted) {
    for (const Json& primitive : sources.item(index)["primitives"].items())
      declared.spend(declared_triangles(primitive) + declared_points(primitive));
  }
  std::vector<MeshParts> meshes(sources.size());
  MeshReader reader(document, materials);
  for (const size_t index : wanted) meshes[index] = reader.read(sources.item(index));
  reader.finish();
  return meshes;
}

}  // namespace raywright::gltf
