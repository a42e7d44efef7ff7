// From one scene to the bytes of its picture, or of any of its frames.
#pragma once

#include "job/finish.h"
#include "job/prepared_scene.h"
#include "job/request.h"
#include "render/decoupled/decoupled.h"

namespace raywright {

class FrameRenderer {
 public:
  /// `moving` asks for frames, and not for one picture.
  FrameRenderer(const Request& request, Scene scene, const StudioOptions& studio, ImageFormat format,
                bool moving);

  int frames() const { return frames_; }
  double fps() const { return fps_; }
  const RenderSettings& settings() const { return settings_; }
  const Finish& finish() const { return finish_; }

  /// Runs a script for these frames, and so reads any file that only one of them needs.
  void read_files_of(int first_frame, int last_frame);

  /// Good until another frame is asked for.
  PreparedScene& prepared_for(int frame);

  /// Whether `render` fills a film by a Scheduler, which a caller may then do itself, and `postprocess` it.
  bool uses_scheduler(int frame);
  Picture postprocess(const Film& film);

  Picture render(int frame, const ProgressSink& progress = {});
  /// Another thread may do this meanwhile.
  std::string encode(const Picture& picture) const;

  std::string render_encoded(int frame) { return encode(render(frame)); }

 private:
  Scene staged(int frame);
  bool decouples(int frame);

  std::string name_;
  WarningSink warn_;
  Finish finish_;
  ImageFormat format_;
  RenderSettings settings_;
  Device* device_;
  int frames_ = 1;
  double fps_ = 0;
  bool is_scripted_ = false;
  /// Until the scene is prepared.
  std::optional<Scene> first_;
  /// Only for frames.
  std::optional<Sequence> sequence_;
  std::optional<Series> series_;
  std::optional<PreparedScene> prepared_;
  int current_ = 0;
  std::optional<Denoiser> denoiser_;
  DecoupledRenderer decoupled_;
};

}  // namespace raywright
