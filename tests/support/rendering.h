// Making and rendering scenes in memory, for tests.
#pragma once

#include "base/temp_folder.h"
#include "io/load.h"
#include "job/prepared_scene.h"
#include "job/session.h"
#include "render/postprocess.h"

namespace raywright {

/// `contents` are those of rw.scene.
inline Scene lua_scene(const std::string& contents) {
  const TempFolder folder;
  return load_scene(folder.write("scene.lua", "return rw.scene{" + contents + "}"));
}

/// The scene must have a camera.
inline Picture render_scene(const Scene& scene, const RenderSettings& settings) {
  PreparedScene prepared(scene, settings);
  if (settings.pass != Pass::kPicture) return prepared.render_passes({&settings.pass, 1}, settings).front();
  return postprocess(prepared.render(), settings);
}

inline std::string bytes_of_frame(Session& session, int frame) {
  return session.encoder().encode(session.render(frame), ImageFormat::kPfm);
}

inline Vec3d mean_color(const Picture& picture) {
  Vec3d sum;
  for (const Rgba& pixel : picture.subject.pixels) sum += to_double(pixel.color);
  return sum / static_cast<double>(picture.subject.pixels.size());
}

}  // namespace raywright
