#include "scene/coincidence.h"

#include <algorithm>
#include <unordered_map>

#include "base/disjoint_sets.h"
#include "base/parallel.h"
#include "math/unit_vector.h"
#include "scene/enclosure.h"
#include "scene/overlaps.h"
#include "scene/shading_mesh.h"
#include "scene/triangulation.h"

namespace raywright {
namespace {

/// Faces of one mesh and material. Where a texture or colours vary over them, they are also connected.
struct Layer {
  uint32_t mesh;
  const Material* material;
  bool varies;
  double area = 0;
};

const Mesh& mesh_in(const Placement& placement) {
  return *std::get<MeshPtr>(*placement.shape);
}

bool is_textured(const Material* material) {
  return material != nullptr && !material->textures.all().empty();
}

bool looks_all_alike(const Placement& placement) {
  const Mesh& mesh = mesh_in(placement);
  const Material* own = mesh.material_of(0);
  return mesh.materials.size() < 2 && mesh.colors.empty() && !is_textured(placement.material) &&
         !is_textured(own) && !(own != nullptr && own->one_sided);
}

/// As triangles, with the normals that it had, since the lifted ones part from their neighbours.
Mesh with_lifts(const Mesh& mesh, const std::function<Vec3d(size_t triangle)>& lift_of) {
  const ShadingMesh shading = prepare_for_shading(mesh);
  const std::vector<Triangle> corners = triangulate(mesh);
  Mesh lifted;
  lifted.positions = mesh.positions;
  lifted.materials = mesh.materials;
  lifted.exact = mesh.exact;
  for (const uint32_t face : shading.faces) lifted.face_materials.push_back(mesh.face_materials[face]);
  Mesh::for_each_attribute([&](auto member) {
    const auto& attribute = mesh.*member;
    if (attribute.empty()) return;
    (lifted.*member).values = attribute.values;
    for (const Triangle& triangle : corners) {
      for (const uint32_t corner : triangle)
        (lifted.*member)
            .indices.push_back((attribute.indices.empty() ? mesh.corners : attribute.indices)[corner]);
    }
  });
  const bool has_found_normals = needs_normals_found(mesh);
  if (has_found_normals) lifted.normals = {};
  if (shading.normals.empty()) lifted.crease_angle = 0;
  for (size_t t = 0; t < corners.size(); ++t) {
    const Vec3d lift = lift_of(t);
    for (const uint32_t corner : corners[t]) {
      const uint32_t position = mesh.corners[corner];
      lifted.corners.push_back(lift == Vec3d{} ? position : static_cast<uint32_t>(lifted.positions.size()));
      if (lift != Vec3d{}) lifted.positions.push_back(mesh.positions[position] + lift);
      if (!has_found_normals || shading.normals.empty()) continue;
      // Mending may have changed the order of the corners.
      const uint32_t packed =
          shading
              .normals[t][std::ranges::find(shading.triangles[t], position) - shading.triangles[t].begin()];
      lifted.normals.indices.push_back(static_cast<uint32_t>(lifted.normals.values.size()));
      lifted.normals.values.push_back(packed == kNoUnitVector ? Vec3f{} : unpack_unit_vector(packed));
    }
  }
  return lifted;
}

class FaceLifter {
 public:
  FaceLifter(std::span<const Placement> meshes, const Focus& focus) : meshes_(meshes), focus_(focus) {
    for (const Placement& placement : meshes) add(placement);
  }

  std::vector<MeshPtr> lift() const {
    const std::vector<float> heights = find_heights();
    std::vector<MeshPtr> lifted(meshes_.size());
    parallel_for(heights.empty() ? 0 : meshes_.size(), 1, [&](size_t i) {
      const auto own = std::span(heights).subspan(starts_[i], mesh_in(meshes_[i]).triangle_count());
      const Transform to_mesh = meshes_[i].to_world.inverse();
      if (std::ranges::count(own, 0) == std::ssize(own) || !is_finite(to_mesh.origin)) return;
      lifted[i] = std::make_shared<Mesh>(with_lifts(mesh_in(meshes_[i]), [&](size_t t) {
        if (own[t] == 0) return Vec3d{};
        const auto [a, b, c] = points_of(static_cast<uint32_t>(starts_[i] + t));
        return to_mesh.vector(normalize(cross(b - a, c - a)) * double{own[t]});
      }));
    });
    return lifted;
  }

