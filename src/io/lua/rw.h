// The table `rw`, whose constructors make the parts of a scene. docs/scenes.md describes them.
#pragma once

#include "io/lua/value.h"
#include "scene/camera_path.h"

namespace raywright {

struct RwConstructor {
  std::string_view name;
  ScriptObject (*make)(const LuaTable& arguments);
  /// With spaces between them: its own, and those of its family.
  std::string_view keys, common_keys{};
  size_t most_items = 0;
};

std::span<const RwConstructor> shape_constructors();
std::span<const RwConstructor> mesh_constructors();
std::span<const RwConstructor> group_constructors();
std::span<const RwConstructor> material_constructors();
std::span<const RwConstructor> light_constructors();
std::span<const RwConstructor> motion_constructors();

/// Sets the global.
void open_rw(lua_State* lua);

/// What a group holds.
struct GroupContents {
  std::vector<NodePtr> nodes{};
  std::vector<Shared<LightGroup>> lights{};
  UnfoldedSize size{};

  void add(const SceneItem& item);
};

inline constexpr std::string_view kPlacementKeys = "scale rotate translate matrix material name";

/// Makes an item of `node` with `contents` in it, as the placement keys say.
SceneItem place_node(const LuaTable& arguments, Node node, GroupContents contents = {});

/// `to` less `from`, which must differ.
Vec3d axis_between(const LuaValue& to, Vec3d from, std::optional<Vec3d> default_to = {});

inline constexpr std::string_view kCameraKeys = "to up fov height aperture focus";

/// With the keys that say how it is held and what its lens is. `top` overrules the key `up`.
Camera read_camera(const LuaTable& arguments, Vec3d from, Vec3d to, std::optional<Vec3d> top = {});

}  // namespace raywright
