// The constructors of meshes, models and subdivision surfaces.
#include <fmt/format.h>

#include <set>

#include "io/lua/assets.h"
#include "io/lua/rw.h"
#include "io/mesh_assembly.h"

namespace raywright {
namespace {

constexpr int kMaxRefinementLevels = 12;
constexpr double kSharpForEver = 10;

/// The crease angle that `smooth` gives, unless it is true.
std::optional<double> read_crease_angle(const LuaValue& smooth, bool by_default) {
  if (smooth && smooth.type() != LUA_TBOOLEAN)
    return smooth.number({0, 180, "true, false or an angle from 0 to 180"});
  return smooth.flag(by_default) ? std::nullopt : std::optional(0.0);
}

void read_faces(const LuaValue& faces, Script& script, Mesh& mesh) {
  mesh.face_starts = {0};
  faces.each([&](const LuaValue& face) {
    const size_t start = mesh.corners.size();
    face.each(
        [&](const LuaValue& index) { mesh.corners.push_back(index.index_into(mesh.positions.size())); });
    const size_t size = mesh.corners.size() - start;
    if (size < 3 || size > kMaxFaceCorners)
      face.fail_expecting(fmt::format("a list of 3 to {} indices", kMaxFaceCorners));
    mesh.face_starts.push_back(static_cast<uint32_t>(mesh.corners.size()));
    // One long list can stand for any number of faces.
    script.make_room(bytes_of(mesh.corners));
    script.check_time();
  });
  if (mesh.corners.empty()) faces.fail("is empty");
  if (mesh.corners.size() == 3 * mesh.face_count()) mesh.face_starts = std::vector<uint32_t>();
}

template <typename Value, typename Read>
void read_attribute(const LuaValue& list, const Mesh& mesh, CornerAttribute<Value>& attribute, Read read) {
  if (!list) return;
  list.each([&](const LuaValue& item) { attribute.values.push_back(read(item)); });
  if (attribute.values.size() == mesh.positions.size()) return;
  if (attribute.values.size() != mesh.corners.size()) {
    list.fail_expecting(
        fmt::format("a list of {}, one for each vertex, or of {}, one for each corner of a face",
                    mesh.positions.size(), mesh.corners.size()));
  }
  for (uint32_t corner = 0; corner < mesh.corners.size(); ++corner) attribute.indices.push_back(corner);
}

ScriptObject rw_mesh(const LuaTable& arguments) {
  Mesh mesh;
  mesh.crease_angle = read_crease_angle(arguments["smooth"], false).value_or(180);
  const LuaValue vertices = arguments["vertices"];
  mesh.positions.reserve(vertices.size());
  vertices.each([&](const LuaValue& vertex) { mesh.positions.push_back(vertex.vector()); });
  if (mesh.positions.size() < 3) vertices.fail_expecting("a list of at least 3 points");
  read_faces(arguments["faces"], arguments.script(), mesh);
  read_attribute(arguments["uvs"], mesh, mesh.uvs, [](const LuaValue& item) {
    std::array<double, 2> uv{};
    item.read(uv);
    return Vec2f{static_cast<float>(uv[0]), static_cast<float>(uv[1])};
  });
  read_attribute(arguments["colors"], mesh, mesh.colors,
                 [](const LuaValue& item) { return item.color(kZeroToOne); });
  const size_t bytes = bytes_of(mesh);
  return place_node(arguments, {.material = mesh.colors.empty() ? nullptr : painted_material(),
                                .shape = arguments.script().hold(std::move(mesh), bytes)});
}

ScriptObject rw_model(const LuaTable& arguments) {
  const std::filesystem::path path = named_file(arguments, arguments.item(1, "the file's name"));
  GroupContents contents;
  contents.add(ScriptAssets::of(arguments.lua()).model(path, read_crease_angle(arguments["smooth"], true)));
  return place_node(arguments, {.replaces_materials = static_cast<bool>(arguments["material"])},
                    std::move(contents));
}

/// Each is a path of vertices along the cage's edges, or a single corner.
std::vector<Subdivision::Crease> read_creases(const LuaValue& list, const Mesh& cage, Script& script) {
  static const std::array<std::string, 1> keys{"sharpness"};
  std::set<std::pair<uint32_t, uint32_t>> edges;
  for (size_t face = 0; face < cage.face_count(); ++face) {
    const auto corners = std::span(cage.corners).subspan(cage.face_start(face), cage.face_size(face));
    for (size_t i = 0; i < corners.size(); ++i)
      edges.insert(std::minmax(corners[i], corners[(i + 1) % corners.size()]));
  }
  std::vector<Subdivision::Crease> creases;
  list.each([&](const LuaValue& entry) {
    const LuaTable path(entry, keys, LuaTable::kAnyItems);
    if (path.item_count() == 0) entry.fail_expecting("a list of vertices");
    const auto sharpness = static_cast<float>(path["sharpness"].number(kZeroOrMore, kSharpForEver));
    std::optional<uint32_t> from;
    path.each_item([&](const LuaValue& item) {
      const uint32_t to = item.index_into(cage.positions.size());
      if (from && !edges.contains(std::minmax(*from, to)))
        entry.fail(fmt::format("goes from vertex {} to {}, but no edge joins them", *from + 1, to + 1));
      if (from || path.item_count() == 1) creases.push_back({from.value_or(to), to, sharpness});
      from = to;
    });
    script.make_room(bytes_of(creases));
    script.check_time();
  });
  return creases;
}

ScriptObject rw_subdivision(const LuaTable& arguments) {
  const LuaValue cage = arguments.item(1, "the cage"), creases = arguments["creases"];
  if (cage.as<SceneItem>() == nullptr || !cage.as<SceneItem>()->node)
    cage.fail_expecting("a mesh or a model");
  const auto scheme = static_cast<Subdivision::Scheme>(arguments["scheme"].choice({"catmull-clark", "loop"}));
  std::optional<int> levels;
  if (arguments["levels"]) levels = static_cast<int>(arguments["levels"].integer(0, kMaxRefinementLevels));

  Script& script = arguments.script();
  SceneItem item = *cage.as<SceneItem>();
  size_t meshes = 0;
  item.node = replace_meshes(script, item.node, [&](const MeshPtr& mesh) {
    Subdivision surface{.cage = mesh, .scheme = scheme, .levels = levels};
    if (creases && ++meshes > 1) creases.fail("count the vertices of one mesh, but the cage has several");
    if (creases) surface.creases = read_creases(creases, *mesh, script);
    const size_t bytes = bytes_of(surface.creases);
    return script.hold(std::move(surface), bytes);
  });
  GroupContents contents;
  contents.add(item);
  return place_node(arguments, {.replaces_materials = static_cast<bool>(arguments["material"])},
                    std::move(contents));
}

}  // namespace

std::span<const RwConstructor> mesh_constructors() {
  static constexpr auto kAll = std::to_array<RwConstructor>({
      {"mesh", rw_mesh, "vertices faces uvs colors smooth", kPlacementKeys},
      {"model", rw_model, "smooth", kPlacementKeys, 1},
      {"subdivision", rw_subdivision, "scheme levels creases", kPlacementKeys, 1},
  });
  return kAll;
}

}  // namespace raywright
