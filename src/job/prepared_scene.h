// A staged scene, made ready for one method.
#pragma once

#include "base/error.h"
#include "compile/compile.h"
#include "render/integrator.h"
#include "render/postprocess.h"

namespace raywright {

class Device;
class DeviceIntegrator;
struct DrawList;
class RadiositySolution;

/// What all frames of a video have in common. A frame comes out the same whichever were made before it.
struct Series {
  bool moves_shapes;
  Camera first_camera;
};

class PreparedScene {
 public:
  /// The scene has a camera. Unless it is one of a series, its shapes are kept only if the method draws them.
  /// With a device, that does the rendering.
  PreparedScene(Scene scene, const RenderSettings& settings, const WarningSink& warn = {},
                std::optional<Series> series = {}, Device* device = nullptr);
  PreparedScene(const PreparedScene&) = delete;
  PreparedScene& operator=(const PreparedScene&) = delete;
  ~PreparedScene();

  /// To another frame of the series, keeping what it has in common with this one. If it was made for
  /// radiosity or a rasteriser, the settings must be the same; and if not, they must be for neither.
  void change_to(Scene scene, const RenderSettings& settings);

  const RenderSettings& settings() const { return settings_; }

  Film render(const ProgressSink& progress = {});
  /// None of them is the picture. Of the settings, the pass does not count. `to_model` is for positions.
  std::vector<Picture> render_passes(std::span<const Pass> passes, RenderSettings settings,
                                     const Transform& to_model = {});
  /// Like `context`, but for any method.
  const RenderContext& context_for_rays();

  /// For the methods that cast rays, in place of `render`. Both are good until the next change.
  const RenderContext& context() const { return *context_; }
  Integrator& integrator(const ProgressSink& progress = {});
  /// The share of the work that making the method takes.
  double share_of_integrator() const;

  /// Whether the denoiser's guides will be free of noise.
  bool has_clean_guides() const;

  /// For radiosity: its patches, with their radiance as their colours.
  Mesh lit_patches();

 private:
  void compile_shapes();
  void make_context();
  /// Found on first use, and good for any camera.
  const RadiositySolution& radiosity(const ProgressSink& progress = {});

  RenderSettings settings_;
  Device* device_;
  std::optional<Series> series_;
  Scene scene_;
  CompiledWorld compiled_;
  std::optional<TraceContext> tracing_;
  std::optional<RenderContext> context_;
  std::unique_ptr<RadiositySolution> radiosity_;
  std::unique_ptr<Integrator> integrator_;
  /// In place of that, and good for every frame.
  std::unique_ptr<DeviceIntegrator> device_integrator_;
  /// The rasterisers have this in place of a compiled world.
  std::unique_ptr<DrawList> draw_list_;
};

}  // namespace raywright
