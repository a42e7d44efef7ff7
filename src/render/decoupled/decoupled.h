// Decoupled shading: a way to spend the path integrator's samples, for any BSDF and any light.
//
// Light mostly changes slowly over a surface, and from frame to frame, while outlines are sharp. So the two
// are sampled apart (Ragan-Kelley et al. 2011): costly paths at a grid of points, which share what they find,
// and cheap camera rays wherever there is an edge, each taking the light of the points that are like it
// (Chajdas, McGuire and Luebke 2011).
//
// A GridSampler traces the paths of a ShadingCache. That reprojects other frames' caches and goes through an
// AtrousFilter, and `resolve` makes the picture from it.
#pragma once

#include <map>

#include "render/integrator.h"
#include "render/postprocess.h"

namespace raywright {

class ShadingCache;

/// Whether each camera ray meets one surface, which takes a pinhole and no alpha.
bool can_decouple(const RenderContext& context);
/// Whether it then does as well as the denoiser, which takes soft light on dull surfaces.
bool suits_decoupling(const RenderContext& context);
/// Curves and points are mostly thinner than a pixel, and each then needs paths of its own.
bool has_fine_shapes(const World& world);

/// With no light from other frames. `settings.decoupled` is set.
Picture render_decoupled(const RenderContext& context, const RenderSettings& settings);

/// Makes a still, or the frames of one video. It keeps the light of the frames around the last, but a frame
/// is the same whichever were made before it.
class DecoupledRenderer {
 public:
  /// Each context is good until the next is asked for.
  using Contexts = std::function<const RenderContext&(int frame)>;

  Picture render(int frame, const RenderSettings& settings, const Contexts& contexts);

 private:
  std::map<int, std::shared_ptr<const ShadingCache>> caches_;
};

}  // namespace raywright