 private:
  void add(const Placement& placement) {
    const Mesh& mesh = mesh_in(placement);
    const auto number = static_cast<uint32_t>(starts_.size());
    starts_.push_back(triangles_.size());
    const std::vector<Triangle> triangles = corners_to_positions(mesh, triangulate(mesh));
    triangles_.insert(triangles_.end(), triangles.begin(), triangles.end());
    DisjointSets pieces(mesh.positions.size());
    for (size_t t = 0; t < triangles.size() && !(mesh.uvs.empty() && mesh.colors.empty()); ++t) {
      pieces.unite(triangles[t][0], triangles[t][1]);
      pieces.unite(triangles[t][0], triangles[t][2]);
    }
    const double scale = std::cbrt(square(placement.to_world.determinant()));
    std::unordered_map<uint64_t, uint32_t> known;
    uint64_t last_key = UINT64_MAX;
    uint32_t layer = 0;
    Enclosure enclosure;
    for (size_t face = 0; face < mesh.face_count(); ++face) {
      const Material* own = placement.replaces_materials ? nullptr : mesh.material_of(face);
      const Material* material = own != nullptr ? own : placement.material;
      const bool varies = !mesh.colors.empty() || is_textured(material);
      const uint64_t key = uint64_t{varies ? pieces.find(mesh.corners[mesh.face_start(face)]) : 0} << 16 |
                           (mesh.face_materials.empty() ? 0 : mesh.face_materials[face]);
      if (std::exchange(last_key, key) != key) layer = known.try_emplace(key, layers_.size()).first->second;
      if (layer == layers_.size()) layers_.push_back({number, material, varies});
      const double before = enclosure.area;
      enclosure.add(mesh, face);
      layers_[layer].area += (enclosure.area - before) * scale;
      layer_of_.resize(layer_of_.size() + mesh.face_size(face) - 2, layer);
    }
    is_solid_.push_back(enclosure.is_closed() && enclosure.volume > 0);
    is_mirrored_.push_back(placement.to_world.determinant() < 0);
  }

  /// From the focus's middle, and anticlockwise from the front.
  std::array<Vec3d, 3> points_of(uint32_t triangle) const {
    const uint32_t mesh = layers_[layer_of_[triangle]].mesh;
    const auto point = [&](int corner) {
      return meshes_[mesh].to_world.point(mesh_in(meshes_[mesh]).positions[triangles_[triangle][corner]]) -
             focus_.center;
    };
    return {point(0), point(is_mirrored_[mesh] ? 2 : 1), point(is_mirrored_[mesh] ? 1 : 2)};
  }

  /// Greater for what should show.
  auto rank_of(uint32_t triangle) const {
    const Layer& layer = layers_[layer_of_[triangle]];
    return std::tuple(layer.material != nullptr && layer.material->uses_alpha,
                      -static_cast<float>(layer.area), layer_of_[triangle], triangle);
  }

  bool shows(const Overlap& overlap) const {
    const Layer &one = layers_[layer_of_[overlap.one]], &other = layers_[layer_of_[overlap.other]];
    if (!overlap.is_back_to_back) return one.material != other.material || one.varies || other.varies;
    // Where two solids touch, each hides the other's face.
    return one.mesh == other.mesh || !is_solid_[one.mesh] || !is_solid_[other.mesh];
  }

  /// How far to lift each triangle. Empty if none needs it.
  std::vector<float> find_heights() const {
    std::vector<Overlap> overlaps = find_overlaps(
        static_cast<uint32_t>(triangles_.size()),
        [&](uint32_t triangle) {
          // What holds a medium must stay closed, and rays step over two such surfaces at once.
          const Material* material = layers_[layer_of_[triangle]].material;
          return GroupedTriangle{points_of(triangle), material != nullptr && material->has_interior()
                                                          ? kNone
                                                          : layer_of_[triangle]};
        },
        focus_.radius);
    std::erase_if(overlaps, [&](const Overlap& overlap) { return !shows(overlap); });
    for (Overlap& overlap : overlaps) {
      if (rank_of(overlap.one) < rank_of(overlap.other)) std::swap(overlap.one, overlap.other);
    }
    std::ranges::sort(overlaps, {}, [&](const Overlap& overlap) { return rank_of(overlap.one); });
    std::vector<float> heights(overlaps.empty() ? 0 : triangles_.size());
    for (const auto [upper, lower, is_back_to_back, gap] : overlaps) {
      const float lift = gap + static_cast<float>(4 * resolution_at(points_of(upper)[0], focus_.radius));
      heights[upper] = std::max(heights[upper], lift + (is_back_to_back ? 0 : heights[lower]));
    }
    return heights;
  }

  std::span<const Placement> meshes_;
  Focus focus_;
  std::vector<Layer> layers_;
  /// Those of each mesh in turn.
  std::vector<Triangle> triangles_;
  std::vector<uint32_t> layer_of_;
  /// For each mesh.
  std::vector<size_t> starts_;
  std::vector<bool> is_solid_, is_mirrored_;
};

}  // namespace

std::vector<MeshPtr> lift_coincident_faces(std::span<const Placement> meshes, const Focus& focus) {
  const auto material_of = [](const Placement& placement) {
    const Material* own = mesh_in(placement).material_of(0);
    return own != nullptr && !placement.replaces_materials ? own : placement.material;
  };
  const bool is_plain = std::ranges::all_of(meshes, [&](const Placement& placement) {
    return looks_all_alike(placement) && material_of(placement) == material_of(meshes.front());
  });
  return is_plain ? std::vector<MeshPtr>(meshes.size()) : FaceLifter(meshes, focus).lift();
}

}  // namespace raywright
