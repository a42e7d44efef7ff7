#include "query/measure.h"

#include <fmt/format.h>

#include <bit>
#include <map>

#include "base/parallel.h"
#include "compile/compile.h"
#include "kernel/shapes/box.h"
#include "kernel/shapes/shape.h"
#include "math/sobol.h"
#include "math/warp.h"
#include "scene/brep/refiner.h"
#include "scene/clusters.h"
#include "scene/extent.h"
#include "scene/mesh_reach.h"
#include "scene/placement.h"
#include "scene/solid.h"
#include "scene/statistics.h"

namespace raywright {
namespace {

/// With this many, two standard errors hold the true value 95% of the time, as they would with endlessly
/// many.
constexpr size_t kRepeats = 64;
constexpr uint32_t kFirstLines = 1 << 9;
constexpr uint32_t kLinesToFindNothing = 1 << 13;
constexpr uint32_t kMostLines = 1 << 19;

/// Such as a floor or a label, which no mending would give a volume.
bool is_flat(const Mesh& mesh) {
  Vec3d normal;
  for (size_t face = 0; face < mesh.face_count(); ++face) {
    const std::span<const uint32_t> corners = mesh.corners_of(face);
    const Vec3d first = mesh.positions[corners[0]];
    const Vec3d own = cross(mesh.positions[corners[1]] - first, mesh.positions[corners[2]] - first);
    if (dot(own, own) > dot(normal, normal)) normal = own;
  }
  if (normal == Vec3d{}) return true;
  const MeshReach reach(mesh);
  const auto along = [&](Vec3d direction) { return reach.along(normalize(direction), -kInfinityOf<double>); };
  return along(normal) + along(-normal) < 1e-4 * length(reach.bounds().size());
}

/// Splits each mesh once.
class MeshSolids {
 public:
  const std::vector<MeshPtr>& of(const MeshPtr& mesh) {
    const auto [entry, is_new] = known_.try_emplace(mesh);
    if (!is_new) return entry->second;
    entry->second = solids_of(mesh);
    for (const MeshPtr& solid : entry->second) known_.try_emplace(solid, std::vector{solid});
    return entry->second;
  }

 private:
  std::map<MeshPtr, std::vector<MeshPtr>> known_;
};

/// The closed shapes under the root, as the operands of one union. Counts those that are left out.
std::vector<NodePtr> closed_shapes(const Scene& scene, const WarningSink& warn, MeshSolids& solids,
                                   size_t& open) {
  std::vector<NodePtr> closed;
  SolidCheck check;
  std::optional<std::string> first_fault;
  for_each_placement(*scene.root, [&](const Placement& placement) {
    const auto add = [&](const Shape& shape) {
      closed.push_back(std::make_shared<Node>(Node{.transform = placement.to_world, .shape = shape}));
    };
    const auto* mesh = std::get_if<MeshPtr>(placement.shape);
    if (const std::optional<std::string> fault = check.fault_of(*placement.shape)) {
      if (mesh != nullptr && !is_flat(**mesh))
        throw Error(*fault + ", so it has no volume; of a model's parts, --object picks those to measure");
      if (open++ == 0) first_fault = fault;
    } else if (mesh != nullptr) {
      // Each then gets its own lines, and all the precision of floats. Where many overlap, a union
      // takes one pass, and a mesh one for every few crossings.
      std::ranges::for_each(solids.of(*mesh), add);
    } else {
      add(*placement.shape);
    }
  });
  if (closed.empty())
    throw Error(first_fault ? *first_fault + ", so it has no volume" : "there is nothing to measure");
  if (first_fault)
    warn(fmt::format("{} open {} left out ({})", open, open == 1 ? "shape is" : "shapes are", *first_fault));
  return closed;
}

/// Lines meet a B-rep's triangles. This is what lies between those and its true faces, which is so little
/// that it does not matter where bodies overlap.
double volume_beyond_facets(std::vector<NodePtr> shapes) {
  std::erase_if(shapes, [](const NodePtr& node) {
    const auto* mesh = std::get_if<MeshPtr>(&node->shape);
    return mesh == nullptr || !(*mesh)->exact;
  });
  return statistics({.root = std::make_shared<Node>(Node{.children = std::move(shapes)})})
      .volume_beyond_facets;
}

double volume_of(const Bounds3d& box) {
  return box.size().x * box.size().y * box.size().z;
}

/// Boxes that together hold all that is solid under some nodes.
struct SolidCover {
  MeshSolids& solids;
  BoundsCache& cache;
  std::vector<Bounds3d> boxes{};

