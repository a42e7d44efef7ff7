#include "scene/strays.h"

#include <map>
#include <utility>

#include "base/parallel.h"
#include "scene/extent.h"
#include "scene/mesh_extractor.h"

namespace raywright {
namespace {

constexpr double kStrayDistance = 3;
constexpr double kMostStrayShare = 0.2;
/// Area over the square of distance. A cube this small would be two pixels wide in a picture of everything.
constexpr double kUnseenSolidAngle = 1e-4;
/// The same of a triangle that is some fifty times as long as it is wide. A floor has far more.
constexpr double kSliverSolidAngle = 0.01;
/// This many pieces find the middle, and mostly show that there are no strays.
constexpr size_t kSampledPieces = 2048;

/// A face of a mesh, or all that lies under a node.
struct Extent {
  Bounds3d box{};
  double area = 0;
  size_t triangles = 0;
};

/// What makes some pieces the greater part. Damage is told by count, as one wrong vertex can give a triangle
/// any area.
enum class Weighing { kTriangles, kArea };

double weight_of(const auto& piece, Weighing weighing) {
  return weighing == Weighing::kArea ? piece.area : static_cast<double>(piece.triangles);
}

/// On each axis, half of the weight lies to either side.
Vec3d middle_of(std::vector<Extent> pieces, double weight, Weighing weighing) {
  Vec3d middle;
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::sort(pieces, {}, [&](const Extent& piece) { return piece.box.center()[axis]; });
    double passed = 0;
    for (const Extent& piece : pieces) {
      middle[axis] = piece.box.center()[axis];
      passed += weight_of(piece, weighing);
      if (passed >= weight / 2) break;
    }
  }
  return middle;
}

/// The pieces whose farthest points lie within one octave of distance.
struct Octave {
  double nearest = kInfinityOf<double>, least_reach = kInfinityOf<double>, reach = 0;
  double area = 0, solid_angle = 0;
  size_t triangles = 0;

  void add(const Octave& other) {
    nearest = std::min(nearest, other.nearest);
    least_reach = std::min(least_reach, other.least_reach);
    reach = std::max(reach, other.reach);
    area += other.area;
    solid_angle += other.solid_angle;
    triangles += other.triangles;
  }

