#include "scene/shatter/shatter.h"

#include "base/error.h"
#include "base/parallel.h"
#include "math/random.h"
#include "scene/extent.h"
#include "scene/placement.h"
#include "scene/shatter/clipping.h"
#include "scene/solid.h"

namespace raywright {
namespace {

/// Unfolding more than this would take gigabytes.
constexpr double kMostBrokenShapes = 1e6;
constexpr double kMostBrokenTriangles = 20e6;

/// The planes that trim the block around a shape that is not a mesh, beyond the six of its box.
constexpr int kBlockFacets = 48;
/// By Euler's formula, for a convex solid whose corners each join three faces.
constexpr int kMostBlockTriangles = 4 * (kBlockFacets + 6) - 12;

/// What unfolding a node would make. Counts are doubles, as they multiply.
struct BrokenSize {
  double shapes = 0, triangles = 0;
};

BrokenSize broken_size(const Node& node, std::unordered_map<const Node*, BrokenSize>& groups) {
  if (const auto known = groups.find(&node); known != groups.end()) return known->second;
  BrokenSize size;
  if (const auto* mesh = std::get_if<MeshPtr>(&node.shape)) {
    size = {1, static_cast<double>((*mesh)->triangle_count())};
  } else if (!std::holds_alternative<std::monostate>(node.shape)) {
    size = {1, kMostBlockTriangles};
  }
  if (node.children.empty()) return size;
  for (const NodePtr& child : node.children) {
    const BrokenSize inner = broken_size(*child, groups);
    size = {size.shapes + inner.shapes, size.triangles + inner.triangles};
  }
  return groups[&node] = size;
}

/// Each shape under the node, standing alone with all that it inherited. If they `will_be_cut`, their
/// triangles count too.
std::vector<Node> unfold_shapes(const NodePtr& whole, bool will_be_cut) {
  std::unordered_map<const Node*, BrokenSize> groups;
  const BrokenSize size = broken_size(*whole, groups);
  if (size.shapes > kMostBrokenShapes) throw Error("it has more than the limit of a million shapes to break");
  if (will_be_cut && size.triangles > kMostBrokenTriangles)
    throw Error("it has more than the limit of 20 million triangles to break");
  std::vector<Node> shapes;
  for_each_placement(*whole, [&](const Placement& placement) {
    shapes.push_back(
        {.transform = placement.to_world,
         .material = placement.material != nullptr ? MaterialPtr(whole, placement.material) : nullptr,
         .replaces_materials = placement.replaces_materials,
         .shape = *placement.shape,
         .precedence = placement.precedence,
         .part_id = placement.part_id});
  });
  return shapes;
}

/// A convex block a little larger than the shape.
ClippedMesh block_around(const NodePtr& shape) {
  constexpr double kGoldenAngle = 137.50776;
  Outline outline(shape);
  const Bounds3d box = outline.bounds();
  const double margin = length(box.size()) / 4096;
  ClippedMesh block = ClippedMesh::of({box.lower - Vec3d::all(margin), box.upper + Vec3d::all(margin)});
  for (int i = 0; i < kBlockFacets; ++i) {
    const double y = (2 * i + 1.0) / kBlockFacets - 1;
    const Vec3d normal =
        Transform::rotation({0, 1, 0}, i * kGoldenAngle).vector({std::sqrt(1 - y * y), y, 0});
    if (auto less = block.cut({normal, outline.reach(normal) + margin})) block = std::move(*less);
  }
  return block;
}

/// One shape to be broken. A mesh is cut. Another solid stays exact: a block around it is cut, and CSG does
/// the rest.
class Breakable {
 public:
  Breakable(Node node, SolidCheck& solids) : node_(std::make_shared<Node>(std::move(node))) {
    if (const auto* mesh = std::get_if<MeshPtr>(&node_->shape)) {
      mesh_.emplace(*mesh, node_->transform);
    } else {
      block_ = block_around(node_);
      cuttable_ = !solids.fault_of(node_->shape);
    }
    for (const Vec3d point : whole().positions) box_.extend(point);
    for (const ClippedMesh::Face& face : whole().faces) areas_.push_back(area() + length(area_vector(face)));
  }

