// From one scene to the bytes of its picture, or of any of its frames.
#pragma once

#include "job/finish.h"
#include "job/request.h"
#include "job/set.h"
#include "render/decoupled/decoupled.h"

namespace raywright {

class Production {
 public:
  /// `moving` asks for frames, and not for one picture.
  Production(const Request& request, Scene scene, const StudioOptions& studio, ImageFormat format,
             bool moving);

  int frames() const { return frames_; }
  double fps() const { return fps_; }
  const RenderSettings& settings() const { return settings_; }
  const Finish& finish() const { return finish_; }

  /// Runs a script for these frames, and so reads any file that only one of them needs.
  void read_files_of(int first_frame, int last_frame);

  /// Good until another frame is asked for.
  Set& set_for(int frame);

  /// Whether `shoot` fills a film by an Exposure, which a caller may then do itself, and `develop` it.
  bool exposes(int frame);
  Picture develop(const Film& film);

  Picture shoot(int frame, const ProgressSink& progress = {});
  /// Another thread may do this meanwhile.
  std::string encode(const Picture& picture) const;

  std::string render(int frame) { return encode(shoot(frame)); }

 private:
  Scene staged(int frame);
  bool decouples(int frame);

  std::string name_;
  WarningSink warn_;
  Finish finish_;
  ImageFormat format_;
  RenderSettings settings_;
  Card* card_;
  int frames_ = 1;
  double fps_ = 0;
  bool is_scripted_ = false;
  /// Until there is a set.
  std::optional<Scene> first_;
  /// Only for frames.
  std::optional<Sequence> sequence_;
  std::optional<Series> series_;
  std::optional<Set> set_;
  int current_ = 0;
  std::optional<Denoiser> denoiser_;
  DecoupledRenderer decoupled_;
};

}  // namespace raywright
