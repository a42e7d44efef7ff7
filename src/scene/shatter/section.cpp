#include "scene/shatter/section.h"

#include <map>

#include "scene/brep/body.h"
#include "scene/extent.h"
#include "scene/rewriting.h"
#include "scene/shape_nodes.h"
#include "scene/shatter/clipping.h"
#include "scene/solid.h"

namespace raywright {
namespace {

Shared<brep::Facets> facets_of(const ClippedMesh& offcut, const brep::Facets& whole,
                               const CuttingPlane& plane) {
  brep::Facets facets = whole;
  facets.section = plane;
  facets.surfaces = facets.faces = {};
  facets.extra_volumes = {};
  for (const ClippedMesh::Face& face : offcut.faces) {
    facets.surfaces.push_back(face.source != kNone ? whole.surfaces[face.source] : kNone);
    facets.faces.push_back(face.source != kNone ? whole.faces[face.source] : kNone);
  }
  return std::make_shared<const brep::Facets>(std::move(facets));
}

Shape cut_cloud(const PointCloud& cloud, const CuttingPlane& plane) {
  std::vector<bool> kept;
  kept.reserve(cloud.points.size());
  for (const CloudPoint& point : cloud.points)
    kept.push_back(dot(cloud.origin + to_double(point.position), plane.normal) <= plane.offset);
  return std::make_shared<const PointCloud>(cloud.only(kept));
}

/// `box` holds the solid.
Shape cut_solid(const Shape& solid, const Bounds3d& box, const CuttingPlane& plane) {
  const double size = length(box.size());
  const Frame<double> axes = Frame<double>::around(plane.normal);
  const Vec3d middle = box.center() + plane.normal * (plane.offset - dot(box.center(), plane.normal) - size);
  const Node block{.transform = {axes.x * size, axes.y * size, axes.z * size, middle}, .shape = Box{}};
  return std::make_shared<const Csg>(
      Csg{Csg::Operation::kIntersection,
          {std::make_shared<const Node>(Node{.shape = solid}), std::make_shared<const Node>(block)}});
}

class Sectioner {
 public:
  explicit Sectioner(const Mesher& mesher) : mesher_(mesher) {}

  /// Null if nothing is left.
  NodePtr cut(const NodePtr& node, const CuttingPlane& outer) {
    const Side side = side_of(boxes_.of(*node), outer);
    if (side != Side::kBoth) return side == Side::kKept ? node : nullptr;
    const CuttingPlane plane = outer.before(node->transform);
    return edited(*node, [&](Node& copy) {
      copy.shape = cut(node->shape, plane);
      for (NodePtr& child : copy.children) child = cut(child, plane);
      std::erase(copy.children, nullptr);
    });
  }

 private:
  enum class Side : uint8_t { kKept, kLost, kBoth };

  static Side side_of(const Bounds3d& box, const CuttingPlane& plane) {
    const double height = dot(box.center(), plane.normal) - plane.offset;
    const double reach = dot(box.size() / 2, abs(plane.normal));
    return box.empty() || !(height > -reach) ? Side::kKept : height > reach ? Side::kLost : Side::kBoth;
  }

  Shape cut(const Shape& shape, const CuttingPlane& plane) {
    const Bounds3d box = boxes_.of(shape);
    if (const Side side = side_of(box, plane); side != Side::kBoth)
      return side == Side::kKept ? shape : Shape();
    if (const auto* cloud = std::get_if<Shared<PointCloud>>(&shape)) return cut_cloud(**cloud, plane);
    const auto* own = std::get_if<MeshPtr>(&shape);
    if (own == nullptr && !solids_.fault_of(shape)) return cut_solid(shape, box, plane);
    const MeshPtr mesh = own != nullptr ? *own : mesher_(shape);
    MeshPtr& left = offcuts_[{mesh, {plane.normal.x, plane.normal.y, plane.normal.z, plane.offset}}];
    if (!left) left = cut_mesh(mesh, plane);
    return left->corners.empty() ? Shape() : left;
  }

  const Mesher& mesher_;
  BoundsCache boxes_;
  SolidCheck solids_;
  /// The copies of a part often stand in a row along the plane.
  std::map<std::pair<MeshPtr, std::array<double, 4>>, MeshPtr> offcuts_;
};

}  // namespace

MeshPtr cut_mesh(const MeshPtr& mesh, const CuttingPlane& plane) {
  const CuttableMesh cuttable(mesh, {});
  const std::optional<ClippedMesh> offcut = cuttable.whole().cut(plane);
  if (!offcut) return mesh;
  Mesh left = cuttable.mesh_of(*offcut, nullptr);
  left.is_verbatim = mesh->is_verbatim;
  if (mesh->materials.empty()) left.materials.clear();
  if (mesh->exact) left.exact = facets_of(*offcut, *mesh->exact, plane);
  return std::make_shared<const Mesh>(std::move(left));
}

NodePtr sectioned(const NodePtr& root, const CuttingPlane& plane, const Mesher& mesher) {
  const NodePtr left = Sectioner(mesher).cut(root, plane);
  return left ? left : std::make_shared<const Node>();
}

}  // namespace raywright