  const ClippedMesh& whole() const { return mesh_ ? mesh_->whole() : block_; }
  double area() const { return areas_.empty() ? 0 : areas_.back(); }

  /// Somewhere on the way from a point of the surface to the surface opposite.
  Vec3d random_point(Random& random) const {
    const ClippedMesh::Face& start =
        whole().faces[std::ranges::lower_bound(areas_, random.between(0, area())) - areas_.begin()];
    const auto [a, b, c] = corners(start);
    const Vec3d origin = mix(a, mix(b, c, random.next_double()), std::sqrt(random.next_double()));
    const Vec3d inwards = -normalize(area_vector(start));
    double depth = kInfinityOf<double>;
    for (const ClippedMesh::Face& face : whole().faces) {
      const auto [p, q, r] = corners(face);
      const auto passes = [&](Vec3d from, Vec3d to) {
        return dot(cross(from - origin, to - origin), inwards) > 0;
      };
      if (!passes(p, q) || !passes(q, r) || !passes(r, p)) continue;
      const double distance = dot(p - origin, area_vector(face)) / dot(inwards, area_vector(face));
      if (distance > 0) depth = std::min(depth, distance);
    }
    // Chords crowd in the middle, so points keep towards the surface.
    return origin + inwards * (std::isfinite(depth) ? depth / 2 * square(random.between(0.1, 1)) : 0);
  }

  /// Adds what lies within all the planes.
  void add_part(std::span<const CuttingPlane> cell, const MaterialPtr& inside, Node& group,
                Shard& shard) const {
    std::optional<ClippedMesh> left;
    for (const CuttingPlane& plane : cell) {
      const double height = dot(box_.center(), plane.normal) - plane.offset;
      const double reach = cuttable_ ? dot(box_.size() / 2, abs(plane.normal)) : 0;
      if (height > reach) return;
      if (height <= -reach) continue;
      if (auto less = (left ? *left : whole()).cut(plane)) left = std::move(less);
      if (left && left->faces.empty()) return;
    }
    const std::vector<Vec3d>& points = (left ? *left : whole()).positions;
    shard.hull.insert(shard.hull.end(), points.begin(), points.end());
    group.children.push_back(left ? node_of(*left, inside) : node_);
  }

  NodePtr node_of(const ClippedMesh& offcut, const MaterialPtr& inside) const {
    if (!mesh_) {
      const auto cell = std::make_shared<Node>(Node{.material = inside ? inside : node_->material,
                                                    .shape = std::make_shared<const Mesh>(plain_mesh(offcut)),
                                                    .precedence = node_->precedence});
      return std::make_shared<Node>(
          Node{.shape = std::make_shared<const Csg>(Csg{Csg::Operation::kIntersection, {node_, cell}}),
               .part_id = node_->part_id});
    }
    Mesh mesh = mesh_->mesh_of(offcut, inside);
    // The old faces lose their own materials here, so that the new ones can keep theirs.
    const bool shows_inside = inside && node_->replaces_materials;
    if (shows_inside) {
      std::fill(mesh.materials.begin(), mesh.materials.end() - 1, nullptr);
      mesh.colors = {};
    }
    return std::make_shared<Node>(Node{.material = node_->material,
                                       .replaces_materials = node_->replaces_materials && !shows_inside,
                                       .shape = std::make_shared<const Mesh>(std::move(mesh)),
                                       .precedence = node_->precedence,
                                       .part_id = node_->part_id});
  }

  std::vector<ClippedMesh> shells() const { return mesh_ ? mesh_->shells() : std::vector<ClippedMesh>{}; }

 private:
  std::array<Vec3d, 3> corners(const ClippedMesh::Face& face) const {
    const std::vector<Vec3d>& positions = whole().positions;
    return {positions[face.vertices[0]], positions[face.vertices[1]], positions[face.vertices[2]]};
  }

  Vec3d area_vector(const ClippedMesh::Face& face) const {
    const auto [a, b, c] = corners(face);
    return cross(b - a, c - a);
  }

