// Dual contouring (Ju, Losasso, Schaefer and Warren 2002). Each edge of the grid that the surface crosses
// gives a quad. Its corners lie in the four cells around, where the tangent planes of each cell's edges meet.
#include "compile/tessellation/contour.h"

#include <unordered_set>
#include <utility>

#include "base/error.h"
#include "base/parallel.h"
#include "compile/csg.h"
#include "kernel/shapes/box.h"
#include "kernel/shapes/shape_surface.h"

namespace raywright {
namespace {

constexpr size_t kEdgesPerTask = 1024;

/// One solid in a world of its own, in its own space.
class ProbedSolid {
 public:
  explicit ProbedSolid(const Shape& shape) {
    BuildContext context(compiled_);
    shape_.material = context.materials.index_of(nullptr);
    const auto* csg = std::get_if<Shared<Csg>>(&shape);
    if (const auto piece =
            csg != nullptr ? compile_csg(**csg, {}, context) : context.pieces_of(shape).front()) {
      shape_.primitive = piece->primitive;
      box = piece->bounds;
    }
    list_materials(shape, context.materials);
    World& world = compiled_.world;
    world.geometry.block = context.bvhs.data();
    world.parts = context.storage.keep(std::move(context.parts));
    context.materials.finish(world);
    materials.resize(world.materials.size());
  }

  /// All that have t > 0.
  std::vector<Crossing> crossings(const Line& line) const {
    for (size_t room = 32;; room *= 4) {
      std::vector<Crossing> found(room);
      CrossingList list(found, 0, kInfinityOf<double>);
      find_crossings(compiled_.world.geometry, shape_.primitive, line, list);
      if (!list.full()) return {list.found().begin(), list.found().end()};
    }
  }

  /// The piece of the surface that was crossed, at another point that is close to it.
  SurfacePoint surface_near(Vec3d point, Vec3d direction, Crossing crossing) const {
    crossing.t = 0;
    SurfacePoint surface;
    find_crossing_surface(compiled_.world, shape_, {point, direction}, crossing, surface);
    return surface;
  }

  size_t material_of(const SurfacePoint& surface) const {
    return surface.material - compiled_.world.materials.data();
  }

  Bounds3d box;
  /// Null where it is inherited.
  std::vector<MaterialPtr> materials;

 private:
  void list_material(const MaterialPtr& material, MaterialList& list) {
    const uint32_t index = list.index_of(material.get());
    if (index >= materials.size()) materials.resize(index + 1);
    materials[index] = material;
  }

  void list_materials(const Shape& shape, MaterialList& list) {
    const auto of_mesh = [&](const MeshPtr& mesh) {
      for (const MaterialPtr& material : mesh->materials) list_material(material, list);
    };
    std::visit(
        Overloaded{of_mesh, [&](const Shared<Subdivision>& surface) { of_mesh(surface->cage); },
                   [&](const Shared<Csg>& csg) { list_materials(csg->operands, list); }, [](const auto&) {}},
        shape);
  }

  void list_materials(std::span<const NodePtr> nodes, MaterialList& list) {
    for (const NodePtr& node : nodes) {
      if (!listed_.insert(node.get()).second) continue;
      list_material(node->material, list);
      list_materials(node->shape, list);
      list_materials(node->children, list);
    }
  }

  CompiledWorld compiled_;
  PlacedShape shape_{};
  std::unordered_set<const Node*> listed_;
};

using GridPlace = Vec3<int>;

/// Its outermost points are all outside the box.
struct ContourGrid {
  ContourGrid(const Bounds3d& box, int most_cells) {
    // A thin plate still gets a few cells across.
    const double fewest = std::min(most_cells, 16);
    for (int axis = 0; axis < 3; ++axis) {
      const double cells =
          std::max(std::ceil(most_cells * (box.size()[axis] / max_component(box.size()))), fewest);
      points[axis] = static_cast<int>(cells) + 2;
      cell[axis] = box.size()[axis] / cells;
    }
    // Odd shares of a cell keep the grid's lines out of faces, axes and diagonals.
    origin = box.lower - cell * Vec3d{0.4142, 0.5772, 0.4669};
  }

  size_t index(GridPlace place) const {
    return (static_cast<size_t>(place.z) * points.y + place.y) * points.x + place.x;
  }
  Vec3d at(GridPlace place) const {
    return origin + cell * Vec3d{1.0 * place.x, 1.0 * place.y, 1.0 * place.z};
  }

  GridPlace points;
  Vec3d origin, cell;
};

struct CrossedEdge {
  GridPlace start;
  int axis;
  /// Whether it runs from the inside out.
  bool leaves;
  Crossing crossing;
  Vec3d point, normal;

  /// Anticlockwise from outside.
  GridPlace cell(int corner) const {
    if (!leaves) corner = 3 - corner;
    GridPlace place = start;
    place[(axis + 1) % 3] -= static_cast<int>(corner == 0 || corner == 3);
    place[(axis + 2) % 3] -= static_cast<int>(corner < 2);
    return place;
  }
};

class EdgeFinder {
 public:
  EdgeFinder(const ProbedSolid& solid, const ContourGrid& grid)
      : solid_(solid), grid_(grid), inside_(grid.index({0, 0, grid.points.z})) {}

