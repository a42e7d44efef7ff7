#include "io/lua/assets.h"

#include "base/file.h"
#include "image/image_file.h"
#include "scene/placement.h"
#include "scene/sameness.h"

namespace raywright {
namespace {

UnfoldedSize unfolded_size(const Node& node, std::unordered_map<const Node*, UnfoldedSize>& known) {
  if (const auto found = known.find(&node); found != known.end()) return found->second;
  UnfoldedSize inside;
  for (const NodePtr& child : node.children) inside.add(unfolded_size(*child, known));
  return known[&node] = inside.enclosed(node.transform);
}

struct MeshReplacer {
  Script& script;
  const std::function<Shape(const MeshPtr&)>& replace;
  std::unordered_map<const Node*, NodePtr> nodes{};
  std::unordered_map<const Mesh*, Shape> shapes{};

  NodePtr copy(const Node& original) {
    NodePtr& result = nodes[&original];
    if (result) return result;
    Node node = original;
    if (const auto* mesh = std::get_if<MeshPtr>(&original.shape)) {
      const auto [entry, is_new] = shapes.try_emplace(mesh->get());
      if (is_new) entry->second = replace(*mesh);
      node.shape = entry->second;
    } else if (!std::holds_alternative<std::monostate>(original.shape)) {
      throw Error("it takes meshes and models, and no other shape");
    }
    for (NodePtr& child : node.children) child = copy(*child);
    const size_t bytes = bytes_of(node.children) + node.name.size();
    return result = script.hold(std::move(node), bytes);
  }
};

}  // namespace

ScriptAssets& ScriptAssets::of(lua_State* lua) {
  constexpr const char* kName = "rw assets";
  if (lua_getfield(lua, LUA_REGISTRYINDEX, kName) == LUA_TNIL) {
    lua_pop(lua, 1);
    new (lua_newuserdatauv(lua, sizeof(ScriptAssets), 0)) ScriptAssets(Script::of(lua));
    lua_newtable(lua);
    lua_pushcfunction(lua, [](lua_State* closing) {
      std::destroy_at(static_cast<ScriptAssets*>(lua_touserdata(closing, 1)));
      return 0;
    });
    lua_setfield(lua, -2, "__gc");
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, kName);
  }
  auto* assets = static_cast<ScriptAssets*>(lua_touserdata(lua, -1));
  lua_pop(lua, 1);
  return *assets;
}

template <typename Read>
auto ScriptAssets::read_once(Use use, const std::filesystem::path& file, const Read& read) {
  // Only the first try is off the clock, or a script that catches the error could retry for ever.
  std::exception_ptr& failure = failures_[{use, file}];
  if (failure) std::rethrow_exception(failure);
  const auto pause = script_.pause_clock();
  try {
    return read();
  } catch (const std::exception&) {
    failure = std::current_exception();
    throw;
  }
}

SceneItem ScriptAssets::model(const std::filesystem::path& path, std::optional<double> crease_angle) {
  const std::filesystem::path file = identity_of(path);
  SceneItem& item = models_[{file, crease_angle}];
  if (item.node) return item;
  if (!crease_angle) {
    NodePtr root = read_once(Use::kModel, file, [&] { return load_model(path, script_.options()).root; });
    const UnfoldedSize size = unfolded_size(*root);
    return item = {.node = std::move(root), .size = size};
  }
  SceneItem shaded = model(path, std::nullopt);
  shaded.node = replace_meshes(script_, shaded.node, [&](const MeshPtr& original) {
    Mesh mesh = *original;
    mesh.normals = {};
    mesh.crease_angle = *crease_angle;
    // There is only one flat copy of a file, but no end of other angles.
    const size_t bytes = *crease_angle > 0 ? bytes_of(mesh) : 0;
    return script_.hold(std::move(mesh), bytes);
  });
  return item = shaded;
}

TexturePtr ScriptAssets::texture(const std::filesystem::path& path) {
  const std::filesystem::path file = identity_of(path);
  TexturePtr& texture = textures_[file];
  if (texture) return texture;
  note_read(path);
  return texture = read_once(Use::kTexture, file, [&] {
           return std::make_shared<Texture>(Texture{decode_image(read_file(path), path.string())});
         });
}

