// The constructors of what moves: animations, camera paths and things that shatter.
#include <fmt/format.h>

#include "io/lua/assets.h"
#include "io/lua/rw.h"

namespace raywright {
namespace {

ScriptObject rw_animation(const LuaTable& arguments) {
  const LuaValue function = arguments.item(1, "the function");
  if (function.type() != LUA_TFUNCTION) function.fail_expecting("a function from the time to a scene");
  ScriptAnimation animation{.seconds = arguments["seconds"].number(kPositiveNumber),
                            .fps = arguments["fps"].number({0.001, 1000, "a number from 0.001 to 1000"}, 30)};
  animation.function = function.keep();
  return arguments.script().hold(animation);
}

std::vector<Vec3d> read_points(const LuaValue& list) {
  std::vector<Vec3d> points;
  list.each([&](const LuaValue& point) { points.push_back(point.vector()); });
  return points;
}

ScriptObject rw_camera_path(const LuaTable& arguments) {
  const LuaValue targets = arguments["targets"];
  if (targets && arguments["to"]) targets.fail("cannot be given as well as 'to'");
  const CameraPath path(read_points(arguments["points"]),
                        targets ? read_points(targets) : std::vector{arguments["to"].vector(Vec3d{})},
                        arguments["linear"].flag(false));
  const double share = arguments["at"].number();
  const auto [from, to, top] =
      path.at(path.is_loop() ? share - std::floor(share) : share, arguments["up"].direction(Camera{}.up));
  return arguments.script().hold(read_camera(arguments, from, to, top));
}

ScriptObject rw_shatter(const LuaTable& arguments) {
  const LuaValue whole = arguments.item(1, "what to break"), pieces = arguments["pieces"],
                 inside = arguments["inside"];
  const auto* item = whole.as<SceneItem>();
  if (item == nullptr || !item->node || item->lights)
    whole.fail_expecting("a shape, a model or a group of them");
  if (inside && inside.as<MaterialPtr>() == nullptr)
    inside.fail_expecting("a material, such as rw.diffuse{}");
  Breakage how{.whole = item->node,
               .seed = static_cast<uint32_t>(arguments["seed"].integer(0, UINT32_MAX, 0)),
               .inside = inside ? *inside.as<MaterialPtr>() : nullptr};
  if (pieces.type() == LUA_TSTRING) {
    pieces.choice({"parts"});
  } else {
    how.fragments = static_cast<int>(pieces.integer(1, kMaxFragments, kDefaultFragments));
  }
  const std::span<const Shard> shards = ScriptAssets::of(arguments.lua()).shards(how);
  Burst burst{.from = arguments["from"] ? arguments["from"].vector() : bounds_of(shards).center(),
              .spread = arguments["spread"].number(kAnyNumber, 0),
              .spin = arguments["spin"].number(kAnyNumber, 0),
              .drop = arguments["drop"].number(kAnyNumber, 0)};
  if (const LuaValue floor = arguments["floor"]) burst.floor = floor.number();
  GroupContents contents;
  for (NodePtr& piece : fling(shards, burst)) {
    const UnfoldedSize size = unfolded_size(*piece);
    contents.add({.node = std::move(piece), .size = size});
  }
  return place_node(arguments, {}, std::move(contents));
}

}  // namespace

std::span<const RwConstructor> motion_constructors() {
  static constexpr auto kAll = std::to_array<RwConstructor>({
      {"animation", rw_animation, "seconds fps", "", 1},
      {"camera_path", rw_camera_path, "points targets at linear", kCameraKeys},
      {"shatter", rw_shatter, "pieces seed inside from spread spin drop floor", kPlacementKeys, 1},
  });
  return kAll;
}

}  // namespace raywright
