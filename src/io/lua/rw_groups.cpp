// The placement keys, and the constructors that hold other things: groups, CSG and scenes.
#include <fmt/format.h>

#include "io/lua/assets.h"
#include "io/lua/rw.h"

namespace raywright {
namespace {

constexpr int kMaxListDepth = 64;

/// Three rows of four numbers, and perhaps the fourth that every affine transform has.
Transform read_matrix(const LuaValue& matrix) {
  const size_t count = matrix.size();
  if (count != 3 && count != 4) matrix.fail_expecting("3 or 4 rows of 4 numbers");
  Transform transform;
  int axis = 0;
  matrix.each([&](const LuaValue& item) {
    std::array<double, 4> row{};
    item.read(row);
    if (axis == 3) {
      if (row != std::array<double, 4>{0, 0, 0, 1}) item.fail("must be {0, 0, 0, 1}");
      return;
    }
    std::tie(transform.x[axis], transform.y[axis], transform.z[axis], transform.origin[axis]) =
        std::tuple_cat(row);
    ++axis;
  });
  if (transform.determinant() == 0) matrix.fail("flattens space: its determinant is zero");
  return transform;
}

Transform read_transform(const LuaTable& arguments) {
  Transform transform;
  if (const LuaValue matrix = arguments["matrix"]) transform = read_matrix(matrix);
  if (const LuaValue scale = arguments["scale"]) {
    const Vec3d factors = scale.triple(kAnyNumber);
    if (min_component(abs(factors)) == 0) scale.fail("must not be zero on any axis");
    transform = Transform::scaling(factors) * transform;
  }
  if (const LuaValue rotate = arguments["rotate"])
    transform = Transform::euler_rotation(rotate.vector()) * transform;
  transform.origin += arguments["translate"].vector(Vec3d{});
  return transform;
}

using ItemVisitor = std::function<void(const LuaValue&)>;

/// Goes into plain lists, and passes over `false`, which `wanted and shape` leaves.
void visit_flattened(const LuaValue& item, Script& script, const ItemVisitor& visit, int depth = 0) {
  script.check_time();
  if (item.type() == LUA_TTABLE) {
    if (depth == kMaxListDepth)
      throw Error(fmt::format("plain lists nest deeper than the limit of {}; does one hold itself?", depth));
    item.each([&](const LuaValue& inner) { visit_flattened(inner, script, visit, depth + 1); });
  } else if (item.type() != LUA_TBOOLEAN || item.flag(false)) {
    visit(item);
  }
}

/// `visit` sees each thing first, and says whether it has dealt with it.
GroupContents read_contents(const LuaTable& arguments, const std::function<bool(const LuaValue&)>& visit) {
  GroupContents contents;
  const ItemVisitor add = [&](const LuaValue& value) {
    if (visit && visit(value)) return;
    const auto* item = value.as<SceneItem>();
    if (item == nullptr) value.fail_expecting("a shape, a group or a light");
    contents.add(*item);
    arguments.script().make_room(bytes_of(contents.nodes));
  };
  arguments.each_item([&](const LuaValue& item) { visit_flattened(item, arguments.script(), add); });
  return contents;
}

ScriptObject rw_group(const LuaTable& arguments) {
  return place_node(arguments, {}, read_contents(arguments, nullptr));
}

template <Csg::Operation Operation>
ScriptObject rw_csg(const LuaTable& arguments) {
  ScriptAssets& assets = ScriptAssets::of(arguments.lua());
  GroupContents contents = read_contents(arguments, [&](const LuaValue& value) {
    const auto* item = value.as<SceneItem>();
    if (item == nullptr || !item->node) value.fail_expecting("a solid");
    if (item->lights) value.fail("holds a light, and is not just a solid");
    if (const auto fault = assets.why_not_solid(item->node))
      value.fail("is not a closed solid, since " + *fault);
    return false;
  });
  if (contents.nodes.empty()) throw Error("it needs at least one solid");
  const size_t bytes = bytes_of(contents.nodes);
  Node node{.shape = arguments.script().hold(Csg{Operation, std::move(contents.nodes)}, bytes)};
  return place_node(arguments, std::move(node), {.size = contents.size});
}

void gather_lights(const LightGroup& group, const Transform& parent, std::vector<Light>& lights) {
  const Transform transform = parent * group.transform;
  if (group.light) lights.push_back(transformed(*group.light, transform));
  for (const Shared<LightGroup>& child : group.children) gather_lights(*child, transform, lights);
}

/// Takes the value if it is of the slot's kind.
template <typename Kind>
bool take_only_one(const LuaValue& value, std::optional<Kind>& slot, std::string_view kind) {
  const auto* object = value.as<Shared<Kind>>();
  if (object == nullptr) return false;
  if (slot) value.fail(fmt::format("is a second {}; a scene has one at most", kind));
  slot = **object;
  return true;
}

template <bool WantsStudio>
ScriptObject rw_scene(const LuaTable& arguments) {
  Scene scene{.root = nullptr, .wants_studio = WantsStudio};
  std::optional<Environment> environment;
  if (const LuaValue camera = arguments["camera"]; camera && !take_only_one(camera, scene.camera, "camera"))
    camera.fail_expecting("an rw.camera");
  GroupContents contents = read_contents(arguments, [&](const LuaValue& value) {
    return take_only_one(value, scene.camera, "camera") || take_only_one(value, environment, "environment");
  });
  const SceneItem all = place_node(arguments, {}, std::move(contents));
  scene.root = all.node;
  scene.lights.reserve(all.size.lights);
  if (all.lights) gather_lights(*all.lights, {}, scene.lights);
  if (environment) scene.environment = *environment;
  scene.ambient = arguments["ambient"].color(kZeroOrMore, Color{});
  if (const LuaValue up = arguments["up"]) scene.up = static_cast<Axis>(up.choice({"x", "y", "z"}));
  if (const LuaValue size = arguments["size"]) {
    if (size.type() != LUA_TTABLE || size.size() != 2) size.fail_expecting("{width, height}");
    std::vector<int> sides;
    size.each([&](const LuaValue& side) { sides.push_back(static_cast<int>(side.integer(1, INT32_MAX))); });
    scene.size = {sides[0], sides[1]};
  }
  const size_t bytes = bytes_of(scene.lights);
  return arguments.script().hold(std::move(scene), bytes);
}

}  // namespace

void GroupContents::add(const SceneItem& item) {
  size.add(item.size);
  if (item.node) nodes.push_back(item.node);
  if (item.lights) lights.push_back(item.lights);
}

SceneItem place_node(const LuaTable& arguments, Node node, GroupContents contents) {
  const Transform transform = read_transform(arguments);
  node.transform = transform * node.transform;
  if (const LuaValue material = arguments["material"]) {
    if (material.as<MaterialPtr>() == nullptr) material.fail_expecting("a material, such as rw.diffuse{}");
    node.material = *material.as<MaterialPtr>();
  }
  if (const LuaValue name = arguments["name"]) node.name = name.text();
  node.children = std::move(contents.nodes);

  Script& script = arguments.script();
  SceneItem item{.size = contents.size.enclosed(node.transform)};
  if (const size_t bytes = bytes_of(contents.lights))
    item.lights =
        script.hold(LightGroup{.transform = transform, .children = std::move(contents.lights)}, bytes);
  const size_t bytes = bytes_of(node.children) + node.name.size();
  item.node = script.hold(std::move(node), bytes);
  return item;
}

std::span<const RwConstructor> group_constructors() {
  using enum Csg::Operation;
  constexpr std::string_view kSceneKeys = "camera size ambient material";
  static constexpr auto kAll = std::to_array<RwConstructor>({
      {"group", rw_group, "", kPlacementKeys, LuaTable::kAnyItems},
      {"union", rw_csg<kUnion>, "", kPlacementKeys, LuaTable::kAnyItems},
      {"intersection", rw_csg<kIntersection>, "", kPlacementKeys, LuaTable::kAnyItems},
      {"difference", rw_csg<kDifference>, "", kPlacementKeys, LuaTable::kAnyItems},
      {"scene", rw_scene<false>, "", kSceneKeys, LuaTable::kAnyItems},
      {"studio", rw_scene<true>, "up", kSceneKeys, LuaTable::kAnyItems},
  });
  return kAll;
}

}  // namespace raywright