  /// Triangles too few to enclose anything, or a spike: faces of the model, which reaches to `inside`, with a
  /// corner far away.
  bool is_damage(double inside) const {
    if (nearest > inside) return triangles == 1 || (triangles < 4 && solid_angle <= kSliverSolidAngle);
    return solid_angle <= (triangles == 1 ? kSliverSolidAngle : kUnseenSolidAngle);
  }
};

/// How far the model reaches, once strays are peeled off from the outside.
double reach_without_strays(const std::map<int, Octave>& octaves, Weighing weighing) {
  double weight = 0;
  for (const auto& [number, octave] : octaves) weight += weight_of(octave, weighing);
  double reach = kInfinityOf<double>, stray_weight = 0;
  Octave outside;
  for (auto octave = octaves.rbegin(); std::next(octave) != octaves.rend(); ++octave) {
    outside.add(octave->second);
    const double inside = std::next(octave)->second.reach;
    if (outside.least_reach <= kStrayDistance * inside) continue;
    const bool is_speck = weighing == Weighing::kArea && outside.solid_angle <= kUnseenSolidAngle;
    stray_weight += weight_of(outside, weighing);
    if (stray_weight > kMostStrayShare * weight || !(is_speck || outside.is_damage(inside))) break;
    reach = inside;
    outside = {};
  }
  return reach;
}

/// Outside which all is stray.
struct ModelReach {
  Vec3d middle;
  double reach;
};

/// Nothing if no piece is a stray. `whole` holds them all.
template <typename PieceAt>
std::optional<ModelReach> reach_of_model(size_t count, const PieceAt& piece_at, const Bounds3d& whole,
                                         Weighing weighing) {
  std::vector<Extent> sample;
  double weight = 0;
  // Strays are mostly the first or the last, and would count for too much in a sample.
  const size_t stride = count / kSampledPieces + 1;
  for (size_t i = stride / 2; i + stride / 2 < count; i += stride) {
    const Extent piece = piece_at(i);
    if (!(piece.area > 0)) continue;
    sample.push_back(piece);
    weight += weight_of(piece, weighing);
  }
  if (sample.empty()) return std::nullopt;
  const Vec3d middle = middle_of(sample, weight, weighing);
  double outer_weight = 0;
  for (const Extent& piece : sample) {
    if (kStrayDistance * piece.box.reach_from(middle) > whole.reach_from(middle))
      outer_weight += weight_of(piece, weighing);
  }
  if (outer_weight > 2 * kMostStrayShare * weight) return std::nullopt;

  std::map<int, Octave> octaves;
  for (size_t i = 0; i < count; ++i) {
    const Extent piece = piece_at(i);
    if (!(piece.area > 0)) continue;
    const double reach = piece.box.reach_from(middle);
    octaves[std::ilogb(reach)].add({piece.box.distance_to(middle), reach, reach, piece.area,
                                    piece.area / square(reach), piece.triangles});
  }
  const double reach = reach_without_strays(octaves, weighing);
  return std::isinf(reach) ? std::nullopt : std::optional(ModelReach{middle, reach});
}

/// One flag for each piece; or none at all, if no piece is a stray.
template <typename PieceAt>
std::vector<bool> find_strays(size_t count, const PieceAt& piece_at, Bounds3d whole) {
  std::vector<bool> is_stray;
  const auto kept_at = [&](size_t i) { return !is_stray.empty() && is_stray[i] ? Extent{} : piece_at(i); };
  for (const Weighing weighing : {Weighing::kTriangles, Weighing::kArea}) {
    const std::optional<ModelReach> model = reach_of_model(count, kept_at, whole, weighing);
    if (!model) continue;
    is_stray.resize(count);
    whole = {};
    for (size_t i = 0; i < count; ++i) {
      const Bounds3d box = kept_at(i).box;
      if (!box.empty() && box.reach_from(model->middle) > model->reach) {
        is_stray[i] = true;
      } else {
        whole.extend(box);
      }
    }
  }
  return is_stray;
}

/// All of a large mesh's positions, used or not, in one quick pass.
Bounds3d bounds_of_positions(const Mesh& mesh) {
  constexpr size_t kPositionsInTask = 1 << 16;
  std::vector<Bounds3d> boxes(mesh.positions.size() / kPositionsInTask + 1);
  parallel_chunks(mesh.positions.size(), kPositionsInTask, [&](size_t begin, size_t end) {
    Bounds3d box;
    for (size_t i = begin; i < end; ++i) box.extend(mesh.positions[i]);
    boxes[begin / kPositionsInTask] = box;
  });
  for (const Bounds3d& box : boxes) boxes.front().extend(box);
  return boxes.front();
}

double surface_of(const Bounds3d& box) {
  const Vec3d size = box.size();
  return box.empty() ? 0 : 2 * dot(size, Vec3d{size.y, size.z, size.x});
}

/// About the most by which it multiplies an area.
double area_scale_of(const Transform& transform) {
  const Transform areas = transform.cofactors();
  return std::max({length(areas.x), length(areas.y), length(areas.z)});
}

/// Takes the areas under the node from `wanted`, and stops once none of that is left.
void take_area(const Node& node, double scale, double& wanted, BoundsCache& boxes) {
  scale *= area_scale_of(node.transform);
  if (const auto* mesh = std::get_if<MeshPtr>(&node.shape)) {
    for (size_t face = 0; wanted > 0 && face < (*mesh)->face_count(); ++face)
      wanted -= scale * (*mesh)->rough_area_of(face);
  } else {
    wanted -= scale * surface_of(boxes.of(node.shape));
  }
  for (size_t i = 0; wanted > 0 && i < node.children.size(); ++i)
    take_area(*node.children[i], scale, wanted, boxes);
}

class StrayFinder {
 public:
  ModelAndStrays split(const NodePtr& node) {
    const auto* cloud = std::get_if<Shared<PointCloud>>(&node->shape);
    if (node->children.empty() && !std::holds_alternative<MeshPtr>(node->shape) && cloud == nullptr)
      return {node};
    if (const auto known = splits_.find(node.get()); known != splits_.end()) return known->second;
    Node model = *node;
    Node strays{.transform = node->transform,
                .material = node->material,
                .replaces_materials = node->replaces_materials};
    if (const auto* mesh = std::get_if<MeshPtr>(&node->shape)) {
      if (const auto& [kept, rest] = split(*mesh); rest)
        std::tie(model.shape, strays.shape) = std::pair(kept, rest);
    }
    if (cloud != nullptr) move_stray_points(**cloud, model, strays);
    for (NodePtr& child : model.children) {
      ModelAndStrays parts = split(child);
      child = std::move(parts.model);
      if (parts.strays) strays.children.push_back(std::move(parts.strays));
    }
    move_stray_children(model, strays);
    const bool is_whole = strays.children.empty() && std::holds_alternative<std::monostate>(strays.shape);
    return splits_[node.get()] = is_whole ? ModelAndStrays{node}
                                          : ModelAndStrays{std::make_shared<Node>(std::move(model)),
                                                           std::make_shared<Node>(std::move(strays))};
  }

