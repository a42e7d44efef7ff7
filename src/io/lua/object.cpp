#include "io/lua/object.h"

#include <fmt/format.h>

#include "io/model_limits.h"

namespace raywright {
namespace {

constexpr const char* kObjectType = "rw value";

int refuse_field(lua_State* lua) {
  throw Error(
      fmt::format("{} has no fields or methods, and cannot change; rw.group{{ it, ... }} places it anew",
                  describe(object_at(lua, 1)->object)));
}

/// A weak table can still hand the object out, so it is left valid.
int empty_object(lua_State* lua) {
  static_cast<NumberedObject*>(lua_touserdata(lua, 1))->object = SceneItem{};
  return 0;
}

int object_as_text(lua_State* lua) {
  push_text(lua, describe(object_at(lua, 1)->object));
  return 1;
}

}  // namespace

void UnfoldedSize::add(const UnfoldedSize& other) {
  depth = std::max(depth, other.depth);
  placements += other.placements;
  lights += other.lights;
  least_growth = std::min(least_growth, other.least_growth);
  most_growth = std::max(most_growth, other.most_growth);
  constexpr double kMostGrowth = kMaxCoordinate * kMaxCoordinate * kMaxCoordinate;
  if (least_growth < 1 / kMostGrowth || most_growth > kMostGrowth) {
    throw Error(
        fmt::format("sizes and scales multiply to something too small or too large: the limits are {} and {}",
                    1 / kMaxCoordinate, kMaxCoordinate));
  }
  if (depth > kMaxNodeDepth)
    throw Error(fmt::format("groups nest deeper than the limit of {}", kMaxNodeDepth));
  if (placements > kMaxPlacements) {
    throw Error(fmt::format("once unfolded, there are more instances than the limit of {} million",
                            kMaxPlacements / 1'000'000));
  }
  if (lights > kMaxScriptLights)
    throw Error(fmt::format("once unfolded, there are more lights than the limit of {}", kMaxScriptLights));
}

UnfoldedSize UnfoldedSize::enclosed(const Transform& transform) const {
  const double growth = std::abs(transform.determinant());
  UnfoldedSize whole;
  whole.add({depth + 1, placements + 1, lights, least_growth * growth, most_growth * growth});
  return whole;
}

void register_objects(lua_State* lua) {
  constexpr auto kMethods = std::to_array<luaL_Reg>({{"__gc", empty_object},
                                                     {"__index", guarded<refuse_field>},
                                                     {"__newindex", guarded<refuse_field>},
                                                     {"__tostring", object_as_text},
                                                     {"__metatable", nullptr},
                                                     {}});
  luaL_newmetatable(lua, kObjectType);
  luaL_setfuncs(lua, kMethods.data(), 0);
  lua_pop(lua, 1);
}

void push_object(lua_State* lua, ScriptObject object) {
  new (lua_newuserdatauv(lua, sizeof(NumberedObject), 0))
      NumberedObject{std::move(object), Script::of(lua).next_serial()};
  luaL_setmetatable(lua, kObjectType);
}

const NumberedObject* object_at(lua_State* lua, int index) {
  return static_cast<const NumberedObject*>(luaL_testudata(lua, index, kObjectType));
}

std::string_view describe(const ScriptObject& object) {
  return std::visit(
      Overloaded{[](const SceneItem& item) { return item.node ? "a shape or group" : "a light"; },
                 [](const MaterialPtr&) { return "a material"; },
                 [](const Shared<TextureMap>&) { return "a texture"; },
                 [](const Shared<Camera>&) { return "a camera"; },
                 [](const Shared<Environment>&) { return "an environment"; },
                 [](const Shared<Scene>&) { return "a scene"; },
                 [](const Shared<ScriptAnimation>&) { return "an animation"; }},
      object);
}

}  // namespace raywright
