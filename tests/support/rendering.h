// Making and rendering scenes in memory, for tests.
#pragma once

#include "io/load.h"
#include "job/prepared_scene.h"
#include "render/postprocess.h"
#include "support/temp_folder.h"

namespace raywright {

/// `contents` are those of rw.scene.
inline Scene lua_scene(const std::string& contents) {
  const TempFolder folder;
  return load_scene(folder.write("scene.lua", "return rw.scene{" + contents + "}"));
}

/// The scene must have a camera.
inline Picture render_scene(const Scene& scene, const RenderSettings& settings) {
  return postprocess(PreparedScene(scene, settings).render(), settings);
}

inline Vec3d mean_color(const Picture& picture) {
  Vec3d sum;
  for (const Rgba& pixel : picture.subject.pixels) sum += to_double(pixel.color);
  return sum / static_cast<double>(picture.subject.pixels.size());
}

}  // namespace raywright