  std::vector<CrossedEdge> find() {
    std::vector<CrossedEdge> edges;
    for (int axis = 0; axis < 3; ++axis) {
      const int across = (axis + 1) % 3;
      const int through = (axis + 2) % 3;
      std::vector<std::vector<CrossedEdge>> slices(grid_.points[through] - 2);
      parallel_for(slices.size(), 1, [&](size_t slice) {
        GridPlace start;
        start[through] = static_cast<int>(slice) + 1;
        for (start[across] = 1; start[across] + 1 < grid_.points[across]; ++start[across])
          follow_line(start, axis, slices[slice]);
      });
      for (const auto& slice : slices) edges.insert(edges.end(), slice.begin(), slice.end());
    }
    return edges;
  }

 private:
  /// The lines along x alone say which points are inside, so the mesh closes even where others would differ.
  void follow_line(GridPlace place, int axis, std::vector<CrossedEdge>& edges) {
    Line line{grid_.at(place), {}};
    line.direction[axis] = grid_.cell[axis];
    std::optional<std::vector<Crossing>> crossings;
    if (axis == 0) mark_inside(place, crossings.emplace(solid_.crossings(line)));
    for (GridPlace next = place; ++next[axis] < grid_.points[axis]; place = next) {
      const bool leaves = inside_[grid_.index(place)] != 0;
      if (leaves == (inside_[grid_.index(next)] != 0)) continue;
      if (!crossings) crossings = solid_.crossings(line);
      const double middle = place[axis] + 0.5;
      const auto nearest = std::ranges::min_element(*crossings, {}, [&](const Crossing& crossing) {
        return std::abs(crossing.t - middle) + (crossing.entering == leaves ? 1 : 0);
      });
      if (nearest != crossings->end() && std::abs(nearest->t - middle) < 1) {
        add_edge({place, axis, leaves, *nearest, line.at(nearest->t), line.direction}, edges);
      } else {
        add_grazed_edge({place, axis, leaves, {}, grid_.at(leaves ? place : next), {}}, edges);
      }
    }
  }

  void mark_inside(GridPlace start, std::span<const Crossing> crossings) {
    size_t passed = 0;
    for (start.x = 1; start.x + 1 < grid_.points.x; ++start.x) {
      while (passed < crossings.size() && crossings[passed].t < start.x) ++passed;
      inside_[grid_.index(start)] = static_cast<uint8_t>(passed > 0 && crossings[passed - 1].entering);
    }
  }

  /// The edge's normal comes as the direction of its line.
  void add_edge(CrossedEdge edge, std::vector<CrossedEdge>& edges) const {
    edge.normal = to_double(solid_.surface_near(edge.point, edge.normal, edge.crossing).normal);
    edges.push_back(edge);
  }

  /// Its own line only touches the solid, at the edge's inner end. The line along x through there crosses it.
  void add_grazed_edge(CrossedEdge edge, std::vector<CrossedEdge>& edges) const {
    GridPlace start = edge.start;
    start[edge.axis] += static_cast<int>(!edge.leaves);
    const int column = std::exchange(start.x, 0);
    edge.normal = {grid_.cell.x, 0, 0};
    edge.crossing = std::ranges::min(solid_.crossings({grid_.at(start), edge.normal}), {},
                                     [&](const Crossing& crossing) { return std::abs(crossing.t - column); });
    add_edge(edge, edges);
  }

