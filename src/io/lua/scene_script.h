// Running a Lua scene.
#pragma once

#include "io/load.h"

namespace raywright {

/// The scene that the file returns, or one for each call of gr.render. An animation keeps the Lua state, with
/// the models that it has read.
std::vector<Scene> run_scene_script(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace raywright