  void add(const Node& node, const Transform& parent) {
    const Transform to_world = parent * node.transform;
    for (const NodePtr& child : node.children) add(*child, to_world);
    const auto* surface = std::get_if<Shared<Subdivision>>(&node.shape);
    if (const MeshPtr* mesh = surface != nullptr ? &(*surface)->cage : std::get_if<MeshPtr>(&node.shape)) {
      for (const MeshPtr& solid : solids.of(*mesh))
        add_box(cache.of(solid, to_world), cache.of(*mesh, to_world));
    } else if (const auto* csg = std::get_if<Shared<Csg>>(&node.shape)) {
      if ((*csg)->operation == Csg::Operation::kIntersection)
        return add_intersection(**csg, cache.of(node.shape, to_world), to_world);
      for (const NodePtr& operand : (*csg)->operands) {
        add(*operand, to_world);
        if ((*csg)->operation == Csg::Operation::kDifference) break;
      }
    } else {
      add_box(cache.of(node.shape, to_world));
    }
  }

  /// Any operand's boxes will do, so it takes the tightest.
  void add_intersection(const Csg& csg, const Bounds3d& whole, const Transform& to_world) {
    std::vector<Bounds3d> best{whole};
    double least = volume_of(whole);
    for (const NodePtr& operand : csg.operands) {
      SolidCover own{solids, cache};
      own.add(*operand, to_world);
      double volume = 0;
      for (Bounds3d& box : own.boxes) volume += (box = overlap(box, whole)).empty() ? 0 : volume_of(box);
      if (volume < least) std::tie(best, least) = std::pair(std::move(own.boxes), volume);
    }
    for (const Bounds3d& box : best) add_box(box);
  }

  void add_box(const Bounds3d& box) { add_box(box, box); }

  /// `whole` is around the shape that it is a piece of.
  void add_box(const Bounds3d& box, const Bounds3d& whole) {
    if (box.empty()) return;
    // The margin is for vertices that were rounded to floats.
    const Vec3d margin = Vec3d::all(rounding_error<float>(16) * max_component(whole.size()));
    boxes.push_back({box.lower - margin, box.upper + margin});
  }
};

struct Moments {
  double volume = 0;
  Vec3d first;
};

/// Lines are parallel in each repeat, and spread evenly over the outline of a region that is stretched to a
/// cube.
class VolumeMeter {
 public:
  VolumeMeter(const World& world, std::vector<Bounds3d> regions)
      : world_(world), regions_(std::move(regions)) {
    for (const Bounds3d& region : regions_) total_weight_ += weight_of(region);
  }

  Moments repeat(uint32_t lines, uint32_t seed) const {
    Moments sum;
    for (uint32_t i = 0; i < regions_.size(); ++i) {
      const auto share = static_cast<uint32_t>(std::ceil(lines * weight_of(regions_[i]) / total_weight_));
      add_region(regions_[i], std::bit_ceil(std::max(share, 1U)), hash(seed, i), sum);
    }
    return sum;
  }

 private:
  /// Errors fall faster than the root of the count, so small regions get more than their share.
  static double weight_of(const Bounds3d& region) { return std::sqrt(volume_of(region)); }

  void add_region(const Bounds3d& region, uint32_t lines, uint32_t seed, Moments& sum) const {
    const Transform stretch = Transform::translation(region.center()) * Transform::scaling(region.size() / 2);
    const Frame<double> axes =
        Frame<double>::around(normalize(to_double(sample_cap(Sampler(0, 0, seed).pair(1), 2))));
    const auto reach = [](Vec3d axis) { return dot(abs(axis), Vec3d::all(1)); };
    const double weight = 4 * reach(axes.x) * reach(axes.y) * stretch.determinant() / lines;
    for (uint32_t i = 0; i < lines; ++i) {
      const Vec2f u = Sampler(0, i, seed).pair(0);
      const Vec3d from = axes.to_world({(2.0 * u.x - 1) * reach(axes.x), (2.0 * u.y - 1) * reach(axes.y), 0});
      add_line(Line{from, axes.z}.through(stretch), region, weight, sum);
    }
  }

