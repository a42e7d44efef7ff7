// A staged scene, made ready for one method.
#pragma once

#include "base/error.h"
#include "compile/compile.h"
#include "render/method.h"

namespace raywright {

struct DrawList;
class RadiositySolution;

class Set {
 public:
  /// The scene has a camera. Its shapes are not kept unless the method draws them itself.
  Set(Scene scene, const RenderSettings& settings, const WarningSink& warn = {});
  Set(const Set&) = delete;
  Set& operator=(const Set&) = delete;
  ~Set();

  Film shoot(const ProgressSink& progress = {});

  /// Whether the denoiser's guides will be free of noise.
  bool has_clean_guides() const;

  /// For radiosity: its patches, with their radiance as their colours.
  Mesh lit_patches();

 private:
  Shot shot();
  /// Found on first use, and good for any camera.
  const RadiositySolution& radiosity(const ProgressSink& progress = {});

  RenderSettings settings_;
  Scene scene_;
  CompiledWorld compiled_;
  std::optional<Tracing> tracing_;
  std::unique_ptr<RadiositySolution> radiosity_;
  /// The rasterisers have this in place of a compiled world.
  std::unique_ptr<DrawList> draw_list_;
};

}  // namespace raywright
