// The constructors of meshes, models and subdivision surfaces.
#include <fmt/core.h>

#include <set>

#include "scene/builder/placing.h"
#include "scene/model_limits.h"

namespace raywright {
namespace {

constexpr int kMaxRefinementLevels = 12;
constexpr double kSharpForEver = 10;

/// The crease angle that `smooth` gives, unless it is true.
std::optional<double> declare_smooth(Schema& schema, bool by_default) {
  const Value smooth = schema.value({"smooth", "Or the angle below which edges are"}, "boolean|number", {},
                                    by_default ? "true" : "false");
  if (smooth && smooth.type() != Value::Type::kFlag)
    return smooth.number({0, 180, "true, false or an angle from 0 to 180"});
  return (smooth ? smooth.flag() : by_default) ? std::nullopt : std::optional(0.0);
}

void read_faces(const Value& faces, Builder& builder, Mesh& mesh) {
  mesh.face_starts = {0};
  faces.each([&](const Value& face) {
    const size_t start = mesh.corners.size();
    face.each([&](const Value& index) { mesh.corners.push_back(index.index_into(mesh.positions.size())); });
    const size_t size = mesh.corners.size() - start;
    if (size < 3 || size > kMaxFaceCorners)
      face.fail_expecting(fmt::format("a list of 3 to {} indices", kMaxFaceCorners));
    mesh.face_starts.push_back(static_cast<uint32_t>(mesh.corners.size()));
    // One long list can stand for any number of faces.
    builder.make_room(bytes_of(mesh.corners));
    builder.check_time();
  });
  if (mesh.corners.empty()) faces.fail("is empty");
  if (mesh.corners.size() == 3 * mesh.face_count()) mesh.face_starts = std::vector<uint32_t>();
}

template <typename T, typename Read>
void read_attribute(const Value& list, const Mesh& mesh, CornerAttribute<T>& attribute, Read read) {
  if (!list) return;
  list.each([&](const Value& item) { attribute.values.push_back(read(item)); });
  if (attribute.values.size() == mesh.positions.size()) return;
  if (attribute.values.size() != mesh.corners.size()) {
    list.fail_expecting(
        fmt::format("a list of {}, one for each vertex, or of {}, one for each corner of a face",
                    mesh.positions.size(), mesh.corners.size()));
  }
  for (uint32_t corner = 0; corner < mesh.corners.size(); ++corner) attribute.indices.push_back(corner);
}

struct MakeMesh {
  static constexpr Heading kHeading{"mesh", "[Polygons](#meshes-and-models)"};

  Value vertices, faces, uvs, colors;
  std::optional<double> crease_angle;

  void declare(Schema& schema) {
    vertices = schema.required().value({"vertices"}, "Vector[]");
    faces = schema.required().value({"faces", "Each is a list of indices"}, "integer[][]");
    crease_angle = declare_smooth(schema, false);
    uvs = schema.value({"uvs", "For each vertex, or for each corner"}, "number[][]");
    colors = schema.value({"colors", "For each vertex, or for each corner"}, "Color[]");
  }

  Node make(const Call& call) const {
    Mesh mesh;
    mesh.crease_angle = crease_angle.value_or(180);
    mesh.positions.reserve(vertices.size());
    vertices.each([&](const Value& vertex) { mesh.positions.push_back(vertex.vector()); });
    if (mesh.positions.size() < 3) vertices.fail_expecting("a list of at least 3 points");
    read_faces(faces, call.builder, mesh);
    read_attribute(uvs, mesh, mesh.uvs, [](const Value& item) {
      std::array<double, 2> uv{};
      item.read(uv);
      return Vec2f{static_cast<float>(uv[0]), static_cast<float>(uv[1])};
    });
    read_attribute(colors, mesh, mesh.colors, [](const Value& item) { return item.color(kZeroToOne); });
    const size_t bytes = bytes_of(mesh);
    return {.material = mesh.colors.empty() ? nullptr : painted_material(),
            .shape = call.builder.hold(std::move(mesh), bytes)};
  }
};

/// A material that it is placed with replaces those that the item has.
Unplaced around(const SceneItem& item) {
  Unplaced unplaced{{.replaces_materials = true}};
  unplaced.contents.add(item);
  return unplaced;
}

struct MakeModel {
  static constexpr Heading kHeading{"model", "A [model file](#meshes-and-models)"};

