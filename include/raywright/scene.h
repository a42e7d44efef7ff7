// Models and Lua scenes, read from files.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "raywright/basics.h"

namespace rw {

struct LoadOptions {
  /// Which plate of a slicer project, counting from 1. By default, the first.
  std::optional<int> plate{};
  /// If there are any, only the parts that match one are read. Each is a name, perhaps with * and ?.
  std::vector<std::string> objects{};
  /// One of a glTF file's own cameras and animations, by name or by number from 1.
  std::optional<std::string> camera{}, animation{};
  /// Folders, besides its own, from which the file may read the files that it names.
  std::vector<std::filesystem::path> readable_folders{};
  /// How long one evaluation of a Lua scene may take.
  double script_seconds = 30;

  /// These hear each warning, and each line that a Lua scene prints. The scene keeps them, since Scene::at
  /// and render may call them too, perhaps from another thread.
  std::function<void(const std::string& message)> warn{}, print{};

  /// Like `objects`, but of the parts to leave out.
  std::vector<std::string> hidden{};
  /// One of a glTF file's material variants.
  std::optional<std::string> variant{};
  /// What a Lua scene reads in rw.params.
  std::map<std::string, std::string> parameters{};
};

/// How several files go into one scene, in one unit.
enum class Layout {
  kCombined,  ///< each where its file puts it
  kArranged,  ///< side by side on the ground
};

/// A box along the axes.
struct Bounds {
  Vector min, max;
};

/// It never changes. Copies share everything, and any number of threads may use it at once.
class RAYWRIGHT_API Scene {
 public:
  /// Reads STL, OBJ, PLY, 3MF, glTF, GLB, STEP, pbrt or Mitsuba XML, or runs a Lua scene, by the extension.
  /// An animation gives its start, and a course scene its first picture. Throws Error.
  explicit Scene(const std::filesystem::path& file, const LoadOptions& options = {});
  /// Each file is a part, named after it. Throws Error, also if there are none.
  Scene(const std::vector<std::filesystem::path>& files, Layout layout, const LoadOptions& options = {});
  // With no moves, no scene is ever empty.
  Scene(const Scene&) = default;
  Scene& operator=(const Scene&) = default;
  ~Scene() = default;

  /// Around all of its shapes, or zeros if there are none. Tight for meshes, curves and simple shapes.
  Bounds bounds() const;

  /// Their names.
  std::vector<std::string> parts() const;

  /// How long its animation lasts; 0 if nothing moves.
  double seconds() const;
  /// The same scene at a time from 0 to seconds(). Throws Error for any other, or if its script fails.
  Scene at(double time) const;

  struct Data;
  /// For the library's own use.
  const Data& data() const { return *data_; }

 private:
  std::shared_ptr<const Data> data_;
};

}  // namespace rw
