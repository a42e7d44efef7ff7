// From the public options to a Session.
#pragma once

#include "bind/cpp/inside.h"
#include "job/layers.h"
#include "raywright/render.h"

namespace rw {

struct Picture::Data {
  /// What all the passes of one render share.
  std::shared_ptr<const core::Layers> run;
  /// One of its layers.
  const core::Picture& picture;
};

core::Request request_for(const Scene& scene, const RenderOptions& options);

/// Runs `use` on the threads and the device that the options ask for.
void with_session(const core::Request& request, core::Scene scene, core::Session::Kind kind,
                  const RenderOptions& options, const std::function<void(core::Session&)>& use);

Picture render_frame(core::Session& session, int frame, const core::ProgressSink& progress);

}  // namespace rw
