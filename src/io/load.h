// Reading a file into a Scene.
#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "base/error.h"
#include "scene/scene.h"

namespace raywright {

/// The two generations of CS488 scenes compose their transforms in opposite orders.
enum class Dialect : uint8_t { kOld, kNew };

inline constexpr int kMaxPlate = 1'000'000;
inline constexpr double kMaxScriptSeconds = 1e6;

struct LoadOptions {
  /// Folders, besides its own, from which a file may read the files that it names.
  std::vector<std::filesystem::path> readable_folders{};
  /// Which plate of a slicer project to show, counting from 1.
  std::optional<int> plate{};
  /// Patterns of parts: the only ones to show, if there are any; and those to leave out.
  std::vector<std::string> objects{}, hidden{};
  /// One of the file's own cameras, animations and material variants, by name or by number.
  std::optional<std::string> camera{}, animation{}, variant{};
  /// What a Lua scene reads in rw.params.
  std::map<std::string, std::string> parameters{};
  /// How long one evaluation of a Lua scene may take.
  double script_seconds = 30;
  /// Without this, a course scene's dialect is told from what it uses.
  std::optional<Dialect> dialect{};
  /// Whether a model whose extension says nothing is told by its first bytes.
  bool guesses_format = false;
  /// Receives each line that a Lua scene prints.
  std::function<void(const std::string&)> print{};
  WarningSink warn = [](const std::string&) {};
  /// If set, hears of every file that is read, so that no output is written over one.
  std::function<void(const std::filesystem::path&)> on_read{};
  /// If set, hears of every file that is looked for and not read, since it would matter if it came or went.
  std::function<void(const std::filesystem::path&)> on_sought{};
};

/// In lower case, without their dots.
std::vector<std::string> model_extensions();

/// "a/part" of "a/part.stl", and of "a/part.stl.gz".
std::filesystem::path without_extension(std::filesystem::path path);

/// These two go by the extension.
bool is_lua_scene(const std::filesystem::path& path);
bool may_name_files(const std::filesystem::path& path);

/// Reads a model, by its extension, in its own coordinates. It may be compressed with gzip, or lie in a ZIP
/// archive. Only a glTF file brings lights or a camera.
Scene load_model(const std::filesystem::path& path, const LoadOptions& options = {});

/// Reads a model, or runs a Lua scene. There is at least one scene, and only a course scene gives more.
std::vector<Scene> load_scenes(const std::filesystem::path& path, const LoadOptions& options = {});

inline Scene load_scene(const std::filesystem::path& path, const LoadOptions& options = {}) {
  return std::move(load_scenes(path, options).front());
}

}  // namespace raywright
