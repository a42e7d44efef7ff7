// What the constructors work with while one scene is built: its limits, and what is worked out once for it. A
// front end derives from this, and turns its own syntax into calls of the constructors (constructor.h).
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <list>
#include <map>
#include <unordered_set>

#include "scene/builder/object.h"
#include "scene/shatter/shatter.h"
#include "scene/sky.h"
#include "scene/solid.h"

namespace raywright {

struct Breakage {
  NodePtr whole;
  /// With none, it comes apart into its own parts.
  int fragments = 0;
  uint32_t seed = 0;
  MaterialPtr inside;
};

class Builder {
 public:
  Builder() = default;
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  virtual ~Builder() = default;

  /// Long loops call this. It throws if time is up.
  virtual void check_time() const = 0;
  /// Throws unless this many more bytes fit beside held_bytes().
  virtual void make_room(size_t bytes) = 0;

  /// Counts the value, with the bytes that it owns, as held for as long as it lives.
  template <typename T>
  Shared<T> hold(T value, size_t owned_bytes = 0) {
    constexpr size_t kBookkeeping = 80;
    const size_t bytes = sizeof(T) + owned_bytes + kBookkeeping;
    before_holding(bytes);
    *held_bytes_ += bytes;
    return {new T(std::move(value)), [held = held_bytes_, bytes](const T* dying) {
              delete dying;
              *held -= bytes;
            }};
  }

  /// Each file is read once. A crease angle replaces each mesh's own, and its normals.
  SceneItem model(const std::filesystem::path& path, std::optional<double> crease_angle);
  MipMapPtr image(const std::filesystem::path& path);
  Shared<Image<Color>> environment_map(const std::filesystem::path& path);
  /// The same as last time, if the sky is.
  Shared<Image<Color>> sky_map(const Sky& sky);
  Volume volume(const std::filesystem::path& path, const std::string& grid_name);

  /// The same as last time, if the breakage is alike. Good until the next call.
  std::span<const Shard> shards(const Breakage& how);

  /// Nothing if all under the node is solid; else a phrase. No group or mesh is looked at twice.
  std::optional<std::string> why_not_solid(const NodePtr& node);

  /// A copy of a hierarchy in which each mesh has become what `replace` makes of it. Sharing is kept. Other
  /// shapes are an error.
  NodePtr replace_meshes(const NodePtr& root, const std::function<Shape(const MeshPtr&)>& replace);

 protected:
  virtual NodePtr read_model(const std::filesystem::path& path) = 0;
  virtual AnyImage read_image(const std::filesystem::path& path) = 0;
  virtual Volume read_volume(const std::filesystem::path& path, const std::string& grid_name) = 0;
  virtual void before_holding(size_t bytes) { make_room(bytes); }

  size_t held_bytes() const { return *held_bytes_; }

 private:
  /// Scenes outlive the builder.
  std::shared_ptr<std::atomic<size_t>> held_bytes_ = std::make_shared<std::atomic<size_t>>();
  std::map<std::pair<std::filesystem::path, std::optional<double>>, SceneItem> models_;
  std::map<std::filesystem::path, MipMapPtr> images_;
  std::map<std::filesystem::path, Shared<Image<Color>>> environment_maps_;
  std::map<std::pair<std::filesystem::path, std::string>, Volume> volumes_;
  std::pair<Sky, Shared<Image<Color>>> sky_;
  /// The latest first.
  std::list<std::pair<Breakage, std::vector<Shard>>> shards_;
  SolidCheck solids_;
  std::unordered_set<NodePtr> solid_groups_;
};

size_t bytes_of(const Mesh& mesh);

template <typename T>
size_t bytes_of(const std::vector<T>& values) {
  return values.capacity() * sizeof(T);
}

}  // namespace raywright
