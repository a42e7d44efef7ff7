#include "compile/tessellate.h"

#include "compile/subdivision/refine.h"
#include "compile/tessellation/contour.h"
#include "compile/tessellation/octahedra.h"
#include "compile/tessellation/parametric.h"
#include "compile/tessellation/tube.h"
#include "math/stretch.h"

namespace raywright {
namespace {

/// At level n, a mesh is within 2^-n of its shape's radius.
constexpr int kCoarsestLevel = 2;
constexpr int kFinestLevel = 20;
/// For what curves both ways, whose faces grow in number as fast as the error shrinks.
constexpr int kFinestSurfaceLevel = 14;

int level_for(const Shape& shape, double share) {
  const auto* surface = std::get_if<Shared<Subdivision>>(&shape);
  const bool fixed = std::holds_alternative<Box>(shape) || std::holds_alternative<Quad>(shape) ||
                     std::holds_alternative<Shared<PointCloud>>(shape) ||
                     (surface != nullptr && (*surface)->levels);
  if (fixed || !(share < 1)) return kCoarsestLevel;
  const bool cheap = std::holds_alternative<Disk>(shape) || std::holds_alternative<Shared<Curve>>(shape);
  return std::clamp(-std::ilogb(std::max(share, std::numeric_limits<double>::min())), kCoarsestLevel,
                    cheap ? kFinestLevel : kFinestSurfaceLevel);
}

/// Enough for a gently curved surface to be within its share; but `share` is also `pixels` on the screen, and
/// no cell need be much smaller than one.
int cells_for(double share, double pixels) {
  return static_cast<int>(std::clamp(std::min(4 / std::sqrt(share), 1.5 * pixels / share), 8.0, 384.0));
}

Mesh mesh_within(const Shape& shape, const Bounds3d& box, double share, double pixels) {
  const double error = share * max_component(box.size()) / 2;
  return std::visit(
      Overloaded{[](std::monostate) { return Mesh(); },
                 [&](const Shared<Subdivision>& surface) { return refine(*surface, share / 2); },
                 [&](const Shared<Curve>& curve) { return tube_mesh(*curve, error); },
                 [](const Shared<PointCloud>& cloud) { return octahedra_of(*cloud); },
                 [&]<typename T>(const Shared<T>&) { return contour(shape, cells_for(share, pixels)); },
                 [&](auto simple) { return parametric_mesh(simple, error); }},
      shape);
}

class HierarchyTessellator {
 public:
  explicit HierarchyTessellator(const TessellationOptions& options)
      : options_(options), tessellator_(options) {}

  /// `shared` says whether another path may lead to the node's parent.
  NodePtr convert(const NodePtr& node, const Placement& parent, bool shared) {
    shared = shared || node.use_count() > 1;
    const Placement placement = parent.of(*node);
    MeshPtr mesh;
    if (placement.has_shape() && !std::holds_alternative<MeshPtr>(node->shape) &&
        !(options_.keeps_exact && options_.keeps_exact(placement))) {
      mesh = tessellator_.mesh_of(placement);
    }
    std::vector<NodePtr> children;
    children.reserve(node->children.size());
    for (const NodePtr& child : node->children) children.push_back(convert(child, placement, shared));
    if (!mesh && children == node->children) return node;

    NodePtr unshared;
    NodePtr& result = shared ? results_[{node.get(), mesh.get(), children}] : unshared;
    if (!result) {
      Node copy = *node;
      copy.children = std::move(children);
      if (mesh) copy.shape = mesh->corners.empty() ? Shape() : mesh;
      result = std::make_shared<const Node>(std::move(copy));
    }
    return result;
  }

 private:
  const TessellationOptions& options_;
  Tessellator tessellator_;
  std::map<std::tuple<const Node*, const Mesh*, std::vector<NodePtr>>, NodePtr> results_;
};

}  // namespace

double pixel_width_at(const Viewpoint& viewpoint, const Bounds3d& box, const Transform& to_world) {
  const Bounds3d placed = to_world.bounds(box);
  const double distance = length(min(max(viewpoint.eye, placed.lower), placed.upper) - viewpoint.eye);
  return viewpoint.pixel_size + viewpoint.pixel_angle * std::max(distance, max_component(placed.size()) / 16);
}

double Tessellator::share_for(const Placement& placement, const Bounds3d& box) const {
  if (!options_.viewpoint) return options_.share;
  Transform across = placement.to_world;
  // However long a rod is, its facets are off only sideways.
  if (std::holds_alternative<Cone>(*placement.shape)) across.y = {};
  const double pixel =
      pixel_width_at(*options_.viewpoint, box, placement.to_world) / greatest_stretch(across);
  // Hairs come by the thousand, and have no outline to be seen.
  constexpr double kHairCoarseness = 4;
  const auto* curve = std::get_if<Shared<Curve>>(placement.shape);
  const bool hair =
      curve != nullptr && std::ranges::max((*curve)->controls, {}, &Curve::Control::radius).radius < pixel;
  return (hair ? kHairCoarseness : 1) * options_.pixels * pixel / (max_component(box.size()) / 2);
}

MeshPtr Tessellator::mesh_of(const Placement& placement) {
  const Shape& shape = *placement.shape;
  if (const auto* mesh = std::get_if<MeshPtr>(&shape)) return *mesh;
  const Bounds3d box = boxes.of(shape);
  const int level = level_for(shape, share_for(placement, box));
  if (options_.viewpoint && level == kFinestSurfaceLevel && std::holds_alternative<Sphere>(shape)) {
    return std::make_shared<const Mesh>(
        graded_sphere_mesh(placement.to_world, *options_.viewpoint, options_.pixels));
  }

  // These have too many numbers for a key, and are few.
  if (const auto* sector = std::get_if<Sector>(&shape))
    return std::make_shared<const Mesh>(mesh_within(*sector, box, std::ldexp(1.0, -level), options_.pixels));

  const auto key_of = [&](const void* address, double number = 0, bool caps = false) {
    return Key{shape.index(), address, number, caps, level};
  };
  MeshPtr& mesh =
      meshes_[std::visit(Overloaded{[&](Disk disk) { return key_of(nullptr, disk.inner_radius); },
                                    [&](Cone cone) { return key_of(nullptr, cone.top_radius, cone.caps); },
                                    [&](Torus torus) { return key_of(nullptr, torus.minor); },
                                    [&]<typename T>(const Shared<T>& shared) { return key_of(shared.get()); },
                                    [&](auto) { return key_of(nullptr); }},
                         shape)];
  if (!mesh)
    mesh = std::make_shared<const Mesh>(mesh_within(shape, box, std::ldexp(1.0, -level), options_.pixels));
  return mesh;
}

NodePtr tessellate(const NodePtr& root, const TessellationOptions& options) {
  // A copy that the caller holds does not make the whole hierarchy shared.
  const NodePtr unowned(NodePtr(), root.get());
  const NodePtr result = HierarchyTessellator(options).convert(unowned, {}, false);
  return result == root ? root : result;
}

}  // namespace raywright
