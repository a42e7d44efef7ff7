#include "io/mitsuba/shapes.h"

#include <fmt/core.h>

#include "io/interchange/camera.h"
#include "io/interchange/materials.h"
#include "io/interchange/meshes.h"
#include "io/mesh_assembly.h"
#include "io/mitsuba/mesh_files.h"
#include "scene/model_limits.h"

namespace raywright::mitsuba {
namespace {

using interchange::kAroundZ;

/// Each is its middle, and where u and v go from there.
MeshPtr squares(std::initializer_list<std::array<Vec3d, 3>> faces, bool is_reversed) {
  Mesh mesh;
  for (const auto& [middle, u, v] : faces) {
    for (const uint32_t corner : {0, 1, 3, 0, 3, 2})
      mesh.corners.push_back(static_cast<uint32_t>(mesh.positions.size()) + corner);
    for (const Vec2f uv : {Vec2f{0, 0}, {1, 0}, {0, 1}, {1, 1}}) {
      mesh.positions.push_back(middle + u * (2.0 * uv.x - 1) + v * (2.0 * uv.y - 1));
      mesh.uvs.values.push_back(uv);
    }
  }
  interchange::settle_sides(mesh, is_reversed);
  return std::make_shared<const Mesh>(std::move(mesh));
}

MeshPtr cube(bool is_reversed) {
  constexpr Vec3d kX{1, 0, 0}, kY{0, 1, 0}, kZ{0, 0, 1};
  // Its pictures are mirrored as they are seen from outside.
  return squares({{-kY, kZ, kX}, {kY, -kX, -kZ}, {kX, kY, -kZ}, {kZ, kY, kX}, {-kX, kY, kZ}, {-kZ, -kY, kX}},
                 !is_reversed);
}

Node sphere(const Plugin& own, bool is_reversed) {
  const double radius = own.number("radius", 1, kZeroOrMore);
  // Its v runs down from +z.
  return {.transform = Transform::translation(own.vector("center")) *
                       Transform::scaling({radius, radius, -radius}) * kAroundZ,
          .shape = is_reversed ? Shape(Sector{.is_reversed = true}) : Sphere{}};
}

Node cylinder(const Plugin& own, bool is_reversed) {
  const Vec3d from = own.vector("p0"), half = (own.vector("p1", {0, 0, 1}) - from) / 2.0;
  const double radius = own.number("radius", 1, kZeroOrMore);
  if (!is_finite(normalize(half))) throw Error("'p0' and 'p1' must differ");
  const Frame<double> axes = Frame<double>::around(normalize(half));
  return {.transform = Transform{axes.x * radius, axes.y * radius, half, from + half} * kAroundZ,
          .shape = Sector{.of = Sector::Of::kCylinder, .is_reversed = is_reversed}};
}

}  // namespace

MeshPtr Shapes::mesh(const Plugin& own, bool keeps_colors) {
  const bool is_flat = own.flag("face_normals", false),
             flips_v = own.flag("flip_tex_coords", own.type == "obj");
  const bool is_reversed = own.flag("flip_normals", false),
             is_mirrored = own.transform("to_world").determinant() < 0;
  const double crease_angle = own.is_old ? own.number("max_smooth_angle", 0, {0, 180}) : 0;
  // Our reader has decoded the colours as sRGB, which only Mitsuba 0.6 does.
  const bool is_linear = own.type == "ply" && !own.flag("srgb", own.is_old);
  own.ignore({"collapse", "load_materials"});
  const auto finish = [=](Mesh& mesh) {
    if (!keeps_colors) mesh.colors = {};
    for (Color& color : mesh.colors.values) color = is_linear ? linear_to_srgb(color) : color;
    for (Vec2f& uv : mesh.uvs.values) uv.y = flips_v ? 1 - uv.y : uv.y;
    if (is_flat || crease_angle > 0) mesh.normals = {};
    const bool has_normals = !mesh.normals.empty();
    // Without normals, the front is found after the mesh has been placed.
    interchange::settle_sides(mesh, is_reversed != (is_mirrored && !has_normals));
    if (has_normals || is_flat) return;
    mesh.crease_angle = crease_angle > 0 ? crease_angle : Mesh::kDefaultCreaseAngle;
    if (crease_angle == 0) interchange::add_vertex_normals(mesh);
  };
  const Parameter& name = own.need("filename");
  const std::string variant = fmt::format("{} {:d}{:d}{:d}{:d}{:d}{:d} {}", own.type, is_flat, flips_v,
                                          is_reversed, is_mirrored, keeps_colors, is_linear, crease_angle);
  Importer& importer = values_.importer;
  if (own.type != "serialized")
    return importer.mesh_in(name, own.type == "obj" ? read_bare_obj : read_bare_ply, variant, finish);

  const int index = own.integer("shape_index", 0, 0, INT32_MAX);
  Shared<ModelFile>& file = serialized_[name.word()];
  if (!file)
    file = std::make_shared<ModelFile>(
        name.place.naming([&] { return importer.open(importer.find(name.word())); }));
  return importer.mesh(
      name.place, fmt::format("{} {} {}", variant, index, name.word()), [&]() -> Importer::MeshJob {
        return [file, index, finish](const WarningSink& warn) {
          Mesh mesh = naming_file(file->name(), [&] { return decode_serialized(file->bytes, index); });
          mesh = assemble_bare(std::move(mesh), {file->path, "", {.warn = warn}});
          finish(mesh);
          return mesh;
        };
      });
}

Node Shapes::curves(const Plugin& own) const {
  const ModelFile file = values_.importer.open(values_.importer.find(own.need("filename").word()));
  const std::optional<double> radius =
      own.type == "hair" ? std::optional(own.number("radius", 0.025, kPositiveNumber)) : std::nullopt;
  own.ignore({"angle_threshold", "reduction"});
  const Transform to_world = own.transform("to_world");
  const int degree = own.type == "bsplinecurve" ? 3 : 1;
  Node all;
  for (std::vector<Curve::Control>& strand :
       naming_file(file.name(), [&] { return decode_strands(file.bytes, radius); })) {
    if (strand.size() < 2 || std::ranges::max(strand, {}, &Curve::Control::radius).radius == 0) continue;
    // Only Mitsuba 0.6 scales the radius too.
    for (Curve::Control& control : strand)
      control = {to_world.point(control.point), control.radius * (radius ? length(to_world.z) : 1)};
    all.children.push_back(
        std::make_shared<Node>(Node{.shape = interchange::curve_through(std::move(strand), degree, false)}));
  }
  return all;
}

Node Shapes::geometry(const Plugin& own, bool keeps_colors, bool& is_placed) {
  const std::string& type = own.type;
  if (type == "obj" || type == "ply" || type == "serialized") return {.shape = mesh(own, keeps_colors)};
  is_placed = type == "linearcurve" || type == "bsplinecurve" || type == "hair";
  if (is_placed) return curves(own);
  const bool is_reversed = own.flag("flip_normals", false);
  own.ignore({"face_normals"});
  if (type == "rectangle") return {.shape = squares({{Vec3d{}, {1, 0, 0}, {0, 1, 0}}}, is_reversed)};
  if (type == "cube") return {.shape = cube(is_reversed)};
  if (type == "sphere") return sphere(own, is_reversed);
  if (type == "cylinder") return cylinder(own, is_reversed);
  if (type == "disk")
    return {
        .transform = kAroundZ,
        .shape = Sector{.lower = 0, .of = Sector::Of::kDisk, .is_reversed = is_reversed, .is_polar = true}};
  const std::vector<std::string> known{"obj",          "ply",        "serialized",     "linearcurve",
                                       "bsplinecurve", "rectangle",  "cube",           "sphere",
                                       "cylinder",     "disk",       "shapegroup",     "instance",
                                       "sdfgrid",      "ellipsoids", "ellipsoidsmesh", "heightfield"};
  if (std::ranges::count(known, type) == 0) own.refuse_type(known);
  values_.importer.leave_out(own);
  return {};
}

Bsdfs::Made Shapes::material(const Plugin& own) {
  Document& document = values_.document;
  const Plugin *bsdf = document.child(own, "bsdf"), *emitter = document.child(own, "emitter");
  const auto medium = [&](std::string_view name) {
    const Parameter* found = own.find(name);
    return found != nullptr ? document.plugin_of(*found) : nullptr;
  };
  const Plugin *interior = medium("interior"), *exterior = medium("exterior");
  if (!plain_)
    plain_ = std::make_shared<Material>(with_black_back(interchange::diffuse_material({Color::all(0.5F)})));
  Bsdfs::Made made = bsdf != nullptr ? bsdfs_.of(*bsdf) : Bsdfs::Made{plain_};
  const auto become = [&](Material material) {
    made.material = std::make_shared<Material>(std::move(material));
  };
  if (bsdf == nullptr && own.is_old && (interior != nullptr || exterior != nullptr))
    become(interchange::unseen_material());
  if (const Plugin* subsurface = document.child(own, "subsurface")) {
    become(document.within(*subsurface, [&] {
      const Medium inside = media_.old_coefficients(*subsurface);
      values_.importer.approximate(*subsurface, "by a random walk inside the shape");
      return interchange::subsurface_material(1.3F, inside, {});
    }));
  }
  if (emitter != nullptr) {
    become(document.within(*emitter, [&] {
      if (emitter->type == "directionalarea")
        values_.importer.approximate(emitter->place, emitter->title(), "by 'area'");
      else if (emitter->type != "area")
        throw Error(emitter->title() + " cannot be in a shape");
      const bool is_unseen = made.material->alpha == 0;
      if (is_unseen)
        values_.importer.approximate(emitter->place, "a lamp that rays pass through", "by a black one");
      emitter->ignore({"sampling_weight"});
      return interchange::with_emission(
          bsdf != nullptr && !is_unseen ? *made.material : interchange::diffuse_material({}),
          values_.color_texture(*emitter, "radiance", Color::all(1), Values::Use::kLight),
          emitter->flag("twosided", false));
    }));
  }
  if (interior != nullptr || exterior != nullptr)
    become(with_media(made.material.get(), media_.of(interior), media_.of(exterior)));
  return made;
}

Shapes::Made Shapes::make(const Plugin& own) {
  if (own.type == "shapegroup" || own.type == "merge") return group(own);
  own.ignore({"silhouette_sampling_weight"});
  values_.document.child(own, "sensor");
  Node node;
  MaterialPtr look;
  size_t placements = 1;
  bool is_placed = false;
  if (own.type == "instance") {
    const Plugin* shared = values_.document.child(own, "shape");
    if (shared == nullptr) throw Error("an instance needs a shapegroup in it");
    const Made inner = values_.document.once(known_, *shared, [&] { return make(*shared); });
    node.children = {inner.node};
    placements += inner.placements;
  } else {
    const Bsdfs::Made made = material(own);
    look = made.material;
    node = geometry(own, made.uses_vertex_colors, is_placed);
    placements += node.children.size();
  }

  const auto wrap = [&] { node = {.children = {std::make_shared<Node>(std::move(node))}}; };
  const Parameter* to_world = own.find("to_world");
  if (!is_placed && to_world != nullptr && to_world->type == "animation" && shutter_[0] < shutter_[1]) {
    constexpr int kSteps = 16;
    Trajectory trajectory;
    for (int i = 0; i <= kSteps; ++i)
      trajectory.keys.push_back(own.transform("to_world", mix(shutter_[0], shutter_[1], 1.0 * i / kSteps)));
    wrap();
    node.transform = trajectory.keys.front();
    node.trajectory = std::make_shared<Trajectory>(std::move(trajectory));
  } else if (!is_placed) {
    node.transform = interchange::checked(own.transform("to_world", shutter_[0]) * node.transform);
  }
  // A medium's grids lie in the world.
  if (look && (look->holds_medium || look->exterior)) wrap();
  node.material = look;
  node.name = own.id;
  return {std::make_shared<Node>(std::move(node)), placements};
}

Shapes::Made Shapes::group(const Plugin& parent) {
  Node all{.name = parent.id};
  size_t placements = 0;
  for (const Plugin* shape : values_.document.children(parent, "shape")) {
    // It shows only in its instances.
    if (shape->type == "shapegroup") continue;
    if (shape->type == "instance" && parent.type == "shapegroup")
      shape->place.fail("a shapegroup cannot hold an instance");
    const Made made = values_.document.once(known_, *shape, [&] { return make(*shape); });
    all.children.push_back(made.node);
    shape->place.naming([&] { check_limit(placements += made.placements, kMaxPlacements, "instances"); });
  }
  return {std::make_shared<Node>(std::move(all)), placements};
}

NodePtr Shapes::read(const Plugin& scene) {
  return group(scene).node;
}

}  // namespace raywright::mitsuba
