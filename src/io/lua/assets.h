// What is worked out once for a script: the models and pictures that it names, and which things are solid.
#pragma once

#include <list>
#include <map>
#include <unordered_set>

#include "io/lua/value.h"
#include "scene/shatter/shatter.h"
#include "scene/solid.h"

namespace raywright {

struct Breakage {
  NodePtr whole;
  /// With none, it comes apart into its own parts.
  int fragments = 0;
  uint32_t seed = 0;
  MaterialPtr inside;
};

class ScriptAssets {
 public:
  /// The one that belongs to this state.
  static ScriptAssets& of(lua_State* lua);

  explicit ScriptAssets(Script& script) : script_(script) {}

  /// Reading a file does not count against the script's time. With a crease angle, that replaces each mesh's
  /// own, and its normals.
  SceneItem model(const std::filesystem::path& path, std::optional<double> crease_angle);
  TexturePtr texture(const std::filesystem::path& path);
  /// A texture from above, with its green in every channel.
  TexturePtr grey_texture(const TexturePtr& texture);
  Shared<Image<Color>> environment_map(const std::filesystem::path& path);

  /// The same as last time, if the breakage is alike. Good until the next call.
  std::span<const Shard> shards(const Breakage& how);

  /// Nothing if all under the node is solid; else a phrase. No group or mesh is looked at twice.
  std::optional<std::string> why_not_solid(const NodePtr& node);

 private:
  enum class Use : uint8_t { kModel, kTexture, kEnvironmentMap };

  template <typename Read>
  auto read_once(Use use, const std::filesystem::path& file, const Read& read);
  /// The same for every name of a file.
  static std::filesystem::path identity_of(const std::filesystem::path& path);
  void note_read(const std::filesystem::path& path) const;

  Script& script_;
  std::map<std::pair<std::filesystem::path, std::optional<double>>, SceneItem> models_;
  std::map<std::filesystem::path, TexturePtr> textures_;
  std::map<TexturePtr, TexturePtr> grey_textures_;
  std::map<std::filesystem::path, Shared<Image<Color>>> environment_maps_;
  std::map<std::pair<Use, std::filesystem::path>, std::exception_ptr> failures_;
  /// The latest first.
  std::list<std::pair<Breakage, std::vector<Shard>>> shards_;
  SolidCheck solids_;
  std::unordered_set<NodePtr> solid_groups_;
};

/// The file that `name` gives, starting from the file that is running. Throws unless it is there, in a
/// folder that the script may read.
std::filesystem::path named_file(const LuaTable& arguments, const LuaValue& name);

/// A copy of a hierarchy in which each mesh has become what `replace` makes of it. Sharing is kept. Other
/// shapes are an error.
NodePtr replace_meshes(Script& script, const NodePtr& root,
                       const std::function<Shape(const MeshPtr&)>& replace);

UnfoldedSize unfolded_size(const Node& node);

size_t bytes_of(const Mesh& mesh);

template <typename T>
size_t bytes_of(const std::vector<T>& values) {
  return values.capacity() * sizeof(T);
}

}  // namespace raywright
