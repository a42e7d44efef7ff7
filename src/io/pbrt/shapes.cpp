#include "io/pbrt/shapes.h"

#include <fmt/core.h>

#include "io/interchange/meshes.h"
#include "io/mesh_assembly.h"
#include "scene/shape_nodes.h"

namespace raywright::pbrt {
namespace {

template <typename T, typename Make>
std::vector<T> in_groups(std::span<const double> numbers, size_t group, const Make& make) {
  std::vector<T> values(numbers.size() / group);
  for (size_t i = 0; i < values.size(); ++i) values[i] = make(&numbers[i * group]);
  return values;
}

Vec3d three_at(const double* numbers) {
  return {numbers[0], numbers[1], numbers[2]};
}

/// A mesh in the text has no coordinate to be warned of.
const ModelFile kNoFile{};

struct ShapeMaker {
  const Parameters& own;
  const Transform& to_world;
  bool is_reversed;
  Values& values;

  /// `lower` and `upper` are where -1 and 1 go along z.
  Node quadric(Sector sector, double radius, double lower, double upper) const {
    sector.turns = static_cast<float>(std::clamp(own.number("phimax", 360), 0.0, 360.0) / 360);
    sector.is_reversed = is_reversed;
    if (!(radius > 0 && sector.turns > 0 && lower < upper && sector.lower < sector.upper)) return {};
    Node node{.transform = Transform::translation({0, 0, (lower + upper) / 2}) *
                           Transform::scaling({radius, radius, (upper - lower) / 2}) * interchange::kAroundZ,
              .shape = sector};
    if (sector == Sector{}) node.shape = Sphere{};
    return node;
  }

  Node sphere() const {
    const double radius = own.number("radius", 1, kZeroOrMore);
    if (radius == 0) return quadric({}, 0, 0, 0);
    const auto height = [&](std::string_view name, double fallback) {
      return static_cast<float>(std::clamp(own.number(name, fallback) / radius, -1.0, 1.0));
    };
    const float one = height("zmin", -radius), other = height("zmax", radius);
    return quadric({std::min(one, other), std::max(one, other)}, radius, -radius, radius);
  }

  Node cylinder() const {
    const double one = own.number("zmin", -1), other = own.number("zmax", 1);
    return quadric({.of = Sector::Of::kCylinder}, own.number("radius", 1, kZeroOrMore), std::min(one, other),
                   std::max(one, other));
  }

  Node disk() const {
    const double radius = own.number("radius", 1, kZeroOrMore), height = own.number("height", 0);
    const double inner = own.number("innerradius", 0, kZeroOrMore);
    return quadric(
        {.lower = inner < radius ? static_cast<float>(inner / radius) : 1, .of = Sector::Of::kDisk}, radius,
        height - radius, height + radius);
  }

  Mesh polygons(uint32_t sides) const {
    Mesh mesh;
    mesh.positions = in_groups<Vec3d>(own.need("P").groups_of(3), 3, three_at);
    const size_t count = mesh.positions.size();
    const Parameter* indices = count == sides ? own.find("indices") : &own.need("indices");
    if (indices == nullptr) {
      for (uint32_t i = 0; i < sides; ++i) mesh.corners.push_back(i);
    } else {
      mesh.corners = in_groups<uint32_t>(indices->groups_of(sides), 1, [&](const double* index) {
        if (!(*index >= 0 && *index < static_cast<double>(count)) || *index != static_cast<uint32_t>(*index))
          indices->fail(fmt::format("has {}, but 'P' has {} points, counted from 0", *index, count));
        return static_cast<uint32_t>(*index);
      });
    }
    for (uint32_t start = 0; sides != 3 && start <= mesh.corners.size(); start += sides)
      mesh.face_starts.push_back(start);
    mesh.normals.values = in_groups<Vec3f>(for_each_point("N", 3, count), 3,
                                           [](const double* n) { return usable_normal(three_at(n)); });
    mesh.uvs.values = in_groups<Vec2f>(for_each_point("uv", 2, count), 2, [](const double* uv) {
      return Vec2f{static_cast<float>(uv[0]), static_cast<float>(uv[1])};
    });
    own.ignore({"S", "faceIndices"});
    return mesh;
  }

  std::span<const double> for_each_point(std::string_view name, size_t group, size_t points) const {
    const std::span<const double> numbers = own.list(name, group);
    if (numbers.empty() || numbers.size() == group * points) return numbers;
    values.importer().warn(own.need(name).place,
                           has_no_effect(name, "it does not have one value for each point"));
    return {};
  }

  MeshPtr settled(Mesh mesh) const {
    auto usable = std::make_shared<Mesh>(assemble_bare(std::move(mesh), kNoFile));
    interchange::settle_sides(*usable, is_reversed);
    return usable;
  }

  Node triangle_mesh() const { return {.shape = settled(polygons(3))}; }
  Node bilinear_mesh() const {
    const Mesh patches = polygons(4);
    return patches.corners.empty() ? Node{}
                                   : Node{.shape = settled(interchange::tessellated_patches(patches))};
  }

