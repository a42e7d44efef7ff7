#include "raywright/video.h"

#include "base/file.h"
#include "bind/cpp/session.h"
#include "job/video.h"

namespace rw {
namespace {

void with_frames(const Scene& scene, const VideoOptions& video, const RenderOptions& options,
                 const std::function<void(core::Session&)>& use) {
  core::Request request = request_for(scene, options);
  const OptionSetter set(request);
  set("frames", "frames", video.frames);
  set("fps", "fps", video.fps);
  set("explode", "explode", video.explode);
  request.motion.turns = video.turntable;

  core::Scene first = scene.data().still;
  if (!request.motion.any()) {
    if (!scene.data().source->animation)
      throw Error(request.input.string() + ": nothing in it moves; VideoOptions::turntable turns it");
    first = scene.at(0).data().still;
    first.animation = scene.data().source->animation;
  }
  with_session(request, std::move(first), core::Session::Kind::kFrames, options, use);
}

}  // namespace

void render_frames(const Scene& scene, const std::function<void(int, const Picture&)>& take,
                   const VideoOptions& video, const RenderOptions& options) {
  with_frames(scene, video, options, [&](core::Session& session) {
    for (int frame = 0; frame < session.frames(); ++frame)
      take(frame, render_frame(session, frame, core::progress_of_frame(session, frame, options.progress)));
  });
}

void render_video(const Scene& scene, const std::filesystem::path& file, const VideoOptions& video,
                  const RenderOptions& options) {
  if (!core::video_format_for(file)) throw Error(file.string() + ": a video is .mp4, .webm or .gif");
  with_public_errors([&] { core::check_writable(file); });
  with_frames(scene, video, options, [&](core::Session& session) {
    core::write_video(session, static_cast<core::Pass>(options.pass), file, options.progress);
  });
}

}  // namespace rw
