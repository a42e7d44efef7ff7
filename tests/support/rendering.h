// Rendering a scene in memory, for tests.
#pragma once

#include "compile/compile.h"
#include "render/develop.h"
#include "render/expose.h"

namespace raywright {

inline Picture render_scene(const Scene& scene, const RenderSettings& settings) {
  const CompiledWorld compiled = compile(scene);
  Tracing tracing(compiled.world);
  const Shot shot{tracing, compile_view(*scene.camera, settings.size, compiled.world), scene.backdrop,
                  scene.ambient};
  return develop(expose(shot, *make_method(shot, settings), settings), settings);
}

inline Vec3d mean_color(const Picture& picture) {
  Vec3d sum;
  for (const Rgba& pixel : picture.subject.pixels) sum += to_double(pixel.color);
  return sum / static_cast<double>(picture.subject.pixels.size());
}

}  // namespace raywright