  const ProbedSolid& solid_;
  const ContourGrid& grid_;
  std::vector<uint8_t> inside_;
};

/// A corner of an edge's quad, after the index of the cell that it is in.
using CellCorner = std::pair<uint32_t, uint32_t>;

/// The point that is nearest to all the tangent planes. Damped steps from the crossings' mean reach an edge
/// or a corner, and stay put along directions that the planes leave open.
Vec3d meeting_point(std::span<const CellCorner> corners, std::span<const CrossedEdge> edges, Vec3d cell) {
  constexpr double kDamping = 0.03;
  constexpr int kSteps = 5;
  Transform stiffness = Transform::scaling(Vec3d::all(kDamping));
  Vec3d mean;
  for (const auto& [index, corner] : corners) {
    const CrossedEdge& edge = edges[corner / 4];
    mean += edge.point / static_cast<double>(corners.size());
    stiffness.x += edge.normal * edge.normal.x;
    stiffness.y += edge.normal * edge.normal.y;
    stiffness.z += edge.normal * edge.normal.z;
  }
  const Transform compliance = stiffness.inverse();
  Vec3d point = mean;
  for (int step = 0; step < kSteps; ++step) {
    Vec3d pull;
    for (const auto& [index, corner] : corners) {
      const CrossedEdge& edge = edges[corner / 4];
      pull += edge.normal * dot(edge.point - point, edge.normal);
    }
    point += compliance.vector(pull);
  }
  // Planes that are nearly parallel meet far away.
  return mix(mean, point, std::min(1.0, 1.5 * max_component(cell) / length(point - mean)));
}

void place_vertices(const ContourGrid& grid, std::span<const CrossedEdge> edges, Mesh& mesh) {
  std::vector<CellCorner> corners(4 * edges.size());
  for (uint32_t i = 0; i < corners.size(); ++i)
    corners[i] = {static_cast<uint32_t>(grid.index(edges[i / 4].cell(static_cast<int>(i % 4)))), i};
  std::ranges::sort(corners);
  mesh.corners.resize(corners.size());
  for (auto first = corners.begin(); first != corners.end();) {
    const auto last =
        std::find_if(first, corners.end(), [&](CellCorner other) { return other.first != first->first; });
    mesh.positions.push_back(meeting_point({first, last}, edges, grid.cell));
    for (; first != last; ++first)
      mesh.corners[first->second] = static_cast<uint32_t>(mesh.positions.size() - 1);
  }
}

template <typename Value>
void give_each_corner_one(CornerAttribute<Value>& attribute, size_t corners) {
  attribute.values.resize(corners);
  for (uint32_t i = 0; i < corners; ++i) attribute.indices.push_back(i);
}

/// Each quad is shaded as the piece of the surface that its own edge crossed.
void shade_quads(const ProbedSolid& solid, std::span<const CrossedEdge> edges, Mesh& mesh) {
  constexpr double kLeastAgreement = 0.9;
  give_each_corner_one(mesh.normals, mesh.corners.size());
  give_each_corner_one(mesh.uvs, mesh.corners.size());
  give_each_corner_one(mesh.colors, mesh.corners.size());
  std::vector<size_t> materials(edges.size());
  parallel_for(edges.size(), kEdgesPerTask, [&](size_t i) {
    const CrossedEdge& edge = edges[i];
    const SurfacePoint middle = solid.surface_near(edge.point, edge.normal, edge.crossing);
    materials[i] = solid.material_of(middle);
    for (size_t corner = 4 * i; corner < 4 * i + 4; ++corner) {
      const SurfacePoint own =
          solid.surface_near(mesh.positions[mesh.corners[corner]], edge.normal, edge.crossing);
      // A formula's own creases are not told apart by their faces.
      const bool same_side = dot(to_double(own.normal), edge.normal) > kLeastAgreement;
      mesh.normals.values[corner] = (same_side ? own : middle).shading_normal;
      const Vec2f seam_jump{std::round(own.uv.x - middle.uv.x), std::round(own.uv.y - middle.uv.y)};
      mesh.uvs.values[corner] = own.uv - seam_jump;
      mesh.colors.values[corner] = own.tint;
    }
  });
  if (std::ranges::all_of(mesh.colors.values, [](Color tint) { return tint == Color::all(1); }))
    mesh.colors = {};

  std::vector<uint32_t> slots(solid.materials.size(), kNone);
  for (const size_t material : materials) {
    if (slots[material] == kNone) {
      slots[material] = static_cast<uint32_t>(mesh.materials.size());
      mesh.materials.push_back(solid.materials[material]);
    }
    mesh.face_materials.push_back(static_cast<uint16_t>(slots[material]));
  }
  if (mesh.materials.size() > size_t{1} << 16) throw Error("a CSG solid shows more than 65,536 materials");
  if (mesh.materials.size() == 1) mesh.face_materials = {};
}

Mesh contour_solid(const Shape& shape, int cells, bool with_caps) {
  const ProbedSolid solid(shape);
  if (solid.box.empty() || min_component(solid.box.size()) == 0) return {};
  ContourGrid grid(solid.box, cells);
  std::vector<CrossedEdge> edges = EdgeFinder(solid, grid).find();
  Bounds3d found;
  for (const CrossedEdge& edge : edges) found.extend(edge.point);
  if (found.empty()) return {};
  // A solid that takes up little of its box gets a grid of its own size.
  found = overlap(solid.box, {found.lower - grid.cell * 3.0, found.upper + grid.cell * 3.0});
  if (max_component(found.size()) < 0.7 * max_component(solid.box.size())) {
    grid = ContourGrid(found, cells);
    edges = EdgeFinder(solid, grid).find();
  }

  Mesh mesh;
  place_vertices(grid, edges, mesh);
  size_t kept = 0;
  for (size_t i = 0; i < edges.size(); ++i) {
    if (!with_caps && edges[i].crossing.face != kCurvedFace) continue;
    for (size_t k = 0; k < 4; ++k) mesh.corners[4 * kept + k] = mesh.corners[4 * i + k];
    edges[kept++] = edges[i];
  }
  edges.resize(kept);
  mesh.corners.resize(4 * kept);
  for (uint32_t i = 0; i <= kept; ++i) mesh.face_starts.push_back(4 * i);
  shade_quads(solid, edges, mesh);
  return mesh;
}

}  // namespace

Mesh contour(const Shape& shape, int cells) {
  const auto* quadric = std::get_if<Shared<Quadric>>(&shape);
  if (quadric == nullptr || (*quadric)->caps) return contour_solid(shape, cells, true);
  Quadric solid = **quadric;
  solid.caps = true;
  return contour_solid(std::make_shared<const Quadric>(solid), cells, false);
}

}  // namespace raywright
