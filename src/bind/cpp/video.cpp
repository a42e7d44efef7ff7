#include "raywright/video.h"

#include "base/file.h"
#include "base/temp_folder.h"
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

  core::Scene first = seen_with(options, scene.data().still);
  if (!request.motion.any()) {
    const std::shared_ptr<const core::Animation>& animation = scene.data().source->animation;
    if (!animation)
      throw Error(request.input.string() + ": nothing in it moves; VideoOptions::turntable turns it");
    const auto scene_at = [&](double time) { return seen_with(options, scene.at(time).data().still); };
    first = scene_at(0);
    first.animation =
        std::make_shared<core::Animation>(core::Animation{animation->seconds, animation->fps, scene_at});
  }
  with_session(request, std::move(first), core::Session::Kind::kFrames, options, use);
}

core::ProgressSink progress_of(int frame, const core::Session& session, const RenderOptions& options) {
  const double frames = session.frames();
  return core::part_of(options.progress, frame / frames, (frame + 1) / frames);
}

}  // namespace

void render_frames(const Scene& scene, const std::function<void(int, const Picture&)>& take,
                   const VideoOptions& video, const RenderOptions& options) {
  with_frames(scene, video, options, [&](core::Session& session) {
    for (int frame = 0; frame < session.frames(); ++frame)
      take(frame, render_frame(session, frame, progress_of(frame, session, options)));
  });
}

void render_video(const Scene& scene, const std::filesystem::path& file, const VideoOptions& video,
                  const RenderOptions& options) {
  const std::optional<core::VideoFormat> format = core::video_format_for(file);
  if (!format) throw Error(file.string() + ": a video is .mp4, .webm or .gif");
  with_public_errors([&] { core::check_writable(file); });
  with_frames(scene, video, options, [&](core::Session& session) {
    const core::Video whole =
        core::naming_file(file.string(), [&] { return core::video_for(session, *format); });
    const core::TempFolder folder;
    for (int frame = 0; frame < session.frames(); ++frame) {
      const std::array pass{static_cast<core::Pass>(options.pass)};
      const std::vector<core::Picture> picture =
          session.render(frame, pass, {progress_of(frame, session, options)});
      folder.write(core::video_frame_name(frame), session.encoder().encode(picture, core::ImageFormat::kPng));
    }
    core::write_file(file, core::naming_file(file.string(), [&] {
                       return core::encode_video(whole, folder.path(), 0, session.frames());
                     }));
  });
}

}  // namespace rw