  Node loop_subdivision() const {
    own.ignore({"scheme"});
    Mesh cage = polygons(3);
    cage.normals = {};
    if (cage.corners.empty()) return {};
    // pbrt goes round each vertex clockwise, so its limit normals oppose the winding.
    const ShapeMaker turned{own, to_world, !is_reversed, values};
    return {.shape = std::make_shared<const Subdivision>(Subdivision{turned.settled(std::move(cage)),
                                                                     Subdivision::Scheme::kLoop,
                                                                     {},
                                                                     own.integer("levels", 3, 0, 12),
                                                                     /*rounds_corners=*/true})};
  }

  Node ply_mesh() const {
    const double edge_length = own.number("edgelength", 1, kPositiveNumber);
    std::optional<Textured<float>> height;
    std::string variant = is_reversed ? "reversed" : "";
    if (own.find("displacement") != nullptr) {
      height = values.number_texture(own, "displacement", 0);
      variant += fmt::format("{} {}", own.place.text(), to_world.determinant());
    }
    const auto finish = [height, edge_length, to_world = to_world, is_reversed = is_reversed](Mesh& mesh) {
      mesh.colors = {};
      if (height) mesh = interchange::displaced(std::move(mesh), *height, edge_length, to_world);
      interchange::settle_sides(mesh, is_reversed);
    };
    return {.shape = values.importer().mesh_in(own.need("filename"), read_bare_ply, variant, finish)};
  }

  Node curve() const {
    const double width = own.number("width", 1, kZeroOrMore);
    const double first = own.number("width0", width, kZeroOrMore) / 2,
                 last = own.number("width1", width, kZeroOrMore) / 2;
    const int degree = own.integer("degree", 3, 2, 3);
    const bool is_bezier = own.choice("basis", {"bezier", "bspline"}) == 0;
    if (own.choice("type", {"flat", "cylinder", "ribbon"}) == 2)
      values.importer().approximate(own.place, "a ribbon", "by a round curve");
    own.ignore({"N", "splitdepth"});
    auto controls = in_groups<Curve::Control>(own.need("P").groups_of(3), 3, [](const double* p) {
      return Curve::Control{three_at(p), 0};
    });
    // The ends of a B-spline lie within its outer controls.
    const double margin = is_bezier ? 0 : (degree - 1) / 2.0,
                 span = static_cast<double>(controls.size()) - 1 - 2 * margin;
    for (size_t i = 0; span > 0 && i < controls.size(); ++i)
      controls[i].radius = std::max(mix(first, last, (static_cast<double>(i) - margin) / span), 0.0);
    Node node{.shape = interchange::curve_through(std::move(controls), degree, is_bezier)};
    return first + last > 0 ? node : Node{};
  }
};

struct ShapeType {
  std::string_view name;
  Node (ShapeMaker::*make)() const;
};

constexpr auto kShapeTypes = std::to_array<ShapeType>({{"trianglemesh", &ShapeMaker::triangle_mesh},
                                                       {"curve", &ShapeMaker::curve},
                                                       {"plymesh", &ShapeMaker::ply_mesh},
                                                       {"sphere", &ShapeMaker::sphere},
                                                       {"disk", &ShapeMaker::disk},
                                                       {"cylinder", &ShapeMaker::cylinder},
                                                       {"bilinearmesh", &ShapeMaker::bilinear_mesh},
                                                       {"loopsubdiv", &ShapeMaker::loop_subdivision}});

bool is_bezier_chain(const Curve& curve) {
  return curve.knots[0] == curve.knots[1];
}

}  // namespace

Node make_shape(const Parameters& parameters, const Transform& to_world, bool is_reversed, Values& values) {
  static constexpr auto kOld =
      std::to_array<std::string_view>({"cone", "paraboloid", "hyperboloid", "heightfield", "nurbs"});
  return (ShapeMaker{parameters, to_world, is_reversed, values}.*
          entry_for(parameters, kShapeTypes, kOld).make)();
}

bool extend_curve(Curve& curve, const Curve& next) {
  // A ray that comes near any part of a curve looks at all of it.
  constexpr size_t kMostControls = 25;
  if (curve.degree != next.degree || !is_bezier_chain(curve) || !is_bezier_chain(next) ||
      curve.controls.back() != next.controls.front() ||
      curve.controls.size() + next.controls.size() > kMostControls + 1)
    return false;
  curve.controls.insert(curve.controls.end(), next.controls.begin() + 1, next.controls.end());
  curve.knots = even_knots(curve.controls.size(), curve.degree, /*is_bezier=*/true);
  return true;
}

bool extend_mesh(Mesh& mesh, const Mesh& next) {
  // For more, a mesh of their own costs little beside them.
  constexpr size_t kMostAdded = 16, kMostPositions = 1 << 20;
  if (next.face_count() > kMostAdded || mesh.positions.size() > kMostPositions ||
      mesh.normals.empty() != next.normals.empty() || mesh.uvs.empty() != next.uvs.empty())
    return false;
  const auto first = static_cast<uint32_t>(mesh.positions.size());
  for (const uint32_t corner : next.corners) mesh.corners.push_back(first + corner);
  const auto append = [](auto& all, const auto& more) { all.insert(all.end(), more.begin(), more.end()); };
  append(mesh.positions, next.positions);
  append(mesh.normals.values, next.normals.values);
  append(mesh.uvs.values, next.uvs.values);
  return true;
}

}  // namespace raywright::pbrt