TexturePtr ScriptAssets::grey_texture(const TexturePtr& texture) {
  TexturePtr& grey = grey_textures_[texture];
  if (grey) return grey;
  Texture copy = *texture;
  for (Rgba8& pixel : copy.image.pixels) pixel = {pixel.g, pixel.g, pixel.g, pixel.g};
  return grey = std::make_shared<Texture>(std::move(copy));
}

Shared<Image<Color>> ScriptAssets::environment_map(const std::filesystem::path& path) {
  const std::filesystem::path file = identity_of(path);
  Shared<Image<Color>>& image = environment_maps_[file];
  if (image) return image;
  note_read(path);
  return image = std::make_shared<Image<Color>>(
             read_once(Use::kEnvironmentMap, file, [&] { return read_radiance_image(path); }));
}

std::span<const Shard> ScriptAssets::shards(const Breakage& how) {
  constexpr size_t kMostKept = 64;
  const auto known = std::ranges::find_if(shards_, [&](const auto& entry) {
    const Breakage& other = entry.first;
    return other.fragments == how.fragments && other.seed == how.seed &&
           are_alike(other.inside, how.inside) && are_alike(other.whole, how.whole);
  });
  if (known != shards_.end()) {
    shards_.splice(shards_.begin(), shards_, known);
    return shards_.front().second;
  }
  if (shards_.size() == kMostKept) shards_.pop_back();
  std::vector<Shard> shards = how.fragments == 0
                                  ? own_parts(how.whole)
                                  : voronoi_fragments(how.whole, how.fragments, how.seed, how.inside);
  for (Shard& shard : shards) {
    size_t bytes = bytes_of(shard.hull);
    for_each_placement(*shard.node, [&](const Placement& part) {
      if (const auto* mesh = std::get_if<MeshPtr>(part.shape); mesh != nullptr && mesh->use_count() == 1)
        bytes += bytes_of(**mesh);
    });
    shard.node = script_.hold(*shard.node, bytes);
  }
  return shards_.emplace_front(how, std::move(shards)).second;
}

std::optional<std::string> ScriptAssets::why_not_solid(const NodePtr& node) {
  if (auto fault = solids_.fault_of(node->shape)) return fault;
  if (node->children.empty() || solid_groups_.contains(node)) return std::nullopt;
  for (const NodePtr& child : node->children) {
    if (auto fault = why_not_solid(child)) return fault;
  }
  solid_groups_.insert(node);
  return std::nullopt;
}

std::filesystem::path ScriptAssets::identity_of(const std::filesystem::path& path) {
  std::error_code failure;
  std::filesystem::path real = canonical(path, failure);
  if (failure) throw Error(path.string(), failure.message());
  if (!is_regular_file(real, failure)) throw Error(path.string(), "this is a folder or a device, not a file");
  return real;
}

void ScriptAssets::note_read(const std::filesystem::path& path) const {
  if (script_.options().on_read) script_.options().on_read(path);
}

std::filesystem::path named_file(const LuaTable& arguments, const LuaValue& name) {
  std::string text(name.text());
  if (text.empty() || text.find('\0') != std::string::npos) name.fail_expecting("a file's name");
  std::ranges::replace(text, '\\', '/');
  std::filesystem::path path = arguments.script().calling_folder(arguments.lua()) / text;
  const FileAccess& access = arguments.script().access();
  std::error_code absent;
  if (!access.permits(path) || !exists(path, absent)) access.refuse(path, text);
  return path;
}

NodePtr replace_meshes(Script& script, const NodePtr& root,
                       const std::function<Shape(const MeshPtr&)>& replace) {
  return MeshReplacer{script, replace}.copy(*root);
}

UnfoldedSize unfolded_size(const Node& node) {
  std::unordered_map<const Node*, UnfoldedSize> known;
  return unfolded_size(node, known);
}

size_t bytes_of(const Mesh& mesh) {
  const auto of_attribute = [](const auto& attribute) {
    return bytes_of(attribute.values) + bytes_of(attribute.indices);
  };
  return bytes_of(mesh.positions) + bytes_of(mesh.corners) + bytes_of(mesh.face_starts) +
         of_attribute(mesh.uvs) + of_attribute(mesh.second_uvs) + of_attribute(mesh.colors);
}

}  // namespace raywright