  NodePtr node_;
  std::optional<CuttableMesh> mesh_;
  ClippedMesh block_;
  /// What is neither a mesh nor a solid goes whole with the cell that has its middle.
  bool cuttable_ = true;
  Bounds3d box_;
  /// Of the faces up to each.
  std::vector<double> areas_;
};

/// The nearest first, as those take most away.
std::vector<CuttingPlane> cell_around(std::span<const Vec3d> seeds, Vec3d seed) {
  std::vector<Vec3d> others(seeds.begin(), seeds.end());
  std::erase(others, seed);
  std::ranges::stable_sort(others, {}, [&](Vec3d other) { return length(other - seed); });
  std::vector<CuttingPlane> planes;
  for (const Vec3d other : others) {
    const Vec3d normal = normalize(other - seed);
    planes.push_back({normal, dot(normal, (seed + other) / 2)});
  }
  return planes;
}

std::vector<Shard> centred(std::vector<Shard> shards) {
  std::erase_if(shards, [](const Shard& shard) { return shard.hull.empty(); });
  for (Shard& shard : shards) shard.center = bounds_of({&shard, 1}).center();
  return shards;
}

}  // namespace

std::vector<Shard> own_parts(const NodePtr& whole) {
  const std::vector<Node> shapes = unfold_shapes(whole, /*will_be_cut=*/false);
  std::vector<Shard> shards;
  if (shapes.size() == 1 && std::holds_alternative<MeshPtr>(shapes.front().shape)) {
    SolidCheck solids;
    const Breakable mesh(shapes.front(), solids);
    for (const ClippedMesh& shell : mesh.shells())
      shards.push_back({mesh.node_of(shell, nullptr), shell.positions, {}});
    return centred(std::move(shards));
  }
  Outline outline(whole);
  for (const Node& shape : shapes) {
    const auto node = std::make_shared<Node>(shape);
    const Bounds3d box = outline.bounds_of(*node);
    if (!box.empty()) shards.push_back({node, ClippedMesh::of(box).positions, {}});
  }
  return centred(std::move(shards));
}

std::vector<Shard> voronoi_fragments(const NodePtr& whole, int count, uint32_t seed,
                                     const MaterialPtr& inside) {
  SolidCheck solids;
  std::vector<Breakable> shapes;
  std::vector<double> areas;
  for (Node& shape : unfold_shapes(whole, /*will_be_cut=*/true)) {
    shapes.emplace_back(std::move(shape), solids);
    areas.push_back((areas.empty() ? 0 : areas.back()) + shapes.back().area());
  }
  if (areas.empty() || !(areas.back() > 0)) throw Error("there is nothing to break");

  Random random(seed);
  std::vector<Vec3d> seeds(count);
  for (Vec3d& point : seeds)
    point =
        shapes[std::ranges::lower_bound(areas, random.between(0, areas.back())) - areas.begin()].random_point(
            random);
  std::vector<Shard> shards(seeds.size());
  parallel_for(shards.size(), 1, [&](size_t i) {
    const std::vector<CuttingPlane> cell = cell_around(seeds, seeds[i]);
    Node group;
    for (const Breakable& shape : shapes) shape.add_part(cell, inside, group, shards[i]);
    shards[i].node = std::make_shared<Node>(std::move(group));
  });
  return centred(std::move(shards));
}

Bounds3d bounds_of(std::span<const Shard> shards) {
  Bounds3d box;
  for (const Shard& shard : shards) {
    for (const Vec3d point : shard.hull) box.extend(point);
  }
  return box;
}

std::vector<NodePtr> fling(std::span<const Shard> shards, const Burst& burst) {
  std::vector<NodePtr> flung;
  Random random(0);
  for (const Shard& shard : shards) {
    const Vec3d axis = random_direction(random);
    Transform move = Transform::rotation(axis, burst.spin * random.between(0.5, 1.5));
    move.origin = shard.center - move.vector(shard.center) + (shard.center - burst.from) * burst.spread -
                  burst.up * burst.drop;
    if (burst.floor) {
      double lowest = *burst.floor;
      for (const Vec3d point : shard.hull) lowest = std::min(lowest, dot(move.point(point), burst.up));
      move.origin += burst.up * (*burst.floor - lowest);
    }
    flung.push_back(std::make_shared<Node>(Node{.transform = move, .children = {shard.node}}));
  }
  return flung;
}

}  // namespace raywright
