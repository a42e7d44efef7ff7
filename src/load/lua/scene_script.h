// Running a Lua scene.
#pragma once

#include "load/load.h"

namespace raywright {

class Script;

/// Keeps the Lua state, with the models that it has read, for as long as it lives.
class SceneScript {
 public:
  SceneScript(const std::filesystem::path& path, const LoadOptions& options);

  /// Runs the file, once: the scene that it returns, or one for each call of gr.render.
  std::vector<Scene> run();

 private:
  std::shared_ptr<Script> script_;
};

}  // namespace raywright