  void add_line(const Line& line, const Bounds3d& region, double weight, Moments& sum) const {
    const Stretch inside = inside_box(line, region);
    const Primitive& solid = world_.geometry.shapes[0].primitive;
    std::array<Crossing, 256> room;
    // Infinite while the line is outside.
    double entered = kInfinityOf<double>;
    for (double from = inside.enter; from < inside.exit;) {
      CrossingList list(room, from, inside.exit);
      find_crossings(world_.geometry, solid, line, list);
      for (const Crossing& crossing : list.found()) {
        if (crossing.entering) {
          entered = std::min(entered, crossing.t);
        } else if (entered < crossing.t) {
          sum.volume += weight * (crossing.t - entered);
          sum.first += line.at((crossing.t + entered) / 2) * (weight * (crossing.t - entered));
          entered = kInfinityOf<double>;
        }
      }
      from = list.full() ? room.back().t : inside.exit;
    }
  }

  const World& world_;
  std::vector<Bounds3d> regions_;
  double total_weight_ = 0;
};

}  // namespace

Measurement measure(const Scene& model, const WarningSink& warn, double relative_error, uint32_t seed) {
  const Scene scene = brep::refined_for_measuring(model);
  Measurement result{.center_of_mass = Vec3d::all(std::nan(""))};
  MeshSolids solids;
  std::vector<NodePtr> shapes = closed_shapes(scene, warn, solids, result.open_shapes);
  const double extra_volume = volume_beyond_facets(shapes);
  BoundsCache cache;
  SolidCover cover{solids, cache};
  for (const NodePtr& shape : shapes) cover.add(*shape, {});
  // No lines are spent on the space between.
  std::vector<Bounds3d> regions;
  double room = 0;
  for (const Cluster& cluster : separate(cover.boxes)) room += volume_of(regions.emplace_back(cluster.box));
  const CompiledWorld compiled =
      compile({.root = std::make_shared<Node>(Node{
                   .shape = std::make_shared<const Csg>(Csg{Csg::Operation::kUnion, std::move(shapes)})})});
  if (compiled.world.geometry.shapes == nullptr) return result;

  // Each region takes a line at least, so rounds of fewer would all be alike.
  const uint32_t first_lines = std::max(kFirstLines, static_cast<uint32_t>(regions.size()));

  const VolumeMeter meter(compiled.world, std::move(regions));
  for (uint32_t lines = first_lines;; lines *= 4) {
    std::array<Moments, kRepeats> repeats;
    parallel_for(kRepeats, 1, [&](size_t i) {
      repeats[i] = meter.repeat(lines, hash(hash(seed, lines), static_cast<uint32_t>(i)));
    });
    Moments mean;
    for (const Moments& repeat : repeats)
      mean = {mean.volume + repeat.volume / kRepeats, mean.first + repeat.first / kRepeats};
    double variance = 0;
    for (const Moments& repeat : repeats) variance += square(repeat.volume - mean.volume) / (kRepeats - 1);
    result = {mean.volume > 0 ? mean.volume + extra_volume : 0,
              std::max(std::sqrt(variance / kRepeats), mean.volume * rounding_error<float>(4)),
              mean.first / mean.volume, result.open_shapes};
    // What no line has met may still be there, if it is smaller than the space that each line stands for.
    if (mean.volume == 0) result.standard_error = room / (double{kRepeats} * lines);
    if (result.standard_error < relative_error * result.volume) return result;
    if (lines < (result.volume > 0 ? kMostLines : kLinesToFindNothing)) continue;
    warn(result.volume > 0 ? "the error asked for was not reached within the limit of rays"
                           : "no ray met a solid, so it is empty or very thin");
    return result;
  }
}

}  // namespace raywright