  std::filesystem::path path;
  std::optional<double> crease_angle;

  void declare(Schema& schema) {
    schema.required().file({"the file's name", "", 1}, path);
    crease_angle = declare_smooth(schema, true);
  }
  Unplaced make(const Call& call) const { return around(call.builder.model(path, crease_angle)); }
};

/// Each is a path of vertices along the cage's edges, or a single corner.
std::vector<Subdivision::Crease> read_creases(const Value& list, const Mesh& cage, Builder& builder) {
  static const std::array<std::string, 1> keys{"sharpness"};
  std::set<std::pair<uint32_t, uint32_t>> edges;
  for (size_t face = 0; face < cage.face_count(); ++face) {
    const auto corners = std::span(cage.corners).subspan(cage.face_start(face), cage.face_size(face));
    for (size_t i = 0; i < corners.size(); ++i)
      edges.insert(std::minmax(corners[i], corners[(i + 1) % corners.size()]));
  }
  std::vector<Subdivision::Crease> creases;
  list.each([&](const Value& entry) {
    const Table path(entry, keys, Table::kAnyItems);
    if (path.item_count() == 0) entry.fail_expecting("a list of vertices");
    const auto sharpness =
        static_cast<float>(path["sharpness"] ? path["sharpness"].number(kZeroOrMore) : kSharpForEver);
    std::optional<uint32_t> from;
    path.each_item([&](const Value& item) {
      const uint32_t to = item.index_into(cage.positions.size());
      if (from && !edges.contains(std::minmax(*from, to)))
        entry.fail(fmt::format("goes from vertex {} to {}, but no edge joins them",
                               item.number() - to + *from, item.number()));
      if (from || path.item_count() == 1) creases.push_back({from.value_or(to), to, sharpness});
      from = to;
    });
    builder.make_room(bytes_of(creases));
    builder.check_time();
  });
  return creases;
}

struct MakeSubdivision {
  static constexpr Heading kHeading{"subdivision",
                                    "The [limit surface](#subdivision-surfaces) of a mesh or a model"};

  Value cage, creases;
  Subdivision settings;

  void declare(Schema& schema) {
    cage = schema.required().value({"the cage", "", 1}, "Item");
    schema.choice({"scheme"}, settings.scheme, {"catmull-clark", "loop"});
    schema.integer({"levels", "Refines it ahead of time"}, settings.levels, 0, kMaxRefinementLevels);
    creases = schema.value({"creases", "Paths of vertices"}, "Crease[]");
  }

  Unplaced make(const Call& call) const {
    if (cage.as<SceneItem>() == nullptr || !cage.as<SceneItem>()->node)
      cage.fail_expecting("a mesh or a model");
    SceneItem item = *cage.as<SceneItem>();
    size_t meshes = 0;
    item.node = call.builder.replace_meshes(item.node, [&](const MeshPtr& mesh) {
      Subdivision surface = settings;
      surface.cage = mesh;
      if (creases && ++meshes > 1) creases.fail("count the vertices of one mesh, but the cage has several");
      if (creases) surface.creases = read_creases(creases, *mesh, call.builder);
      const size_t bytes = bytes_of(surface.creases);
      return call.builder.hold(std::move(surface), bytes);
    });
    return around(item);
  }
};

}  // namespace

Constructors mesh_constructors() {
  return placed_constructors<MakeMesh, MakeModel, MakeSubdivision>("shapes");
}

}  // namespace raywright