 private:
  const std::pair<MeshPtr, MeshPtr>& split(const MeshPtr& mesh) {
    const auto [entry, is_new] = meshes_.try_emplace(mesh.get());
    if (!is_new) return entry->second;
    const std::vector<bool> is_stray = find_strays(
        mesh->face_count(),
        [&](size_t face) {
          return Extent{mesh->bounds_of(face), mesh->rough_area_of(face), mesh->face_size(face) - 2};
        },
        bounds_of_positions(*mesh));
    if (is_stray.empty()) return entry->second;
    std::array<std::vector<uint32_t>, 2> faces;
    for (uint32_t face = 0; face < is_stray.size(); ++face) faces[is_stray[face] ? 1 : 0].push_back(face);
    MeshExtractor extractor(*mesh);
    return entry->second = {std::make_shared<Mesh>(extractor.extract(faces[0])),
                            std::make_shared<Mesh>(extractor.extract(faces[1]))};
  }

  static void move_stray_points(const PointCloud& cloud, Node& model, Node& strays) {
    std::vector<bool> is_stray = find_strays(
        cloud.points.size(),
        [&](size_t i) {
          const Vec3d place = cloud.origin + to_double(cloud.points[i].position);
          const Vec3d reach = Vec3d::all(cloud.points[i].radius);
          return Extent{{place - reach, place + reach}, square(reach.x), 1};
        },
        cloud.bounds);
    if (is_stray.empty()) return;
    strays.shape = std::make_shared<const PointCloud>(cloud.only(is_stray));
    is_stray.flip();
    model.shape = std::make_shared<const PointCloud>(cloud.only(is_stray));
  }

  void move_stray_children(Node& model, Node& strays) {
    if (model.children.size() < 2 || !std::holds_alternative<std::monostate>(model.shape)) return;
    Bounds3d whole;
    for (const NodePtr& child : model.children) whole.extend(boxes_.of(*child));
    const std::vector<bool> is_stray = find_strays(
        model.children.size(), [&](size_t i) { return extent_of(*model.children[i]); }, whole);
    if (is_stray.empty()) return;
    const std::vector<NodePtr> children = std::exchange(model.children, {});
    for (size_t i = 0; i < children.size(); ++i)
      (is_stray[i] ? strays : model).children.push_back(children[i]);
  }

  /// In its parent's space. The area is rough.
  Extent extent_of(const Node& node) {
    if (const auto known = extents_.find(&node); known != extents_.end()) return known->second;
    Extent extent = extent_of(node.shape);
    for (const NodePtr& child : node.children) {
      const Extent inner = extent_of(*child);
      extent.area += inner.area;
      extent.triangles += inner.triangles;
    }
    extent.area *= area_scale_of(node.transform);
    extent.box = boxes_.of(node);
    return node.children.empty() ? extent : extents_[&node] = extent;
  }

  Extent extent_of(const Shape& shape) {
    if (std::holds_alternative<std::monostate>(shape)) return {};
    const auto* mesh = std::get_if<MeshPtr>(&shape);
    // It must not pass for a lone triangle.
    if (mesh == nullptr) return {.area = surface_of(boxes_.of(shape)), .triangles = 2};
    const auto [entry, is_new] =
        extents_.try_emplace(mesh->get(), Extent{.triangles = (*mesh)->triangle_count()});
    for (size_t face = 0; is_new && face < (*mesh)->face_count(); ++face)
      entry->second.area += (*mesh)->rough_area_of(face);
    return entry->second;
  }

  BoundsCache boxes_;
  std::unordered_map<const Node*, ModelAndStrays> splits_;
  /// Both are null for a mesh that has no strays.
  std::unordered_map<const Mesh*, std::pair<MeshPtr, MeshPtr>> meshes_;
  /// Of groups and meshes.
  std::unordered_map<const void*, Extent> extents_;
};

}  // namespace

ModelAndStrays split_off_strays(const NodePtr& whole) {
  return StrayFinder().split(whole);
}

bool is_too_sparse_to_see(const Node& model, const Bounds3d& bounds, int pixels) {
  // The area of a cube that is two pixels wide. A tiny picture of a solid thing is no fault.
  const double least = std::clamp(6 * square(2.0 / pixels), kUnseenSolidAngle, kSliverSolidAngle);
  double wanted = least * dot(bounds.size(), bounds.size());
  BoundsCache boxes;
  take_area(model, 1, wanted, boxes);
  return wanted > 0;
}

}  // namespace raywright
